//! Turning gates into a [`Program`]: equal gates are done once, unused ones never, and a value's
//! place is reused as soon as nothing needs it.

use super::program::{CHUNK, Operation, Program, SHIFT_DOWN, SHIFT_UP, TABLES};
use crate::rule::circuit::{Circuit, INPUT_TABLES, apply};
use fearless_simd::Level;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const COPY: u8 = 0;

/// For each table that gives 0 for three zeros: its kernel, and the input for each of the kernel's.
static KERNELS: LazyLock<[(u8, [usize; 3]); 256]> = LazyLock::new(|| {
    let mut kernels = [(COPY, [0; 3]); 256];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for (kernel, table) in (0..).zip(TABLES) {
            kernels[usize::from(apply(table, order.map(|place| INPUT_TABLES[place])))] =
                (kernel, order);
        }
    }
    kernels
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// What stands at this place of the scratch space.
    Load(u16),
    Kernel(u8, [usize; 3]),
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
    stores: Vec<(usize, u16)>,
}

impl Assembler {
    fn add(&mut self, node: Node, is_complement: bool) -> Value {
        let node = *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        });
        Value { node, is_complement }
    }

    pub fn load(&mut self, place: u16) -> Value {
        self.add(Node::Load(place), false)
    }

    /// Moves the bits of each word by one.
    pub fn shift(&mut self, value: Value, up: bool) -> Value {
        self.add(
            Node::Kernel(if up { SHIFT_UP } else { SHIFT_DOWN }, [value.node; 3]),
            value.is_complement,
        )
    }

    pub fn gate(&mut self, table: u8, inputs: [Value; 3]) -> Value {
        let flip = |table: u8, flips: bool| if flips { !table } else { table };
        let table = apply(table, [0, 1, 2].map(|i| flip(INPUT_TABLES[i], inputs[i].is_complement)));
        let is_complement = table & 1 == 1;
        let (kernel, order) = KERNELS[usize::from(flip(table, is_complement))];
        self.add(Node::Kernel(kernel, order.map(|place| inputs[place].node)), is_complement)
    }

    pub fn circuit(&mut self, circuit: &Circuit, inputs: &[Value]) -> Vec<Value> {
        circuit.run(inputs, |table, inputs| self.gate(table, inputs))
    }

    /// Every node is 0 where all that is loaded is 0. So must `value` be, and it is then no complement.
    pub fn store(&mut self, value: Value, place: u16) {
        debug_assert!(!value.is_complement);
        let is_taken = self.stores.iter().any(|&(node, _)| node == value.node);
        let mut node = value.node;
        if is_taken || matches!(self.nodes[node], Node::Load(_)) {
            self.nodes.push(Node::Kernel(COPY, [node; 3]));
            node = self.nodes.len() - 1;
        }
        self.stores.push((node, place));
    }

    /// Values on the way are kept from the place `free` upwards.
    pub fn finish(self, level: Level, mut free: u16) -> Program {
        let mut places: Vec<Option<u16>> = vec![None; self.nodes.len()];
        for &(node, place) in &self.stores {
            places[node] = Some(place);
        }
        // Backwards, so a value gets its place at its last use and gives it up where it is made.
        let (mut spare, mut operations) = (Vec::new(), Vec::new());
        let first_free = free;
        for (node, &kind) in self.nodes.iter().enumerate().rev() {
            let (Node::Kernel(kernel, inputs), Some(output)) = (kind, places[node]) else {
                continue;
            };
            if output >= first_free {
                spare.push(output);
            }
            let inputs = inputs.map(|input| match self.nodes[input] {
                Node::Load(place) => place,
                Node::Kernel(..) => *places[input].get_or_insert_with(|| {
                    spare.pop().unwrap_or_else(|| {
                        free += CHUNK as u16;
                        free - CHUNK as u16
                    })
                }),
            });
            operations.push(Operation { kernel, inputs, output });
        }
        operations.reverse();
        Program::new(level, operations, first_free)
    }
}

#[test]
fn there_is_a_kernel_for_every_gate() {
    for table in (0..=254).step_by(2) {
        let (kernel, order) = KERNELS[usize::from(table)];
        assert_eq!(
            apply(TABLES[usize::from(kernel)], order.map(|place| INPUT_TABLES[place])),
            table
        );
    }
}
