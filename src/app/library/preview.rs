//! A thumbnail of a pattern, with the facts that the browser shows beside it.

use crate::app::{About, Source};
use crate::format::Input;
use crate::view::{Camera, blocks_of};
use crate::{Error, Rect, Result, Rule};

/// The pixels along a thumbnail's side.
const SIDE: u32 = 96;
/// Small patterns should look small.
const MAX_PIXELS_PER_CELL: u32 = 8;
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
    pub camera: Camera,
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
        let mut camera = Camera::new([SIDE; 2]).for_rule(pattern.rule());
        camera.fit_up_to(bounds, MAX_PIXELS_PER_CELL);
        let blocks = blocks_of(&pattern, camera.viewport())?;
        let mut about = About::of(&pattern);
        about.comments.truncate(MAX_COMMENT_LINES);
        let (rule, population) = (pattern.rule().clone(), pattern.population());
        Ok(Self { about, rule, population, bounds, camera, blocks })
    }
}
