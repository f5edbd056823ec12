//! What becomes of a cell, in the one form that every family of rules takes and every engine runs.
//!
//! A rule has one or two *tests*. A test looks at the cells around a cell that are in certain states,
//! which it is said to *count*, and gives a yes-or-no *answer*. Life has one test, which counts state 1
//! and answers whether the cell will be alive. The cell's own state and the answers pick its next
//! state from a table.
//!
//! The [`Kind`] of a rule is the form of its tests. Engines match it exhaustively, so a new kind does
//! not compile until each engine runs it or refuses it.

use super::block::{Block, OFFSETS, Table};
use super::circuit::Cache;
use super::range::RangeTest;
use super::states::StateSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub type Colour = [u8; 3];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One or two tests of the 3x3 block around a cell.
    Block(Vec<BlockTest>),
    /// One test of how many cells are counted in a neighbourhood of any range.
    Range(RangeTest),
}

/// A test that looks up the arrangement of the counted cells in the 3x3 block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlockTest {
    /// The states that the test counts. State 0 is never among them.
    pub counted: StateSet,
    /// The answers at an even generation, and at an odd one.
    pub tables: [Table; 2],
}

impl BlockTest {
    /// A test that is the same at every generation.
    pub fn new(counted: impl IntoIterator<Item = u8>, table: Table) -> Self {
        Self { counted: StateSet::of(counted), tables: [table; 2] }
    }
}

/// All that decides how cells evolve, without the rule's name or colours. Whatever is compiled or
/// measured for a rule is kept under this, so it cannot be mistaken for another rule's of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    kind: Kind,
    /// For each state, the next one for each set of answers. Bit `i` of the index is test `i`'s answer.
    next: Vec<[u8; 4]>,
}

/// What a rule such as LifeHistory is without the states that only record or label cells. The cells
/// that its first test counts are the live ones.
pub struct Annotated {
    /// The rule that the live cells follow.
    pub plain: Arc<Transition>,
    /// The same with obstacles, which are the one kind of label that acts on live cells.
    pub with_obstacles: Arc<Transition>,
}

/// A rule without its grid.
pub struct Transition {
    /// The canonical spelling.
    pub name: String,
    definition: Definition,
    /// A colour for each state from 1 up. Without any, cells are shaded by their density.
    pub colours: Vec<Colour>,
    /// The rules that underlie this one, if it only annotates another.
    pub annotates: Option<Annotated>,
    /// A state that never changes, and kills the live cells that touch it.
    pub obstacle: Option<u8>,
    /// The circuits that have been found for the definition, since the search takes a while.
    pub(super) circuits: Cache,
}

impl Transition {
    /// `next` gives a cell's next state from its state and each test's answer.
    pub fn new(name: String, states: u16, kind: Kind, next: impl Fn(u8, [bool; 2]) -> u8) -> Self {
        let row =
            |state| [0, 1, 2, 3].map(|bits| next(state as u8, [bits & 1 == 1, bits & 2 == 2]));
        let definition = Definition { kind, next: (0..states).map(row).collect() };
        let (colours, annotates, obstacle, circuits) = Default::default();
        Self { name, definition, colours, annotates, obstacle, circuits }
    }

    pub fn coloured(self, colours: impl Into<Vec<Colour>>) -> Self {
        Self { colours: colours.into(), ..self }
    }

    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    #[inline]
    pub fn kind(&self) -> &Kind {
        &self.definition.kind
    }

    pub fn states(&self) -> u16 {
        self.definition.next.len() as u16
    }

    /// The number of bits that a state takes. The fast engines keep each bit in a plane of its own.
    pub fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    pub fn test_count(&self) -> usize {
        match self.kind() {
            Kind::Block(tests) => tests.len(),
            Kind::Range(_) => 1,
        }
    }

