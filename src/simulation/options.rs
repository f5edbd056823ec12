//! The choices that shape a simulation, and how they combine with a file's own.

use crate::device::Gpu;
use crate::engine::Tuning;
use crate::error::{Error, Result, quote};
use crate::rule::Rule;
use crate::space::{Edges, Grid, Size};
use std::fmt;
use std::num::NonZero;
use std::str::FromStr;
use std::sync::Arc;

/// The engines. All give the same cells, at different speeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever suits the board and the machine.
    #[default]
    Auto,
    /// A compute shader on any adapter, software ones too. It needs a finite board.
    Gpu,
    /// SIMD on all of the processor's cores. It needs a finite board.
    Cpu,
    /// Only the live cells, for small patterns on the unbounded plane.
    Sparse,
    /// A cell at a time: slow, plainly right, and the judge of the others. It needs a finite board.
    Reference,
}

impl EngineKind {
    const ALL: [Self; 5] = [Self::Auto, Self::Gpu, Self::Cpu, Self::Sparse, Self::Reference];
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Sparse => "sparse",
            Self::Reference => "reference",
        })
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(text)).ok_or_else(
            || {
                let names = Self::ALL.map(|kind| kind.to_string()).join(", ");
                Error::bad_input(format_args!(
                    "there is no engine {}; use one of {names}",
                    quote(text)
                ))
            },
        )
    }
}

/// How to set up a [`Simulation`](crate::Simulation). What is set here overrides a pattern's file.
/// Each method but `engine` also takes `None`, for the default.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    size: Option<Size>,
    edges: Option<Edges>,
    rule: Option<Rule>,
    pub(super) engine: EngineKind,
    pub(super) adapter: Option<String>,
    pub(super) threads: Option<NonZero<usize>>,
    pub(super) planned_generations: Option<u128>,
    pub(super) gpu: Option<Arc<Gpu>>,
    pub(super) tuning: Tuning,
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

    /// Runs on the first adapter whose name or back end contains this text, in any letter case.
    pub fn adapter<'a>(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { adapter: name.into().map(str::to_owned), ..self }
    }

    /// Limits the threads of the CPU engine, which otherwise uses every core.
    pub fn threads(self, threads: impl Into<Option<NonZero<usize>>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Says how long the run will be, which helps to choose and prepare the engine.
    /// It changes no result, and sets no limit.
    pub fn planned_generations(self, generations: impl Into<Option<u128>>) -> Self {
        Self { planned_generations: generations.into(), ..self }
    }

    /// Uses this device if the engine is the GPU's.
    #[doc(hidden)]
    pub fn gpu(self, gpu: Arc<Gpu>) -> Self {
        Self { gpu: Some(gpu), ..self }
    }

    #[doc(hidden)]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Whether the chosen engine can run a pattern that has no finite board.
    #[doc(hidden)]
    pub fn allows_the_plane(&self) -> bool {
        matches!(self.engine, EngineKind::Auto | EngineKind::Sparse)
    }

    fn grid_in_rule(&self) -> Option<Grid> {
        self.rule.as_ref().and_then(Rule::suffix)
    }

    /// A pattern keeps its file's position unless the board's size comes from elsewhere.
    pub(super) fn centres_patterns(&self) -> bool {
        self.size.or(self.grid_in_rule().and_then(Grid::size)).is_some()
    }

    /// The rule and grid to run, given those of the starting cells.
    pub(super) fn resolve(&self, own: &Rule) -> Result<Rule> {
        let base = self.grid_in_rule().unwrap_or(own.grid());
        let grid = match (self.size.or(base.size()), self.edges) {
            (Some(size), edges) => Grid::finite(size, edges.unwrap_or(base.edges())),
            (None, None) => Grid::PLANE,
            (None, Some(_)) => {
                return Err(Error::bad_input("the unbounded plane has no edges; add --size"));
            }
        };
        Ok(self.rule.as_ref().unwrap_or(own).clone().with_grid(grid))
    }
}
