//! The dialog for the pattern's name, author and comments.

use super::{Outcome, focus_first, form, room, rows, text_row};
use crate::app::About;
use egui::{Context, Key, RichText, ScrollArea, TextEdit, TextStyle};

/// Laying out longer comments for editing would stall the window.
const MAX_BYTES_TO_EDIT: usize = 200_000;

pub struct AboutForm {
    first: About,
    name: String,
    author: String,
    comments: String,
    /// Whether `comments` has only the start of them, which can then only be read.
    is_cut_short: bool,
}

impl AboutForm {
    pub fn new(about: &About) -> Self {
        let mut comments = about.comments.join("\n");
        let is_cut_short = comments.len() > MAX_BYTES_TO_EDIT;
        comments.truncate(comments.floor_char_boundary(MAX_BYTES_TO_EDIT));
        let [name, author] =
            [&about.name, &about.author].map(|text| text.clone().unwrap_or_default());
        Self { first: about.clone(), name, author, comments, is_cut_short }
    }

    pub(super) fn show(&mut self, context: &Context) -> Outcome<About> {
        let outcome = form(context, "Name and comments", 640.0, "Done", |ui| {
            rows(ui, |ui| {
                let name = text_row(ui, "Name", &mut self.name, "Unnamed");
                focus_first(&name, self.name.chars().count());
                text_row(ui, "Author", &mut self.author, "");
            });
            let heading = if self.is_cut_short {
                "Comments, which are too long to edit or to show whole"
            } else {
                "Comments"
            };
            let label = ui.label(RichText::new(heading).weak());
            let height = (room(context).y - 190.0).clamp(50.0, 300.0);
            ScrollArea::vertical()
                .id_salt("comments")
                .min_scrolled_height(height)
                .max_height(height)
                .show(ui, |ui| {
                    let field = TextEdit::multiline(&mut self.comments)
                        .font(TextStyle::Monospace)
                        .margin(8);
                    let field = ui.add(
                        field
                            .interactive(!self.is_cut_short)
                            .desired_width(f32::INFINITY)
                            .desired_rows(8),
                    );
                    // Here Enter begins a new line, and does not press the default button.
                    if field.labelled_by(label.id).has_focus() {
                        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
                    }
                });
            Ok(())
        });
        outcome.and_then(|()| Some(self.about()))
    }

    pub fn about(&self) -> About {
        let typed = About::typed(&self.name, &self.author, &self.comments);
        let is_unchanged = self.is_cut_short || self.comments == self.first.comments.join("\n");
        if is_unchanged { About { comments: self.first.comments.clone(), ..typed } } else { typed }
    }
}
