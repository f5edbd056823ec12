//! Dividing the time between commands, the run, and updates for the front.
//!
//! Commands are taken in *groups*: all that have arrived are carried out in order, over as many ticks
//! as they need. Only between groups does the board run on, and does the front get an update. So a
//! half-done replay is never shown, and an endless stream of commands, such as a long stroke, still
//! is.

mod overview;

#[cfg(test)]
mod tests;

pub use overview::Overview;

use super::session::Session;
use super::{Aim, AppConfig, Command, JobTracker, Messenger, Status};
use crate::engine::picture::{Picture, Viewport};
use crate::{Error, Point, Result};
use overview::OverviewMaker;
use std::collections::VecDeque;
use std::mem;
use web_time::{Duration, Instant};

/// The usual time between updates, which is just under a frame at 60 Hz.
const UPDATE_INTERVAL: Duration = Duration::from_millis(16);
/// After a command, the next update is due within this time.
const TIME_TO_ANSWER: Duration = Duration::from_millis(4);
/// An engine may return this long after its deadline.
const OVERRUN: Duration = Duration::from_millis(4);
/// On a board so large that updates are slow, they take at most one part in this many of the time.
const UPDATE_SHARE: u32 = 3;
/// A tick begins no further command, nor step of a replay, after this long.
const COMMAND_SLICE: Duration = Duration::from_millis(20);

/// A picture of the view.
pub struct Snapshot {
    pub picture: Picture,
    /// How far the board has run since the picture before, unless it has been replaced or rewound.
    pub generations: Option<u128>,
}

/// What a front wants pictures of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub viewport: Viewport,
    pub has_overview: bool,
    /// The cell whose state the status should give.
    pub pointed: Option<Point>,
    /// A second picture to take, for the preview of an export.
    pub preview: Option<Viewport>,
}

impl View {
    pub fn of(viewport: Viewport) -> Self {
        Self { viewport, has_overview: false, pointed: None, preview: None }
    }
}

/// What has changed since the front last asked.
#[derive(Default)]
pub struct Update {
    pub status: Option<Status>,
    pub snapshot: Option<Snapshot>,
    /// `Some(None)` means that no overview is needed any more, since the view shows everything.
    pub overview: Option<Option<Overview>>,
    pub preview: Option<Overview>,
    pub aim: Option<Aim>,
    /// Text for the clipboard.
    pub copied: Option<String>,
}

impl Update {
    /// Keeps only the latest of each part, so that nothing piles up for a front that falls behind.
    pub fn merge(&mut self, later: Self) {
        self.status = later.status.or(self.status.take());
        if let Some(mut snapshot) = later.snapshot {
            let skipped = self.snapshot.take().map_or(Some(0), |skipped| skipped.generations);
            snapshot.generations =
                snapshot.generations.zip(skipped).map(|(own, skipped)| own + skipped);
            self.snapshot = Some(snapshot);
        }
        self.overview = later.overview.or(self.overview.take());
        self.preview = later.preview.or(self.preview.take());
        self.aim = later.aim.or(self.aim);
        self.copied = later.copied.or(self.copied.take());
    }
}

pub struct App {
    session: Session,
    jobs: JobTracker,
    /// The commands of the current group that have not begun.
    group: VecDeque<Command>,
    next_group: VecDeque<Command>,
    command_slice: Duration,
    view: Option<View>,
    update: Option<Update>,
    status_is_stale: bool,
    picture_is_stale: bool,
    next_update_at: Instant,
    overview: OverviewMaker,
    /// When the update began whose picture is still to be taken. The picture has a tick of its own, so
    /// that a slow one does not delay the status.
    update_began_at: Option<Instant>,
    is_retrying_update: bool,
}

