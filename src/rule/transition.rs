//! What becomes of a cell, in the one form that every family of rules takes and every engine runs.
//!
//! A rule has one or two *tests*. A test looks at the cells around a cell that are in certain states,
//! which it is said to *count*, and gives a yes-or-no *answer*. Life has one test, which counts state 1
//! and answers whether the cell will be alive. The cell's own state and the answers pick its next
//! state from a table.
//!
//! The [`Kind`] of a rule is the form of its tests. Engines match it exhaustively, so a new kind does
//! not compile until each engine runs it or refuses it.

use super::appearance::{Appearance, Colour};
use super::block::{Block, OFFSETS, Table};
use super::circuit::Cache;
use super::graph::GraphRule;
use super::range::{RangeTest, Tiling};
use super::states::StateSet;
use super::text::RuleText;
use crate::runtime::{IS_A_LIFE_VIEWER, beyond_plain_life};
use crate::space::Point;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One or two tests of the 3x3 block around a cell.
    Block(Vec<BlockTest>),
    /// One test of how many cells are counted in a neighbourhood of any range.
    Range(RangeTest),
    /// No tests, but a decision graph that gives the next state from the states of the 3x3 block.
    Graph(Arc<GraphRule>),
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

/// What a rule such as LifeHistory is without the states that only record or label cells. Its odd
/// states are the live ones.
#[derive(Clone)]
pub struct Annotated {
    /// The rule that the live cells follow.
    pub plain: Arc<Transition>,
    /// The same with obstacles, which are the one kind of label that acts on live cells.
    pub with_obstacles: Arc<Transition>,
}

/// The word after a rule of two states that adds further ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    History,
    Super,
    Investigator,
}

/// A rule without its grid.
#[derive(Clone)]
pub struct Transition {
    /// The canonical spelling.
    pub name: String,
    definition: Definition,
    pub appearance: Appearance,
    /// The rule file that the rule came from, unless it is built in.
    pub file: Option<RuleText>,
    pub suffix: Option<Suffix>,
    /// A rule of gates that gives the same cells as this graph, where they are all in its fewer states.
    pub lower_states: Option<Arc<Transition>>,
    /// Whether the rule as it is spelled brings cells to life in empty space.
    pub has_b0: bool,
    /// Whether the background, against which the cells are stored, is alive in the odd generations only.
    pub background_blinks: bool,
    /// The rules that underlie this one, if it only annotates another.
    pub annotates: Option<Annotated>,
    /// A state that never changes, and kills the live cells that touch it.
    pub obstacle: Option<u8>,
    /// The circuits that have been found for the definition, since the search takes a while.
    pub(super) circuits: Arc<Cache>,
}

impl Transition {
    /// `next` gives a cell's next state from its state and each test's answer.
    pub fn new(name: String, states: u16, kind: Kind, next: impl Fn(u8, [bool; 2]) -> u8) -> Self {
        let row =
            |state| [0, 1, 2, 3].map(|bits| next(state as u8, [bits & 1 == 1, bits & 2 == 2]));
        let definition = Definition { kind, next: (0..states).map(row).collect() };
        Self {
            name,
            definition,
            appearance: Appearance::default(),
            file: None,
            suffix: None,
            lower_states: None,
            has_b0: false,
            background_blinks: false,
            annotates: None,
            obstacle: None,
            circuits: Arc::default(),
        }
    }

    pub fn of_graph(name: String, states: u16, rule: Arc<GraphRule>) -> Self {
        Self::new(name, states, Kind::Graph(rule), |state, _| state)
    }

    pub fn coloured(mut self, colours: impl Into<Vec<Colour>>) -> Self {
        self.appearance.colours = colours.into();
        self
    }

    pub fn with_state_names(mut self, names: &[&str]) -> Self {
        self.appearance.state_names = names.iter().map(|&name| name.into()).collect();
        self
    }

    /// A rule with the same states, and other tests.
    pub fn with_kind(&self, name: String, kind: Kind) -> Self {
        let definition = Definition { kind, next: self.definition.next.clone() };
        Self { name, definition, ..self.clone() }
    }

