//! Advancing the board: passes of `shaders/step.wgsl`, in paced submissions.

use super::Stepper;
use super::board::Board;
use super::compiler::Compiler;
use super::kernels::{Kernels, MOST_PASSES_AT_ONCE};
use super::pace::Pace;
use super::plan::Plan;
use super::self_check::Subject;
use super::shaders::{Ends, Variant};
use super::sleep::{Mode, Sleep};
use super::tuner::Tuner;
use crate::engine::{Tune, Tuning, deepest_pass, far_future, pass_depth};
use crate::error::{Error, Result};
use crate::runtime::device::Readback;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Bounds how much longer than planned a submission takes if a sleeping board turns out busy.
const MOST_GAIN_FROM_SLEEP: u64 = 16;
/// Keeps a caller with no time to give from spinning while a kernel compiles.
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

/// A pass, and the first of its workgroups that has not been submitted.
#[derive(Clone, Copy)]
struct Progress {
    variant: Variant,
    next_group: u32,
}

struct Submitted {
    readback: Readback,
    texels: u64,
    may_sleep: bool,
}

pub struct BlockStepper {
    plan: Plan,
    /// The plan to go back to. Passes of less than the full depth always have its design.
    guess: Plan,
    alternates: bool,
    may_sleep: bool,
    tune: Tune,
    /// The generation at which the current call of `advance` is to end.
    target: u128,
    compiler: Compiler,
    kernels: Kernels,
    tuner: Tuner,
    sleep: Sleep,
    unfinished: Option<Progress>,
    awake_pace: Pace,
    sleeping_pace: Pace,
}

impl BlockStepper {
    pub fn new(board: &Board, subject: Subject, tuning: Tuning) -> Result<Self> {
        let Subject { ref transition, ref rule, field, .. } = subject;
        let mut guess = Plan::guess(&board.gpu, &board.layout, rule, tuning);
        guess.depth = guess.depth.min(deepest_pass(transition, field));
        let tuner = Tuner::new(&subject, &board.layout, guess, tuning);
        let (plan, alternates) = (tuner.best(), transition.alternates());
        // Sleep needs every pass to be the same, and knows only straight edges.
        let passes_differ = alternates && plan.depth % 2 == 1;
        let may_sleep = !(tuning.never_sleep || passes_differ || field.join.is_skew());
        let pace = Pace::new(board.gpu.adapter().kind);
        Ok(Self {
            plan,
            guess,
            alternates,
            may_sleep,
            tune: tuning.tune,
            target: 0,
            compiler: Compiler::new(Arc::new(subject)),
            kernels: Kernels::new(board, Ends::of(field))?,
            tuner,
            sleep: Sleep::new(board, plan, may_sleep),
            unfinished: None,
            awake_pace: pace,
            sleeping_pace: pace,
        })
    }

    fn adopt(&mut self, board: &Board, plan: Plan) {
        log::info!("the GPU now runs {plan:?}");
        (self.plan, self.sleep) = (plan, Sleep::new(board, plan, self.may_sleep));
        self.kernels.unbind_all();
        self.board_was_edited();
    }

    /// Deals with a kernel that did not compile or failed its self-check. That is an error only if there
    /// is no plan to go back to.
    fn go_back(&mut self, board: &Board, error: Error) -> Result<()> {
        if self.plan == self.guess || board.confirm().is_err() {
            return Err(error);
        }
        log::warn!("{error}");
        self.tuner.end_with(self.guess);
        self.adopt(board, self.guess);
        Ok(())
    }

    /// Whether a variant can be submitted, after waiting for it no later than `until`.
    fn is_ready(&mut self, board: &Board, variant: Variant, until: Instant) -> Result<bool> {
        if !self.kernels.has(variant)
            && let Some(pipeline) = self.compiler.pipeline(variant, until)?
        {
            self.kernels.bind(board, &self.sleep, variant, pipeline);
        }
        Ok(self.kernels.has(variant))
    }

    fn variant(&self, depth: u32, watched: bool) -> Variant {
        let is_full = depth == self.plan.depth;
        let plan = if is_full { self.plan } else { Plan { depth, ..self.guess } };
        plan.variant(watched && is_full)
    }

    /// The variant itself once it is ready. Where compiling is slow, the board does one generation a pass
    /// until then, since that kernel is ready much sooner.
    fn ready_variant(
        &mut self,
        board: &Board,
        wanted: Variant,
        until: Instant,
    ) -> Result<Option<Variant>> {
        let mut variant = wanted;
        if !self.is_ready(board, wanted, Instant::now())?
            && wanted.depth > 1
            && self.tune == Tune::WhenRepaid
            && board.gpu.compiles_slowly()
        {
            variant = Variant { starts_odd: wanted.starts_odd, ..self.variant(1, false) };
        }
        Ok(self.is_ready(board, variant, until)?.then_some(variant))
    }

