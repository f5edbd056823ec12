//! Joining the other ranks, sharing a machine with them, and leaving.
//!
//! Rank 0, the *leader*, runs the command as a lone process would, and it alone touches files. The
//! others obey its orders. A split board is an engine like any other (`board.rs`), of which each rank
//! holds a band (`band.rs`). Many small boards are shared out instead (`sharing.rs`).

mod band;
mod board;
mod link;
mod order;
mod packing;
mod rows;
mod sharing;
mod split;

use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::runtime::Context;
use crate::runtime::threads::thread_limit;
use crate::simulation::{Options, Setup};
use board::start_split_board;
use link::{LEADER, Link};
use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::{Communicator, CommunicatorCollectives};
use std::hash::{BuildHasher, Hash};
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Cluster {
    link: Link,
    universe: Universe,
    place_on_the_node: usize,
    threads: Option<NonZero<usize>>,
}

impl Cluster {
    /// Joins the other ranks. A signal raises `interrupt`. On the leader it is also raised when any
    /// other rank has had a signal.
    pub fn join(ranks: usize, interrupt: Arc<AtomicBool>) -> Result<Self> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or_else(|| Error::bad_input("MPI has been started already"))?;
        let world = universe.world();
        if world.size() as usize != ranks {
            return Err(Error::bad_input(format_args!(
                "{ranks} ranks were started, and MPI sees {}. Start them with the mpirun of the MPI \
                 that this was built with",
                world.size()
            )));
        }
        let link = Link { rank: world.rank() as usize, ranks, interrupt };
        let command: Vec<_> = std::env::args_os().skip(1).collect();
        if ranks_with_the_same(&universe, (env!("CARGO_PKG_VERSION"), command)).len() < ranks {
            return Err(Error::bad_input(
                "the ranks differ in their flags or versions. Set CELLWRIGHT_ALONE=1 if each has its own work",
            ));
        }

        let node = mpi::environment::processor_name().unwrap_or_default();
        let on_the_node = ranks_with_the_same(&universe, &node);
        crate::runtime::memory::SHARERS.store(on_the_node.len() as u64, Ordering::Relaxed);
        let on_these_cores = ranks_with_the_same(&universe, (&node, allowed_cores())).len();
        Ok(Self {
            place_on_the_node: on_the_node.partition_point(|&rank| rank < link.rank),
            threads: NonZero::new((thread_limit(None) / on_these_cores).max(1)),
            link,
            universe,
        })
    }

    pub fn is_leader(&self) -> bool {
        self.link.rank == LEADER
    }

    /// Gives this rank its own GPU, and its part of the cores that it shares with other ranks.
    fn for_this_rank(&self, options: Options) -> Setup {
        let context = Context::new().for_process(self.place_on_the_node, self.threads);
        Setup::new(options.context(&context))
    }

    /// The leader calls this to get a board of which each rank holds a band.
    pub fn splitting(&self, options: Options) -> Setup {
        let link = self.link.clone();
        let make = move |rule: &Rule, setup: &Setup| start_split_board(link.clone(), rule, setup);
        Setup { engine_maker: Some(Arc::new(make)), ..self.for_this_rank(options) }
    }

    /// The other ranks call this to serve that board, until the leader has ended.
    pub fn hold_a_band(&self, options: Options) {
        order::serve(&self.link, &self.for_this_rank(options));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // MPI would wait for the other ranks, which are waiting for this one.
        if std::thread::panicking() {
            self.universe.world().abort(1);
        }
        if self.is_leader() {
            self.link.order(0..self.link.ranks, None::<&()>);
        }
    }
}

fn ranks_with_the_same(universe: &Universe, value: impl Hash) -> Vec<usize> {
    let (world, own) = (universe.world(), rustc_hash::FxBuildHasher.hash_one(value));
    let mut all = vec![0_u64; world.size() as usize];
    world.all_gather_into(&own, &mut all[..]);
    (0..all.len()).filter(|&rank| all[rank] == own).collect()
}

/// The cores to which the launcher has bound this rank, if the system says.
fn allowed_cores() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find(|line| line.starts_with("Cpus_allowed:")).map(str::to_owned)
}