impl App {
    /// Makes the first board, which for a large one takes long.
    pub fn new(config: AppConfig, messenger: Box<dyn Messenger>, jobs: JobTracker) -> Result<Self> {
        let generation = config.generation;
        let mut app = Self {
            session: Session::new(config, messenger, jobs.clone())?,
            jobs,
            group: VecDeque::new(),
            next_group: VecDeque::new(),
            command_slice: COMMAND_SLICE,
            view: None,
            update: None,
            status_is_stale: true,
            picture_is_stale: true,
            next_update_at: Instant::now(),
            overview: OverviewMaker::new(),
            update_began_at: None,
            is_retrying_update: false,
        };
        app.begin_update();
        app.next_group.extend(generation.map(Command::GoTo));
        Ok(app)
    }

    /// Queues a command for the next ticks.
    pub fn send(&mut self, command: Command) {
        self.jobs.make_way_for(&command);
        self.next_group.pop_back_if(|earlier| command.supersedes(earlier));
        self.next_group.push_back(command);
    }

    /// Says which cells the pictures should show. `None` stops the pictures, as for a hidden window.
    pub fn set_view(&mut self, view: Option<View>) {
        let pointed = view.and_then(|view| view.pointed);
        if pointed != self.view.and_then(|view| view.pointed) {
            self.session.point_at(pointed);
            self.status_is_stale = true;
        }
        self.view = view;
        self.update_soon();
    }

    /// Does a slice of work, and returns when it should be called again. `None` means that there is
    /// nothing to do until the next command or view.
    ///
    /// A slice takes some tens of milliseconds at most, unless it is a single call of the library that
    /// cannot be split, such as reading a file. The [`JobTracker`] can cancel most of those.
    pub fn tick(&mut self) -> Option<Instant> {
        let was_busy = self.session.is_busy();
        if let Some(began_at) = self.update_began_at.take() {
            self.finish_update(began_at);
        } else if !self.has_commands()
            && self.overview.due_at().is_some_and(|at| at <= Instant::now())
        {
            self.take_overview();
        } else if self.continue_group() {
            // A drawing is kept before the status shows it, so that nothing that was seen can be lost.
            self.keep_drawings();
            // A run that loops begins a replay, and would otherwise begin the next one at once. No command
            // and no update would ever get a turn.
            if !was_busy {
                self.advance();
            }
            let is_due = Instant::now() + OVERRUN / 2 >= self.next_update_at;
            if self.picture_is_stale && is_due && !self.session.is_busy() {
                self.begin_update();
            }
        }
        if self.has_commands() || self.update_began_at.is_some() {
            return Some(Instant::now());
        }
        let next_update_at = self.picture_is_stale.then_some(self.next_update_at);
        let Self { session, overview, .. } = self;
        [session.next_advance_at(), session.next_copy_at(), next_update_at, overview.due_at()]
            .into_iter()
            .flatten()
            .min()
    }

    /// The session, unless a command or a step that was asked for is still under way.
    #[cfg(any(all(test, feature = "web"), target_arch = "wasm32"))]
    pub fn idle_session(&mut self) -> Option<&mut Session> {
        (!self.has_commands() && !self.session.is_stepping()).then_some(&mut self.session)
    }

    pub fn set_resting(&mut self, is_resting: bool) {
        self.session.set_resting(is_resting);
    }

    pub fn take_update(&mut self) -> Option<Update> {
        self.update.take()
    }

    /// Carries out every command that has been sent, however long that takes. A front calls it at
    /// its end, so that a save is never lost.
    pub fn finish_commands(&mut self) {
        while self.has_commands() {
            self.continue_group();
        }
    }

    /// Keeps the drawings, before the front drops the app.
    #[cfg(target_arch = "wasm32")]
    pub fn keep_drawings_now(&mut self) {
        self.session.keep_drawings_now();
    }

    fn keep_drawings(&mut self) {
        let was_waiting = self.session.next_copy_at().is_some();
        self.session.keep_drawings();
        if was_waiting && self.session.next_copy_at().is_none() {
            self.status_is_stale = true;
            self.update_soon();
        }
    }

    /// Forgets the commands that have been sent, and what is left of the current one.
    pub fn abandon_commands(&mut self) {
        self.group.clear();
        self.next_group.clear();
        self.session.abandon_command();
    }

