//! Giving each value one of the sixteen vector registers, and writing the instructions.
//!
//! `rdi` moves down the rows of the scratch space. `rdx` stays at its start, for the values that no
//! register has room for.

use super::encode::{Address, Loop, Operand, RDI, RDX};
use super::trace::{Operator, Step};

/// The words of a vector.
pub const LANES: usize = 4;
const REGISTERS: usize = 16;

#[derive(Clone, Default)]
struct Value {
    /// The steps that have yet to read it, the next one last.
    uses: Vec<usize>,
    register: Option<u8>,
    home: Option<Address>,
}

struct Emitter {
    code: Loop,
    values: Vec<Value>,
    held: [Option<usize>; REGISTERS],
    spare_homes: Vec<Address>,
    next_place: Option<u16>,
}

fn address(base: u8, place: u16) -> Address {
    Address { base, offset: 8 * i32::from(place) }
}

/// `None` if there is no room for the values on the way.
pub fn emit(steps: &[Step], first_free: u16) -> Option<Vec<u8>> {
    let mut values = vec![Value::default(); steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        match *step {
            Step::Load(place) => values[index].home = Some(address(RDI, place)),
            Step::Store(value, _) | Step::Shift { value, .. } => values[value].uses.push(index),
            Step::Combine(_, a, b) => {
                [a, b].into_iter().for_each(|value| values[value].uses.push(index))
            }
        }
    }
    let (code, held) = (Loop::new(), [None; REGISTERS]);
    let mut emitter =
        Emitter { code, values, held, spare_homes: Vec::new(), next_place: Some(first_free) };
    steps.iter().enumerate().try_for_each(|(index, &step)| emitter.step(index, step))?;
    Some(emitter.code.finish())
}

impl Emitter {
    fn step(&mut self, index: usize, step: Step) -> Option<()> {
        match step {
            Step::Load(_) => {}
            Step::Store(value, place) => {
                let source = self.fetch(value)?;
                self.code.store(address(RDI, place), source);
                self.used(value);
            }
            Step::Shift { value, up } => {
                let source = self.fetch(value)?;
                self.used(value);
                let target = self.claim(index)?;
                self.code.shift(target, source, up);
            }
            Step::Combine(operator, a, b) => self.combine(index, operator, a, b)?,
        }
        Some(())
    }

    fn combine(&mut self, result: usize, operator: Operator, a: usize, b: usize) -> Option<()> {
        // Only the second operand can come straight from memory.
        let swaps = operator != Operator::AndNot && self.values[a].register.is_none();
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        let first = self.fetch(a)?;
        let Value { register, home, .. } = self.values[b];
        self.used(a);
        // A register is free for the result at once. A home is not, since claiming may spill.
        if register.is_some() {
            self.used(b);
        }
        let target = self.claim(result)?;
        let second = register.map(Operand::Register).or(home.map(Operand::Memory))?;
        self.code.combine(operator, target, first, second);
        if register.is_none() {
            self.used(b);
        }
        Some(())
    }

    fn fetch(&mut self, value: usize) -> Option<u8> {
        if let Some(register) = self.values[value].register {
            return Some(register);
        }
        let register = self.claim(value)?;
        self.code.load(register, self.values[value].home?);
        Some(register)
    }

    fn used(&mut self, value: usize) {
        let Value { uses, register, home } = &mut self.values[value];
        uses.pop();
        if uses.is_empty() {
            register
                .take()
                .into_iter()
                .for_each(|register| self.held[usize::from(register)] = None);
            self.spare_homes.extend(home.filter(|home| home.base == RDX));
        }
    }

    /// Takes a free register, or else the one whose value is needed last.
    fn claim(&mut self, value: usize) -> Option<u8> {
        let next_use =
            |held: Option<usize>| held.and_then(|value| self.values[value].uses.last().copied());
        let register = (0..REGISTERS)
            .max_by_key(|&register| next_use(self.held[register]).unwrap_or(usize::MAX))?;
        if let Some(evicted) = self.held[register].replace(value) {
            self.values[evicted].register = None;
            if self.values[evicted].home.is_none() {
                let home = self.spare_home()?;
                self.values[evicted].home = Some(home);
                self.code.store(home, register as u8);
            }
        }
        self.values[value].register = Some(register as u8);
        Some(register as u8)
    }

    fn spare_home(&mut self) -> Option<Address> {
        self.spare_homes.pop().or_else(|| {
            let place = self.next_place?;
            self.next_place = place.checked_add(LANES as u16);
            Some(address(RDX, place))
        })
    }
}
