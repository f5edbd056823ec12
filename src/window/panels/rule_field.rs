//! The text field for the rule, with a menu of presets. It shows an error until the text is a valid
//! rule.

use super::Actions;
use crate::app::{Command, Status};
use crate::{Grid, Rule};
use egui::{TextEdit, Ui};

const PRESETS: [&str; 14] = [
    "Life",
    "HighLife",
    "Day & Night",
    "Seeds",
    "Life without Death",
    "Maze",
    "Diamoeba",
    "tlife",
    "Just Friends",
    "Brian's Brain",
    "Star Wars",
    "Bosco",
    "LifeHistory",
    "WireWorld",
];

#[derive(Default)]
pub struct RuleField {
    text: String,
    /// The rule that the text was last set from.
    shown: Option<Rule>,
    error: Option<String>,
}

impl RuleField {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        if self.shown.as_ref() != Some(&status.rule) {
            self.shown = Some(status.rule.clone());
            (self.text, self.error) =
                (status.rule.clone().with_grid(Grid::PLANE).to_string(), None);
        }
        let label = ui.menu_button("Rule", |ui| {
            for name in PRESETS.into_iter().filter(|&name| ui.button(name).clicked()) {
                name.parse().into_iter().for_each(|rule| actions.command(Command::SetRule(rule)));
            }
        });
        let colour = self.error.as_ref().map(|_| ui.visuals().error_fg_color);
        let field = TextEdit::singleline(&mut self.text).text_color_opt(colour);
        let field = ui.add_sized(ui.available_size(), field).labelled_by(label.response.id);
        let rule = (field.changed() || field.lost_focus()).then(|| self.text.parse::<Rule>());
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        match rule {
            Some(Err(error)) if is_entered => {
                self.error = Some(error.to_string());
                field.request_focus();
            }
            Some(Ok(rule)) if is_entered => actions.command(Command::SetRule(rule)),
            Some(Ok(_)) => self.error = None,
            _ => {}
        }
        if field.lost_focus() && !(is_entered && self.error.is_some()) {
            self.shown = None;
        }
    }

    pub fn show_error(&self, ui: &mut Ui) {
        self.error
            .iter()
            .for_each(|error| _ = ui.colored_label(ui.visuals().error_fg_color, error));
    }
}
