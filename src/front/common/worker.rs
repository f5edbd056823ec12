//! The thread that ticks the [`App`], so that a front answers at once whatever the board is doing.

use super::messages::Messages;
use crate::app::{App, AppConfig, Command, JobProgress, JobTracker, Update, View};
use crate::runtime::device::Gpu;
use crate::runtime::lock;
use anyhow::anyhow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Says how the app begins, once a front has opened its device, if it has any.
pub type MakeConfig<'a> = dyn Fn(Option<Arc<Gpu>>) -> crate::Result<AppConfig> + 'a;

enum Request {
    Command(Command),
    View(Option<View>),
    #[cfg(feature = "window")]
    Rest(bool),
    Finish,
}

/// What the thread has left for the front.
#[derive(Default)]
struct Mailbox {
    update: Update,
    /// The error that has ended the thread.
    failure: Option<anyhow::Error>,
}

pub struct Worker {
    requests: Sender<Request>,
    mailbox: Arc<Mutex<Mailbox>>,
    jobs: JobTracker,
    view: Option<View>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// `wake` is called whenever there is an update, or progress to show.
    pub fn spawn(
        config: AppConfig,
        messages: Messages,
        wake: impl Fn() + Clone + Send + Sync + 'static,
    ) -> Self {
        let (requests, inbox) = channel();
        let (mailbox, jobs) = (Arc::<Mutex<Mailbox>>::default(), JobTracker::new(wake.clone()));
        let (own_mailbox, own_jobs) = (mailbox.clone(), jobs.clone());
        let thread = std::thread::spawn(move || {
            let post = |update| {
                lock(&own_mailbox).update.merge(update);
                wake();
            };
            let start = || App::new(config, Box::new(messages), own_jobs);
            let outcome = rescuing_after_a_panic(start, |app| serve(app, &inbox, post));
            lock(&own_mailbox).failure = outcome.err();
            wake();
        });
        Self { requests, mailbox, jobs, view: None, thread: Some(thread) }
    }

    pub fn send(&self, command: Command) {
        // A job that is in the way may be one long call, during which the thread reads no request.
        self.jobs.make_way_for(&command);
        self.requests.send(Request::Command(command)).ok();
    }

    pub fn escape(&self) {
        if let Some(command) = self.jobs.escape() {
            self.send(command);
        }
    }

    /// Says which cells are on the screen, if any are. It costs nothing unless they have changed.
    pub fn set_view(&mut self, view: Option<View>) {
        if std::mem::replace(&mut self.view, view) != view {
            self.requests.send(Request::View(view)).ok();
        }
    }

    /// Stops or resumes the run, as the board goes out of sight or comes back.
    #[cfg(feature = "window")]
    pub fn set_resting(&self, is_resting: bool) {
        self.requests.send(Request::Rest(is_resting)).ok();
    }

    pub fn progress(&self) -> Option<JobProgress> {
        self.jobs.progress()
    }

    /// Fails if an error has ended the thread.
    pub fn take_update(&self) -> anyhow::Result<Update> {
        let Mailbox { update, failure } = std::mem::take(&mut *lock(&self.mailbox));
        failure.map_or(Ok(update), Err)
    }
}

impl Drop for Worker {
    /// Waits for the commands that were already sent, so that a save is never cut short, and so that the process
    /// does not unload the GPU's driver under the thread.
    fn drop(&mut self) {
        self.requests.send(Request::Finish).ok();
        self.jobs.cancel_background_jobs();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// Ticks the app whenever it asks for that or a request comes, until the front has gone.
fn serve(app: &mut App, inbox: &Receiver<Request>, post: impl Fn(Update)) {
    loop {
        let next_tick = app.tick();
        if let Some(update) = app.take_update() {
            post(update);
        }
        let wait =
            next_tick.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let first = match inbox.recv_timeout(wait) {
            Ok(request) => request,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => Request::Finish,
        };
        for request in std::iter::once(first).chain(inbox.try_iter()) {
            match request {
                Request::Command(command) => app.send(command),
                Request::View(view) => app.set_view(view),
                #[cfg(feature = "window")]
                Request::Rest(is_resting) => app.set_resting(is_resting),
                Request::Finish => return app.finish_commands(),
            }
        }
    }
}

/// Starts an app and runs it. If that panics, it still tries to save unsaved drawing.
fn rescuing_after_a_panic(
    start: impl FnOnce() -> crate::Result<App>,
    run: impl FnOnce(&mut App),
) -> anyhow::Result<()> {
    let mut app = None;
    let start_and_run = || start().map(|started| run(app.insert(started)));
    if let Ok(outcome) = catch_unwind(AssertUnwindSafe(start_and_run)) {
        return Ok(outcome?);
    }
    if let Some(app) = &mut app {
        app.abandon_commands();
        app.send(Command::Rescue);
        catch_unwind(AssertUnwindSafe(|| app.finish_commands())).ok();
    }
    Err(anyhow!("the simulation stopped unexpectedly"))
}
