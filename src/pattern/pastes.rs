//! The cells that a pattern's LifeViewer script adds to it, at its start or as it runs. `format/pastes` reads and
//! writes the commands, and a simulation makes each paste when it reaches its generation.

use super::Pattern;
use crate::error::Result;
use crate::rule::Rule;
use crate::runtime::IS_A_LIFE_VIEWER;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The usual mode, in which the paste's live cells are laid over the board's.
pub const OR: u8 = 0b0111;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paste {
    pub cells: Vec<(Point, u8)>,
    /// From the highest down, its four bits say what becomes of a cell that lives in neither, only on the board, only
    /// in the paste, and in both.
    pub mode: u8,
    pub times: Times,
}

/// The generations at which a paste is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Times {
    /// These never fall.
    At(Vec<u128>),
    /// Each time, the cells lie `step` further on.
    Every { first: u128, period: u128, last: u128, step: [i64; 2] },
}

impl Times {
    /// The first one that is not before `generation`.
    pub fn first_from(&self, generation: u128) -> Option<u128> {
        match *self {
            Self::At(ref all) => all.get(all.partition_point(|&it| it < generation)).copied(),
            Self::Every { first, period, last, .. } => {
                let wait = generation.saturating_sub(first).checked_next_multiple_of(period)?;
                first.checked_add(wait).filter(|&next| next <= last)
            }
        }
    }

    pub fn first_after(&self, generation: u128) -> Option<u128> {
        self.first_from(generation.checked_add(1)?)
    }
}

impl Paste {
    /// Its cells where they lie at one of its times, apart from those beyond the coordinates.
    pub fn cells_at(&self, generation: u128) -> impl Iterator<Item = (Point, u8)> {
        let [dx, dy] = match self.times {
            Times::At(_) => [0, 0],
            Times::Every { first, period, step, .. } => {
                let count = i64::try_from((generation - first) / period).unwrap_or(i64::MAX);
                step.map(|side| side.saturating_mul(count))
            }
        };
        self.cells.iter().filter_map(move |&(cell, state)| {
            let moved = Point::new(cell.x.saturating_add(dx), cell.y.saturating_add(dy));
            Some((moved.within_limit().ok()?, state))
        })
    }

    /// The rectangle whose cells decide the outcome. In the usual mode there is none.
    pub fn combines_with(&self, generation: u128) -> Option<Rect> {
        Rect::around(self.cells_at(generation).map(|(cell, _)| cell)).filter(|_| self.mode != OR)
    }

    /// The cells that it sets, with their new states. `before` gives the state of a cell on the board.
    pub fn changes(
        &self,
        generation: u128,
        rule: &Rule,
        before: impl Fn(Point) -> u8,
    ) -> FxHashMap<Point, u8> {
        // The board's rule may have been changed to one of fewer states.
        let in_the_rule =
            |state: u8| if u16::from(state) < rule.states() { state } else { state % 2 };
        let pasted: FxHashMap<_, _> =
            self.cells_at(generation).map(|(cell, state)| (cell, in_the_rule(state))).collect();
        let Some(bounds) = self.combines_with(generation) else { return pasted };
        let is_annotated = rule.transition().annotates.is_some();
        let lives = |state: u8| if is_annotated { state % 2 == 1 } else { state != 0 };
        let change = |cell| {
            let (own, under) = (pasted.get(&cell).copied().unwrap_or(0), before(cell));
            let case = 2 * u8::from(lives(own)) + u8::from(lives(under));
            let will_live = self.mode & (0b1000 >> case) != 0;
            let state =
                [own, under].into_iter().find(|&state| state != 0 && lives(state) == will_live);
            Some((cell, state.unwrap_or(will_live.into()))).filter(|&(_, state)| state != under)
        };
        bounds.cells().filter_map(change).collect()
    }
}

/// Splits changes into a pattern of the cells that are to be erased, and one of those that are to be drawn.
pub fn erased_and_drawn(changes: &FxHashMap<Point, u8>) -> Result<[Pattern; 2]> {
    let all = changes.iter().map(|(&cell, &state)| (cell, state));
    let erased = all.clone().filter(|&(_, state)| state == 0).map(|(cell, _)| cell);
    Ok([Pattern::from_cells(erased)?, Pattern::from_states(all)?])
}

/// The pastes that a pattern's run has yet to make. Those up to its generation are among its cells already.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LaterPastes(Option<Arc<[Paste]>>);

impl LaterPastes {
    pub fn new(pastes: Vec<Paste>) -> Self {
        Self((!pastes.is_empty()).then(|| pastes.into()))
    }

    #[inline]
    pub fn all(&self) -> &[Paste] {
        self.0.as_deref().filter(|_| !IS_A_LIFE_VIEWER).unwrap_or_default()
    }

    pub fn next_after(&self, generation: u128) -> Option<u128> {
        self.all().iter().filter_map(|paste| paste.times.first_after(generation)).min()
    }

    /// The same pastes for a pattern whose cells are moved or turned in this way.
    pub fn placed(&self, place: impl Fn(Point) -> Point) -> Self {
        let placed = |paste: &Paste| {
            let mut paste = paste.clone();
            paste
                .cells
                .retain_mut(|(cell, _)| place(*cell).within_limit().map(|to| *cell = to).is_ok());
            if let Times::Every { step: [x, y], .. } = &mut paste.times {
                let (from, to) = (place(Point::default()), place(Point::new(*x, *y)));
                (*x, *y) = (to.x.saturating_sub(from.x), to.y.saturating_sub(from.y));
            }
            paste
        };
        Self::new(self.all().iter().map(placed).collect())
    }
}
