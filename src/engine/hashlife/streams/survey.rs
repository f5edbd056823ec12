//! Guessing whether HashLife is at work on streams that pass each other.

use super::motion::{AXES, Motion};
use crate::engine::hashlife::base::Base;
use crate::pattern::tree::{EMPTY, Id, Writer};
use rustc_hash::FxHashMap;

/// A survey looks at no more nodes than this, which takes under a millisecond.
const MAX_NODES: usize = 256;

/// Whether one of these nodes, which are ever larger, has only ships that fly both ways along one axis.
pub fn holds_opposing_streams(
    store: &Writer,
    base: &Base,
    nodes: impl Iterator<Item = (Id, u8)>,
) -> bool {
    let mut survey = Survey { store, base, known: FxHashMap::default() };
    let of_streams = nodes.map(|(node, level)| survey.of(node, level));
    of_streams
        .take_while(|&[axes, _]| axes != 0)
        .any(|[axes, directions]| axes & directions & directions >> AXES != 0)
}

struct Survey<'a> {
    store: &'a Writer<'a>,
    base: &'a Base,
    known: FxHashMap<Id, [u8; 2]>,
}

impl Survey<'_> {
    /// What [`Motion::axes_and_directions`] says of all its squares together.
    fn of(&mut self, node: Id, level: u8) -> [u8; 2] {
        let mut all = [u8::MAX, 0];
        if node == EMPTY {
            return all;
        } else if let Some(&known) = self.known.get(&node) {
            return known;
        } else if self.known.len() >= MAX_NODES {
            return [0, 0];
        } else if level == self.base.form().level() + 1 {
            all =
                Motion::of(self.store, self.base, self.store.children(node)).axes_and_directions();
        } else {
            for child in self.store.children(node) {
                if all[0] != 0 {
                    let [axes, directions] = self.of(child, level - 1);
                    all = [all[0] & axes, all[1] | directions];
                }
            }
        }
        self.known.insert(node, all);
        all
    }
}
