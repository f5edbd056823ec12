//! The state of the interactive program, and the commands that change it.
//!
//! Most commands are done when [`Session::begin`] returns. A longer one leaves a *continuation*, which
//! is the rest of its work. The session is then *busy*, and takes no other command until calls of
//! [`Session::resume`] have finished it.

mod boards;
mod clipboard;
mod continuation;
#[cfg(any(all(test, feature = "web"), target_arch = "wasm32"))]
mod copies;
mod drawing;
mod files;
mod keeping;
mod questions;
mod reporting;
mod running;
mod selection;
mod timeline;
mod undo;

#[cfg(test)]
mod tests;

pub use running::Pace;

use super::document::Document;
use super::export::{Export, Playback};
use super::history::{BUDGET_BYTES, Board, Change, Checkpoints, Moment, Origin};
use super::history::{simulation_at, start_simulation};
use super::jobs::{Cancellable, JobTracker};
use super::plot::Plot;
use super::stroke::Segment;
use super::{Aim, BoardFile, Brush, Command, HeldPaste, Message, Messenger, PasteMode, Zoom};
use super::{DrawingStore, KeptDrawing, Source};
use crate::simulation::Setup;
use crate::view::PICTURES_TO_AGE;
use crate::{Error, Options, Point, Rect, Result, Rule, Soup};
use continuation::Continuation;
use running::Run;
use selection::Selection;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use undo::{Step, Undos};
use web_time::Instant;

/// How the app begins.
#[derive(Clone)]
pub struct AppConfig {
    pub origin: Origin,
    /// The options of the first board, which may name its rule and grid.
    pub options: Options,
    /// The setup that holds for all boards, whatever their rule and grid.
    pub setup: Setup,
    /// The file that the origin came from.
    pub file: Option<BoardFile>,
    /// The kept drawing that the origin came from.
    pub reopened: Option<KeptDrawing>,
    /// Without a store, an unsaved drawing ends with the program.
    pub drawing_store: Option<Arc<dyn DrawingStore>>,
    pub zoom: Zoom,
    pub pace: Pace,
    pub paused: bool,
    /// The board first runs to this generation, and pauses there.
    pub generation: Option<u128>,
}

impl AppConfig {
    /// A board that is fitted to the screen and runs at the usual speed, with the setup's options.
    pub fn new(origin: Origin, setup: Setup) -> Self {
        let (options, pace) = (setup.options.clone(), Pace::default());
        Self {
            origin,
            options,
            setup,
            file: None,
            reopened: None,
            drawing_store: None,
            zoom: Zoom::Fit,
            pace,
            paused: false,
            generation: None,
        }
    }
}

/// What the pointer is doing to the cells. The run waits meanwhile, or they would die as they are
/// placed.
#[derive(Clone)]
enum Drag {
    Stroke {
        last: Segment,
        has_drawn: bool,
    },
    /// The pointer took hold of the selection at the cell `grip`, when the timeline ended at `furthest`.
    Move {
        grip: Point,
        start: Box<Step>,
        furthest: Moment,
    },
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
    document: Document,
    drawing_store: Option<Arc<dyn DrawingStore>>,
    /// `Some` while the copy of a large drawing is being put off.
    large_copy_due_at: Option<Instant>,
    run: Run,
    population: u128,
    /// The moment of that population. Counting a huge board again would delay every command.
    counted_at: Option<Moment>,
    plot: Plot,
    /// The soup that [`Command::NewSoup`] repeats with a fresh seed.
    soup: Soup,
    brush: Brush,
    drag: Option<Drag>,
    selection: Option<Selection>,
    /// The selection's population, with the rectangle and the moment for which it was counted.
    counted_selection: Option<(Rect, Moment, Option<u128>)>,
    held_paste: Option<HeldPaste>,
    paste_mode: PasteMode,
    /// A command that would discard unsaved drawing, and waits for the person to confirm it.
    unconfirmed: Option<Command>,
    /// Whether the camera keeps fitting the pattern.
    follows: bool,
    has_quit: bool,
    message: Option<Message>,
    aim: Option<Aim>,
    /// The moment of the latest picture.
    pictured: Option<Moment>,
    copied: Option<String>,
    /// When a command last failed.
    refused_at: Option<Instant>,
    /// The cell under the pointer, with its state once that has been read.
    pointed: Option<(Point, Option<u8>)>,
}

