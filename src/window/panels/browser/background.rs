//! Work on a thread of its own, whose result a later frame picks up.

use egui::Context;
use std::thread::JoinHandle;
use std::time::Duration;

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(25);

pub struct Background<T>(Option<JoinHandle<T>>);

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the result once, and until then asks for further frames.
    pub fn poll(&mut self, context: &Context) -> Option<T> {
        if self.is_busy() {
            context.request_repaint_after(TIME_BETWEEN_LOOKS);
        }
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
