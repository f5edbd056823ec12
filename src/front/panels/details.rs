//! The card with all that is known of an object, or with a census. It stays while the board runs on.

use super::icons::Icon;
use super::style;
use super::widgets::{self, Emphasis};
use crate::Point;
use crate::app::{Details, Status};
use egui::{
    Align, Align2, Color32, ColorImage, Context, Grid, Image, Label, Layout, Rect, RichText,
};
use egui::{ScrollArea, TextureHandle, TextureOptions, Ui, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

const WIDTH: f32 = 320.0;
const MAP_HEIGHT: f32 = 170.0;
const THUMBNAIL: f32 = 30.0;
/// The points across a cell, in the map and in a thumbnail.
const LARGEST_CELLS: [f32; 2] = [16.0, 5.0];
/// A larger object is drawn with several cells to a pixel.
const MAX_PIXELS_ACROSS: i64 = 512;
/// An apgcode may have millions of characters. Longer text is cut, and only the command gives it whole.
const LONGEST_VALUE: usize = 400;
/// The colours of the periods, from the longest down. People who confuse red and green can tell them apart.
const PERIOD_COLOURS: [[u8; 3]; 6] =
    [[86, 180, 233], [230, 159, 0], [0, 158, 115], [204, 121, 167], [213, 94, 0], [200, 190, 50]];
const STILL_COLOUR: Color32 = Color32::from_gray(135);

#[derive(Default)]
pub struct DetailsCard {
    /// The latest details, which are remembered after the card is closed so that they do not open it again.
    details: Option<Arc<Details>>,
    is_open: bool,
    pictures: Option<Pictures>,
}

struct Pictures {
    map: Option<TextureHandle>,
    /// Each period of the map with its colour, the longest first.
    legend: Vec<(u64, Color32)>,
    thumbnails: Vec<Option<TextureHandle>>,
}

impl DetailsCard {
    /// Says whether it was open.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.is_open)
    }

    pub fn forget_textures(&mut self) {
        self.pictures = None;
    }

    pub fn show(&mut self, context: &Context, area: Rect, status: &Status) {
        let newest = status.message.as_ref().and_then(|message| message.details.as_ref());
        if let Some(newest) =
            newest.filter(|&new| !self.details.as_ref().is_some_and(|old| Arc::ptr_eq(old, new)))
        {
            *self = Self { details: Some(Arc::clone(newest)), is_open: true, pictures: None };
        }
        let Some(details) = self.details.as_ref().filter(|_| self.is_open) else { return };
        let pictures = self.pictures.get_or_insert_with(|| Pictures::new(context, details));
        let shown = widgets::card(context, "details", area, Align2::RIGHT_TOP, |ui| {
            ui.set_width(WIDTH.min(area.width() - 4.0 * widgets::GAP));
            let is_closed = heading(ui, &details.heading);
            let height = area.height() - style::BUTTON - 5.0 * widgets::GAP;
            ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                pictures.show_map(ui);
                rows(ui, details, &pictures.thumbnails);
            });
            is_closed
        });
        self.is_open = !shown.inner;
    }
}

/// Says whether its button was clicked.
fn heading(ui: &mut Ui, text: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.add_space(4.0);
        ui.label(
            RichText::new(widgets::capitalised(text))
                .size(16.0)
                .color(style::colours(ui.style()).accent),
        );
        let close = |ui: &mut Ui| {
            widgets::icon_button(ui, Icon::Close, "Close the details", Emphasis::Plain)
        };
        ui.with_layout(Layout::right_to_left(Align::Center), close).inner.clicked()
    });
    row.inner
}

