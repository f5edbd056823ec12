//! Which plans the tuner times, in what order, and which of them wins.
//!
//! The search goes in rounds. Each varies one property of the best plan so far, and keeps the fastest.

use super::design::Design;
use super::plan::{KernelPlan, STRIP_ROWS};
use crate::engine::Tuning;
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Round {
    Depth,
    Workgroup,
    Gates,
    UnrolledRows,
    CoarseHeight { first_step: i32 },
    FineHeight,
}

/// The depth comes up twice, since the rounds between change how many registers a stage takes. The
/// coarse heights take two rounds, so that the shortest run that is tuned can finish one.
const ROUNDS: [Round; 8] = [
    Round::Depth,
    Round::Workgroup,
    Round::Gates,
    Round::UnrolledRows,
    Round::Depth,
    Round::CoarseHeight { first_step: 0 },
    Round::CoarseHeight { first_step: COARSE_STEPS },
    Round::FineHeight,
];
pub const ROUNDS_BEFORE_HEIGHTS: usize = ROUNDS.len() - 3;

/// A GPU runs workgroups in waves, and a pass whose last wave is nearly empty wastes most of that wave's
/// time. wgpu does not say how many workgroups make a wave. So each design is timed on strips of several
/// heights, and the last rounds try many more.
const HEIGHTS_FOR_A_DESIGN: [f64; 4] = [1.0, 0.75, 1.2, 1.5];
const COARSE_STEP: f64 = 1.04;
const COARSE_STEPS: i32 = 19;
const FINE_STEPS: i32 = 6;
/// Each plan is timed this often. The fastest timing counts, since a stall only ever adds time.
const TIMINGS_PER_PLAN: usize = 2;
/// Another design or depth must be this much faster, so that noise does not choose it.
const MARGIN: f64 = 1.02;

/// The plans that may be tried.
pub struct Choices {
    pub designs: Vec<Design>,
    pub deepest: u32,
    /// The strip height of the first guess. The heights that are tried are multiples of it.
    pub usual_rows: u32,
    /// The values that the user has set, which are not varied.
    pub fixed: Tuning,
}

impl Choices {
    pub fn allows(&self, KernelPlan { design, depth, strip_rows }: KernelPlan) -> bool {
        self.designs.contains(&design)
            && (1..=self.deepest).contains(&depth)
            && STRIP_ROWS.contains(&strip_rows)
    }

    fn alternatives(&self, round: Round, best: KernelPlan) -> Vec<KernelPlan> {
        let own = best.design;
        let designs = |vary: &dyn Fn(Design) -> Design| -> Vec<KernelPlan> {
            let designs = self.designs.iter().filter(|_| self.fixed.kernel.is_none());
            designs.map(|&other| KernelPlan { design: vary(other), ..best }).collect()
        };
        let with_rows = |plan: KernelPlan, rows: u32, factor: f64| {
            let rows = ((f64::from(rows) * factor) as u32).next_multiple_of(2);
            KernelPlan { strip_rows: self.fixed.strip_rows.unwrap_or(rows), ..plan }
        };
        let at_several_heights = |plans: Vec<KernelPlan>| -> Vec<KernelPlan> {
            let heights =
                |plan| HEIGHTS_FOR_A_DESIGN.map(|by| with_rows(plan, self.usual_rows, by));
            if plans.iter().all(|&plan| plan == best) {
                return Vec::new();
            }
            plans.into_iter().flat_map(heights).collect()
        };
        let alternatives = match round {
            // Sleeping needs an even depth under a rule that alternates, and an odd one costs a barrier.
            Round::Depth => {
                let depths = (2..=self.deepest).step_by(2).filter(|_| self.fixed.depth.is_none());
                at_several_heights(depths.map(|depth| KernelPlan { depth, ..best }).collect())
            }
            Round::Workgroup => {
                let vary = |Design { exchange, threads, .. }| Design { exchange, threads, ..own };
                at_several_heights(designs(&vary))
            }
            Round::Gates => at_several_heights(designs(&|it| Design { gates: it.gates, ..own })),
            Round::UnrolledRows => {
                let mut plans = designs(&|it| Design { unrolled_rows: it.unrolled_rows, ..own });
                // More rows in an iteration take more registers, and may win only with fewer stages.
                if self.fixed.depth.is_none() && best.depth > 2 {
                    let others = plans.clone().into_iter().filter(|&plan| plan != best);
                    plans.extend(others.map(|plan| KernelPlan { depth: best.depth - 2, ..plan }));
                }
                at_several_heights(plans)
            }
            Round::CoarseHeight { first_step } => (first_step..first_step + COARSE_STEPS)
                .map(|step| with_rows(best, self.usual_rows, COARSE_STEP.powi(step)))
                .collect(),
            // The best height is the lowest that needs no further wave, so only lower ones are tried.
            Round::FineHeight => (1..FINE_STEPS)
                .map(|step| COARSE_STEP.powf(-f64::from(step) / f64::from(FINE_STEPS)))
                .map(|factor| with_rows(best, best.strip_rows, factor))
                .collect(),
        };
        alternatives.into_iter().fold(Vec::new(), |mut distinct, plan| {
            if plan != best && self.allows(plan) && !distinct.contains(&plan) {
                distinct.push(plan);
            }
            distinct
        })
    }
}

