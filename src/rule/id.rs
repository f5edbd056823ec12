//! What makes two rules the same, in a form that files can keep.

use super::block::BLOCKS;
use super::{Kind, Rule, Transition};
use sha2::{Digest, Sha256};
use std::fmt;

/// A hash of how a rule's cells evolve, and of its grid. The rule's name and colours play no part, and
/// neither do a rule file's comments.
///
/// Checkpoints and sweeps keep it, so it must stay the same on every machine and in every release.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct RuleId(String);

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Rule {
    /// Whether cells fare the same in both rules, and the grids are the same. Names and colours play no part.
    pub fn evolves_like(&self, other: &Self) -> bool {
        self == other || self.id() == other.id()
    }

    pub(crate) fn id(&self) -> RuleId {
        let mut hasher = ListHasher(Sha256::new_with_prefix(self.grid().suffix()));
        hasher.add_transition(self.transition());
        let hash = hasher.0.finalize();
        let first_bytes = u64::from_be_bytes(std::array::from_fn(|index| hash[index]));
        // Without the `0x`, a spreadsheet would take some ids for numbers.
        RuleId(format!("{first_bytes:#018x}"))
    }
}

/// Hashes lists of numbers. The standard `Hash` would not do, since it may differ between compilers.
struct ListHasher(Sha256);

impl ListHasher {
    fn add<T: Into<i64>>(&mut self, list: impl IntoIterator<Item = T>) {
        const END_OF_LIST: i64 = i64::MIN;
        for number in list.into_iter().map(T::into).chain([END_OF_LIST]) {
            self.0.update(number.to_le_bytes());
        }
    }

    fn add_transition(&mut self, transition: &Transition) {
        self.add([transition.background_blinks]);
        for state in 0..transition.states() {
            self.add([0, 1, 2, 3].map(|answers| transition.next(state as u8, answers)));
        }
        match transition.kind() {
            Kind::Block(tests) => {
                self.0.update("block");
                for test in tests {
                    self.add(test.counted.iter());
                    for table in test.tables {
                        self.add((0..BLOCKS).filter(|&block| table.get(block)));
                    }
                }
            }
            Kind::Range(test) => {
                self.0.update("range");
                self.add([transition.is_triangular()]);
                self.add(test.weights().flat_map(|(x, y, weight)| [x, y, weight]));
                self.add(test.state_weights.iter().copied());
                for counts in test.passing.iter().flatten() {
                    self.add(counts.iter().flat_map(|span| [*span.start(), *span.end()]));
                }
            }
            Kind::Graph(rule) => {
                self.0.update("graph");
                let graph = rule.graph();
                self.add(graph.cells.iter().flat_map(|&(x, y)| [x, y]));
                self.add(graph.edges.iter().copied().chain([graph.root]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMBERS: &str = include_str!("../../tests/fixtures/Embers.rule");

    fn id(text: &str) -> String {
        text.parse().or_else(|_| Rule::read(text.as_bytes())).unwrap().id().to_string()
    }

    #[test]
    fn only_the_content_and_the_grid_count() {
        assert_eq!(id("B3/S23"), id("23/3/2"));
        assert_eq!(id(EMBERS), id(&(EMBERS.replace("Embers", "Sparks") + "# A remark\n")));
        // The last two store the same cells, against a background that is still and one that blinks.
        let rules = ["Life", "Life:T9,9", "Life:P9,9", "23/3/3", "B3678/S34678", "B01245/S0125"];
        assert_eq!(std::collections::BTreeSet::from(rules.map(id)).len(), rules.len());
    }

    /// Users' files hold these. A change to how rules are compiled must keep them, or migrate the files.
    #[test]
    fn released_ids_never_change() {
        let ids = ["B3/S23:T9,9", "345/2/4", "Bosco", "LifeSuper", EMBERS].map(id);
        let wanted = [
            "0xe685bacc95246578",
            "0xd6ef71e2a595f1e7",
            "0xb08176c516903366",
            "0xc73236c70e1bcbcc",
            "0xcd8e7ed7df9c47aa",
        ];
        assert_eq!(ids, wanted);
    }
}
