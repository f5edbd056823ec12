//! The timeline and the status line.

use super::widgets::{self, grouped, text_field};
use super::{Actions, style};
use crate::Point;
use crate::app::keys::Action;
use crate::app::{Command, Entry, JobProgress, Status};
use egui::text::LayoutJob;
use egui::{Align, FontSelection, Label, Layout, ProgressBar, RichText, Slider, Ui};

/// A narrower footer leaves out the facts that matter least.
const WIDTH_FOR_ALL_FACTS: f32 = 900.0;
const WIDTH_FOR_WHOLE_WORDS: f32 = 450.0;

/// What the footer says about the view.
#[derive(Clone, Copy)]
pub struct Place {
    /// The cell under the pointer.
    pub cell: Option<Point>,
    pub pixels_per_cell: f64,
    pub graphics: Option<&'static str>,
}

#[derive(Default)]
pub struct Footer {
    /// Whether the field for a generation should take the keyboard.
    pub wants_focus: bool,
    wanted_generation: String,
    /// The position of the timeline's handle, while it is being dragged.
    dragged: Option<f64>,
}

impl Footer {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        progress: Option<JobProgress>,
        place: Place,
        actions: &mut Actions,
    ) {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            self.go_to(ui, status, actions);
            match progress {
                Some(progress) => show_progress(ui, progress, actions),
                None => self.timeline(ui, status, actions),
            }
        });
        // The layout depends on the window's width alone, or the board would jump whenever a number
        // grew.
        let is_wide = ui.available_width() >= WIDTH_FOR_ALL_FACTS;
        let is_narrow = ui.available_width() < WIDTH_FOR_WHOLE_WORDS;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let cell = place.cell.filter(|_| is_wide || status.selection.is_none());
                let cell = cell.map(|Point { x, y }| {
                    let state = status.pointed_state.map(|it| status.rule.state_name(it) + "  ");
                    ("", format!("{}({x}, {y})", state.unwrap_or_default()))
                });
                if !is_narrow {
                    facts(ui, [cell, Some(("scale", scale(place.pixels_per_cell)))]);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    facts_of_the_board(ui, status, place, is_wide, is_narrow)
                });
            });
        });
    }

    fn go_to(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let label = ui.label(RichText::new(Entry::Generation.name()).weak());
        let field = text_field(&mut self.wanted_generation, "1e6, +10, -5").desired_width(100.0);
        let field = ui
            .add(field)
            .labelled_by(label.id)
            .on_hover_text("A generation, or how far to go from here (G)");
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus(&field, self.wanted_generation.chars().count());
        }
        if widgets::is_entered(&field) && !self.wanted_generation.trim().is_empty() {
            match Entry::Generation.read(&self.wanted_generation, &status.context) {
                Ok(command) => {
                    self.wanted_generation.clear();
                    actions.command(command);
                }
                Err(error) => {
                    self.wants_focus = true;
                    actions.command(Command::Say(format!("error: {error}")));
                }
            }
        }
    }

    fn timeline(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let (first, last) = (*status.timeline.start(), *status.timeline.end());
        let span = (last - first) as f64;
        let mut at = self.dragged.unwrap_or((status.generation - first) as f64);
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 16.0;
        let colours = style::colours(ui.style());
        ui.visuals_mut().selection.bg_fill = colours.accent;
        let slider = Slider::new(&mut at, 0.0..=span.max(1.0)).show_value(false).smart_aim(false);
        let slider = ui.add_enabled(
            span > 0.0,
            slider.trailing_fill(true).handle_shape(egui::style::HandleShape::Circle),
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

fn show_progress(ui: &mut Ui, JobProgress { what, share }: JobProgress, actions: &mut Actions) {
    if ui.button("Cancel").clicked() {
        actions.0.push(Action::Escape);
    }
    ui.add(ProgressBar::new(share).text(format!("{what}, {:.0}%", 100.0 * share)));
}

/// Writes a scale as pixels to cells, as on a map.
fn scale(pixels_per_cell: f64) -> String {
    match pixels_per_cell.recip().round() {
        ..=1.0 => format!("{pixels_per_cell}:1"),
        cells @ ..1e9 => format!("1:{}", grouped(cells as u128)),
        cells => format!("1:{cells:.1e}"),
    }
}

fn facts_of_the_board(ui: &mut Ui, status: &Status, place: Place, is_wide: bool, is_narrow: bool) {
    let selection = status.selection.map(|(rect, population)| {
        let crate::Rect { x, y, width, height } = rect;
        let alive = population.map(|it| format!(", {} cells", grouped(it))).unwrap_or_default();
        ("selected", format!("{width}×{height} at ({x}, {y}){alive}"))
    });
    let paste = status.held_paste.as_ref().map(|paste| {
        let (width, height, cells) =
            (paste.outline.width, paste.outline.height, paste.pattern.population());
        ("paste", format!("{width}×{height}, {} cells", grouped(cells)))
    });
    let selection = paste.or(selection);
    let (has_room, grid) = (is_wide || selection.is_none(), status.rule.grid());
    let size = grid
        .size()
        .map(|size| format!("{}×{}, {} edges", size.width(), size.height(), grid.edges()));
    let rate = (status.rate > 0.0 && has_room)
        .then(|| ("", format!("{}/s", grouped(status.rate.round() as u128))));
    let (generation, population) =
        if has_room && !is_narrow { ("generation", "population") } else { ("gen.", "pop.") };
    let graphics = place.graphics.map(|name| format!(", {name}")).unwrap_or_default();
    facts(
        ui,
        [
            Some((generation, grouped(status.generation))),
            Some((population, grouped(status.population))),
            selection,
            is_wide.then(|| ("board", size.unwrap_or("infinite".into()))),
            has_room.then(|| ("engine", format!("{}{graphics}", status.engine))),
            rate,
        ],
    );
}

/// Shows values in a row, each after its fainter name.
fn facts<const N: usize>(ui: &mut Ui, facts: [Option<(&str, String)>; N]) {
    let mut job = LayoutJob::default();
    for (index, (name, value)) in facts.into_iter().flatten().enumerate() {
        let gap = if index == 0 { "" } else { "     " };
        for text in [RichText::new(format!("{gap}{name} ")).weak(), RichText::new(value)] {
            text.size(13.0).append_to(&mut job, ui.style(), FontSelection::Default, Align::Center);
        }
    }
    ui.add(Label::new(job).truncate());
}
