//! Cells as an *array*: a byte for each cell's state, row by row from the top left.

use super::Pattern;
use super::tile::{SIDE, Tile, align};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::Rect;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

impl Pattern {
    /// A pattern at generation 0, from the states of a region's cells, row by row. Fails if the array is not as
    /// large as the region, or the rule lacks a state.
    ///
    /// ```
    /// use cellwright::{Pattern, Rect, Rule};
    ///
    /// let blinker = Pattern::from_array(Rule::life(), Rect::new(0, 0, 3, 1), &[1, 1, 1])?;
    /// let mut states = [0; 4];
    /// blinker.read_array(Rect::new(2, 0, 2, 2), &mut states)?;
    /// assert_eq!(states, [1, 0, 0, 0]);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn from_array(rule: Rule, region: Rect, states: &[u8]) -> Result<Self> {
        let bands = split(region, states, <[u8]>::split_at)?;
        let cells = Self::collect(|sink| {
            bands.into_iter().try_for_each(|band| sink(&pack(&rule, band)?))?;
            Ok(Default::default())
        });
        Ok(cells?.assuming_rule(rule))
    }

    /// Fills an array with the states of a region's cells, row by row. Fails if it is not as large as the region.
    pub fn read_array(&self, region: Rect, states: &mut [u8]) -> Result<()> {
        for (band, states) in split(region, states, <[u8]>::split_at_mut)? {
            unpack(&self.tiles_in(band), (band, states));
        }
        Ok(())
    }
}

/// Cuts a region and its array where the bands of aligned tiles meet.
pub fn split<Array: AsRef<[u8]>>(
    region: Rect,
    mut states: Array,
    split_at: impl Fn(Array, usize) -> (Array, Array),
) -> Result<Vec<(Rect, Array)>> {
    let (length, mut bands) = (states.as_ref().len(), Vec::new());
    if length as u128 != region.area() {
        let Rect { width, height, .. } = region;
        return Err(Error::bad_input(format_args!("{length} cells do not make {width}x{height}")));
    } else if length == 0 {
        return Ok(bands);
    } else if Rect::EVERYTHING.intersection(region) != Some(region) {
        return Err(Error::beyond_the_coordinates());
    }
    for top in (align(region.y)..region.bottom()).step_by(SIDE as usize) {
        let bottom = region.bottom().min(top + SIDE);
        let band = Rect::spanning(region.x, region.y.max(top), region.right(), bottom);
        let (own, rest) = split_at(states, band.area() as usize);
        bands.push((band, own));
        states = rest;
    }
    Ok(bands)
}

/// The columns that a tile and a band share, counted in the tile and counted in the band.
#[inline(always)]
fn shared_columns(tile: &Tile, band: Rect) -> [std::ops::Range<usize>; 2] {
    let (left, right) = (tile.x.max(band.x), band.right().min(tile.x + SIDE));
    [tile.x, band.x].map(|first| (left - first) as usize..(right - first) as usize)
}

/// The aligned tiles of one part of [`split`], without the empty ones.
pub fn pack(rule: &Rule, (band, states): (Rect, &[u8])) -> Result<Vec<Tile>> {
    let columns = (align(band.x)..band.right()).step_by(SIDE as usize);
    let mut tiles: Vec<_> = columns.map(|x| Tile::empty(x, align(band.y))).collect();
    let planes = rule.transition().planes();
    rule.check_state(
        dispatch!(Level::new(), simd => pack_rows(simd, band, states, planes, &mut tiles)),
    )?;
    tiles.retain(|tile| !tile.is_empty());
    Ok(tiles)
}

