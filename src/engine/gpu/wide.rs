//! Advancing under a rule that counts a wide neighbourhood. `shaders/parcel.wgsl` says how.

use super::Stepper;
use super::board::{Board, Kernel};
use super::gates::RuleCode;
use super::layout::TEXEL_CELLS;
use super::pace::Pace;
use super::shaders::{self, MARKED_TEXELS};
use crate::error::Result;
use crate::rule::range::RangeTest;
use crate::runtime::device::AdapterKind;
use std::time::Instant;
use wgpu::BindingResource::TextureView;

/// A thread's loops must stay well within lavapipe's limit of 65,535 turns.
const MOST_TURNS: u32 = 30_000;
const MOST_PARCEL_ROWS: u32 = 8192;
const MOST_PARCELS_AT_ONCE: u64 = 256;

/// `Parcels` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Parcels {
    range: u32,
    margin_in_texels: u32,
    width_in_texels: u32,
    rows: u32,
    strip_rows: u32,
    courses: u32,
    padding: [u32; 2],
}

impl Parcels {
    fn new(board: &Board, range: u32, courses: u32) -> Self {
        let margin_in_texels = (range + 1).div_ceil(TEXEL_CELLS);
        let across = board.layout.width_in_texels.div_ceil(MARKED_TEXELS - 2 * margin_in_texels);
        let width_in_texels = board.layout.width_in_texels.div_ceil(across);
        // A strip's first count takes a look at every row in range, so a strip is as tall as that.
        let strip_rows = (4 * range).max(64).min(MOST_TURNS / courses).next_multiple_of(32);
        let affordable =
            if board.gpu.adapter().kind == AdapterKind::Software { 1 << 21 } else { 1 << 26 };
        let rows =
            (affordable / (width_in_texels * TEXEL_CELLS * courses)).clamp(1, MOST_PARCEL_ROWS);
        let rows = rows.min(board.layout.height).next_multiple_of(strip_rows);
        Self {
            range,
            margin_in_texels,
            width_in_texels,
            rows,
            strip_rows,
            courses,
            padding: [0; 2],
        }
    }
}

pub struct WideStepper {
    parcels: Parcels,
    marks: Kernel,
    count: Kernel,
    next_parcel: u32,
    pace: Pace,
}

impl WideStepper {
    pub fn new(board: &Board, reach: &RangeTest, rule: &RuleCode) -> Result<Self> {
        let gpu = &board.gpu;
        let courses = reach.rects().into_iter();
        let courses: Vec<_> =
            courses.map(|course| [course.top, course.bottom, course.half_width as i32]).collect();
        let parcels = Parcels::new(board, reach.range, courses.len() as u32);
        let mut passing = vec![0_u32; (reach.cells() as usize + 1).div_ceil(16)];
        for (mark, spans) in (0..).zip(&reach.passing) {
            for bit in spans.iter().cloned().flatten().map(|count| 2 * count + mark) {
                passing[bit as usize / 32] |= 1 << (bit % 32);
            }
        }
        // A strip's last step looks one row further, and does not use what it finds.
        let bytes = u64::from(parcels.rows + 2 * parcels.range + 1) * u64::from(32 * MARKED_TEXELS);
        let (uniform, words) =
            (gpu.uniform(&parcels), gpu.buffer(bytes, wgpu::BufferUsages::STORAGE));
        let tables = [gpu.table(&courses), gpu.table(&passing)];

        let shared = |current| {
            [
                uniform.as_entire_binding(),
                TextureView(&board.views[current]),
                words.as_entire_binding(),
            ]
        };
        let marks = Kernel::new(
            gpu.compute_pipeline("marks", &shaders::marks(rule))?,
            |pipeline, current| board.bind(pipeline, shared(current)),
        );
        let count = Kernel::new(
            gpu.compute_pipeline("count", &shaders::count(rule))?,
            |pipeline, current| {
                let own = tables
                    .iter()
                    .map(wgpu::Buffer::as_entire_binding)
                    .chain([TextureView(&board.views[1 - current])]);
                board.bind(pipeline, shared(current).into_iter().chain(own))
            },
        );
        Ok(Self { parcels, marks, count, next_parcel: 0, pace: Pace::new(gpu.adapter().kind) })
    }

    fn enqueue(&self, board: &Board) {
        let Parcels { range, width_in_texels, rows, strip_rows, .. } = self.parcels;
        board.enqueue_pass(self.next_parcel..self.next_parcel + 1, |commands| {
            self.marks.dispatch(commands, board.current, rows + 2 * range);
            self.count.dispatch(commands, board.current, rows / strip_rows * width_in_texels);
        })
    }
}

impl Stepper for WideStepper {
    fn advance(
        &mut self,
        board: &mut Board,
        _: u128,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<()> {
        let Parcels { width_in_texels, rows, courses, .. } = self.parcels;
        let count = board.layout.width_in_texels.div_ceil(width_in_texels)
            * board.layout.height.div_ceil(rows);
        // A cell costs about as much here as a texel does in other shaders.
        let texels_each = u64::from(width_in_texels * TEXEL_CELLS * rows) * u64::from(courses);
        while *left > 0 {
            let (started, most) =
                (Instant::now(), self.pace.items(texels_each).min(MOST_PARCELS_AT_ONCE));
            for submitted in 1..=most {
                self.enqueue(board);
                self.next_parcel = (self.next_parcel + 1) % count;
                if self.next_parcel == 0 {
                    board.current = 1 - board.current;
                    *left -= 1;
                }
                if submitted == most || *left == 0 {
                    board.confirm()?;
                    self.pace.record(submitted * texels_each, started.elapsed());
                    break;
                }
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    fn board_was_edited(&mut self) {
        self.next_parcel = 0;
    }

    fn prepare(&mut self, board: &Board, _: u128) -> Result<()> {
        // Some drivers compile at the first dispatch. This one is simply done again.
        self.enqueue(board);
        board.confirm()
    }
}
