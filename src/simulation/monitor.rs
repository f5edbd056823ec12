//! Following and cancelling long work.

use crate::error::{Error, Result};
use crate::pattern::tile::{BandSink, Tile};
use crate::space::Rect;
use std::sync::Arc;

/// A function that is told the share that is done of some long work, and returns whether to go on.
#[derive(Clone, Default)]
pub struct Monitor(Option<Arc<dyn Fn(f32) -> bool + Send + Sync>>);

impl Monitor {
    /// The function may be called on any thread.
    pub fn new(goes_on: impl Fn(f32) -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(goes_on)))
    }

    pub(crate) fn goes_on(&self, share: f32) -> bool {
        self.0.as_ref().is_none_or(|goes_on| goes_on(share))
    }

    pub(crate) fn check(&self, share: f32) -> Result<()> {
        if self.goes_on(share) { Ok(()) } else { Err(Error::cancelled()) }
    }

    /// A sink that first reports how far down `rows` each band is.
    pub(super) fn watching<'a>(
        &self,
        rows: Option<Rect>,
        sink: &'a mut BandSink<'a>,
    ) -> impl FnMut(&[Tile]) -> Result<()> + use<'a> {
        let (monitor, mut share) = (self.clone(), 0.0);
        move |band| {
            if let Some((tile, rows)) = band.first().zip(rows) {
                share = ((tile.y - rows.y) as f32 / rows.height as f32).clamp(0.0, 1.0);
            }
            monitor.check(share).and_then(|()| sink(band))
        }
    }
}

impl std::fmt::Debug for Monitor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Monitor")
    }
}
