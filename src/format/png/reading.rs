//! Working out which of a picture's colours is alive, and how many pixels make a cell.

use super::pixels::{Colour, Pixels};
use crate::error::{Error, Result};

pub struct Reading {
    pub alive: Colour,
    /// The pixels along a cell's side. It divides the width and the height.
    pub scale: usize,
}

impl Reading {
    pub fn of(pixels: &Pixels) -> Result<Self> {
        let largest = largest_scale(pixels);
        if let Some(legend) = &pixels.legend {
            let scale = legend.scale.ok_or_else(|| {
                Error::bad_input(
                    "this picture shows densities or several states, so its cells cannot be read \
                     back; save the board as .rle",
                )
            })? as usize;
            let known = [legend.dead, legend.alive].map(Colour::opaque);
            // The legend no longer holds if the picture has been redrawn.
            if largest.is_multiple_of(scale) && pixels.colours.iter().all(|own| known.contains(own))
            {
                return Ok(Self { alive: known[1], scale });
            }
        }
        let reading = Self { alive: live_colour(pixels, largest)?, scale: largest };
        if largest.is_multiple_of(2) && !reading.has_a_future(pixels) {
            return Err(Error::bad_input(format_args!(
                "each square of {largest}x{largest} pixels may be one cell or a block of four; \
                 save the picture at one pixel a cell, with an odd width"
            )));
        }
        Ok(reading)
    }

    /// Whether some square of 3x3 holds three live cells. Without one, all would die at once, and
    /// the picture more likely shows blocks at half this scale, such as those of a beacon.
    fn has_a_future(&self, pixels: &Pixels) -> bool {
        let (columns, rows) = (pixels.width / self.scale, pixels.height / self.scale);
        let is_alive = |x: usize, y: usize| {
            x < columns
                && y < rows
                && pixels.colour_at(x * self.scale, y * self.scale) == self.alive
        };
        let in_square = |x, y| (0..9).filter(|at| is_alive(x + at % 3, y + at / 3)).count();
        (0..rows).any(|y| (0..columns).any(|x| in_square(x, y) >= 3))
    }
}

/// The side of the largest squares of one colour that the picture can be cut into.
fn largest_scale(pixels: &Pixels) -> usize {
    let mut scale = greatest_common_divisor(pixels.width, pixels.height);
    let mut above: &[u8] = &[];
    for (y, row) in pixels.rows().enumerate() {
        if scale > 1 && std::mem::replace(&mut above, row) != row {
            let runs = row.chunk_by(|left, right| left == right).map(<[u8]>::len);
            scale = runs.chain([y]).fold(scale, greatest_common_divisor);
        }
    }
    scale
}

fn greatest_common_divisor(one: usize, other: usize) -> usize {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

fn live_colour(pixels: &Pixels, scale: usize) -> Result<Colour> {
    let (first, second) = match pixels.colours[..] {
        [Colour::TRANSPARENT, alive] | [alive, Colour::TRANSPARENT] => return Ok(alive),
        [first, second] => (first, second),
        _ => {
            return Err(Error::bad_input(
                "the picture has only one colour, so its cells may be all dead or all alive",
            ));
        }
    };
    let cells = pixels.width * pixels.height / (scale * scale);
    let seconds = pixels.rows().flatten().filter(|&&index| index == 1).count() / (scale * scale);
    let (rarer, fewer) =
        if 2 * seconds < cells { (second, seconds) } else { (first, cells - seconds) };
    // The lead must be wide, and more than chance gives in a small picture.
    let is_clear = 5 * fewer <= 2 * cells && cells - 2 * fewer >= 2 * cells.isqrt();

    let has_first_all_round = pixels.rows().enumerate().all(|(y, row)| match y {
        _ if y == 0 || y == pixels.height - 1 => !row.contains(&1),
        _ => row[0] == 0 && row[row.len() - 1] == 0,
    });
    // A border in the rarer colour may be a frame that was drawn around the board.
    match (has_first_all_round, is_clear.then_some(rarer)) {
        (true, rarer) if rarer != Some(first) => Ok(second),
        (false, Some(rarer)) => Ok(rarer),
        _ => Err(Error::bad_input(format_args!(
            "either {first} or {second} may be the live cells; give the picture a wide margin of \
             the dead colour, or make that colour transparent"
        ))),
    }
}
