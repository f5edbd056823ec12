//! The state of the interactive program, and the commands that change it.

use super::history::{History, Origin};
use super::naming::unused_name;
use super::speed::{Metronome, Speed};
use super::status::Status;
use super::stroke::Segment;
use crate::console;
use cellwright::internal::{Picture, Viewport};
use cellwright::{Options, Pattern, Point, Rect, Result, Simulation, Size, Soup};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long a command may have to wait while the board advances.
const SLICE: Duration = Duration::from_millis(12);
const SOUP_SIDE_ON_THE_PLANE: u64 = 128;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePause,
    Step,
    Reset,
    NewSoup,
    Clear,
    Faster,
    Slower,
    Fit,
    /// A stroke draws if it begins on a dead cell, and erases otherwise.
    BeginStroke(Point),
    ExtendStroke(Point),
    EndStroke,
    Open(PathBuf),
    Save(PathBuf),
    /// Saves to a new file in this folder.
    SaveNumbered(PathBuf),
    Say(String),
}

pub struct Session {
    simulation: Simulation,
    history: History,
    /// What N varies.
    soup: Soup,
    options_for_files: Options,
    metronome: Metronome,
    paused: bool,
    steps_asked: u128,
    /// Grows from 1 after each restart, so that a run that dies early stops soon after.
    longest_slice: u128,
    /// The run waits while there is a stroke, or its cells would die as they are drawn.
    stroke: Option<Segment>,
    message: Option<String>,
    wanted_view: Option<Rect>,
}

impl Session {
    pub fn new(
        origin: Origin,
        options: &Options,
        options_for_files: Options,
        speed: Speed,
        paused: bool,
    ) -> Result<Self> {
        let mut session = Self {
            simulation: origin.start(options)?,
            history: History::new(origin),
            soup: Soup::default(),
            options_for_files,
            metronome: Metronome::new(speed, Instant::now()),
            paused,
            steps_asked: 0,
            longest_slice: 1,
            stroke: None,
            message: None,
            wanted_view: None,
        };
        session.announce_origin();
        session.fit()?;
        Ok(session)
    }

    /// A command that fails leaves a message.
    pub fn apply(&mut self, command: Command) {
        if !matches!(command, Command::Fit | Command::EndStroke) {
            self.message = None;
        }
        if let Err(error) = self.try_apply(command) {
            self.say(format_args!("error: {error}"));
        }
    }

    fn try_apply(&mut self, command: Command) -> Result<()> {
        match command {
            Command::TogglePause => {
                (self.paused, self.steps_asked) = (!self.paused, 0);
                self.set_speed(self.metronome.speed);
            }
            Command::Step => {
                self.paused = true;
                self.steps_asked += 1;
                self.work();
            }
            Command::Reset => self.reset()?,
            Command::NewSoup => self.restart(Origin::Soup(self.next_soup()?))?,
            Command::Clear => {
                self.paused = true;
                self.restart(Origin::Empty)?;
            }
            Command::Faster => self.set_speed(self.metronome.speed.faster()),
            Command::Slower => self.set_speed(self.metronome.speed.slower()),
            Command::Fit => self.fit()?,
            Command::BeginStroke(cell) => {
                let state = self.simulation.region(Rect::new(cell.x, cell.y, 1, 1))?.state(cell);
                self.draw(Segment { from: cell, to: cell, state: (state == 0).into() })?;
            }
            Command::ExtendStroke(to) => {
                if let Some(last) = self.stroke.filter(|last| last.to != to) {
                    self.draw(Segment { from: last.to, to, ..last })?;
                }
            }
            Command::EndStroke => {
                self.stroke = None;
                self.set_speed(self.metronome.speed);
            }
            Command::Open(path) => self.open(&path)?,
            Command::Save(path) => self.save(&path)?,
            Command::SaveNumbered(folder) => {
                let population = self.simulation.population()?;
                self.save(&unused_name(&folder, population))?;
            }
            Command::Say(message) => self.say(message),
        }
        Ok(())
    }

    fn set_speed(&mut self, speed: Speed) {
        self.metronome = Metronome::new(speed, Instant::now());
    }

    fn say(&mut self, message: impl Display) {
        console::note(&message);
        self.message = Some(message.to_string());
    }

