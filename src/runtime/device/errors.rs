//! Giving each user of a device its own errors.
//!
//! wgpu's calls return no errors. It reports each to the innermost *error scope* that is open on the calling
//! thread. Several futures can take turns on one thread, so a scope must never stay open across an `await`.

use super::Gpu;
use crate::error::{Cause, Error, Result};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker, ready};

type FirstError = Pin<Box<dyn Future<Output = Option<Error>>>>;

impl Gpu {
    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    pub(super) fn check_not_lost(&self) -> Result<()> {
        self.loss.get().cloned().map_or(Ok(()), Err)
    }

    /// Does some work in an error scope. Returns its result, and a future of the first error that it caused.
    pub fn in_error_scope<T>(&self, work: impl FnOnce() -> T) -> (T, FirstError) {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [validation, internal, memory] =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        // A lack of memory is reported first, since it makes the later calls invalid too.
        let (memory, internal, validation) = (memory.pop(), internal.pop(), validation.pop());
        let error = async { memory.await.or(internal.await).or(validation.await).map(translate) };
        (result, Box::pin(error))
    }

    /// Runs a future with an error scope around each of its polls. The first error that it causes on the
    /// device ends it, at its next `await`. The loss of the device is an error for every user.
    pub async fn checked<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let (mut work, mut outcome) = (pin!(work), None);
        // A browser answers each scope later, so the answers of several polls can be outstanding.
        let mut scopes = VecDeque::new();
        let outcome = poll_fn(|context| {
            if outcome.is_none() {
                let (polled, error) = self.in_error_scope(|| work.as_mut().poll(context));
                scopes.push_back(error);
                if let Poll::Ready(result) = polled {
                    outcome = Some(result);
                }
            }
            // An answer must not wake unfinished work, since that poll would open yet another scope.
            let waker = if outcome.is_some() { context.waker() } else { Waker::noop() };
            while let Some(scope) = scopes.front_mut() {
                match ready!(scope.as_mut().poll(&mut Context::from_waker(waker))) {
                    Some(error) => return Poll::Ready(Err(error)),
                    None => scopes.pop_front(),
                };
            }
            outcome.take().map_or(Poll::Pending, Poll::Ready)
        })
        .await;
        self.check_not_lost().and(outcome)
    }
}

pub(super) fn translate(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => {
            Error::new(Cause::GpuCapacity, "the board is too large for the GPU's free memory")
        }
        // wgpu's message has a line for each cause, and ours must fit a window's title.
        other => {
            let causes = other.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            Error::device(format_args!("the GPU failed: {causes}"))
        }
    }
}
