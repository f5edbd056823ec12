//! Advancing the board: passes of `shaders/step.wgsl`, in paced submissions.

use super::Stepper;
use super::board::Board;
use super::gates::RuleCode;
use super::kernels::Kernels;
use super::pace::Pace;
use super::shaders::{OWNED_COLUMNS, Variant};
use super::sleep::{Mode, Sleep};
use super::strips::Strips;
use super::tuner;
use crate::device::AdapterKind;
use crate::engine::{MAX_DEPTH, Tuning, deepest_pass, pass_depth};
use crate::error::Result;
use crate::rule::Transition;
use crate::space::Field;
use std::time::Instant;

/// More would take longer to record than to run, and keep the GPU waiting.
const MOST_PASSES_AT_ONCE: u64 = 256;
/// Bounds how much longer than planned a submission takes if a sleeping board turns out busy.
const MOST_GAIN_FROM_SLEEP: u64 = 16;

/// A pass, and the first of its workgroups that has not been submitted.
#[derive(Clone, Copy)]
struct Progress {
    variant: Variant,
    next_group: u32,
}

struct Submitted {
    index: wgpu::SubmissionIndex,
    texels: u64,
    may_sleep: bool,
}

pub struct BlockStepper {
    depth: u32,
    alternates: bool,
    /// The generation at which the current call of `advance` is to end.
    target: u128,
    strips: Strips,
    kernels: Kernels,
    sleep: Sleep,
    unfinished: Option<Progress>,
    awake_pace: Pace,
    sleeping_pace: Pace,
}

impl BlockStepper {
    pub fn new(
        board: &Board,
        transition: &Transition,
        rule: RuleCode,
        field: Field,
        tuning: Tuning,
    ) -> Result<Self> {
        let (layout, adapter) = (&board.layout, board.gpu.adapter().kind);
        let mut strips = match tuning.strip_rows {
            Some(rows) => Strips::with_rows(layout, rows),
            None => Strips::choose(layout, adapter),
        };
        let depth = tuning.depth.unwrap_or(strips.best_depth().min(rule.best_depth));
        let (depth, alternates) =
            (depth.min(deepest_pass(transition, field)), transition.alternates());
        let is_large = adapter == AdapterKind::Discrete && tuner::is_worthwhile(board, strips);
        if tuning.times_strips.unwrap_or(is_large && tuning.strip_rows.is_none()) {
            strips = tuner::best_strips(
                board,
                Kernels::new(board, rule.clone(), field.join, strips),
                strips,
                depth,
            )?;
        }
        // Sleep needs every pass to be the same, and knows only straight edges.
        let passes_differ = alternates && depth % 2 == 1;
        let sleeps = !(tuning.never_sleep || passes_differ || field.join.is_skew());
        let columns = u64::from(strips.count) * u64::from(layout.width_in_texels);
        let blocks = u64::from(strips.groups) * u64::from(strips.rows / 8);
        Ok(Self {
            depth,
            alternates,
            target: 0,
            strips,
            kernels: Kernels::new(board, rule, field.join, strips),
            sleep: Sleep::new(&board.gpu, columns, blocks, sleeps),
            unfinished: None,
            awake_pace: Pace::new(adapter),
            sleeping_pace: Pace::new(adapter),
        })
    }

    /// The pass to go on with, if any is needed for the generations that are `left`.
    fn next_pass(&mut self, board: &Board, left: &mut u128) -> Result<Option<Progress>> {
        match self.unfinished {
            Some(pass) if u128::from(pass.variant.depth) <= *left => return Ok(Some(pass)),
            Some(_) => self.board_was_edited(),
            None => {}
        }
        if *left >= self.depth.into() {
            self.sleep.before_pass(&board.gpu)?;
            if self.sleep.mode() == Mode::Settled {
                *left %= u128::from(self.depth);
            }
        }
        if *left == 0 {
            return Ok(None);
        }
        let depth = pass_depth(self.depth, *left);
        let is_plain = matches!(self.sleep.mode(), Mode::Plain { .. });
        if depth != self.depth && !is_plain {
            self.sleep.wake();
        }
        let starts_odd = self.alternates && (self.target - *left) % 2 == 1;
        let variant = Variant { depth, watched: depth == self.depth && !is_plain, starts_odd };
        self.kernels.compile(board, &self.sleep, variant);
        Ok(Some(Progress { variant, next_group: 0 }))
    }

