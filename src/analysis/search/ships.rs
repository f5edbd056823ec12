//! Taking spaceships out of an arena, where they would keep tiles awake and at last reach the border.
//!
//! A ship that has been taken out is *in flight*, and its place follows from the generation. That is exact
//! for as long as nothing comes near it. So the tiles that it crosses before the next look must be empty, and
//! are *watched*. If one of them wakes, the ship is put back before anything can act on it.

use super::clusters::{ApgcodeId, ClusterCache, Periodic, rows_of};
use crate::analysis::settling::BATCH_CLEARANCE;
use crate::analysis::stability::Course;
use crate::batch::{Arena, TileSet};
use crate::error::Result;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A tile with more cells than this is not searched for ships.
const MAX_SHIP_CELLS: u32 = u64::BITS - 1;
const MAX_PHASES_KNOWN: usize = 1 << 12;

struct Flight {
    ship: Rc<Periodic>,
    /// The ship's first phase had this corner at this generation.
    corner: Point,
    since: u64,
}

impl Flight {
    /// The rectangle that it covers in the period which includes this generation.
    fn bounds_at(&self, generation: u64) -> Rect {
        let orbit = &self.ship.orbit;
        let periods = ((generation - self.since) / orbit.phases.len() as u64) as i64;
        let [dx, dy] = orbit.displacement.map(|side| side * periods);
        orbit.bounds.moved(self.corner.x + dx, self.corner.y + dy)
    }

    fn bounds_between(&self, first: u64, last: u64) -> Rect {
        self.bounds_at(first).union(self.bounds_at(last))
    }

    fn course_from(&self, generation: u64) -> Course {
        let last = generation + self.ship.orbit.phases.len() as u64 - 1;
        Course::of(&self.ship.orbit, self.bounds_between(generation, last))
    }
}

#[derive(Default)]
pub struct Ships {
    /// The phases of the ships that have been learned, under their rows. It would take far too long to run
    /// every cluster that might be a ship.
    known: FxHashMap<Box<[u64]>, Rc<Periodic>>,
    /// A bit for the population of each of those phases.
    populations: u64,
    /// The most rows that one of them has.
    tallest: usize,
    flights: Vec<Flight>,
    pub watched: TileSet,
}

impl Ships {
    pub fn restart(&mut self) {
        self.flights.clear();
        self.watched.clear();
    }

    pub fn objects(&self) -> impl Iterator<Item = ApgcodeId> {
        self.flights.iter().flat_map(|flight| flight.ship.objects.iter().copied())
    }

    /// Learns the ships near the border of an arena that has overflowed, and says whether any was new.
    pub fn learn(&mut self, arena: &mut Arena, clusters: &mut ClusterCache) -> Result<bool> {
        let (mut at_the_border, before) = (Vec::new(), self.known.len());
        arena.take_clusters(
            usize::MAX,
            |cells, is_outermost| is_outermost && cells <= MAX_SHIP_CELLS,
            |_, rows| {
                at_the_border.push(rows.to_vec());
                false
            },
        );
        for rows in at_the_border.iter().filter(|_| before < MAX_PHASES_KNOWN) {
            let Some(ship) = clusters.recognise(rows)?.filter(|it| it.orbit.moves()) else {
                continue;
            };
            let phases = &ship.orbit.phases;
            // An arena shows only even generations.
            for age in (0..2 * phases.len()).step_by(2) {
                let Some(rows) = rows_of(&phases[age % phases.len()].0) else { continue };
                let Some(phase) = clusters.recognise(&rows)? else { continue };
                let cells = phase.orbit.phases[0].0.cells().len() as u32;
                self.populations |= 1_u64.checked_shl(cells).unwrap_or(0);
                self.tallest = self.tallest.max(rows.len());
                self.known.insert(rows.into(), phase);
            }
        }
        Ok(self.known.len() > before)
    }

    /// Takes out the known ships that can meet none in flight. [`watch`](Self::watch) must follow. Unless it is
    /// `thorough`, it looks only at tiles that could hold one ship and nothing else.
    pub fn take_out(&mut self, arena: &mut Arena, generation: u64, is_thorough: bool) {
        let wanted = if is_thorough && self.populations != 0 { !1 } else { self.populations };
        arena.take_clusters(
            self.tallest,
            |cells, _| cells <= MAX_SHIP_CELLS && wanted >> cells & 1 == 1,
            |corner, rows| {
                let Some(ship) = self.known.get(rows) else { return false };
                let flight = Flight { ship: Rc::clone(ship), corner, since: generation };
                let course = flight.course_from(generation);
                let may_meet = |other: &Flight| {
                    course.may_meet(other.course_from(generation), BATCH_CLEARANCE)
                };
                let is_free = !self.flights.iter().any(may_meet);
                if is_free {
                    self.flights.push(flight);
                }
                is_free
            },
        );
    }

    /// Puts back each ship whose way is not clear until the generation `end`, and watches the ways of the others.
    pub fn watch(&mut self, arena: &mut Arena, generation: u64, end: u64) {
        let way_of =
            |flight: &Flight| flight.bounds_between(generation, end).grown(BATCH_CLEARANCE);
        // A ship that is put back may block another.
        while let Some(blocked) =
            self.flights.iter().position(|it| !arena.is_clear_around(way_of(it)))
        {
            let flight = self.flights.swap_remove(blocked);
            let (phase, at) = flight.ship.orbit.at_age((generation - flight.since).into());
            let cells = phase.at(at).map(|cell| cell.moved(flight.corner).point());
            arena.add(flight.bounds_at(generation), cells);
        }
        self.watched.clear();
        for flight in self.flights.iter() {
            self.watched.add_over(way_of(flight));
        }
        arena.put_to_sleep(&self.watched);
    }

    /// Whether no ship in flight will ever come near the cells that have lived in the arena so far.
    pub fn have_left(&self, arena: &Arena, generation: u64) -> bool {
        arena.bounds().map(Course::at_rest).is_none_or(|rest| {
            !self
                .flights
                .iter()
                .any(|flight| flight.course_from(generation).may_meet(rest, BATCH_CLEARANCE))
        })
    }
}
