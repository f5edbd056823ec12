//! A part of the plane, 1,736 cells square, on which one board after another runs.
//!
//! A *step* is two generations. It reads one copy of the cells and writes the other. A tile whose window did
//! not change in a step *sleeps*, and has the same cells in both copies. So still lifes and blinkers cost
//! nothing. The outermost tiles are the *border*, and the arena has *overflowed* once one of them wakes.

mod clusters;
mod step;

use super::cells::{Cells, Cluster, only_own};
use super::soups::{SoupLayout, centred_on};
use super::states::States;
use super::tile_set::{MARGIN, OWNED, TILES, Tile, TileList, TileSet, tiles_over};
use crate::engine::cpu::{Window, WindowProgram};
use crate::pattern::catagolue::is_set;
use crate::pattern::tile::set_bits;
use crate::rule::{BlockTest, Transition};
use crate::runtime::Context;
use crate::space::{Point, Rect};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use std::hash::{Hash, Hasher};

/// A soup of 16x16 cells that is centred here lies in the middle of one tile.
const CENTRE: i64 = (OWNED * TILES / 2 + OWNED / 2 + MARGIN) as i64;

pub struct Arena {
    level: Level,
    /// Life needs no program.
    program: Option<WindowProgram>,
    /// The cells now, and those of a step ago.
    cells: Cells,
    other: Cells,
    /// What [`Self::for_each_cluster`] works on: the cells at its start, and all that live after it.
    start: Cells,
    marks: Cells,
    /// The states of `cells`, of `other` and of `start`.
    states: [States; 3],
    /// The cluster that was gathered last, and room for its key.
    cluster: Cluster,
    key: Vec<u64>,
    awake: TileList,
    /// The tiles that must be awake in the next step, and are not yet listed in `awake`.
    woken: TileSet,
    /// The tiles that have been awake since the soup began.
    touched: TileSet,
    /// The strips and the rows of tiles that are the border or lie beyond it, as bits.
    border: u64,
    has_overflowed: bool,
}

impl Arena {
    /// The longest side that an arena can have, in tiles and without its border.
    pub const MAX_SIDE_IN_TILES: usize = TILES - 2;

    pub fn new(
        context: &Context,
        (transition, test): (&Transition, &BlockTest),
        level: Level,
        tiles: usize,
    ) -> Self {
        let new_program = || WindowProgram::new(context, transition, test, level);
        let [cells, other, start, marks] = [(); 4].map(|()| Cells::new());
        let program = (!transition.is_life()).then(new_program);
        let border = !(((1 << tiles) - 1) << (TILES / 2 - tiles / 2));
        Self {
            level,
            program,
            cells,
            other,
            start,
            marks,
            states: [(); 3].map(|()| States::new(transition.planes())),
            cluster: Default::default(),
            key: Vec::new(),
            awake: Default::default(),
            woken: Default::default(),
            touched: Default::default(),
            border,
            has_overflowed: Default::default(),
        }
    }

    fn clear(&mut self) {
        for tile in self.touched.iter() {
            for cells in [&mut self.cells, &mut self.other, &mut self.start, &mut self.marks] {
                cells.clear(tile);
            }
            self.states.iter_mut().for_each(|states| states.clear(tile));
        }
        self.touched.clear();
        self.awake.length = 0;
        self.has_overflowed = false;
    }

    /// Replaces all cells by these, moved to the middle.
    pub fn restart_with_cells(&mut self, cells: &[Point]) {
        self.clear();
        if let Some((bounds, cells)) = centred_on(Point::new(CENTRE, CENTRE), cells) {
            self.add(bounds, cells.map(|cell| (cell, 1)));
        }
    }

    /// Replaces all cells by a soup.
    pub fn restart_with_soup(&mut self, SoupLayout { places, bounds }: &SoupLayout, bits: &[u32]) {
        self.clear();
        if self.wake_around(bounds.moved(CENTRE, CENTRE)) {
            for &(cell, bit) in places {
                self.cells.add(Point::new(cell.x + CENTRE, cell.y + CENTRE), is_set(bits, bit));
            }
            if let Some(lowest) = self.states[0].0.first_mut() {
                for &(cell, bit) in places {
                    lowest.add(Point::new(cell.x + CENTRE, cell.y + CENTRE), is_set(bits, bit));
                }
            }
        }
    }

    /// Gives states to dead cells, which lie within `bounds`.
    pub fn add(&mut self, bounds: Rect, cells: impl Iterator<Item = (Point, u8)>) {
        if self.wake_around(bounds) {
            for (cell, state) in cells {
                self.cells.add(cell, true);
                self.states[0].add(cell, state);
            }
        }
    }

