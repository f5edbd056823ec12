//! Questions that must be answered before anything else: a path, and leave to discard a drawing.

use super::Asked;
use crate::app::Command;
use crate::app::keys::Action;
use crate::app::naming::{typed_path, unused_name};
use crate::app::window::dialogs::Dialog;
use egui::{Id, Modal, TextEdit};
use std::path::Path;

/// For a desktop with no service for file dialogs.
pub struct PathPrompt {
    is_for_saving: bool,
    text: String,
    /// Enter has been pressed once on the name of a file that exists.
    has_warned: bool,
}

impl PathPrompt {
    pub fn new(dialog: Dialog, population: u128) -> Self {
        let is_for_saving = dialog == Dialog::Save;
        let suggestion =
            is_for_saving.then(|| unused_name(Path::new(""), population).display().to_string());
        Self { is_for_saving, text: suggestion.unwrap_or_default(), has_warned: false }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, context: &egui::Context, asked: &mut Asked) -> bool {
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
            }
            self.has_warned &= !field.changed();
            if self.has_warned {
                ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Replace it?");
            } else if self.is_for_saving {
                ui.label(".rle, .cells, .lif, .mc or .cwb, with or without .gz");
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
            is_cancelled || ((is_entered || is_confirmed) && self.submit(asked))
        });
        !(shown.inner || shown.should_close())
    }

    /// Says whether it did.
    fn submit(&mut self, asked: &mut Asked) -> bool {
        let path = typed_path(&self.text, self.is_for_saving);
        let must_warn = self.is_for_saving && path.exists() && !self.has_warned;
        self.has_warned = must_warn;
        if must_warn || self.text.trim().is_empty() {
            return false;
        }
        asked.command(if self.is_for_saving { Command::Save(path) } else { Command::Open(path) });
        true
    }
}

pub fn unsaved_drawing(context: &egui::Context, asked: &mut Asked) {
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
                    asked.0.push(action);
                }
            }
        });
    });
    if shown.should_close() {
        asked.command(Command::Dismiss);
    }
}
