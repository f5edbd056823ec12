//! The buttons that act on the held paste, or else on the selection. They are shown only while there is one.

use super::icons::Icon;
use super::widgets::{self, Emphasis, key_button};
use super::{Actions, Panels};
use crate::app::keys::Key::{self, Character, Control};
use crate::app::{Command, PasteMode, Status};
use egui::{Align2, Button, Context, Rect, Ui};

const TRANSFORMS: [(Icon, Key); 5] = [
    (Icon::FlipX, Character('x')),
    (Icon::FlipY, Character('y')),
    (Icon::Anticlockwise, Character('<')),
    (Icon::Clockwise, Character('>')),
    (Icon::Step, Control(' ')),
];
const FOR_THE_SELECTION: [(Icon, Key); 6] = [
    (Icon::Shrink, Character('j')),
    (Icon::Identify, Character('w')),
    (Icon::Census, Character('%')),
    (Icon::Copy, Control('c')),
    (Icon::Picture, Control('e')),
    (Icon::Delete, Key::Delete),
];

impl Panels {
    /// Returns the bar's place, if it is shown.
    pub(super) fn edit_bar(
        &mut self,
        context: &Context,
        area: Rect,
        status: &Status,
        actions: &mut Actions,
    ) -> Option<Rect> {
        let is_pasting = status.held_paste.is_some();
        let name =
            if is_pasting { "paste bar" } else { status.selection.map(|_| "selection bar")? };
        let shown = widgets::card(context, name, area, Align2::CENTER_TOP, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                buttons(ui, &TRANSFORMS, actions);
                if is_pasting {
                    self.paste_options(ui, status, actions);
                } else {
                    buttons(ui, &FOR_THE_SELECTION, actions);
                }
                key_button(ui, Icon::Close, Key::Escape, Emphasis::Plain, actions);
            });
        });
        Some(shown.response.rect)
    }

    fn paste_options(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        ui.spacing_mut().button_padding.x = 6.0;
        for mode in PasteMode::ALL {
            let (name, effect) = match mode {
                PasteMode::Or => ("Or", "Add its live cells"),
                PasteMode::Copy => ("Copy", "Replace all cells within its outline"),
                PasteMode::Xor => ("Xor", "Add its live cells, but kill those that live in both"),
                PasteMode::And => {
                    ("And", "Within its outline, keep only the cells that live in both")
                }
            };
            let button = ui.add(Button::selectable(mode == status.paste_mode, name));
            if button.on_hover_text(format!("{effect} (M)")).clicked() {
                actions.command(Command::SetPasteMode(mode));
            }
        }
        ui.separator();
        widgets::checkbox(ui, &mut self.repeats_paste, "Repeat")
            .on_hover_text("Keep it after each click, as Shift+click does");
        ui.separator();
    }
}

fn buttons(ui: &mut Ui, buttons: &[(Icon, Key)], actions: &mut Actions) {
    for &(icon, key) in buttons.iter() {
        key_button(ui, icon, key, Emphasis::Plain, actions);
    }
    ui.separator();
}
