//! Comparing each kernel with the CPU engine on a small soup, before it is trusted with a board.
//!
//! A driver can compile a correct shader wrongly, and nothing else would notice. A kernel that has
//! passed is remembered for its adapter and driver, and one that has failed is tried again next time.

use super::board::Board;
use super::chunk_program::ChunkProgram;
use super::chunks::ChunkStepper;
use super::edit::EditPass;
use super::kernels::Kernels;
use super::layout::TEXEL_CELLS;
use super::plan::KernelPlan;
use super::rule_code::RuleCode;
use super::shaders::{self, EdgeMode, Variant};
use super::sleep::Sleep;
use super::summary::SummaryPass;
use super::{soup, transfer};
use crate::engine::cpu::CpuEngine;
use crate::engine::{CellSource, Cells, Edit, Queries, Tuning, advance_fully, far_future};
use crate::error::{Error, Result};
use crate::pattern::soup::{Choice, PlacedSoup};
use crate::pattern::summary::Summary;
use crate::pattern::tile::{SIDE, Tile, band_from, planes_for};
use crate::rule::Transition;
use crate::runtime::Context;
use crate::runtime::cache::{self, Record, stable_hash};
use crate::runtime::device::Gpu;
use crate::space::{Field, Rect};
use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Arc;

/// The hashes of the kernels that have passed.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Passed(BTreeSet<u64>);

impl Record for Passed {
    const NAME: &str = "checked";
}

/// The device, rule and board that kernels are made for.
pub struct KernelTarget {
    pub gpu: Arc<Gpu>,
    pub transition: Arc<Transition>,
    pub rule: RuleCode,
    pub field: Field,
}

impl KernelTarget {
    pub fn step_source(&self, variant: Variant) -> String {
        shaders::step(&self.rule, EdgeMode::of(self.field), variant)
    }

    pub fn has_passed(&self, source: &str) -> bool {
        cache::load::<Passed>(self.cache_key()).0.contains(&self.kernel_hash(source))
    }

    fn cache_key(&self) -> impl std::hash::Hash {
        (self.gpu.identity(), &self.rule.source)
    }

    fn kernel_hash(&self, source: &str) -> u64 {
        stable_hash((source, self.field.sample(1000, 1000).join))
    }

    /// Runs `check` unless the kernel has passed before. `check` says whether the GPU and the CPU agreed.
    async fn check(
        &self,
        label: &str,
        source: &str,
        check: impl Future<Output = Result<bool>>,
    ) -> Result<()> {
        if self.has_passed(source) {
            return Ok(());
        }
        if !self.gpu.checked(check).await? {
            return Err(Error::device(format_args!(
                "{} failed its self-check: its {label} shader gives wrong cells under {}. A newer \
                 driver may help",
                self.gpu.adapter().name,
                self.transition.name
            )));
        }
        log::debug!("the {label} shader has passed its self-check");
        cache::update(self.cache_key(), |Passed(all)| _ = all.insert(self.kernel_hash(source)));
        Ok(())
    }
}

/// One small board on both engines.
struct Pair {
    board: Board,
    edits: EditPass,
    summaries: SummaryPass,
    cpu: CpuEngine,
}

impl Pair {
    async fn new(target: &KernelTarget, [width, height]: [u64; 2]) -> Result<Self> {
        let (rule, field) = (Arc::clone(&target.transition), target.field.sample(width, height));
        let tuning = Tuning { never_sleep: true, ..Tuning::default() };
        let board = Board::new(Arc::clone(&target.gpu), field, rule.planes(), tuning).await?;
        let cpu = CpuEngine::new(&Context::default(), rule, field, true, NonZero::new(1), tuning)?;
        Ok(Self { edits: EditPass::default(), summaries: SummaryPass::new(&board), board, cpu })
    }

    /// Fills both boards with stripes of many densities, sprinkled with the rule's other states. Some rows
    /// stay empty, so that whole workgroups sleep.
    async fn populate(&mut self, transition: &Transition) -> Result<()> {
        const STRIPES: u32 = 12;
        const MAX_OTHER_STATES: usize = 6;
        let whole = self.board.layout.board();
        let mut scatter = |rect: Rect, share: u32, state: u8| {
            random_bands(rect, share, state)
                .try_for_each(|band| self.cpu.edit(Edit::to_state(state), CellSource::Band(&band)))
        };
        let stripes = whole.columns(whole.width.div_ceil(STRIPES.into()) as i64);
        for (stripe, step) in stripes.zip((1..STRIPES).cycle().skip(4)) {
            scatter(stripe, u32::MAX / STRIPES * step, 1)?;
        }
        let other_states = (2..transition.states()).rev();
        let stride = other_states.len().div_ceil(MAX_OTHER_STATES).max(1);
        for state in other_states.step_by(stride) {
            scatter(whole, u32::MAX / 16, state as u8)?;
        }
        let rows = (2 * whole.height).div_ceil(5);
        scatter(Rect::new(whole.x, whole.y + rows as i64, whole.width, rows), u32::MAX, 0)?;
        let mut bands = Vec::new();
        self.cpu.read(whole, &mut |band| {
            bands.push(band.to_vec());
            Ok(())
        })?;
        for band in bands {
            self.edits.apply(&self.board, Edit::Draw, &band).await?;
        }
        Ok(())
    }

