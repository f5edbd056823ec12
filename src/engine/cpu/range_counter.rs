//! The answers of a range test for any rectangle, from a summed-area table of the counted cells.

use super::sums::{Count, Sums, passing};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::bits_between;
use crate::rule::range::{KernelRect, RangeTest, Tiling};
use crate::space::Rect;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use std::cell::RefCell;
use std::num::Wrapping;

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

thread_local! {
    static SUMS_U16: RefCell<Sums<Wrapping<u16>>> = RefCell::default();
    static SUMS_U32: RefCell<Sums<Wrapping<u32>>> = RefCell::default();
}

pub struct RangeCounter {
    pub test: RangeTest,
    /// The neighbourhood, and in a triangular rule also its upside-down form.
    rects: Vec<Vec<KernelRect>>,
    count_in_empty_space: i32,
    fits_16_bits: bool,
}

impl RangeCounter {
    pub fn new(test: &RangeTest) -> Self {
        let mut rects = vec![test.rects()];
        if test.tiling == Tiling::Triangular {
            rects.push(rects[0].iter().map(|rect| rect.upside_down()).collect());
        }
        let possible = test.possible_counts();
        Self {
            test: test.clone(),
            rects,
            count_in_empty_space: test.count_among(0),
            fits_16_bits: possible.end() - possible.start() <= u16::MAX.into(),
        }
    }

    /// The number of loops over each row's counts, which is a measure of the cost.
    pub fn loops_per_row(&self) -> usize {
        let spans: usize = self.test.passing[0].iter().map(Vec::len).sum();
        self.rects.iter().map(|rects| rects.len() + spans).sum()
    }

    /// The rectangle that the bitmap of counted cells must cover, to answer for these cells.
    pub fn seen_from(&self, cells: Rect) -> Rect {
        Rect { width: cells.width.next_multiple_of(64) + 1, ..cells }.grown(self.test.range.into())
    }

    /// The answers for each region, by strips of 64 columns and then row by row. `counted` has a plane for
    /// each counted set.
    pub fn answers(
        &self,
        level: Level,
        counted: &Bitmap,
        regions: &[Rect],
        is_odd: bool,
    ) -> Vec<Vec<u64>> {
        if self.fits_16_bits {
            SUMS_U16.with_borrow_mut(
                |sums| dispatch!(level, simd => self.count(simd, counted, sums, regions, is_odd)),
            )
        } else {
            SUMS_U32.with_borrow_mut(
                |sums| dispatch!(level, simd => self.count(simd, counted, sums, regions, is_odd)),
            )
        }
    }

    #[inline(always)]
    fn count<S: Simd, T: Count>(
        &self,
        simd: S,
        counted: &Bitmap,
        sums: &mut Sums<T>,
        regions: &[Rect],
        is_odd: bool,
    ) -> Vec<Vec<u64>> {
        sums.fill(counted);
        let [births, survivals] = &self.test.passing[usize::from(is_odd)];
        let mut all_answers = Vec::new();
        for region in regions {
            let (strips, height) = (region.width.div_ceil(64) as usize, region.height as usize);
            let (mut answers, mut counts) =
                (vec![0; strips * height], vec![[T::default(); 64]; strips]);
            for (row, y) in (region.y..region.bottom()).enumerate() {
                let in_bitmap =
                    [region.x - counted.rect().x, y - counted.rect().y].map(|at| at as usize);
                for (form, rects) in self.rects.iter().enumerate() {
                    sums.count(rects, self.count_in_empty_space, in_bitmap, &mut counts);
                    let of_this_form = match self.rects.len() {
                        1 => u64::MAX,
                        _ => {
                            EVEN_BITS << (form ^ usize::from(self.test.is_flipped_at(region.x, y)))
                        }
                    };
                    for (strip, counts) in counts.iter().enumerate() {
                        let x = region.x + 64 * strip as i64;
                        let is_counted = counted.word(0, x, y);
                        let lives = is_counted & passing(simd, counts, survivals)
                            | !is_counted & passing(simd, counts, births);
                        answers[strip * height + row] |=
                            lives & of_this_form & bits_between(0, region.right() - x);
                    }
                }
            }
            all_answers.push(answers);
        }
        all_answers
    }
}
