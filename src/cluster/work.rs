//! Work on many boards, which one process can do or several can share.

use crate::error::Result;
use crate::simulation::{Options, Setup};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub trait Work: Sync {
    /// What only the leader knows of the work.
    type Assignment: Serialize + DeserializeOwned + Sync;
    type Results: Serialize + DeserializeOwned + Default + Send;

    /// The options for the boards. A [`Share`] has them fitted to its rank.
    fn options(&self) -> Result<Options>;

    fn run(
        &self,
        assignment: &Self::Assignment,
        share: Share,
        sink: impl FnMut(Self::Results) -> Result<()>,
    ) -> Result<()>;

    /// Only ranks merge results, before they send them to the leader.
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    fn merge(all: &mut Self::Results, more: Self::Results);
}

/// A rank's part of some [`Work`].
pub struct Share {
    pub setup: Setup,
    pub(super) rank: usize,
    pub(super) ranks: usize,
}

impl Share {
    pub fn whole(options: Options) -> Self {
        Self { setup: Setup::new(options), rank: 0, ranks: 1 }
    }

    /// Whether the job with this index is this rank's.
    pub fn has(&self, job: u64) -> bool {
        job % self.ranks as u64 == self.rank as u64
    }

    pub fn of<Jobs: Iterator>(&self, jobs: Jobs) -> impl Iterator<Item = Jobs::Item> + use<Jobs> {
        jobs.skip(self.rank).step_by(self.ranks)
    }
}
