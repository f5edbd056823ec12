//! Messages between ranks. MPI is called only from the main thread, and ends the job if it fails.

use crate::error::{Cause, Error, Result};
use mpi::request::WaitGuard;
use mpi::topology::{Process, SimpleCommunicator};
use mpi::traits::{Communicator, Destination, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub const LEADER: usize = 0;
/// MPI counts in 32 bits, so a message is cut into pieces. One that is shorter than this ends it.
const PIECE_BYTES: usize = 1 << 18;
/// MPI waits by spinning, which takes a core from the boards. So a longer wait sleeps.
const LONGEST_SPIN: Duration = Duration::from_millis(2);

#[derive(Clone, Debug)]
pub struct Link {
    pub rank: usize,
    pub ranks: usize,
    /// Whether a signal has come to this rank, or on the leader to any.
    pub interrupt: Arc<AtomicBool>,
}

/// An error on its way to the leader: its cause and its message.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Failure(Cause, String);

impl Failure {
    pub fn into_error(self) -> Error {
        Error::new(self.0, self.1)
    }
}

impl Link {
    /// Sends and receives at once, so that a ring of ranks does not wait for itself.
    pub fn swap(&self, sent: &[u64], to: Option<usize>, received: &mut [u64], from: Option<usize>) {
        let world = SimpleCommunicator::world();
        let process = |rank: usize| world.process_at_rank(rank as i32);
        mpi::request::scope(|scope| {
            let _sending =
                to.map(|rank| WaitGuard::from(process(rank).immediate_send(scope, sent)));
            if let Some(sender) = from.map(process) {
                wait_for(&sender);
                sender.receive_into(received);
            }
        });
    }

    /// Sends an order to some ranks. `None` dismisses them from what they are doing.
    pub fn order(&self, ranks: Range<usize>, order: Option<&impl Serialize>) {
        let bytes = encode(&order);
        for rank in ranks.filter(|&rank| rank != LEADER) {
            send(rank, &bytes);
        }
    }

    pub fn next_order<T: DeserializeOwned>(&self) -> Option<T> {
        decode(&receive(LEADER))
    }

    /// Answers the leader, with bytes that [`encode`] has made.
    pub fn reply(&self, answer: Result<Vec<u8>>) {
        let interrupted = self.interrupt.load(Ordering::Relaxed);
        let answer = answer.map_err(|error| self.failure(error));
        send(LEADER, &encode(&(interrupted, answer)));
    }

    /// Says on which rank an error has happened, unless that is the leader.
    pub fn failure(&self, error: Error) -> Failure {
        let place = (self.rank != LEADER).then(|| format!("rank {}: ", self.rank));
        Failure(error.caused_by(), format!("{}{error}", place.unwrap_or_default()))
    }

    /// Gives an order that the leader also obeys if it is among `ranks`, and takes every answer.
    pub fn ask<T: DeserializeOwned>(
        &self,
        ranks: Range<usize>,
        order: &impl Serialize,
        mut own_answer: impl FnMut() -> Result<Vec<u8>>,
    ) -> Vec<Result<T>> {
        self.order(ranks.clone(), Some(order));
        let mut answer_of = |rank| {
            if rank == LEADER {
                return own_answer();
            }
            let (interrupted, answer): (bool, Result<_, Failure>) = decode(&receive(rank));
            self.interrupt.fetch_or(interrupted, Ordering::Relaxed);
            answer.map_err(Failure::into_error)
        };
        ranks.map(|rank| answer_of(rank).map(|bytes| decode(&bytes))).collect()
    }
}

fn wait_for(sender: &Process) {
    let started = Instant::now();
    while sender.immediate_probe().is_none() {
        match started.elapsed() {
            waited if waited < LONGEST_SPIN => std::thread::yield_now(),
            waited => std::thread::sleep((waited / 32).min(LONGEST_SPIN)),
        }
    }
}

fn send(rank: usize, bytes: &[u8]) {
    let (whole, last) = bytes.split_at(bytes.len() - bytes.len() % PIECE_BYTES);
    for piece in whole.chunks(PIECE_BYTES).chain([last]) {
        SimpleCommunicator::world().process_at_rank(rank as i32).send(piece);
    }
}

fn receive(rank: usize) -> Vec<u8> {
    let (world, mut bytes) = (SimpleCommunicator::world(), Vec::new());
    let sender = world.process_at_rank(rank as i32);
    wait_for(&sender);
    loop {
        let (piece, _) = sender.receive_vec::<u8>();
        bytes.extend(&piece);
        if piece.len() < PIECE_BYTES {
            return bytes;
        }
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every message has a known length")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all ranks have the same build and command")
}
