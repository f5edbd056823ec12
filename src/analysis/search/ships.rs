//! Taking spaceships out of an arena, where they would keep tiles awake and at last reach the border.
//!
//! A ship that has been taken out is *in flight*, and its place follows from the generation. That is exact
//! for as long as nothing comes near it. So the tiles that it crosses before the next look must be empty, and
//! are *watched*. If one of them wakes, the ship is put back before anything can act on it.

use super::clusters::{ApgcodeId, ClusterCache, Periodic};
use super::flight::Flight;
use crate::analysis::objects::{Cell, Shape};
use crate::analysis::settling::BATCH_CLEARANCE;
use crate::analysis::stability::Course;
use crate::batch::{Arena, TileSet};
use crate::error::Result;
use crate::space::Point;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A tile with more cells than this is not searched for ships.
const MAX_SHIP_CELLS: u32 = 127;
const MAX_PHASES_KNOWN: usize = 1 << 12;

/// A phase of a ship. Its *body* is its largest cluster, and any others are loose sparks.
struct Phase {
    ship: Rc<Periodic>,
    /// Where the body's corner is in the phase.
    body: Point,
}

#[derive(Default)]
pub struct Ships {
    /// The phases of the ships that have been learned, under the keys of their bodies. It would take far too long to
    /// run every cluster that might be a ship.
    known: FxHashMap<Box<[u64]>, Vec<Phase>>,
    phases_known: usize,
    /// A bit for the population of each of those phases, with the highest for all from 63 up.
    populations: u64,
    /// The most rows that a body has.
    tallest: usize,
    flights: Vec<Flight>,
    pub watched: TileSet,
}

impl Ships {
    pub fn restart(&mut self) {
        self.flights.clear();
        self.watched.clear();
    }

    pub fn in_flight(&self) -> usize {
        self.flights.len()
    }

    pub fn objects(&self) -> impl Iterator<Item = ApgcodeId> {
        self.flights.iter().flat_map(|flight| flight.ship.objects.iter().copied())
    }

    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = (Point, u8)> {
        self.flights.iter().flat_map(move |flight| flight.cells_at(generation))
    }

    pub fn population_at(&self, generation: u64) -> u64 {
        let phase_of = |flight: &Flight| {
            flight.ship.orbit.at_age((generation - flight.since).into()).0.cells().len()
        };
        self.flights.iter().map(phase_of).sum::<usize>() as u64
    }

    /// Learns the ships near the border of an arena that has overflowed, and says whether any was new.
    pub fn learn(&mut self, arena: &mut Arena, clusters: &mut ClusterCache) -> Result<bool> {
        let (mut at_the_border, before) = (BTreeSet::new(), self.phases_known);
        arena.show_clusters(
            None,
            |cells, is_outermost| is_outermost && cells <= MAX_SHIP_CELLS,
            |_, key| _ = at_the_border.insert(key.to_vec()),
        );
        for key in at_the_border.iter().filter(|_| before < MAX_PHASES_KNOWN) {
            let Some(ship) = clusters.ship_of(key)? else { continue };
            let phases = &ship.orbit.phases;
            // An arena shows only even generations.
            for age in (0..2 * phases.len()).step_by(2) {
                self.learn_phase(&phases[age % phases.len()].0, clusters)?;
            }
        }
        Ok(self.phases_known > before)
    }

    fn learn_phase(&mut self, phase: &Shape, clusters: &mut ClusterCache) -> Result<()> {
        let (body_shape, body) = body_of(phase);
        let Some((whole, key)) = clusters.key_of(phase).zip(clusters.key_of(&body_shape)) else {
            return Ok(());
        };
        let Some(ship) = clusters.recognise(&whole)? else { return Ok(()) };
        let with_this_body = self.known.entry(key.into()).or_default();
        if with_this_body.iter().all(|known| known.ship.orbit.phases[0].0 != *phase) {
            with_this_body.push(Phase { ship, body });
            self.phases_known += 1;
            self.populations |= 1_u64 << phase.cells().len().min(63);
            self.tallest = self.tallest.max(body_shape.bounds().height as usize);
        }
        Ok(())
    }

    /// Takes out the known ships that can meet none in flight. [`watch`](Self::watch) must follow. Unless it is
    /// `thorough`, it looks only at tiles that could hold one ship and nothing else.
    pub fn take_out(&mut self, arena: &mut Arena, generation: u64, is_thorough: bool) {
        let wanted = if is_thorough && self.populations != 0 { !1 } else { self.populations };
        let mut seen = SmallVec::<[Flight; 8]>::new();
        arena.show_clusters(
            Some(self.tallest),
            |cells, _| cells <= MAX_SHIP_CELLS && wanted >> cells.min(63) & 1 == 1,
            |at, key| {
                for Phase { ship, body } in self.known.get(key).into_iter().flatten() {
                    let corner = Point::new(at.x - body.x, at.y - body.y);
                    seen.push(Flight { ship: Rc::clone(ship), corner, since: generation });
                }
            },
        );
        for flight in seen {
            let phase = &flight.ship.orbit.phases[0].0;
            let cells = phase.at(flight.corner).map(|cell| (cell.point(), cell.state));
            if !self.flights.iter().any(|other| flight.may_meet(other))
                && arena.remove(phase.bounds().moved(flight.corner.x, flight.corner.y), cells)
            {
                self.flights.push(flight);
            }
        }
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
            arena.add(flight.bounds_at(generation), flight.cells_at(generation));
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

/// The largest cluster of a phase, and its corner.
fn body_of(phase: &Shape) -> (Shape, Point) {
    let (mut loose, mut largest) = (phase.cells().to_vec(), Vec::new());
    while let Some(first) = loose.pop() {
        let (mut cluster, mut done) = (vec![first], 0);
        while let Some(&Cell { x, y, .. }) = cluster.get(done) {
            let is_near =
                |cell: &mut Cell| cell.x.abs_diff(x).max(cell.y.abs_diff(y)) <= BATCH_CLEARANCE;
            cluster.extend(loose.extract_if(.., is_near));
            done += 1;
        }
        if cluster.len() > largest.len() {
            largest = cluster;
        }
    }
    Shape::of(largest)
}
