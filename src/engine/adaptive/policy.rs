//! Judging from measured times whether a dense engine or HashLife should run.
//!
//! An engine's *pace* is the seconds that it takes for a generation. While HashLife runs, its pace
//! is held against a forecast for the dense engine. While the dense engine runs, HashLife gets a
//! small share of the time for a *trial* on a copy of the pattern, since only trying shows whether
//! a pattern repeats itself. Stepping is cut into *slices*, and the policy takes a *look* after
//! some of them. All times are in seconds.

use crate::engine::cpu::slab_count;
use crate::rule::{Kind, Transition};
use crate::space::Rect;

const SHORTEST_SLICE: f64 = 0.002;
/// A slice is at most this part of the time since the last change, and a trial gets as much.
const SHARE: f64 = 0.125;
/// After this much stepping, the time for trials grows only with the square root of the stepping
/// time.
const LONGEST_FULL_SHARE: f64 = 8.0;
/// HashLife is slowest at its start. So before it gives way, it gets this part of the time that the dense engine
/// would take for the rest of the run, up to a limit.
const PATIENCE: f64 = 0.25;
const LONGEST_PATIENCE: f64 = 1.0;
/// An engine must be this many times as fast to take over.
const LEAD: f64 = 1.5;
/// Cells are moved only after this many times as long has been spent stepping, or set aside for a trial.
const STEPPING_PER_MOVE: f64 = 3.0;

const SECONDS_TO_MOVE_A_TILE: f64 = 2e-6;
/// The rough cost of a generation of Life on the `cpu` engine has three terms: a fixed one, one for
/// each slab of the board, and one for each tile with live cells.
const DENSE_SECONDS: [f64; 3] = [3e-7, 1e-8, 4e-8];
/// Another rule of the 3x3 block takes from 1 to 30 times as long as Life for each plane, and a decision graph
/// from 50 to 150 times. The forecast takes the least, since a measurement soon corrects it.
const COST_OF_A_GRAPH: f64 = 50.0;

/// What the cost of a pattern depends on.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bounds: Rect,
    pub tiles: u64,
}

impl Extent {
    /// Estimates the extent of a pattern whose tiles have not been counted.
    pub fn guess(bounds: Rect, population: u128) -> Self {
        let tiles = (bounds.grown(32).area() / 4096).min(population.div_ceil(16));
        Self { bounds, tiles: tiles as u64 }
    }

    /// Whether a board around the pattern would cost more than its cells do.
    pub fn is_scattered(self) -> bool {
        slab_count(self.bounds) > 64 + 16 * u128::from(self.tiles)
    }

    fn seconds_to_move(self) -> f64 {
        self.tiles as f64 * SECONDS_TO_MOVE_A_TILE
    }

    fn dense_pace(self) -> f64 {
        let [fixed, per_slab, per_tile] = DENSE_SECONDS;
        fixed + slab_count(self.bounds) as f64 * per_slab + self.tiles as f64 * per_tile
    }
}

#[derive(Default)]
pub struct SwitchPolicy {
    /// The stepping time since the engine or the cells last changed, and its value at the next
    /// look.
    spent: f64,
    next_look: f64,
    /// The time and the generations since the last look.
    since_last_look: (f64, u128),
    last_pace: f64,
    spent_on_trials: f64,
    /// What `spent` was when the trial's copy was made.
    copied_at: Option<f64>,
    /// The dense engine's last measured pace, divided by its forecast.
    correction: f64,
    /// HashLife's time and pace when it gave way, until the dense engine's pace is known.
    left_tree: Option<(f64, f64)>,
}

impl SwitchPolicy {
    pub fn new(rule: &Transition) -> Self {
        let has_gates = !matches!(rule.kind(), Kind::Graph(_)) || rule.lower_states.is_some();
        Self::corrected_by(if has_gates { rule.planes() as f64 } else { COST_OF_A_GRAPH })
    }

    fn corrected_by(correction: f64) -> Self {
        Self { next_look: SHORTEST_SLICE, correction, ..Self::default() }
    }

    pub fn start_afresh(&mut self) {
        *self = Self::corrected_by(self.correction);
    }

    pub fn slice(&self) -> f64 {
        (self.next_look - self.spent).max(SHORTEST_SLICE / 4.0)
    }

    /// Counts some stepping. If a look is due, it gives the seconds that a generation now takes.
    pub fn add(&mut self, seconds: f64, generations: u128) -> Option<f64> {
        self.spent += seconds;
        self.since_last_look =
            (self.since_last_look.0 + seconds, self.since_last_look.1 + generations);
        if self.spent < self.next_look {
            return None;
        }
        self.next_look = self.spent + SHORTEST_SLICE.max(allowance(self.spent));
        let pace = self.since_last_look.0 / self.since_last_look.1.max(1) as f64;
        if self.since_last_look.1 == 0 {
            return Some(self.last_pace);
        }
        self.since_last_look = Default::default();
        // One interval may have been slowed by a move to a larger board, or by the machine.
        Some(pace.min(std::mem::replace(&mut self.last_pace, pace)))
    }

