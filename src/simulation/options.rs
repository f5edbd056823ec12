//! The choices that shape a simulation, and how they combine with a file's own.

use crate::engine::EngineKind;
use crate::error::{Cause, Error, Result};
use crate::rule::Rule;
use crate::runtime::{Context, Progress};
use crate::space::{Edges, Grid, Size};
use std::num::NonZero;
use std::sync::Arc;

/// How to set up a [`Simulation`](crate::Simulation). What is set here overrides a pattern's file.
/// Each method also takes `None`, for the default, apart from `engine`, `context`, `progress` and those that take a function.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    size: Option<Size>,
    edges: Option<Edges>,
    rule: Option<Rule>,
    pub(crate) engine: EngineKind,
    pub(crate) adapter: Option<String>,
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) memory: Option<u64>,
    pub(crate) planned_generations: Option<u128>,
    pub(super) context: Option<Context>,
    gpu_failure_listener: Option<FailureListener>,
    pub(crate) progress: Progress,
}

#[derive(Clone)]
struct FailureListener(Arc<dyn Fn(&Error) + Send + Sync>);

impl std::fmt::Debug for FailureListener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("FailureListener")
    }
}

impl Options {
    /// The defaults: the pattern's own rule and grid, on the engine that suits them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the board finite, and centres a pattern on it.
    pub fn size(self, size: impl Into<Option<Size>>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Sets the edges of a finite board. They are dead unless the rule's suffix says otherwise.
    pub fn edges(self, edges: impl Into<Option<Edges>>) -> Self {
        Self { edges: edges.into(), ..self }
    }

    /// Sets the rule. If it has a grid suffix, that sets the size and the edges too.
    pub fn rule(self, rule: impl Into<Option<Rule>>) -> Self {
        Self { rule: rule.into(), ..self }
    }

    /// Forces an engine. If it cannot run, that is an error: nothing falls back in silence.
    pub fn engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Runs on the first adapter whose name or back end contains this text, in any letter case. The text
    /// can also be an adapter's place in [`adapters`](crate::adapters), or its PCI bus id.
    pub fn adapter<'a>(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { adapter: name.into().map(str::to_owned), ..self }
    }

    /// Limits the threads of the CPU and HashLife engines, which otherwise use every core.
    pub fn threads(self, threads: impl Into<Option<NonZero<usize>>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Caps the nodes of HashLife, which may otherwise take half of the memory that is free.
    pub fn hashlife_memory(self, bytes: impl Into<Option<u64>>) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// Says how long the run will be, which helps to choose and prepare the engine.
    /// It changes no result, and sets no limit.
    pub fn planned_generations(self, generations: impl Into<Option<u128>>) -> Self {
        Self { planned_generations: generations.into(), ..self }
    }

    /// Shares the GPU, the threads and the compiled rules with all other work in this context. Otherwise each
    /// simulation, search and sweep sets up its own.
    pub fn context(self, context: &Context) -> Self {
        Self { context: Some(context.clone()), ..self }
    }

    /// Follows long work, and can cancel it. To stop plain stepping, use
    /// [`advance_to`](crate::Simulation::advance_to) or [`advance_for`](crate::Simulation::advance_for).
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Short for [`Progress::cancel_when`] on these options' progress.
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { progress: self.progress.cancel_when(is_cancelled), ..self }
    }

    /// Sets a function that is told why, if [`EngineKind::Auto`] gives up a GPU that has failed and
    /// goes on with the CPU. No cell is lost in that. Without a listener, the reason is logged as a
    /// warning.
    pub fn on_gpu_failure(self, listener: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { gpu_failure_listener: Some(FailureListener(Arc::new(listener))), ..self }
    }

    /// Short for [`Progress::on_advance`] on these options' progress.
    pub fn on_advance(self, listener: impl Fn(u128) + Send + Sync + 'static) -> Self {
        Self { progress: self.progress.on_advance(listener), ..self }
    }

    pub(crate) fn report_gpu_failure(&self, error: &Error) {
        match &self.gpu_failure_listener {
            Some(FailureListener(listener)) => listener(error),
            None => log::warn!("{error}; going on with the CPU"),
        }
    }

    pub(crate) fn given_rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    fn grid_in_rule(&self) -> Option<Grid> {
        self.rule.as_ref().and_then(Rule::suffix)
    }

    /// A pattern keeps its file's position unless the board's size comes from elsewhere.
    pub(crate) fn centres_patterns(&self) -> bool {
        self.size.is_some() || self.grid_in_rule().is_some_and(|grid| grid != Grid::PLANE)
    }

    /// The rule and grid to run, given those of the starting cells.
    pub(crate) fn resolve(&self, own: &Rule) -> Result<Rule> {
        let base = self.grid_in_rule().unwrap_or(own.grid());
        let sides = self.size.map_or(base.sides(), |size| [size.width(), size.height()].map(Some));
        if sides == [None; 2] && self.edges.is_some() {
            return Err(Error::new(Cause::InfiniteGrid, "the unbounded plane has no edges"));
        }
        let grid = Grid::new(sides, self.edges.map_or(base.join(), Edges::join))?;
        let rule = self.rule.as_ref().unwrap_or(own).clone().with_grid(grid);
        rule.check_grid().map(|()| rule)
    }
}
