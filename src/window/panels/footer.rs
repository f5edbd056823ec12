//! The timeline and the status line.

use super::{Actions, grouped};
use crate::Point;
use crate::app::keys::Action;
use crate::app::{Command, Progress, Status};
use crate::front::numbers;
use egui::{Label, ProgressBar, RichText, Slider, TextEdit, Ui};

const HINT: &str = "Drag to draw, Space runs, the wheel zooms, ? lists the keys";

#[derive(Default)]
pub struct Footer {
    wanted_generation: String,
    /// The position of the timeline's handle, while it is being dragged.
    dragged: Option<f64>,
}

impl Footer {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        progress: Option<Progress>,
        cell: Option<Point>,
        actions: &mut Actions,
    ) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            self.go_to(ui, actions);
            match progress {
                Some(progress) => show_progress(ui, progress, actions),
                None => self.timeline(ui, status, actions),
            }
        });
        // The layout depends on the window's width alone, or the board would jump whenever a number
        // grew.
        let is_narrow = ui.available_width() < 900.0;
        ui.horizontal(|ui| {
            facts(ui, status, cell, is_narrow);
            if !is_narrow {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    message(ui, status)
                });
            }
        });
        if is_narrow {
            message(ui, status);
        }
    }

    fn go_to(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let label = ui.label("Go to");
        let field = TextEdit::singleline(&mut self.wanted_generation)
            .hint_text("generation")
            .desired_width(80.0);
        if ui.add(field).labelled_by(label.id).lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter))
        {
            let wanted =
                numbers::count(std::mem::take(&mut self.wanted_generation).replace(',', "").trim());
            actions.command(
                wanted.map_or_else(|error| Command::Say(format!("error: {error}")), Command::GoTo),
            );
        }
    }

    fn timeline(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let (first, last) = (*status.timeline.start(), *status.timeline.end());
        let span = (last - first) as f64;
        let mut at = self.dragged.unwrap_or((status.generation - first) as f64);
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = ui.add_enabled(
            span > 0.0,
            Slider::new(&mut at, 0.0..=span.max(1.0))
                .show_value(false)
                .smart_aim(false)
                .trailing_fill(true),
        );
        // The first move of a drag is a step of undo, and the others are part of it.
        let command = if self.dragged.is_some() { Command::Scrub } else { Command::GoTo };
        let has_moved = slider.changed() || self.dragged.is_some();
        self.dragged = (has_moved && slider.is_pointer_button_down_on()).then_some(at);
        if slider.on_hover_text("Drag to any earlier generation").changed() {
            actions.command(command(last.min(first + at.round() as u128)));
        }
    }
}

fn show_progress(ui: &mut Ui, Progress { what, share }: Progress, actions: &mut Actions) {
    if ui.button("Cancel").clicked() {
        actions.0.push(Action::Escape);
    }
    ui.add(ProgressBar::new(share).text(format!("{what}, {:.0}%", 100.0 * share)));
}

fn facts(ui: &mut Ui, status: &Status, cell: Option<Point>, is_narrow: bool) {
    let selection = status
        .selection
        .map(|selection| format!("selected {}x{}", selection.width, selection.height));
    let facts = [
        Some(format!("generation {}", grouped(status.generation))),
        Some(format!("population {}", grouped(status.population))),
        (!is_narrow).then(|| format!("{:.40}", status.rule.to_string())),
        Some(status.engine.to_string()),
        (status.rate > 0.0).then(|| format!("{}/s", grouped(status.rate.round() as u128))),
        selection,
        cell.map(|Point { x, y }| format!("({x}, {y})")),
    ];
    let text = facts.into_iter().flatten().collect::<Vec<_>>().join("   ·   ");
    ui.add(Label::new(RichText::new(text).color(ui.visuals().strong_text_color())).truncate());
}

fn message(ui: &mut Ui, status: &Status) {
    let visuals = ui.visuals();
    let (text, colour) = match status.message.as_deref() {
        Some(message) if message.starts_with("error") => (message, visuals.error_fg_color),
        Some(message) if message.contains("warning") => (message, visuals.warn_fg_color),
        Some(message) => (message, visuals.strong_text_color()),
        None => (HINT, visuals.text_color()),
    };
    ui.add(Label::new(RichText::new(text).color(colour)).truncate());
}
