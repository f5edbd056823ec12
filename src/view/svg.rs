//! A small pattern as an SVG picture, with a shape for each cell.

use super::palette::to_bytes;
use super::theme::in_digits;
use super::{Camera, Look};
use crate::error::{Error, Result};
use crate::format::{atomic, unwritable};
use crate::simulation::Simulation;
use crate::space::{Point, Rect};
use std::collections::BTreeMap;
use std::path::Path;

const MAX_CELLS: u128 = 100_000;

pub fn save(simulation: &mut Simulation, camera: &Camera, look: Look, path: &Path) -> Result<()> {
    let (colours, [width, height]) = (look.colours_for(simulation.rule()), camera.screen());
    let seen = simulation.grid().clip(camera.viewport().rect()).unwrap_or(Rect::new(0, 0, 0, 0));
    let (cells, has_grid) = (simulation.region(seen)?, look.grid && camera.has_room_for_grid());
    if cells.population() > MAX_CELLS || has_grid && seen.area() > MAX_CELLS {
        let fault = "an SVG picture has up to 100,000 cells; save a PNG";
        return Err(Error::past_a_limit(fault).at(path.display()));
    }
    let shape = |cell: Point| {
        let rounded = |at: f64| (at * 100.0).round() / 100.0;
        let corners = camera
            .outline_of(cell)
            .into_iter()
            .map(|[x, y]| format!("{},{}", rounded(x), rounded(y)));
        format!("M{}z", corners.collect::<Vec<_>>().join(" "))
    };
    // One path for each state leaves no seams between its cells.
    let mut paths = BTreeMap::<u8, String>::new();
    for (cell, state) in cells.cells_with_states() {
        *paths.entry(state).or_default() += &shape(cell);
    }
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n",
        in_digits(colours.of_state(0))
    );
    for (state, shapes) in paths {
        text +=
            &format!("<path fill=\"{}\" d=\"{shapes}\"/>\n", in_digits(colours.of_state(state)));
    }
    if has_grid {
        let (colour, shapes) =
            (in_digits(to_bytes(colours.palette.grid)), String::from_iter(seen.cells().map(shape)));
        text += &format!("<path fill=\"none\" stroke=\"{colour}\" d=\"{shapes}\"/>\n");
    }
    let written = atomic::replace(path, |file| writeln!(file, "{text}</svg>").map_err(unwritable));
    written.map_err(|error| error.at(path.display()))
}
