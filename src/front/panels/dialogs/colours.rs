//! The dialog for the board's colours. The board shows each choice at once.

use super::{Outcome, form, row, rows};
use crate::{Rule, Theme};
use egui::{Button, Color32, Context, RichText};

pub struct ColoursForm {
    pub theme: Theme,
}

impl ColoursForm {
    pub fn new(theme: Theme) -> Self {
        Self { theme }
    }

    pub(super) fn show(&mut self, context: &Context) -> Outcome<Theme> {
        let colours_of =
            |theme: Theme| [0, 1].map(|state| theme.colours_for(&Rule::life()).of_state(state));
        form(context, "Colours", 380.0, "Use them", |ui| {
            ui.horizontal_wrapped(|ui| {
                for (name, theme) in Theme::NAMED {
                    let [ground, alive] = colours_of(theme)
                        .map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
                    let edge = if theme == self.theme {
                        (2.5, ui.visuals().selection.stroke.color)
                    } else {
                        (1.0, alive)
                    };
                    let text = RichText::new(name[..1].to_uppercase() + &name[1..]).color(alive);
                    if ui.add(Button::new(text).fill(ground).stroke(edge)).clicked() {
                        self.theme = theme;
                    }
                }
            });
            let before @ [mut ground, mut alive] = colours_of(self.theme);
            rows(ui, |ui| {
                row(ui, "Dead cells", |ui, label| {
                    ui.color_edit_button_srgb(&mut ground).labelled_by(label)
                });
                row(ui, "Live cells", |ui, label| {
                    ui.color_edit_button_srgb(&mut alive).labelled_by(label)
                });
            });
            if [ground, alive] != before {
                self.theme = Theme::Own { ground, alive };
            }
            Ok(self.theme)
        })
    }
}
