//! Holding each kernel against the CPU engine on a small soup, before it is trusted with a board.
//!
//! A driver can compile a correct shader wrongly, and nothing else would notice. A kernel that has
//! passed is remembered for its adapter and driver, and one that has failed is tried again next time.

use super::board::Board;
use super::gates::RuleCode;
use super::kernels::Kernels;
use super::layout::TEXEL_CELLS;
use super::pace::Pace;
use super::plan::Plan;
use super::shaders::{self, Ends, Variant};
use super::sleep::Sleep;
use super::wide::WideStepper;
use super::{Stepper, soup, summary, transfer};
use crate::engine::cpu::CpuEngine;
use crate::engine::{CellSource, Cells, Edit, Queries, Tuning, advance_fully, far_future};
use crate::error::{Error, Result};
use crate::pattern::soup::{Choice, PlacedSoup};
use crate::pattern::summary::Summary;
use crate::pattern::tile::{SIDE, band_from};
use crate::rule::Transition;
use crate::rule::range::RangeTest;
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
pub struct Subject {
    pub gpu: Arc<Gpu>,
    pub transition: Arc<Transition>,
    pub rule: RuleCode,
    pub field: Field,
}

impl Subject {
    pub fn step_source(&self, variant: Variant) -> String {
        shaders::step(&self.rule, Ends::of(self.field), variant)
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

    /// Runs `check` unless the kernel has passed before. It says whether the GPU and the CPU agreed.
    fn check(&self, label: &str, source: &str, check: impl Fn() -> Result<bool>) -> Result<()> {
        if self.has_passed(source) {
            return Ok(());
        }
        if !check()? {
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
    cpu: CpuEngine,
}

impl Pair {
    fn new(
        Subject { gpu, transition, field, .. }: &Subject,
        [width, height]: [u64; 2],
    ) -> Result<Self> {
        let field = field.sample(width, height);
        let tuning = Tuning { never_sleep: true, ..Tuning::default() };
        Ok(Self {
            board: Board::new(Arc::clone(gpu), field, transition.planes(), tuning)?,
            cpu: CpuEngine::new(
                &Context::default(),
                Arc::clone(transition),
                field,
                true,
                NonZero::new(1),
                tuning,
            )?,
        })
    }

    /// Fills both boards with stripes of many densities, sprinkled with the rule's other states. Some rows
    /// stay empty, so that whole workgroups sleep.
    fn populate(&mut self, transition: &Transition) -> Result<()> {
        const STRIPES: u32 = 12;
        const MOST_OTHER_STATES: usize = 6;
        let whole = self.board.layout.board();
        let mut paint = |rect: Rect, share: u32, state: u8| {
            let soup = test_soup(rect, Choice::Below(share), state);
            let word = |plane: usize, x, y| soup.word(x, y) * u64::from(state.max(1) >> plane & 1);
            rect.slices(SIDE).try_for_each(|slice| {
                let band: Vec<_> = band_from(slice, transition.planes(), word).collect();
                self.cpu.edit(Edit::to_state(state), CellSource::Band(&band))
            })
        };
        let stripes = whole.columns(whole.width.div_ceil(STRIPES.into()) as i64);
        for (stripe, step) in stripes.zip((1..STRIPES).cycle().skip(4)) {
            paint(stripe, u32::MAX / STRIPES * step, 1)?;
        }
        let other_states = (2..transition.states()).rev();
        let stride = other_states.len().div_ceil(MOST_OTHER_STATES).max(1);
        for state in other_states.step_by(stride) {
            paint(whole, u32::MAX / 16, state as u8)?;
        }
        let rows = (2 * whole.height).div_ceil(5);
        paint(Rect::new(whole.x, whole.y + rows as i64, whole.width, rows), u32::MAX, 0)?;
        self.cpu.read(whole, &mut |band| transfer::paint(&self.board, band, true))
    }

    /// Compares the cells, and also what the GPU makes of them in a summary.
    fn agrees(&mut self) -> Result<bool> {
        let (wanted, mut read) = (self.cpu.summary()?, Summary::default());
        transfer::read(&self.board, self.board.layout.board(), &mut |band| {
            read.add_band(band);
            Ok(())
        })?;
        let mut pace = Pace::new(self.board.gpu.adapter().kind);
        Ok(read == wanted
            && summary::summary(&self.board)? == wanted
            && summary::population(&self.board, &mut pace)? == wanted.population)
    }
}

fn test_soup(rect: Rect, choice: Choice, seed: u8) -> PlacedSoup {
    PlacedSoup { rect, keys: [0x243F_6A88, 0x85A3_08D3, 0x1319_8A2E, seed.into()], choice }
}

/// Checks the shaders that make a soup and sum a board up.
pub fn check_soup_and_summary(subject: &Subject) -> Result<()> {
    let planes = subject.rule.planes;
    let sources = shaders::soup(planes) + &shaders::summary(planes, true);
    subject.check("soup or summary", &sources, || {
        let mut pair = Pair::new(subject, [300, 70])?;
        let Rect { x, y, .. } = pair.board.layout.board();
        for choice in [Choice::Below(0x6543_2100), Choice::Before([77, 21])] {
            let soup = test_soup(Rect::new(x + 5, y + 3, 290, 60), choice, 0);
            soup::fill(&pair.board, Some(&soup))?;
            pair.cpu.fill_soup(&soup)?;
            if !pair.agrees()? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

/// Compiles a variant of the step, and checks it.
pub fn checked_step(
    subject: &Subject,
    variant: Variant,
    source: &str,
) -> Result<wgpu::ComputePipeline> {
    /// The first watched pass computes everything, and the later ones go by its record.
    const PASSES: u32 = 3;
    let pipeline = subject.gpu.compute_pipeline("step", source)?;
    let Variant { design, depth, watched, starts_odd } = variant;
    let ends = Ends::of(subject.field);
    subject.check("step", source, || {
        // So wide that some workgroups touch no edge, which takes them through a loop of their own.
        let width = u64::from((2 * design.threads + 8) * TEXEL_CELLS);
        let width = if ends == Ends::Joined { width } else { width - 38 };
        let mut pair = Pair::new(subject, [width, 100])?;
        pair.populate(&subject.transition)?;
        let plan = Plan { design, depth, strip_rows: 18 };
        let mut sleep = Sleep::new(&pair.board, plan, watched);
        let mut kernels = Kernels::new(&pair.board, ends)?;
        kernels.bind(&pair.board, &sleep, variant, pipeline.clone());
        for _ in 0..PASSES {
            let board = &mut pair.board;
            sleep.before_pass(board)?;
            let (groups, source) = (0..plan.groups(&board.layout), [board.current].into_iter());
            board.wait(kernels.submit(board, (plan, variant), groups, source))?;
            board.current = 1 - board.current;
            sleep.after_passes(1);
            advance_fully(&mut pair.cpu, starts_odd.into(), depth.into())?;
            if !pair.agrees()? {
                return Ok(false);
            }
        }
        Ok(true)
    })?;
    Ok(pipeline)
}

/// Checks the shaders of a rule with a wide neighbourhood.
pub fn check_wide(subject: &Subject, reach: &RangeTest) -> Result<()> {
    let sources = shaders::marks(&subject.rule) + &shaders::count(&subject.rule);
    // The range and the thresholds are not in the sources.
    subject.check("counting", &format!("{sources}{reach:?}"), || {
        let least = 2 * u64::from(reach.range) + 2;
        let mut pair = Pair::new(subject, [least.max(602), least.max(80)])?;
        pair.populate(&subject.transition)?;
        let mut stepper = WideStepper::new(&pair.board, reach, &subject.rule)?;
        stepper.advance(&mut pair.board, 0, &mut 1, far_future())?;
        advance_fully(&mut pair.cpu, 0, 1)?;
        pair.agrees()
    })
}
