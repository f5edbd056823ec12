//! Running a board at the pace of its script or its reader, forwards and back.

use crate::front::common::link::Link;
use crate::view::script::{Script, ScriptTime};
use crate::{Error, Options, Pattern, Rect, Result, Simulation, Size, Soup};
use web_time::{Duration, Instant};

/// A page may have many viewers, and they share 2 GiB.
const HASHLIFE_BYTES: u64 = 256 << 20;
const USUAL_STEPS_PER_SECOND: f64 = 60.0;
/// A run that has fallen behind catches up on at most this much time.
const LONGEST_BACKLOG: f64 = 0.1;
const MAX_STEPS_AT_ONCE: f64 = 1048576.0;
/// Going back starts from a copy of an earlier generation, if the board has no more cells than this.
const MAX_CELLS_TO_COPY: u128 = 1 << 22;
/// A step back leaves such a copy this far behind, so that the next ones are quick.
const GENERATIONS_BEHIND: u128 = 256;

enum Origin {
    Soup(Soup),
    Pattern(Box<Pattern>),
}

pub struct Player {
    pub simulation: Simulation,
    pub script: Script,
    /// Where the pattern lay at the start, and what a view of it should hold.
    pub outline: Rect,
    pub home: Rect,
    origin: Origin,
    first: u128,
    pub paused: bool,
    /// The generation that a step is on its way to.
    target: Option<u128>,
    copy: Option<Pattern>,
    /// The generation at which a copy is to be taken on the way to the target.
    copy_at: Option<u128>,
    /// The steps a second and the generations in each, if the script's are overruled.
    pace: Option<(f64, u128)>,
    /// The generations that are due and not yet done, and the part of a step that has passed.
    owed: u128,
    part_of_a_step: f64,
    steps_at_once: f64,
    waited: f64,
}

impl Player {
    /// Unless the link says, the board runs if `starts_running` or its script does.
    pub fn new(link: &Link, starts_running: bool) -> Result<Self> {
        let options = link
            .options(Options::new().hashlife_memory(Some(HASHLIFE_BYTES)), Size::new(320, 200)?);
        let (mut simulation, origin) = match &link.pattern {
            Some(pattern) => (
                Simulation::from_pattern(pattern, &options)?,
                Origin::Pattern(pattern.clone().into()),
            ),
            None => (Simulation::from_soup(&link.soup(), &options)?, Origin::Soup(link.soup())),
        };
        let (live, board) = (simulation.bounds()?, simulation.grid().bounds());
        let outline = link.pattern.as_ref().and_then(|pattern| {
            let both_bounds = pattern.bounds().zip(live);
            let (dx, dy) = both_bounds.map_or((0, 0), |(from, to)| (to.x - from.x, to.y - from.y));
            Some(pattern.outline()?.moved(dx, dy))
        });
        let outline = outline.or(board).or(live).unwrap_or(Rect::new(0, 0, 1, 1));
        let pasted = simulation.description().later_pastes.cells();
        let wanted = pasted.fold(outline, |rect, (cell, _)| rect.union(Rect::of_cell(cell)));
        let script = Script::in_comments(&simulation.description().comments);
        let first = simulation.generation();
        let runs = !script.embedding.is_view_only && (starts_running || script.starts_running);
        let mut player = Self {
            simulation,
            script,
            outline,
            // A small pattern would be a speck on a large board.
            home: board
                .filter(|it| it.longest_side() <= 256.max(4 * wanted.longest_side()))
                .unwrap_or(wanted),
            origin,
            first,
            paused: link.paused.unwrap_or(!runs),
            target: None,
            copy: None,
            copy_at: None,
            pace: link.interval.map(|interval| (interval.as_secs_f64().recip(), 1)),
            owed: 0,
            part_of_a_step: 0.0,
            steps_at_once: 1.0,
            waited: 0.0,
        };
        link.generation.into_iter().try_for_each(|generation| player.go_to(generation))?;
        Ok(player)
    }

    pub fn soup(&self) -> Option<&Soup> {
        if let Origin::Soup(soup) = &self.origin { Some(soup) } else { None }
    }

    pub fn time(&self) -> ScriptTime {
        ScriptTime { age: self.simulation.generation() - self.first, waited: self.waited }
    }

    /// The steps a second, and the generations in each.
    pub fn pace(&self) -> (f64, u128) {
        let waypoint = self.script.waypoint_at(self.time());
        self.pace.unwrap_or((
            waypoint.steps_per_second.unwrap_or(USUAL_STEPS_PER_SECOND),
            waypoint.stride.unwrap_or(1),
        ))
    }

    /// Past the usual steps a second, it is the steps that get longer. HashLife is fastest at a power of two.
    pub fn set_speed(&mut self, generations_per_second: f64) {
        let stride = ((generations_per_second / 64.0).clamp(1.0, 1e18) as u128).next_power_of_two();
        (self.pace, self.owed) =
            (Some((generations_per_second.max(0.01) / stride as f64, stride)), 0);
    }

