//! Many boards, shared out. Each rank works on other threads, while its main thread hands the leader
//! what has been found.

use super::Cluster;
use super::link::encode;
use crate::cluster::{Share, Work};
use crate::error::{Error, ErrorKind, Result};
use crate::simulation::Monitor;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const TIME_BETWEEN_HARVESTS: Duration = Duration::from_millis(50);

/// New results, and how the rank's work has ended, if it has.
type Harvest<W> = (<W as Work>::Results, Option<Result<()>>);

impl Cluster {
    /// On the leader. The first error stops all ranks.
    pub fn share<W: Work>(
        &self,
        work: &W,
        brief: &W::Brief,
        mut sink: impl FnMut(W::Results) -> Result<()>,
    ) -> Result<()> {
        let (link, mut outcome) = (&self.link, Ok(()));
        link.order(0..link.ranks, Some(brief));
        self.while_working(work, brief, |harvest| {
            let mut all_have_ended = false;
            while !all_have_ended {
                std::thread::sleep(TIME_BETWEEN_HARVESTS);
                let must_stop = outcome.is_err() || link.interrupt.load(Ordering::Relaxed);
                all_have_ended = true;
                for answer in
                    link.ask::<Harvest<W>>(0..link.ranks, &must_stop, || Ok(harvest(must_stop)))
                {
                    let (results, end) =
                        answer.unwrap_or_else(|error| (W::Results::default(), Some(Err(error))));
                    all_have_ended &= end.is_some();
                    for news in [sink(results)].into_iter().chain(end) {
                        let has_failed = outcome
                            .as_ref()
                            .is_err_and(|error: &Error| error.kind() != ErrorKind::Cancelled);
                        if news.is_err() && !has_failed {
                            outcome = news;
                        }
                    }
                }
            }
        });
        outcome
    }

    /// On the others, until the leader has ended.
    pub fn help<W: Work>(&self, work: &W) {
        let Some(brief) = self.link.next_order() else { return };
        self.while_working(work, &brief, |harvest| {
            while let Some(must_stop) = self.link.next_order() {
                self.link.reply(Ok(harvest(must_stop)));
            }
        });
    }

    /// `attend` gets a function that stops the work if it is told to, and encodes a [`Harvest`].
    fn while_working<W: Work>(
        &self,
        work: &W,
        brief: &W::Brief,
        attend: impl FnOnce(&mut dyn FnMut(bool) -> Vec<u8>),
    ) {
        let (results, stop) = (Mutex::new(W::Results::default()), Arc::new(AtomicBool::new(false)));
        let results = || results.lock().unwrap_or_else(PoisonError::into_inner);
        let stops = Arc::clone(&stop);
        let monitor = Monitor::new(move |_| !stops.load(Ordering::Relaxed));
        let (rank, ranks) = (self.link.rank, self.link.ranks);
        let options = work.options().map(|options| self.seated(options).monitor(monitor));
        std::thread::scope(|scope| {
            let mut worker = Some(scope.spawn(|| {
                work.run(brief, Share { options: options?, rank, ranks }, |more| {
                    W::merge(&mut results(), more);
                    Ok(())
                })
            }));
            let mut end = None;
            attend(&mut |must_stop| {
                stop.fetch_or(must_stop, Ordering::Relaxed);
                if let Some(worker) = worker.take_if(|worker| worker.is_finished()) {
                    let outcome =
                        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    end = Some(outcome.map_err(|error| self.link.own(error)));
                }
                encode(&(std::mem::take(&mut *results()), &end))
            });
        });
    }
}
