//! Running many boards: small ones side by side, a core each, and large ones in turn. Boards that run side
//! by side on a GPU share the device, and each has its core for the host's part of the work.

use crate::error::{Error, Result, quote};
use crate::runtime::lock;
use crate::simulation::Setup;
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

/// Boards up to this size run side by side. A larger one fills the cores, or a GPU, by itself.
const MAX_CELLS_FOR_ONE_CORE: u128 = 1 << 22;

/// One of `n` even shares of a list of boards, written `i/n`. Shares may be numbered from 0 or from 1,
/// since `0/n` is the same as `n/n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Everything.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Fails if `count` is 0 or `index` is above it.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if count == 0 || index > count {
            return Err(Error::bad_input(format_args!(
                "there is no shard {index}/{count}; in i/n, n is at least 1 and i at most n"
            )));
        }
        Ok(Self { index: index.checked_sub(1).unwrap_or(count - 1), count })
    }

    pub(crate) fn count_below(self, total: u64) -> u64 {
        total.saturating_sub(self.index).div_ceil(self.count)
    }

    /// The number at a position of its share.
    pub(crate) fn number_at(self, position: u64) -> u64 {
        self.index + position * self.count
    }

    /// The position of a number in its share, if it has that number.
    pub(crate) fn position_of(self, number: u64) -> Option<u64> {
        (number % self.count == self.index).then_some(number / self.count)
    }

    /// Its share of the numbers below `total`.
    pub fn of(self, total: u64) -> impl Iterator<Item = u64> + Clone + Send {
        (self.index..total).step_by(self.count.try_into().unwrap_or(usize::MAX))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |digits: &str| digits.trim().parse().ok();
        let numbers = text.split_once('/').and_then(|(i, n)| number(i).zip(number(n)));
        let malformed = || format!("{} is not a shard; write i/n, such as 3/8", quote(text));
        let (index, count) = numbers.ok_or_else(|| Error::bad_input(malformed()))?;
        Self::new(index, count)
    }
}

/// What a worker hands its results to.
pub type Emit<'a, Outcome> = dyn FnMut(Outcome) -> Result<()> + 'a;

/// Hands each job to a worker, and each result to `sink` as it comes. `new_worker` is given the setup
/// for its boards. The first error stops all work.
pub fn run_boards<Job, Outcome: Send, Worker: FnMut(Job, &mut Emit<Outcome>) -> Result<()>>(
    setup: &Setup,
    cells_per_board: u128,
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn(Setup) -> Worker + Sync,
    mut sink: impl FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    let options = &setup.options;
    let max_jobs = jobs.size_hint().1.unwrap_or(usize::MAX);
    let workers = match cells_per_board > MAX_CELLS_FOR_ONE_CORE {
        true => 1,
        false => setup.thread_limit().min(max_jobs).max(1),
    };
    let has_failed = Arc::new(AtomicBool::new(false));
    let (outer, stops) = (options.progress.clone(), Arc::clone(&has_failed));
    let progress =
        outer.clone().cancel_when(move || stops.load(Ordering::Relaxed) || outer.is_cancelled());
    let setup = setup.clone().with(|options| options.progress(progress.clone()));
    let setup = if workers > 1 { setup.for_parallel_board(workers) } else { setup };

    let (jobs, (sender, results)) = (Mutex::new(jobs), mpsc::sync_channel(4 * workers));
    let next_job = || lock(&jobs).next();
    let work = |sender: &mpsc::SyncSender<_>| {
        let mut worker = new_worker(setup.clone());
        let mut emit = |outcome| sender.send(Ok(outcome)).map_err(|_| Error::cancelled());
        let run = |job| progress.check().and_then(|()| worker(job, &mut emit));
        if let Err(error) = std::iter::from_fn(next_job).try_for_each(run) {
            _ = sender.send(Err(error));
        }
    };
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            // Each worker runs in a pool of one thread, so that its engines use that same thread.
            scope.spawn(move || match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
                Ok(pool) => pool.install(|| work(&sender)),
                Err(_) => work(&sender),
            });
        }
        let outcome = results.into_iter().try_for_each(|result| sink(result?));
        has_failed.store(outcome.is_err(), Ordering::Relaxed);
        outcome
    })
}

#[test]
fn shards_cover_everything_once_however_they_are_numbered() {
    for first in [0, 1] {
        let shards = (first..first + 3).map(|index| Shard::new(index, 3).unwrap());
        let mut all: Vec<_> = shards.flat_map(|shard| shard.of(8)).collect();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..8));
    }
    for text in ["4/3", "0/0", "1", "a/b", "-1/2"] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
}
