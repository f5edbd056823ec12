//! Advancing many small finite boards on a GPU, each in one workgroup (`small_board.wgsl`).

use super::shaders::{self, Constants, fuses_gates};
use super::test_of;
use crate::error::Result;
use crate::pattern::soup::{PlacedSoup, Soup};
use crate::pattern::summary::Summary;
use crate::pattern::tile::{SIDE, Tile, align, bits_between};
use crate::rule::Transition;
use crate::runtime::Progress;
use crate::runtime::device::{AdapterKind, Gpu, block_on};
use crate::runtime::threads::Pool;
use crate::space::{Grid, Join, Rect};
use std::sync::Arc;
use wgpu::BufferUsages as Usage;

/// The rows that the threads of a larger board share would not fit the 16 KiB that every adapter gives a
/// workgroup.
const LONGEST_SIDE: u64 = 512;
const ROWS_PER_THREAD: u64 = 4;
const TEXEL_CELLS: u64 = 128;
/// A dispatch must not keep even a slow GPU for long. The number is even, as the shader needs.
const GENERATIONS_PER_DISPATCH: u32 = 256;

/// A rule and a grid that suit a workgroup.
#[derive(Clone, Copy)]
pub struct SmallBoard<'a> {
    transition: &'a Transition,
    grid: Grid,
    rect: Rect,
}

impl<'a> SmallBoard<'a> {
    pub fn of(transition: &'a Transition, grid: Grid) -> Option<Self> {
        let rect = grid.bounds().filter(|rect| rect.width.max(rect.height) <= LONGEST_SIDE)?;
        let suits =
            matches!(grid.join(), Join::Dead | Join::TORUS) && test_of(transition).is_some();
        suits.then_some(Self { transition, grid, rect })
    }

    fn threads(self) -> u64 {
        self.rect.height.div_ceil(ROWS_PER_THREAD)
    }

    fn texels(self) -> u64 {
        self.rect.width.div_ceil(TEXEL_CELLS)
    }

    fn words_per_row(self) -> usize {
        2 * self.texels() as usize
    }

    fn words(self) -> usize {
        self.words_per_row() * (ROWS_PER_THREAD * self.threads()) as usize
    }

    pub fn shader(self, fuses_gates: bool) -> String {
        let Rect { width, height, .. } = self.rect;
        let constants = Constants::default()
            .numbers([("WIDTH", width as u32), ("HEIGHT", height as u32)])
            .numbers([("THREADS", self.threads() as u32), ("TEXELS", self.texels() as u32)])
            .switch("WRAPS", self.grid.join() == Join::TORUS)
            .switch("FUSES_GATES", fuses_gates);
        shaders::small_board(self.transition, constants, self.texels() as u32)
    }

    fn write(self, soup: PlacedSoup, words: &mut [u64]) {
        let rows = words.chunks_mut(self.words_per_row()).zip(self.rect.y..);
        for (row, y) in rows.filter(|(_, y)| (soup.rect.y..soup.rect.bottom()).contains(y)) {
            for (word, x) in row.iter_mut().zip((self.rect.x..).step_by(64)) {
                let inside = bits_between(soup.rect.x - x, soup.rect.right() - x);
                *word = if inside == 0 { 0 } else { soup.word(x, y) & inside };
            }
        }
    }

    fn summary(self, words: &[u64]) -> Summary {
        let (Rect { x, y, height, .. }, mut summary) = (self.rect, Summary::default());
        let rows: Vec<_> = words.chunks(self.words_per_row()).take(height as usize).collect();
        for (rows, top) in rows.chunks(SIDE as usize).zip((y..).step_by(SIDE as usize)) {
            // A digest needs tiles whose columns are aligned, and the board's are not.
            for (index, left) in (align(x)..self.rect.right()).step_by(SIDE as usize).enumerate() {
                let mut tile = Tile::empty(left, top);
                for (cells, row) in tile.plane_mut(0).iter_mut().zip(rows) {
                    let word = |index: usize| u128::from(row.get(index).copied().unwrap_or(0));
                    let both = word(index) << 64 | word(index.wrapping_sub(1));
                    *cells = (both >> (64 - (x - align(x)))) as u64;
                }
                summary.add_band(&[tile]);
            }
        }
        summary
    }
}

pub struct GpuBoards<'a> {
    board: SmallBoard<'a>,
    gpu: Arc<Gpu>,
    pipeline: wgpu::ComputePipeline,
    /// The threads that make the soups and their summaries.
    pool: Pool,
}

impl<'a> GpuBoards<'a> {
    pub fn new(gpu: Arc<Gpu>, board: SmallBoard<'a>, pool: Pool) -> Result<Self> {
        let source = board.shader(fuses_gates(&gpu));
        let pipeline = block_on(gpu.compute_pipeline("small boards", &source))?;
        Ok(Self { board, gpu, pipeline, pool })
    }

    /// The boards of one run. They are enough to fill the adapter.
    pub fn max_boards(&self) -> usize {
        let bytes = match self.gpu.adapter().kind {
            AdapterKind::Discrete => 1 << 26,
            AdapterKind::Software => 1 << 18,
            _ => 1 << 22,
        };
        (bytes / (8 * self.board.words())).min(usize::from(u16::MAX))
    }

    /// What becomes of each soup.
    pub fn run(
        &self,
        soups: &[Soup],
        generations: u32,
        progress: &Progress,
    ) -> Result<Vec<Summary>> {
        let (board, length) = (self.board, self.board.words());
        let mut words = vec![0; soups.len() * length];
        let write =
            |(words, soup): (_, &Soup)| soup.place(board.grid).map(|it| board.write(it, words));
        let written = self.pool.map(words.chunks_mut(length).zip(soups).collect(), write);
        written.into_iter().collect::<Result<()>>()?;
        block_on(self.gpu.checked(self.advance(&mut words, generations, progress)))?;
        Ok(self.pool.map(words.chunks(length).collect(), |words| board.summary(words)))
    }

    async fn advance(
        &self,
        words: &mut [u64],
        generations: u32,
        progress: &Progress,
    ) -> Result<()> {
        let Self { board, gpu, pipeline, .. } = self;
        let cells = gpu.buffer_holding("small boards", words, Usage::STORAGE | Usage::COPY_SRC);
        let (receipts, receipt) = gpu.new_receipts();
        let submit = |generations: u32, bytes: u64| {
            let uniform = gpu.uniform("generations", &generations);
            let buffers = [&cells, &uniform].map(wgpu::Buffer::as_entire_binding);
            let group = gpu.bind("small boards", &pipeline.get_bind_group_layout(0), buffers);
            gpu.start_readback("small boards", bytes, (&receipts, receipt), |encoder, target| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups((words.len() / board.words()) as u32, 1, 1);
                drop(pass);
                encoder.copy_buffer_to_buffer(&cells, 0, target, 0, bytes);
            })
        };
        // The next submission is made before this one is awaited, so the GPU is never idle between them.
        let mut running = None;
        for _ in 0..generations / GENERATIONS_PER_DISPATCH {
            progress.check()?;
            if let Some(earlier) = running.replace(submit(GENERATIONS_PER_DISPATCH, 0)) {
                earlier.await?;
            }
        }
        let bytes = submit(generations % GENERATIONS_PER_DISPATCH, cells.size()).await?;
        bytemuck::cast_slice_mut(words).copy_from_slice(&bytes);
        Ok(())
    }
}