impl Session {
    pub fn new(config: AppConfig, messenger: Box<dyn Messenger>, jobs: JobTracker) -> Result<Self> {
        let AppConfig {
            origin,
            options,
            setup,
            file,
            reopened,
            drawing_store,
            zoom,
            pace,
            paused,
            ..
        } = config;
        let (fallbacks, gpu_fallbacks) = channel();
        let with_hooks = |options: Options| {
            let fallbacks = fallbacks.clone();
            let options = options.on_gpu_failure(move |error| _ = fallbacks.send(error.clone()));
            options.progress(jobs.as_progress())
        };
        // The history can make any moment again, so the GPU's board needs no journal.
        let setup = setup.with(with_hooks).without_a_journal();
        let first_setup = setup.clone().with(|_| with_hooks(options));
        let load = || start_simulation(origin.clone(), &first_setup);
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
            document: Document::default(),
            drawing_store,
            large_copy_due_at: None,
            run: Run::new(pace, paused),
            population: 0,
            counted_at: None,
            plot: Plot::default(),
            soup: Soup::default(),
            brush: Brush::default(),
            drag: None,
            selection: None,
            counted_selection: None,
            held_paste: None,
            paste_mode: PasteMode::default(),
            unconfirmed: None,
            follows: false,
            has_quit: false,
            message: None,
            aim: None,
            pictured: None,
            copied: None,
            refused_at: None,
            pointed: None,
        };
        session.announce_origin();
        session.present(&origin, file, zoom)?;
        if reopened.is_some() {
            session.reopen_as_a_drawing(reopened);
        }
        Ok(session)
    }

    /// Begins a command, which leaves a message if it fails. The session must not be busy.
    pub fn begin(&mut self, command: Command) {
        use Command::*;
        if !matches!(command, Fit | EndDrag | UseDevice(_) | KeepPace(_)) {
            self.message = None;
        }
        if matches!(self.drag, Some(Drag::Move { .. })) && !matches!(command, MoveTo(_)) {
            self.end_drag();
        }
        self.update_furthest();
        if command.discards_drawing() || matches!(command, Rescue) {
            self.keep_drawings_now();
        } else {
            self.keep_drawings();
        }
        if self.needs_confirming(&command) {
            self.unconfirmed = Some(command);
        } else {
            self.carry_out(command).unwrap_or_else(|error| self.refuse(error));
        }
    }

    fn needs_confirming(&self, command: &Command) -> bool {
        match command {
            // Going from one kept drawing to another leaves both in their list.
            Command::Open(Source::Drawing(_)) => self.has_unkept_drawing(),
            _ => command.discards_drawing() && self.has_unsaved_drawing(),
        }
    }

    /// Carries out the command that the question was about, if there is one.
    fn confirm(&mut self) -> Result<()> {
        self.unconfirmed.take().map_or(Ok(()), |command| self.carry_out(command))
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        use Command::*;
        if command.needs_valid_cells() && !self.board.cells_are_valid {
            return self.repair_then(|session| session.carry_out(command));
        }
        match command {
            TogglePause => self.set_paused(!self.run.paused),
            Step => self.step(),
            StepBack => self.go_back_by(self.run.stride)?,
            GoTo(generation) => self.go_to(generation)?,
            GoForwardBy(distance) => {
                self.go_to(self.board.now.generation.saturating_add(distance))?
            }
            GoBackBy(distance) => self.go_back_by(distance)?,
            Scrub(generation) => self.scrub(generation)?,
            KeepPace(age) => self.keep_pace(age)?,
            Reset => self.replay_undoably(self.board.now.back_at(0), |_| Ok(()))?,
            Undo => self.undo(true)?,
            Redo => self.undo(false)?,
            Faster => self.run.choose_speed(self.run.speed().faster()),
            Slower => self.run.choose_speed(self.run.speed().slower()),
            SetSpeed(speed) => self.run.choose_speed(speed),
            SetStride(stride) => self.run.choose_stride(stride),
            LongerStride => self.run.choose_stride((self.run.stride + 1).next_power_of_two()),
            ShorterStride => self.run.choose_stride(self.run.stride.next_power_of_two() / 2),

            RenumberFromZero => self.renumber_from_zero()?,
            NewSoup => self.restart(Origin::Soup(self.next_soup()?))?,
            Clear => self.restart(Origin::Empty)?,
            NewBoard(spec) => self.new_board(spec)?,
            SetRule(rule) => self.set_rule(rule)?,
            Describe(about) => self.describe(about)?,
            Open(source) => self.open(source)?,
            Save(path) => self.save(path)?,
            SaveAgain => self.save_again()?,
            SaveNumbered(folder) => self.numbered_name(&folder).and_then(|path| self.save(path))?,
            KeepAsLastBoard(folder) => self.keep_as_last_board(&folder)?,
            Export(export) => self.export(&export)?,
            Quit => self.has_quit = true,
            Rescue => self.rescue()?,
            Discard if self.unconfirmed.is_some() => {
                self.remove_discarded_copies();
                self.confirm()?;
            }
            Discard => {}
            Keep => self.confirm()?,

            Fit => self.fit(Zoom::Fit)?,
            FitSelection => self.with_selection(Self::fit_selection)?,
            ToggleFollow => self.follows = !self.follows,

            SetBrush(brush) => self.brush = brush,
            PickState(cell) => self.pick_state(cell)?,
            BeginStroke(cell) => self.begin_stroke(cell)?,
            ExtendStroke(cell) => self.extend_stroke(cell)?,
            BeginMove(cell) => self.begin_move(cell),
            MoveTo(cell) => self.move_to(cell)?,
            EndDrag => self.end_drag(),

            Select(region) => self.select(region),
            SelectAll => self.board.simulation.bounds().map(|bounds| self.select(bounds))?,
            ShrinkSelection => self.with_selection(Self::shrink_selection)?,
            Copy => _ = self.copy()?,
            Identify => self.ask(Self::say_what_it_is)?,
            TakeCensus => self.ask(Self::say_what_it_leaves)?,
            Cut => self.with_selection(Self::cut)?,
            Delete => self.with_selection(|it, rect| it.edit(it.removal(rect)))?,
            ClearOutside => self.with_selection(|it, rect| it.edit(Change::ClearOutside(rect)))?,
            ClearHistory => self.clear_history()?,
            FillAtRandom(density) => {
                self.with_selection(|it, rect| it.fill_at_random(rect, density))?
            }
            AdvanceOutside => self.with_selection(Self::advance_outside)?,
            Transform(transform) => match self.held_paste.clone() {
                Some(paste) => self.transform_paste(paste, transform)?,
                None => self.with_selection(|it, rect| it.transform_selection(rect, transform))?,
            },

            Paste(text) => self.paste(&text)?,
            PasteFrom(source) => self.paste_from(&source)?,
            SetPasteMode(mode) => self.paste_mode = mode,
            NextPasteMode => {
                self.paste_mode = self.paste_mode.next();
                self.say(format!("the paste mode is now {:?}", self.paste_mode));
            }
            Place(cell) => self.put_down(cell, false)?,
            Stamp(cell) => self.put_down(cell, true)?,
            Dismiss => self.dismiss(),

            Say(message) => self.say(message),
            UseDevice(gpu) => self.board.setup = self.board.setup.clone().gpu(gpu),
        }
        Ok(())
    }

    fn dismiss(&mut self) {
        let _found_one = self.unconfirmed.take().is_some()
            || self.held_paste.take().is_some()
            || self.run.cancel_pending_run()
            || self.selection.take().is_some();
    }

    fn has_unsaved_drawing(&self) -> bool {
        !self.document.unsaved_drawings().is_empty()
    }

    pub fn rule(&self) -> &Rule {
        self.board.now.rule()
    }

    fn export(&mut self, export: &Export) -> Result<()> {
        let now = self.board.now.clone();
        let steps =
            PICTURES_TO_AGE.min((now.generation - now.initial.generation) / self.run.stride);
        let earlier = now.back_at(now.generation - steps * self.run.stride);
        let earlier = export
            .look
            .needs_activity()
            .then(|| simulation_at(&mut self.board, &earlier))
            .transpose()?;
        let playback =
            Playback { setup: &self.board.setup, stride: self.run.stride, jobs: &self.jobs };
        let write = || export.write(&mut self.board.simulation, earlier, &playback);
        let message = self.jobs.run("exporting", Cancellable::OnRequest, write)?;
        self.say(message);
        self.run.restart_clock();
        Ok(())
    }

    /// Starts a new timeline if the board has left the old one, and says whether it stands at the end.
    fn update_furthest(&mut self) -> bool {
        if !self.board.now.leads_to(&self.furthest) {
            self.furthest = self.board.now.clone();
        }
        self.board.now == self.furthest
    }

    /// Makes every replay start from the origin, however slowly the machine steps.
    #[cfg(test)]
    pub fn forbid_checkpoints(&mut self) {
        self.board.checkpoints = Checkpoints::new(0);
    }
}
