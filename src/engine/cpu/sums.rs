//! Counting wide neighbourhoods with a summed-area table: an entry is the number of marks above and
//! to the left of it, so four entries give the marks in any rectangle.

use super::slab::{COLUMNS, HALO, Row};
use crate::pattern::bitmap::Bitmap;
use crate::rule::reach::{Counts, Course};
use std::num::Wrapping;
use std::ops::{Add, Sub};

/// Entries may wrap, as long as the count of one neighbourhood fits.
pub trait Count: Copy + Default + Ord + Add<Output = Self> + Sub<Output = Self> {
    fn of(number: u32) -> Self;
}

impl Count for Wrapping<u16> {
    #[inline(always)]
    fn of(number: u32) -> Self {
        Self(number as u16)
    }
}

impl Count for Wrapping<u32> {
    #[inline(always)]
    fn of(number: u32) -> Self {
        Self(number)
    }
}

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
    /// The bitmap has at least one column more than any neighbourhood reaches.
    #[inline(always)]
    pub fn fill(&mut self, marks: &Bitmap) {
        let rect = marks.rect();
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
                pieces.zip(bytemuck::cast_slice::<_, u8>(marks.row(0, y)))
            {
                let (above, within) = (*above, self.bits_below[usize::from(byte)]);
                *entries = std::array::from_fn(|i| above[i] + within[i] + T::of(to_the_left));
                to_the_left += byte.count_ones();
            }
            above = row;
        }
    }

    /// The marks around each of a slab's cells in a row. The first is at (`x`, `y`) in the bitmap.
    #[inline(always)]
    pub fn count(&self, courses: &[Course], x: usize, y: usize) -> [T; COLUMNS] {
        let mut counts = [T::default(); COLUMNS];
        for course in courses {
            let (left, right) =
                (x - course.half_width as usize, x + course.half_width as usize + 1);
            let [top, bottom] =
                [course.top, course.bottom + 1].map(|dy| y.wrapping_add_signed(dy as isize));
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
        counts
    }
}

/// The cells of a window's row whose counts are among `passing`, as consecutive bits.
#[inline(always)]
pub fn passing<T: Count>(counts: &[T; COLUMNS], passing: &Counts) -> Row {
    let mut flags = [0_u8; COLUMNS];
    for span in passing {
        let (first, width) = (T::of(*span.start()), T::of(span.end() - span.start()));
        for i in 0..COLUMNS {
            flags[i] |= u8::from(counts[i] - first <= width);
        }
    }
    let mut bytes = [0; 64];
    for (byte, flags) in bytes[HALO / 8..].iter_mut().zip(flags.as_chunks().0) {
        // The product gathers the lowest bit of each byte in its top one.
        *byte = (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    bytemuck::cast(bytes)
}
