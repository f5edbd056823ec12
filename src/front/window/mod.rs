//! The window: a thin front that turns events into commands, and draws the latest picture.
//!
//! The board lives on the [worker](crate::front::common::worker)'s thread, which sends a *picture*: the count
//! of live cells in each block of the view. The window colours the latest picture under the current
//! camera, so panning and zooming never wait for the board. The *panels* are all that egui draws over
//! it.

mod dialogs;
mod open_window;
mod painter;
mod surface;
mod tabs;

pub use dialogs::DialogWatcher;

use crate::front::common::messages::common_cure;
use crate::front::common::signals;
use crate::front::common::worker::MakeConfig;
use crate::front::panels;
use crate::{Cause, Error, Theme};
use anyhow::Context;
use open_window::OpenWindow;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

#[derive(Debug, thiserror::Error)]
#[error(
    "cannot open a window: no X11 or Wayland display can be used. `cellwright run` needs none. If \
     there is a display, its libraries may be missing (on Debian and Ubuntu: libxcursor1, libxi6 \
     and libxkbcommon-x11-0)"
)]
struct NoDisplay;

/// What other threads tell the window.
enum UserEvent {
    /// The worker has an update, or progress to show.
    Update,
    /// A signal has asked the program to end.
    End,
    /// A file dialog has closed, with a path unless it was cancelled.
    DialogClosed(panels::Purpose, Option<std::path::PathBuf>),
    /// The desktop has no service for file dialogs.
    NoDialog(panels::Purpose),
}

/// What the command line says about the window itself. It outweighs the settings.
#[derive(Clone, Copy)]
pub struct Flags<'a> {
    pub adapter: Option<&'a str>,
    pub theme: Option<Theme>,
    pub size: Option<[u32; 2]>,
    pub has_welcome: bool,
}

/// Runs until the window is closed.
pub fn run(flags: Flags, make_config: &MakeConfig) -> anyhow::Result<()> {
    let event_loop = connect()?;
    let proxy = event_loop.create_proxy();
    let own_proxy = proxy.clone();
    signals::on_signal(move || _ = own_proxy.send_event(UserEvent::End))?;
    let mut handler =
        Handler { flags, make_config: Some(make_config), proxy, window: None, outcome: Ok(()) };
    event_loop.run_app(&mut handler).context("the connection to the display failed")?;
    handler.outcome
}

/// Whether [`run`] has failed for want of a display, or of an adapter that can draw on it.
pub fn is_unavailable(error: &anyhow::Error) -> bool {
    error.is::<NoDisplay>() || error.downcast_ref().map(Error::caused_by) == Some(Cause::NoAdapter)
}

/// Returns the end of an error's message, which names what would help in the window.
fn cure(cause: Cause) -> &'static str {
    match cause {
        Cause::InfiniteGrid => {
            "; give the board a size (Ctrl+N), or the rule a suffix like :T99,99"
        }
        Cause::SoupLargerThanBoard => "; make a new board with a soup (Ctrl+N)",
        Cause::AnimationOfAPattern => "; export one with Ctrl+E",
        _ => common_cure(cause),
    }
}

fn connect() -> Result<EventLoop<UserEvent>, NoDisplay> {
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
    let built = built.map_err(|_| NoDisplay)?;
    built.inspect_err(|error| log::error!("{error}")).map_err(|_| NoDisplay)
}

struct Handler<'a> {
    flags: Flags<'a>,
    make_config: Option<&'a MakeConfig<'a>>,
    proxy: EventLoopProxy<UserEvent>,
    window: Option<OpenWindow>,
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

impl ApplicationHandler<UserEvent> for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(make_config) = self.make_config.take() else { return };
        let opened = OpenWindow::open(event_loop, self.flags, make_config, self.proxy.clone());
        let outcome = opened.map(|window| self.window = Some(window));
        self.end_on_failure(event_loop, outcome);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        let outcome =
            self.window.as_mut().map_or(Ok(()), |window| window.on_user_event(event_loop, event));
        self.end_on_failure(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(window) = &mut self.window {
            window.on_event(event_loop, event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let wake_at = self.window.as_mut().and_then(OpenWindow::next_animation);
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(window) = self.window.take() {
            window.close();
        }
    }
}
