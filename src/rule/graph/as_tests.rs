//! Recognising a graph that is only a test or two of the 3x3 block. Such a rule runs as gates on bit planes,
//! as fast as a built-in one.

use super::decision::Graph;
use crate::rule::BlockTest;
use crate::rule::block::{BLOCKS, Block, CENTRE, Table, bit_at};
use crate::rule::states::StateSet;
use std::collections::BTreeSet;

/// With more states, the search for the circuit of the next state would delay the start.
const MAX_STATES: usize = 16;

/// The tests, and for each state the next one at each set of answers. There are none unless the neighbours'
/// states fall into two classes, and their arrangements into four.
pub fn as_tests(graph: &Graph) -> Option<(Vec<BlockTest>, Vec<[u8; 4]>)> {
    let counted = counted_states(graph)?;
    let example = counted.iter().next()?;
    let next = |centre: u8, block: Block| {
        graph.next_state(|x, y| match (x, y) {
            (0, 0) => centre,
            _ => example * u8::from(block & bit_at(x, y) != 0),
        })
    };
    // An outcome is the next state of each centre that the block's own centre bit stands for.
    let mut outcomes: [Vec<Vec<u8>>; 2] = Default::default();
    let (states, mut answers) = (0..graph.states as u8, Vec::new());
    for block in 0..BLOCKS {
        let is_counted = block & CENTRE != 0;
        let own =
            |state| if counted.contains(state) == is_counted { next(state, block) } else { 0 };
        let (outcome, known) =
            (states.clone().map(own).collect(), &mut outcomes[usize::from(is_counted)]);
        answers.push(known.iter().position(|it| *it == outcome).unwrap_or_else(|| {
            known.push(outcome);
            known.len() - 1
        }));
    }
    let tests = match outcomes.iter().map(Vec::len).max()? {
        ..=2 => 1,
        3 | 4 => 2,
        _ => return None,
    };
    let table = |test: usize| Table::new(|block| answers[usize::from(block)] >> test & 1 == 1);
    let row = |state: u8| {
        let known = &outcomes[usize::from(counted.contains(state))];
        let outcome = |answers: usize| known.get(answers % (1 << tests)).unwrap_or(&known[0]);
        [0, 1, 2, 3].map(|answers| outcome(answers)[usize::from(state)])
    };
    let tests = (0..tests).map(|test| BlockTest::new(counted.iter(), table(test)));
    Some((tests.collect(), states.map(row).collect()))
}

/// The states that act otherwise than state 0 in a neighbour, if they all act alike.
fn counted_states(graph: &Graph) -> Option<StateSet> {
    if graph.states > MAX_STATES || graph.walks > 1 {
        return None;
    }
    let (mut nodes, mut for_neighbours) = (BTreeSet::from([graph.root]), Vec::new());
    for &cell in &graph.cells {
        let edges = nodes.iter().map(|&node| graph.edges_of(node));
        for_neighbours.extend(edges.clone().filter(|_| cell != (0, 0)));
        nodes = edges.flatten().copied().collect();
    }
    let act_alike = |a: usize, b: usize| for_neighbours.iter().all(|edges| edges[a] == edges[b]);
    let counted: Vec<_> = (1..graph.states).filter(|&state| !act_alike(state, 0)).collect();
    let are_one_class = counted.iter().all(|&state| act_alike(state, counted[0]));
    are_one_class.then(|| StateSet::of(counted.iter().map(|&state| state as u8)))
}
