//! The dialog for a new board.

use super::Actions;
use crate::app::{BoardSpec, Command, Status};
use crate::front::numbers;
use crate::{Edges, Grid, Size, Soup};
use egui::{Id, Modal, TextEdit, Ui};

const EDGES: [(Edges, &str); 5] = [
    (Edges::Dead, "Dead"),
    (Edges::Wrap, "Torus"),
    (Edges::Klein, "Klein"),
    (Edges::Cross, "Cross"),
    (Edges::Sphere, "Sphere"),
];

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Empty,
    Density,
    Count,
}

pub struct Form {
    size: String,
    edges: Edges,
    fill: Fill,
    density: String,
    count: String,
    seed: String,
}

impl Form {
    pub fn modelled_on(status: &Status) -> Self {
        let (grid, soup) = (status.rule.grid(), &status.soup);
        Self {
            size: grid.size().map(|size| size.to_string()).unwrap_or_default(),
            edges: grid.edges(),
            fill: if soup.cells().is_some() { Fill::Count } else { Fill::Density },
            density: soup.density().or(Soup::default().density()).unwrap_or_default().to_string(),
            count: soup.cells().unwrap_or(1000).to_string(),
            seed: String::new(),
        }
    }

    fn spec(&self) -> Result<BoardSpec, String> {
        let size = typed(&self.size)
            .map(str::parse::<Size>)
            .transpose()
            .map_err(|error| error.to_string())?;
        size.map(|size| Grid::finite(size, self.edges))
            .transpose()
            .map_err(|error| error.to_string())?;
        let soup = match self.fill {
            Fill::Empty => None,
            Fill::Density => Some(numbers::soup_of_density(self.density.trim())?),
            Fill::Count => Some(Soup::with_cells(numbers::count(self.count.trim())?)),
        };
        let seed = typed(&self.seed)
            .map(str::parse)
            .transpose()
            .map_err(|_| "a seed is a whole number below 2^64")?;
        Ok(BoardSpec {
            size,
            edges: self.edges,
            soup: soup.map(|soup| seed.into_iter().fold(soup, Soup::seeded)),
        })
    }

    /// Shows the dialog, and says whether it stays open.
    pub fn show(&mut self, context: &egui::Context, actions: &mut Actions) -> bool {
        let shown = Modal::new(Id::unique("new board")).show(context, |ui| {
            ui.set_width(340.0);
            ui.heading("New board");
            egui::Grid::new("form")
                .num_columns(2)
                .spacing([10.0, 6.0])
                .show(ui, |ui| self.fields(ui));
            let spec = self.spec();
            spec.iter().for_each(|_| ui.add_space(6.0));
            spec.as_ref()
                .err()
                .into_iter()
                .for_each(|error| _ = ui.colored_label(ui.visuals().error_fg_color, error));
            ui.horizontal(|ui| {
                let is_confirmed =
                    ui.add_enabled(spec.is_ok(), egui::Button::new("Create")).clicked();
                let is_confirmed =
                    is_confirmed || ui.input(|input| input.key_pressed(egui::Key::Enter));
                let created = spec
                    .ok()
                    .filter(|_| is_confirmed)
                    .map(|spec| actions.command(Command::NewBoard(spec)));
                ui.button("Cancel").clicked() || created.is_some()
            })
            .inner
        });
        !(shown.inner || shown.should_close())
    }

    fn fields(&mut self, ui: &mut Ui) {
        field(ui, "Size", &mut self.size, "such as 800x600; none is unbounded");
        ui.label("Edges");
        ui.add_enabled_ui(typed(&self.size).is_some(), |ui| choices(ui, &mut self.edges, &EDGES));
        ui.end_row();
        ui.label("Cells");
        choices(
            ui,
            &mut self.fill,
            &[(Fill::Empty, "None"), (Fill::Density, "By density"), (Fill::Count, "By count")],
        );
        ui.end_row();
        match self.fill {
            Fill::Empty => return,
            Fill::Density => field(ui, "Density", &mut self.density, "0.375 or 37%"),
            Fill::Count => field(ui, "Count", &mut self.count, "1000 or 1e6"),
        }
        field(ui, "Seed", &mut self.seed, "none draws a fresh one");
    }
}

fn typed(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
    let label = ui.label(name);
    ui.add(TextEdit::singleline(text).hint_text(hint)).labelled_by(label.id);
    ui.end_row();
}

fn choices<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    ui.horizontal(|ui| {
        choices.iter().for_each(|&(choice, name)| _ = ui.selectable_value(value, choice, name))
    });
}
