//! Life in twelve bitwise operations for each cell, on as many cells at once as a vector has bits.
//! A computer search found the formula.

use std::ops::{BitAnd, BitOr, BitXor, Not};

pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// The two bits of a sum of three cells.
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
/// common, their own among them, and share these six operations.
#[inline(always)]
pub fn share<V: Bits>(a: Sum<V>, b: Sum<V>) -> [V; 3] {
    let carry = a.low & b.low;
    let (a_high, b_high) = (a.high ^ carry, b.high ^ carry);
    // The last two results describe the three bits of weight two: whether an odd number of them are
    // set, and whether they differ.
    [a.low ^ b.low, a_high ^ b.high, a_high | b_high]
}

/// The next state of `cells`, from what [`share`] gave and the third sum of their block.
#[inline(always)]
pub fn finish<V: Bits>([ones, odd_twos, mixed_twos]: [V; 3], third: Sum<V>, cells: V) -> V {
    let any_ones = ones | third.low;
    let parity = any_ones ^ odd_twos;
    let odd_or_alive = (ones ^ third.low) | cells;
    !(parity ^ third.high) & (odd_or_alive & ((any_ones & parity) ^ mixed_twos))
}

#[test]
fn every_block_gets_its_next_state() {
    for block in 0..512_u32 {
        let bit = |index: u32| u64::from(block >> index & 1);
        let [a, b, third] = [0, 3, 6].map(|first| add3(bit(first), bit(first + 1), bit(first + 2)));
        // The cell is the middle of either shared sum.
        for cell in [1, 4].map(bit) {
            let wanted = block.count_ones() == 3 || (block.count_ones(), cell) == (4, 1);
            assert_eq!(finish(share(a, b), third, cell) & 1 == 1, wanted, "{block:09b}");
        }
    }
}
