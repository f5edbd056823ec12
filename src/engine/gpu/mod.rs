//! The GPU engine: a compute shader ping-pongs two textures of packed cells.

mod board;
mod gates;
mod kernels;
mod layout;
mod pace;
mod picture;
mod shaders;
mod sleep;
mod soup;
mod step;
mod strips;
mod summary;
mod transfer;

use super::picture::{Picture, Viewport};
use super::{Engine, Tuning};
use crate::device::Gpu;
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::rule::Transition;
use crate::space::{Edges, Rect, Size};
use board::Board;
use pace::Pace;
use picture::Photographer;
use std::sync::Arc;
use std::time::Instant;
use step::Stepper;

pub struct GpuEngine {
    board: Board,
    stepper: Stepper,
    photographer: Option<Photographer>,
    counting_pace: Pace,
}

impl GpuEngine {
    pub fn new(
        gpu: Arc<Gpu>,
        transition: Transition,
        size: Size,
        edges: Edges,
        tuning: Tuning,
    ) -> Result<Self> {
        let counting_pace = Pace::new(gpu.adapter().kind);
        let board = Board::new(gpu, size, tuning)?;
        let stepper = Stepper::new(&board, transition, edges, tuning);
        board.gpu.check()?;
        Ok(Self { board, stepper, photographer: None, counting_pace })
    }
}

impl Engine for GpuEngine {
    fn advance(&mut self, generations: u128, deadline: Instant) -> Result<u128> {
        self.stepper.advance(&mut self.board, generations, deadline)
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.stepper.prepare(&self.board, generations)
    }

    fn tuning(&self) -> Tuning {
        self.stepper.tuning()
    }

    fn clear(&mut self) -> Result<()> {
        self.stepper.board_was_edited();
        soup::fill(&self.board, None)
    }

    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.stepper.board_was_edited();
        soup::fill(&self.board, Some(soup))
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        self.stepper.board_was_edited();
        transfer::paint(&self.board, band, alive)
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        transfer::read(&self.board, region, sink)
    }

    fn summary(&mut self) -> Result<Summary> {
        summary::summary(&self.board)
    }

    fn population(&mut self) -> Result<u128> {
        summary::population(&self.board, &mut self.counting_pace)
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let photographer = self.photographer.get_or_insert_with(|| Photographer::new(&self.board));
        photographer.take(&self.board, viewport)
    }
}
