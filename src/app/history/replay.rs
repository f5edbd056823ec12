//! Bringing the board to another moment, in steps that are short enough for a tick.
//!
//! A replay takes one of three routes. If only small edits lie between the target and now, it takes
//! them back. If the target lies ahead, it runs on and repeats the edits on the way. Otherwise it
//! first loads a checkpoint or the origin, and runs on from there. After every step the board stands
//! at a true moment, so a replay can be cancelled by simply dropping it.

use super::board::Board;
use super::checkpoints::Checkpoints;
use super::moment::{Link, Moment, Origin};
use crate::app::jobs::{Cancellable, JobGuard};
use crate::{Error, Result, Simulation};
use std::rc::Rc;
use std::time::Duration;

pub struct Replay {
    target: Moment,
    first_generation: u128,
    /// The edits that are still to be repeated, the next one last.
    edits_ahead: Vec<Rc<Link>>,
    _job: JobGuard,
}

impl Replay {
    /// Chooses the route to `target`, and loads its starting cells if it needs any.
    pub fn begin(board: &mut Board, target: Moment) -> Result<Self> {
        let job = if board.can_take_back_to(&target) {
            board.jobs.begin("undoing", Cancellable::Never)
        } else {
            if !is_best_start(board, &target) {
                load_towards(board, &target).inspect_err(|_| note_failure(board, &target))?;
            }
            board.jobs.begin("replaying", Cancellable::OnRequest)
        };
        let count = target.edits().saturating_sub(board.now.edits());
        let edits_ahead = target.links().take(count).cloned().collect();
        Ok(Self { target, first_generation: board.now.generation, edits_ahead, _job: job })
    }

    /// Takes one step, and says whether the replay is over: it has arrived, or has been cancelled.
    pub fn resume(&mut self, board: &mut Board, budget: Duration) -> Result<bool> {
        if self.should_continue(board) {
            self.step(board, budget).inspect_err(|_| note_failure(board, &self.target))?;
        }
        Ok(!self.should_continue(board))
    }

    fn should_continue(&self, board: &Board) -> bool {
        let [done, total] =
            [&board.now, &self.target].map(|moment| moment.generation - self.first_generation);
        board.now != self.target
            && board.jobs.as_progress().report_share(done as f32 / total.max(1) as f32).is_ok()
    }

    /// Takes back one edit, repeats one, or runs towards the next for up to `budget`.
    fn step(&mut self, board: &mut Board, budget: Duration) -> Result<()> {
        let now = board.now.clone();
        if now.edits() > self.target.edits() {
            board.take_back_an_edit()?;
        } else if let Some(link) = self.edits_ahead.pop_if(|link| link.before == now) {
            board.repeat(link)?;
        } else {
            let stop = self.edits_ahead.last().map_or(&self.target, |link| &link.before);
            board.advance_for(stop.generation - now.generation, budget)?;
        }
        Ok(())
    }
}

/// Makes the cells of another moment on a second board, in one call. The first board only lends its checkpoints.
pub fn simulation_at(board: &mut Board, target: &Moment) -> Result<Simulation> {
    let empty = board.setup.clone().rule(target.rule().clone()).start_empty()?;
    let checkpoints = std::mem::replace(&mut board.checkpoints, Checkpoints::new(0));
    let mut second =
        Board::new((empty, target.clone()), board.setup.clone(), checkpoints, board.jobs.clone());
    second.cells_are_valid = false;
    let replayed = Replay::begin(&mut second, target.clone()).and_then(|mut replay| {
        while !replay.resume(&mut second, Duration::from_millis(20))? {}
        if second.now == *target { Ok(()) } else { Err(Error::cancelled()) }
    });
    board.checkpoints = second.checkpoints;
    replayed.map(|()| second.simulation)
}

/// If a failure has spoilt the cells, the repair should lead to where the person wanted to go.
fn note_failure(board: &mut Board, target: &Moment) {
    if !board.cells_are_valid {
        board.now = target.clone();
    }
}

/// Whether the board is on the way to `target`, and no checkpoint is further along that way.
fn is_best_start(board: &Board, target: &Moment) -> bool {
    let checkpoint = board.checkpoints.before(target).map(|(moment, _)| moment.order());
    board.cells_are_valid && board.now.leads_to(target) && Some(board.now.order()) >= checkpoint
}

/// Loads the latest checkpoint on the way to `target`, or else its origin.
fn load_towards(board: &mut Board, target: &Moment) -> Result<()> {
    let checkpoint = board.checkpoints.before(target).map(|(moment, _)| moment.clone());
    let start = checkpoint.unwrap_or_else(|| Moment::start_of(target.initial.clone()));
    if board.simulation.rule() != start.rule() {
        board.restart_engine_for(&start)?;
    }
    board.cells_are_valid = false;
    let (checkpoint, simulation) = (board.checkpoints.before(target), &mut board.simulation);
    board.jobs.run("loading", Cancellable::Never, || {
        match (checkpoint, &target.initial.origin) {
            (Some((_, cells)), _) => simulation.resume(cells),
            (None, Origin::Pattern(cells)) => simulation.resume(cells),
            (None, Origin::Soup(soup)) => simulation.restart_with_soup(soup),
            (None, Origin::Empty) => simulation.clear(),
        }
    })?;
    (board.now, board.cells_are_valid) = (start, true);
    Ok(())
}