    /// Whether HashLife is so fast that no dense engine could keep up, which spares measuring the
    /// pattern.
    pub fn is_out_of_reach(&self, tree_pace: f64) -> bool {
        tree_pace <= LEAD * DENSE_SECONDS[0]
    }

    /// Whether a run is so long that HashLife should have the first try, even at what looks like a soup.
    pub fn is_deep_time(&self, extent: Extent, generations: u128) -> bool {
        extent.seconds_to_move() < SHARE * LONGEST_PATIENCE
            && self.correction * extent.dense_pace() * generations as f64 > 30.0 * LONGEST_PATIENCE
    }

    pub fn favours_dense(&self, tree_pace: f64, extent: Extent, generations_left: u128) -> bool {
        let dense_pace = self.correction * extent.dense_pace();
        self.spent > STEPPING_PER_MOVE * extent.seconds_to_move()
            && has_had_its_chance((self.spent, tree_pace), dense_pace, generations_left)
    }

    /// The first look after HashLife has given way also asks whether it would have, had the forecast been right.
    pub fn favours_tree(
        &mut self,
        tree_pace: f64,
        dense_pace: f64,
        generations_left: u128,
    ) -> bool {
        let was_hasty = self
            .left_tree
            .take()
            .is_some_and(|tree| !has_had_its_chance(tree, dense_pace, generations_left));
        was_hasty || dense_pace > LEAD * tree_pace
    }

    /// HashLife has just given way, and its tree serves as the trial's copy.
    pub fn went_dense(&mut self, tree_pace: f64) {
        let left_tree = Some((self.spent, tree_pace));
        self.start_afresh();
        (self.copied_at, self.left_tree) = (Some(0.0), left_tree);
    }

    /// HashLife starts with short steps, so it is not judged before it has had as long as its trials.
    pub fn left_dense(&mut self, dense_pace: f64, extent: Extent) {
        let grace = self.spent_on_trials;
        self.correction = (dense_pace / extent.dense_pace()).max(1.0);
        self.start_afresh();
        self.next_look += grace;
    }

    /// The pattern may have changed its ways since the last copy.
    pub fn copy_is_stale(&self) -> bool {
        self.copied_at.is_none_or(|then| self.spent > 2.0 * then + 8.0 * SHORTEST_SLICE)
    }

    pub fn can_afford_a_copy(&self, extent: Extent) -> bool {
        self.owed_to_trials() > STEPPING_PER_MOVE * extent.seconds_to_move()
    }

    pub fn copied(&mut self) {
        self.copied_at = Some(self.spent);
    }

    /// A stale copy gets no more time, which is saved up for the next.
    pub fn time_for_a_trial(&self) -> f64 {
        if self.copy_is_stale() { 0.0 } else { self.owed_to_trials().max(0.0) }
    }

    pub fn add_trial(&mut self, seconds: f64) {
        self.spent_on_trials += seconds;
    }

    fn owed_to_trials(&self) -> f64 {
        allowance(self.spent) - self.spent_on_trials
    }
}

/// Whether HashLife, with this time and pace, should give way.
fn has_had_its_chance(
    (spent, tree_pace): (f64, f64),
    dense_pace: f64,
    generations_left: u128,
) -> bool {
    tree_pace > LEAD * dense_pace
        && spent > LONGEST_PATIENCE.min(PATIENCE * dense_pace * generations_left as f64)
}

fn allowance(spent: f64) -> f64 {
    SHARE * spent.min((spent * LONGEST_FULL_SHARE).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOUP: Extent = Extent { bounds: Rect::centred(2048, 2048), tiles: 1024 };

    #[test]
    fn a_slow_tree_gives_way_unless_the_board_is_vast_or_proved_slower() {
        let mut policy = SwitchPolicy::corrected_by(1.0);
        assert!(!policy.favours_dense(1e-3, SOUP, 100));
        policy.add(0.1, 100);
        assert!(policy.favours_dense(1e-3, SOUP, 100) && !policy.favours_dense(1e-5, SOUP, 100));
        let vast = Extent { bounds: Rect::centred(1 << 20, 1 << 20), ..SOUP };
        assert!(!policy.favours_dense(1e-3, vast, 100));
        assert!(!policy.favours_dense(1e-3, SOUP, 1 << 30));
        policy.left_dense(2e-3, SOUP);
        policy.add(0.1, 100);
        assert!(!policy.favours_dense(1e-3, SOUP, 100) && policy.favours_dense(1e-2, SOUP, 100));
    }

    #[test]
    fn trials_take_an_eighth_of_the_time_and_later_less() {
        let mut policy = SwitchPolicy::corrected_by(1.0);
        let mut share_after = |seconds: f64| {
            while policy.spent < seconds {
                policy.add(policy.slice(), 1);
                if policy.copy_is_stale() && policy.can_afford_a_copy(SOUP) {
                    policy.copied();
                }
                policy.add_trial(policy.time_for_a_trial());
            }
            policy.spent_on_trials / policy.spent
        };
        assert!((0.1..=0.1251).contains(&share_after(1.0)));
        assert!((0.004..0.006).contains(&share_after(3600.0)));
    }
}
