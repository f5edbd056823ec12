//! What becomes of a cell, in the one form that every family of rules takes and every engine runs.
//!
//! A cell has one or two *senses*. Each marks the cells that are in certain states, and asks a
//! yes-or-no question about the marks around it. The cell's state and the answers pick its next one.

use super::block::{Block, OFFSETS, Table};
use super::circuit::Cache;
use super::reach::Reach;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub type Colour = [u8; 3];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// Looks the 3x3 block up in the first table at an even generation, and else in the second.
    Block([Table; 2]),
    /// Counts the marks further around. A rule with such a test has no other.
    Count(Reach),
}

#[derive(Clone, Debug)]
pub struct Sense {
    /// Never true of state 0.
    pub marks: fn(u8) -> bool,
    pub test: Test,
}

impl Sense {
    pub fn of_block(marks: fn(u8) -> bool, table: Table) -> Self {
        Self { marks, test: Test::Block([table; 2]) }
    }
}

/// What a rule such as LifeHistory is without the states that only record or label cells. The cells
/// that its first sense marks are the live ones.
pub struct Annotated {
    /// The rule that the live cells follow.
    pub plain: Arc<Transition>,
    /// The same with obstacles, which are the one kind of label that acts on live cells.
    pub with_obstacles: Arc<Transition>,
}

pub struct Transition {
    /// The canonical spelling.
    pub name: String,
    pub senses: Vec<Sense>,
    /// For each state from 1 up, or none to shade the cells by their density.
    pub colours: Vec<Colour>,
    /// Set if this rule only annotates another.
    pub annotates: Option<Annotated>,
    /// A state that never changes, and kills the live cells that touch it.
    pub obstacle: Option<u8>,
    /// For each state, the next one for each set of answers.
    next: Vec<[u8; 4]>,
    pub(super) circuits: Cache,
}

impl Transition {
    /// `next` takes a state and each sense's answer.
    pub fn new(
        name: String,
        states: u16,
        senses: Vec<Sense>,
        next: impl Fn(u8, [bool; 2]) -> u8,
    ) -> Self {
        let row =
            |state| [0, 1, 2, 3].map(|bits| next(state as u8, [bits & 1 == 1, bits & 2 == 2]));
        let next = (0..states).map(row).collect();
        let (colours, annotates, obstacle, circuits) = Default::default();
        Self { name, senses, colours, annotates, obstacle, next, circuits }
    }

    pub fn coloured(self, colours: impl Into<Vec<Colour>>) -> Self {
        Self { colours: colours.into(), ..self }
    }

    pub fn states(&self) -> u16 {
        self.next.len() as u16
    }

    /// The bits that a state takes.
    pub fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    /// Bit `i` of `answers` is that of sense `i`.
    #[inline]
    pub fn next(&self, state: u8, answers: usize) -> u8 {
        self.next[usize::from(state)][answers]
    }

    /// The next state of a cell, straight from the definition. `state_at` gives the state at each
    /// distance from it.
    #[inline]
    pub fn next_state(&self, generation: u128, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let answer = |sense: &Sense| {
            let is_marked = |(dx, dy): (i64, i64)| (sense.marks)(state_at(dx, dy));
            match &sense.test {
                Test::Block(tables) => {
                    let block = OFFSETS
                        .iter()
                        .fold(0, |block, &at| block << 1 | Block::from(is_marked(at)));
                    tables[generation as usize % 2].get(block)
                }
                Test::Count(reach) => reach.passes(
                    is_marked((0, 0)),
                    reach.offsets().filter(|&at| is_marked(at)).count() as u32,
                ),
            }
        };
        let answers =
            self.senses.iter().rfold(0, |answers, sense| answers << 1 | usize::from(answer(sense)));
        self.next(state_at(0, 0), answers)
    }

    /// The centre is one of them.
    pub fn neighbourhood_cells(&self) -> usize {
        self.reach().map_or(OFFSETS.len(), |reach| reach.cells() as usize)
    }

    /// The neighbourhood, unless it is the 3x3 block.
    pub fn reach(&self) -> Option<&Reach> {
        match &self.senses[0].test {
            Test::Block(_) => None,
            Test::Count(reach) => Some(reach),
        }
    }

    /// How far a change can spread in a generation.
    pub fn range(&self) -> u32 {
        self.reach().map_or(1, |reach| reach.range)
    }

    /// Whether even and odd generations differ in their rule.
    pub fn alternates(&self) -> bool {
        let differs = |sense: &Sense| matches!(sense.test, Test::Block([even, odd]) if even != odd);
        self.senses.iter().any(differs)
    }

    /// Whether a dead cell among dead ones stays dead. Only a counting rule may say no.
    pub fn keeps_the_void(&self) -> bool {
        self.reach().is_none_or(|reach| !reach.passes(false, 0))
    }

    /// Whether the rule is its own image under this rotation or reflection.
    pub fn is_symmetric(&self, to: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        self.senses.iter().all(|sense| match sense.test {
            Test::Block(tables) => tables.map(|table| table.rearranged(&to)) == tables,
            // Every wide neighbourhood has the symmetries of the square, and no others.
            Test::Count(_) => OFFSETS.iter().all(|&(x, y)| OFFSETS.contains(&to(x, y))),
        })
    }

    /// The states that neighbours count as alive, such as the odd ones of LifeHistory.
    pub fn live_states(&self) -> impl Iterator<Item = u8> {
        (1..self.states()).map(|state| state as u8).filter(|&state| (self.senses[0].marks)(state))
    }

    /// Life has circuits that a far longer search found.
    pub fn is_life(&self) -> bool {
        self.states() == 2 && self.senses[0].test == Test::Block([Table::life(); 2])
    }
}

impl PartialEq for Transition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Transition {}

impl Hash for Transition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
