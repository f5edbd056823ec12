//! The one place where a thread waits for the GPU. A web page suspends its task instead (`browser.rs`).
//!
//! A native device completes a read-back only when it is polled, so sleeping until the future's waker is
//! called would never end. Waiting for all submissions would leave the GPU idle between them. So a future
//! that is pending *announces* what it awaits, and [`block_on`] waits for exactly that.

use super::Gpu;
use crate::error::{Error, Result};
use std::cell::RefCell;
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::task::{Context, Poll, Wake, Waker};
use web_time::Instant;

pub(super) enum Awaited {
    /// Another thread will call the waker.
    Waker,
    /// The future wants a poll at this time, if its waker has not been called by then.
    Deadline(Instant),
    /// A read-back awaits this submission. The function is told if the wait fails.
    Submission(Arc<Gpu>, wgpu::SubmissionIndex, Box<dyn FnOnce(Error)>),
}

thread_local! {
    /// This is `Some` only while `block_on` polls a future on this thread.
    static AWAITED: RefCell<Option<Awaited>> = const { RefCell::new(None) };
}

/// Tells [`block_on`] what the future that it polls is about to await. Other executors do not hear of it.
pub(super) fn announce(awaited: Awaited) {
    AWAITED.with_borrow_mut(|slot| *slot = slot.is_some().then_some(awaited));
}

struct Signal(SyncSender<()>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        _ = self.0.try_send(());
    }
}

/// Blocks the thread until a future of the GPU layer is done. The future may itself call `block_on`, as
/// when the cells of one board are streamed into another.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let (signal, woken) = sync_channel(1);
    let (mut future, waker) = (pin!(future), Waker::from(Arc::new(Signal(signal))));
    loop {
        let outer = AWAITED.replace(Some(Awaited::Waker));
        let polled = future.as_mut().poll(&mut Context::from_waker(&waker));
        match (polled, AWAITED.replace(outer)) {
            (Poll::Ready(output), _) => return output,
            (_, Some(Awaited::Deadline(deadline))) => {
                _ = woken.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            }
            (_, Some(Awaited::Submission(gpu, submission, on_failure))) => {
                if let Err(error) = gpu.wait(submission) {
                    on_failure(error);
                }
                // Another thread's poll may be the one that completes the read-back.
                _ = woken.recv();
            }
            (_, Some(Awaited::Waker) | None) => _ = woken.recv(),
        }
    }
}

impl Gpu {
    /// Blocks the thread until a submission has run.
    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.check_not_lost()?;
        // A timeout that expired while another thread submits would trip an assertion in wgpu 30.
        self.poll_device(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None })
    }
}
