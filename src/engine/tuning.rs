//! How the dense engines divide their work. A *pass* goes over the whole board once, and its *depth* is
//! the number of generations that it does on the way.

use crate::rule::{Kind, Transition};
use crate::space::{Axis, Field, Join};

/// Settings that change how fast an engine is, and never what it computes.
/// What is left out is chosen from the hardware and the board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// Generations in one pass over the board, from 1 to [`MAX_DEPTH`].
    pub depth: Option<u32>,
    /// Rows that one GPU thread walks in a pass, from 8 to 4096.
    pub strip_rows: Option<u32>,
    /// The form of the GPU's step shader.
    pub kernel: Option<super::gpu::design::Design>,
    /// When the GPU times the values that the three settings above can take, if they are left out.
    pub tune: Tune,
    /// Pretends that the adapter's textures are at most this wide and high.
    pub texture_side: Option<u32>,
    /// The CPU engine's instruction set, from [`simd_levels`](super::cpu::simd_levels).
    pub simd: Option<fearless_simd::Level>,
    /// Computes regions in which nothing happens, too.
    pub never_sleep: bool,
    /// Makes `auto` change engine on the plane every few generations, at lengths drawn from this seed.
    pub switches_at_random: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum Tune {
    /// Tuning happens during a run that is long enough to repay it.
    #[default]
    WhenRepaid,
    /// Tuning happens before the first generation.
    AtOnce,
    /// The guess for the adapter stays, and no plan from an earlier run is used.
    Never,
}

/// The most generations that any pass does.
pub const MAX_DEPTH: u32 = 8;

/// The most generations that one pass may do on this board. A pass copies the cells beyond the edges
/// once, at its start. The copies then evolve on their own, which is right only if they go on matching
/// the cells that they stand for.
pub fn deepest_pass(transition: &Transition, Field { rect, join }: Field) -> u32 {
    match transition.kind() {
        Kind::Block(_) | Kind::Graph(_) => {}
        Kind::Range(_) => return 1,
    }
    let keeps_in_step = match join {
        Join::Dead | Join::TORUS => true,
        _ if rect.width.min(rect.height) < MAX_DEPTH.into() => false,
        Join::Torus { .. } => true,
        Join::Klein { twisted: Axis::X, .. } => transition.is_symmetric(|x, y| (-x, y)),
        Join::Klein { twisted: Axis::Y, .. } => transition.is_symmetric(|x, y| (x, -y)),
        Join::Cross | Join::Sphere => false,
    };
    if keeps_in_step { MAX_DEPTH } else { 1 }
}

/// The depth of the next pass: the full one, or else a power of two, so that few are ever compiled.
pub fn pass_depth(full_depth: u32, generations: u128) -> u32 {
    if generations >= full_depth.into() { full_depth } else { 1 << generations.ilog2() }
}