    fn announce_origin(&mut self) {
        if let Origin::Soup(soup) = &self.history.origin {
            console::note(format_args!("soup: {}", console::soup_flags(soup, &self.simulation)));
            if soup.cells() != Some(0) && soup.density() != Some(0.0) {
                self.soup = soup.clone();
            }
        }
        if let Some(warning) = console::dropped_cells_warning(&self.simulation) {
            self.say(warning);
        }
    }

    fn next_soup(&self) -> Result<Soup> {
        let soup = self.soup.clone().reseeded();
        if self.simulation.grid().size().or(soup.patch()).is_some() {
            return Ok(soup);
        }
        Ok(soup.within(Size::new(SOUP_SIDE_ON_THE_PLANE, SOUP_SIDE_ON_THE_PLANE)?))
    }

    fn restart(&mut self, origin: Origin) -> Result<()> {
        let history = History::new(origin);
        history.reset(&mut self.simulation)?;
        self.history = history;
        self.announce_origin();
        self.begin_run();
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        self.history.reset(&mut self.simulation)?;
        self.begin_run();
        Ok(())
    }

    fn begin_run(&mut self) {
        (self.steps_asked, self.longest_slice, self.stroke) = (0, 1, None);
        self.set_speed(self.metronome.speed);
    }

    fn fit(&mut self) -> Result<()> {
        self.wanted_view = match self.simulation.grid().bounds() {
            Some(board) => Some(board),
            None => self.simulation.summary()?.bounds().or(Some(Rect::new(0, 0, 1, 1))),
        };
        Ok(())
    }

    fn draw(&mut self, segment: Segment) -> Result<()> {
        self.stroke = Some(segment);
        if segment.is_too_long() {
            self.say("zoom in to draw");
            return Ok(());
        }
        self.history.draw(&mut self.simulation, segment)
    }

    fn open(&mut self, path: &Path) -> Result<()> {
        let pattern = Pattern::open(path)?;
        self.simulation = Simulation::from_pattern(&pattern, &self.options_for_files)?;
        self.history = History::new(Origin::Pattern(pattern));
        self.soup = self.soup.density().map_or(Ok(Soup::default()), Soup::with_density)?;
        self.say(format_args!("opened {}", path.display()));
        self.announce_origin();
        self.begin_run();
        self.fit()
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let warnings = self.simulation.save(path)?;
        let warnings: String = warnings.iter().map(|text| format!("; warning: {text}")).collect();
        self.say(format_args!("saved {}{warnings}", path.display()));
        Ok(())
    }

    /// When [`work`](Self::work) will next have something to do, if ever.
    pub fn next_work(&self) -> Option<Instant> {
        if self.steps_asked > 0 {
            return Some(Instant::now());
        }
        (!self.paused && self.stroke.is_none()).then(|| self.metronome.next_beat())
    }

    /// Advances for a moment if generations are due, and says whether there is news.
    pub fn work(&mut self) -> bool {
        let due = match self.next_work() {
            None => 0,
            Some(_) if self.paused => self.steps_asked,
            Some(_) => self.metronome.due(Instant::now()),
        };
        match self.simulation.advance_for(due.min(self.longest_slice), SLICE) {
            Ok(done) => {
                self.steps_asked = self.steps_asked.saturating_sub(done);
                self.metronome.pay(done);
                self.longest_slice = self.longest_slice.max(2 * done).min(1 << 20);
                done > 0
            }
            Err(error) => {
                self.halt(format_args!("error: {error}"));
                true
            }
        }
    }

    pub fn halt(&mut self, reason: impl Display) {
        (self.paused, self.steps_asked) = (true, 0);
        self.say(reason);
    }

    /// Counts the cells, and pauses if there are none left.
    pub fn status(&mut self) -> Status {
        let population = self.simulation.population().unwrap_or_else(|error| {
            self.halt(format_args!("error: {error}"));
            0
        });
        let is_extinct = population == 0 && self.simulation.rule().keeps_the_void();
        if is_extinct && !self.paused && self.stroke.is_none() {
            self.halt("everything has died");
        }
        Status {
            generation: self.simulation.generation(),
            population,
            paused: self.paused,
            speed: self.metronome.speed,
            rule: self.simulation.rule().clone(),
            engine: self.simulation.engine(),
            message: self.message.clone(),
        }
    }

    pub fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.simulation.picture(viewport)
    }

    /// What the camera should fit, once for each time that it is asked to.
    pub fn take_wanted_view(&mut self) -> Option<Rect> {
        self.wanted_view.take()
    }
}

#[cfg(test)]
mod tests;
