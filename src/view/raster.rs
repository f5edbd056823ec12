//! Colouring a picture on the CPU, as `shaders/colour.wgsl` and `shaders/activity.wgsl` do on the GPU.

use super::palette::{Colours, Past, to_bytes};
use super::sprites::Sprites;
use super::{Camera, Image, Look};
use crate::engine::picture::{Picture, Tally, Viewport};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::{Rule, Tiling};
use crate::runtime::beyond_plain_life;
use crate::simulation::{EngineKind, Options, Simulation};
use crate::space::{Grid, Point};

/// A *map* says what each pixel shows: one of these three, or else `FIRST_BLOCK` plus the index of a block.
const OUTSIDE: u32 = 0;
const LINE: u32 = 1;
const BOLD_LINE: u32 = 2;
const FIRST_BLOCK: u32 = 3;

const JUST_CHANGED: u32 = 0x1ffff;
/// A block that comes into view counts as neither newborn nor old.
const UNKNOWN_AGE: u32 = 4;

#[doc(hidden)]
pub struct Raster {
    rule: Rule,
    look: Look,
    colours: Colours,
    viewport: Viewport,
    blocks: Vec<u32>,
    /// The glow and the age of each block, if the look needs them.
    activity: Vec<u32>,
    /// These two are kept while the camera stands still.
    map: Option<(Camera, Vec<u32>)>,
    sprites: Option<Sprites>,
}

impl Raster {
    pub fn new(rule: &Rule, look: Look) -> Self {
        Self {
            rule: rule.clone(),
            look,
            colours: look.colours_for(rule),
            viewport: Viewport { corner: Point::default(), block: 1, columns: 0, rows: 0 },
            blocks: Vec::new(),
            activity: Vec::new(),
            map: None,
            sprites: None,
        }
    }

    /// Draws one picture, which was taken for this camera's viewport.
    pub fn still(rule: &Rule, look: Look, camera: &Camera, blocks: Vec<u32>) -> Image {
        let mut raster = Self::new(rule, look);
        raster.set_picture(camera.viewport(), blocks, None);
        raster.draw(camera)
    }

    /// `generations` is how far the board has run since the last picture. `None` means that this one is
    /// of another board or an earlier time, so that trails and ages start again.
    pub fn set_picture(&mut self, viewport: Viewport, blocks: Vec<u32>, generations: Option<u128>) {
        if self.look.needs_activity() {
            let generations = generations.filter(|_| self.viewport.block == viewport.block);
            self.activity = match generations {
                Some(generations) => self.next_activity(viewport, &blocks, generations),
                None => vec![0; blocks.len()],
            };
        }
        (self.viewport, self.blocks) = (viewport, blocks);
    }

    fn next_activity(&self, new: Viewport, blocks: &[u32], generations: u128) -> Vec<u32> {
        let (old, generations) = (self.viewport, generations.min(0xffff) as u32);
        let [dx, dy] = [new.corner.x - old.corner.x, new.corner.y - old.corner.y]
            .map(|cells| cells / new.block as i64);
        let mut next = Vec::with_capacity(blocks.len());
        for (y, row) in (dy..).zip(blocks.chunks(new.columns as usize)) {
            next.extend((dx..).zip(row).map(|(x, &block)| {
                let Some(was_at) = index_in(old, [x, y]) else { return 0 };
                let activity = self.activity[was_at];
                if self.blocks[was_at] != block {
                    return JUST_CHANGED;
                }
                let age_plus_one = if activity == 0 { UNKNOWN_AGE + 1 } else { activity >> 16 };
                (age_plus_one + generations).min(0xffff) << 16 | ((activity & 0xffff) * 63 / 64)
            }));
        }
        next
    }

    /// Draws the latest picture, which must have been taken for this camera's viewport.
    pub fn draw(&mut self, camera: &Camera) -> Image {
        debug_assert_eq!(camera.viewport(), self.viewport);
        let map = self.map.take().filter(|(made_for, _)| made_for == camera);
        let map = map.map_or_else(|| self.map_for(camera), |(_, map)| map);
        let colours = self.colours_of_the_map();
        let pixels = map.iter().map(|&index| colours[index as usize]).collect();
        let mut image = Image { size: camera.screen(), pixels };
        if let Some(recipe) = Sprites::recipe(&self.rule, self.look, camera) {
            beyond_plain_life();
            self.sprites.take_if(|sprites| sprites.recipe != recipe);
            let sprites = self.sprites.get_or_insert_with(|| Sprites::new(recipe));
            draw_icons(&mut image, &map, &self.blocks, sprites, camera);
        }
        self.map = Some((*camera, map));
        image
    }