fn rows(ui: &mut Ui, details: &Details, thumbnails: &[Option<TextureHandle>]) {
    if details.rows.is_empty() {
        ui.label("Nothing");
    }
    let has_thumbnails = thumbnails.iter().any(Option::is_some);
    let grid = Grid::new(("details", has_thumbnails)).num_columns(2 + usize::from(has_thumbnails));
    grid.min_col_width(THUMBNAIL).min_row_height(17.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (row, thumbnail) in details.rows.iter().zip(thumbnails) {
            match thumbnail {
                Some(texture) => {
                    _ = ui.add(picture(texture, Vec2::splat(THUMBNAIL), LARGEST_CELLS[1]))
                }
                None if has_thumbnails => _ = ui.label(""),
                None => {}
            }
            ui.label(
                RichText::new(widgets::capitalised(&row.label))
                    .color(style::colours(ui.style()).weak_text),
            );
            let end = row.value.floor_char_boundary(LONGEST_VALUE);
            let value =
                format!("{}{}", &row.value[..end], if end < row.value.len() { "…" } else { "" });
            ui.add(Label::new(value).wrap().selectable(true));
            ui.end_row();
        }
    });
}

impl Pictures {
    fn new(context: &Context, details: &Details) -> Self {
        let periods: BTreeSet<_> = details.cell_periods.iter().map(|&(_, period)| period).collect();
        let colours = (0..).map(legend_colour);
        let with_colour =
            |(period, colour)| (period, if period == 1 { STILL_COLOUR } else { colour });
        let legend: Vec<_> = periods.into_iter().rev().zip(colours).map(with_colour).collect();
        let colour_of =
            |period| legend.iter().find(|it| it.0 == period).map_or(STILL_COLOUR, |it| it.1);
        let map = texture_of(
            context,
            details.cell_periods.iter().map(|&(cell, period)| (cell, colour_of(period))),
        );
        let thumbnail = |cells: &[Point]| {
            texture_of(context, cells.iter().map(|&cell| (cell, legend_colour(0))))
        };
        Self {
            map,
            thumbnails: details.rows.iter().map(|row| thumbnail(&row.cells)).collect(),
            legend,
        }
    }

    fn show_map(&self, ui: &mut Ui) {
        let Some(map) = &self.map else { return };
        let room = Vec2::new(ui.available_width(), MAP_HEIGHT);
        ui.vertical_centered(|ui| {
            ui.add(picture(map, room, LARGEST_CELLS[0]).alt_text("The period of each cell"))
        });
        ui.horizontal_wrapped(|ui| {
            for &(period, colour) in &self.legend {
                let text =
                    if period == 1 { " still ".into() } else { format!(" period {period} ") };
                ui.add(
                    Label::new(RichText::new(text).color(Color32::BLACK).background_color(colour))
                        .extend(),
                );
            }
        });
        ui.separator();
    }
}

fn legend_colour(index: usize) -> Color32 {
    let [red, green, blue] = PERIOD_COLOURS[index % PERIOD_COLOURS.len()];
    Color32::from_rgb(red, green, blue)
}

/// Fits a texture into `room`, with a whole number of points for each pixel if there is more than one.
fn picture(texture: &TextureHandle, room: Vec2, largest_cell: f32) -> Image<'_> {
    let scale = (room / texture.resolution_vec2()).min_elem().min(largest_cell);
    Image::new((
        texture.id(),
        texture.resolution_vec2() * if scale > 1.0 { scale.floor() } else { scale },
    ))
}

/// Draws cells whose coordinates start at 0, unless there are none.
fn texture_of(
    context: &Context,
    cells: impl Iterator<Item = (Point, Color32)> + Clone,
) -> Option<TextureHandle> {
    let (right, bottom) = (
        cells.clone().map(|(cell, _)| cell.x).max()?,
        cells.clone().map(|(cell, _)| cell.y).max()?,
    );
    let pixel = |at: i64| (at / (1 + right.max(bottom) / MAX_PIXELS_ACROSS)) as usize;
    let mut image = ColorImage::filled([pixel(right) + 1, pixel(bottom) + 1], Color32::TRANSPARENT);
    for (cell, colour) in cells {
        image[(pixel(cell.x), pixel(cell.y))] = colour;
    }
    let options =
        TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    Some(context.load_texture("details", image, options))
}
