//! The state of the interactive program, and the commands that change it.
//!
//! Most commands are done when [`Session::begin`] returns. A longer one leaves a *continuation*, which
//! is the rest of its work. The session is then *busy*, and takes no other command until calls of
//! [`Session::resume`] have finished it.

mod boards;
mod continuation;
mod editing;
mod running;
mod timeline;

#[cfg(test)]
mod tests;

use super::history::{BUDGET_BYTES, Board, Checkpoints, Moment, Origin, Undos, start_simulation};
use super::jobs::{Cancellable, JobTracker};
use super::plot::Plot;
use super::stroke::Segment;
use super::{Command, Messenger, PendingPaste, Speed, Status, Update};
use crate::engine::picture::{Picture, Viewport};
use crate::simulation::{Monitor, Setup};
use crate::{Cause, EngineKind, Error, Options, Rect, Result, Soup};
use continuation::Continuation;
use running::Run;
use std::fmt::Display;
use std::sync::mpsc::{Receiver, channel};

/// How the app begins.
pub struct AppConfig {
    pub origin: Origin,
    /// The options of the first board, which may name its rule and grid.
    pub options: Options,
    /// The setup that holds for all boards, whatever their rule and grid.
    pub setup: Setup,
    pub speed: Speed,
    pub paused: bool,
}

pub struct Session {
    board: Board,
    jobs: JobTracker,
    messenger: Box<dyn Messenger>,
    continuation: Option<Continuation>,
    /// A failure of the GPU, after which the board has yet to move to the CPU.
    gpu_failure: Option<Error>,
    /// The errors after which `auto` has chosen the CPU by itself, when it made a board.
    gpu_fallbacks: Receiver<Error>,
    undos: Undos,
    /// The end of the timeline: the furthest moment that has been seen, and that the board leads to.
    furthest: Moment,
    /// The moment that was last saved to a file.
    saved: Option<Moment>,
    run: Run,
    population: u128,
    plot: Plot,
    /// The soup that [`Command::NewSoup`] repeats with a fresh seed.
    soup: Soup,
    /// The latest segment of a stroke. The run waits during a stroke, or cells would die as they are
    /// drawn.
    stroke: Option<Segment>,
    stroke_has_drawn: bool,
    selection: Option<Rect>,
    pending_paste: Option<PendingPaste>,
    /// A command that would discard unsaved drawing, and waits for the person to confirm it.
    unconfirmed: Option<Command>,
    /// Whether the camera keeps fitting the pattern.
    follows: bool,
    has_quit: bool,
    message: Option<String>,
    view_to_fit: Option<Rect>,
    copied: Option<String>,
}

impl Session {
    pub fn new(config: AppConfig, messenger: Box<dyn Messenger>, jobs: JobTracker) -> Result<Self> {
        let AppConfig { origin, options, setup, speed, paused } = config;
        let reporter = jobs.clone();
        let monitor = Monitor::new(move |share| reporter.report(share));
        let (fallbacks, gpu_fallbacks) = channel();
        let with_hooks = |options: Options| {
            let fallbacks = fallbacks.clone();
            let options = options.on_gpu_failure(move |error| _ = fallbacks.send(error.clone()));
            options.monitor(monitor.clone())
        };
        // The history can make any moment again, so the GPU's board needs no journal.
        let setup = setup.with(with_hooks).without_a_journal();
        let first_setup = setup.clone().with(|_| with_hooks(options));
        let load = || start_simulation(origin, &first_setup, false);
        let start = jobs.run("loading", Cancellable::Never, load)?;
        let board = Board::new(start, setup, Checkpoints::new(BUDGET_BYTES), jobs.clone());
        let mut session = Self {
            furthest: board.now.clone(),
            board,
            jobs,
            messenger,
            continuation: None,
            gpu_failure: None,
            gpu_fallbacks,
            undos: Undos::default(),
            saved: None,
            run: Run::new(speed, paused),
            population: 0,
            plot: Plot::default(),
            soup: Soup::default(),
            stroke: None,
            stroke_has_drawn: false,
            selection: None,
            pending_paste: None,
            unconfirmed: None,
            follows: false,
            has_quit: false,
            message: None,
            view_to_fit: None,
            copied: None,
        };
        session.announce_origin();
        session.fit()?;
        Ok(session)
    }

