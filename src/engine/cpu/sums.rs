//! Counting wide neighbourhoods with a summed-area table. An entry is the number of counted cells
//! above and to the left of it, so four entries give the number in any rectangle.

use super::slab::{COLUMNS, HALO, Row, STRANDS};
use crate::pattern::bitmap::Bitmap;
use crate::rule::range::{Counts, KernelRect};
use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};
use std::num::Wrapping;
use std::ops::{Add, Sub};

/// The type of the table's entries. They may wrap, as long as the count of one neighbourhood fits.
pub trait Count: Copy + Default + Add<Output = Self> + Sub<Output = Self> {
    fn of(number: u32) -> Self;

    /// Returns a bit for each count, which is set if the count is from `first` to `first + more`.
    fn within<S: Simd>(simd: S, counts: &[Self; 64], first: u32, more: u32) -> u64;
}

macro_rules! count {
    ($number:ty, $vector:ident) => {
        impl Count for Wrapping<$number> {
            #[inline(always)]
            fn of(number: u32) -> Self {
                Self(number as $number)
            }

            #[inline(always)]
            fn within<S: Simd>(simd: S, counts: &[Self; 64], first: u32, more: u32) -> u64 {
                const LANES: usize = 512 / <$number>::BITS as usize;
                let mut bits = 0;
                for (index, counts) in counts.as_chunks::<LANES>().0.iter().enumerate() {
                    let counts = $vector::from_slice(simd, bytemuck::cast_slice(counts));
                    bits |= (counts - first as $number).simd_le(more as $number).to_bitmask()
                        << (LANES * index);
                }
                bits
            }
        }
    };
}
count!(u16, u16x32);
count!(u32, u32x16);

/// A count for each column of a buffer.
pub type RowOf<T> = [T; 64 * STRANDS];

pub struct Sums<T> {
    entries: Vec<T>,
    stride: usize,
    /// For each byte, how many of its bits are set below each one.
    bits_below: [[T; 8]; 256],
}

impl<T: Count> Default for Sums<T> {
    fn default() -> Self {
        let below =
            |byte: usize| std::array::from_fn(|bit| T::of((byte & ((1 << bit) - 1)).count_ones()));
        Self { entries: Vec::new(), stride: 0, bits_below: std::array::from_fn(below) }
    }
}

impl<T: Count> Sums<T> {
    /// Makes the table. The bitmap must have one column more than any neighbourhood reaches.
    #[inline(always)]
    pub fn fill(&mut self, counted: &Bitmap) {
        let rect = counted.rect();
        self.stride = rect.width.next_multiple_of(64) as usize;
        let length = self.stride * (rect.height as usize + 1);
        self.entries.resize(length.max(self.entries.len()), T::default());
        let (mut above, mut rest) = self.entries.split_at_mut(self.stride);
        above.fill(T::default());
        for y in rect.y..rect.bottom() {
            let row;
            (row, rest) = rest.split_at_mut(self.stride);
            let pieces = row.as_chunks_mut::<8>().0.iter_mut().zip(above.as_chunks::<8>().0);
            let mut to_the_left = 0;
            for ((entries, above), &byte) in
                pieces.zip(bytemuck::cast_slice::<_, u8>(counted.row(0, y)))
            {
                let (above, within) = (*above, self.bits_below[usize::from(byte)]);
                *entries = std::array::from_fn(|i| above[i] + within[i] + T::of(to_the_left));
                to_the_left += byte.count_ones();
            }
            above = row;
        }
    }

    /// Counts the neighbourhood of each cell in a row of a slab, whose first cell is at (`x`, `y`)
    /// in the bitmap.
    #[inline(always)]
    pub fn count(&self, rects: &[KernelRect], x: usize, y: usize, counts: &mut RowOf<T>) {
        let counts = &mut counts[HALO..][..COLUMNS];
        counts.fill(T::default());
        for rect in rects {
            let (left, right) = (x - rect.half_width as usize, x + rect.half_width as usize + 1);
            let [top, bottom] =
                [rect.top, rect.bottom + 1].map(|dy| y.wrapping_add_signed(dy as isize));
            let corner = |x: usize, y: usize| &self.entries[y * self.stride + x..][..COLUMNS];
            let (a, b, c, d) = (
                corner(left, top),
                corner(right, top),
                corner(left, bottom),
                corner(right, bottom),
            );
            for i in 0..COLUMNS {
                counts[i] = counts[i] + (d[i] - c[i]) - (b[i] - a[i]);
            }
        }
    }
}

/// The cells of a buffer's row whose counts are among `passing`, as consecutive bits.
#[inline(always)]
pub fn passing<S: Simd, T: Count>(simd: S, counts: &RowOf<T>, passing: &Counts) -> Row {
    let mut words = [0; STRANDS];
    for span in passing {
        for (word, counts) in words.iter_mut().zip(counts.as_chunks().0) {
            *word |= T::within(simd, counts, *span.start(), span.end() - span.start());
        }
    }
    words
}