    /// Whether the two rules differ at most in how their tests answer.
    pub fn has_the_states_of(&self, other: &Self) -> bool {
        self.definition.next == other.definition.next && self.counted_sets() == other.counted_sets()
    }

    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    #[inline]
    pub fn kind(&self) -> &Kind {
        if !matches!(self.definition.kind, Kind::Block(_)) {
            beyond_plain_life();
        }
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
            Kind::Graph(_) => 0,
        }
    }

    /// The sets of states that engines count: one for each block test, or those of a range test.
    pub fn counted_sets(&self) -> Vec<StateSet> {
        match self.kind() {
            Kind::Block(tests) => tests.iter().map(|test| test.counted).collect(),
            Kind::Range(test) => {
                test.counted_sets().into_iter().map(|(states, _)| states).collect()
            }
            Kind::Graph(_) => Vec::new(),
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
    pub fn next_state(
        &self,
        cell: Point,
        generation: u128,
        state_at: impl Fn(i64, i64) -> u8,
    ) -> u8 {
        let counts = |counted: &StateSet, (dx, dy)| counted.contains(state_at(dx, dy));
        let answers = match self.kind() {
            Kind::Block(tests) => tests.iter().rfold(0, |answers, test| {
                let add_bit = |block, &at| block << 1 | Block::from(counts(&test.counted, at));
                let block = OFFSETS.iter().fold(0, add_bit);
                answers << 1 | usize::from(test.tables[generation as usize % 2].get(block))
            }),
            Kind::Range(test) => {
                let down = if test.is_flipped_at(cell.x, cell.y) { -1 } else { 1 };
                let weigh = |(dx, dy, weight): (i32, i32, i32)| {
                    weight * test.state_weight(state_at(dx.into(), down * i64::from(dy)))
                };
                test.passes(
                    generation % 2 == 1,
                    state_at(0, 0) == 1,
                    test.weights().map(weigh).sum(),
                )
                .into()
            }
            Kind::Graph(rule) => return rule.graph().next_state(state_at),
        };
        self.next(state_at(0, 0), answers)
    }

    /// The number of cells that a test looks at, the centre included.
    pub fn neighbourhood_cells(&self) -> usize {
        match self.kind() {
            Kind::Block(_) | Kind::Graph(_) => OFFSETS.len(),
            Kind::Range(test) if test.is_plain() => test.count_among(1) as usize,
            Kind::Range(test) => (2 * test.range as usize + 1).pow(2),
        }
    }

    /// How far a change can spread in a generation.
    pub fn range(&self) -> u32 {
        match self.kind() {
            Kind::Block(_) | Kind::Graph(_) => 1,
            Kind::Range(test) => test.range,
        }
    }

    /// Whether even and odd generations differ in their rule.
    pub fn alternates(&self) -> bool {
        match self.kind() {
            Kind::Block(tests) => tests.iter().any(|test| test.tables[0] != test.tables[1]),
            Kind::Range(test) => test.passing[0] != test.passing[1],
            Kind::Graph(_) => false,
        }
    }

    /// Whether equal cells are in the same situation only if an even number of generations lies between them.
    pub fn has_even_cycles(&self) -> bool {
        self.alternates() || self.background_blinks
    }

    /// Whether a cell that does not survive ages through all further states, as in Generations.
    pub fn has_dying_states(&self) -> bool {
        let ages = |state: u16| {
            self.definition.next[usize::from(state)] == [((state + 1) % self.states()) as u8; 4]
        };
        self.states() > 2
            && self.definition.next[..2] == [[0, 1, 0, 1], [2, 1, 2, 1]]
            && (2..self.states()).all(ages)
    }

    /// Whether the rule differs between the cells at which x + y is even and the others.
    pub fn is_triangular(&self) -> bool {
        matches!(self.kind(), Kind::Range(test) if test.tiling == Tiling::Triangular)
    }

    /// Whether cells that are moved this far still evolve in the same way.
    pub fn allows_a_move_by(&self, [dx, dy]: [i64; 2]) -> bool {
        !self.is_triangular() || (dx + dy) % 2 == 0
    }

    /// Whether a dead cell among dead ones stays dead.
    pub fn keeps_empty_space(&self) -> bool {
        match self.kind() {
            // Under B0 these rules store how cells differ from the background, which is then empty.
            Kind::Block(_) | Kind::Graph(_) => true,
            Kind::Range(test) => test.keeps_empty_space(),
        }
    }

    /// Whether the rule stays the same under this rotation or reflection.
    pub fn is_symmetric(&self, to: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        match self.kind() {
            Kind::Block(tests) => tests.iter().all(|BlockTest { tables: [even, odd], .. }| {
                even.rearranged(&to) == *even && (odd == even || odd.rearranged(&to) == *odd)
            }),
            // A plain wide neighbourhood has the symmetries of the square, and no others.
            Kind::Range(test) if test.is_plain() => {
                OFFSETS.iter().all(|&(x, y)| OFFSETS.contains(&to(x, y)))
            }
            Kind::Range(_) if self.is_triangular() => {
                OFFSETS.iter().all(|&(x, y)| to(x, y) == (x, y))
            }
            Kind::Range(test) => test.weights().all(|(x, y, weight)| {
                let (x, y) = to(x.into(), y.into());
                x.abs().max(y.abs()) <= test.range.into()
                    && test.shape.weight(test.range, x as i32, y as i32) == weight
            }),
            Kind::Graph(rule) => rule.is_symmetric(to),
        }
    }

    /// The states that stand for a live cell: the odd ones of a rule such as LifeHistory, and otherwise 1.
    pub fn live_states(&self) -> impl Iterator<Item = u8> {
        let end = if self.annotates.is_some() { self.states() as u8 } else { 2 };
        (1..end).step_by(2)
    }

    /// Whether cells evolve exactly as in Life, for which the engines have kernels of their own.
    pub fn is_life(&self) -> bool {
        static LIFE: LazyLock<Definition> = LazyLock::new(|| Definition {
            kind: Kind::Block(vec![BlockTest::new([1], Table::life())]),
            next: vec![[0, 1, 0, 1]; 2],
        });
        IS_A_LIFE_VIEWER || self.definition == *LIFE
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
