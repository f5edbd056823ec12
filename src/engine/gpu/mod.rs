//! The GPU engine: a compute shader ping-pongs two textures of packed cells.

mod board;
mod compiler;
pub mod design;
mod gates;
mod kernels;
pub mod layout;
mod pace;
mod picture;
mod plan;
mod search;
mod self_check;
pub mod shaders;
mod sleep;
mod soup;
mod step;
mod summary;
pub mod transfer;
mod tuner;
mod wide;

use super::picture::{Picture, Viewport};
use super::{CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, Tuning};
use crate::error::{Error, Result};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::BandSink;
use crate::pattern::tree::{Root, Store};
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Kind, Transition};
use crate::runtime::device::Gpu;
use crate::space::{Field, Rect};
use board::Board;
use gates::RuleCode;
use pace::Pace;
use picture::Photographer;
use self_check::Subject;
use std::sync::Arc;
use std::time::Instant;

/// Advances a board: `step.rs` for rules of range 1, and `wide.rs` for the others.
trait Stepper: Send {
    /// Takes the generations of each pass off `left` as it submits the pass, so that they are counted even
    /// if it then fails.
    fn advance(
        &mut self,
        board: &mut Board,
        from: u128,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<()>;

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
    /// An error that waits for the next `advance`, since the last had generations to report.
    postponed: Option<Error>,
}

impl GpuEngine {
    pub fn new(
        gpu: Arc<Gpu>,
        transition: Arc<Transition>,
        field: Field,
        tuning: Tuning,
    ) -> Result<Self> {
        let counting_pace = Pace::new(gpu.adapter().kind);
        let board = Board::new(Arc::clone(&gpu), field, transition.planes(), tuning)?;
        let effort = Effort::for_area(field.rect.area());
        let rule = RuleCode::new(Lowering { transition: &transition, effort });
        let subject = Subject { gpu, transition, rule, field };
        self_check::check_soup_and_summary(&subject)?;
        let stepper: Box<dyn Stepper> = match subject.transition.kind() {
            Kind::Range(reach) => {
                self_check::check_wide(&subject, reach)?;
                Box::new(wide::WideStepper::new(&board, reach, &subject.rule)?)
            }
            Kind::Block(_) => Box::new(step::BlockStepper::new(&board, subject, tuning)?),
        };
        board.gpu.check()?;
        Ok(Self { board, stepper, photographer: None, counting_pace, postponed: None })
    }

    /// An edit that fails may be half done, so it leaves a board that cannot be read.
    fn change(&mut self, edit: impl FnOnce(&Board) -> Result<()>) -> Result<()> {
        self.stepper.board_was_edited();
        let (outcome, refusal) = self.board.gpu.catching(|| edit(&self.board));
        refusal.map_or(outcome, Err).map_err(|error| self.board.condemn(error))
    }

    /// Copies `rows`, which are as wide as the board, into a bitmap of whole texels. The cells stay in
    /// a texel's order, since converting them would take the host longer than all else.
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub fn read_rows(&mut self, rows: Rect, texels: &mut Bitmap) -> Result<()> {
        transfer::download_texels(&self.board, rows, texels)
    }

    /// The reverse of [`read_rows`](Self::read_rows).
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub fn write_rows(&mut self, rows: Rect, texels: &Bitmap) -> Result<()> {
        self.change(|board| {
            transfer::upload_texels(board, rows, texels);
            Ok(())
        })
    }
}

impl Engine for GpuEngine {
    fn info(&self) -> Info<'_> {
        Info {
            kind: EngineKind::Gpu,
            adapter: Some(self.board.gpu.adapter()),
            tuning: self.stepper.tuning(),
        }
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for GpuEngine {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        self.board.check()?;
        self.postponed.take().map_or(Ok(()), Err)?;
        let mut left = generations;
        if let Err(error) = self.stepper.advance(&mut self.board, from, &mut left, deadline) {
            // The count is right only if every pass that was submitted has run.
            if self.board.confirm().is_err() {
                return Err(self.board.condemn(error));
            }
            self.stepper.board_was_edited();
            if left == generations {
                return Err(error);
            }
            self.postponed = Some(error);
        }
        Ok(generations - left)
    }

    fn has_settled(&self) -> bool {
        self.stepper.has_settled()
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.stepper.prepare(&self.board, generations)
    }
}

impl Cells for GpuEngine {
    fn clear(&mut self) -> Result<()> {
        self.change(|board| soup::fill(board, None))
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.change(|board| soup::fill(board, Some(soup)))
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        cells.for_each_band(|band| {
            self.change(|board| transfer::paint(board, band, edit == Edit::Draw))
        })
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        transfer::read(&self.board, region, sink)
    }
}

impl Queries for GpuEngine {
    fn summary(&mut self) -> Result<Summary> {
        summary::summary(&self.board)
    }

    fn population(&mut self) -> Result<u128> {
        summary::population(&self.board, &mut self.counting_pace)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.summary()?.bounds)
    }

    fn fingerprint(&mut self) -> Result<u64> {
        Ok(self.summary()?.digest.bits())
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let photographer = self.photographer.get_or_insert_with(|| Photographer::new(&self.board));
        photographer.take(&self.board, viewport)
    }

    fn quadtree(&self) -> Option<(&Store, Root)> {
        None
    }
}
