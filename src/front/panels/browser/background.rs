//! Work on a thread of its own, whose result a later frame picks up.

use crate::runtime::IN_A_BROWSER;
use egui::Context;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(25);

pub struct Background<T>(Option<Receiver<T>>);

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = channel();
        let work = move || _ = sender.send(work());
        // A web page has no threads, but only lists the built-in patterns, which are quick to read.
        if IN_A_BROWSER {
            work()
        } else {
            drop(std::thread::spawn(work))
        }
        Self(Some(result))
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the result once, and until then asks for further frames.
    pub fn poll(&mut self, context: &Context) -> Option<T> {
        if self.is_busy() {
            context.request_repaint_after(TIME_BETWEEN_LOOKS);
        }
        let result = self.0.as_ref()?.try_recv();
        self.0.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}
