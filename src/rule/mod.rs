//! Rules: what they mean, how they are written, and the circuits that compute them.
//!
//! A [`Rule`] is a [`Transition`], which says what becomes of a cell, and a grid, which says where
//! cells live. Text becomes a rule, and then code for an engine, in three steps:
//!
//! - A *family*, such as Generations or Larger than Life, parses the text. Each is a file in
//!   `families`. Many *spellings* give the same rule, and it prints in the canonical one.
//! - Every family gives the same data. A rule has one or two *tests*. A test *counts* the nearby
//!   cells that are in certain states, and gives a yes-or-no *answer*. A cell's state and its
//!   answers pick its next state from a table. A *block rule* tests the arrangement of the 3x3
//!   *block* around a cell, and a *range rule* tests the count in a wider neighbourhood.
//! - `circuit` turns the tests and the table into logic gates, which the fast engines run on many
//!   cells at once.
//!
//! A rule that tests cannot express is a decision `graph` instead. Golly's rule files, in `file`, can be either.

pub mod appearance;
pub mod block;
pub mod circuit;
mod families;
mod file;
pub mod graph;
mod id;
mod names;
mod notation;
pub mod range;
mod relatives;
mod shape;
mod states;
mod text;
mod transition;

#[cfg(test)]
mod tests;

pub use file::MAX_RULE_FILE_BYTES;
#[cfg(feature = "cli")]
pub use id::RuleId;
#[cfg(test)]
pub use names::all as rule_names;
pub use range::Tiling;
pub use states::StateSet;
pub use text::{RuleText, is_rule_name};
pub use transition::{BlockTest, Kind, Transition};

use crate::error::{Cause, Error, Result, quote};
use crate::space::{Grid, Join};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

