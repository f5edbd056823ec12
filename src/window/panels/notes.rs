//! The two read-only windows: the list of keys, and a pattern's name and comments.

use super::window_over;
use crate::app::Status;
use crate::app::keys::bindings;
use egui::{Grid, ScrollArea};

const MOUSE: [(&str, &str); 4] = [
    ("Left drag", "Draw, erase or select"),
    ("Shift+drag", "Select"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
];
const WIDTH_OF_A_COLUMN: f32 = 280.0;

pub fn keys(context: &egui::Context, area: egui::Rect, is_open: &mut bool) {
    let window = window_over("Keys", area)
        .open(is_open)
        .resizable(false)
        .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]);
    window.default_height(area.height()).show(context, |ui| {
        let keys = bindings().into_iter().map(|binding| (binding.label, binding.effect));
        let entries: Vec<_> = MOUSE.into_iter().chain(keys).collect();
        let columns = ((area.width() / WIDTH_OF_A_COLUMN) as usize).clamp(1, 3);
        let rows = entries.len().div_ceil(columns);
        ScrollArea::vertical().show(ui, |ui| {
            Grid::new("keys").striped(true).spacing([14.0, 4.0]).show(ui, |ui| {
                for row in 0..rows {
                    for &(keys, effect) in entries.iter().skip(row).step_by(rows) {
                        ui.strong(keys);
                        ui.label(effect);
                    }
                    ui.end_row();
                }
            });
        });
    });
}

pub fn comments(context: &egui::Context, area: egui::Rect, status: &Status, is_open: &mut bool) {
    let window = window_over("About this pattern", area).open(is_open).default_width(480.0);
    window.default_pos(area.left_top() + [24.0, 24.0].into()).show(context, |ui| {
        let Some(pattern) = &status.pattern else {
            ui.label("This board did not come from a file, so it has no name or comments.");
            return;
        };
        ui.heading(pattern.name().unwrap_or("Unnamed"));
        pattern.author().into_iter().for_each(|author| _ = ui.label(author));
        let (lines, height) =
            (pattern.comments().count(), ui.text_style_height(&egui::TextStyle::Monospace));
        ScrollArea::both().show_rows(ui, height, lines, |ui, rows| {
            for line in pattern.comments().skip(rows.start).take(rows.len()) {
                ui.add(
                    egui::Label::new(egui::RichText::new(format!("{line:.500}")).monospace())
                        .extend(),
                );
            }
        });
    });
}