    /// Submits several whole passes, or a part of one, and takes their generations off `left`.
    fn submit(
        &mut self,
        board: &mut Board,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<Option<Submitted>> {
        let Some(Progress { variant, next_group: first }) = self.next_pass(board, left)? else {
            return Ok(None);
        };
        let (depth, groups) = (variant.depth, self.strips.groups);
        let (may_sleep, passes_in_mode) = match self.sleep.mode() {
            Mode::Watching { passes_left } => (true, passes_left),
            Mode::Plain { passes_left } if depth == self.depth => (false, passes_left),
            _ => (false, 1),
        };

        // A shallow pass is bound by memory, and costs about as much as one of half the full depth.
        let cost_per_row = depth.max(MAX_DEPTH / 2) * (OWNED_COLUMNS + 2);
        let texels_each = u64::from(self.strips.rows + 2 * depth) * u64::from(cost_per_row);
        let mut affordable = self.awake_pace.items(texels_each);
        if may_sleep {
            affordable = self
                .sleeping_pace
                .items(texels_each)
                .clamp(affordable, MOST_GAIN_FROM_SLEEP * affordable);
        }
        let affordable = Pace::hurried(affordable, deadline);
        let end = (u64::from(first) + affordable).min(groups.into()) as u32;
        let repeats = first == 0 && !(self.alternates && depth % 2 == 1);
        let most_passes = if repeats { MOST_PASSES_AT_ONCE.min(passes_in_mode) } else { 1 };
        let passes = (affordable / u64::from(groups)).clamp(1, most_passes);
        let passes = u128::from(passes).min(*left / u128::from(depth)) as u64;

        let index = board.submit(first..end, |commands| {
            for current in (board.current..).take(passes as usize).map(|side| side % 2) {
                if first == 0 {
                    self.kernels.join_ends(commands, current);
                }
                self.kernels.step(commands, variant, current, end - first);
            }
        });
        self.unfinished = (end < groups).then_some(Progress { variant, next_group: end });
        if self.unfinished.is_none() {
            board.current = (board.current + passes as usize) % 2;
            *left -= u128::from(passes) * u128::from(depth);
            if depth == self.depth {
                self.sleep.after_passes(passes);
            }
        }
        Ok(Some(Submitted {
            index,
            texels: passes * u64::from(end - first) * texels_each,
            may_sleep,
        }))
    }
}

impl Stepper for BlockStepper {
    fn tuning(&self) -> Tuning {
        Tuning { depth: Some(self.depth), strip_rows: Some(self.strips.rows), ..Tuning::default() }
    }

    fn has_settled(&self) -> bool {
        self.sleep.mode() == Mode::Settled
    }

    fn board_was_edited(&mut self) {
        self.unfinished = None;
        self.sleep.wake();
        self.sleeping_pace = self.awake_pace;
    }

    fn prepare(&mut self, board: &Board, generations: u128) -> Result<()> {
        let (mut left, mut variants) = (generations, Vec::new());
        if self.sleep.mode() == Mode::Waking && left >= self.depth.into() {
            variants.push(Variant { depth: self.depth, watched: true, starts_odd: false });
            let passes = (left / u128::from(self.depth)).min(Sleep::FEWEST_WATCHED_PASSES.into());
            left -= passes * u128::from(self.depth);
        }
        while left > 0 {
            let depth = pass_depth(self.depth, left);
            variants.push(Variant { depth, watched: false, starts_odd: false });
            left %= u128::from(depth);
        }
        variants.into_iter().try_for_each(|variant| {
            self.kernels.compile(board, &self.sleep, variant);
            // Some drivers compile at the first dispatch, so each gets one with nothing to do.
            board.gpu.wait(board.submit(0..0, |commands| {
                self.kernels.join_ends(commands, board.current);
                self.kernels.step(commands, variant, board.current, 1);
            }))
        })
    }

    /// Keeps one submission queued behind the one that runs, so that the GPU never waits.
    fn advance(
        &mut self,
        board: &mut Board,
        from: u128,
        generations: u128,
        deadline: Instant,
    ) -> Result<u128> {
        self.target = from + generations;
        let mut left = generations;
        let mut running = self.submit(board, &mut left, deadline)?;
        let mut started = Instant::now();
        while let Some(Submitted { index, texels, may_sleep }) = running {
            running = if Instant::now() < deadline {
                self.submit(board, &mut left, deadline)?
            } else {
                None
            };
            board.gpu.wait(index)?;
            let pace = if may_sleep { &mut self.sleeping_pace } else { &mut self.awake_pace };
            pace.record(texels, started.elapsed());
            started = Instant::now();
        }
        Ok(generations - left)
    }
}
