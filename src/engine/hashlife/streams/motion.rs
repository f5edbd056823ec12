//! How the cells of four leaves move, as one period of a glider shows it.

use crate::engine::cpu::SquareStepper;
use crate::engine::hashlife::base::Base;
use crate::pattern::tree::{LeafForm, Quad, Writer};
use fearless_simd::dispatch;

pub const PERIOD: usize = 4;
/// How far a ship moves in a period. The first four *directions* are those of the second tree, and each of the others
/// is opposite to the one four before it.
pub const MOVES: [[i32; 2]; 8] =
    [[-1, -1], [0, -2], [1, -1], [2, 0], [1, 1], [0, 2], [-1, 1], [-2, 0]];
pub const AXES: usize = MOVES.len() / 2;
/// For each axis, a cell's *track* is x and y times these. A ship keeps to its tracks.
pub const TRACK_FACTORS: [[i32; 2]; AXES] = [[1, -1], [1, 0], [1, 1], [0, 1]];
pub const TRACKS_PER_LANE: usize = 8;
/// The tracks of two cells that share a neighbour differ by no more than this.
const REACH_IN_TRACKS: usize = 4;

/// The empty rows above and below a square, which spare its neighbours a test.
const MARGIN: usize = 8;

/// A square of up to 64 cells a side, with the leftmost in the lowest bit.
#[derive(Clone, Copy)]
struct Rows([u64; 64 + 2 * MARGIN]);

impl Rows {
    const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    fn set_each(&mut self, row_at: impl Fn(usize) -> u64) {
        (0..64).for_each(|y| self.0[MARGIN + y] = row_at(y));
    }

    #[inline(always)]
    fn at(&self, y: usize) -> u64 {
        self.0[MARGIN + y]
    }

    /// A row, once all cells have been moved.
    #[inline(always)]
    fn moved(&self, y: usize, [dx, dy]: [i32; 2]) -> u64 {
        self.0[(MARGIN as i32 - dy) as usize + y] << dx.max(0) >> (-dx).max(0)
    }

    /// A row of all cells that are 0 or `distance` from one of these along each side.
    #[inline(always)]
    fn spread(&self, y: usize, distance: i32) -> u64 {
        let column = self.moved(y, [0, distance]) | self.at(y) | self.moved(y, [0, -distance]);
        column | column << distance | column >> distance
    }

    /// Adds all cells within three of these.
    #[inline(always)]
    fn widen(&mut self, scratch: &mut Self) {
        scratch.set_each(|y| self.spread(y, 1));
        self.set_each(|y| scratch.spread(y, 2));
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) == 0
    }
}

pub struct Motion<'a> {
    stepper: &'a SquareStepper,
    side: usize,
    /// The cells at the start and after a period. Each generation knows one cell less at each edge.
    before: Rows,
    after: Rows,
}

impl<'a> Motion<'a> {
    #[inline(always)]
    pub fn of(store: &Writer, base: &'a Base, [nw, ne, sw, se]: Quad) -> Self {
        let stepper = base.stepper().expect("StreamLife runs only rules of gates");
        let side = 2 << base.form().level();
        let mut motion = Self { stepper, side, before: Rows::EMPTY, after: Rows::EMPTY };
        for (top, [west, east]) in [(0, [nw, ne]), (side / 2, [sw, se])] {
            let rows = &mut motion.before.0[MARGIN + top..][..32];
            if base.form() == LeafForm::Large {
                let (west, east) = (store.words::<32>(west, 0), store.words::<32>(east, 0));
                (0..32).for_each(|y| rows[y] = u64::from(west[y]) | u64::from(east[y]) << 32);
            } else {
                let (west, east) = (store.words::<8>(west, 0), store.words::<8>(east, 0));
                let row =
                    |words: &[u32; 8], y: usize| u64::from(words[y % 8] >> (y / 8 * 16) & 0xFFFF);
                (0..16).for_each(|y| rows[y] = row(&west, y) | row(&east, y) << 16);
            }
        }
        add_later_cells(stepper, side, &motion.before, [PERIOD], &mut motion.after);
        motion
    }

    /// A row of the cells that are known after a period, and are not as they would be if all had moved so.
    #[inline(always)]
    fn strays(&self, y: usize, step: [i32; 2]) -> u64 {
        let known =
            if (PERIOD..self.side - PERIOD).contains(&y) { inside(self.side, PERIOD) } else { 0 };
        (self.before.moved(y, step) ^ self.after.at(y)) & known
    }

