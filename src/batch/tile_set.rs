//! The tiles of an arena, and sets of them.
//!
//! An arena is 64 *strips* side by side, and each strip is 64 *tiles* high. A tile *owns* 28x28 cells. Its
//! *window* is those and two more on each side, which is all that can act on them in two generations.

use crate::pattern::tile::set_bits;
use crate::space::Rect;

/// The strips of an arena, and the tiles of a strip.
pub const TILES: usize = 64;
/// The side of the cells that a tile owns.
pub const OWNED: usize = 28;
/// How far a window reaches beyond them.
pub const MARGIN: usize = 2;

#[derive(Clone, Copy)]
pub struct Tile {
    pub strip: usize,
    pub row: usize,
}

impl Tile {
    #[inline(always)]
    pub(super) fn numbered(&number: &u16) -> Self {
        Self { strip: usize::from(number) / TILES % TILES, row: usize::from(number) % TILES }
    }

    pub fn owned(self) -> Rect {
        let [x, y] = [self.strip, self.row].map(|index| (OWNED * index + MARGIN) as i64);
        Rect::spanning(x, y, x + OWNED as i64, y + OWNED as i64)
    }
}

/// Tiles by their [numbers](Tile::numbered). There is room for all, and for a strip's worth of scratch after them.
pub struct TileList {
    pub(super) room: Box<[u16; TILES * (TILES + 1)]>,
    pub(super) length: usize,
}

impl Default for TileList {
    fn default() -> Self {
        Self { room: bytemuck::zeroed_box(), length: 0 }
    }
}

impl TileList {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Tile> {
        self.room[..self.length].iter().map(Tile::numbered)
    }

    pub fn push(&mut self, tile: Tile) {
        self.room[self.length] = (tile.strip * TILES + tile.row) as u16;
        self.length += 1;
    }
}

#[derive(Clone)]
pub struct TileSet {
    /// A bit for each strip that may have tiles in the set.
    pub(super) strips: u64,
    pub(super) rows: [u64; TILES],
}

impl Default for TileSet {
    fn default() -> Self {
        Self { strips: 0, rows: [0; TILES] }
    }
}

/// The strips and the rows of the tiles that own a part of a rectangle, as bits.
fn span_of(rect: Rect) -> [u64; 2] {
    [(rect.x, rect.right()), (rect.y, rect.bottom())].map(|(start, end)| {
        let index = |cell: i64| (cell - MARGIN as i64).div_euclid(OWNED as i64);
        let below = |index: i64| ((1_u128 << index.clamp(0, TILES as i64)) - 1) as u64;
        below(index(end - 1) + 1) & !below(index(start))
    })
}

/// The tiles that own a part of a rectangle.
pub fn tiles_over(rect: Rect) -> impl Iterator<Item = Tile> {
    let [strips, rows] = span_of(rect);
    set_bits(strips).flat_map(move |strip| tiles_of(strip as usize, rows))
}

fn tiles_of(strip: usize, rows: u64) -> impl Iterator<Item = Tile> {
    set_bits(rows).map(move |row| Tile { strip, row: row as usize })
}

impl TileSet {
    pub fn clear(&mut self) {
        set_bits(std::mem::take(&mut self.strips)).for_each(|strip| self.rows[strip as usize] = 0);
    }

    /// Adds the tiles that own a part of a rectangle.
    pub fn add_over(&mut self, rect: Rect) {
        let [strips, rows] = span_of(rect);
        self.strips |= strips;
        set_bits(strips).for_each(|strip| self.rows[strip as usize] |= rows);
    }

    pub fn contains(&self, tile: Tile) -> bool {
        self.rows[tile.strip] >> tile.row & 1 == 1
    }

    pub fn iter(&self) -> impl Iterator<Item = Tile> {
        set_bits(self.strips).flat_map(|strip| tiles_of(strip as usize, self.rows[strip as usize]))
    }

    /// The rectangle around the cells that the tiles own.
    pub fn bounds(&self) -> Option<Rect> {
        let rows = set_bits(self.strips).fold(0, |all, strip| all | self.rows[strip as usize]);
        let corner = |bit: fn(u64) -> u32| Tile {
            strip: bit(self.strips) as usize,
            row: bit(rows) as usize,
        };
        (rows != 0).then(|| corner(u64::trailing_zeros).owned().union(corner(u64::ilog2).owned()))
    }
}
