//! Advancing a board under a rule on the 3x3 block, with passes of `shaders/step.wgsl`.
//!
//! Most passes have the *full depth* of the current [`KernelPlan`], and the last few of a run are shallower. Each
//! depth needs its own [`Variant`] of the shader. A submission holds several passes of a small board, or a
//! part of one pass of a large board, which a later call of `advance` can finish.
//!
//! A *tracked* pass records where the board changes, so that the next can skip the rest (`sleep.rs`).

use super::batch::BatchSizer;
use super::board::Board;
use super::compiler::Compiler;
use super::kernels::{Kernels, MAX_PASSES_AT_ONCE};
use super::plan::KernelPlan;
use super::self_check::KernelTarget;
use super::shaders::{EdgeMode, Variant};
use super::sleep::{Mode, Sleep};
use super::tuner::Tuner;
use crate::engine::{Tune, Tuning, deepest_pass, far_future, pass_depth};
use crate::error::{Error, Result};
use crate::runtime::device::Readback;
use std::sync::Arc;
use web_time::{Duration, Instant};

/// A batch of a sleeping board is at most this many times larger than usual, in case the board wakes.
const MAX_GAIN_FROM_SLEEP: u64 = 16;
/// A compiling kernel is awaited at least this long, so that a caller with no time left does not spin.
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

/// A pass, and the first of its workgroups that has not been submitted.
#[derive(Clone, Copy)]
struct PartialPass {
    variant: Variant,
    next_group: u32,
}

struct Submitted {
    readback: Readback,
    texels: u64,
    may_sleep: bool,
}

pub struct BlockStepper {
    plan: KernelPlan,
    /// The plan to fall back to if a kernel fails. Passes of less than the full depth always have its design.
    fallback: KernelPlan,
    alternates: bool,
    may_sleep: bool,
    tune: Tune,
    /// The generation at which the current call of `advance` is to end.
    last_generation: u128,
    compiler: Compiler,
    kernels: Kernels,
    tuner: Tuner,
    sleep: Sleep,
    unfinished: Option<PartialPass>,
    awake_sizer: BatchSizer,
    sleeping_sizer: BatchSizer,
}

impl BlockStepper {
    pub async fn new(board: &Board, target: KernelTarget, tuning: Tuning) -> Result<Self> {
        let KernelTarget { ref transition, ref rule, field, .. } = target;
        let mut guess = KernelPlan::guess(&board.gpu, &board.layout, rule, tuning);
        guess.depth = guess.depth.min(deepest_pass(transition, field));
        let tuner = Tuner::new(&target, &board.layout, guess, tuning);
        let (plan, alternates) = (tuner.search.best(), transition.alternates());
        // Sleep needs every pass to be the same, and cannot follow changes across shifted or twisted edges.
        let passes_differ = alternates && plan.depth % 2 == 1;
        let may_sleep = !(tuning.never_sleep || passes_differ || field.join.is_skew());
        let sizer = BatchSizer::new(board.gpu.adapter().kind);
        Ok(Self {
            plan,
            fallback: guess,
            alternates,
            may_sleep,
            tune: tuning.tune,
            last_generation: 0,
            compiler: Compiler::new(Arc::new(target)),
            kernels: Kernels::new(board, EdgeMode::of(field)).await?,
            tuner,
            sleep: Sleep::new(board, plan, may_sleep),
            unfinished: None,
            awake_sizer: sizer,
            sleeping_sizer: sizer,
        })
    }

    fn adopt(&mut self, board: &Board, plan: KernelPlan) {
        log::info!("the GPU now runs {plan:?}");
        (self.plan, self.sleep) = (plan, Sleep::new(board, plan, self.may_sleep));
        self.kernels.unbind_all();
        self.restart_pass();
    }

    /// Deals with a kernel that did not compile or failed its self-check. That is an error only if there
    /// is no plan to fall back to.
    async fn fall_back(&mut self, board: &Board, error: Error) -> Result<()> {
        if self.plan == self.fallback || board.confirm().await.is_err() {
            return Err(error);
        }
        log::warn!("{error}");
        self.tuner.end_with(self.fallback);
        self.adopt(board, self.fallback);
        Ok(())
    }

    /// Whether a variant can be submitted, after waiting for it no later than `until`.
    async fn is_ready(&mut self, board: &Board, variant: Variant, until: Instant) -> Result<bool> {
        if !self.kernels.has(variant)
            && let Some(pipeline) = self.compiler.pipeline(variant, until).await?
        {
            self.kernels.bind(board, &self.sleep, variant, pipeline);
        }
        Ok(self.kernels.has(variant))
    }

    fn variant(&self, depth: u32, tracked: bool) -> Variant {
        let is_full = depth == self.plan.depth;
        let plan = if is_full { self.plan } else { KernelPlan { depth, ..self.fallback } };
        plan.variant(tracked && is_full)
    }

