//! Moving cells between slabs and rows of consecutive cells.

use super::geometry::Geometry;
use super::slab::{COLUMNS, HALO, PLANES, Row, Slab, from_planes, to_planes};
use super::store::{self, Slot};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::tile::{Tile, bits_between};
use crate::space::Rect;
use fearless_simd::{Level, dispatch};
use std::ops::Range;

/// The rows of the slab at `slab` that `region` covers.
pub fn rows_of(slab: Rect, region: Rect) -> Range<usize> {
    (region.y.max(slab.y) - slab.y) as usize..(region.bottom().min(slab.bottom()) - slab.y) as usize
}

/// The aligned tiles of `slice`, which lies on the board and within one band.
pub fn band(geometry: &Geometry, slots: &[Slot], level: Level, slice: Rect) -> Vec<Tile> {
    let occupied = geometry.slabs_of(slice).filter(|&index| slots[index].is_some());
    let mut columns: Vec<_> = occupied.map(|index| geometry.place(index).0).collect();
    columns.sort_unstable();
    columns.dedup();

    // Runs of neighbouring slabs are too far apart to share a tile.
    let mut tiles = Vec::new();
    for run in columns.chunk_by(|left, right| left + 1 == *right) {
        let x = geometry.board.x + (run[0] * COLUMNS) as i64;
        let span = Rect::new(x, slice.y, (run.len() * COLUMNS) as u64, slice.height);
        let Some(part) = span.intersection(slice) else { continue };
        let mut bitmap = Bitmap::new(span, 1);
        for index in geometry.slabs_of(part) {
            let (slab, rect) = (store::cells(&slots[index]), geometry.rect(index));
            dispatch!(level, _ => unpack(slab, rect, &mut bitmap));
        }
        tiles.extend(bitmap.band(part));
    }
    tiles
}

#[inline(always)]
fn unpack(slab: &Slab, rect: Rect, bitmap: &mut Bitmap) {
    let rows = rows_of(rect, bitmap.rect());
    let mut words = [[0; 64]; PLANES];
    for (i, y) in rows.clone().enumerate().take(64) {
        let row = from_planes(std::array::from_fn(|plane| slab.0[plane][y]));
        (0..PLANES).for_each(|word| words[word][i] = row[word]);
    }
    let first_byte = (rect.x - bitmap.rect().x) as usize / 8;
    for (i, y) in rows.enumerate() {
        let row: Row = std::array::from_fn(|word| words[word][i]);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(bitmap.row_mut(0, rect.y + y as i64));
        bytes[first_byte..][..COLUMNS / 8]
            .copy_from_slice(&bytemuck::bytes_of(&row)[HALO / 8..][..COLUMNS / 8]);
    }
}

/// Brings to life, or kills, those cells of the tiles that lie in the slab at `rect`.
pub fn paint(slab: &mut Slab, rect: Rect, rows: Range<usize>, tiles: &[Tile], alive: bool) {
    let window = Rect::new(
        rect.x - HALO as i64,
        rect.y + rows.start as i64,
        64 * PLANES as u64,
        rows.len() as u64,
    );
    let mut bitmap = Bitmap::new(window, 1);
    tiles.iter().for_each(|tile| bitmap.paint(tile, true));
    for y in rows {
        let words = bitmap.row(0, rect.y + y as i64);
        let cells = to_planes(std::array::from_fn(|word| words[word]));
        for (plane, cells) in slab.0.iter_mut().zip(cells) {
            let cells = cells & bits_between(1, 63);
            plane[y] = if alive { plane[y] | cells } else { plane[y] & !cells };
        }
    }
}

/// The part of a soup that lies in the slab at `rect`.
pub fn sow(soup: &PlacedSoup, rect: Rect, level: Level) -> Slot {
    let part = rect.intersection(soup.rect)?;
    let mut slab = Box::new(Slab::new());
    dispatch!(level, _ => fill(&mut slab, soup, rect, part));
    Some(slab)
}

#[inline(always)]
fn fill(slab: &mut Slab, soup: &PlacedSoup, rect: Rect, part: Rect) {
    let left = rect.x - HALO as i64;
    let inside: Row = std::array::from_fn(|word| {
        let x = left + 64 * word as i64;
        bits_between(part.x - x, part.right() - x)
    });
    let rows = rows_of(rect, part);
    for y in rows.clone() {
        let words = soup.words(left, rect.y + y as i64);
        (0..PLANES).for_each(|word| slab.0[word][y] = words[word] & inside[word]);
    }
    for y in rows {
        let row = to_planes(std::array::from_fn(|word| slab.0[word][y]));
        (0..PLANES).for_each(|plane| slab.0[plane][y] = row[plane]);
    }
}