    /// A bit for each direction in which not all known cells have moved.
    pub fn wrong_directions(&self) -> u8 {
        let mut wrong = 0;
        dispatch!(self.stepper.level(), _ => for (direction, &step) in MOVES.iter().enumerate() {
            let strays = (0..64).fold(0, |all, y| all | self.strays(y, step));
            wrong |= u8::from(strays != 0) << direction;
        });
        wrong
    }

    /// A bit for each lane along an axis that a known cell of the period is in or can act on, and the lane of the
    /// lowest bit.
    pub fn lanes(&self, axis: usize) -> (u32, i32) {
        let mut swept = self.before;
        add_later_cells(self.stepper, self.side, &self.before, [1; PERIOD - 1], &mut swept);
        let ([of_x, of_y], mut tracks) = (TRACK_FACTORS[axis], 0_u128);
        let lowest_track = 64 * of_y.min(0);
        for y in (0..64).filter(|&y| swept.at(y) != 0) {
            let row = if of_x == 0 { 1 } else { u128::from(swept.at(y)) };
            tracks |= row << (of_y * y as i32 - lowest_track);
        }
        let mut lanes = 0_u32;
        for (lane, tracks) in tracks.to_le_bytes().into_iter().enumerate() {
            let reaches_the_next = tracks >> (TRACKS_PER_LANE - REACH_IN_TRACKS) != 0;
            lanes |= (u32::from(tracks != 0) | u32::from(reaches_the_next) << 1) << lane;
        }
        (lanes, lowest_track / TRACKS_PER_LANE as i32)
    }

    /// Finds the cells after a period that seem to be ships of this direction. That is only a guess.
    #[inline(always)]
    fn find_ships(&self, direction: usize, ships: &mut Rows, scratch: &mut Rows) {
        ships.set_each(|y| self.strays(y, MOVES[direction]));
        scratch.set_each(|y| ships.spread(y, 1));
        ships.set_each(|y| self.after.at(y) & !scratch.spread(y, 2));
    }

    /// A bit for each axis along which all cells seem to be ships, and one for each direction that has some.
    pub fn axes_and_directions(&self) -> [u8; 2] {
        let (mut axes, mut directions) = (0, 0);
        let [mut forth, mut back, mut scratch] = [Rows::EMPTY; 3];
        for axis in 0..AXES {
            for (direction, ships) in [(axis, &mut forth), (axis + AXES, &mut back)] {
                self.find_ships(direction, ships, &mut scratch);
                directions |= u8::from(!ships.is_empty()) << direction;
            }
            axes |= u8::from((0..64).all(|y| self.after.at(y) == forth.at(y) | back.at(y))) << axis;
        }
        [axes, directions]
    }

    /// The words of a leaf that covers the second tree's ships in the middle after so many generations, if it has any.
    pub fn second_tree_after(&self, generations: usize) -> Option<[u32; 32]> {
        let periods = (generations as i32 + 2) / PERIOD as i32 - 1;
        let (mut all, mut ships, mut scratch) = (Rows::EMPTY, Rows::EMPTY, Rows::EMPTY);
        dispatch!(self.stepper.level(), _ => {
            for (direction, step) in MOVES[..AXES].iter().enumerate() {
                self.find_ships(direction, &mut ships, &mut scratch);
                let step = step.map(|cells| cells * periods);
                (0..64).for_each(|y| all.0[MARGIN + y] |= ships.moved(y, step));
            }
            if all.is_empty() {
                return None;
            }
            all.widen(&mut scratch);
            let middle = |y: usize| (all.at(self.side / 4 + y) >> (self.side / 4)) as u32;
            Some(std::array::from_fn(|index| match self.side {
                64 => middle(index),
                _ => middle(index % 8) & 0xFFFF | middle(index % 8 + 8) << 16,
            }))
        })
    }
}

/// The columns of a square that are at least `margin` from its edges.
#[inline(always)]
fn inside(side: usize, margin: usize) -> u64 {
    u64::MAX >> (64 - side + 2 * margin) << margin
}

/// Advances a square by each of these strides in turn, and adds the cells that are then known to `later`.
#[inline(always)]
fn add_later_cells<const N: usize>(
    stepper: &SquareStepper,
    side: usize,
    start: &Rows,
    strides: [usize; N],
    later: &mut Rows,
) {
    stepper.with_a_square(|square| {
        square.rows(0)[..64].copy_from_slice(&start.0[MARGIN..][..64]);
        let mut age = 0;
        for stride in strides {
            square.advance(side - 2 * age, false, stride);
            age += stride;
            let (rows, known) =
                (&mut later.0[MARGIN + age..MARGIN + side - age], inside(side, age));
            rows.iter_mut().zip(square.rows(0)).for_each(|(row, new)| *row |= *new & known);
        }
    });
}
