//! A build without MPI, in which there never is a cluster.

use super::Work;
use crate::error::{Error, Result};
use crate::simulation::{Options, Setup};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub enum Cluster {}

impl Cluster {
    pub fn join(ranks: usize, _: Arc<AtomicBool>) -> Result<Self> {
        Err(Error::bad_input(format_args!(
            "this is one of {ranks} ranks, which would all do the same work, since this build has no \
             MPI. Build it with `--features mpi`, or set CELLWRIGHT_ALONE=1 if each has its own work"
        )))
    }

    pub fn is_leader(&self) -> bool {
        match *self {}
    }

    pub fn splitting(&self, _: Options) -> Setup {
        match *self {}
    }

    pub fn hold_a_band(&self, _: Options) {
        match *self {}
    }

    pub fn share<W: Work>(
        &self,
        _: &W,
        _: &W::Assignment,
        _: impl FnMut(W::Results) -> Result<()>,
    ) -> Result<()> {
        match *self {}
    }

    pub fn help(&self, _: &impl Work) {
        match *self {}
    }
}
