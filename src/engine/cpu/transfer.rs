//! Moving cells between slabs and rows of consecutive cells.

use super::slab::{COLUMNS, HALO, Row, STRANDS, Slab, from_strands, to_strands};
use super::store::{Slot, Store};
use crate::engine::Edit;
use crate::pattern::bitmap::Bitmap;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::tile::{Tile, bits_between};
use crate::space::Rect;
use fearless_simd::{Level, dispatch};
use smallvec::SmallVec;
use std::ops::Range;

/// The rows of the slab at `slab` that `region` covers.
pub fn rows_of(slab: Rect, region: Rect) -> Range<usize> {
    (region.y.max(slab.y) - slab.y) as usize..(region.bottom().min(slab.bottom()) - slab.y) as usize
}

/// The aligned tiles of `slice`, which lies on the board and within one band.
pub fn band(store: &Store, level: Level, slice: Rect) -> Vec<Tile> {
    let (geometry, slots) = (&store.geometry, &store.current);
    let occupied = geometry.slabs_of(slice).filter(|&index| !slots[index].is_vacant());
    let mut columns: Vec<_> = occupied.map(|index| geometry.column_and_row(index).0).collect();
    columns.sort_unstable();
    columns.dedup();

    // Each run of adjacent slabs is read alone. A vacant slab lies between two runs, so they share
    // no tile.
    let mut tiles = Vec::new();
    for run in columns.chunk_by(|left, right| left + 1 == *right) {
        let x = geometry.field.rect.x + (run[0] * COLUMNS) as i64;
        let span = Rect::new(x, slice.y, (run.len() * COLUMNS) as u64, slice.height);
        let Some(part) = span.intersection(slice) else { continue };
        let mut bitmap = Bitmap::new(span, store.planes);
        for index in geometry.slabs_of(part) {
            for plane in 0..store.planes {
                let (slab, rect) = (slots[index].plane(plane), geometry.rect(index));
                dispatch!(level, _ => unpack(slab, rect, plane, &mut bitmap));
            }
        }
        tiles.extend(bitmap.band(part));
    }
    tiles
}

#[inline(always)]
fn unpack(slab: &Slab, rect: Rect, plane: usize, bitmap: &mut Bitmap) {
    let rows = rows_of(rect, bitmap.rect());
    let mut words = [[0; 64]; STRANDS];
    for (i, y) in rows.clone().enumerate().take(64) {
        let row = from_strands(std::array::from_fn(|strand| slab.0[strand][y]));
        (0..STRANDS).for_each(|word| words[word][i] = row[word]);
    }
    let first_byte = (rect.x - bitmap.rect().x) as usize / 8;
    for (i, y) in rows.enumerate() {
        let row: Row = std::array::from_fn(|word| words[word][i]);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(bitmap.row_mut(plane, rect.y + y as i64));
        bytes[first_byte..][..COLUMNS / 8]
            .copy_from_slice(&bytemuck::bytes_of(&row)[HALO / 8..][..COLUMNS / 8]);
    }
}

/// Draws or erases those live cells of the tiles that lie in `rows` of the slab at `rect`.
pub fn edit(edit: Edit, slabs: &mut [Slab], rect: Rect, rows: Range<usize>, tiles: &[Tile]) {
    let (x, y) = (rect.x - HALO as i64, rect.y + rows.start as i64);
    let with_halo = Rect::new(x, y, 64 * STRANDS as u64, rows.len() as u64);
    let mut bitmap = Bitmap::new(with_halo, slabs.len());
    for tile in tiles.iter() {
        bitmap.draw(tile);
    }
    for y in rows {
        let in_plane = |plane: usize| {
            let words = bitmap.row(plane, rect.y + y as i64);
            to_strands(std::array::from_fn(|word| words[word]))
                .map(|cells| cells & bits_between(1, 63))
        };
        let cells: SmallVec<[Row; 8]> = (0..slabs.len()).map(in_plane).collect();
        for strand in 0..STRANDS {
            let live = cells.iter().fold(0, |live, plane| live | plane[strand]);
            for (slab, cells) in slabs.iter_mut().zip(&cells) {
                let word = &mut slab.0[strand][y];
                *word = *word & !live | if edit == Edit::Draw { cells[strand] } else { 0 };
            }
        }
    }
}

/// Puts into a vacant slot the part of a soup that lies in the slab at `rect`.
pub fn fill_soup(slot: &mut Slot, planes: usize, soup: &PlacedSoup, rect: Rect, level: Level) {
    if let Some(part) = rect.intersection(soup.rect) {
        dispatch!(level, _ => fill(&mut slot.planes_mut(planes)[0], soup, rect, part));
    }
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
        (0..STRANDS).for_each(|word| slab.0[word][y] = words[word] & inside[word]);
    }
    for y in rows {
        let row = to_strands(std::array::from_fn(|word| slab.0[word][y]));
        (0..STRANDS).for_each(|strand| slab.0[strand][y] = row[strand]);
    }
}
