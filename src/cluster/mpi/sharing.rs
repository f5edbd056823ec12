//! Sharing many boards out among the ranks. Each rank works on other threads, while its main thread
//! hands the leader what has been found.

use super::Cluster;
use super::link::{Failure, encode};
use crate::cluster::{Share, Work};
use crate::error::{ErrorKind, Result};
use crate::runtime::lock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const TIME_BETWEEN_NEWS: Duration = Duration::from_millis(50);

/// New results, and how the rank's work has ended, if it has.
type News<W> = (<W as Work>::Results, Option<Result<(), Failure>>);

impl Cluster {
    /// The leader calls this to do the work together with the other ranks. The first error stops
    /// all ranks.
    pub fn share<W: Work>(
        &self,
        work: &W,
        assignment: &W::Assignment,
        mut sink: impl FnMut(W::Results) -> Result<()>,
    ) -> Result<()> {
        let (link, mut errors) = (&self.link, Vec::new());
        link.order(0..link.ranks, Some(assignment));
        self.while_working(work, assignment, |collect_news| {
            let mut all_have_ended = false;
            while !all_have_ended {
                std::thread::sleep(TIME_BETWEEN_NEWS);
                let must_stop = !errors.is_empty() || link.interrupt.load(Ordering::Relaxed);
                let answers =
                    link.ask::<News<W>>(0..link.ranks, &must_stop, || Ok(collect_news(must_stop)));
                all_have_ended = true;
                for (results, end) in answers.into_iter().flatten() {
                    all_have_ended &= end.is_some();
                    errors.extend(sink(results).err());
                    errors.extend(end.and_then(Result::err).map(Failure::into_error));
                }
            }
        });
        errors
            .into_iter()
            .min_by_key(|error| error.kind() == ErrorKind::Cancelled)
            .map_or(Ok(()), Err)
    }

    /// The other ranks call this to do their share, until the leader has ended.
    pub fn help<W: Work>(&self, work: &W) {
        let Some(assignment) = self.link.next_order() else { return };
        self.while_working(work, &assignment, |collect_news| {
            while let Some(must_stop) = self.link.next_order() {
                self.link.reply(Ok(collect_news(must_stop)));
            }
        });
    }

    /// Runs this rank's share on another thread, while `serve` talks to the other ranks. It is
    /// given a function that stops the work if it is told to, and encodes the [`News`].
    fn while_working<W: Work>(
        &self,
        work: &W,
        assignment: &W::Assignment,
        serve: impl FnOnce(&mut dyn FnMut(bool) -> Vec<u8>),
    ) {
        let (results, stop) = (Mutex::new(W::Results::default()), Arc::new(AtomicBool::new(false)));
        let stops = Arc::clone(&stop);
        let is_cancelled = move || stops.load(Ordering::Relaxed);
        let (rank, ranks) = (self.link.rank, self.link.ranks);
        let setup =
            work.options().map(|options| self.for_this_rank(options.cancel_when(is_cancelled)));
        std::thread::scope(|scope| {
            let mut worker = Some(scope.spawn(|| {
                work.run(assignment, Share { setup: setup?, rank, ranks }, |more| {
                    W::merge(&mut lock(&results), more);
                    Ok(())
                })
            }));
            let mut end = None;
            serve(&mut |must_stop| {
                stop.fetch_or(must_stop, Ordering::Relaxed);
                if let Some(worker) = worker.take_if(|worker| worker.is_finished()) {
                    let outcome =
                        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    end = Some(outcome.map_err(|error| self.link.failure(error)));
                }
                encode(&(std::mem::take(&mut *lock(&results)), &end))
            });
        });
    }
}
