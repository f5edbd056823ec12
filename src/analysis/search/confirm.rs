//! Proving on the host that a soup which a GPU has cut into clusters has settled.

use super::clusters::{ApgcodeId, ClusterCache};
use super::flight::Flight;
use super::on_cpu::Remains;
use crate::analysis::settling::{BATCH_CLEARANCE, GPU_PERIOD, LAST_GPU_CENSUS_GAP};
use crate::analysis::stability::Course;
use crate::batch::{Leftover, Results, UnreadResults};
use crate::error::Result;
use crate::space::Rect;
use smallvec::SmallVec;
use std::sync::{Arc, LazyLock};

/// One run of the GPU. Whoever first needs its results reads them.
pub struct Run {
    results: LazyLock<Result<Results>, Box<dyn FnOnce() -> Result<Results> + Send>>,
    /// The apgcode that each of the GPU's counters stands for.
    codes: Vec<String>,
    /// Whether a failure to read them ends the search. Otherwise the cores do the soups.
    must_succeed: bool,
}

impl Run {
    pub fn new(unread: UnreadResults, codes: Vec<String>, must_succeed: bool) -> Self {
        Self { results: LazyLock::new(Box::new(|| unread.read())), codes, must_succeed }
    }

    pub fn results(&self) -> Result<&Results> {
        self.results.as_ref().map_err(Clone::clone)
    }
}

/// What the GPU has found of the soups of a job.
pub struct Counted {
    pub run: Arc<Run>,
    /// The index of the job's first soup in the run.
    pub first: usize,
}

impl Counted {
    /// The kinds that the counters stand for.
    pub fn ids(&self, clusters: &mut ClusterCache) -> Vec<ApgcodeId> {
        self.run.codes.iter().map(|code| clusters.id_of(code)).collect()
    }

    /// Completes the census of a soup, or returns false if that does not prove it settled. The clusters keep
    /// apart for two generations. So those that stay in place with a period of 1 or 2 do for ever, and it
    /// remains to show that the ships and the other oscillators meet nothing.
    pub fn confirm(
        &self,
        (index, ids): (usize, &[ApgcodeId]),
        clusters: &mut ClusterCache,
        remains: &mut Remains,
    ) -> Result<bool> {
        let results = match self.run.results() {
            Err(_) if !self.run.must_succeed => return Ok(false),
            results => results?,
        };
        let Some(soup) = results.soup(self.first + index) else { return Ok(false) };
        let counts = ids.iter().zip(soup.counts).map(|(&id, &count)| (id, u64::from(count)));
        remains.objects.clear();
        remains.objects.extend(counts.filter(|&(_, count)| count > 0));
        (remains.settled_by, remains.grows) = (soup.generation, false);
        let mut at_rest = SmallVec::<[Rect; 8]>::from_iter(soup.bounds);
        let mut active = SmallVec::<[Flight; 8]>::new();
        for Leftover { key, corner, generation, fence } in soup.leftovers() {
            let Some(found) = key.with_rows(|rows| clusters.recognise(rows))? else {
                return Ok(false);
            };
            remains.objects.extend(found.objects.iter().map(|&id| (id, 1)));
            let (orbit, period) = (&found.orbit, found.orbit.phases.len() as u64);
            let bounds = orbit.bounds.moved(corner.x, corner.y);
            let is_sound = match fence {
                Some(it) => it.is_outrun_by(bounds, period, orbit.displacement, BATCH_CLEARANCE),
                None if orbit.moves() => true,
                None if period <= GPU_PERIOD => {
                    at_rest.push(bounds);
                    continue;
                }
                None => {
                    LAST_GPU_CENSUS_GAP.is_multiple_of(period) && generation.is_multiple_of(period)
                }
            };
            if !is_sound || generation > soup.generation {
                return Ok(false);
            }
            active.push(Flight { ship: found, corner, since: generation });
        }
        let may_meet_something = |(index, flight): (usize, &Flight)| {
            let course = flight.course_from(soup.generation);
            at_rest.iter().any(|&rest| course.may_meet(Course::at_rest(rest), BATCH_CLEARANCE))
                || active[..index].iter().any(|other| flight.may_meet(other))
        };
        Ok(!active.iter().enumerate().any(may_meet_something))
    }
}
