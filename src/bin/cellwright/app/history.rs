//! The starting board, as an origin and a log of edits. Replaying them needs no second copy of a
//! soup, however large it is.

use super::stroke::Segment;
use cellwright::{Options, Pattern, Result, Simulation, Soup};

pub enum Origin {
    Empty,
    Soup(Soup),
    Pattern(Pattern),
}

impl Origin {
    pub fn start(&self, options: &Options) -> Result<Simulation> {
        match self {
            Self::Empty => Simulation::empty(options),
            Self::Soup(soup) => Simulation::from_soup(soup, options),
            Self::Pattern(pattern) => Simulation::from_pattern(pattern, options),
        }
    }

    fn generation(&self) -> u128 {
        match self {
            Self::Pattern(pattern) => pattern.generation(),
            Self::Empty | Self::Soup(_) => 0,
        }
    }
}

pub struct History {
    pub origin: Origin,
    edits: Vec<Segment>,
}

impl History {
    pub fn new(origin: Origin) -> Self {
        Self { origin, edits: Vec::new() }
    }

    /// What is drawn before the first step becomes part of the starting board.
    pub fn draw(&mut self, simulation: &mut Simulation, segment: Segment) -> Result<()> {
        simulation.set_cells(segment.cells(), segment.state)?;
        if simulation.generation() == self.origin.generation() {
            self.edits.push(segment);
        }
        Ok(())
    }

    pub fn reset(&self, simulation: &mut Simulation) -> Result<()> {
        match &self.origin {
            Origin::Empty => simulation.clear(),
            Origin::Soup(soup) => simulation.restart_with_soup(soup),
            Origin::Pattern(pattern) => simulation.restart_with_pattern(pattern),
        }?;
        self.edits.chunk_by(|a, b| a.state == b.state).try_for_each(|run| {
            simulation.set_cells(run.iter().flat_map(|segment| segment.cells()), run[0].state)
        })
    }
}
