//! The GPU engine, in which compute shaders advance a board that never leaves the device.
//!
//! A board is two textures. A *texel* is one element of a texture, and holds one bit of each of 128 cells
//! in a row (`layout.rs`). A *pass* reads the *current* texture and writes the other, some generations
//! later, and then the two swap roles. The number of generations is the pass's *depth*. A pass is cut into
//! *batches* of workgroups, so that no submission keeps the GPU for long (`batch.rs`).
//!
//! A *kernel* is a compiled shader that is bound to a board. A *stepper* submits the passes: `block.rs` for
//! rules on the 3x3 block, and `range.rs` for rules that count a wider neighbourhood. Every kernel is first
//! compared with the CPU engine (`self_check.rs`), and a long run times the forms that a pass can take
//! (`tuner.rs`).
//!
//! [`AsyncGpuEngine`] does all of this without blocking. [`GpuEngine`] is a shell that waits for it.

mod async_engine;
mod batch;
mod block;
mod board;
mod chunk_program;
mod chunks;
mod compiler;
pub mod design;
mod edit;
mod kernels;
pub mod layout;
mod picture;
mod plan;
mod range_code;
mod rule_code;
#[cfg(feature = "test-hooks")]
pub mod sample_shaders;
mod search;
mod self_check;
pub mod shaders;
mod sleep;
mod soup;
mod summary;
#[cfg(test)]
mod tests;
pub mod transfer;
mod tuner;

pub use rule_code::RuleCode;

use super::picture::{Picture, Viewport};
use super::{CellSource, Cells, Edit, Engine, Info, Queries, Stepping, Tuning};
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::BandSink;
use crate::pattern::tree::{Root, Store};
use crate::rule::Transition;
use crate::runtime::device::{Gpu, block_on};
use crate::space::{Field, Rect};
use async_engine::AsyncGpuEngine;
use std::sync::Arc;
use web_time::Instant;

pub struct GpuEngine(pub AsyncGpuEngine);

impl GpuEngine {
    pub fn new(
        gpu: Arc<Gpu>,
        transition: Arc<Transition>,
        field: Field,
        tuning: Tuning,
    ) -> Result<Self> {
        block_on(AsyncGpuEngine::new(gpu, transition, field, tuning)).map(Self)
    }
}

impl Engine for GpuEngine {
    fn info(&self) -> Info<'_> {
        self.0.info()
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for GpuEngine {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        block_on(self.0.advance(from, generations, deadline))
    }

    fn has_settled(&self) -> bool {
        self.0.has_settled()
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        block_on(self.0.prepare(generations))
    }
}

impl Cells for GpuEngine {
    fn clear(&mut self) -> Result<()> {
        block_on(self.0.overwrite(None))
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        block_on(self.0.overwrite(Some(soup)))
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        cells.for_each_band(|band| block_on(self.0.edit(edit, band)))
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        block_on(self.0.read(region, sink))
    }
}

impl Queries for GpuEngine {
    fn summary(&mut self) -> Result<Summary> {
        block_on(self.0.summary())
    }

    fn population(&mut self) -> Result<u128> {
        block_on(self.0.population())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.summary()?.bounds)
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        block_on(self.0.picture(viewport))
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        None
    }
}
