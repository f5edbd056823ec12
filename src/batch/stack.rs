//! Advancing a *stack* of finite boards of one size, given as arrays.
//!
//! Eight boards make a *sheet*, which has a byte for each cell and a bit for each board. Making one takes only shifts
//! of whole arrays, and its edges are joined by copying bytes into a *halo* one cell wide. A *bundle* is as many sheets
//! as fill a few kilobytes, one after another.

use crate::engine::cpu::SlicedStepper;
use crate::error::Result;
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Kind, Transition};
use crate::runtime::{Context, Progress};
use crate::space::Field;
use fearless_simd::{Level, dispatch};

const BOARDS_PER_SHEET: usize = u8::BITS as usize;
const BYTES_PER_BUNDLE: usize = 1 << 12;
/// The cell updates that repay a search for a good circuit.
const UPDATES_FOR_A_GOOD_CIRCUIT: u128 = 1 << 32;
const GENERATIONS_BETWEEN_CHECKS: u128 = 64;

pub struct StackStepper {
    stepper: SlicedStepper,
    planes: usize,
    width: usize,
    height: usize,
    /// For each cell of a sheet's halo, its index and that of the cell which it stands for.
    joined: Vec<(usize, usize)>,
    /// The indices of those that are always dead.
    dead: Vec<usize>,
}

impl StackStepper {
    /// There is none unless the rule tests the 3x3 block. `updates` is the size of the whole job.
    pub fn new(
        context: &Context,
        transition: &Transition,
        field: Field,
        updates: u128,
    ) -> Option<Self> {
        let Kind::Block(tests) = transition.kind() else { return None };
        let lowering = match updates < UPDATES_FOR_A_GOOD_CIRCUIT {
            true => Lowering::as_repaid(transition),
            false => Lowering { transition, effort: Effort::Quick },
        };
        let (width, height) = (field.rect.width as i64, field.rect.height as i64);
        let index = |(x, y): (i64, i64)| ((y + 1) * (width + 2) + x + 1) as usize;
        let above_and_below = (-1..=width).flat_map(|x| [(x, -1), (x, height)]);
        let (mut joined, mut dead) = (Vec::new(), Vec::new());
        for cell in above_and_below.chain((0..height).flat_map(|y| [(-1, y), (width, y)])) {
            match field.resolve(cell.0, cell.1) {
                Some(source) => joined.push((index(cell), index(source))),
                None => dead.push(index(cell)),
            }
        }
        let stepper = SlicedStepper::new(context, lowering, tests, Level::new());
        Some(Self {
            stepper,
            planes: transition.planes(),
            width: width as usize,
            height: height as usize,
            joined,
            dead,
        })
    }

    fn sheet_bytes(&self) -> usize {
        (self.width + 2) * (self.height + 2)
    }

    /// The cells of the boards of one bundle. A share of the work is best a multiple of this.
    pub fn cells_per_bundle(&self) -> usize {
        (BYTES_PER_BUNDLE / self.sheet_bytes()).max(1) * BOARDS_PER_SHEET * self.width * self.height
    }

    /// Fills `later` from whole boards of `states`, and returns the highest of those.
    pub fn advance(
        &self,
        states: &[u8],
        later: &mut [u8],
        (starts_odd, generations): (bool, u128),
        progress: &Progress,
    ) -> Result<u8> {
        let (area, sheet_bytes) = (self.width * self.height, self.sheet_bytes());
        let sheets = self.cells_per_bundle() / (BOARDS_PER_SHEET * area);
        let mut now = vec![vec![0; sheets * sheet_bytes]; self.planes];
        let (mut next, mut flat, mut highest) = (now.clone(), vec![0; area], 0);
        for (states, later) in
            states.chunks(self.cells_per_bundle()).zip(later.chunks_mut(self.cells_per_bundle()))
        {
            for (plane, cells) in now.iter_mut().enumerate() {
                for (boards, sheet) in
                    states.chunks(BOARDS_PER_SHEET * area).zip(cells.chunks_mut(sheet_bytes))
                {
                    highest = highest.max(
                        dispatch!(Level::new(), _ => self.pack(boards, plane, &mut flat, sheet)),
                    );
                }
            }
            for done in 0..generations {
                if done % GENERATIONS_BETWEEN_CHECKS == 0 {
                    progress.check()?;
                }
                now.iter_mut()
                    .flat_map(|cells| cells.chunks_mut(sheet_bytes))
                    .for_each(|sheet| self.fill_halo(sheet));
                self.stepper.advance(&now, &mut next, self.width + 2, starts_odd ^ (done % 2 == 1));
                std::mem::swap(&mut now, &mut next);
            }
            for (plane, cells) in now.iter().enumerate() {
                for (boards, sheet) in
                    later.chunks_mut(BOARDS_PER_SHEET * area).zip(cells.chunks(sheet_bytes))
                {
                    dispatch!(Level::new(), _ => self.unpack(sheet, plane, &mut flat, boards));
                }
            }
        }
        Ok(highest)
    }

    fn fill_halo(&self, sheet: &mut [u8]) {
        for &(cell, source) in &self.joined {
            sheet[cell] = sheet[source];
        }
        for &cell in &self.dead {
            sheet[cell] = 0;
        }
    }

    /// Makes one plane of a sheet, and returns the highest state. `flat` is room for the sheet without its halo.
    #[inline(always)]
    fn pack(&self, boards: &[u8], plane: usize, flat: &mut [u8], sheet: &mut [u8]) -> u8 {
        let (mut highest, in_the_state) = (0, 1 << plane);
        flat.fill(0);
        for (index, board) in boards.chunks(flat.len()).enumerate() {
            let in_the_sheet = 1 << index;
            for (cell, &state) in flat.iter_mut().zip(board) {
                *cell |= if state & in_the_state == 0 { 0 } else { in_the_sheet };
                highest = highest.max(state);
            }
        }
        for (row, cells) in sheet.chunks_mut(self.width + 2).skip(1).zip(flat.chunks(self.width)) {
            row[1..=self.width].copy_from_slice(cells);
        }
        highest
    }

    /// The opposite of [`pack`](Self::pack). The planes must come in order.
    #[inline(always)]
    fn unpack(&self, sheet: &[u8], plane: usize, flat: &mut [u8], boards: &mut [u8]) {
        for (row, cells) in sheet.chunks(self.width + 2).skip(1).zip(flat.chunks_mut(self.width)) {
            cells.copy_from_slice(&row[1..=self.width]);
        }
        let in_the_state = 1 << plane;
        for (index, board) in boards.chunks_mut(flat.len()).enumerate() {
            let bits =
                flat.iter().map(|cell| if cell & 1 << index == 0 { 0 } else { in_the_state });
            if plane == 0 {
                board.iter_mut().zip(bits).for_each(|(state, bit)| *state = bit);
            } else {
                board.iter_mut().zip(bits).for_each(|(state, bit)| *state |= bit);
            }
        }
    }
}