    pub fn set_paused(&mut self, paused: bool) {
        (self.paused, self.target, self.owed, self.steps_at_once) = (paused, None, 0, 1.0);
    }

    /// Whether a step has yet to arrive.
    pub fn is_stepping(&self) -> bool {
        self.target.is_some()
    }

    pub fn step(&mut self, generations: u128) -> Result<()> {
        let from = self.target.unwrap_or(self.simulation.generation());
        self.go_to(from.checked_add(generations).ok_or_else(Error::beyond_the_generations)?)
    }

    pub fn step_back(&mut self) -> Result<()> {
        self.go_to(
            self.target.unwrap_or(self.simulation.generation()).saturating_sub(self.pace().1),
        )
    }

    /// Pauses, and sets out for a generation. [`work`](Self::work) gets there.
    fn go_to(&mut self, generation: u128) -> Result<()> {
        let generation = generation.max(self.first);
        if generation < self.simulation.generation() {
            match self.copy.as_ref().filter(|copy| copy.generation() <= generation) {
                Some(copy) => self.simulation.resume(copy)?,
                None => {
                    self.restart()?;
                    self.copy_at =
                        generation.checked_sub(GENERATIONS_BEHIND).filter(|&at| at > self.first);
                }
            }
        }
        self.set_paused(true);
        self.target = Some(generation).filter(|&it| it != self.simulation.generation());
        Ok(())
    }

    pub fn restart(&mut self) -> Result<()> {
        (self.target, self.copy_at, self.owed, self.waited) = (None, None, 0, 0.0);
        match &self.origin {
            Origin::Soup(soup) => self.simulation.restart_with_soup(soup),
            Origin::Pattern(pattern) => self.simulation.restart_with_pattern(pattern),
        }
    }

    /// Does what has fallen due in so many seconds, for up to `budget`. After an error the board is paused.
    pub fn work(&mut self, seconds: f64, budget: Duration) -> Result<()> {
        let outcome = match self.target {
            Some(target) => self.approach(target, budget),
            None if self.paused => Ok(()),
            None => self.run(seconds.min(LONGEST_BACKLOG), budget),
        };
        outcome.inspect_err(|_| self.set_paused(true))
    }

    fn approach(&mut self, target: u128, budget: Duration) -> Result<()> {
        let now = self.simulation.generation();
        let stop = self.copy_at.filter(|&at| at > now).map_or(target, |at| at.min(target));
        self.simulation.advance_for(stop - now, budget)?;
        let (reached, is_a_tree) =
            (self.simulation.generation(), self.simulation.engine().has_quadtrees());
        if self.copy_at.take_if(|at| *at == reached).is_some()
            && (is_a_tree || self.simulation.population()? <= MAX_CELLS_TO_COPY)
        {
            self.copy = Some(self.simulation.to_pattern()?);
        }
        (self.target, self.waited) = (self.target.filter(|&target| target != reached), 0.0);
        Ok(())
    }

    fn run(&mut self, seconds: f64, budget: Duration) -> Result<()> {
        let (age, (rate, stride), started) = (self.time().age, self.pace(), Instant::now());
        if self.waited < self.script.pause_at(age) {
            self.waited += seconds;
            return Ok(());
        }
        if self.owed == 0 {
            let steps = (self.part_of_a_step + (seconds * rate).min(MAX_STEPS_AT_ONCE))
                .min(self.steps_at_once + 1.0);
            (self.owed, self.part_of_a_step) = (steps as u128 * stride, steps.fract());
        }
        let Script { stop_after, loop_after, .. } = self.script;
        let stops = [stop_after, loop_after, self.script.next_waypoint_after(age)];
        let wanted = stops
            .into_iter()
            .flatten()
            .filter(|&stop| stop > age)
            .fold(self.owed, |most, stop| most.min(stop - age));
        let done = self.simulation.advance_for(wanted, budget)?;
        if done == 0 {
            return Ok(());
        }
        // Steps that the board has had no time for are dropped, and only the one that is begun is finished.
        (self.owed, self.waited) = ((self.owed - done) % stride, 0.0);
        let has_kept_up = done == wanted && started.elapsed() < budget;
        self.steps_at_once =
            if has_kept_up { 2.0 * self.steps_at_once } else { (2 * done / stride) as f64 }
                .clamp(1.0, MAX_STEPS_AT_ONCE);
        if Some(age + done) == stop_after
            || self.simulation.stays_empty_once_empty() && self.simulation.population()? == 0
        {
            self.set_paused(true);
        } else if Some(age + done) == loop_after {
            self.restart()?;
        }
        Ok(())
    }
}
