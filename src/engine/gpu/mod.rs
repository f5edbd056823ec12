//! The GPU engine: a compute shader ping-pongs two textures of packed cells.

mod board;
mod gates;
mod kernels;
pub mod layout;
mod pace;
mod picture;
mod shaders;
mod sleep;
mod soup;
mod step;
mod strips;
mod summary;
pub mod transfer;
mod tuner;
mod wide;

use super::picture::{Picture, Viewport};
use super::{Engine, EngineKind, Tuning};
use crate::device::{Adapter, Gpu};
use crate::error::Result;
#[cfg(feature = "mpi")]
use crate::pattern::bitmap::Bitmap;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::rule::Transition;
use crate::rule::circuit::{Effort, Lowering};
use crate::space::{Field, Rect};
use board::Board;
use gates::RuleCode;
use pace::Pace;
use picture::Photographer;
use std::sync::Arc;
use std::time::Instant;

/// The PCI vendor whose GPUs have an instruction for every gate of three inputs.
const NVIDIA: u32 = 0x10DE;

/// Advances a board: `step.rs` for rules of range 1, and `wide.rs` for the others.
trait Stepper: Send {
    fn advance(
        &mut self,
        board: &mut Board,
        from: u128,
        generations: u128,
        deadline: Instant,
    ) -> Result<u128>;

    /// Must follow any change to the board that is not a pass.
    fn board_was_edited(&mut self);

    fn has_settled(&self) -> bool {
        false
    }

    /// Compiles the kernels that a run of this length uses.
    fn prepare(&mut self, _board: &Board, _generations: u128) -> Result<()> {
        Ok(())
    }

    fn tuning(&self) -> Tuning {
        Tuning::default()
    }
}

pub struct GpuEngine {
    board: Board,
    stepper: Box<dyn Stepper>,
    photographer: Option<Photographer>,
    counting_pace: Pace,
}

impl GpuEngine {
    pub fn new(
        gpu: Arc<Gpu>,
        transition: Arc<Transition>,
        field: Field,
        tuning: Tuning,
    ) -> Result<Self> {
        let counting_pace = Pace::new(gpu.adapter().kind);
        let fuses_gates = tuning.fuses_gates.unwrap_or(gpu.device.adapter_info().vendor == NVIDIA);
        let board = Board::new(gpu, field, transition.planes(), tuning)?;
        let lowering =
            Lowering { transition: &transition, effort: Effort::for_area(field.rect.area()) };
        let rule = RuleCode::new(lowering, fuses_gates);
        let stepper: Box<dyn Stepper> = match transition.reach() {
            Some(reach) => Box::new(wide::WideStepper::new(&board, reach, &rule)),
            None => Box::new(step::BlockStepper::new(&board, &transition, rule, field, tuning)?),
        };
        board.gpu.check()?;
        Ok(Self { board, stepper, photographer: None, counting_pace })
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn adapter(&self) -> Option<&Adapter> {
        Some(self.board.gpu.adapter())
    }

    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        self.stepper.advance(&mut self.board, from, generations, deadline)
    }

    fn has_settled(&self) -> bool {
        self.stepper.has_settled()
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

    #[cfg(feature = "mpi")]
    fn read_rows(&mut self, rows: Rect, texels: &mut Bitmap) -> Result<()> {
        transfer::download_texels(&self.board, rows, texels)
    }

    #[cfg(feature = "mpi")]
    fn write_rows(&mut self, rows: Rect, texels: &mut Bitmap) -> Result<()> {
        self.stepper.board_was_edited();
        transfer::upload_texels(&self.board, rows, texels);
        self.board.gpu.check()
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
