//! Rules as bitwise operations, on as many cells at once as a vector has bits.

use crate::rule::Transition;
use std::ops::{BitAnd, BitOr, BitXor, Not};

pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// A number from 0 to 3.
#[derive(Clone, Copy)]
pub struct Sum<V> {
    pub low: V,
    pub high: V,
}

#[inline(always)]
pub fn add3<V: Bits>(a: V, b: V, c: V) -> Sum<V> {
    let odd = a ^ b;
    Sum { low: odd ^ c, high: (a & b) | (odd & c) }
}

/// A cell's 3x3 block is three sums of three cells. Two neighbouring cells have two of those in
/// common, their own among them, and so share part of the work.
pub trait Logic<V: Bits> {
    fn share(&self, a: Sum<V>, b: Sum<V>) -> [V; 3];
    fn finish(&self, shared: [V; 3], third: Sum<V>, cells: V) -> V;
}

/// Life in twelve operations a cell: six shared, and nine of its own. A search found them.
pub struct Life;

impl<V: Bits> Logic<V> for Life {
    #[inline(always)]
    fn share(&self, a: Sum<V>, b: Sum<V>) -> [V; 3] {
        let carry = a.low & b.low;
        let (a_high, b_high) = (a.high ^ carry, b.high ^ carry);
        // Of the three bits of weight two: whether an odd number are set, and whether they differ.
        [a.low ^ b.low, a_high ^ b.high, a_high | b_high]
    }

    #[inline(always)]
    fn finish(&self, [ones, odd_twos, mixed_twos]: [V; 3], third: Sum<V>, cells: V) -> V {
        let any_ones = ones | third.low;
        let parity = any_ones ^ odd_twos;
        let odd_or_alive = (ones ^ third.low) | cells;
        !(parity ^ third.high) & (odd_or_alive & ((any_ones & parity) ^ mixed_twos))
    }
}

/// Any Life-like rule, as a polynomial over GF(2) in the cell and the bits of its block's total.
///
/// Each coefficient is all zeros or all ones. Bit 0 of an index stands for the cell, and the higher
/// bits for those of the total. A total of 8 or 9 needs only the terms 16 to 19.
#[derive(Clone, Copy)]
pub struct Polynomial<V>(pub [V; 20]);

impl Polynomial<u64> {
    pub fn new(transition: Transition) -> Self {
        let lives =
            |index: u32| transition.next(index & 1 == 1, (index >> 1).saturating_sub(index & 1));
        Self(std::array::from_fn(|term| {
            let parts = (0..=term as u32).filter(|part| part & !(term as u32) == 0);
            if parts.filter(|&part| lives(part)).count() % 2 == 1 { u64::MAX } else { 0 }
        }))
    }
}

impl<V: Bits> Polynomial<V> {
    /// The four terms from `first`.
    #[inline(always)]
    fn in_cell_and_ones(&self, first: usize, cells: V, ones: V) -> V {
        let terms = &self.0[first..];
        terms[0] ^ (terms[1] & cells) ^ ((terms[2] ^ (terms[3] & cells)) & ones)
    }
}

impl<V: Bits> Logic<V> for Polynomial<V> {
    #[inline(always)]
    fn share(&self, a: Sum<V>, b: Sum<V>) -> [V; 3] {
        let twos = add3(a.high, b.high, a.low & b.low);
        [a.low ^ b.low, twos.low, twos.high]
    }

    #[inline(always)]
    fn finish(&self, pair: [V; 3], third: Sum<V>, cells: V) -> V {
        let ones = pair[0] ^ third.low;
        let twos = add3(pair[1], third.high, pair[0] & third.low);
        let (fours, eights) = (pair[2] ^ twos.high, pair[2] & twos.high);
        let below_four = self.in_cell_and_ones(0, cells, ones)
            ^ (self.in_cell_and_ones(4, cells, ones) & twos.low);
        let from_four = self.in_cell_and_ones(8, cells, ones)
            ^ (self.in_cell_and_ones(12, cells, ones) & twos.low);
        below_four ^ (from_four & fours) ^ (self.in_cell_and_ones(16, cells, ones) & eights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    fn assert_computes(logic: &impl Logic<u64>, transition: Transition) {
        for block in 0..512_u32 {
            let bit = |index: u32| u64::from(block >> index & 1);
            let [a, b, third] =
                [0, 3, 6].map(|first| add3(bit(first), bit(first + 1), bit(first + 2)));
            // The cell is the middle of either shared sum.
            for cell in [1, 4].map(bit) {
                let wanted = transition.next(cell == 1, block.count_ones() - cell as u32);
                let got = logic.finish(logic.share(a, b), third, cell) & 1 == 1;
                assert_eq!(got, wanted, "{transition} on {block:09b}");
            }
        }
    }

    #[test]
    fn every_block_gets_its_next_state() {
        assert_computes(&Life, Transition::LIFE);
        let single_counts =
            (1..=8).map(|n| format!("B{n}/S")).chain((0..=8).map(|n| format!("B/S{n}")));
        for rule in single_counts.chain(["B3678/S34678".into()]) {
            let transition = rule.parse::<Rule>().unwrap().transition();
            assert_computes(&Polynomial::new(transition), transition);
        }
    }
}