    /// The variant to run, or `None` if none is ready by `until`. Where compiling is slow, a variant of depth
    /// one stands in for `wanted` meanwhile, since it is ready much sooner.
    async fn ready_variant(
        &mut self,
        board: &Board,
        wanted: Variant,
        until: Instant,
    ) -> Result<Option<Variant>> {
        let mut variant = wanted;
        if !self.is_ready(board, wanted, Instant::now()).await?
            && wanted.depth > 1
            && self.tune == Tune::WhenRepaid
            && board.gpu.compiles_slowly()
        {
            variant = Variant { starts_odd: wanted.starts_odd, ..self.variant(1, false) };
        }
        Ok(self.is_ready(board, variant, until).await?.then_some(variant))
    }

    /// The pass to go on with, if the generations that are `left` need one and its kernel is ready.
    async fn next_pass(
        &mut self,
        board: &Board,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<Option<PartialPass>> {
        match self.unfinished {
            Some(pass) if u128::from(pass.variant.depth) <= *left => return Ok(Some(pass)),
            Some(_) => self.restart_pass(),
            None => {}
        }
        let full_depth = self.plan.depth;
        if *left >= full_depth.into() {
            self.sleep.before_pass(board).await?;
            if self.sleep.mode() == Mode::Settled {
                *left %= u128::from(full_depth);
            }
        }
        if *left == 0 {
            return Ok(None);
        }
        let is_untracked = matches!(self.sleep.mode(), Mode::Untracked { .. });
        let starts_odd = self.alternates && (self.last_generation - *left) % 2 == 1;
        let wanted =
            Variant { starts_odd, ..self.variant(pass_depth(full_depth, *left), !is_untracked) };
        let until = deadline.max(Instant::now() + SHORTEST_WAIT);
        match self.ready_variant(board, wanted, until).await {
            Ok(Some(variant)) => {
                if variant.depth != full_depth && !is_untracked {
                    self.sleep.wake();
                }
                Ok(Some(PartialPass { variant, next_group: 0 }))
            }
            Ok(None) => Ok(None),
            Err(error) => self.fall_back(board, error).await.map(|()| None),
        }
    }

    /// Submits several whole passes, or a part of one, and takes their generations off `left`.
    async fn submit(
        &mut self,
        board: &mut Board,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<Option<Submitted>> {
        let Some(pass) = self.next_pass(board, left, deadline).await? else { return Ok(None) };
        let PartialPass { variant, next_group: first } = pass;
        let Variant { design, depth, .. } = variant;
        let plan = KernelPlan { design, depth, ..self.plan };
        let (groups, texels_each) =
            (plan.groups(&board.layout), plan.texels_per_group(&board.layout));
        let (may_sleep, passes_in_mode) = match self.sleep.mode() {
            Mode::Tracking { passes_left } => (true, passes_left),
            Mode::Untracked { passes_left } if plan == self.plan => (false, passes_left),
            _ if plan == self.plan => (false, 1),
            _ => (false, MAX_PASSES_AT_ONCE),
        };

        let mut affordable = self.awake_sizer.items(texels_each);
        if may_sleep {
            let while_asleep = self.sleeping_sizer.items(texels_each);
            affordable = while_asleep.clamp(affordable, MAX_GAIN_FROM_SLEEP * affordable);
        }
        let affordable = BatchSizer::fit_before(affordable, deadline);
        let end = (u64::from(first) + affordable).min(groups.into()) as u32;
        let repeats = first == 0 && !(self.alternates && depth % 2 == 1);
        let max_passes = if repeats { MAX_PASSES_AT_ONCE.min(passes_in_mode) } else { 1 };
        let passes = (affordable / u64::from(groups)).clamp(1, max_passes);
        let passes = u128::from(passes).min(*left / u128::from(depth)) as u64;

        let sources = (board.current..).take(passes as usize).map(|side| side % 2);
        let readback = self.kernels.submit(board, (plan, variant), first..end, sources);
        self.unfinished = (end < groups).then_some(PartialPass { variant, next_group: end });
        if self.unfinished.is_none() {
            board.current = (board.current + passes as usize) % 2;
            *left -= u128::from(passes) * u128::from(depth);
            if plan == self.plan {
                self.sleep.after_passes(passes);
            }
        }
        let texels = passes * u64::from(end - first) * texels_each;
        Ok(Some(Submitted { readback, texels, may_sleep }))
    }

    /// Runs passes until the deadline, or until the tuner wants the GPU. One submission stays queued behind
    /// the one that runs, so that the GPU never waits.
    async fn run(&mut self, board: &mut Board, left: &mut u128, deadline: Instant) -> Result<()> {
        let mut counted = *left;
        let mut running = self.submit(board, left, deadline).await?;
        let mut started = Instant::now();
        while let Some(Submitted { readback, texels, may_sleep }) = running {
            let generations = std::mem::replace(&mut counted, *left) - *left;
            let should_continue = Instant::now() < deadline && !self.tuning_is_due(*left);
            running =
                if should_continue { self.submit(board, left, deadline).await? } else { None };
            readback.await?;
            let sizer = if may_sleep { &mut self.sleeping_sizer } else { &mut self.awake_sizer };
            sizer.record(texels, started.elapsed());
            self.tuner.count_run(generations, started.elapsed());
            started = Instant::now();
        }
        Ok(())
    }

    fn has_tuning_to_do(&self) -> bool {
        self.tuner.search.candidate().is_some() || self.tuner.search.best() != self.plan
    }

    /// Whether the tuner may have the GPU now. Its trials overwrite the texture that is not current, which an
    /// unfinished or a tracked pass needs.
    fn tuning_is_due(&self, left: u128) -> bool {
        self.has_tuning_to_do()
            && self.unfinished.is_none()
            && matches!(self.sleep.mode(), Mode::Untracked { .. })
            && self.tuner.affords_a_trial(left)
    }

    /// Adopts a better plan or times a candidate, if its kernels are ready by `until`.
    async fn tune(&mut self, board: &Board, until: Instant) -> Result<()> {
        let best = self.tuner.search.best();
        let candidate = self.tuner.search.candidate().filter(|_| best == self.plan);
        let variant = candidate.map_or(best.variant(self.may_sleep), |plan| plan.variant(false));
        match (self.is_ready(board, variant, until).await, candidate) {
            (Ok(false), _) => {}
            (Ok(true), None) => self.adopt(board, best),
            (Ok(true), Some(_)) => {
                self.tuner.time(board, &mut self.kernels, &mut self.awake_sizer).await?
            }
            (Err(error), _) => {
                // The kernel is not to blame if the whole device has failed.
                board.confirm().await?;
                log::warn!("{error}");
                match candidate {
                    Some(_) => self.tuner.record(0.0),
                    None => self.tuner.end_with(self.plan),
                }
            }
        }
        Ok(())
    }

    /// The variants that a run of this length uses.
    fn variants_for(&self, generations: u128) -> Vec<Variant> {
        let (mut left, mut variants, full_depth) = (generations, Vec::new(), self.plan.depth);
        if self.sleep.mode() == Mode::Waking && left >= full_depth.into() {
            variants.push(self.plan.variant(true));
            let passes = (left / u128::from(full_depth)).min(Sleep::MIN_TRACKED_PASSES.into());
            left -= passes * u128::from(full_depth);
        }
        while left > 0 {
            let depth = pass_depth(full_depth, left);
            variants.push(self.variant(depth, false));
            left %= u128::from(depth);
        }
        variants
    }

    async fn compile(&mut self, board: &Board, variants: &[Variant]) -> Result<()> {
        // All are started before any is waited for, so that they compile side by side.
        for &variant in variants {
            self.is_ready(board, variant, Instant::now()).await?;
        }
        for &variant in variants {
            if let Some(variant) = self.ready_variant(board, variant, far_future()).await? {
                // Some drivers compile at the first dispatch, so each gets one with nothing to do.
                let source = [board.current].into_iter();
                self.kernels.submit(board, (self.plan, variant), 0..0, source).await?;
            }
        }
        Ok(())
    }

    pub fn tuning(&self) -> Tuning {
        let KernelPlan { design, depth, strip_rows } = self.plan;
        Tuning {
            kernel: Some(design),
            depth: Some(depth),
            strip_rows: Some(strip_rows),
            never_sleep: matches!(self.sleep.mode(), Mode::Untracked { .. }),
            ..Tuning::default()
        }
    }

    pub fn has_settled(&self) -> bool {
        self.sleep.mode() == Mode::Settled
    }

    pub fn restart_pass(&mut self) {
        self.unfinished = None;
        self.sleep.wake();
        self.sleeping_sizer = self.awake_sizer;
    }

    /// Compiles the kernels that a run of this length uses.
    pub async fn prepare(&mut self, board: &Board, generations: u128) -> Result<()> {
        while let Err(error) = self.compile(board, &self.variants_for(generations)).await {
            self.fall_back(board, error).await?;
        }
        Ok(())
    }

    pub async fn advance(
        &mut self,
        board: &mut Board,
        from: u128,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<()> {
        self.last_generation = from + *left;
        // This tuning is not done in `prepare`, since the board is still empty then and a GPU can clock
        // higher on zeros.
        while self.tune == Tune::AtOnce && self.has_tuning_to_do() {
            self.restart_pass();
            self.tune(board, far_future()).await?;
        }
        loop {
            if self.tuning_is_due(*left) {
                self.tune(board, Instant::now()).await?;
            }
            self.run(board, left, deadline).await?;
            if *left == 0 || Instant::now() >= deadline {
                return Ok(());
            }
        }
    }
}
