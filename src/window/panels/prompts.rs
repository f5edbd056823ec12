//! Questions that must be answered before anything else: a file's path, and whether to discard a
//! drawing.

use super::Actions;
use crate::app::keys::Action;
use crate::app::{Command, PathPrompt};
use egui::text::{CCursor, CCursorRange};
use egui::{Id, Modal, TextEdit};

impl PathPrompt {
    /// Shows the prompt, and says whether it stays open.
    pub(super) fn show(&mut self, context: &egui::Context, actions: &mut Actions) -> bool {
        let shown = Modal::new(Id::unique("path")).show(context, |ui| {
            ui.set_width(context.content_rect().width().min(460.0) - 40.0);
            let label = ui.heading(if self.is_for_saving { "Save as" } else { "Open a file" });
            let field = ui
                .add(
                    TextEdit::singleline(&mut self.text)
                        .hint_text("path")
                        .desired_width(f32::INFINITY),
                )
                .labelled_by(label.id);
            let is_entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
                select_the_stem(context, field.id, &self.text);
            }
            self.has_warned &= !field.changed();
            if self.has_warned {
                ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Replace it?");
            } else if self.is_for_saving {
                ui.label(".rle, .cells, .lif, .mc, .cwb, .csv or .json, with or without .gz");
            }
            let verb = if self.has_warned {
                "Replace"
            } else if self.is_for_saving {
                "Save"
            } else {
                "Open"
            };
            let [is_confirmed, is_cancelled] =
                ui.horizontal(|ui| [verb, "Cancel"].map(|text| ui.button(text).clicked())).inner;
            is_cancelled
                || ((is_entered || is_confirmed)
                    && self.submit().map(|it| actions.command(it)).is_some())
        });
        !(shown.inner || shown.should_close())
    }
}

/// Selects the name without its extension, so that typing replaces the suggestion.
fn select_the_stem(context: &egui::Context, field: Id, text: &str) {
    let stem = text.rsplit_once('.').map_or(text, |(stem, _)| stem);
    let [start, end] = [0, stem.chars().count()].map(CCursor::new);
    let mut state = TextEdit::load_state(context, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    state.store(context, field);
}

pub fn unsaved_drawing(context: &egui::Context, actions: &mut Actions) {
    let shown = Modal::new(Id::unique("unsaved")).show(context, |ui| {
        ui.heading("Save your drawing?");
        ui.label("It has not been saved, and is about to be discarded.");
        ui.add_space(6.0);
        let answers = [
            ("Save…", egui::Key::S, Action::AskToSave),
            ("Discard", egui::Key::D, Action::Command(Command::Discard)),
            ("Cancel", egui::Key::C, Action::Command(Command::Dismiss)),
        ];
        ui.horizontal(|ui| {
            for (text, key, action) in answers {
                if ui.button(text).on_hover_text(key.name()).clicked()
                    || ui.input(|input| input.key_pressed(key))
                {
                    actions.0.push(action);
                }
            }
        });
    });
    if shown.should_close() {
        actions.command(Command::Dismiss);
    }
}
