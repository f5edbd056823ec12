//! The test of a rule with a wide neighbourhood, such as Larger than Life.
//!
//! A cell's *count* is the sum over its neighbourhood of each place's weight times the weight of the state
//! there. Most rules weigh each place as 1 or 0, and only state 1 as 1.

use super::shape::Shape;
use super::states::StateSet;
use std::ops::RangeInclusive;

/// A set of counts, as sorted ranges that do not overlap.
pub type Counts = Vec<RangeInclusive<i32>>;

/// The counts at which a cell lives: first if it is not in state 1, and then if it is.
pub type Passing = [Counts; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tiling {
    #[default]
    Square,
    /// This only changes how the cells are drawn.
    Hexagonal,
    /// The neighbourhood is upside down for the cells at which x + y is odd.
    Triangular,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangeTest {
    pub range: u32,
    pub shape: Shape,
    pub tiling: Tiling,
    /// The weight of each state, from 0 to 15. Those that are left out weigh nothing.
    pub state_weights: Vec<u8>,
    /// What passes at an even generation, and at an odd one.
    pub passing: [Passing; 2],
}

/// A rectangle of the neighbourhood, in which each cell of one of the [counted sets](RangeTest::counted_sets)
/// adds `weight`. Its sides are inclusive, and count from the centre.
#[derive(Clone, Copy, Debug)]
pub struct KernelRect {
    pub set: usize,
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
    pub weight: i32,
}

impl KernelRect {
    pub fn upside_down(self) -> Self {
        Self { top: -self.bottom, bottom: -self.top, ..self }
    }
}

impl RangeTest {
    pub const ONLY_STATE_1: [u8; 2] = [0, 1];

    pub fn passes(&self, is_odd: bool, is_in_state_1: bool, count: i32) -> bool {
        let passing = &self.passing[usize::from(is_odd)][usize::from(is_in_state_1)];
        passing.iter().any(|counts| counts.contains(&count))
    }

    #[inline]
    pub fn state_weight(&self, state: u8) -> i32 {
        self.state_weights.get(usize::from(state)).copied().unwrap_or(0).into()
    }

    /// Whether the neighbourhood of the cell at this place is upside down.
    pub fn is_flipped_at(&self, x: i64, y: i64) -> bool {
        self.tiling == Tiling::Triangular && (x + y) % 2 != 0
    }

    /// The distance from the centre of each cell that has a weight, and that weight.
    pub fn weights(&self) -> impl Iterator<Item = (i32, i32, i32)> {
        let range = self.range as i32;
        let row =
            move |y| (-range..=range).map(move |x| (x, y, self.shape.weight(self.range, x, y)));
        (-range..=range).flat_map(row).filter(|&(.., weight)| weight != 0)
    }

    /// The count of a cell that is among others of its own state.
    pub fn count_among(&self, state: u8) -> i32 {
        self.shape.sums(self.range).iter().sum::<i32>() * self.state_weight(state)
    }

    /// Bounds on the counts that can occur.
    pub fn possible_counts(&self) -> RangeInclusive<i32> {
        let heaviest = i32::from(self.state_weights.iter().copied().max().unwrap_or(0));
        let [negative, positive] = self.shape.sums(self.range);
        negative * heaviest..=positive * heaviest
    }

    /// Whether the count is a number of cells in centred rows, which gates can add up.
    pub fn is_plain(&self) -> bool {
        self.shape.half_width(self.range, 0).is_some()
    }

    pub fn keeps_empty_space(&self) -> bool {
        [false, true].iter().all(|&is_odd| !self.passes(is_odd, false, self.count_among(0)))
    }

    /// The sets of states that engines count, and what a cell of each adds beyond a cell of state 0. The first
    /// is state 1 alone. Other weights are taken apart into their binary digits.
    pub fn counted_sets(&self) -> Vec<(StateSet, i32)> {
        if self.state_weights == Self::ONLY_STATE_1 {
            return vec![(StateSet::of([1]), 1)];
        }
        let digits = [1, 2, 4, 8].map(|digit| {
            let differs =
                |&state: &u8| (self.state_weight(state) ^ self.state_weight(0)) & digit != 0;
            let states = (0..self.state_weights.len()).map(|state| state as u8).filter(differs);
            (StateSet::of(states), if self.state_weight(0) & digit == 0 { digit } else { -digit })
        });
        let used = digits.into_iter().filter(|(states, _)| states.iter().next().is_some());
        [(StateSet::of([1]), 0)].into_iter().chain(used).collect()
    }

    /// The neighbourhood as rectangles. Running sums do each in constant time, and a Moore neighbourhood is
    /// only one. With the count of empty space, they add up to the count.
    pub fn rects(&self) -> Vec<KernelRect> {
        let range = self.range as i32;
        let (mut rects, mut open): (Vec<KernelRect>, Vec<usize>) = Default::default();
        for y in -range..=range {
            let weights: Vec<_> =
                (-range..=range).map(|x| self.shape.weight(self.range, x, y)).collect();
            // These are the rectangles that end in the row above, from left to right.
            let above = std::mem::take(&mut open);
            let mut next_left = -range;
            for run in weights.chunk_by(i32::eq) {
                let (left, right, weight) = (next_left, next_left + run.len() as i32 - 1, run[0]);
                next_left = right + 1;
                let found = above.binary_search_by_key(&(left, right, weight), |&index| {
                    (rects[index].left, rects[index].right, rects[index].weight)
                });
                if let Ok(found) = found {
                    rects[above[found]].bottom = y;
                    open.push(above[found]);
                } else if weight != 0 {
                    open.push(rects.len());
                    rects.push(KernelRect { set: 0, left, right, top: y, bottom: y, weight });
                }
            }
        }
        let sets =
            self.counted_sets().into_iter().enumerate().filter(|&(_, (_, factor))| factor != 0);
        let weighted = |(set, (_, factor)): (usize, (StateSet, i32))| {
            rects.iter().map(move |&rect| KernelRect { set, weight: rect.weight * factor, ..rect })
        };
        sets.flat_map(weighted).collect()
    }

    /// Under B0 the empty background comes alive, for good or in every odd generation. This gives the test for
    /// how the cells of a rule of two states differ from the background, which is what Golly stores.
    pub fn against_background(self) -> Self {
        if self.keeps_empty_space() {
            return self;
        }
        let (possible, sum) = (self.possible_counts(), self.count_among(0) + self.count_among(1));
        let complement = |counts: &Counts| {
            let firsts =
                [*possible.start()].into_iter().chain(counts.iter().map(|it| it.end() + 1));
            let lasts = counts.iter().map(|it| it.start() - 1).chain([*possible.end()]);
            firsts
                .zip(lasts)
                .map(|(first, last)| first..=last)
                .filter(|it| !it.is_empty())
                .collect()
        };
        let mirrored = |counts: &Counts| {
            counts.iter().rev().map(|it| sum - it.end()..=sum - it.start()).collect()
        };
        let own = &self.passing[0];
        let of_inverted_cells: Passing = [mirrored(&own[1]), mirrored(&own[0])];
        let passing = match self.passes(false, true, self.count_among(1)) {
            true => [(); 2].map(|()| of_inverted_cells.each_ref().map(complement)),
            false => [own.each_ref().map(complement), of_inverted_cells],
        };
        Self { passing, ..self }
    }
}
