//! Hiding whether this process runs alone, or as one of several MPI ranks.

use super::interrupt::Interrupt;
use crate::cluster::{Cluster, Share, Work, launched_ranks};
use crate::simulation::Setup;
use crate::{Error, Options, Result};

pub struct Ranks(Option<Cluster>);

impl Ranks {
    pub fn join() -> anyhow::Result<Self> {
        let join = |ranks| Cluster::join(ranks, Interrupt::flag());
        Ok(Self(launched_ranks().map(join).transpose()?))
    }

    /// Returns the cluster if this rank is a follower.
    pub fn follower(&self) -> Option<&Cluster> {
        self.0.as_ref().filter(|cluster| !cluster.is_leader())
    }

    pub fn must_be_alone_for(&self, what: &str) -> Result<()> {
        match self.0 {
            Some(_) => Err(Error::bad_input(format_args!(
                "{what} cannot be split over ranks; run it as one process"
            ))),
            None => Ok(()),
        }
    }

    /// Returns the setup for one board, of which each rank holds a part.
    pub fn splitting(&self, options: Options) -> Setup {
        match &self.0 {
            Some(cluster) => cluster.splitting(options),
            None => Setup::new(options),
        }
    }

    /// Does work on many boards, until it is done or interrupted.
    pub fn share<W: Work>(
        &self,
        work: &W,
        assignment: &W::Assignment,
        sink: impl FnMut(W::Results) -> Result<()>,
    ) -> Result<()> {
        let share = || match &self.0 {
            Some(cluster) => cluster.share(work, assignment, sink),
            None => {
                work.run(assignment, Share::whole(Interrupt::cancelling(work.options()?)), sink)
            }
        };
        Interrupt::cancellable(share).map(drop)
    }
}
