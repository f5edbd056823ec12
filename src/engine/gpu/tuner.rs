//! Finding the best height of the strips by timing some.
//!
//! A GPU runs workgroups in waves, and a pass whose last wave is nearly empty wastes most of that
//! wave's time. wgpu does not say how many workgroups make a wave, so the heights are tried.

use super::board::Board;
use super::kernels::Kernels;
use super::shaders::Variant;
use super::sleep::Sleep;
use super::strips::Strips;
use crate::error::Result;
use std::time::{Duration, Instant};

/// On a smaller board, the search would take longer than most runs.
const FEWEST_CELLS: u128 = 1 << 28;
/// With more, a pass has so many waves that its last does not matter.
const MOST_GROUPS: u32 = 1 << 15;
/// About a millisecond on the fastest GPUs, which is long enough to time.
const CELLS_IN_A_TRIAL: u128 = 1 << 32;
const MOST_PASSES_IN_A_TRIAL: u128 = 16;
const COARSE_STEP: f64 = 1.04;
const COARSE_STEPS: i32 = 38;
const FINE_STEPS: i32 = 6;

pub fn is_worthwhile(board: &Board, strips: Strips) -> bool {
    board.layout.board().area() >= FEWEST_CELLS && strips.groups <= MOST_GROUPS
}

/// Tries heights from that of `start` upwards. The passes write only the texture that is not current.
pub fn best_strips(
    board: &Board,
    mut kernels: Kernels,
    start: Strips,
    depth: u32,
) -> Result<Strips> {
    let variant = Variant { depth, watched: false, starts_odd: false };
    kernels.compile(board, &Sleep::new(&board.gpu, 0, 0, false), variant);
    let passes = (CELLS_IN_A_TRIAL / board.layout.board().area()).clamp(1, MOST_PASSES_IN_A_TRIAL);
    let time = |factor: f64| -> Result<(Duration, f64)> {
        let strips = scaled(board, start, factor);
        kernels.set_strips(board, strips);
        let started = Instant::now();
        board.gpu.wait(board.submit(0..strips.groups, |commands| {
            (0..passes).for_each(|_| kernels.step(commands, variant, board.current, strips.groups));
        }))?;
        Ok((started.elapsed(), factor))
    };
    let fastest = |factors: &mut dyn Iterator<Item = f64>| -> Result<f64> {
        // The quicker of two, since a stall only ever adds time.
        let times: Vec<_> =
            factors.flat_map(|factor| [factor; 2]).map(time).collect::<Result<_>>()?;
        Ok(times.into_iter().min_by_key(|&(took, _)| took).map_or(1.0, |(_, factor)| factor))
    };
    let coarse = fastest(&mut (0..COARSE_STEPS).map(|step| COARSE_STEP.powi(step)))?;
    // The best height is the lowest that needs no further wave.
    let finer = |step| coarse / COARSE_STEP.powf(f64::from(step) / f64::from(FINE_STEPS));
    Ok(scaled(board, start, fastest(&mut (0..FINE_STEPS).map(finer))?))
}

fn scaled(board: &Board, strips: Strips, factor: f64) -> Strips {
    Strips::with_rows(&board.layout, ((f64::from(strips.rows) * factor) as u32).next_multiple_of(2))
}
