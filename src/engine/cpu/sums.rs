//! Counting wide neighbourhoods with a summed-area table. An entry is the number of counted cells
//! above and to the left of it, so four entries give the number in any rectangle.

use crate::pattern::bitmap::Bitmap;
use crate::rule::range::{Counts, KernelRect};
use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};
use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

/// The type of the table's entries. They may wrap, as long as the possible counts stay apart.
pub trait Count:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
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

pub struct Sums<T> {
    entries: Vec<T>,
    stride: usize,
    table_length: usize,
    /// For each byte, how many of its bits are set below each one.
    bits_below: [[T; 8]; 256],
}

impl<T: Count> Default for Sums<T> {
    fn default() -> Self {
        let below =
            |byte: usize| std::array::from_fn(|bit| T::of((byte & ((1 << bit) - 1)).count_ones()));
        Self {
            entries: Vec::new(),
            stride: 0,
            table_length: 0,
            bits_below: std::array::from_fn(below),
        }
    }
}

impl<T: Count> Sums<T> {
    /// Makes a table for each plane. The bitmap must have one column more than any neighbourhood reaches.
    #[inline(always)]
    pub fn fill(&mut self, counted: &Bitmap) {
        let (rect, planes) = (counted.rect(), counted.planes());
        self.stride = rect.width.next_multiple_of(64) as usize;
        self.table_length = self.stride * (rect.height as usize + 1);
        self.entries.resize((planes * self.table_length).max(self.entries.len()), T::default());
        for plane in 0..planes {
            self.fill_plane(counted, plane);
        }
    }

    #[inline(always)]
    fn fill_plane(&mut self, counted: &Bitmap, plane: usize) {
        let rect = counted.rect();
        let (mut above, mut rest) =
            self.entries[plane * self.table_length..].split_at_mut(self.stride);
        above.fill(T::default());
        for y in rect.y..rect.bottom() {
            let row;
            (row, rest) = rest.split_at_mut(self.stride);
            let pieces = row.as_chunks_mut::<8>().0.iter_mut().zip(above.as_chunks::<8>().0);
            let mut to_the_left = 0;
            for ((entries, above), &byte) in
                pieces.zip(bytemuck::cast_slice::<_, u8>(counted.row(plane, y)))
            {
                let (above, within) = (*above, self.bits_below[usize::from(byte)]);
                *entries = std::array::from_fn(|i| above[i] + within[i] + T::of(to_the_left));
                to_the_left += byte.count_ones();
            }
            above = row;
        }
    }

    /// Counts the neighbourhood of each cell in a row, whose first cell is at (`x`, `y`) in the bitmap. `empty`
    /// is the count in empty space.
    #[inline(always)]
    pub fn count(
        &self,
        rects: &[KernelRect],
        empty: i32,
        [x, y]: [usize; 2],
        counts: &mut [[T; 64]],
    ) {
        counts.fill([T::of(empty.cast_unsigned()); 64]);
        for rect in rects {
            let [left, right] =
                [rect.left, rect.right + 1].map(|dx| x.wrapping_add_signed(dx as isize));
            let [top, bottom] =
                [rect.top, rect.bottom + 1].map(|dy| y.wrapping_add_signed(dy as isize));
            let (table, length) =
                (&self.entries[rect.set * self.table_length..], 64 * counts.len());
            let corner =
                |x: usize, y: usize| table[y * self.stride + x..][..length].as_chunks::<64>().0;
            let upper = corner(left, top).iter().zip(corner(right, top));
            let lower = corner(left, bottom).iter().zip(corner(right, bottom));
            let weight = T::of(rect.weight.cast_unsigned());
            for (counts, ((a, b), (c, d))) in counts.iter_mut().zip(upper.zip(lower)) {
                let mut sums = *counts;
                for i in 0..64 {
                    sums[i] = sums[i] + ((d[i] - c[i]) - (b[i] - a[i])) * weight;
                }
                *counts = sums;
            }
        }
    }
}

/// A bit for each count, which is set if the count is among `passing`.
#[inline(always)]
pub fn passing<S: Simd, T: Count>(simd: S, counts: &[T; 64], passing: &Counts) -> u64 {
    let mut word = 0;
    for span in passing {
        word |= T::within(
            simd,
            counts,
            span.start().cast_unsigned(),
            span.end().abs_diff(*span.start()),
        );
    }
    word
}
