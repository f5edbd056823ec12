//! The engines, which hold a board and advance it. All give the same cells.
//!
//! `gpu` and `cpu` are the *dense* engines, which keep a bit for every cell of a finite board. `sparse`
//! keeps only the live cells, `hashlife` keeps a quadtree, and `reference` is the plain one that the
//! tests hold the others against.
//!
//! Five *wrappers* are engines made of other engines. `small` spares a small pattern the start of any
//! other, `growing` runs an infinite grid on finite
//! boards, `adaptive` changes between that and `hashlife`, `failover` replaces a GPU that fails, and
//! `skipping` jumps over the cycles of a finite board.
//!
//! The interface has three parts: [`Stepping`], [`Cells`] and [`Queries`]. None of their methods has a
//! default, so a wrapper does not compile until it deals with each.

pub mod adaptive;
pub mod cpu;
pub mod failover;
pub mod gpu;
pub mod growing;
pub mod hashlife;
mod kind;
pub mod picture;
pub mod reference;
pub mod skipping;
pub mod small;
mod source;
pub mod sparse;
mod tuning;

pub use crate::pattern::tile::Edit;
pub use kind::EngineKind;
pub use source::CellSource;
pub use tuning::{MAX_DEPTH, Tune, Tuning};

use crate::error::{Error, Result};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::BandSink;
use crate::pattern::tree::{Root, Store};
use crate::runtime::device::Adapter;
use crate::space::Rect;
use picture::{Picture, Viewport};
use std::any::Any;
use tuning::{deepest_pass, pass_depth};
use web_time::{Duration, Instant};

/// A board, which starts empty.
pub trait Engine: Stepping + Cells + Any + Send {
    fn info(&self) -> Info<'_>;

    /// What answers questions about the board. A wrapper may hand out the engine that it runs.
    fn queries(&mut self) -> &mut dyn Queries;

    /// A hash of the cells, for comparing with others of this engine. A vast pattern has none. The digest serves
    /// any engine, even a wrapper that changes its engine between two hashes.
    fn fingerprint(&mut self) -> Result<Option<u64>> {
        self.queries().digest_bits()
    }
}

#[cfg(feature = "mpi")]
impl dyn Engine {
    /// The engine as its own type, for a shortcut that only that type has. A wrapper is never looked into.
    pub fn downcast<T: Engine>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

/// What is at work on a board at the moment.
pub struct Info<'a> {
    pub kind: EngineKind,
    pub adapter: Option<&'a Adapter>,
    /// The settings in use, as far as the engine has any.
    pub tuning: Tuning,
}

impl Info<'_> {
    /// An engine that has neither an adapter nor settings.
    fn of(kind: EngineKind) -> Self {
        Self { kind, adapter: None, tuning: Tuning::default() }
    }
}

/// Advancing the board.
pub trait Stepping {
    /// Advances from generation `from` by up to `generations`, stops soon after `deadline`, and
    /// returns how many it did.
    ///
    /// That may be none. The engine then keeps the part that it has computed, out of sight, so that
    /// calling again always gets there in the end.
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128>;

    /// Whether the board is known to repeat for ever, with a period of at most [`MAX_DEPTH`].
    fn has_settled(&self) -> bool;

    /// Does now what would otherwise delay the first step of a run of this length.
    fn prepare(&mut self, generations: u128) -> Result<()>;
}

/// Writing and reading cells. Each call is complete when it returns.
pub trait Cells {
    fn clear(&mut self) -> Result<()>;

    /// Replaces the board's cells with a soup. On `cpu` and `gpu`, the soup may reach beyond the board.
    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()>;

    /// Draws or erases cells. They must lie on the board, and be in the rule's states.
    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()>;

    /// Streams the cells of `region`, which lies on the board, as bands of aligned tiles.
    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()>;
}

/// Questions about the board that an engine answers without handing over its cells.
pub trait Queries {
    fn summary(&mut self) -> Result<Summary>;

    fn population(&mut self) -> Result<u128>;

    fn bounds(&mut self) -> Result<Option<Rect>>;

    fn picture(&mut self, viewport: Viewport) -> Result<Picture>;

    /// The cells as a quadtree, if that is how the engine holds them.
    fn quadtree(&mut self) -> Option<(&Store, Root)>;
}

impl dyn Queries + '_ {
    fn digest_bits(&mut self) -> Result<Option<u64>> {
        Ok(self.summary()?.digest().map(|digest| digest.bits()))
    }
}

/// Makes a soup on the host, for an engine that has no faster way.
fn fill_soup_by_bands(engine: &mut impl Cells, soup: &PlacedSoup) -> Result<()> {
    engine.clear()?;
    engine.edit(Edit::Draw, CellSource::stream(|sink| soup.stream(sink)))
}

/// A deadline for work that nobody wants to interrupt.
pub fn far_future() -> Instant {
    Instant::now() + Duration::from_secs(3600)
}

pub fn advance_fully(engine: &mut dyn Stepping, from: u128, generations: u128) -> Result<()> {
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
