//! The `@TREE` section, which is a decision graph already. After three settings, each line is a node: its
//! depth, and for each state the number of an earlier node. At depth 1 that is the next state instead. The
//! last node is the root.

use super::{NumberedLine, at_line, leading_number, parse_state_count};
use crate::error::{Error, Result, quote};
use crate::rule::graph::{Graph, MAX_EDGES, Offset, Reader, too_many_edges};

/// The order in which a tree reads its cells. With four neighbours it starts at the fifth.
const CELLS: [Offset; 9] =
    [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

#[derive(Default)]
struct Tree {
    states: usize,
    neighbours: usize,
    stated_nodes: usize,
    depths: Vec<usize>,
    edges: Vec<u32>,
}

pub fn read<'a>(lines: impl Iterator<Item = NumberedLine<'a>>) -> Result<Graph> {
    let (mut tree, mut last_line) = (Tree::default(), None);
    for (number, line) in lines {
        match line.split_once('=') {
            Some((name, value)) if tree.depths.is_empty() || name.trim() == "num_nodes" => {
                tree.set(name.trim(), value.trim())
            }
            _ => tree.add_node(line),
        }
        .map_err(at_line(number))?;
        last_line = Some(number);
    }
    if tree.depths.len() != tree.stated_nodes || tree.depths.last() != Some(&(tree.neighbours + 1))
    {
        let fault = Error::bad_input(
            "the tree must have num_nodes nodes, with the root last; is it cut short?",
        );
        return Err(last_line.map_or(fault.clone(), |number| at_line(number)(fault)));
    }
    let (cells, root) = (CELLS[8 - tree.neighbours..].into(), tree.depths.len() as u32 - 1);
    Graph::build(tree.states as u16, cells, &mut tree, root)
}

impl Tree {
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        match (name, value.split(' ').next().and_then(leading_number)) {
            ("num_states", _) => self.states = parse_state_count(value)?.into(),
            ("num_neighbors", Some(count @ (4 | 8))) => self.neighbours = count,
            ("num_nodes", Some(count)) => self.stated_nodes = count,
            _ => {
                return Err(Error::bad_input(
                    "a tree sets num_states, num_neighbors (4 or 8) and num_nodes",
                ));
            }
        }
        Ok(())
    }

    fn add_node(&mut self, line: &str) -> Result<()> {
        if self.states == 0 || self.neighbours == 0 {
            return Err(Error::bad_input(
                "a tree must start with num_states, num_neighbors and num_nodes",
            ));
        }
        let numbers =
            line.split_whitespace().take(self.states + 2).map(|word| word.parse::<usize>().ok());
        let numbers = numbers.collect::<Option<Vec<_>>>().filter(|it| it.len() == self.states + 1);
        let Some(&[depth @ 1..=9, ref edges @ ..]) = numbers.as_deref() else {
            return Err(Error::bad_input(format_args!(
                "{} is not a node: a depth, and a number for each of the {} states",
                quote(line),
                self.states
            )));
        };
        for &edge in edges {
            if depth == 1 && edge >= self.states {
                return Err(Error::bad_input(format_args!("there is no state {edge}")));
            }
            if depth > 1 && self.depths.get(edge) != Some(&(depth - 1)) {
                let below = depth - 1;
                return Err(Error::bad_input(format_args!(
                    "{edge} is no earlier node of depth {below}"
                )));
            }
            self.edges.push(edge as u32);
        }
        self.depths.push(depth);
        if self.edges.len() > MAX_EDGES { Err(too_many_edges()) } else { Ok(()) }
    }
}

impl Reader for Tree {
    type Summary = u32;

    fn read(&mut self, node: &u32, _: usize, state: u8) -> u32 {
        self.edges[*node as usize * self.states + usize::from(state)]
    }

    fn finish(&self, state: &u32) -> u8 {
        *state as u8
    }
}
