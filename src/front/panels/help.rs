//! The list of keys, in groups. The keys still work while it is shown.

use super::widgets::{self, key_name};
use super::{dialogs, style};
use crate::app::keys::{Binding, GROUPS};
use egui::{Align2, Area, Context, Grid, Id, Order, RichText, ScrollArea, Ui};

const POINTER: [(&str, &str); 8] = [
    ("Left drag", "Use the tool"),
    ("Shift+drag", "Select"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Two fingers", "Pan and zoom"),
    ("Click, Enter", "Put a paste down"),
    ("Shift+click", "Stamp it, and keep it"),
    ("0 to 9", "Draw with this state"),
];
const COLUMN_WIDTH: f32 = 292.0;

/// Says whether it stays open.
pub fn show(context: &Context) -> bool {
    let room = context.content_rect().shrink(widgets::GAP + dialogs::MARGIN + 1.0);
    let listed = |bindings: &'static Vec<Binding>| {
        let offered = bindings.iter().filter(|binding| binding.is_offered());
        let named = offered.map(|binding| (binding.usable_label(), binding.effect));
        named.filter(|(label, _)| !label.is_empty()).collect::<Vec<_>>()
    };
    let mut groups: Vec<_> =
        GROUPS.iter().map(|(heading, bindings)| (*heading, listed(bindings))).collect();
    groups.retain(|(_, rows)| !rows.is_empty());
    groups.insert(groups.len() - 1, ("Pointer", POINTER.into()));
    let columns = ((room.width() / COLUMN_WIDTH) as usize).clamp(1, 3);

    let card = Area::new(Id::unique("keys"))
        .order(Order::Foreground)
        .anchor(Align2::CENTER_CENTER, [0.0; 2]);
    let shown = card.default_size(room.size()).show(context, |ui| {
        dialogs::frame(ui.style()).show(ui, |ui| {
            ui.set_width(columns as f32 * COLUMN_WIDTH);
            let is_closed = dialogs::title(ui, "Keys");
            let height = room.height() - 40.0;
            ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                ui.columns(columns, |columns| {
                    for (heading, rows) in &groups {
                        let shortest =
                            columns.iter_mut().min_by_key(|ui| ui.min_rect().height() as u32);
                        if let Some(ui) = shortest {
                            group(ui, heading, rows);
                        }
                    }
                });
            });
            !is_closed
        })
    });
    shown.inner.inner
}

fn group(ui: &mut Ui, heading: &str, rows: &[(&str, &str)]) {
    ui.label(RichText::new(heading).size(15.0).color(style::colours(ui.style()).accent));
    Grid::new(heading).min_col_width(102.0).min_row_height(17.0).spacing([6.0, 2.0]).show(
        ui,
        |ui| {
            for (keys, effect) in rows {
                let keys = RichText::new(format!(" {} ", key_name(keys))).monospace().size(12.0);
                ui.label(keys.background_color(style::colours(ui.style()).button));
                ui.label(effect.trim_end_matches('…'));
                ui.end_row();
            }
        },
    );
    ui.add_space(10.0);
}
