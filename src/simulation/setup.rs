//! All that it takes to start a simulation.

use super::{EngineKind, Options};
use crate::engine::{Engine, Tuning};
use crate::error::Result;
use crate::rule::Rule;
use crate::runtime::Context;
use crate::runtime::device::Gpu;
use std::sync::Arc;

/// A function that starts engines in place of the usual choice.
pub type EngineMaker = Arc<dyn Fn(&Rule, &Setup) -> Result<Box<dyn Engine>> + Send + Sync>;

/// The user's [`Options`], together with what a front or a test decides about running them.
///
/// The simulations that start from one setup and from its clones share its context.
#[derive(Clone)]
#[must_use]
#[doc(hidden)]
pub struct Setup {
    pub(crate) options: Options,
    pub(crate) context: Context,
    pub(crate) tuning: Tuning,
    /// Takes the place of the usual choice of an engine, for a board that is split over ranks.
    pub(crate) engine_maker: Option<EngineMaker>,
    /// Whether `auto` records a GPU's board, so that the CPU can go on if the GPU fails.
    pub(crate) keeps_a_journal: bool,
}

impl Setup {
    pub fn new(options: Options) -> Self {
        Self {
            context: options.context.clone().unwrap_or_default(),
            options,
            tuning: Tuning::default(),
            engine_maker: None,
            keeps_a_journal: true,
        }
    }

    /// Changes the options.
    pub fn with(self, change: impl FnOnce(Options) -> Options) -> Self {
        Self { options: change(self.options), ..self }
    }

    pub fn rule(self, rule: Rule) -> Self {
        self.with(|options| options.rule(rule))
    }

    pub fn engine(self, engine: EngineKind) -> Self {
        self.with(|options| options.engine(engine))
    }

    /// Uses this device if the engine is the GPU's.
    #[cfg(any(feature = "cli", feature = "app", feature = "test-hooks"))]
    pub fn gpu(self, gpu: Arc<Gpu>) -> Self {
        Self { context: self.context.with_gpu(gpu), ..self }
    }

    #[cfg(any(feature = "cli", feature = "test-hooks"))]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Leaves a GPU that fails during the run to the caller, which has its own record of the cells.
    #[cfg(feature = "app")]
    pub(crate) fn without_a_journal(self) -> Self {
        Self { keeps_a_journal: false, ..self }
    }

    pub fn forces_the_gpu(&self) -> bool {
        self.options.engine == EngineKind::Gpu
    }

    /// Whether the options force the GPU, or name an adapter for `auto`.
    pub(crate) fn asks_for_a_gpu(&self) -> bool {
        let is_auto = self.options.engine == EngineKind::Auto;
        self.forces_the_gpu() || is_auto && self.options.adapter.is_some()
    }

    /// A software adapter is slower than the CPU, so it is opened only if it was asked for.
    pub(super) fn open_gpu(&self) -> Result<Arc<Gpu>> {
        let name = self.options.adapter.as_deref();
        self.context.gpu(name, self.forces_the_gpu() || name.is_some())
    }

    /// Starts some work on a GPU, if the options call for one, or allow one that `is_worth_it`. With `auto`, a
    /// device that fails is reported, and the answer is `None`.
    pub(crate) fn on_a_gpu<T>(
        &self,
        is_worth_it: bool,
        start: impl FnOnce(Arc<Gpu>) -> Result<T>,
    ) -> Result<Option<T>> {
        let is_auto = self.options.engine == EngineKind::Auto;
        let is_asked_for = self.asks_for_a_gpu();
        if !(is_asked_for || is_auto && is_worth_it && !self.context.avoids_the_gpu) {
            return Ok(None);
        }
        match self.open_gpu().map(start) {
            Err(_) if !is_asked_for => Ok(None),
            Ok(Err(error)) if is_auto => {
                self.options.report_gpu_failure(&error);
                Ok(None)
            }
            started => started?.map(Some),
        }
    }

    pub(crate) fn thread_limit(&self) -> usize {
        self.context.thread_limit(self.options.threads)
    }

    /// The setup for one among several boards that run side by side, on one core each.
    pub(crate) fn for_parallel_board(self, workers: usize) -> Self {
        let context = self.context.for_parallel_board(workers, self.options.memory);
        Self { context, options: self.options.threads(None).hashlife_memory(None), ..self }
    }

    /// The setup for a second board beside this one, with a pattern and a rule of its own.
    pub(crate) fn for_copies(&self) -> Self {
        let Options { threads, memory, ref progress, .. } = self.options;
        let options = Options::new()
            .threads(threads)
            .hashlife_memory(memory)
            .progress(progress.without_generations());
        Self::new(options.context(&self.context))
    }
}
