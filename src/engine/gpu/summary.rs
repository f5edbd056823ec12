//! Reducing the board to a few numbers with `shaders/summary.wgsl`.

use super::batch::BatchSizer;
use super::board::{Board, Kernel};
use super::shaders;
use crate::error::Result;
use crate::pattern::summary::Summary;
use crate::space::Rect;
use bytemuck::Zeroable;

/// `Totals` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
struct Totals {
    population: u64,
    digest: [u32; 2],
    bounds: [u32; 4],
}

/// What a board keeps from one summary to the next, since a window asks for the population every frame.
pub struct SummaryPass {
    totals: wgpu::Buffer,
    /// The kernel for the population alone, and then the detailed one. Each is made when first needed.
    kernels: [Option<(Kernel, BatchSizer)>; 2],
}

impl SummaryPass {
    pub fn new(board: &Board) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let totals = board.gpu.buffer("totals", size_of::<Totals>() as u64, usage);
        Self { totals, kernels: [None, None] }
    }

    pub async fn population(&mut self, board: &Board) -> Result<u128> {
        Ok(self.totals(board, false).await?.population.into())
    }

    pub async fn summary(&mut self, board: &Board) -> Result<Summary> {
        let Totals { population, digest, bounds: [left, top, right, bottom] } =
            self.totals(board, true).await?;
        let [left, top, right, bottom] = [!left, !top, right, bottom].map(i64::from);
        let Rect { x, y, .. } = board.layout.board();
        let bounds =
            (population > 0).then(|| Rect::spanning(x + left, y + top, x + right, y + bottom));
        Ok(Summary::new(population.into(), bounds, digest))
    }

    async fn totals(&mut self, board: &Board, detailed: bool) -> Result<Totals> {
        let (kernel, sizer) = match &mut self.kernels[usize::from(detailed)] {
            Some(kernel) => kernel,
            none => {
                let source = shaders::summary(board.layout.planes, detailed);
                let pipeline = board.gpu.compute_pipeline("summary", &source).await?;
                let kernel = board.kernel("summary", pipeline, |current| {
                    [board.view(current), self.totals.as_entire_binding()]
                });
                none.insert((kernel, BatchSizer::new(board.gpu.adapter().kind)))
            }
        };
        board.gpu.queue().write_buffer(&self.totals, 0, bytemuck::bytes_of(&Totals::zeroed()));
        board.run_on_all_pieces("summary", kernel, sizer).await?;
        board.download_value(&self.totals).await
    }
}
