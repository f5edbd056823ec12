//! The small picture of everything, for a map. On a huge board it is taken a few rows at a time, so that
//! no command waits for it.

use crate::app::session::Session;
use crate::engine::picture::Viewport;
use crate::{Point, Rect, Result};
use web_time::{Duration, Instant};

/// The overview has at most this many blocks each way.
const SIDE: u64 = 160;
/// One tick looks at about this many cells of a finite board.
const CELLS_AT_ONCE: u64 = 1 << 27;
/// Overviews are at least this far apart, and take at most one part in `SHARE` of the time.
const INTERVAL: Duration = Duration::from_millis(250);
const SHARE: u32 = 30;

pub struct Overview {
    pub viewport: Viewport,
    pub blocks: Vec<u32>,
}

pub struct OverviewMaker {
    /// Whether the board or the view has changed since the latest overview was begun.
    pub is_stale: bool,
    /// An overview that lacks its lower rows, and the time that it has taken so far.
    unfinished: Option<(Overview, Duration)>,
    pub next_at: Instant,
}

impl OverviewMaker {
    pub fn new() -> Self {
        Self { is_stale: false, unfinished: None, next_at: Instant::now() }
    }

    /// Returns when there will next be something to do, if ever.
    pub fn due_at(&self) -> Option<Instant> {
        (self.is_stale || self.unfinished.is_some()).then_some(self.next_at)
    }

    /// Does a slice of work, and returns what [`Update::overview`](super::Update::overview) should say.
    pub fn work(
        &mut self,
        session: &mut Session,
        seen: Option<Rect>,
    ) -> Result<Option<Option<Overview>>> {
        let began_at = Instant::now();
        self.next_at = began_at + INTERVAL;
        let (mut overview, took) = match self.unfinished.take() {
            Some(unfinished) => unfinished,
            None => {
                self.is_stale = false;
                let is_needed = |whole: &Rect| seen.is_some_and(|seen| !seen.encloses(*whole));
                let Some(whole) = session.board_or_bounds()?.filter(is_needed) else {
                    return Ok(Some(None));
                };
                (Overview { viewport: viewport_of(whole), blocks: Vec::new() }, Duration::ZERO)
            }
        };
        let Viewport { corner, block, columns, rows } = overview.viewport;
        let done = overview.blocks.len() as u32 / columns;
        let at_once = match session.rule().grid().size() {
            Some(_) => (CELLS_AT_ONCE / block / block / u64::from(columns)).max(1) as u32,
            None => rows,
        };
        let corner = Point::new(corner.x, corner.y + (u64::from(done) * block) as i64);
        let part = Viewport { corner, rows: at_once.min(rows - done), ..overview.viewport };
        overview.blocks.extend(session.blocks(part)?);

        let (slice, is_whole) = (began_at.elapsed(), done + part.rows == rows);
        if is_whole {
            self.next_at = began_at + INTERVAL.max(SHARE * (took + slice));
            return Ok(Some(Some(overview)));
        }
        // The run gets as much time again before the next slice.
        (self.unfinished, self.next_at) = (Some((overview, took + slice)), began_at + 2 * slice);
        Ok(None)
    }
}

fn viewport_of(whole: Rect) -> Viewport {
    let block = whole.width.max(whole.height).div_ceil(SIDE);
    let [columns, rows] = [whole.width, whole.height].map(|side| side.div_ceil(block) as u32);
    Viewport { corner: Point::new(whole.x, whole.y), block, columns, rows }
}
