//! Still lifes, oscillators and spaceships: finding them on a board, and naming them.
//!
//! A *survey* cuts a board into *clusters* of cells that lie near each other. The cells of a
//! cluster, wherever they are, make a *shape*. The object cache runs each shape alone to learn its
//! *fate*. If the shape comes back, its phases make an *orbit*, which `split` takes apart into
//! objects that do not act on each other. `code` then gives each its apgcode, and `facts` its figures.

mod cache;
mod cluster_grid;
mod code;
mod contact;
mod facts;
mod forms;
mod orbit;
mod shape;
mod split;
mod survey;
mod symmetry;

pub use crate::famous::common_name;
pub use cache::{Fate, ObjectCache};
pub use cluster_grid::{Cluster, ClusterGrid};
pub use code::Namer;
pub use contact::{Approach, Approaches, Contact};
pub use facts::{FactFinder, Facts};
pub use forms::{Arrangement, Form, Forms, Placed};
pub use orbit::{Limits, Orbit};
pub use shape::{Cell, Shape};
pub use survey::{Depth, Found, LONGEST_PERIOD, survey};
pub use symmetry::Symmetries;

use super::recurrence::Recurrence;
use crate::count::gcd;
use std::fmt;

/// A pattern that comes back, in its place or elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    apgcode: String,
    period: u64,
    displacement: [i64; 2],
    pub(super) lasts_until: Option<u128>,
    facts: Box<Facts>,
}

/// The class of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectKind {
    /// It never changes.
    StillLife,
    /// It comes back to its place.
    Oscillator,
    /// It comes back elsewhere.
    Spaceship,
}

impl Object {
    pub(super) fn new(
        apgcode: String,
        Recurrence { period, displacement }: Recurrence,
        facts: Facts,
    ) -> Self {
        Self { apgcode, period, displacement, lasts_until: None, facts: facts.into() }
    }

    /// Its heat, its volatility, the range of its rules and so on.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Whether it stays still, oscillates or moves.
    pub fn kind(&self) -> ObjectKind {
        match (self.period, self.displacement) {
            (1, [0, 0]) => ObjectKind::StillLife,
            (_, [0, 0]) => ObjectKind::Oscillator,
            _ => ObjectKind::Spaceship,
        }
    }

    /// Its canonical code, such as `xq4_153`, which is the same in every phase and orientation. It is empty
    /// for an object that needs its place beside an edge of its grid, since a code does not hold a place.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The generations after which it first comes back.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// How far it moves in a period, rightwards and downwards.
    pub fn displacement(&self) -> [i64; 2] {
        self.displacement
    }

    /// A spaceship's speed, such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        speed(self.period, self.displacement)
    }

    /// The last generation before an edge of its grid disturbs it, if one ever does.
    pub fn lasts_until(&self) -> Option<u128> {
        self.lasts_until
    }

    /// Its usual name, if it is a common object.
    pub fn name(&self) -> Option<&'static str> {
        common_name(&self.apgcode)
    }
}

/// The speed in lowest terms, or `None` if there is no movement.
pub fn speed(period: u64, displacement: [i64; 2]) -> Option<String> {
    let [x, y] = displacement.map(|side| u128::from(side.unsigned_abs()));
    let divisor = gcd(gcd(x, y), period.into());
    let [long, short, period] = [x.max(y), x.min(y), period.into()].map(|n| n / divisor);
    let times = if long == 1 { String::new() } else { long.to_string() };
    let over = if period == 1 { String::new() } else { format!("/{period}") };
    match (long, short) {
        (0, _) => None,
        (_, 0) => Some(format!("{times}c{over} orthogonal")),
        _ if long == short => Some(format!("{times}c{over} diagonal")),
        _ => Some(format!("({long},{short})c{over} oblique")),
    }
}

impl ObjectKind {
    /// The kind that a code of a census stands for. A code of growth has none.
    pub fn of_code(code: &str) -> Option<Self> {
        match code.strip_prefix('x').or(code.strip_prefix("ov_"))?.bytes().next()? {
            b's' => Some(Self::StillLife),
            b'p' => Some(Self::Oscillator),
            b'q' => Some(Self::Spaceship),
            _ => None,
        }
    }
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
        })
    }
}

impl fmt::Display for Object {
    /// Prints a line such as `glider: spaceship of period 4, c/4 diagonal, xq4_153`. A long code is
    /// left out.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_CODE: usize = 60;
        self.name().into_iter().try_for_each(|name| write!(f, "{name}: "))?;
        write!(f, "{}", self.kind())?;
        if self.kind() != ObjectKind::StillLife {
            write!(f, " of period {}", self.period)?;
        }
        let code =
            Some(self.apgcode.clone()).filter(|code| (1..=LONGEST_CODE).contains(&code.len()));
        let end = self.lasts_until.map(|last| format!("until generation {last}"));
        self.speed()
            .into_iter()
            .chain(code)
            .chain(end)
            .try_for_each(|detail| write!(f, ", {detail}"))
    }
}

#[test]
fn speeds_are_in_lowest_terms() {
    for (period, displacement, wanted) in [
        (4, [-1, 1], "c/4 diagonal"),
        (4, [0, -2], "c/2 orthogonal"),
        (5, [2, 0], "2c/5 orthogonal"),
        (1, [1, 0], "c orthogonal"),
        (6, [1, -2], "(2,1)c/6 oblique"),
    ] {
        assert_eq!(speed(period, displacement).unwrap(), wanted);
    }
}
