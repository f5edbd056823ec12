//! Giving each value one of the vector registers, and writing the instructions.
//!
//! `rdi` moves down the rows of the scratch space, and loads and stores count from it. When the
//! registers run out, a value is *spilled* to a slot in memory. Those slots count from `rdx`, which
//! stays at the start.

use super::Extension;
use super::encode::{Address, Loop, Operand, RDI, RDX};
use super::trace::{Operator, Step};
use crate::engine::cpu::scratch::Place;
use crate::rule::circuit::{INPUT_TABLES, apply};

#[derive(Clone, Default)]
struct Value {
    /// The steps that have yet to read the value, with the next one last.
    uses: Vec<usize>,
    register: Option<u8>,
    /// Where the value is in memory, if it is an input or has been spilled.
    address: Option<Address>,
}

struct Emitter {
    extension: Extension,
    code: Loop,
    values: Vec<Value>,
    /// The value that each register holds.
    held: Vec<Option<usize>>,
    free_spill_slots: Vec<Address>,
    next_spill_slot: usize,
}

fn in_current_rows(place: Place) -> Address {
    Address { base: RDI, place: place as usize }
}

/// Returns `None` if a step reads a value that no earlier step has made.
pub fn emit(extension: Extension, steps: &[Step], first_temporary: Place) -> Option<Loop> {
    let mut values = vec![Value::default(); steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        match *step {
            Step::Load(place) => values[index].address = Some(in_current_rows(place)),
            Step::Store(value, _) | Step::Shift { value, .. } => values[value].uses.push(index),
            Step::Combine(_, a, b) => {
                [a, b].into_iter().for_each(|value| values[value].uses.push(index))
            }
            Step::Ternary(_, inputs) => {
                inputs.into_iter().for_each(|value| values[value].uses.push(index))
            }
        }
    }
    let mut emitter = Emitter {
        extension,
        code: Loop::new(extension),
        values,
        held: vec![None; extension.registers()],
        free_spill_slots: Vec::new(),
        next_spill_slot: first_temporary as usize,
    };
    steps.iter().enumerate().try_for_each(|(index, &step)| emitter.step(index, step))?;
    Some(emitter.code)
}

impl Emitter {
    fn step(&mut self, index: usize, step: Step) -> Option<()> {
        match step {
            Step::Load(_) => {}
            Step::Store(value, place) => {
                let source = self.load(value)?;
                self.code.store(in_current_rows(place), source);
                self.release(value);
            }
            Step::Shift { value, up } => {
                let source = self.load(value)?;
                self.release(value);
                let target = self.allocate(index)?;
                self.code.shift(target, source, up);
            }
            Step::Combine(operator, a, b) => self.combine(index, operator, a, b)?,
            Step::Ternary(table, inputs) => self.ternary(index, table, inputs)?,
        }
        Some(())
    }

    fn combine(&mut self, result: usize, operator: Operator, a: usize, b: usize) -> Option<()> {
        // Only the second operand can come straight from memory.
        let swaps = operator != Operator::AndNot && self.values[a].register.is_none();
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        let first = self.load(a)?;
        let Value { register, address, .. } = self.values[b];
        self.release(a);
        // `b`'s register may take the result. Its spill slot must stay reserved until it has been
        // read, since allocating may spill another value.
        if register.is_some() {
            self.release(b);
        }
        let target = self.allocate(result)?;
        let second = register.map(Operand::Register).or(address.map(Operand::Memory))?;
        self.code.combine(operator, target, first, second);
        if register.is_none() {
            self.release(b);
        }
        Some(())
    }

    fn ternary(&mut self, result: usize, table: u8, inputs: [usize; 3]) -> Option<()> {
        let is_last_use = inputs.map(|value| self.values[value].uses[0] == result);
        // The instruction overwrites its first operand, and only its third can come straight from memory.
        let mut order = [0, 1, 2];
        order.sort_by_key(|&input| {
            match (is_last_use[input], self.values[inputs[input]].register) {
                (true, Some(_)) => 0,
                (false, _) => 1,
                (true, None) => 2,
            }
        });
        if !is_last_use[order[0]] && is_last_use[order[2]] {
            order.rotate_right(1);
        }
        let mut tables = [0; 3];
        order.iter().zip(INPUT_TABLES).for_each(|(&input, table)| tables[input] = table);
        let [a, b, c] = order.map(|input| inputs[input]);
        let (mut first, second) = (self.load(a)?, self.load(b)?);
        let third = match self.values[c] {
            Value { register: None, address, .. } if is_last_use[order[2]] => {
                Operand::Memory(address?)
            }
            _ => Operand::Register(self.load(c)?),
        };
        if !is_last_use[order[0]] {
            let copy = self.allocate(result)?;
            self.code.load(copy, Operand::Register(first));
            first = copy;
        }
        self.code.ternary(apply(table, tables), first, second, third);
        for value in inputs {
            self.release(value);
        }
        self.held[usize::from(first)] = Some(result);
        self.values[result].register = Some(first);
        Some(())
    }

    fn load(&mut self, value: usize) -> Option<u8> {
        if let Some(register) = self.values[value].register {
            return Some(register);
        }
        let register = self.allocate(value)?;
        self.code.load(register, Operand::Memory(self.values[value].address?));
        Some(register)
    }

    /// Notes that a step has read the value, and frees its register and its slot after the last
    /// such step.
    fn release(&mut self, value: usize) {
        let Value { uses, register, address } = &mut self.values[value];
        uses.pop();
        if uses.is_empty() {
            if let Some(register) = register.take() {
                self.held[usize::from(register)] = None;
            }
            self.free_spill_slots.extend(address.filter(|address| address.base == RDX));
        }
    }

    /// Gives the value a free register, or else the one whose own value is needed last.
    fn allocate(&mut self, value: usize) -> Option<u8> {
        let next_use =
            |held: Option<usize>| held.and_then(|value| self.values[value].uses.last().copied());
        let register = (0..self.held.len())
            .max_by_key(|&register| next_use(self.held[register]).unwrap_or(usize::MAX))?;
        if let Some(evicted) = self.held[register].replace(value) {
            self.values[evicted].register = None;
            if self.values[evicted].address.is_none() {
                let address = self.spill_slot();
                self.values[evicted].address = Some(address);
                self.code.store(address, register as u8);
            }
        }
        self.values[value].register = Some(register as u8);
        Some(register as u8)
    }

    fn spill_slot(&mut self) -> Address {
        self.free_spill_slots.pop().unwrap_or_else(|| {
            let place = self.next_spill_slot;
            self.next_spill_slot += self.extension.lanes();
            Address { base: RDX, place }
        })
    }
}