/// A rule, and the grid that its suffix names. It is read from any usual spelling or name, and
/// prints in Golly's canonical one. Rules are equal if they print alike and evolve alike.
/// Parsing knows only the built-in rules, and [`find`](Self::find) also looks for Golly's rule files.
///
/// ```
/// let rule: cellwright::Rule = "23/36:t40".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T40,40");
/// assert_eq!("Brian's Brain".parse::<cellwright::Rule>()?.states(), 3);
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Rule {
    transition: Arc<Transition>,
    /// The grid that the suffix names. Without a suffix, the file or the options choose one.
    grid: Option<Grid>,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub fn life() -> Self {
        Self { transition: families::life(), grid: None }
    }

    /// The grid that the rule's suffix names; without one, the unbounded plane.
    pub fn grid(&self) -> Grid {
        self.grid.unwrap_or_default()
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.transition.states()
    }

    /// Whether it treats odd generations differently from even ones, as most rules with B0 do.
    pub fn alternates(&self) -> bool {
        self.transition.alternates()
    }

    /// The same rule on another grid.
    #[must_use]
    pub fn with_grid(self, grid: Grid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// The same rule on this grid, unless its suffix names another.
    #[must_use]
    #[cfg(any(feature = "cli", feature = "app"))]
    pub(crate) fn or_grid(self, grid: Grid) -> Self {
        Self { grid: self.grid.or(Some(grid)), ..self }
    }

    /// Whether a board with no live cells stays so.
    pub(crate) fn keeps_empty_space(&self) -> bool {
        self.transition.keeps_empty_space()
    }

    /// The number of cells in the neighbourhood, the centre included.
    pub(crate) fn neighbourhood_cells(&self) -> usize {
        self.transition.neighbourhood_cells()
    }

    /// The text of the rule file that the rule came from, unless it is built in.
    pub(crate) fn file(&self) -> Option<&RuleText> {
        self.transition.file.as_ref()
    }

    /// Whether this is a wide rule with B0 whose cells are stored against the background.
    pub(crate) fn inverts_a_wide_background(&self) -> bool {
        let transition = &self.transition;
        matches!(transition.kind(), Kind::Range(_)) && transition.has_b0 && self.states() == 2
    }

    pub(crate) fn suffix(&self) -> Option<Grid> {
        self.grid
    }

    pub(crate) fn transition(&self) -> &Arc<Transition> {
        &self.transition
    }

    /// The same grid with another rule.
    pub(crate) fn with_transition(&self, transition: &Arc<Transition>) -> Self {
        Self { transition: Arc::clone(transition), grid: self.grid }
    }

    /// The rule without the states that only annotate cells: Life for LifeHistory, and otherwise
    /// this rule.
    pub(crate) fn plain(&self) -> Self {
        let annotated = self.transition.annotates.as_ref();
        self.with_transition(annotated.map_or(&self.transition, |annotated| &annotated.plain))
    }

    /// If the rules have different suffixes such as `History`, each state that has a similar one in `other`,
    /// with that one.
    pub(crate) fn similar_states_in(&self, other: &Self) -> Option<Vec<(u8, u8)>> {
        let (from, to) =
            self.transition.suffix.zip(other.transition.suffix).filter(|(from, to)| from != to)?;
        let pairs =
            (1..self.states() as u8).map(|state| (state, families::similar_state(state, from, to)));
        Some(pairs.filter(|&(_, similar)| similar != 0).collect())
    }

    /// Whether this rule's cells may have to be [converted](crate::Pattern::converted_to) to run in `other`.
    pub(crate) fn may_convert_to(&self, other: &Self) -> bool {
        other.states() < self.states() || self.similar_states_in(other).is_some()
    }

    pub(crate) fn check_state(&self, state: u8) -> Result<()> {
        if u16::from(state) < self.states() {
            return Ok(());
        }
        Err(Error::bad_input(format_args!(
            "the pattern has a cell in state {state}, and {self} has only {} states",
            self.states()
        )))
    }

    /// Fails if the rule has no meaning on its grid.
    pub(crate) fn check_grid(&self) -> Result<()> {
        let (grid, range) = (self.grid(), u64::from(self.transition.range()));
        let refuse = |why: fmt::Arguments| Err(Error::bad_input(format_args!("{self}: {why}")));
        if !self.keeps_empty_space() && grid.size().is_none() {
            let message = format_args!("{self}: B0 would fill an infinite grid");
            return Err(Error::new(Cause::InfiniteGrid, message));
        }
        if range > 1 && matches!(grid.join(), Join::Cross | Join::Sphere) {
            return refuse(format_args!(
                "the corners of a cross-surface or sphere have neighbours only at range 1"
            ));
        }
        // Golly silently enlarges a grid that is narrower than this, and would then give other
        // cells.
        let is_narrow = grid.sides().into_iter().flatten().any(|side| side < 2 * range);
        let is_refused = match self.transition.kind() {
            Kind::Block(_) | Kind::Graph(_) => false,
            Kind::Range(_) => is_narrow,
        };
        if is_refused {
            return refuse(format_args!(
                "each side must be at least {}, twice the range",
                2 * range
            ));
        }
        // Golly counts the triangles from a board's corner, and the engines count them from the origin.
        let [width, height] = grid.sides().map(|side| side.unwrap_or(0));
        let triangles_fit = match grid.join() {
            Join::Dead => (width / 2 + height / 2) % 2 == 0,
            Join::TORUS => width % 2 == 0 && height % 2 == 0 && (width + height) % 4 == 0,
            _ => false,
        };
        if self.transition.is_triangular() && !triangles_fit {
            return refuse(format_args!(
                "triangles need dead edges or a plain torus, and sides that fit them, such as multiples of 4"
            ));
        }
        Ok(())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (&self.transition, self.grid()) == (&other.transition, other.grid())
    }
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.transition, self.grid()).hash(hasher);
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain: String = text.split_whitespace().collect();
        let (body, suffix) = plain.split_once(':').unzip();
        let body = body.unwrap_or(&plain);
        let parse = || {
            Ok(Self {
                transition: families::parse(body)?.into(),
                grid: suffix.map(Grid::from_suffix).transpose()?,
            })
        };
        parse().map_err(|error: Error| error.at(format_args!("rule {}", quote(text.trim()))))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.transition.name, self.grid().suffix())
    }
}
