//! Carrying cells over to a rule that lacks some of their states.

use super::tile::Tile;
use super::tree::{Store, Tree};
use super::{Description, Pattern};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::runtime::beyond_plain_life;
use crate::space::Rect;
use std::fmt;

/// What happened to the cells of a pattern when it changed to a rule of fewer states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The cells that were alive in another state, and are now in state 1. Between History, Super and
    /// Investigator rules, the cells that now have the most similar state.
    pub kept: u128,
    /// The cells that were in a state which does not count as alive, and are now in state 0.
    pub cleared: u128,
    /// Whether both rules are History, Super or Investigator rules, so that some cells kept other states than 1.
    is_between_suffixes: bool,
}

impl fmt::Display for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kept, cleared, is_between_suffixes } = self;
        if *is_between_suffixes {
            return write!(
                f,
                "the rule has other states, so {kept} cells took the nearest one, and {cleared} were cleared"
            );
        }
        write!(
            f,
            "the rule has fewer states than the pattern, so {} of the cells changed: \
             {kept} to state 1, and {cleared} to dead",
            kept + cleared
        )
    }
}

impl Pattern {
    /// The cells in another rule, and on its grid. If that rule lacks a state which they use, they are
    /// converted: those that count as alive take state 1, and the others die. That keeps the odd
    /// states of LifeHistory, and state 1 of a Generations rule. Between History, Super and Investigator
    /// rules, each state becomes the most similar one.
    ///
    /// ```
    /// use cellwright::{Pattern, Rule};
    ///
    /// let history: Pattern = "x = 4, y = 1, rule = LifeHistory\nABCD!".parse()?;
    /// let (life, conversion) = history.converted_to(Rule::life())?;
    /// assert_eq!((life.population(), conversion.unwrap().cleared), (2, 2));
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn converted_to(self, rule: Rule) -> Result<(Self, Option<Conversion>)> {
        beyond_plain_life();
        let similar = self.rule().similar_states_in(&rule);
        if similar.is_none() && rule.check_state(self.highest_state()).is_ok() {
            return Ok((self.assuming_rule(rule), None));
        }
        let (is_between_suffixes, states) =
            (similar.is_some(), similar.unwrap_or_else(|| self.live_states()));
        let staying: Vec<_> = states.iter().copied().filter(|(old, new)| old == new).collect();
        let unchanged = self.with_states(&staying, rule.clone())?.population();
        let live = self.with_states(&states, rule)?;
        let (kept, cleared) =
            (live.population() - unchanged, self.population() - live.population());
        Ok((
            live,
            (kept + cleared > 0).then_some(Conversion { kept, cleared, is_between_suffixes }),
        ))
    }

    /// The live cells of a rule such as LifeHistory, in the plain rule that they follow. Any other
    /// pattern is returned as it is.
    pub(crate) fn live_cells(&self) -> Result<Self> {
        match self.rule().transition().annotates {
            Some(_) => self.with_states(&self.live_states(), self.rule().plain()),
            None => Ok(self.clone()),
        }
    }

    /// Like [`live_cells`](Self::live_cells), but obstacles stay, so that the live cells have exactly
    /// the future that they had. There is no such pattern while a Super rule's label touches an obstacle,
    /// since no cell is born there in the next generation.
    pub(crate) fn without_annotations(&self) -> Result<Option<Self>> {
        let (live, transition) = (self.live_cells()?, self.rule().transition());
        let (Some(annotated), Some(obstacle)) = (&transition.annotates, transition.obstacle) else {
            return Ok(Some(live));
        };
        let is_label = |cell| matches!(self.state(cell), state @ (8 | 14..) if state % 2 == 0);
        if self.highest_state() >= 8 {
            let obstacles = self.in_states(&[obstacle])?;
            if obstacles.population() > 1 << 24 {
                return Err(Error::past_a_limit("among labels, the limit is 2^24 boundary cells"));
            }
            if obstacles.cells().any(|cell| Rect::of_cell(cell).grown(1).cells().any(is_label)) {
                return Ok(None);
            }
        }
        let states = [self.live_states(), vec![(obstacle, obstacle)]].concat();
        let all =
            self.with_states(&states, self.rule().with_transition(&annotated.with_obstacles))?;
        Ok(Some(if all.population() == live.population() { live } else { all }))
    }

