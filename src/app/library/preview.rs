//! A thumbnail of a pattern, with the facts that the browser shows beside it.

use crate::app::{About, Source};
use crate::engine::picture::{Tally, Viewport};
use crate::format::Input;
use crate::{EngineKind, Error, Grid, Options, Point, Rect, Result, Rule, Simulation};

/// A thumbnail has at most this many blocks a side.
const SIDE: u64 = 96;
/// A thumbnail shows at least this many cells a side, so that small patterns look small.
const MIN_PREVIEW_SIDE: u64 = 12;
/// These limits keep one large file from holding up all the other thumbnails.
const MAX_PREVIEW_BYTES: u64 = 4 << 20;
const MAX_PREVIEW_TILES: usize = 1 << 17;
const MAX_COMMENT_LINES: usize = 12;

pub struct Preview {
    /// This has only the first lines of the comments.
    pub about: About,
    pub rule: Rule,
    pub population: u128,
    pub bounds: Rect,
    pub viewport: Viewport,
    pub blocks: Vec<u32>,
}

impl Preview {
    pub fn of(source: &Source, context: &crate::Context) -> Result<Self> {
        let pattern = source.read_with(context, |file, length, lookup| {
            if length > MAX_PREVIEW_BYTES {
                return Err(Error::past_a_limit("it is too large for a preview"));
            }
            let input = Input::searching(file, None, lookup)?;
            if input.is_tree() {
                input.into_pattern()
            } else {
                input.into_pattern_within(MAX_PREVIEW_TILES)
            }
        })?;
        let bounds = pattern.bounds().unwrap_or(Rect::new(0, 0, 0, 0));
        let side = MIN_PREVIEW_SIDE.max(bounds.width.max(bounds.height) + 4);
        let (block, margin) = (side.div_ceil(SIDE), |own: u64| ((side - own) / 2) as i64);
        let corner = Point::new(bounds.x - margin(bounds.width), bounds.y - margin(bounds.height));
        let columns = side.div_ceil(block) as u32;
        let viewport = Viewport { corner, block, columns, rows: columns };
        let picture = if pattern.tree().is_some() {
            // Only HashLife draws a quadtree without listing its cells. Any rule with enough states will do.
            let rule =
                format!("//{}", pattern.rule().states()).parse::<Rule>()?.with_grid(Grid::PLANE);
            let options = Options::new().engine(EngineKind::HashLife).rule(rule);
            Simulation::from_pattern(&pattern, &options)?.picture(viewport)?
        } else {
            let mut tally = Tally::new(viewport);
            pattern.stream(&mut |band| {
                tally.add_band(band);
                Ok(())
            })?;
            tally.finish()
        };
        let mut about = About::of(&pattern);
        about.comments.truncate(MAX_COMMENT_LINES);
        let (rule, population) = (pattern.rule().clone(), pattern.population());
        Ok(Self { about, rule, population, bounds, viewport, blocks: picture.into_blocks()? })
    }
}
