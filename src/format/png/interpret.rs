//! Working out which of a picture's colours is alive, and how many pixels make a cell.

use super::pixels::{Colour, Pixels};
use super::thickness::is_too_thick;
use crate::count::gcd;
use crate::error::{Error, Result};

pub struct Interpretation {
    pub alive: Colour,
    /// A cell's side in pixels. It divides the picture's width and height.
    pub scale: usize,
}

impl Interpretation {
    pub fn of(pixels: &Pixels) -> Result<Self> {
        let largest = largest_scale(pixels);
        if let Some(legend) = &pixels.legend {
            let scale = legend.scale.ok_or_else(|| {
                Error::bad_input(
                    "this picture shows densities or several states, or more than plain squares, so its cells \
                     cannot be read back; save the board as .rle",
                )
            })? as usize;
            let known = [legend.dead, legend.alive].map(Colour::opaque);
            // The legend no longer holds if the picture has been redrawn.
            if largest.is_multiple_of(scale) && pixels.colours.iter().all(|own| known.contains(own))
            {
                return Ok(Self { alive: known[1], scale });
            }
        }
        Self::infer(pixels, largest)
    }

    fn infer(pixels: &Pixels, scale: usize) -> Result<Self> {
        let (columns, rows) = (pixels.width / scale, pixels.height / scale);
        let colour_at = |x: usize, y: usize| pixels.colour_at(x * scale, y * scale);
        let doubt = |[first, second]: [Colour; 2]| {
            Error::bad_input(format_args!(
                "either {first} or {second} may be the live cells; give the picture a wide margin \
                 of the dead colour, or make that colour transparent"
            ))
        };
        let Ok(colours) = <[Colour; 2]>::try_from(&pixels.colours[..]) else {
            return Err(Error::bad_input(
                "the picture has only one colour, so its cells may be all dead or all alive",
            ));
        };
        let (alive, is_certain) = match colours {
            [Colour::TRANSPARENT, alive] | [alive, Colour::TRANSPARENT] => (alive, true),
            _ => live_colour(colours, columns, rows, colour_at).ok_or_else(|| doubt(colours))?,
        };
        let is_alive = |x, y| x < columns && y < rows && colour_at(x, y) == alive;
        // Unless some 3x3 square holds three live cells, all die at once. Few people save such a
        // board, so another reading is then more likely.
        let in_square = |x, y| (0..9).filter(|at| is_alive(x + at % 3, y + at / 3)).count();
        let dies_at_once = !(0..rows).any(|y| (0..columns).any(|x| in_square(x, y) >= 3));
        if dies_at_once && scale.is_multiple_of(2) {
            Err(Error::bad_input(format_args!(
                "each square of {scale}x{scale} pixels may be one cell or a block of four; \
                 save the picture at one pixel a cell, with an odd width"
            )))
        } else if dies_at_once && !is_certain {
            Err(doubt(colours))
        } else if is_too_thick(columns, rows, is_alive) {
            Err(Error::bad_input(format_args!(
                "the size of a cell is unclear: only squares of {scale}x{scale} pixels fit every \
                 edge, and the live shapes are thicker than that; draw the cells as equal squares \
                 of whole pixels, with no gaps, and with a margin of whole cells"
            )))
        } else {
            Ok(Self { alive, scale })
        }
    }
}

/// The side of the largest squares of one colour that the picture can be cut into.
fn largest_scale(pixels: &Pixels) -> usize {
    let mut scale = gcd(pixels.width, pixels.height);
    let mut above: &[u8] = &[];
    for (y, row) in pixels.rows().enumerate() {
        if scale > 1 && std::mem::replace(&mut above, row) != row {
            let runs = row.chunk_by(|left, right| left == right).map(<[u8]>::len);
            scale = runs.chain([y]).fold(scale, gcd);
        }
    }
    scale
}

/// The colour that seems to be alive, and whether a wide margin makes that certain. `first` is the
/// colour of the top-left cell.
fn live_colour(
    [first, second]: [Colour; 2],
    columns: usize,
    rows: usize,
    colour_at: impl Fn(usize, usize) -> Colour,
) -> Option<(Colour, bool)> {
    // The margin is the width of the border that has only the first colour.
    let (mut seconds, mut margin) = (0, usize::MAX);
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        if colour_at(x, y) == second {
            seconds += 1;
            margin = margin.min(x).min(y).min(columns - 1 - x).min(rows - 1 - y);
        }
    }
    // A border may also be a frame in the live colour. That colour is then rare inside it.
    let cells = if margin == 1 { (columns - 2) * (rows - 2) } else { columns * rows };
    let is_rare = |count: usize| {
        // A pattern has at least three cells, and the other colour must lead by a wide gap, and by
        // more than chance gives in a small picture.
        count >= 3 && 5 * count <= 2 * cells && cells - 2 * count >= 2 * cells.isqrt()
    };
    match (margin, is_rare(cells - seconds)) {
        (0, true) => Some((first, false)),
        (0, false) => is_rare(seconds).then_some((second, false)),
        (_, true) => None,
        (_, false) => Some((second, margin > 1)),
    }
}
