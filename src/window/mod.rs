//! The window: a thin front that turns events into commands, and draws the latest picture.

mod dialogs;
mod front;
mod painter;
mod panels;
mod surface;

pub use dialogs::DialogWatcher;

use crate::app::{Begin, Command};
use anyhow::Context;
use front::Front;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

const NO_DISPLAY: &str = "cannot open a window: no X11 or Wayland display can be used. \
    `cellwright run` needs none. If there is a display, its libraries may be missing (on Debian \
    and Ubuntu: libxcursor1, libxi6 and libxkbcommon-x11-0)";

/// There is no display, or no adapter to draw on it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

/// What other threads tell the window.
enum Signal {
    News,
    End,
    DialogClosed(Option<Command>),
    /// The desktop has no service for file dialogs.
    NoDialog(dialogs::Dialog),
}

/// Runs until the window is closed.
pub fn run(adapter: Option<&str>, begin: &Begin) -> anyhow::Result<()> {
    let event_loop = connect()?;
    let signals = event_loop.create_proxy();
    let ender = signals.clone();
    crate::app::signals::on_signal(move || _ = ender.send_event(Signal::End))?;
    let mut handler =
        Handler { adapter, begin: Some(begin), signals, front: None, outcome: Ok(()) };
    event_loop.run_app(&mut handler).context("the connection to the display failed")?;
    handler.outcome
}

fn connect() -> Result<EventLoop<Signal>, Unavailable> {
    // winit panics when the keyboard library is missing.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    let built = std::panic::catch_unwind(|| {
        let mut builder = EventLoop::with_user_event();
        // The default menu takes Cmd+Q, and quits without asking about an unsaved drawing.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build()
    });
    std::panic::set_hook(usual_hook);
    let built = built.map_err(|_| Unavailable(NO_DISPLAY.into()))?;
    built.inspect_err(|error| log::error!("{error}")).map_err(|_| Unavailable(NO_DISPLAY.into()))
}

struct Handler<'a> {
    adapter: Option<&'a str>,
    begin: Option<&'a Begin<'a>>,
    signals: EventLoopProxy<Signal>,
    front: Option<Front>,
    outcome: anyhow::Result<()>,
}

impl Handler<'_> {
    fn end_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Signal> for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(begin) = self.begin.take() else { return };
        let opened = Front::open(event_loop, self.adapter, begin, self.signals.clone());
        let outcome = opened.map(|front| self.front = Some(front));
        self.end_on_failure(event_loop, outcome);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        let outcome =
            self.front.as_mut().map_or(Ok(()), |front| front.on_signal(event_loop, signal));
        self.end_on_failure(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(front) = &mut self.front {
            front.on_event(event_loop, event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let wake_at = self.front.as_mut().and_then(Front::next_animation);
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.front.take().into_iter().for_each(Front::close);
    }
}
