//! The thread that owns the session: it obeys commands, advances the board and takes pictures.

use super::Command;
use super::progress::{Jobs, Progress};
use super::session::{Beginning, Session};
use super::status::Status;
use crate::Rect;
use crate::engine::picture::{Picture, Viewport};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Just under a frame at 60 Hz.
const FRAME: Duration = Duration::from_millis(16);
/// An engine stops only some time after its deadline.
const OVERRUN: Duration = Duration::from_millis(4);
/// On a board so large that pictures are slow, they take at most one part in this many of the time.
const PICTURE_SHARE: u32 = 3;

enum Request {
    Apply(Command),
    /// What to take pictures of, if anything is visible.
    Look(Option<Viewport>),
}

/// The latest of each kind of news. A front that falls behind misses frames, and nothing piles up.
#[derive(Default)]
pub struct News {
    pub status: Option<Status>,
    pub picture: Option<Picture>,
    pub wanted_view: Option<Rect>,
    /// What should go on the clipboard.
    pub copied: Option<String>,
    /// Why the worker has ended.
    pub failure: Option<anyhow::Error>,
}

pub struct Worker {
    requests: Sender<Request>,
    news: Arc<Mutex<News>>,
    jobs: Jobs,
    errand: Arc<Mutex<Option<Progress>>>,
    thread: JoinHandle<()>,
}

impl Worker {
    /// `wake` is called whenever there is news.
    pub fn spawn(beginning: Beginning, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (requests, inbox) = channel();
        let news = Arc::<Mutex<News>>::default();
        let (wake, errand) = (Arc::new(wake), Arc::default());
        let outbox =
            Outbox { news: Arc::clone(&news), errand: Arc::clone(&errand), wake: wake.clone() };
        let jobs = Jobs::new(move || wake());
        let own_jobs = jobs.clone();
        let thread = std::thread::spawn(move || {
            let mut session = None;
            let run = || {
                Session::new(beginning, own_jobs)
                    .map(|begun| serve(session.insert(begun), &inbox, &outbox))
            };
            let failure = match catch_unwind(AssertUnwindSafe(run)) {
                Ok(outcome) => outcome.err().map(anyhow::Error::from),
                Err(_) => {
                    let rescue =
                        || session.iter_mut().for_each(|session| session.apply(Command::Rescue));
                    catch_unwind(AssertUnwindSafe(rescue)).ok();
                    Some(anyhow::anyhow!("the simulation stopped unexpectedly"))
                }
            };
            outbox.post(|news| news.failure = failure);
        });
        Self { requests, news, jobs, errand, thread }
    }

    pub fn apply(&self, command: Command) {
        if matches!(command, Command::Quit | Command::Rescue) {
            self.jobs.hurry();
        }
        self.requests.send(Request::Apply(command)).ok();
        self.jobs.make_way();
    }

    /// The long work that is under way, if any.
    pub fn progress(&self) -> Option<Progress> {
        self.jobs.progress().or(*lock(&self.errand))
    }

    /// Cancels long work if there is any, and otherwise sends [`Command::Dismiss`].
    pub fn escape(&self) {
        match self.jobs.progress() {
            Some(_) => self.jobs.cancel(),
            None => self.apply(Command::Dismiss),
        }
    }

    pub fn look(&self, viewport: Option<Viewport>) {
        self.requests.send(Request::Look(viewport)).ok();
    }

    pub fn take_news(&self) -> News {
        std::mem::take(&mut lock(&self.news))
    }

    /// Waits for the commands already sent, so that a save is never cut short.
    pub fn finish(self) {
        drop(self.requests);
        self.jobs.make_way();
        self.thread.join().ok();
    }
}

struct Outbox {
    news: Arc<Mutex<News>>,
    errand: Arc<Mutex<Option<Progress>>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Outbox {
    fn post(&self, write: impl FnOnce(&mut News)) {
        write(&mut lock(&self.news));
        (self.wake)();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(session: &mut Session, inbox: &Receiver<Request>, outbox: &Outbox) {
    let mut viewport = None;
    let (mut status_is_stale, mut picture_is_stale) = (true, true);
    let mut next_frame = Instant::now();
    loop {
        if picture_is_stale && Instant::now() + OVERRUN / 2 >= next_frame {
            let started = Instant::now();
            if std::mem::take(&mut status_is_stale) {
                post_status(session, outbox);
            }
            if let Some(viewport) = viewport {
                post_picture(session, viewport, outbox);
            }
            picture_is_stale = false;
            next_frame =
                next_frame.max(started - FRAME / 4) + FRAME.max(PICTURE_SHARE * started.elapsed());
        }

        let wake_at =
            session.next_work().into_iter().chain(picture_is_stale.then_some(next_frame)).min();
        let wait = wake_at.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let first = match inbox.recv_timeout(wait) {
            Ok(request) => Some(request),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        // Only those that wait now, so that a long stroke is shown as it goes.
        let mut requests: Vec<_> = first.into_iter().chain(inbox.try_iter()).collect();
        requests.dedup_by(supersedes);
        for request in requests {
            match request {
                Request::Look(wanted) => viewport = wanted,
                Request::Apply(command) => {
                    session.apply(command);
                    status_is_stale = true;
                }
            }
            picture_is_stale = true;
            next_frame = next_frame.min(Instant::now() + FRAME / 4);
        }
        let until_frame = next_frame.checked_duration_since(Instant::now());
        if session.work(until_frame.map_or(FRAME, |time| time.saturating_sub(OVERRUN))) {
            (status_is_stale, picture_is_stale) = (true, true);
        }
    }
}

/// Dragging the timeline asks for many generations in a row, and only the last needs a replay.
fn supersedes(later: &mut Request, earlier: &mut Request) -> bool {
    let (Request::Apply(Command::Scrub(later)), Request::Apply(Command::Scrub(earlier))) =
        (later, earlier)
    else {
        return false;
    };
    *earlier = *later;
    true
}

fn post_status(session: &mut Session, outbox: &Outbox) {
    let (status, wanted_view) = (session.status(), session.take_wanted_view());
    *lock(&outbox.errand) = session.errand();
    outbox.post(|news| {
        news.copied = session.take_copied().or(news.copied.take());
        news.status = Some(status);
        news.wanted_view = wanted_view.or(news.wanted_view);
    });
}

fn post_picture(session: &mut Session, viewport: Viewport, outbox: &Outbox) {
    match session.picture(viewport) {
        Ok(picture) => outbox.post(|news| news.picture = Some(picture)),
        Err(error) => {
            session.fail(&error);
            post_status(session, outbox);
            // A lost device leaves the board on the CPU, which can answer.
            session
                .picture(viewport)
                .into_iter()
                .for_each(|picture| outbox.post(|news| news.picture = Some(picture)));
        }
    }
}