    fn colours_of_the_map(&self) -> Vec<[u8; 4]> {
        let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, u8::MAX];
        let palette = &self.colours.palette;
        let mut colours: Vec<_> =
            [palette.outside, palette.grid, palette.bold_grid].map(to_bytes).map(opaque).into();
        let cells_per_block = self.viewport.cells_per_block(self.rule.grid().extent());
        // Few kinds of block make up most of a picture, so their colours are remembered.
        let mut known = [((u32::MAX, u32::MAX), [0; 4]); 256];
        let kept_bits =
            u32::from(self.look.trails) * 0xffff + u32::from(self.look.ages) * 0xffff_0000;
        let activities = self.activity.iter().map(|it| it & kept_bits).chain(std::iter::repeat(0));
        colours.extend(self.blocks.iter().zip(activities).map(|(&block, activity)| {
            let hash = (block ^ activity.rotate_left(7)).wrapping_mul(crate::pattern::hash::GOLDEN);
            let (key, colour) = &mut known[(hash >> 24) as usize];
            if *key != (block, activity) {
                let age_plus_one = self.look.ages.then_some((activity >> 16) as u16);
                let past = Past { glow: activity as u16, age_plus_one };
                (*key, *colour) = (
                    (block, activity),
                    opaque(self.colours.of_block(block, cells_per_block, past)),
                );
            }
            *colour
        }));
        colours
    }

    fn map_for(&self, camera: &Camera) -> Vec<u32> {
        let ([width, height], (origin, locate)) = (camera.screen(), camera.locator());
        let (viewport, board) = (self.viewport, self.rule.grid().extent());
        // The column or the row of a cell, as the locator counts them.
        let place = |axis: usize, cell: i64| {
            (i128::from(cell) - origin[axis]).div_euclid(viewport.block.into()) as i64
        };
        let first = [place(0, viewport.corner.x), place(1, viewport.corner.y)];
        let on_board = [(0, board.x, board.right()), (1, board.y, board.bottom())]
            .map(|(axis, start, end)| place(axis, start)..=place(axis, end - 1));
        let has_grid = self.look.grid && camera.has_room_for_grid();
        let bold_every = i64::from(self.look.bold_every.max(1));
        let bold_phase = origin.map(|cell| cell.rem_euclid(bold_every.into()) as i64);
        let major = |block: [i64; 2]| {
            [0, 1].map(|axis| (block[axis] + bold_phase[axis]).div_euclid(bold_every))
        };
        let entry = |block @ [x, y]: [i64; 2], left_and_above: [[i64; 2]; 2]| match index_in(
            viewport,
            [x - first[0], y - first[1]],
        ) {
            Some(index) if on_board[0].contains(&x) && on_board[1].contains(&y) => {
                if !has_grid || left_and_above == [block; 2] {
                    FIRST_BLOCK + index as u32
                } else if left_and_above.map(major) == [major(block); 2] {
                    LINE
                } else {
                    BOLD_LINE
                }
            }
            _ => OUTSIDE,
        };
        // Each row starts one pixel left of the screen, so that the first column has a neighbour.
        let mut above: Vec<_> = (-1..i64::from(width)).map(|x| locate([x as f64, -1.0])).collect();
        let (mut row, mut map) =
            (above.clone(), Vec::with_capacity(width as usize * height as usize));
        for y in (0..height).map(f64::from) {
            if camera.tiling == Tiling::Square {
                let [_, own] = locate([0.0, y]);
                row.iter_mut().for_each(|block| block[1] = own);
            } else {
                (-1..).zip(&mut row).for_each(|(x, block)| *block = locate([f64::from(x), y]));
            }
            map.extend((1..row.len()).map(|x| entry(row[x], [row[x - 1], above[x]])));
            std::mem::swap(&mut row, &mut above);
        }
        map
    }
}

/// The picture of a pattern that is on no board.
pub fn blocks_of(pattern: &Pattern, viewport: Viewport) -> Result<Vec<u32>> {
    if pattern.tree().is_some() {
        // Only HashLife draws a quadtree without listing its cells. Any rule with enough states will do.
        let rule = format!("//{}", pattern.rule().states()).parse::<Rule>()?.with_grid(Grid::PLANE);
        let options = Options::new().engine(EngineKind::HashLife).rule(rule);
        return Simulation::from_pattern(pattern, &options)?.picture(viewport)?.into_blocks();
    }
    let mut tally = Tally::new(viewport);
    pattern.stream(&mut |band| {
        tally.add_band(band);
        Ok(())
    })?;
    tally.finish().into_blocks()
}

fn index_in(viewport: Viewport, [column, row]: [i64; 2]) -> Option<usize> {
    let [columns, rows] = [viewport.columns, viewport.rows].map(i64::from);
    ((0..columns).contains(&column) && (0..rows).contains(&row))
        .then(|| (row * columns + column) as usize)
}

fn draw_icons(image: &mut Image, map: &[u32], blocks: &[u32], sprites: &Sprites, camera: &Camera) {
    let (width, side) = (image.size[0] as usize, camera.scale.pixels as usize);
    let [left, top] =
        camera.first_pixel().map(|pixel| pixel.rem_euclid(camera.scale.pixels) as usize);
    for (y, (pixels, map)) in (top..).zip(image.pixels.chunks_mut(width).zip(map.chunks(width))) {
        for (x, (pixel, index)) in (left..).zip(pixels.iter_mut().zip(map)) {
            if let Some(block @ 1..) =
                index.checked_sub(FIRST_BLOCK).map(|index| blocks[index as usize])
            {
                *pixel =
                    sprites.pixel((block >> Picture::STATE_SHIFT) as usize, [x % side, y % side]);
            }
        }
    }
}