pub struct PlanSearch {
    choices: Choices,
    best: KernelPlan,
    rounds_done: usize,
    /// The timings that this round still needs.
    waiting: VecDeque<KernelPlan>,
    /// This round's fastest plan, and its speed after any [`MARGIN`] has been taken off.
    leader: (KernelPlan, f64),
}

impl PlanSearch {
    pub fn resume(choices: Choices, best: KernelPlan, rounds_done: usize) -> Self {
        let mut search =
            Self { choices, best, rounds_done, waiting: VecDeque::new(), leader: (best, 0.0) };
        search.start_round();
        search
    }

    fn start_round(&mut self) {
        while let Some(&round) = ROUNDS.get(self.rounds_done) {
            let alternatives = self.choices.alternatives(round, self.best);
            if !alternatives.is_empty() {
                // The best plan is timed again in each round, since a GPU's clock drifts.
                let plans = [self.best].into_iter().chain(alternatives);
                self.waiting = plans.flat_map(|plan| [plan; TIMINGS_PER_PLAN]).collect();
                self.leader = (self.best, 0.0);
                return;
            }
            self.rounds_done += 1;
        }
    }

    pub fn best(&self) -> KernelPlan {
        self.best
    }

    pub fn rounds_done(&self) -> usize {
        self.rounds_done
    }

    /// The plan to time next, until the search is over.
    pub fn candidate(&self) -> Option<KernelPlan> {
        self.waiting.front().copied()
    }

    /// Records the candidate's speed, which is 0 if it cannot run.
    pub fn record(&mut self, speed: f64) {
        let Some(plan) = self.waiting.pop_front() else { return };
        let is_same_shader = plan.variant(false) == self.best.variant(false);
        let speed = if is_same_shader { speed } else { speed / MARGIN };
        if speed > self.leader.1 {
            self.leader = (plan, speed);
        }
        if self.waiting.is_empty() {
            (self.best, self.rounds_done) = (self.leader.0, self.rounds_done + 1);
            self.start_round();
        }
    }

    pub fn end_with(&mut self, plan: KernelPlan) {
        (self.best, self.rounds_done, self.waiting) = (plan, ROUNDS.len(), VecDeque::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::design::{Exchange, Gates};

    const DESIGN: Design =
        Design { exchange: Exchange::Barrier, threads: 32, gates: Gates::Fused, unrolled_rows: 2 };
    const START: KernelPlan = KernelPlan { design: DESIGN, depth: 8, strip_rows: 256 };

    fn winner(fixed: Tuning, mut speed: impl FnMut(KernelPlan) -> f64) -> KernelPlan {
        let designs = Design::with_subgroups_of(Some(32));
        let mut search =
            PlanSearch::resume(Choices { designs, deepest: 8, usual_rows: 256, fixed }, START, 0);
        while let Some(plan) = search.candidate() {
            search.record(speed(plan));
        }
        search.best()
    }

    /// An imagined GPU, on which one more wave starts below 500 rows.
    fn speed(KernelPlan { design, depth, strip_rows }: KernelPlan) -> f64 {
        let gains = [
            design.exchange == Exchange::Shuffle,
            design.gates == Gates::Multiplied,
            design.unrolled_rows == 4,
            depth == 6,
        ];
        let fill = if strip_rows >= 500 { 500.0 / f64::from(strip_rows) } else { 0.8 };
        gains.into_iter().fold(fill, |speed, gains| if gains { 1.1 * speed } else { speed })
    }

    #[test]
    fn the_fastest_plan_is_found_though_every_other_timing_stalls() {
        let mut timings = 0;
        let best = winner(Tuning::default(), |plan| {
            timings += 1;
            speed(plan) / f64::from(1 + timings % 2)
        });
        assert_eq!((best.design.to_string().as_str(), best.depth), ("shuffle32-multiplied-4", 6));
        assert!((500..=504).contains(&best.strip_rows), "{best:?}");
    }

    #[test]
    fn more_unrolling_is_found_though_it_spills_at_the_best_depth_for_less() {
        let best =
            winner(Tuning::default(), |plan| match (plan.design.unrolled_rows, plan.depth) {
                (2, 8) => 1.0,
                (4, 6) => 1.2,
                _ => 0.9,
            });
        assert_eq!((best.design.unrolled_rows, best.depth), (4, 6));
    }

    #[test]
    fn a_gain_within_the_noise_or_a_kernel_that_fails_changes_nothing() {
        let is_start = |plan: KernelPlan| plan.variant(false) == START.variant(false);
        for rival_speed in [1.01, 0.0] {
            let speed = |plan| if is_start(plan) { 1.0 } else { rival_speed };
            assert_eq!(winner(Tuning::default(), speed), START);
        }
    }

    #[test]
    fn what_the_user_fixed_is_never_varied() {
        let fixed = Tuning { depth: Some(8), strip_rows: Some(256), ..Tuning::default() };
        let best = winner(fixed, speed);
        assert_eq!((best.design.gates, best.depth, best.strip_rows), (Gates::Multiplied, 8, 256));
        let fixed = Tuning { kernel: Some(START.design), ..fixed };
        assert_eq!(winner(fixed, |plan| panic!("{plan:?} was timed")), START);
    }
}
