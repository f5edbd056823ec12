//! The bytes of the few x86-64 instructions that a program needs. All vectors are 256 bits wide.

use super::trace::Operator;

pub const RDX: u8 = 2;
pub const RDI: u8 = 7;

/// The bytes of a vector.
const VECTOR: u8 = 32;
const PREFIX_66: u8 = 1;
const PREFIX_F3: u8 = 2;

#[derive(Clone, Copy)]
pub struct Address {
    /// [`RDX`] or [`RDI`].
    pub base: u8,
    pub offset: i32,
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
    body: usize,
}

impl Loop {
    pub fn new() -> Self {
        let mov_rdx_rdi = vec![0x48, 0x89, 0xFA];
        Self { body: mov_rdx_rdi.len(), bytes: mov_rdx_rdi }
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

    /// `vpsllq` or `vpsrlq` by one bit.
    pub fn shift(&mut self, target: u8, source: u8, up: bool) {
        self.vex(PREFIX_66, 0x73, if up { 6 } else { 2 }, target, Operand::Register(source));
        self.bytes.push(1);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let (add_rdi, dec_rsi, jnz) =
            ([0x48, 0x83, 0xC7, VECTOR], [0x48, 0xFF, 0xCE], [0x0F, 0x85]);
        self.bytes.extend([&add_rdi[..], &dec_rsi, &jnz].concat());
        let back = self.body as i32 - (self.bytes.len() as i32 + 4);
        let (vzeroupper, ret) = ([0xC5, 0xF8, 0x77], [0xC3]);
        self.bytes.extend([&back.to_le_bytes()[..], &vzeroupper, &ret].concat());
        self.bytes
    }

    /// The arguments are named for the fields of the three-byte VEX prefix and the ModRM byte.
    fn vex(&mut self, pp: u8, opcode: u8, reg: u8, vvvv: u8, rm: Operand) {
        let (mode, rm, offset) = match rm {
            Operand::Register(register) => (0b11, register, None),
            Operand::Memory(Address { base, offset }) => (0b10, base, Some(offset)),
        };
        let high_bits = (reg >> 3) << 7 | (rm >> 3) << 5;
        let modrm = mode << 6 | (reg & 7) << 3 | rm & 7;
        self.bytes.extend([0xC4, !high_bits & 0xE0 | 1, (!vvvv & 15) << 3 | 4 | pp, opcode, modrm]);
        self.bytes.extend(offset.into_iter().flat_map(i32::to_le_bytes));
    }
}
