//! A value that a callback or another thread supplies later, and that any number of futures can await.

use super::lock;
use super::wait::{self, Awaited};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use web_time::Instant;

/// A future of the value, or of `None` if the [`Resolver`] is dropped without giving one.
#[derive(Clone)]
pub struct Promise<T>(Arc<Mutex<State<T>>>);

enum State<T> {
    Pending(Vec<Waker>),
    Settled(Option<T>),
}

/// The end of a [`Promise`] that supplies its value.
pub struct Resolver<T>(Promise<T>);

impl<T> Promise<T> {
    pub fn new() -> (Self, Resolver<T>) {
        let state = Arc::new(Mutex::new(State::Pending(Vec::new())));
        (Self(Arc::clone(&state)), Resolver(Self(state)))
    }

    pub(super) fn has_value(&self) -> bool {
        matches!(*lock(&self.0), State::Settled(Some(_)))
    }

    pub(super) fn is_abandoned(&self) -> bool {
        matches!(*lock(&self.0), State::Settled(None))
    }

    /// Sets the outcome and wakes the futures that await it. Only the first call has any effect.
    pub(super) fn settle(&self, outcome: Option<T>) {
        let mut state = lock(&self.0);
        let State::Pending(wakers) = &mut *state else { return };
        let wakers = std::mem::take(wakers);
        *state = State::Settled(outcome);
        drop(state);
        wakers.into_iter().for_each(Waker::wake);
    }
}

impl<T: Clone> Promise<T> {
    /// Awaits the outcome, but gives `Pending` at the first poll after the deadline.
    pub async fn until(&mut self, deadline: Instant) -> Poll<Option<T>> {
        poll_fn(|context| {
            let polled = Pin::new(&mut *self).poll(context);
            if polled.is_ready() || Instant::now() >= deadline {
                return Poll::Ready(polled);
            }
            wait::announce(Awaited::Deadline(deadline));
            Poll::Pending
        })
        .await
    }
}

impl<T: Clone> Future for Promise<T> {
    type Output = Option<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<T>> {
        match &mut *lock(&self.0) {
            State::Settled(outcome) => Poll::Ready(outcome.clone()),
            State::Pending(wakers) => {
                if !wakers.iter().any(|waker| waker.will_wake(context.waker())) {
                    wakers.push(context.waker().clone());
                }
                Poll::Pending
            }
        }
    }
}

impl<T> Resolver<T> {
    pub fn resolve(self, value: T) {
        self.0.settle(Some(value));
    }
}

impl<T> Drop for Resolver<T> {
    fn drop(&mut self) {
        self.0.settle(None);
    }
}

#[test]
fn a_wait_ends_at_the_deadline_with_the_value_or_when_the_resolver_is_gone() {
    use super::block_on;
    let (mut promise, resolver) = Promise::new();
    let soon = Instant::now() + std::time::Duration::from_millis(1);
    assert_eq!(block_on(promise.until(soon)), Poll::Pending);
    std::thread::spawn(|| resolver.resolve(7));
    assert_eq!([promise.clone(), promise].map(block_on), [Some(7); 2]);

    let (promise, resolver) = Promise::<u8>::new();
    std::thread::spawn(|| drop(resolver));
    assert_eq!(block_on(promise), None);
}
