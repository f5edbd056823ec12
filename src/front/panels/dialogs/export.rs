//! The dialog for exporting a picture or an animation.

use super::{Outcome, form, row, rows};
use crate::app::{Export, Status, ViewController};
use crate::front::panels::widgets::{checkbox, choices, grouped};
use crate::view::{Look, Raster};
use crate::{Rect, Theme};
use egui::{Context, DragValue, RichText, Ui};
use std::time::Duration;

const LONGEST_FRAME: u64 = 10_000;
const MAX_FRAMES: u32 = 2000;
/// A selection is drawn about this many pixels across, unless the person picks a scale.
const USUAL_SIDE: u64 = 800;

pub struct ExportForm {
    is_animated: bool,
    is_of_selection: bool,
    pixels_per_cell: u32,
    max_frames: u32,
    milliseconds: u64,
    /// The cells around the selection that a GIF shows too.
    margin: u64,
    has_grid: bool,
    theme: Theme,
}

impl ExportForm {
    pub fn new(status: &Status, look: Look) -> Self {
        let side = status.selection.map_or(1, |(rect, _)| rect.width.max(rect.height));
        Self {
            is_animated: false,
            is_of_selection: status.selection.is_some(),
            pixels_per_cell: (USUAL_SIDE / side).clamp(1, 16) as u32,
            max_frames: 120,
            milliseconds: (status.speed.interval().as_millis() as u64).clamp(100, LONGEST_FRAME),
            // An oscillator's other phases may be larger. There is room for them if nothing else is near.
            margin: if status.selection.is_some_and(|(_, cells)| cells == Some(status.population)) {
                4
            } else {
                0
            },
            has_grid: look.grid,
            theme: look.theme,
        }
    }

    fn selection(&self, status: &Status) -> Option<Rect> {
        status
            .selection
            .map(|(rect, _)| rect.grown(if self.is_animated { self.margin } else { 0 }))
            .filter(|_| self.is_of_selection)
    }

    /// A selection that is too large for a pixel a cell is shown by its density.
    fn cells_per_pixel(rect: Rect) -> u64 {
        rect.width.max(rect.height).div_ceil(4 * USUAL_SIDE)
    }

    fn export(&self, status: &Status, view: &ViewController) -> Export {
        let camera = self.selection(status).map_or(view.uncovered(), |rect| {
            let scale = f64::from(self.pixels_per_cell) / Self::cells_per_pixel(rect) as f64;
            view.camera.around(rect, scale, self.has_grid)
        });
        let path = status.name_with(if self.is_animated { "gif" } else { "png" });
        Export {
            path,
            camera,
            theme: self.theme,
            has_grid: self.has_grid,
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
        form(context, "Export a picture", 400.0, "Export…", |ui| {
            let has_room_for_grid = self.export(status, view).camera.has_room_for_grid();
            rows(ui, |ui| self.fields(ui, status, has_room_for_grid));
            let export = self.export(status, view);
            let [width, height] = export.camera.screen();
            Raster::check_size([width, height]).map_err(|error| error.to_string())?;
            let mut summary = format!("{width}×{height} pixels.");
            if self.is_animated {
                let stride = if status.stride == 1 {
                    "one generation".into()
                } else {
                    format!("{} generations", grouped(status.stride))
                };
                summary += &format!(
                    " A frame is {stride}. If the picture repeats, the GIF is one seamless loop."
                );
            }
            ui.label(RichText::new(summary).small().weak());
            Ok(export)
        })
    }

    fn fields(&mut self, ui: &mut Ui, status: &Status, has_room_for_grid: bool) {
        row(ui, "Format", |ui, _| {
            choices(ui, &mut self.is_animated, &[(false, "PNG picture"), (true, "GIF animation")])
        });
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
        if self.is_animated {
            let frames = DragValue::new(&mut self.max_frames).range(1..=MAX_FRAMES);
            let time =
                DragValue::new(&mut self.milliseconds).range(20..=LONGEST_FRAME).suffix(" ms each");
            row(ui, "Most frames", |ui, label| {
                ui.horizontal(|ui| (ui.add(frames).labelled_by(label), ui.add(time)))
            });
        }
        if self.is_animated && self.selection(status).is_some() {
            let margin =
                DragValue::new(&mut self.margin).range(0..=1000).speed(0.1).suffix(" cells");
            row(ui, "Margin", |ui, label| ui.add(margin).labelled_by(label));
        }
        row(ui, "Look", |ui, _| {
            ui.horizontal(|ui| {
                choices(ui, &mut self.theme, &[(Theme::Dark, "Dark"), (Theme::Light, "Light")]);
                let grid = ui
                    .add_enabled_ui(has_room_for_grid, |ui| {
                        checkbox(ui, &mut self.has_grid, "Grid lines")
                    })
                    .inner;
                grid.on_disabled_hover_text("Grid lines need six pixels a cell");
            })
        });
    }
}
