//! The dialog for a new board.

use super::{Outcome, focus_first, form, row, rows, text_row};
use crate::app::{BoardSpec, Status};
use crate::front::common::numbers;
use crate::front::panels::widgets::choices;
use crate::{Edges, Grid, Size, Soup};
use egui::Ui;

const EDGES: [(Edges, &str); 5] = [
    (Edges::Dead, "Dead"),
    (Edges::Wrap, "Torus"),
    (Edges::Klein, "Klein"),
    (Edges::Cross, "Cross"),
    (Edges::Sphere, "Sphere"),
];
const USUAL_SIZE: &str = "1000x1000";

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Empty,
    Density,
    Count,
}

pub struct NewBoardForm {
    size: String,
    edges: Edges,
    fill: Fill,
    density: String,
    count: String,
    seed: String,
}

impl NewBoardForm {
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
            .filter(|_| soup.is_some())
            .map(str::parse)
            .transpose()
            .map_err(|_| "a seed is a whole number below 2^64")?;
        Ok(BoardSpec {
            size,
            edges: self.edges,
            soup: soup.map(|soup| seed.into_iter().fold(soup, Soup::seeded)),
        })
    }

    pub(super) fn show(&mut self, context: &egui::Context) -> Outcome<BoardSpec> {
        form(context, "New board", 410.0, "Create", |ui| {
            rows(ui, |ui| self.fields(ui));
            self.spec()
        })
    }

    fn fields(&mut self, ui: &mut Ui) {
        let was_finite = typed(&self.size).is_some();
        let mut is_finite = was_finite;
        row(ui, "Board", |ui, _| {
            choices(ui, &mut is_finite, &[(true, "Finite"), (false, "Infinite")])
        });
        if is_finite != was_finite {
            self.size = if is_finite { USUAL_SIZE.into() } else { String::new() };
        }
        let size = text_row(ui, "Size", &mut self.size, "Infinite. Or type one, such as 800x600");
        focus_first(&size, self.size.chars().count());
        row(ui, "Edges", |ui, _| {
            ui.add_enabled_ui(typed(&self.size).is_some(), |ui| {
                choices(ui, &mut self.edges, &EDGES)
            })
        });
        let fills =
            [(Fill::Empty, "Empty"), (Fill::Density, "By density"), (Fill::Count, "By count")];
        row(ui, "Cells", |ui, _| choices(ui, &mut self.fill, &fills));
        match self.fill {
            Fill::Empty => return,
            Fill::Density => text_row(ui, "Density", &mut self.density, "0.375 or 37%"),
            Fill::Count => text_row(ui, "Count", &mut self.count, "1000 or 1e6"),
        };
        text_row(ui, "Seed", &mut self.seed, "Leave it empty for a fresh one");
    }
}

/// A field counts as empty if it says `none` or `infinite`.
fn typed(text: &str) -> Option<&str> {
    Some(text.trim())
        .filter(|text| !["", "none", "infinite"].contains(&text.to_lowercase().as_str()))
}
