//! Whether objects in flight act on each other, now or at any earlier time.

use super::forms::{Arrangement, Forms, Placed};
use crate::count::lcm;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// Past this many, the approaches are forgotten.
const MAX_APPROACHES_KEPT: usize = 1 << 18;

/// How much some objects have to do with each other at one generation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    Apart,
    /// Some cell sees more than one, but becomes what it would anyway.
    Near,
    Acting,
}

/// How two objects have come to generation 0, without acting on each other before it.
#[derive(Clone, Copy)]
pub struct Approach {
    /// The first generation at which they were near, or 0. It is 0 too if they move alike.
    pub first_near: i32,
    pub now: Contact,
    /// Whether they move alike and are near in some phase.
    pub stay_near: bool,
}

impl Approach {
    const FROM_AFAR: Self = Self { first_near: 0, now: Contact::Apart, stay_near: false };
}

impl Forms {
    /// The cells that may see both of two objects.
    pub fn between(&self, [one, other]: [Placed; 2]) -> Option<Rect> {
        self.sight_of(one).intersection(self.sight_of(other))
    }

    /// What the objects have to do with each other within a region.
    pub fn contact(&self, objects: &[Placed], region: Rect) -> Contact {
        let mut contact = Contact::Apart;
        for cell in region.cells() {
            if objects.iter().filter(|&&it| self.is_seen_from(it, cell)).count() > 1 {
                if self.is_disturbed(objects, cell) {
                    return Contact::Acting;
                }
                contact = Contact::Near;
            }
        }
        contact
    }

    /// Whether a cell becomes something else among all objects than beside each one alone, or is claimed by two.
    fn is_disturbed(&self, objects: &[Placed], cell: Point) -> bool {
        let states_at = |cell| objects.iter().map(move |&it| self.state_at(it, cell));
        let alone = objects.iter().map(|&it| self.state_at(self.later(it, 1), cell));
        let live = |state: &u8| *state != 0;
        let generation = self.get(objects[0].form).is_odd().into();
        let together = self.rule().transition().next_state(cell, generation, |dx, dy| {
            states_at(Point::new(cell.x + dx, cell.y + dy)).max().unwrap_or(0)
        });
        states_at(cell).filter(live).count() > 1
            || alone.clone().filter(live).count() > 1
            || Some(together) != alone.max()
    }

    pub fn move_alike(&self, [one, other]: [Placed; 2]) -> bool {
        self.get(one.form).velocity == self.get(other.form).velocity
    }

    /// How two objects have come to where they are, unless they have acted on each other already. Objects that
    /// move alike must never act on each other, or they would always have.
    pub fn approach(&self, pair: [Placed; 2]) -> Option<Approach> {
        let (mut approach, move_alike) = (Approach::FROM_AFAR, self.move_alike(pair));
        for (generation, pair, region) in self.passing(pair) {
            match self.contact(&pair, region) {
                Contact::Apart => {}
                Contact::Acting if generation < 0 || move_alike => return None,
                _ if move_alike => approach.stay_near = true,
                contact if generation == 0 => approach.now = contact,
                _ => approach.first_near = generation,
            }
        }
        Some(approach)
    }

    /// Each generation from 0 backwards at which some cells lie between two objects, with those and the cells.
    fn passing(&self, pair: [Placed; 2]) -> impl Iterator<Item = (i32, [Placed; 2], Rect)> {
        self.times_of_passing(pair).rev().filter_map(move |generation| {
            let then = pair.map(|it| self.later(it, generation));
            Some((generation, then, self.between(then)?))
        })
    }

    /// The generations up to 0 at which two objects may be near. For those that move alike, it is one common cycle.
    fn times_of_passing(&self, [one, other]: [Placed; 2]) -> RangeInclusive<i32> {
        let forms = [one, other].map(|it| self.get(it.form));
        let range = f64::from(self.rule().transition().range());
        let (mut first, mut last) = (f64::MIN, 0_f64);
        for axis in 0..2 {
            let corners = [[one.x, one.y][axis], [other.x, other.y][axis]].map(f64::from);
            let distance = corners[1] + forms[1].middle[axis] - corners[0] - forms[0].middle[axis];
            let speed = forms[1].velocity[axis] - forms[0].velocity[axis];
            let reach = forms[0].radius[axis] + forms[1].radius[axis] + 2.0 * range;
            if speed != 0.0 {
                let [enters, leaves] =
                    [-reach, reach].map(|edge| (edge * speed.signum() - distance) / speed);
                (first, last) = (first.max(enters), last.min(leaves));
            } else if distance.abs() > reach {
                last = f64::MIN;
            }
        }
        if first == f64::MIN && last == 0.0 {
            first = 2.0 - f64::from(self.common_cycle(&[one, other]));
        }
        // A cast rounds towards zero, which for the last generation is the safe side.
        (first - 1.0) as i32..=last as i32
    }

    fn common_cycle(&self, objects: &[Placed]) -> i32 {
        let cycle =
            objects.iter().fold(1, |all, it| lcm(all, self.get(it.form).cycle.len() as u128));
        cycle.try_into().unwrap_or(i32::MAX)
    }

    /// Whether objects that move alike leave each other alone. Three may bring a cell to life though no two do.
    pub fn keep_formation(&self, objects: &[Placed]) -> bool {
        (0..self.common_cycle(objects)).all(|generation| {
            let objects: Arrangement =
                objects.iter().map(|&it| self.later(it, generation)).collect();
            let mut regions = objects.iter().map(|&it| self.sight_of(it));
            regions.all(|region| self.contact(&objects, region) != Contact::Acting)
        })
    }
}

/// Remembers approaches. Millions of pairs go back to the same few thousand ways of being close.
#[derive(Default)]
pub struct Approaches(FxHashMap<(u32, Placed), Option<Approach>>);

impl Approaches {
    /// See [`Forms::approach`].
    pub fn of(&mut self, forms: &Forms, pair: [Placed; 2]) -> Option<Approach> {
        if forms.times_of_passing(pair).is_empty() {
            return Some(Approach::FROM_AFAR);
        } else if let Some(&known) = self.0.get(&key_of(pair)) {
            return known;
        }
        if self.0.len() >= MAX_APPROACHES_KEPT {
            self.0.clear();
        }
        let approach = self.by_way_of_the_last_passing(forms, pair);
        self.0.insert(key_of(pair), approach);
        approach
    }

    fn by_way_of_the_last_passing(&mut self, forms: &Forms, pair: [Placed; 2]) -> Option<Approach> {
        let Some((generation, then, _)) = forms.passing(pair).next() else {
            return Some(Approach::FROM_AFAR);
        };
        let last = (*self.0.entry(key_of(then)).or_insert_with(|| forms.approach(then)))?;
        match last.now {
            _ if generation == 0 => Some(last),
            Contact::Acting => None,
            Contact::Apart if last.first_near == 0 => Some(last),
            _ => Some(Approach {
                first_near: generation + last.first_near,
                now: Contact::Apart,
                ..last
            }),
        }
    }
}

fn key_of([one, other]: [Placed; 2]) -> (u32, Placed) {
    (one.form, Placed { x: other.x - one.x, y: other.y - one.y, ..other })
}
