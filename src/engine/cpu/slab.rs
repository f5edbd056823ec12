//! The CPU engine's unit of storage and of work.
//!
//! A *slab* is one plane of 496 columns and 256 rows of the board. With a *halo* of eight columns
//! on each side a row is 512 bits, which are interleaved over eight words. The words with the same
//! index in all rows make a *strand*. Bit `i` of a word in strand `j` is column `8i + j`:
//!
//! ```text
//!             bit 0 |  1   2  ...   62 |  63
//! strand 0        0 |  8  16  ...  496 | 504
//! strand 1        1 |  9  17  ...  497 | 505
//!   ...
//! strand 7        7 | 15  23  ...  503 | 511
//!              halo |  owned columns   | halo
//! ```
//!
//! So a cell's left and right neighbours are the same bit of the strands beside its own, and those
//! above and below it are the adjacent words in memory. SIMD lanes run down the rows, and any
//! vector width works on the same layout with almost no shifts.
//!
//! The halo is dead in storage. A pass fills it with the neighbouring slabs' cells in its own copy.

use bytemuck::{Pod, Zeroable};
use std::ops::{BitAnd, BitXor, BitXorAssign, Shl, Shr};

pub const STRANDS: usize = 8;
pub const ROWS: usize = 256;
/// The width of the halo, which is also the most generations that a pass can do.
pub const HALO: usize = STRANDS;
/// The columns that a slab owns.
pub const COLUMNS: usize = 64 * STRANDS - 2 * HALO;

/// One row of a buffer: a word from each strand, or eight words of consecutive cells.
pub type Row = [u64; STRANDS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Slab(pub [[u64; ROWS]; STRANDS]);

pub static EMPTY: Slab = Slab([[0; ROWS]; STRANDS]);

/// For each strand, the bits of the first `count` owned columns.
pub fn first_columns(count: usize) -> Row {
    std::array::from_fn(|strand| ((1 << ((count + STRANDS - 1 - strand) / STRANDS)) - 1) << 1)
}

/// A word of one row, or a vector with a word from each of several rows.
pub trait Words:
    Copy
    + BitXor<Output = Self>
    + BitXorAssign
    + BitAnd<u64, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<T> Words for T where
    T: Copy
        + BitXor<Output = T>
        + BitXorAssign
        + BitAnd<u64, Output = T>
        + Shl<u32, Output = T>
        + Shr<u32, Output = T>
{
}

/// Interleaves a row of consecutive cells into strands.
#[inline(always)]
pub fn to_strands<W: Words>(words: [W; STRANDS]) -> [W; STRANDS] {
    let mut words = exchange_words_and_low_bits(words);
    for word in &mut words {
        *word = transpose_bytes_and_bits(*word);
    }
    words
}

/// Undoes [`to_strands`].
#[inline(always)]
pub fn from_strands<W: Words>(mut strands: [W; STRANDS]) -> [W; STRANDS] {
    for word in &mut strands {
        *word = transpose_bytes_and_bits(*word);
    }
    exchange_words_and_low_bits(strands)
}

/// Bit `8b + i` of word `j` trades places with bit `8b + j` of word `i`.
#[inline(always)]
fn exchange_words_and_low_bits<W: Words>(mut words: [W; STRANDS]) -> [W; STRANDS] {
    exchange(&mut words, [0, 2, 4, 6], 1, 0x5555_5555_5555_5555);
    exchange(&mut words, [0, 1, 4, 5], 2, 0x3333_3333_3333_3333);
    exchange(&mut words, [0, 1, 2, 3], 4, 0x0F0F_0F0F_0F0F_0F0F);
    words
}

#[inline(always)]
fn exchange<W: Words>(words: &mut [W; STRANDS], lows: [usize; 4], distance: u32, mask: u64) {
    for low in lows {
        let high = low + distance as usize;
        let differing = (words[low] >> distance ^ words[high]) & mask;
        words[low] ^= differing << distance;
        words[high] ^= differing;
    }
}

/// Bit `8a + b` trades places with bit `8b + a`.
#[inline(always)]
fn transpose_bytes_and_bits<W: Words>(mut word: W) -> W {
    for (distance, mask) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)]
    {
        let differing = (word >> distance ^ word) & mask;
        word ^= differing ^ differing << distance;
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn column_8i_plus_j_is_bit_i_of_strand_j() {
        for column in 0..512 {
            let (mut words, mut strands) = ([0_u64; STRANDS], [0; STRANDS]);
            words[column / 64] = 1 << (column % 64);
            strands[column % 8] = 1 << (column / 8);
            assert_eq!((to_strands(words), from_strands(strands)), (strands, words));
        }
    }
}
