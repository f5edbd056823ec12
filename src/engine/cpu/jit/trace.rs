//! Splitting a program's gates into *steps* of one instruction each. With AVX-512 a gate is one step.
//! Otherwise its expression is evaluated on values that record on a tape whatever is done with them.

use super::Extension;
use crate::engine::cpu::operation::{
    FIRST_OF_THREE_INPUTS, Operation, SHIFT_DOWN, SHIFT_UP, TABLES, evaluate,
};
use crate::engine::cpu::scratch::Place;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    /// Computes `!first & second`, as `vpandn` does.
    AndNot,
    Or,
    Xor,
}

/// A step's operands are the indices of earlier steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Load(Place),
    Store(usize, Place),
    Combine(Operator, usize, usize),
    /// A gate's truth table, and its inputs.
    Ternary(u8, [usize; 3]),
    Shift {
        value: usize,
        up: bool,
    },
}

#[derive(Default)]
struct Tape {
    steps: Vec<Step>,
    known: FxHashMap<Step, usize>,
}

impl Tape {
    fn add(&mut self, step: Step) -> usize {
        *self.known.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }
}

#[derive(Clone, Copy)]
struct Traced<'a> {
    tape: &'a RefCell<Tape>,
    step: usize,
}

/// What `!` makes of a value. It is no step, and can only become the complemented operand of AND-NOT.
struct Complement(usize);

impl Traced<'_> {
    fn record(self, step: Step) -> Self {
        Self { step: self.tape.borrow_mut().add(step), ..self }
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $operator:ident) => {
        impl $name for Traced<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                // The operands are sorted so that `a & b` and `b & a` are one step.
                let (a, b) = (self.step.min(other.step), self.step.max(other.step));
                self.record(Step::Combine(Operator::$operator, a, b))
            }
        }
    };
}
operator!(BitAnd, bitand, And);
operator!(BitOr, bitor, Or);
operator!(BitXor, bitxor, Xor);

impl Not for Traced<'_> {
    type Output = Complement;

    fn not(self) -> Complement {
        Complement(self.step)
    }
}

impl BitAnd<Complement> for Traced<'_> {
    type Output = Self;

    fn bitand(self, Complement(other): Complement) -> Self {
        self.record(Step::Combine(Operator::AndNot, other, self.step))
    }
}

pub fn trace(extension: Extension, operations: &[Operation], first_temporary: Place) -> Vec<Step> {
    let tape = RefCell::new(Tape::default());
    let mut written: FxHashMap<Place, usize> = FxHashMap::default();
    for &Operation { opcode, inputs, output } in operations {
        let inputs = inputs.map(|place| {
            let step = written.get(&place).copied();
            let step = step.unwrap_or_else(|| tape.borrow_mut().add(Step::Load(place)));
            Traced { tape: &tape, step }
        });
        let step = match opcode {
            SHIFT_UP | SHIFT_DOWN => {
                tape.borrow_mut().add(Step::Shift { value: inputs[0].step, up: opcode == SHIFT_UP })
            }
            FIRST_OF_THREE_INPUTS.. if extension == Extension::Avx512 => {
                let table = TABLES[usize::from(opcode)];
                tape.borrow_mut().add(Step::Ternary(table, inputs.map(|input| input.step)))
            }
            _ => evaluate(opcode, inputs).step,
        };
        written.insert(output, step);
        if output < first_temporary {
            tape.borrow_mut().add(Step::Store(step, output));
        }
    }
    tape.into_inner().steps
}
