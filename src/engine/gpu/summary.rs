//! Reducing the board to a few numbers with `shaders/summary.wgsl`.

use super::board::Board;
use super::pace::Pace;
use super::shaders;
use crate::error::Result;
use crate::pattern::summary::{Digest, Summary};
use crate::space::Rect;

/// `Totals` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Totals {
    population: u64,
    digest: [u32; 2],
    bounds: [u32; 4],
}

pub fn population(board: &Board, pace: &mut Pace) -> Result<u128> {
    Ok(totals(board, false, pace)?.population.into())
}

pub fn summary(board: &Board) -> Result<Summary> {
    let mut pace = Pace::new(board.gpu.adapter().kind);
    let Totals { population, digest, bounds: [left, top, right, bottom] } =
        totals(board, true, &mut pace)?;
    let [left, top, right, bottom] = [!left, !top, right, bottom].map(i64::from);
    let Rect { x, y, .. } = board.layout.board();
    let bounds = (population > 0).then(|| Rect::spanning(x + left, y + top, x + right, y + bottom));
    Ok(Summary {
        population: population.into(),
        bounds,
        digest: Digest(digest),
        lacks_digest: false,
    })
}

fn totals(board: &Board, detailed: bool, pace: &mut Pace) -> Result<Totals> {
    let pipeline =
        board.gpu.compute_pipeline("summary", &shaders::summary(board.layout.planes, detailed))?;
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let totals = board.gpu.buffer(size_of::<Totals>() as u64, usage);
    board.sweep(&pipeline, [board.current_view(), totals.as_entire_binding()], pace)?;
    board.download_value(&totals)
}