    /// The cells that are in one of these states.
    pub(crate) fn in_states(&self, states: &[u8]) -> Result<Self> {
        let kept: Vec<_> = states.iter().map(|&state| (state, state)).collect();
        self.with_states(&kept, self.rule().clone())
    }

    fn live_states(&self) -> Vec<(u8, u8)> {
        self.rule().transition().live_states().map(|state| (state, 1)).collect()
    }

    /// The pattern in another rule. Each pair in `states` is an old state and its new one, and
    /// cells in any other state die.
    fn with_states(&self, states: &[(u8, u8)], rule: Rule) -> Result<Self> {
        let changed = match self.tree() {
            Some(tree) => {
                let mut store = Store::new(rule.transition().planes());
                let change = |tile: &Tile| tile_with_states(tile, states);
                let root = store.import_changed(tree.store(), tree.root(), change)?;
                Self::from_tree(Tree::new(store, root)?)
            }
            None => Self::collect(|sink| {
                self.tiles().try_for_each(|tile| sink(&[tile_with_states(&tile, states)]))?;
                Ok(Description::default())
            })?,
        };
        let later_pastes = self.description.later_pastes.with_states(states);
        Ok(changed.described(Description { rule, later_pastes, ..self.description.clone() }))
    }
}

fn tile_with_states(tile: &Tile, states: &[(u8, u8)]) -> Tile {
    let mut changed = Tile::empty(tile.x, tile.y);
    for (row, occupied) in tile.occupied().into_iter().enumerate().filter(|&(_, row)| row != 0) {
        for &(old, new) in states {
            let columns = (0..u8::BITS as usize).fold(occupied, |columns, plane| {
                let bits = tile.plane(plane)[row];
                columns & if old >> plane & 1 == 1 { bits } else { !bits }
            });
            changed.set(row, columns, new);
        }
    }
    changed
}

#[test]
fn tiles_and_trees_keep_the_states_that_count_as_alive() {
    for (own, text, other, wanted, counts) in [
        ("LifeHistory", "ABCDEF100.C!", "Life", "obobo101bo!", Some((3, 3))),
        ("345/2/4", "ABC70$.A!", "/2/3", "A70$.A!", Some((0, 2))),
        ("345/2/4", "AB!", "/2/3", "AB!", None),
        ("WireWorld", "BC!", "Life", "!", Some((0, 2))),
        ("LifeSuper", "AFGHIJN!", "LifeHistory", "AFCDAB!", Some((4, 1))),
        ("LifeSuper", "ABGH!", "Life", "obo!", Some((1, 2))),
        ("LifeHistory", "ABCF!", "LifeInvestigator", "A.AC!", Some((2, 1))),
        ("LifeInvestigator", "ABC!", "LifeSuper", "A.F!", Some((1, 1))),
    ] {
        let read = |rule, text| {
            format!("#CXRLE Pos=-7,9\nx=0,y=0,rule={rule}\n{text}").parse::<Pattern>().unwrap()
        };
        let (tiles, wanted) = (read(own, text), read(other, wanted));
        let tree = Tree::from_bands(5, &mut |sink| tiles.stream(sink)).unwrap();
        for pattern in [Pattern::from_tree(tree).described(tiles.description.clone()), tiles] {
            let (converted, conversion) = pattern.converted_to(other.parse().unwrap()).unwrap();
            assert_eq!(converted, wanted, "{text}");
            assert_eq!(conversion.map(|it| (it.kept, it.cleared)), counts, "{text}");
        }
    }
}
