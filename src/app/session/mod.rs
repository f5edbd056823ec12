//! The state of the interactive program, and the commands that change it.

mod boards;
mod editing;
mod running;

#[cfg(test)]
mod tests;

use super::history::{BUDGET_BYTES, Board, Checkpoints, Moment, Origin, Undos, found};
use super::plot::Plot;
use super::progress::{Jobs, Stop};
use super::status::{Held, Status};
use super::stroke::Segment;
use super::{Command, Speed};
use crate::engine::picture::{Picture, Viewport};
use crate::front::console;
use crate::simulation::Monitor;
use crate::simulation::Setup;
use crate::{EngineKind, Error, ErrorKind, Options, Rect, Result, Soup};
use running::Run;
use std::fmt::Display;
use std::sync::mpsc::{Receiver, channel};

/// How a session begins.
pub struct Beginning {
    pub origin: Origin,
    /// The options of the first board.
    pub options: Options,
    /// What holds for all boards, whatever their rule and grid.
    pub setup: Setup,
    pub speed: Speed,
    pub paused: bool,
    /// Whether messages also go to standard error.
    pub echoes: bool,
}

pub struct Session {
    board: Board,
    jobs: Jobs,
    undos: Undos,
    /// The furthest moment that has been seen, of those that the board's own leads to.
    horizon: Moment,
    /// The latest moment that is in a file.
    saved: Option<Moment>,
    run: Run,
    plot: Plot,
    /// What N varies.
    soup: Soup,
    /// The run waits while there is a stroke, or its cells would die as they are drawn.
    stroke: Option<Segment>,
    stroke_has_drawn: bool,
    selection: Option<Rect>,
    held: Option<Held>,
    /// The command that waits for leave to discard the drawing.
    waiting: Option<Command>,
    follows: bool,
    has_quit: bool,
    echoes: bool,
    message: Option<String>,
    /// Why a board that `auto` would have put on the GPU is on the CPU.
    gpu_failures: Receiver<Error>,
    wanted_view: Option<Rect>,
    copied: Option<String>,
}

impl Session {
    pub fn new(beginning: Beginning, jobs: Jobs) -> Result<Self> {
        let Beginning { origin, options, setup, speed, paused, echoes } = beginning;
        let reporter = jobs.clone();
        let monitor = Monitor::new(move |share| reporter.report(share));
        let (failures, gpu_failures) = channel();
        let listening = |options: Options| {
            let failures = failures.clone();
            let options = options.on_gpu_failure(move |error| _ = failures.send(error.clone()));
            options.monitor(monitor.clone())
        };
        // The history can make any moment again, so the GPU's board needs no journal.
        let setup = setup.with(listening).without_a_journal();
        let first_setup = setup.clone().with(|_| listening(options));
        let start = jobs.run("loading", Stop::Never, || found(origin, &first_setup, false))?;
        let board = Board::new(start, setup, Checkpoints::new(BUDGET_BYTES), jobs.clone());
        let mut session = Self {
            horizon: board.now.clone(),
            board,
            jobs,
            undos: Undos::default(),
            saved: None,
            run: Run::new(speed, paused),
            plot: Plot::default(),
            soup: Soup::default(),
            stroke: None,
            stroke_has_drawn: false,
            selection: None,
            held: None,
            waiting: None,
            follows: false,
            has_quit: false,
            echoes,
            message: None,
            gpu_failures,
            wanted_view: None,
            copied: None,
        };
        session.announce_origin();
        session.fit()?;
        Ok(session)
    }