    /// Kills some cells within `bounds`, if all are in these states, and says whether they were.
    pub fn remove(
        &mut self,
        bounds: Rect,
        cells: impl Iterator<Item = (Point, u8)> + Clone,
    ) -> bool {
        let [states, ..] = &mut self.states;
        let has_its_state =
            |(cell, state)| self.cells.is_live(cell) && states.state_of(cell) == state;
        let is_inside = self.touched.bounds().is_some_and(|all| all.encloses(bounds));
        if !is_inside || !cells.clone().all(has_its_state) {
            return false;
        }
        for (cell, _) in cells {
            self.cells.kill(cell);
            states.0.iter_mut().for_each(|plane| plane.kill(cell));
        }
        _ = self.wake_around(bounds);
        true
    }

    /// Wakes the tiles whose windows hold a part of a rectangle, and says whether all are inside the border.
    fn wake_around(&mut self, rect: Rect) -> bool {
        for tile in self.awake.iter() {
            self.woken.strips |= 1 << tile.strip;
            self.woken.rows[tile.strip] |= 1 << tile.row;
        }
        self.woken.add_over(rect.grown(MARGIN as u64));
        self.list_woken(&TileSet::default());
        !self.has_overflowed
    }

    /// Makes the woken tiles the awake ones, and says whether one of them is in `watched`.
    #[inline(always)]
    fn list_woken(&mut self, watched: &TileSet) -> bool {
        /// A strip seldom has more awake tiles than this, so listing that many needs no branch.
        const AT_ONCE: usize = 4;
        let (mut strips, mut all_rows, mut seen, mut length) = (0, 0, 0, 0);
        for strip in set_bits(std::mem::take(&mut self.woken.strips)) {
            let strip = strip as usize % TILES;
            let mut rows = std::mem::take(&mut self.woken.rows[strip]);
            strips |= u64::from(rows != 0) << strip;
            all_rows |= rows;
            seen |= rows & watched.rows[strip];
            self.touched.rows[strip] |= rows;
            let mut next = length;
            length += rows.count_ones() as usize;
            loop {
                for tile in &mut self.awake.room[next..next + AT_ONCE] {
                    *tile = (strip * TILES) as u16 + rows.trailing_zeros() as u16;
                    rows &= rows.wrapping_sub(1);
                }
                next += AT_ONCE;
                if rows == 0 {
                    break;
                }
            }
        }
        self.awake.length = length;
        self.touched.strips |= strips;
        self.has_overflowed |= (strips | all_rows) & self.border != 0;
        seen != 0
    }

    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Whether the cells are exactly those of a step ago.
    pub fn is_asleep(&self) -> bool {
        self.awake.length == 0
    }

    /// A rectangle around every cell that has lived since the soup began.
    pub fn bounds(&self) -> Option<Rect> {
        self.touched.bounds()
    }

    pub fn population(&self) -> u64 {
        dispatch!(self.level, simd => {
            let mut cells = 0;
            for tile in self.touched.iter() {
                cells += u64::from(count(only_own(simd, self.cells.middle(simd, tile))));
            }
            cells
        })
    }

    /// The cells that are not dead, with their states.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> {
        let cells = self.touched.iter().flat_map(|tile| self.cells.live_in(tile));
        cells.map(|cell| (cell, self.states[0].state_of(cell)))
    }

    /// The live cells in a tile's window.
    fn population_around(&self, tile: Tile) -> u32 {
        dispatch!(self.level, simd => count(self.cells.window(simd, tile)))
    }

    /// Whether the windows of the tiles that own a part of a rectangle are empty.
    pub fn is_clear_around(&self, rect: Rect) -> bool {
        // A cell cannot come to life in a window without waking its tile.
        tiles_over(rect)
            .all(|tile| !self.touched.contains(tile) || self.population_around(tile) == 0)
    }

    /// Puts tiles to sleep whose windows are empty.
    pub fn put_to_sleep(&mut self, empty: &TileSet) {
        for index in 0..std::mem::take(&mut self.awake.length) {
            match Tile::numbered(&self.awake.room[index]) {
                tile if empty.contains(tile) => {
                    self.other.clear(tile);
                    self.states[1].clear(tile);
                }
                tile => self.awake.push(tile),
            }
        }
    }

    /// A hash of the tiles that are awake.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        for tile in self.awake.iter() {
            for plane in [&self.cells].into_iter().chain(&self.states[0].0) {
                let rows =
                    dispatch!(self.level, simd => plane.middle(simd, tile).map(SimdBase::to_array));
                (tile.strip, tile.row, rows).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

#[inline(always)]
fn count<S: Simd>([a, b, c, d]: Window<S>) -> u32 {
    (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()).reduce_sum()
}
