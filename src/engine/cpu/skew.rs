//! Filling the halo beyond skew edges, which the plain gathering of a visit leaves dead.
//!
//! A row beyond the top or the bottom edge is a row of the board, perhaps shifted or reversed, and so is
//! copied a word at a time. A column beyond a side edge is likewise a column of the board. The corners,
//! and all edges of a sphere, go a cell at a time.

use super::buffer::Buffer;
use super::slab::{COLUMNS, HALO, ROWS, STRANDS};
use super::store::Store;
use crate::pattern::tile::bits_between;
use crate::space::{Join, Rect};

const STRIDE: i64 = STRANDS as i64;

/// Adds the cells that lie within `reach` beyond the board. The buffers hold `seen`, a plane each.
#[inline(never)]
pub fn gather(store: &Store, buffers: &mut [Buffer], seen: Rect, reach: u64) {
    let (field, board) = (store.geometry.field, Rect { x: 0, y: 0, ..store.geometry.field.rect });
    let Some(wanted) = seen.intersection(board.grown(reach)) else { return };
    let mut halo = Halo { store, buffers, seen };
    let columns = [(wanted.x, 0), (0, board.right()), (board.right(), wanted.right())];
    let rows = [(wanted.y, 0), (0, board.bottom()), (board.bottom(), wanted.bottom())];
    for (column, (left, right)) in
        columns.into_iter().enumerate().filter(|(_, (left, right))| left < right)
    {
        for (row, (top, bottom)) in
            rows.into_iter().enumerate().filter(|(_, (top, bottom))| top < bottom)
        {
            let Some(part) = Rect::spanning(left, top, right, bottom).intersection(wanted) else {
                continue;
            };
            match (column, row) {
                (1, 1) => {}
                _ if field.join == Join::Sphere => halo.add_cells(part),
                (1, _) => halo.add_rows(part),
                (_, 1) => (part.x..part.right()).for_each(|x| halo.add_column(x, part)),
                _ => halo.add_cells(part),
            }
        }
    }
}

struct Halo<'a> {
    store: &'a Store,
    buffers: &'a mut [Buffer],
    seen: Rect,
}

impl Halo<'_> {
    fn resolve(&self, x: i64, y: i64) -> (i64, i64) {
        self.store.geometry.field.resolve(x, y).expect("a skew edge is never dead")
    }

    /// Says whether a coordinate goes up from `first` to `second`, along a side of this length. On a side of
    /// one or two cells, both directions are the same.
    fn goes_up(first: i64, second: i64, side: usize) -> bool {
        second == first + 1 || (first, second) == (side as i64 - 1, 0)
    }

    fn add_cells(&mut self, part: Rect) {
        for cell in part.cells() {
            let (state, x) = (self.store.state(cell.x, cell.y), (cell.x - self.seen.x) as usize);
            for (plane, buffer) in self.buffers.iter_mut().enumerate() {
                buffer.0[x % STRANDS][(cell.y - self.seen.y) as usize] |=
                    u64::from(state >> plane & 1) << (x / STRANDS);
            }
        }
    }

    fn add_column(&mut self, x: i64, part: Rect) {
        let (geometry, (source_x, first_y)) = (&self.store.geometry, self.resolve(x, part.y));
        let goes_up = part.height == 1
            || Self::goes_up(first_y, self.resolve(x, part.y + 1).1, geometry.height);
        let (column, from) = (source_x as usize / COLUMNS, source_x as usize % COLUMNS + HALO);
        let to = (x - self.seen.x) as usize;
        for (plane, buffer) in self.buffers.iter_mut().enumerate() {
            let mut words = &mut buffer.0[to % STRANDS][(part.y - self.seen.y) as usize..]
                [..part.height as usize];
            let mut y = first_y as usize;
            while !words.is_empty() {
                let slab = self.store.current[geometry.index(column, y / ROWS)].plane(plane);
                let source = &slab.0[from % STRANDS][..geometry.rows_in(y / ROWS)];
                let copy = |(word, source): (&mut u64, &u64)| {
                    *word |= (source >> (from / STRANDS) & 1) << (to / STRANDS)
                };
                let count =
                    if goes_up { source.len() - y % ROWS } else { y % ROWS + 1 }.min(words.len());
                if goes_up {
                    words.iter_mut().zip(&source[y % ROWS..]).for_each(copy);
                } else {
                    words.iter_mut().zip(source[..=y % ROWS].iter().rev()).for_each(copy);
                }
                words = &mut words[count..];
                y = if goes_up { y + count } else { y + geometry.height - count } % geometry.height;
            }
        }
    }

    /// The part must lie within the board's columns, and no further than its height beyond it.
    fn add_rows(&mut self, part: Rect) {
        let (geometry, (source_x, first_y)) = (&self.store.geometry, self.resolve(part.x, part.y));
        let goes_up = part.width == 1
            || Self::goes_up(source_x, self.resolve(part.x + 1, part.y).0, geometry.width);
        let first_row = (part.y - self.seen.y) as usize;
        for strand in 0..STRANDS {
            // Bit `i` of this strand is the column `x + 8 * i`.
            let x = self.seen.x + strand as i64;
            let mut bit = (part.x - x + STRIDE - 1).div_euclid(STRIDE);
            let end = (part.right() - x + STRIDE - 1).div_euclid(STRIDE);
            // Each turn copies the bits that come from one strand of one slab.
            while bit < end {
                let distance = x + STRIDE * bit - part.x;
                let source = (source_x + if goes_up { distance } else { -distance })
                    .rem_euclid(geometry.width as i64) as usize;
                let (column, from) = (source / COLUMNS, source % COLUMNS);
                let room = if goes_up {
                    COLUMNS.min(geometry.width - column * COLUMNS) - 1 - from
                } else {
                    from
                };
                let count = (room as i64 / STRIDE + 1).min(end - bit);
                let (mask, from_bit) = (bits_between(bit, bit + count), (from + HALO) / STRANDS);
                for (plane, buffer) in self.buffers.iter_mut().enumerate() {
                    let words = &mut buffer.0[strand][first_row..][..part.height as usize];
                    for (word, y) in words.iter_mut().zip(first_y as usize..) {
                        let slab =
                            self.store.current[geometry.index(column, y / ROWS)].plane(plane);
                        let source = slab.0[from % STRANDS][y % ROWS];
                        let bits = if goes_up {
                            source >> from_bit
                        } else {
                            source.reverse_bits() >> (63 - from_bit)
                        };
                        *word |= bits << bit & mask;
                    }
                }
                bit += count;
            }
        }
    }
}