    /// The pass to go on with, if the generations that are `left` need one and its kernel is ready.
    fn next_pass(
        &mut self,
        board: &Board,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<Option<Progress>> {
        match self.unfinished {
            Some(pass) if u128::from(pass.variant.depth) <= *left => return Ok(Some(pass)),
            Some(_) => self.board_was_edited(),
            None => {}
        }
        let full_depth = self.plan.depth;
        if *left >= full_depth.into() {
            self.sleep.before_pass(board)?;
            if self.sleep.mode() == Mode::Settled {
                *left %= u128::from(full_depth);
            }
        }
        if *left == 0 {
            return Ok(None);
        }
        let is_plain = matches!(self.sleep.mode(), Mode::Plain { .. });
        let starts_odd = self.alternates && (self.target - *left) % 2 == 1;
        let wanted =
            Variant { starts_odd, ..self.variant(pass_depth(full_depth, *left), !is_plain) };
        match self.ready_variant(board, wanted, deadline.max(Instant::now() + SHORTEST_WAIT)) {
            Ok(Some(variant)) => {
                if variant.depth != full_depth && !is_plain {
                    self.sleep.wake();
                }
                Ok(Some(Progress { variant, next_group: 0 }))
            }
            Ok(None) => Ok(None),
            Err(error) => self.go_back(board, error).map(|()| None),
        }
    }

    /// Submits several whole passes, or a part of one, and takes their generations off `left`.
    fn submit(
        &mut self,
        board: &mut Board,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<Option<Submitted>> {
        let Some(Progress { variant, next_group: first }) =
            self.next_pass(board, left, deadline)?
        else {
            return Ok(None);
        };
        let Variant { design, depth, .. } = variant;
        let plan = Plan { design, depth, ..self.plan };
        let (groups, texels_each) =
            (plan.groups(&board.layout), plan.texels_per_group(&board.layout));
        let (may_sleep, passes_in_mode) = match self.sleep.mode() {
            Mode::Watching { passes_left } => (true, passes_left),
            Mode::Plain { passes_left } if plan == self.plan => (false, passes_left),
            _ if plan == self.plan => (false, 1),
            _ => (false, MOST_PASSES_AT_ONCE),
        };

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

        let sources = (board.current..).take(passes as usize).map(|side| side % 2);
        let readback = self.kernels.submit(board, (plan, variant), first..end, sources);
        self.unfinished = (end < groups).then_some(Progress { variant, next_group: end });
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
    fn run(&mut self, board: &mut Board, left: &mut u128, deadline: Instant) -> Result<()> {
        let mut counted = *left;
        let mut running = self.submit(board, left, deadline)?;
        let mut started = Instant::now();
        while let Some(Submitted { readback, texels, may_sleep }) = running {
            let generations = std::mem::replace(&mut counted, *left) - *left;
            let goes_on = Instant::now() < deadline && !self.tuning_is_due(*left);
            running = if goes_on { self.submit(board, left, deadline)? } else { None };
            board.wait(readback)?;
            let pace = if may_sleep { &mut self.sleeping_pace } else { &mut self.awake_pace };
            pace.record(texels, started.elapsed());
            self.tuner.count_run(generations, started.elapsed());
            started = Instant::now();
        }
        Ok(())
    }

    fn has_tuning_to_do(&self) -> bool {
        self.tuner.candidate().is_some() || self.tuner.best() != self.plan
    }

    /// A trial overwrites the texture that is not current, which an unfinished or a watched pass needs.
    fn tuning_is_due(&self, left: u128) -> bool {
        self.has_tuning_to_do()
            && self.unfinished.is_none()
            && matches!(self.sleep.mode(), Mode::Plain { .. })
            && self.tuner.affords_a_trial(left)
    }

    /// Takes up a better plan or times a candidate, if its kernels are ready by `until`.
    fn tune(&mut self, board: &Board, until: Instant) -> Result<()> {
        let best = self.tuner.best();
        let candidate = self.tuner.candidate().filter(|_| best == self.plan);
        let variant = candidate.map_or(best.variant(self.may_sleep), |plan| plan.variant(false));
        match (self.is_ready(board, variant, until), candidate) {
            (Ok(false), _) => {}
            (Ok(true), None) => self.adopt(board, best),
            (Ok(true), Some(_)) => {
                self.tuner.time(board, &mut self.kernels, &mut self.awake_pace)?
            }
            (Err(error), _) => {
                // The kernel is not to blame if the whole device has failed.
                board.confirm()?;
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
            let passes = (left / u128::from(full_depth)).min(Sleep::FEWEST_WATCHED_PASSES.into());
            left -= passes * u128::from(full_depth);
        }
        while left > 0 {
            let depth = pass_depth(full_depth, left);
            variants.push(self.variant(depth, false));
            left %= u128::from(depth);
        }
        variants
    }

    fn compile(&mut self, board: &Board, variants: &[Variant]) -> Result<()> {
        // All are started before any is waited for, so that they compile side by side.
        for &variant in variants {
            self.is_ready(board, variant, Instant::now())?;
        }
        for &variant in variants {
            if let Some(variant) = self.ready_variant(board, variant, far_future())? {
                // Some drivers compile at the first dispatch, so each gets one with nothing to do.
                let source = [board.current].into_iter();
                board.wait(self.kernels.submit(board, (self.plan, variant), 0..0, source))?;
            }
        }
        Ok(())
    }
}

impl Stepper for BlockStepper {
    fn tuning(&self) -> Tuning {
        let Plan { design, depth, strip_rows } = self.plan;
        Tuning {
            kernel: Some(design),
            depth: Some(depth),
            strip_rows: Some(strip_rows),
            never_sleep: matches!(self.sleep.mode(), Mode::Plain { .. }),
            ..Tuning::default()
        }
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
        while let Err(error) = self.compile(board, &self.variants_for(generations)) {
            self.go_back(board, error)?;
        }
        Ok(())
    }

    fn advance(
        &mut self,
        board: &mut Board,
        from: u128,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<()> {
        self.target = from + *left;
        // Not in `prepare`, when the board is still empty: a GPU can clock higher on zeros.
        while self.tune == Tune::AtOnce && self.has_tuning_to_do() {
            self.board_was_edited();
            self.tune(board, far_future())?;
        }
        loop {
            if self.tuning_is_due(*left) {
                self.tune(board, Instant::now())?;
            }
            self.run(board, left, deadline)?;
            if *left == 0 || Instant::now() >= deadline {
                return Ok(());
            }
        }
    }
}