    /// Begins a command, which leaves a message if it fails. The session must not be busy.
    pub fn begin(&mut self, command: Command) {
        use Command::*;
        if !matches!(command, Fit | EndStroke | Select(_) | UseDevice(_)) {
            self.message = None;
        }
        self.update_furthest();
        if command.discards_drawing() && self.has_unsaved_drawing() {
            self.unconfirmed = Some(command);
        } else {
            self.carry_out(command).unwrap_or_else(|error| self.fail(error));
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        use Command::*;
        if command.edits_cells() && !self.board.cells_are_valid {
            return self.repair_then(|session| session.carry_out(command));
        }
        match command {
            TogglePause => self.set_paused(!self.run.paused),
            Step => self.step(),
            StepBack => self.step_back()?,
            Scrub(generation) => self.scrub(generation)?,
            GoTo(generation) => self.go_to(generation)?,
            Reset => self.replay_undoably(self.board.now.back_at(0), |_| Ok(()))?,
            Undo => self.undo(true)?,
            Redo => self.undo(false)?,
            Faster => self.run.set_speed(self.run.speed().faster()),
            Slower => self.run.set_speed(self.run.speed().slower()),
            SetSpeed(speed) => self.run.set_speed(speed),
            SetStride(stride) => self.run.set_stride(stride),
            LongerStride => self.run.set_stride((self.run.stride + 1).next_power_of_two()),
            ShorterStride => self.run.set_stride(self.run.stride.next_power_of_two() / 2),

            NewSoup => self.restart(Origin::Soup(self.next_soup()?))?,
            Clear => self.restart(Origin::Empty)?,
            NewBoard(spec) => self.new_board(spec)?,
            SetRule(rule) => self.set_rule(rule)?,
            Open(path) => self.open(path)?,
            OpenPattern(pattern) => self.open_pattern(pattern)?,
            Save(path) => self.save(path)?,
            SaveNumbered(folder) => self.save_numbered(&folder)?,
            Quit => self.has_quit = true,
            Rescue if self.has_unsaved_drawing() => {
                self.messenger.front_has_closed();
                self.unconfirmed = None;
                self.go_to_drawing_then(|session| session.save_numbered("".as_ref()))?;
            }
            Rescue => {}
            Discard => self.unconfirmed.take().map_or(Ok(()), |command| self.carry_out(command))?,

            Fit => self.fit()?,
            ToggleFollow => self.follows = !self.follows,

            BeginStroke(cell, brush) => self.begin_stroke(cell, brush)?,
            ExtendStroke(cell) => self.extend_stroke(cell)?,
            EndStroke => self.end_stroke(),
            Select(region) => self.select(region),
            SelectAll => self.selection = self.board.simulation.bounds()?,
            Copy => _ = self.copy()?,
            Identify => self.identify()?,
            Cut => self.cut()?,
            Delete => self.delete()?,
            FillAtRandom(density) => self.fill_at_random(density)?,
            Turn(turn) => self.turn(turn)?,
            Paste(text) => self.paste(&text)?,
            PastePattern(pattern) => self.start_paste(pattern)?,
            Place(centre) => self.place(centre)?,
            Dismiss => self.dismiss(),

            Say(message) => self.say(message),
            UseDevice(gpu) => self.board.setup = self.board.setup.clone().gpu(gpu),
        }
        Ok(())
    }

    fn dismiss(&mut self) {
        let _found_one = self.unconfirmed.take().is_some()
            || self.pending_paste.take().is_some()
            || self.run.cancel_pending_run()
            || self.selection.take().is_some();
    }

    /// Judges by the end of the timeline, since the drawing may lie further along it than the board
    /// stands.
    fn has_unsaved_drawing(&self) -> bool {
        let furthest = &self.furthest;
        let is_saved = self.saved.as_ref().is_some_and(|saved| saved.has_the_edits_of(furthest));
        (furthest.edits() > 0 || furthest.initial.inherits_drawing) && !is_saved
    }

    /// Starts a new timeline if the board has left the old one, and says whether it stands at the end.
    fn update_furthest(&mut self) -> bool {
        if !self.board.now.leads_to(&self.furthest) {
            self.furthest = self.board.now.clone();
        }
        self.board.now == self.furthest
    }

    fn say(&mut self, message: impl Display) {
        self.messenger.log(self.message.insert(message.to_string()));
    }

    fn with_cure(&self, error: &Error) -> String {
        format!("{error}{}", self.messenger.cure(error.caused_by()))
    }

    /// Shows an error. If the board's GPU has failed, the session instead becomes busy with moving the
    /// board to the CPU.
    pub fn fail(&mut self, error: Error) {
        let is_on_the_gpu = self.board.simulation.engine() == EngineKind::Gpu;
        match error.caused_by() {
            Cause::Cancelled => self.say("cancelled"),
            Cause::GpuFailure if is_on_the_gpu => self.gpu_failure = Some(error),
            _ => self.say(format_args!("error: {}", self.with_cure(&error))),
        }
    }

    fn fit(&mut self) -> Result<()> {
        let simulation = &mut self.board.simulation;
        let board = simulation.grid().bounds();
        let wanted =
            if board.is_none() || self.follows { simulation.bounds()?.or(board) } else { board };
        self.view_to_fit = wanted.or(Some(Rect::new(0, 0, 1, 1)));
        Ok(())
    }

    /// Brings up to date what the status shows, and pauses if no cells are left.
    pub fn refresh(&mut self) -> Result<()> {
        let is_at_the_end = self.update_furthest();
        self.population = self.board.simulation.population()?;
        if is_at_the_end {
            self.plot.record(self.furthest.generation, self.population);
        }
        if let Some(error) = self.gpu_fallbacks.try_iter().last() {
            self.say(format_args!("{error}; going on with the CPU"));
        }
        let is_extinct = self.population == 0 && self.board.simulation.rule().keeps_empty_space();
        if is_extinct && !self.run.paused && self.stroke.is_none() {
            self.pause_because("everything has died");
        }
        if self.follows && self.stroke.is_none() { self.fit() } else { Ok(()) }
    }

    /// Returns an update without its picture. It should follow a [`refresh`](Self::refresh).
    pub fn take_update(&mut self) -> Update {
        let (view_to_fit, copied) = (self.view_to_fit.take(), self.copied.take());
        Update { status: Some(self.status()), picture: None, view_to_fit, copied }
    }

    fn status(&self) -> Status {
        let now = &self.board.now;
        Status {
            generation: now.generation,
            population: self.population,
            paused: self.run.paused,
            run_progress: self.run_progress(),
            speed: self.run.speed(),
            stride: self.run.stride,
            rate: self.run.rate(),
            rule: now.initial.rule.clone(),
            engine: self.board.simulation.engine(),
            message: self.message.clone(),
            timeline: now.initial.generation..=self.furthest.generation,
            populations: self.plot.samples.clone(),
            can_undo: !self.undos.past.is_empty()
                || self.run.began_at.as_ref().is_some_and(|start| start != now),
            can_redo: !self.undos.future.is_empty(),
            follows: self.follows,
            selection: self.selection,
            pending_paste: self.pending_paste.clone(),
            pattern: match &now.initial.origin {
                Origin::Pattern(pattern) => Some(pattern.clone()),
                Origin::Empty | Origin::Soup(_) => None,
            },
            soup: self.soup.clone(),
            question: self.unconfirmed.as_ref().map(|_| "the drawing is not saved; discard it?"),
            has_quit: self.has_quit,
        }
    }

    pub fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.board.simulation.picture(viewport)
    }

    /// Makes every replay start from the origin, however slowly the machine steps.
    #[cfg(test)]
    pub fn forbid_checkpoints(&mut self) {
        self.board.checkpoints = Checkpoints::new(0);
    }
}
