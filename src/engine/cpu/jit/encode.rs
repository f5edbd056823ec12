//! The bytes of the few x86-64 instructions that a program needs.

use super::Extension;
use super::trace::Operator;

pub const RDX: u8 = 2;
pub const RDI: u8 = 7;

const PREFIX_66: u8 = 1;
const PREFIX_F3: u8 = 2;
const MAP_0F: u8 = 1;
const MAP_0F3A: u8 = 3;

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
    extension: Extension,
    bytes: Vec<u8>,
    /// The index of the body's first byte.
    body: usize,
    highest_place: usize,
}

impl Loop {
    pub fn new(extension: Extension) -> Self {
        let mov_rdx_rdi = vec![0x48, 0x89, 0xFA];
        Self { extension, body: mov_rdx_rdi.len(), bytes: mov_rdx_rdi, highest_place: 0 }
    }

    /// The highest place that any instruction names.
    pub fn highest_place(&self) -> usize {
        self.highest_place
    }

    pub fn load(&mut self, target: u8, source: Operand) {
        self.instruction([PREFIX_F3, MAP_0F, 0x6F], target, 0, source);
    }

    pub fn store(&mut self, target: Address, source: u8) {
        self.instruction([PREFIX_F3, MAP_0F, 0x7F], source, 0, Operand::Memory(target));
    }

    pub fn combine(&mut self, operator: Operator, target: u8, first: u8, second: Operand) {
        let opcode = match operator {
            Operator::And => 0xDB,
            Operator::AndNot => 0xDF,
            Operator::Or => 0xEB,
            Operator::Xor => 0xEF,
        };
        self.instruction([PREFIX_66, MAP_0F, opcode], target, first, second);
    }

    /// Writes `vpternlogq`, which replaces its first input with its result. It needs AVX-512.
    pub fn ternary(&mut self, table: u8, first: u8, second: u8, third: Operand) {
        self.instruction([PREFIX_66, MAP_0F3A, 0x25], first, second, third);
        self.bytes.push(table);
    }

    /// Shifts each word by one bit, with `vpsllq` or `vpsrlq`.
    pub fn shift(&mut self, target: u8, source: u8, up: bool) {
        self.instruction(
            [PREFIX_66, MAP_0F, 0x73],
            if up { 6 } else { 2 },
            target,
            Operand::Register(source),
        );
        self.bytes.push(1);
    }

    /// Returns `None` if an address, or the jump back to the start, does not fit in 32 bits.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        i32::try_from(8 * self.highest_place).ok()?;
        let (add_rdi, dec_rsi, jnz) = (
            [0x48, 0x83, 0xC7, 8 * self.extension.lanes() as u8],
            [0x48, 0xFF, 0xCE],
            [0x0F, 0x85],
        );
        self.bytes.extend([&add_rdi[..], &dec_rsi, &jnz].concat());
        let back = self.body as i32 - i32::try_from(self.bytes.len() + 4).ok()?;
        let (vzeroupper, ret) = ([0xC5, 0xF8, 0x77], [0xC3]);
        self.bytes.extend([&back.to_le_bytes()[..], &vzeroupper, &ret].concat());
        Some(self.bytes)
    }

    /// The arguments are named for the fields of the prefix and of the ModRM byte. AVX2 has the VEX prefix of
    /// three bytes, and AVX-512 the EVEX prefix. Both hold the high bits of register numbers inverted.
    fn instruction(&mut self, [pp, map, opcode]: [u8; 3], reg: u8, vvvv: u8, rm: Operand) {
        let (mode, rm, place) = match rm {
            Operand::Register(register) => (0b11, register, None),
            Operand::Memory(Address { base, place }) => (0b10, base, Some(place)),
        };
        let bit = |register: u8, index: u8| !register >> index & 1;
        let first = bit(reg, 3) << 7 | bit(rm, 4) << 6 | bit(rm, 3) << 5 | map;
        let second = (!vvvv & 15) << 3 | 4 | pp;
        match self.extension {
            Extension::Avx2 => self.bytes.extend([0xC4, first, second]),
            // The bit 0x80 chooses words of 64 bits, and 0x40 vectors of 512.
            Extension::Avx512 => self.bytes.extend([
                0x62,
                first | bit(reg, 4) << 4,
                0x80 | second,
                0x40 | bit(vvvv, 4) << 3,
            ]),
        }
        self.bytes.extend([opcode, mode << 6 | (reg & 7) << 3 | rm & 7]);
        if let Some(place) = place {
            self.highest_place = self.highest_place.max(place);
            self.bytes.extend(((8 * place) as i32).to_le_bytes());
        }
    }
}
