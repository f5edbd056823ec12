//! The window: a thin front that turns events into commands, and draws the latest picture.

mod dialogs;
mod front;
mod keys;
mod pointer;
mod surface;

pub use dialogs::DialogWatcher;

use super::{Beginning, Command};
use anyhow::{Context, anyhow};
use cellwright::internal::Gpu;
use front::Front;
use std::sync::Arc;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;

const NO_DISPLAY: &str = "cannot open a window: no X11 or Wayland display can be used. \
    `cellwright run` needs none. If there is a display, its libraries may be missing (on Debian \
    and Ubuntu: libxcursor1, libxi6 and libxkbcommon-x11-0)";

type Start = Box<dyn FnOnce(Arc<Gpu>) -> cellwright::Result<Beginning> + Send>;

/// What other threads tell the window.
enum Signal {
    News,
    DialogClosed(Option<Command>),
}

/// Runs until the window is closed. `start` is given the device that draws it.
pub fn run(
    adapter: Option<String>,
    start: impl FnOnce(Arc<Gpu>) -> cellwright::Result<Beginning> + Send + 'static,
) -> anyhow::Result<()> {
    let event_loop = connect()?;
    let signals = event_loop.create_proxy();
    let start: Option<Start> = Some(Box::new(start));
    let mut handler = Handler { adapter, start, signals, front: None, outcome: Ok(()) };
    event_loop.run_app(&mut handler).context("the connection to the display failed")?;
    handler.outcome
}

fn connect() -> anyhow::Result<EventLoop<Signal>> {
    // winit panics when the keyboard library is missing.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    let built = std::panic::catch_unwind(|| EventLoop::with_user_event().build());
    std::panic::set_hook(usual_hook);
    let built = built.map_err(|_| anyhow!(NO_DISPLAY))?;
    built.inspect_err(|error| log::error!("{error}")).map_err(|_| anyhow!(NO_DISPLAY))
}

struct Handler {
    adapter: Option<String>,
    start: Option<Start>,
    signals: EventLoopProxy<Signal>,
    front: Option<Front>,
    outcome: anyhow::Result<()>,
}

impl Handler {
    fn end_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Signal> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        let opened = Front::open(event_loop, self.adapter.as_deref(), start, self.signals.clone());
        let outcome = opened.map(|front| self.front = Some(front));
        self.end_on_failure(event_loop, outcome);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        let outcome = self.front.as_mut().map_or(Ok(()), |front| front.on_signal(signal));
        self.end_on_failure(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(front) = &mut self.front {
            front.on_event(event_loop, event);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.front.take().into_iter().for_each(Front::close);
    }
}