    /// A command that fails leaves a message.
    pub fn apply(&mut self, command: Command) {
        use Command::*;
        if !matches!(command, Fit | EndStroke | Select(_) | UseDevice(_)) {
            self.message = None;
        }
        self.extend_horizon();
        if command.discards_drawing() && self.has_unsaved_drawing() {
            self.waiting = Some(command);
        } else {
            self.carry_out(command).unwrap_or_else(|error| self.fail(&error));
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        use Command::*;
        match command {
            TogglePause => self.set_paused(!self.run.paused),
            Step => self.step(),
            StepBack => self.step_back()?,
            Scrub(generation) => self.scrub(generation)?,
            GoTo(generation) => self.go_to(generation)?,
            Reset => self.travel_undoably(&self.board.now.back_at(0))?,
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
            NewBoard(plan) => self.new_board(plan)?,
            SetRule(rule) => self.set_rule(rule)?,
            Open(path) => self.open(&path)?,
            OpenPattern(pattern) => self.open_pattern(pattern)?,
            Save(path) => self.save(&path)?,
            SaveNumbered(folder) => self.save_numbered(&folder)?,
            Quit => self.has_quit = true,
            Rescue if self.has_unsaved_drawing() => {
                (self.echoes, self.waiting) = (true, None);
                self.go_to_drawing()?;
                self.save_numbered("".as_ref())?;
            }
            Rescue => {}
            Discard => self.waiting.take().map_or(Ok(()), |command| self.carry_out(command))?,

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
            Hold(pattern) => self.hold(pattern)?,
            Place(centre) => self.place(centre)?,
            Dismiss => self.dismiss(),

            Say(message) => self.say(message),
            UseDevice(gpu) => self.board.setup = self.board.setup.clone().gpu(gpu),
        }
        Ok(())
    }

    fn dismiss(&mut self) {
        let _found_one = self.waiting.take().is_some()
            || self.held.take().is_some()
            || self.run.stop_short()
            || self.selection.take().is_some();
    }

    /// The drawing may lie further along the timeline than the board stands.
    fn has_unsaved_drawing(&self) -> bool {
        let furthest = &self.horizon;
        let is_saved = self.saved.as_ref().is_some_and(|saved| saved.has_the_edits_of(furthest));
        (furthest.edits() > 0 || furthest.world.inherits_drawing) && !is_saved
    }

    /// Says whether the board stands at the horizon.
    fn extend_horizon(&mut self) -> bool {
        if !self.board.now.leads_to(&self.horizon) {
            self.horizon = self.board.now.clone();
        }
        self.board.now == self.horizon
    }

    fn say(&mut self, message: impl Display) {
        if self.echoes {
            console::note(&message);
        }
        self.message = Some(message.to_string());
    }

    /// After a failure of the GPU, the CPU takes over the board as it was. The run then goes on, unless the
    /// user had asked for the GPU.
    pub fn fail(&mut self, error: &Error) {
        let on_the_gpu = self.board.simulation.engine() == EngineKind::Gpu;
        match error.kind() {
            ErrorKind::Cancelled => self.say("cancelled"),
            ErrorKind::Device if on_the_gpu => {
                let was_forced = self.board.setup.forces_the_gpu();
                self.board.setup = self.board.setup.clone().engine(EngineKind::Cpu);
                match self.board.rebuild(true) {
                    Ok(()) if was_forced => {
                        self.halt(format_args!("error: {error}; the board is now on the CPU"));
                    }
                    Ok(()) => self.say(format_args!("{error}; going on with the CPU")),
                    Err(further) => self.halt(format_args!("error: {error}, and {further}")),
                }
            }
            _ => self.say(format_args!("error: {error}")),
        }
    }

    fn fit(&mut self) -> Result<()> {
        let simulation = &mut self.board.simulation;
        let board = simulation.grid().bounds();
        let wanted =
            if board.is_none() || self.follows { simulation.bounds()?.or(board) } else { board };
        self.wanted_view = wanted.or(Some(Rect::new(0, 0, 1, 1)));
        Ok(())
    }

    /// Counts the cells, and pauses if there are none left.
    pub fn status(&mut self) -> Status {
        let population = self.board.simulation.population().unwrap_or_else(|error| {
            self.fail(&error);
            self.board.simulation.population().unwrap_or(0)
        });
        if let Some(error) = self.gpu_failures.try_iter().last() {
            self.say(format_args!("{error}; going on with the CPU"));
        }
        let is_extinct = population == 0 && self.board.simulation.rule().keeps_empty_space();
        if is_extinct && !self.run.paused && self.stroke.is_none() {
            self.halt("everything has died");
        }
        if self.follows && self.stroke.is_none() {
            self.fit().unwrap_or_else(|error| self.fail(&error));
        }
        if self.extend_horizon() {
            self.plot.record(self.horizon.generation, population);
        }
        let now = &self.board.now;
        Status {
            generation: now.generation,
            population,
            paused: self.run.paused,
            speed: self.run.speed(),
            stride: self.run.stride,
            rate: self.run.rate(),
            rule: now.world.rule.clone(),
            engine: self.board.simulation.engine(),
            message: self.message.clone(),
            timeline: now.world.generation..=self.horizon.generation,
            populations: self.plot.samples.clone(),
            can_undo: !self.undos.past.is_empty()
                || self.run.began_at.as_ref().is_some_and(|start| start != now),
            can_redo: !self.undos.future.is_empty(),
            follows: self.follows,
            selection: self.selection,
            held: self.held.clone(),
            pattern: match &now.world.origin {
                Origin::Pattern(pattern) => Some(pattern.clone()),
                Origin::Empty | Origin::Soup(_) => None,
            },
            soup: self.soup.clone(),
            question: self.waiting.as_ref().map(|_| "the drawing is not saved; discard it?"),
            has_quit: self.has_quit,
        }
    }

    pub fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.board.simulation.picture(viewport)
    }

    /// What the camera should fit, once for each time that it is asked to.
    pub fn take_wanted_view(&mut self) -> Option<Rect> {
        self.wanted_view.take()
    }

    /// What should go on the clipboard.
    pub fn take_copied(&mut self) -> Option<String> {
        self.copied.take()
    }
}