    /// Compares the cells of the two boards, and also their summaries.
    async fn agrees(&mut self) -> Result<bool> {
        let (wanted, mut read) = (self.cpu.summary()?, Summary::default());
        let mut sink = |band: &[Tile]| {
            read.add_band(band);
            Ok(())
        };
        transfer::read(&self.board, self.board.layout.board(), &mut sink).await?;
        Ok(read == wanted
            && self.summaries.summary(&self.board).await? == wanted
            && self.summaries.population(&self.board).await? == wanted.population)
    }
}

/// The bands of an edit that gives `state` to random cells of `rect`. `share` is their density times 2^32.
fn random_bands(rect: Rect, share: u32, state: u8) -> impl Iterator<Item = Vec<Tile>> {
    let (soup, state) = (test_soup(rect, Choice::Below(share), state), state.max(1));
    let word = move |plane: usize, x, y| soup.word(x, y) * u64::from(state >> plane & 1);
    rect.slices(SIDE).map(move |slice| band_from(slice, planes_for(state), word).collect())
}

fn test_soup(rect: Rect, choice: Choice, seed: u8) -> PlacedSoup {
    PlacedSoup { rect, keys: [0x243F_6A88, 0x85A3_08D3, 0x1319_8A2E, seed.into()], choice }
}

/// Checks the shaders that make a soup and a summary.
pub async fn check_soup_and_summary(target: &KernelTarget) -> Result<()> {
    let planes = target.rule.planes;
    let sources = shaders::soup(planes) + &shaders::summary(planes, true);
    let agrees = async {
        let mut pair = Pair::new(target, [300, 70]).await?;
        let Rect { x, y, .. } = pair.board.layout.board();
        for choice in [Choice::Below(0x6543_2100), Choice::Before([77, 21])] {
            let soup = test_soup(Rect::new(x + 5, y + 3, 290, 60), choice, 0);
            soup::fill_soup(&pair.board, Some(&soup)).await?;
            pair.cpu.fill_soup(&soup)?;
            if !pair.agrees().await? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    target.check("soup or summary", &sources, agrees).await
}

/// Checks the shader that draws and erases. Each edit falls partly on the cells of those before it.
pub async fn check_edit(target: &KernelTarget) -> Result<()> {
    let agrees = async {
        let mut pair = Pair::new(target, [300, 70]).await?;
        let Rect { x, y, .. } = pair.board.layout.board();
        let highest_state = (target.transition.states() - 1) as u8;
        for (left, state) in [(0, highest_state), (131, 1), (70, 0)] {
            let edit = Edit::to_state(state);
            for band in random_bands(Rect::new(x + left, y + 3, 169, 60), u32::MAX / 2, state) {
                pair.edits.apply(&pair.board, edit, &band).await?;
                pair.cpu.edit(edit, CellSource::Band(&band))?;
            }
        }
        pair.agrees().await
    };
    target.check("edit", &shaders::edit(target.rule.planes), agrees).await
}

/// Compiles a variant of the step, and checks it.
pub async fn checked_step(
    target: &KernelTarget,
    variant: Variant,
    source: &str,
) -> Result<wgpu::ComputePipeline> {
    /// The first tracked pass computes everything, and the later ones use its record of changes.
    const PASSES: u32 = 3;
    let pipeline = target.gpu.compute_pipeline("step", source).await?;
    let Variant { design, depth, tracked, starts_odd } = variant;
    let edges = EdgeMode::of(target.field);
    let agrees = async {
        // The board is so wide that some workgroups touch no edge, since those run another loop.
        let width = u64::from((2 * design.threads + 8) * TEXEL_CELLS);
        let width = if edges == EdgeMode::AlignedTorus { width } else { width - 38 };
        let mut pair = Pair::new(target, [width, 100]).await?;
        pair.populate(&target.transition).await?;
        let plan = KernelPlan { design, depth, strip_rows: 18 };
        let mut sleep = Sleep::new(&pair.board, plan, tracked);
        let mut kernels = Kernels::new(&pair.board, edges).await?;
        kernels.bind(&pair.board, &sleep, variant, pipeline.clone());
        for _ in 0..PASSES {
            let board = &mut pair.board;
            sleep.before_pass(board).await?;
            let (groups, source) = (0..plan.groups(&board.layout), [board.current].into_iter());
            kernels.submit(board, (plan, variant), groups, source).await?;
            board.current = 1 - board.current;
            sleep.after_passes(1);
            advance_fully(&mut pair.cpu, starts_odd.into(), depth.into())?;
            if !pair.agrees().await? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    target.check("step", source, agrees).await?;
    Ok(pipeline)
}

/// Checks the shaders of a wide rule or of a decision graph.
pub async fn check_chunks(target: &KernelTarget, program: &ChunkProgram) -> Result<()> {
    let agrees = async {
        let least = 2 * u64::from(program.range) + 2;
        let mut pair = Pair::new(target, [least.max(602), least.max(80)]).await?;
        pair.populate(&target.transition).await?;
        let (mut stepper, generations) =
            (ChunkStepper::new(&pair.board, program).await?, program.steps.len() as u128);
        stepper.advance(&mut pair.board, 0, &mut generations.clone(), far_future()).await?;
        advance_fully(&mut pair.cpu, 0, generations)?;
        pair.agrees().await
    };
    // Much of such a rule reaches the shaders in buffers, so the whole program is the cache's key.
    let label = if program.count.is_some() { "counting" } else { "rule table" };
    target.check(label, &stable_hash(program).to_string(), agrees).await
}
