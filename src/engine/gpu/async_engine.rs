//! The operations on a GPU board as futures, and what happens to the board when one of them fails.

use super::block::BlockStepper;
use super::board::Board;
use super::chunk_program::ChunkProgram;
use super::chunks::ChunkStepper;
use super::edit::EditPass;
use super::picture::PicturePass;
use super::rule_code::RuleCode;
use super::self_check::{self, KernelTarget};
use super::summary::SummaryPass;
use super::{soup, transfer};
use crate::engine::picture::{Picture, Viewport};
use crate::engine::{Edit, EngineKind, Info, Tuning};
use crate::error::{Error, Result};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Kind, Transition};
use crate::runtime::device::Gpu;
use crate::space::{Field, Rect};
use std::sync::Arc;
use web_time::Instant;

enum Stepper {
    Block(Box<BlockStepper>),
    Chunks(Box<ChunkStepper>),
}

/// A board on the GPU whose methods never block. They mean what those of [`Engine`](crate::engine::Engine)
/// do. A future that changes the board must be polled to its end, or the generation is unknown.
pub struct AsyncGpuEngine {
    board: Board,
    stepper: Stepper,
    edits: EditPass,
    summaries: SummaryPass,
    pictures: Option<PicturePass>,
    /// An error that the next `advance` returns, because the last one had generations to report.
    postponed: Option<Error>,
    /// The error after which the cells belong to no known generation. Every later operation returns it.
    failure: Option<Error>,
}

impl AsyncGpuEngine {
    pub async fn new(
        gpu: Arc<Gpu>,
        transition: Arc<Transition>,
        field: Field,
        tuning: Tuning,
    ) -> Result<Self> {
        gpu.checked(async {
            let board = Board::new(Arc::clone(&gpu), field, transition.planes(), tuning).await?;
            let effort = Effort::for_area(field.rect.area()).max(Effort::Quick);
            let rule = RuleCode::new(Lowering { transition: &transition, effort });
            let target = KernelTarget { gpu: Arc::clone(&gpu), transition, rule, field };
            self_check::check_soup_and_summary(&target).await?;
            self_check::check_edit(&target).await?;
            let program = match target.transition.kind() {
                Kind::Block(_) => None,
                Kind::Range(test) => Some(ChunkProgram::of_range(test, &target.rule)?),
                Kind::Graph(rule) => Some(ChunkProgram::of_graph(rule.graph(), &target.rule)),
            };
            let stepper = match program {
                Some(program) => {
                    self_check::check_chunks(&target, &program).await?;
                    Stepper::Chunks(ChunkStepper::new(&board, &program).await?.into())
                }
                None => Stepper::Block(BlockStepper::new(&board, target, tuning).await?.into()),
            };
            Ok(Self {
                summaries: SummaryPass::new(&board),
                board,
                stepper,
                edits: EditPass::default(),
                pictures: None,
                postponed: None,
                failure: None,
            })
        })
        .await
    }

    pub fn info(&self) -> Info<'_> {
        let tuning = match &self.stepper {
            Stepper::Block(stepper) => stepper.tuning(),
            Stepper::Chunks(_) => Tuning::default(),
        };
        Info { kind: EngineKind::Gpu, adapter: Some(self.board.gpu.adapter()), tuning }
    }

    pub fn has_settled(&self) -> bool {
        matches!(&self.stepper, Stepper::Block(stepper) if stepper.has_settled())
    }

    pub async fn prepare(&mut self, generations: u128) -> Result<()> {
        self.run(async |Self { stepper, board, .. }| match stepper {
            Stepper::Block(stepper) => stepper.prepare(board, generations).await,
            Stepper::Chunks(stepper) => stepper.prepare(board).await,
        })
        .await
    }

    pub async fn advance(
        &mut self,
        from: u128,
        generations: u128,
        deadline: Instant,
    ) -> Result<u128> {
        self.failure.clone().or_else(|| self.postponed.take()).map_or(Ok(()), Err)?;
        // A stepper takes each pass off `left` as it submits it, so the pass is counted even after an error.
        let mut left = generations;
        let outcome = self.run(async |Self { stepper, board, .. }| match stepper {
            Stepper::Block(stepper) => stepper.advance(board, from, &mut left, deadline).await,
            Stepper::Chunks(stepper) => stepper.advance(board, from, &mut left, deadline).await,
        });
        if let Err(error) = outcome.await {
            // The count is right only if every pass that was submitted has run.
            if self.board.gpu.checked(self.board.confirm()).await.is_err() {
                return Err(self.fail_for_good(error));
            }
            self.restart_pass();
            if left == generations {
                return Err(error);
            }
            self.postponed = Some(error);
        }
        Ok(generations - left)
    }

    /// Replaces every cell with those of a soup, or with dead ones.
    pub async fn overwrite(&mut self, soup: Option<&PlacedSoup>) -> Result<()> {
        self.change(async |this| soup::fill_soup(&this.board, soup).await).await
    }

    pub async fn edit(&mut self, edit: Edit, band: &[Tile]) -> Result<()> {
        self.change(async |this| this.edits.apply(&this.board, edit, band).await).await
    }

    pub async fn read(&mut self, region: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.run(async |this| transfer::read(&this.board, region, sink).await).await
    }

    /// Copies `rows`, which are as wide as the board, into a bitmap of whole texels. The cells stay in
    /// a texel's order, since converting them would take the host longer than the copy does.
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub async fn read_rows(&mut self, rows: Rect, texels: &mut Bitmap) -> Result<()> {
        self.run(async |this| transfer::download_texels(&this.board, rows, texels).await).await
    }

    /// The reverse of [`read_rows`](Self::read_rows).
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub async fn write_rows(&mut self, rows: Rect, texels: &Bitmap) -> Result<()> {
        self.change(async |this| {
            transfer::upload_texels(&this.board, rows, texels);
            Ok(())
        })
        .await
    }

    pub async fn population(&mut self) -> Result<u128> {
        self.run(async |this| this.summaries.population(&this.board).await).await
    }

    pub async fn summary(&mut self) -> Result<Summary> {
        self.run(async |this| this.summaries.summary(&this.board).await).await
    }

    pub async fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.run(async |Self { pictures, board, .. }| {
            pictures.get_or_insert_with(|| PicturePass::new(board)).draw(board, viewport).await
        })
        .await
    }

    /// Runs an operation unless the board has failed, and catches the errors that it causes on the device.
    async fn run<T>(&mut self, operation: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        Arc::clone(&self.board.gpu).checked(operation(self)).await
    }

    /// Runs an operation that writes cells. If it fails it may be half done, so the board fails too.
    async fn change(&mut self, operation: impl AsyncFnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.restart_pass();
        self.run(operation).await.map_err(|error| self.fail_for_good(error))
    }

    /// Makes the stepper forget a pass that is partly done, and all that it knows of the cells.
    fn restart_pass(&mut self) {
        match &mut self.stepper {
            Stepper::Block(stepper) => stepper.restart_pass(),
            Stepper::Chunks(stepper) => stepper.restart_pass(),
        }
    }

    fn fail_for_good(&mut self, error: Error) -> Error {
        // The error becomes a device failure whatever its cause was, since only another engine can help.
        self.failure.get_or_insert_with(|| Error::device(error)).clone()
    }
}