    /// The states that the test with this index counts.
    pub fn counted(&self, test: usize) -> StateSet {
        match self.kind() {
            Kind::Block(tests) => tests[test].counted,
            Kind::Range(only) => only.counted,
        }
    }

    /// A cell's next state. Bit `i` of `answers` is the answer of test `i`.
    #[inline]
    pub fn next(&self, state: u8, answers: usize) -> u8 {
        self.definition.next[usize::from(state)][answers]
    }

    /// The next state of a cell, straight from the definition. `state_at` gives the state at each
    /// distance from it.
    #[inline]
    pub fn next_state(&self, generation: u128, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let counts = |counted: &StateSet, (dx, dy)| counted.contains(state_at(dx, dy));
        let answers = match self.kind() {
            Kind::Block(tests) => tests.iter().rfold(0, |answers, test| {
                let add_bit = |block, &at| block << 1 | Block::from(counts(&test.counted, at));
                let block = OFFSETS.iter().fold(0, add_bit);
                answers << 1 | usize::from(test.tables[generation as usize % 2].get(block))
            }),
            Kind::Range(test) => {
                let count = test.offsets().filter(|&at| counts(&test.counted, at)).count();
                test.passes(counts(&test.counted, (0, 0)), count as u32).into()
            }
        };
        self.next(state_at(0, 0), answers)
    }

    /// The number of cells that a test looks at, the centre included.
    pub fn neighbourhood_cells(&self) -> usize {
        match self.kind() {
            Kind::Block(_) => OFFSETS.len(),
            Kind::Range(test) => test.cells() as usize,
        }
    }

    /// How far a change can spread in a generation.
    pub fn range(&self) -> u32 {
        match self.kind() {
            Kind::Block(_) => 1,
            Kind::Range(test) => test.range,
        }
    }

    /// Whether even and odd generations differ in their rule.
    pub fn alternates(&self) -> bool {
        match self.kind() {
            Kind::Block(tests) => tests.iter().any(|test| test.tables[0] != test.tables[1]),
            Kind::Range(_) => false,
        }
    }

    /// Whether a dead cell among dead ones stays dead.
    pub fn keeps_empty_space(&self) -> bool {
        match self.kind() {
            // Under B0 these rules store how cells differ from the background, which is then empty.
            Kind::Block(_) => true,
            Kind::Range(test) => !test.passes(false, 0),
        }
    }

    /// Whether the rule stays the same under this rotation or reflection.
    pub fn is_symmetric(&self, to: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        match self.kind() {
            Kind::Block(tests) => tests
                .iter()
                .all(|test| test.tables.map(|table| table.rearranged(&to)) == test.tables),
            // Every wide neighbourhood has the symmetries of the square, and no others.
            Kind::Range(_) => OFFSETS.iter().all(|&(x, y)| OFFSETS.contains(&to(x, y))),
        }
    }

    /// The states that neighbours count as alive, such as the odd ones of LifeHistory.
    pub fn live_states(&self) -> impl Iterator<Item = u8> {
        self.counted(0).iter()
    }

    /// Whether cells evolve exactly as in Life, for which the engines have kernels of their own.
    pub fn is_life(&self) -> bool {
        self.definition == super::families::life().definition
    }
}

impl PartialEq for Transition {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.definition) == (&other.name, &other.definition)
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

#[test]
fn a_rule_is_known_by_its_definition_and_not_by_its_name() {
    let with_table = |next: fn(u8, [bool; 2]) -> u8| {
        let kind = Kind::Block(vec![BlockTest::new([1], Table::life())]);
        Transition::new("B3/S23".into(), 2, kind, next)
    };
    let life = with_table(|_, [lives, _]| lives.into());
    let without_death = with_table(|state, [lives, _]| state.max(lives.into()));
    assert!(life.is_life() && !without_death.is_life() && life != without_death);

    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    let respelled: super::Rule = map.parse().unwrap();
    assert!(respelled.transition().is_life() && respelled != super::Rule::life());
}
