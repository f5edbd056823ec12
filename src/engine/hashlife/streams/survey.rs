//! Guessing whether HashLife is at work on streams that pass each other.

use super::motion::{AXES, Motion};
use super::sides_of;
use crate::engine::hashlife::base::Base;
use crate::pattern::tree::{EMPTY, Id, Writer};
use rustc_hash::FxHashMap;
use web_time::Duration;

/// A survey looks at no more nodes than this, which takes under a millisecond.
const MAX_NODES: usize = 256;
/// Shorter streams, such as those of a primer, do not repay the sorting.
const LOWEST_LEVEL: u8 = 11;
/// `auto` looks at what a step is working on after each such part of the stepping time.
const SHARE_BETWEEN_SURVEYS: u32 = 16;
const LEAST_TIME_BETWEEN_SURVEYS: Duration = Duration::from_millis(4);
/// Opposing streams take much of the time once so many of the last 16 surveys have found some. A change forgets all
/// futures, so a late one needs better grounds.
const FINDINGS_FOR_AN_EARLY_CHANGE: u32 = 6;
const FINDINGS_FOR_A_LATE_CHANGE: u32 = 14;
const LONGEST_EARLY_TIME: Duration = Duration::from_millis(200);

/// When the surveys are due, and what the latest have found.
#[derive(Default)]
pub struct Surveys {
    stepping_time: Duration,
    time_of_the_next: Duration,
    /// A bit for each, which is set if it found opposing streams.
    findings: u16,
}

impl Surveys {
    pub fn time_to_the_next(&self) -> Duration {
        self.time_of_the_next.saturating_sub(self.stepping_time).max(LEAST_TIME_BETWEEN_SURVEYS)
    }

    /// Counts some stepping, and takes a survey with `look` if one is due. If opposing streams take much of the time,
    /// it says so, and starts afresh.
    pub fn add(&mut self, took: Duration, look: Option<impl FnOnce() -> bool>) -> bool {
        self.stepping_time += took;
        let Some(look) = look.filter(|_| self.stepping_time >= self.time_of_the_next) else {
            return false;
        };
        self.time_of_the_next = self.stepping_time + self.stepping_time / SHARE_BETWEEN_SURVEYS;
        self.findings = self.findings << 1 | u16::from(look());
        let needed = match self.stepping_time < LONGEST_EARLY_TIME {
            true => FINDINGS_FOR_AN_EARLY_CHANGE,
            false => FINDINGS_FOR_A_LATE_CHANGE,
        };
        let is_much = self.findings.count_ones() >= needed;
        if is_much {
            *self = Self::default();
        }
        is_much
    }
}

/// Whether one of these nodes, which are ever larger, is large and has only ships that fly both ways along one axis.
/// If StreamLife runs, only a pair counts, since any other node has yet to be sorted.
pub fn holds_opposing_streams(
    store: &Writer,
    base: &Base,
    nodes: impl Iterator<Item = (Id, u8)>,
    is_streamlife: bool,
) -> bool {
    let mut survey = Survey { store, base, known: FxHashMap::default() };
    for (node, level) in nodes {
        let sides = sides_of(node, store.children(node));
        let [first, second] = sides.map(|side| survey.of(side, level));
        let (axes, directions) = (first[0] & second[0], first[1] | second[1]);
        if axes == 0 {
            return false;
        }
        let counts = level >= LOWEST_LEVEL && (sides[1] != EMPTY || !is_streamlife);
        if counts && axes & directions & directions >> AXES != 0 {
            return true;
        }
    }
    false
}

struct Survey<'a> {
    store: &'a Writer<'a>,
    base: &'a Base,
    known: FxHashMap<Id, [u8; 2]>,
}

impl Survey<'_> {
    /// What [`Motion::axes_and_directions`] says of all its squares together.
    fn of(&mut self, node: Id, level: u8) -> [u8; 2] {
        let mut all = [u8::MAX, 0];
        if node == EMPTY {
            return all;
        } else if let Some(&known) = self.known.get(&node) {
            return known;
        } else if self.known.len() >= MAX_NODES {
            return [0, 0];
        } else if level == self.base.form().level() + 1 {
            all =
                Motion::of(self.store, self.base, self.store.children(node)).axes_and_directions();
        } else {
            for child in self.store.children(node) {
                if all[0] != 0 {
                    let [axes, directions] = self.of(child, level - 1);
                    all = [all[0] & axes, all[1] | directions];
                }
            }
        }
        self.known.insert(node, all);
        all
    }
}

#[test]
fn a_share_of_findings_that_is_enough_at_the_start_is_too_little_later() {
    let changes_after = |quiet: Duration, is_found: fn(u32) -> bool| {
        let mut surveys = Surveys::default();
        surveys.add(quiet, Some(|| false));
        (0..32).any(|index| surveys.add(surveys.time_to_the_next(), Some(|| is_found(index))))
    };
    assert!(changes_after(Duration::ZERO, |index| index % 2 == 0));
    assert!(!changes_after(Duration::from_secs(1), |index| index % 2 == 0));
    assert!(changes_after(Duration::from_secs(1), |_| true));
}
