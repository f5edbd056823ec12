//! The dialog for exporting a picture, an animation or a video.

use super::{Outcome, form, row, rows};
use crate::Rect;
use crate::Theme;
use crate::app::{Export, Movement, Overview, Status, ViewController};
use crate::engine::picture::Viewport;
use crate::front::panels::widgets::{checkbox, choices, grouped, texture_of};
use crate::runtime::IN_A_BROWSER;
use crate::view::{Camera, Look, Raster};
use egui::{ComboBox, Context, DragValue, RichText, TextureHandle, Ui, Vec2};
use std::time::Duration;

const LONGEST_FRAME: u64 = 10_000;
const MAX_FRAMES: u32 = 10_000;
/// A selection is drawn about this many pixels across, unless the person picks a scale.
const USUAL_SIDE: u64 = 800;
/// Each format's extension and name. The last two need ffmpeg, which a web page lacks.
const FORMATS: [(&str, &str); 5] =
    [("png", "PNG"), ("svg", "SVG"), ("gif", "GIF"), ("mp4", "MP4"), ("webm", "WebM")];
/// The points that the preview may take, and the most pixels along a side that are drawn for it.
const PREVIEW: Vec2 = Vec2::new(400.0, 170.0);
const LARGEST_PREVIEW: u32 = 1600;

pub struct ExportForm {
    extension: &'static str,
    is_of_selection: bool,
    pixels_per_cell: u32,
    max_frames: u32,
    milliseconds: u64,
    /// The cells around the selection that a recording shows too.
    margin: u64,
    movement: Movement,
    look: Look,
    /// The camera for the preview, the latest picture that the board has sent, and what was last drawn from one.
    preview_camera: Option<Camera>,
    picture: Option<Overview>,
    preview: Option<(Camera, Look, TextureHandle)>,
}

impl ExportForm {
    pub fn new(status: &Status, look: Look) -> Self {
        let side = status.selection.map_or(1, |(rect, _)| rect.longest_side());
        let is_all = status.selection.is_some_and(|(_, cells)| cells == Some(status.population));
        Self {
            extension: "png",
            is_of_selection: status.selection.is_some(),
            pixels_per_cell: (USUAL_SIDE / side).clamp(1, 16) as u32,
            max_frames: 120,
            milliseconds: (status.speed.interval().as_millis() as u64).clamp(100, LONGEST_FRAME),
            // An oscillator's other phases may be larger. There is room for them if nothing else is near.
            margin: if is_all { 4 } else { 0 },
            movement: if status.follows { Movement::Follow } else { Movement::Still },
            look,
            preview_camera: None,
            picture: None,
            preview: None,
        }
    }

    fn is_animated(&self) -> bool {
        !matches!(self.extension, "png" | "svg")
    }

    fn selection(&self, status: &Status) -> Option<Rect> {
        status
            .selection
            .map(|(rect, _)| rect.grown(if self.is_animated() { self.margin } else { 0 }))
            .filter(|_| self.is_of_selection)
    }

    /// A selection that is too large for a pixel a cell is shown by its density.
    fn cells_per_pixel(rect: Rect) -> u64 {
        rect.longest_side().div_ceil(4 * USUAL_SIDE)
    }

    fn export(&self, status: &Status, view: &ViewController) -> Export {
        let camera = self.selection(status).map_or(view.uncovered(), |rect| {
            let scale = f64::from(self.pixels_per_cell) / Self::cells_per_pixel(rect) as f64;
            view.camera.around(rect, scale, self.look.grid)
        });
        Export {
            path: status.name_with(self.extension),
            camera,
            look: self.look,
            movement: self.movement,
            max_frames: self.max_frames,
            interval: Duration::from_millis(self.milliseconds),
        }
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        status: &Status,
        view: &ViewController,
    ) -> Outcome<Export> {
        form(context, "Export a picture", 420.0, "Export…", |ui| {
            let has_room_for_grid = self.export(status, view).camera.has_room_for_grid();
            rows(ui, |ui| self.fields(ui, status, has_room_for_grid));
            let export = self.export(status, view);
            let [width, height] =
                export.camera.checked().map_err(|error| error.to_string())?.screen();
            let mut summary = format!("{width}×{height} pixels.");
            if self.is_animated() {
                summary += &match status.stride {
                    1 => " A frame is one generation.".into(),
                    stride => format!(" A frame is {} generations.", grouped(stride)),
                };
            }
            if self.extension == "gif" {
                summary += " If the picture repeats, the GIF is one seamless loop.";
            }
            ui.label(RichText::new(summary).small().weak());
            self.show_preview(ui, export.camera, status);
            Ok(export)
        })
    }

