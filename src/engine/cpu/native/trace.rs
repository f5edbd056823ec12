//! A program as single instructions, found by running its kernels on values that take notes.

use crate::engine::cpu::program::{Operation, SHIFT_DOWN, SHIFT_UP, evaluate};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    /// Complements its first operand.
    AndNot,
    Or,
    Xor,
}

/// Operands are the indices of earlier steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Load(u16),
    Store(usize, u16),
    Combine(Operator, usize, usize),
    Shift { value: usize, up: bool },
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
    /// Kernels complement only the right operand of `&`.
    is_complement: bool,
}

impl Traced<'_> {
    fn combine(self, operator: Operator, other: Self) -> Self {
        let step = match other.is_complement {
            true => Step::Combine(Operator::AndNot, other.step, self.step),
            false => Step::Combine(operator, self.step.min(other.step), self.step.max(other.step)),
        };
        Self { step: self.tape.borrow_mut().add(step), ..self }
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $operator:ident) => {
        impl $name for Traced<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.combine(Operator::$operator, other)
            }
        }
    };
}
operator!(BitAnd, bitand, And);
operator!(BitOr, bitor, Or);
operator!(BitXor, bitxor, Xor);

impl Not for Traced<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_complement: !self.is_complement, ..self }
    }
}

pub fn trace(operations: &[Operation], first_free: u16) -> Vec<Step> {
    let tape = RefCell::new(Tape::default());
    let mut written: FxHashMap<u16, usize> = FxHashMap::default();
    for &Operation { kernel, inputs, output } in operations {
        let inputs = inputs.map(|place| {
            let step = written.get(&place).copied();
            let step = step.unwrap_or_else(|| tape.borrow_mut().add(Step::Load(place)));
            Traced { tape: &tape, step, is_complement: false }
        });
        let step = match kernel {
            SHIFT_UP | SHIFT_DOWN => {
                tape.borrow_mut().add(Step::Shift { value: inputs[0].step, up: kernel == SHIFT_UP })
            }
            _ => evaluate(kernel, inputs).step,
        };
        written.insert(output, step);
        if output < first_free {
            tape.borrow_mut().add(Step::Store(step, output));
        }
    }
    tape.into_inner().steps
}
