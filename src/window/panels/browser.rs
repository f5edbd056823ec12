//! The built-in patterns, with thumbnails, to open or to stamp.

use super::{Actions, window_over};
use crate::app::Command;
use crate::{Pattern, Point};
use egui::{Color32, ColorImage, Image, ScrollArea, TextureHandle, TextureOptions, Ui};
use std::sync::Arc;

const THUMBNAIL: f32 = 56.0;
/// A thumbnail shows at least this many cells a side, so that small patterns look small.
const FEWEST_CELLS: u64 = 9;

#[derive(Default)]
pub struct Browser {
    pub is_open: bool,
    entries: Vec<(Arc<Pattern>, TextureHandle)>,
}

impl Browser {
    pub fn show(&mut self, context: &egui::Context, area: egui::Rect, actions: &mut Actions) {
        if self.is_open && self.entries.is_empty() {
            let entry = |name| {
                let pattern = Pattern::named(name).ok()?;
                let texture =
                    context.load_texture(name, thumbnail(&pattern)?, TextureOptions::NEAREST);
                Some((Arc::new(pattern), texture))
            };
            self.entries = Pattern::names().filter_map(entry).collect();
        }
        let before = actions.0.len();
        let window = window_over("Built-in patterns", area)
            .open(&mut self.is_open)
            .default_size([380.0, 560.0]);
        window.default_pos(area.left_top() + [12.0, 12.0].into()).show(context, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.entries
                    .iter()
                    .for_each(|(pattern, texture)| show_entry(ui, pattern, texture, actions));
            });
        });
        // Choosing a pattern closes the browser.
        self.is_open &= actions.0.len() == before;
    }
}

fn show_entry(ui: &mut Ui, pattern: &Arc<Pattern>, texture: &TextureHandle, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let (foreground, background) =
            (ui.visuals().strong_text_color(), ui.visuals().extreme_bg_color);
        let name = pattern.name().unwrap_or_default();
        ui.add(
            Image::new((texture.id(), egui::Vec2::splat(THUMBNAIL)))
                .tint(foreground)
                .bg_fill(background)
                .alt_text(format!("Picture of {name}")),
        );
        ui.vertical(|ui| {
            ui.horizontal(|ui| {
                ui.strong(name);
                ui.label(pattern.author().unwrap_or_default());
            });
            ui.add(egui::Label::new(pattern.comments().next().unwrap_or_default()).wrap());
            ui.horizontal(|ui| {
                if ui.button("Open").on_hover_text("Start a new board with it").clicked() {
                    actions.command(Command::OpenPattern(pattern.clone()));
                }
                if ui.button("Stamp").on_hover_text("Put it on this board").clicked() {
                    actions.command(Command::PastePattern(pattern.clone()));
                }
            });
        });
    });
    ui.separator();
}

/// Draws white cells on a transparent ground, so that the image can be tinted for either theme.
fn thumbnail(pattern: &Pattern) -> Option<ColorImage> {
    let bounds = pattern.bounds()?;
    let side = FEWEST_CELLS.max(bounds.width.max(bounds.height) + 2);
    let (left, top) = (
        bounds.x - ((side - bounds.width) / 2) as i64,
        bounds.y - ((side - bounds.height) / 2) as i64,
    );
    let cells = (0..(side * side) as i64)
        .map(|index| Point::new(left + index % side as i64, top + index / side as i64));
    let pixels = cells
        .map(|cell| if pattern.state(cell) == 0 { Color32::TRANSPARENT } else { Color32::WHITE });
    Some(ColorImage::new([side as usize; 2], pixels.collect()))
}
