//! Turning gates into a [`Program`]. Equal gates are computed once, and unused ones never. An
//! intermediate value, or *temporary*, gives up its place as soon as no later gate reads it.

use super::buffer::OPERATION_ROWS;
use super::operation::{COPY, Operation, SHIFT_DOWN, SHIFT_UP, TABLES};
use super::program::Program;
use super::scratch::{Place, place_of};
use crate::rule::circuit::{Circuit, INPUT_TABLES, apply};
use fearless_simd::Level;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// For each truth table that gives 0 for three zeros: its opcode, and the order in which that opcode
/// takes the gate's inputs.
static OPCODES: LazyLock<[(u8, [usize; 3]); 256]> = LazyLock::new(|| {
    let mut opcodes = [(COPY, [0; 3]); 256];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for (opcode, table) in (0..).zip(TABLES) {
            opcodes[usize::from(apply(table, order.map(|input| INPUT_TABLES[input])))] =
                (opcode, order);
        }
    }
    opcodes
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Load(Place),
    /// An opcode, and the indices of the nodes that it reads.
    Compute(u8, [usize; 3]),
}

/// A node or its complement. Complements cost nothing, since the next gate's table absorbs them.
#[derive(Clone, Copy)]
pub struct Value {
    node: usize,
    is_complement: bool,
}

#[derive(Default)]
pub struct Assembler {
    nodes: Vec<Node>,
    known: FxHashMap<Node, usize>,
    stores: Vec<(usize, Place)>,
}

impl Assembler {
    fn add(&mut self, node: Node, is_complement: bool) -> Value {
        let node = *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        });
        Value { node, is_complement }
    }

    pub fn load(&mut self, place: Place) -> Value {
        self.add(Node::Load(place), false)
    }

    /// Moves the bits of each word by one.
    pub fn shift(&mut self, value: Value, up: bool) -> Value {
        let opcode = if up { SHIFT_UP } else { SHIFT_DOWN };
        self.add(Node::Compute(opcode, [value.node; 3]), value.is_complement)
    }

    pub fn gate(&mut self, table: u8, inputs: [Value; 3]) -> Value {
        let flip = |table: u8, flips: bool| if flips { !table } else { table };
        let table = apply(table, [0, 1, 2].map(|i| flip(INPUT_TABLES[i], inputs[i].is_complement)));
        let is_complement = table & 1 == 1;
        let (opcode, order) = OPCODES[usize::from(flip(table, is_complement))];
        self.add(Node::Compute(opcode, order.map(|input| inputs[input].node)), is_complement)
    }

    pub fn circuit(&mut self, circuit: &Circuit, inputs: &[Value]) -> Vec<Value> {
        circuit.run(inputs, |table, inputs| self.gate(table, inputs))
    }

    /// Makes `value` an output of the program, at a place that the program does not load.
    ///
    /// The value must be 0 where all that is loaded is 0, since the engine skips empty space. Every
    /// node is 0 there, so a complement is exactly a value that breaks this.
    pub fn store(&mut self, value: Value, place: Place) {
        assert!(!value.is_complement, "the circuit makes live cells out of empty space");
        let is_taken = self.stores.iter().any(|&(node, _)| node == value.node);
        let mut node = value.node;
        if is_taken || matches!(self.nodes[node], Node::Load(_)) {
            self.nodes.push(Node::Compute(COPY, [node; 3]));
            node = self.nodes.len() - 1;
        }
        self.stores.push((node, place));
    }

    /// The loads and stores lie in the first `buffers` buffers. The temporaries go after those, and take
    /// as much room as they need.
    pub fn finish(self, level: Level, buffers: usize) -> Program {
        let first_temporary = place_of(buffers, 0, 0);
        let loads = self.nodes.iter().filter_map(|node| match *node {
            Node::Load(place) => Some(place),
            Node::Compute(..) => None,
        });
        let highest = loads.chain(self.stores.iter().map(|&(_, place)| place)).max();
        assert!(highest < Some(first_temporary), "the temporaries would overwrite cells");

        let mut places: Vec<Option<Place>> = vec![None; self.nodes.len()];
        for &(node, place) in &self.stores {
            places[node] = Some(place);
        }
        let (mut temporaries, mut free, mut operations) = (0, Vec::new(), Vec::new());
        // The loop runs backwards, so a value takes a place at its last use and frees it where it is made.
        for (node, &kind) in self.nodes.iter().enumerate().rev() {
            let (Node::Compute(opcode, inputs), Some(output)) = (kind, places[node]) else {
                continue;
            };
            if output >= first_temporary {
                free.push(output);
            }
            let inputs = inputs.map(|input| match self.nodes[input] {
                Node::Load(place) => place,
                Node::Compute(..) => *places[input].get_or_insert_with(|| {
                    free.pop().unwrap_or_else(|| {
                        temporaries += 1;
                        place_of(buffers, 0, (temporaries - 1) * OPERATION_ROWS)
                    })
                }),
            });
            operations.push(Operation { opcode, inputs, output });
        }
        operations.reverse();
        Program::new(level, operations, first_temporary)
    }
}
