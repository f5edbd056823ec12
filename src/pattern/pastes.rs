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
    /// In ascending order.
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

    /// What is left of it after generation `from`, for a run in which that generation is numbered `to`.
    fn renumbered(&self, from: u128, to: u128) -> Option<Self> {
        let (next, renumber) =
            (self.times.first_after(from)?, |time: u128| to.checked_add(time - from));
        let times = match self.times {
            Times::At(ref all) => Times::At(
                all.iter()
                    .filter(|&&time| time >= next)
                    .map_while(|&time| renumber(time))
                    .collect(),
            ),
            Times::Every { period, last, step, .. } => {
                let last = renumber(last).filter(|_| last != u128::MAX).unwrap_or(u128::MAX);
                Times::Every { first: renumber(next)?, period, last, step }
            }
        };
        Some(Self { cells: self.cells_at(next).collect(), mode: self.mode, times })
    }

    /// The rectangle whose cells decide the outcome. In the usual mode there is none.
    pub fn combines_with(&self, generation: u128) -> Option<Rect> {
        if self.mode == OR {
            return None;
        }
        Rect::around(self.cells_at(generation).map(|(cell, _)| cell))
    }

    /// The cells that it sets, with their new states. `before` gives the state of a cell on the board.
    pub fn changes(
        &self,
        generation: u128,
        rule: &Rule,
        before: impl Fn(Point) -> u8,
    ) -> FxHashMap<Point, u8> {
        let pasted: FxHashMap<_, _> = self.cells_at(generation).collect();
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

    /// The cells of each paste, where it is first made.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> {
        self.all().iter().flat_map(|paste| paste.cells.iter().copied())
    }

    /// Those after generation `from`, for a run in which that generation is numbered `to`.
    pub fn renumbered(&self, from: u128, to: u128) -> Self {
        Self::new(self.all().iter().filter_map(|paste| paste.renumbered(from, to)).collect())
    }

    /// The same pastes for a pattern whose cells are moved or turned in this way.
    pub fn placed(&self, place: impl Fn(Point) -> Point) -> Self {
        self.changed(|paste| {
            paste
                .cells
                .retain_mut(|(cell, _)| place(*cell).within_limit().map(|to| *cell = to).is_ok());
            if let Times::Every { step: [x, y], .. } = &mut paste.times {
                let (from, to) = (place(Point::default()), place(Point::new(*x, *y)));
                (*x, *y) = (to.x.saturating_sub(from.x), to.y.saturating_sub(from.y));
            }
        })
    }

    /// Each pair is an old state and its new one, and cells in any other state are left out.
    pub fn with_states(&self, states: &[(u8, u8)]) -> Self {
        let convert = |&(cell, state): &(Point, u8)| {
            states.iter().find(|&&(old, _)| old == state).map(|&(_, new)| (cell, new))
        };
        self.changed(|paste| paste.cells = paste.cells.iter().filter_map(convert).collect())
    }

    fn changed(&self, change: impl Fn(&mut Paste)) -> Self {
        let mut all = self.all().to_vec();
        all.iter_mut().for_each(change);
        Self::new(all)
    }
}

impl Pattern {
    /// The same pattern, less the cells that its LifeViewer script would paste as it runs. It then runs as in Golly.
    #[must_use]
    pub fn without_later_pastes(mut self) -> Self {
        self.description.later_pastes = LaterPastes::default();
        self
    }
}
