//! The engines, which hold a board and advance it. All give the same cells.

pub mod adaptive;
pub mod cpu;
pub mod failover;
pub mod gpu;
pub mod growing;
pub mod hashlife;
mod kind;
pub mod picture;
pub mod reference;
pub mod sparse;

pub use kind::EngineKind;

use crate::device::Adapter;
use crate::error::{Error, Result};
#[cfg(feature = "mpi")]
use crate::pattern::bitmap::Bitmap;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile, band_from};
use crate::pattern::tree::Tree;
use crate::rule::Transition;
use crate::space::{Axis, Field, Join, Rect};
use picture::{Picture, Viewport};
use std::time::{Duration, Instant};

/// A board, which starts empty.
pub trait Engine: Send {
    fn kind(&self) -> EngineKind;

    fn adapter(&self) -> Option<&Adapter> {
        None
    }

    /// Advances from generation `from` by up to `generations`, stops soon after `deadline`, and
    /// returns how many it did.
    ///
    /// That may be none. The engine then keeps the part that it has computed, out of sight, so that
    /// calling again always gets there in the end.
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128>;

    /// Whether the board is known to repeat for ever, with a period of at most [`MAX_DEPTH`].
    fn has_settled(&self) -> bool {
        false
    }

    fn clear(&mut self) -> Result<()>;

    /// Copies, or kills, the live cells of a band. They lie on the board, in the rule's states.
    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()>;

    /// Like [`paint`](Self::paint), for all the cells of a tree.
    fn paint_tree(&mut self, tree: &Tree, alive: bool) -> Result<()> {
        tree.stream(&mut |band| self.paint(band, alive))
    }

    /// Copies `rows`, which are as wide as the board, into a bitmap of them in whole texels. The cells
    /// come in a texel's order, since converting them would take a GPU's host longer than all else.
    #[cfg(feature = "mpi")]
    fn read_rows(&mut self, rows: Rect, texels: &mut Bitmap) -> Result<()> {
        texels.words_mut().fill(0);
        self.read(rows, &mut |band| {
            band.iter().for_each(|tile| texels.paint(tile, true));
            Ok(())
        })?;
        gpu::transfer::to_texels(texels);
        Ok(())
    }

    /// The reverse of [`read_rows`](Self::read_rows). It may change the bitmap.
    #[cfg(feature = "mpi")]
    fn write_rows(&mut self, rows: Rect, texels: &mut Bitmap) -> Result<()> {
        gpu::transfer::from_texels(texels);
        rows.slices(SIDE).try_for_each(|slice| {
            self.paint(&band_from(slice, 1, |_, _, _| u64::MAX).collect::<Vec<_>>(), false)?;
            self.paint(&texels.band(slice).collect::<Vec<_>>(), true)
        })
    }

    /// Does now any painting that was put off.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    /// Streams the cells of `region`, which lies on the board, as bands of aligned tiles.
    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()>;

    /// The cells of `region`, if the engine holds them as a tree.
    fn tree(&mut self, _region: Rect) -> Result<Option<Tree>> {
        Ok(None)
    }

    /// About the most memory that a copy of all cells would take.
    fn bytes_to_copy(&mut self, planes: usize) -> Result<u128> {
        let tiles = self
            .bounds()?
            .map_or(0, |bounds| bounds.grown(SIDE as u64).area() / (SIDE * SIDE) as u128);
        Ok(tiles.min(self.population()?) * (planes * size_of::<Tile>()) as u128)
    }

    fn summary(&mut self) -> Result<Summary>;

    fn picture(&mut self, viewport: Viewport) -> Result<Picture>;

    fn population(&mut self) -> Result<u128> {
        Ok(self.summary()?.population)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.summary()?.bounds)
    }

    /// A hash of the cells, for comparing with others from the same engine.
    fn fingerprint(&mut self) -> Result<u64> {
        Ok(self.summary()?.digest.bits())
    }

    /// Replaces the board's cells with a soup. On `cpu` and `gpu`, that may reach beyond the board.
    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        sow_by_bands(self, soup)
    }

    /// Does now what would otherwise delay the first step of a run of this length.
    fn prepare(&mut self, _generations: u128) -> Result<()> {
        Ok(())
    }

    /// The settings in use, as far as the engine has any.
    fn tuning(&self) -> Tuning {
        Tuning::default()
    }
}

fn sow_by_bands(engine: &mut (impl Engine + ?Sized), soup: &PlacedSoup) -> Result<()> {
    engine.clear()?;
    soup.rect.slices(SIDE).try_for_each(|slice| {
        engine.paint(&band_from(slice, 1, |_, x, y| soup.word(x, y)).collect::<Vec<_>>(), true)
    })
}

/// A deadline for work that nobody wants to interrupt.
pub fn far_future() -> Instant {
    Instant::now() + Duration::from_secs(3600)
}

pub fn advance_fully(engine: &mut dyn Engine, from: u128, generations: u128) -> Result<()> {
    let mut done = 0;
    while done < generations {
        done += engine.advance(from + done, generations - done, far_future())?;
    }
    Ok(())
}

/// What `advance` returns if it cannot go on. Generations that are done must be counted first, and
/// the next call meets the error again.
fn keep_progress(done: u128, error: Error) -> Result<u128> {
    if done > 0 { Ok(done) } else { Err(error) }
}

/// Settings that change how fast an engine is, and never what it computes.
/// What is left out is chosen from the hardware and the board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// Generations in one pass over the board, from 1 to [`MAX_DEPTH`].
    pub depth: Option<u32>,
    /// Rows that one GPU thread walks in a pass, from 8 to 4096.
    pub strip_rows: Option<u32>,
    /// The form of the GPU's step shader.
    pub kernel: Option<gpu::design::Design>,
    /// When the GPU times the values that the three settings above can take, if they are left out.
    pub tune: Tune,
    /// Pretends that the adapter's textures are at most this wide and high.
    pub texture_side: Option<u32>,
    /// The CPU engine's instruction set, from [`cpu::simd_levels`].
    pub simd: Option<fearless_simd::Level>,
    /// Computes regions in which nothing happens, too.
    pub never_sleep: bool,
    /// Makes `auto` change engine on the plane every few generations, at lengths drawn from this seed.
    pub switches_at_random: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum Tune {
    /// During a run that is long enough.
    #[default]
    WhenRepaid,
    /// Before the first generation.
    AtOnce,
    /// The guess for the adapter stays, and no earlier verdict is used.
    Never,
}

#[doc(hidden)]
pub const MAX_DEPTH: u32 = 8;

/// The most generations that one pass may do, given only the cells beyond the edges at its start.
/// Those evolve on their own during the pass, and must do so as the cells that they stand for.
fn deepest_pass(transition: &Transition, Field { rect, join }: Field) -> u32 {
    let keeps_in_step = match join {
        _ if transition.reach().is_some() => false,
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
fn pass_depth(full_depth: u32, generations: u128) -> u32 {
    if generations >= full_depth.into() { full_depth } else { 1 << generations.ilog2() }
}