/// Returns the highest state.
#[inline(always)]
fn pack_rows<S: Simd>(simd: S, band: Rect, states: &[u8], planes: usize, tiles: &mut [Tile]) -> u8 {
    let mut highest = u8x64::splat(simd, 0);
    for (states, y) in states.chunks(band.width as usize).zip(band.y..) {
        for tile in &mut *tiles {
            let [in_tile, in_band] = shared_columns(tile, band);
            let cells = load_states(simd, &states[in_band], in_tile.start);
            highest = highest.max(cells);
            let row = (y - tile.y) as usize;
            for plane in 0..planes {
                tile.plane_mut(plane)[row] = plane_of(cells, plane);
            }
        }
    }
    highest.to_array().into_iter().max().unwrap_or(0)
}

/// Fills one part of [`split`] from tiles at any positions that do not overlap.
pub fn unpack(tiles: &[Tile], (band, states): (Rect, &mut [u8])) {
    states.fill(0);
    dispatch!(Level::new(), simd => unpack_rows(simd, tiles, band, states));
}

#[inline(always)]
fn unpack_rows<S: Simd>(simd: S, tiles: &[Tile], band: Rect, states: &mut [u8]) {
    for (states, y) in states.chunks_mut(band.width as usize).zip(band.y..) {
        for tile in tiles.iter().filter(|tile| (tile.y..tile.y + SIDE).contains(&y)) {
            let words = tile.planes().iter().map(|rows| rows[(y - tile.y) as usize]);
            let [in_tile, in_band] = shared_columns(tile, band);
            store_states(simd, words, in_tile.start, &mut states[in_band]);
        }
    }
}

/// Up to 64 states, from the lane `first` on. The other lanes are 0.
#[inline(always)]
pub fn load_states<S: Simd>(simd: S, states: &[u8], first: usize) -> u8x64<S> {
    if states.len() == 64 {
        return u8x64::from_slice(simd, states);
    }
    let mut padded = [0; 64];
    padded[first..][..states.len()].copy_from_slice(states);
    u8x64::from_slice(simd, &padded)
}

#[inline(always)]
pub fn plane_of<S: Simd>(states: u8x64<S>, plane: usize) -> u64 {
    !(states & (1 << plane)).simd_eq(0).to_bitmask()
}

/// Fills up to 64 states from a word of each plane, starting at the bit `first`.
#[inline(always)]
pub fn store_states<S: Simd>(
    simd: S,
    words: impl Iterator<Item = u64>,
    first: usize,
    states: &mut [u8],
) {
    let mut cells = u8x64::splat(simd, 0);
    for (plane, word) in words.enumerate() {
        cells = mask8x64::from_bitmask(simd, word).select(cells | (1 << plane), cells);
    }
    if states.len() == 64 {
        cells.store_slice(states);
    } else {
        states.copy_from_slice(&cells.to_array()[first..][..states.len()]);
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded_cases(60))]
    #[test]
    fn an_array_holds_each_cell_in_reading_order(
        corners in [-70..70_i64, -70..70, -70..70, -70..70],
        sides in [0..150_u64, 0..150, 0..150, 0..150],
        rule in proptest::sample::select(&["Life", "WireWorld", "23/3/256"][..]),
    ) {
        let [written, read] = [0, 2].map(|at| Rect::new(corners[at], corners[at + 1], sides[at], sides[at + 1]));
        let rule: Rule = rule.parse().unwrap();
        let state = |cell: crate::Point| {
            let state = (cell.x * cell.x * 7 + cell.y * cell.x + cell.y).rem_euclid(rule.states().into());
            if written.contains(cell) { state as u8 } else { 0 }
        };
        let states = Vec::from_iter(written.cells().map(state));
        let pattern = Pattern::from_array(rule.clone(), written, &states).unwrap();
        let wanted = Pattern::from_cells_with_states(rule.clone(), written.cells().zip(states));
        assert_eq!(pattern, wanted.unwrap());
        let tree: Pattern = Pattern::read(&crate::format::encode(&pattern, ".mc").unwrap()[..]).unwrap();
        for pattern in [pattern, tree] {
            let mut states = vec![9; read.area() as usize];
            pattern.read_array(read, &mut states).unwrap();
            assert_eq!(states, Vec::from_iter(read.cells().map(state)));
        }
    }
}
