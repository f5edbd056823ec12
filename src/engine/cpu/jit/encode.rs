//! The bytes of the few x86-64 instructions that a program needs. All vectors are 256 bits wide.

use super::trace::Operator;

pub const RDX: u8 = 2;
pub const RDI: u8 = 7;

/// The number of words in a vector.
pub const LANES: usize = 4;
const VECTOR_BYTES: u8 = 8 * LANES as u8;
const PREFIX_66: u8 = 1;
const PREFIX_F3: u8 = 2;

#[derive(Clone, Copy)]
pub struct Address {
    /// The register that `place` counts from: [`RDX`] or [`RDI`].
    pub base: u8,
    pub place: usize,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Register(u8),
    Memory(Address),
}

/// A function that repeats its body `rsi` times, and moves `rdi` on by a vector each time.
/// `rdx` stays where `rdi` began.
pub struct Loop {
    bytes: Vec<u8>,
    /// The index of the body's first byte.
    body: usize,
    highest_place: usize,
}

impl Loop {
    pub fn new() -> Self {
        let mov_rdx_rdi = vec![0x48, 0x89, 0xFA];
        Self { body: mov_rdx_rdi.len(), bytes: mov_rdx_rdi, highest_place: 0 }
    }

    /// The highest place that any instruction names.
    pub fn highest_place(&self) -> usize {
        self.highest_place
    }

    pub fn load(&mut self, target: u8, source: Address) {
        self.vex(PREFIX_F3, 0x6F, target, 0, Operand::Memory(source));
    }

    pub fn store(&mut self, target: Address, source: u8) {
        self.vex(PREFIX_F3, 0x7F, source, 0, Operand::Memory(target));
    }

    pub fn combine(&mut self, operator: Operator, target: u8, first: u8, second: Operand) {
        let opcode = match operator {
            Operator::And => 0xDB,
            Operator::AndNot => 0xDF,
            Operator::Or => 0xEB,
            Operator::Xor => 0xEF,
        };
        self.vex(PREFIX_66, opcode, target, first, second);
    }

    /// Shifts each word by one bit, with `vpsllq` or `vpsrlq`.
    pub fn shift(&mut self, target: u8, source: u8, up: bool) {
        self.vex(PREFIX_66, 0x73, if up { 6 } else { 2 }, target, Operand::Register(source));
        self.bytes.push(1);
    }

    /// Returns `None` if an address, or the jump back to the start, does not fit in 32 bits.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        i32::try_from(8 * self.highest_place).ok()?;
        let (add_rdi, dec_rsi, jnz) =
            ([0x48, 0x83, 0xC7, VECTOR_BYTES], [0x48, 0xFF, 0xCE], [0x0F, 0x85]);
        self.bytes.extend([&add_rdi[..], &dec_rsi, &jnz].concat());
        let back = self.body as i32 - i32::try_from(self.bytes.len() + 4).ok()?;
        let (vzeroupper, ret) = ([0xC5, 0xF8, 0x77], [0xC3]);
        self.bytes.extend([&back.to_le_bytes()[..], &vzeroupper, &ret].concat());
        Some(self.bytes)
    }

    /// The arguments are named for the fields of the three-byte VEX prefix and the ModRM byte.
    fn vex(&mut self, pp: u8, opcode: u8, reg: u8, vvvv: u8, rm: Operand) {
        let (mode, rm, place) = match rm {
            Operand::Register(register) => (0b11, register, None),
            Operand::Memory(Address { base, place }) => (0b10, base, Some(place)),
        };
        let high_bits = (reg >> 3) << 7 | (rm >> 3) << 5;
        let modrm = mode << 6 | (reg & 7) << 3 | rm & 7;
        self.bytes.extend([0xC4, !high_bits & 0xE0 | 1, (!vvvv & 15) << 3 | 4 | pp, opcode, modrm]);
        if let Some(place) = place {
            self.highest_place = self.highest_place.max(place);
            self.bytes.extend(((8 * place) as i32).to_le_bytes());
        }
    }
}
