//! Following and cancelling long work.

use crate::error::{Error, Result};
use std::sync::Arc;

/// Follows long work, and can cancel it: loading, saving, identifying, a census, a search or a sweep. Its
/// functions may be called on any thread.
///
/// ```
/// use cellwright::{ErrorKind, Options, Pattern, Progress, Simulation};
///
/// let options = Options::new().progress(Progress::new().cancel_when(|| true));
/// let census = Simulation::from_pattern(&Pattern::named("acorn")?, &options).and_then(|mut it| it.census(9999));
/// assert_eq!(census.unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Progress {
    is_cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    share_listener: Option<Arc<dyn Fn(f32) + Send + Sync>>,
    generation_listener: Option<Arc<dyn Fn(u128) + Send + Sync>>,
}

impl Progress {
    /// One that tells nobody, and never cancels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a function that is asked now and then. Once it says yes, the work fails as
    /// [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_cancelled: Some(Arc::new(is_cancelled)), ..self }
    }

    /// Sets a function that is told the share that is done, from 0 to 1, of each stage whose length is known.
    pub fn on_share(self, listener: impl Fn(f32) + Send + Sync + 'static) -> Self {
        Self { share_listener: Some(Arc::new(listener)), ..self }
    }

    /// Sets a function that is told the generation now and then as a board advances, also within a census or a
    /// search for stability.
    pub fn on_advance(self, listener: impl Fn(u128) + Send + Sync + 'static) -> Self {
        Self { generation_listener: Some(Arc::new(listener)), ..self }
    }

    /// The progress for a second board, whose generations would mislead a listener to the first.
    pub(crate) fn without_generations(&self) -> Self {
        Self { generation_listener: None, ..self.clone() }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_cancelled.as_ref().is_some_and(|is_cancelled| is_cancelled())
    }

    /// Fails if the work has been cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Reports the share that is done, and fails if the work has been cancelled.
    pub(crate) fn report_share(&self, share: f32) -> Result<()> {
        if let Some(listener) = &self.share_listener {
            listener(share);
        }
        self.check()
    }

    pub(crate) fn report_generation(&self, generation: u128) {
        if let Some(listener) = &self.generation_listener {
            listener(generation);
        }
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