    fn fields(&mut self, ui: &mut Ui, status: &Status, has_room_for_grid: bool) {
        let formats = if IN_A_BROWSER { &FORMATS[..3] } else { &FORMATS };
        row(ui, "Format", |ui, _| choices(ui, &mut self.extension, formats));
        let parts = [(false, "The view"), (true, "The selection")];
        row(ui, "Of", |ui, _| {
            ui.add_enabled_ui(status.selection.is_some(), |ui| {
                choices(ui, &mut self.is_of_selection, &parts)
            })
        });
        if self.selection(status).is_some_and(|rect| Self::cells_per_pixel(rect) == 1) {
            let scale = DragValue::new(&mut self.pixels_per_cell).range(1..=64).speed(0.1);
            row(ui, "Pixels a cell", |ui, label| ui.add(scale).labelled_by(label));
        }
        if self.is_animated() {
            self.fields_of_a_recording(ui, status);
        }
        row(ui, "Colours", |ui, label| {
            let own = matches!(self.look.theme, Theme::Own { .. })
                .then_some(("your own", self.look.theme));
            let themes = Theme::NAMED.into_iter().chain(own);
            let name =
                themes.clone().find(|&(_, theme)| theme == self.look.theme).map_or("", |it| it.0);
            let list = ComboBox::from_id_salt("theme").selected_text(name).show_ui(ui, |ui| {
                themes.for_each(|(name, theme)| {
                    _ = ui.selectable_value(&mut self.look.theme, theme, name)
                })
            });
            list.response.labelled_by(label)
        });
        row(ui, "With", |ui, _| {
            ui.horizontal(|ui| {
                let grid = ui.add_enabled_ui(has_room_for_grid, |ui| {
                    checkbox(ui, &mut self.look.grid, "Grid lines")
                });
                grid.inner.on_disabled_hover_text("Grid lines need six pixels a cell");
                ui.add_enabled_ui(self.extension != "svg", |ui| {
                    checkbox(ui, &mut self.look.ages, "Ages");
                    checkbox(ui, &mut self.look.trails, "Trails");
                });
            })
        });
    }

    fn fields_of_a_recording(&mut self, ui: &mut Ui, status: &Status) {
        let frames = DragValue::new(&mut self.max_frames).range(1..=MAX_FRAMES);
        let time =
            DragValue::new(&mut self.milliseconds).range(20..=LONGEST_FRAME).suffix(" ms each");
        row(ui, "Most frames", |ui, label| {
            ui.horizontal(|ui| (ui.add(frames).labelled_by(label), ui.add(time)))
        });
        if self.selection(status).is_some() {
            let margin =
                DragValue::new(&mut self.margin).range(0..=1000).speed(0.1).suffix(" cells");
            row(ui, "Margin", |ui, label| ui.add(margin).labelled_by(label));
        }
        let mut movements = vec![
            (Movement::Still, "Still"),
            (Movement::Follow, "Follows"),
            (Movement::GlideToAll, "Glides to all"),
        ];
        let selection = status.selection.filter(|_| !self.is_of_selection);
        movements.extend(selection.map(|(rect, _)| (Movement::GlideTo(rect), "To the selection")));
        row(ui, "Camera", |ui, _| choices(ui, &mut self.movement, &movements));
    }

    pub fn wanted_preview(&self) -> Option<Viewport> {
        self.preview_camera.map(|camera| camera.viewport())
    }

    pub fn set_preview(&mut self, picture: Overview) {
        // A board that is running sends a picture for each frame, and one of them is enough.
        self.picture.take_if(|old| old.viewport != picture.viewport);
        self.picture.get_or_insert(picture);
    }

    /// Shows the first frame, though without its ages and trails.
    fn show_preview(&mut self, ui: &mut Ui, mut camera: Camera, status: &Status) {
        let [width, height] = camera.screen();
        let factor = width.max(height).div_ceil(LARGEST_PREVIEW);
        if factor > 1 {
            let (seen, before) = (camera.viewport().rect(), camera.pixels_per_cell());
            camera = camera.around(seen, before / f64::from(factor), false);
        }
        self.preview_camera = Some(camera);
        let look = Look { ages: false, trails: false, ..self.look };
        let size = Vec2::new(width as f32, height as f32);
        let size = size * (PREVIEW.min(Vec2::splat(ui.available_width())) / size).min_elem();
        let is_current = self.preview.as_ref().is_some_and(|it| (it.0, it.1) == (camera, look));
        if !is_current
            && let Some(picture) =
                self.picture.as_ref().filter(|it| it.viewport == camera.viewport())
        {
            let mut image = Raster::still(&status.rule, look, &camera, picture.blocks.clone());
            // The screen would drop the pixels of an image that is over twice its size.
            while image.size[0] as f32 > 2.0 * size.x * ui.pixels_per_point() && image.size[0] > 1 {
                image = image.resampled(image.size.map(|side| side.div_ceil(2)), [0.0; 2], 2.0);
            }
            self.preview = Some((camera, look, texture_of(ui.ctx(), &image)));
        }
        if let Some((.., texture)) = &self.preview {
            ui.vertical_centered(|ui| {
                ui.add(egui::Image::new((texture.id(), size)).alt_text("Preview"))
            });
        }
    }
}