    fn has_commands(&self) -> bool {
        self.is_within_a_group() || !self.next_group.is_empty()
    }

    fn is_within_a_group(&self) -> bool {
        self.session.is_busy() || !self.group.is_empty()
    }

    /// Works on the current group, or else on the next, and says whether it is finished.
    fn continue_group(&mut self) -> bool {
        if !self.is_within_a_group() {
            mem::swap(&mut self.group, &mut self.next_group);
        }
        let deadline = Instant::now() + self.command_slice;
        while self.is_within_a_group() {
            if self.session.is_busy() {
                self.session.resume(self.command_slice);
            } else if let Some(command) = self.group.pop_front() {
                self.session.begin(command);
            }
            self.status_is_stale = true;
            self.update_soon();
            if Instant::now() >= deadline {
                break;
            }
        }
        !self.is_within_a_group()
    }

    fn update_soon(&mut self) {
        self.picture_is_stale = true;
        self.next_update_at = self.next_update_at.min(Instant::now() + TIME_TO_ANSWER);
    }

    /// Runs the board, and stops in time for the next update.
    fn advance(&mut self) {
        let until_update = self.next_update_at.checked_duration_since(Instant::now());
        let budget = until_update.map_or(UPDATE_INTERVAL, |time| time.saturating_sub(OVERRUN));
        if self.session.advance(budget) {
            (self.status_is_stale, self.picture_is_stale) = (true, true);
        }
    }

    fn begin_update(&mut self) {
        let began_at = Instant::now();
        if self.status_is_stale {
            if self.session.refresh().is_err_and(|error| self.retries_after(error)) {
                return;
            }
            self.status_is_stale = false;
            self.update.get_or_insert_default().merge(self.session.take_update());
        }
        self.update_began_at = Some(began_at);
    }

    fn finish_update(&mut self, began_at: Instant) {
        match self.view.map(|view| self.session.snapshot(view.viewport)) {
            Some(Ok(snapshot)) => {
                self.update
                    .get_or_insert_default()
                    .merge(Update { snapshot: Some(snapshot), ..Update::default() });
            }
            Some(Err(error)) if self.retries_after(error.clone()) => return,
            _ => {}
        }
        if let Some(viewport) = self.view.and_then(|view| view.preview)
            && let Ok(blocks) = self.session.blocks(viewport)
        {
            self.update.get_or_insert_default().preview = Some(Overview { viewport, blocks });
        }
        (self.picture_is_stale, self.is_retrying_update) = (false, false);
        self.overview.is_stale = self.view.is_some_and(|view| view.has_overview);
        let interval = UPDATE_INTERVAL.max(UPDATE_SHARE * began_at.elapsed());
        self.next_update_at = self.next_update_at.max(began_at - TIME_TO_ANSWER) + interval;
    }

    /// A failure only leaves the old overview, since the next update meets the same error and handles it.
    fn take_overview(&mut self) {
        let seen = self.view.map(|view| view.viewport.rect());
        if let Ok(Some(overview)) = self.overview.work(&mut self.session, seen) {
            self.update.get_or_insert_default().overview = Some(overview);
        }
    }

    /// Handles an update that has failed, and says whether to make it again. It gets one more try,
    /// since the board moves to the CPU if the GPU is lost.
    fn retries_after(&mut self, error: Error) -> bool {
        let is_the_first_failure = !mem::replace(&mut self.is_retrying_update, true);
        if is_the_first_failure {
            self.session.fail(error);
            self.status_is_stale = true;
        }
        is_the_first_failure
    }

    /// Ticks until the commands and any run to a generation are done, and returns their update.
    #[cfg(test)]
    pub fn settle(&mut self) -> Update {
        while self.has_commands()
            || self.picture_is_stale
            || self.overview.due_at().is_some()
            || self.session.run_progress().is_some()
        {
            self.overview.next_at = Instant::now();
            self.tick();
        }
        self.take_update().unwrap_or_default()
    }
}
