//! Advancing the tiles of an arena that are awake.

use super::Arena;
use crate::batch::cells::{Cells, only_own};
use crate::batch::tile_set::{MARGIN, OWNED, TILES, Tile, TileSet};
use crate::engine::cpu::{Window, WindowProgram, next_in_life};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};

const WEST_EDGE: u32 = 3 << MARGIN;
const EAST_EDGE: u32 = 3 << OWNED;

impl Arena {
    /// Takes up to so many steps, and returns how many it took. It stops early once all tiles sleep, the arena
    /// has overflowed, or a watched tile has woken.
    pub fn advance(&mut self, steps: u64, watched: &TileSet) -> u64 {
        dispatch!(self.level, simd => self.take_steps::<_, false>(simd, steps, watched))
    }

    #[inline(always)]
    pub(super) fn take_steps<S: Simd, const MARKS: bool>(
        &mut self,
        simd: S,
        steps: u64,
        watched: &TileSet,
    ) -> u64 {
        let mut taken = 0;
        while taken < steps && !self.is_asleep() && !self.has_overflowed {
            self.step::<S, MARKS>(simd);
            taken += 1;
            if self.list_woken(watched) {
                break;
            }
        }
        taken
    }

    #[inline(always)]
    fn step<S: Simd, const MARKS: bool>(&mut self, simd: S) {
        let Self { cells, other, marks, woken, states: [states, other_states, _], .. } = self;
        match &mut self.program {
            None => {
                for tile in self.awake.iter() {
                    let old = cells.window(simd, tile);
                    let between = next_in_life(simd, old);
                    if MARKS {
                        mark(simd, marks, tile, [old, between]);
                    }
                    let new = next_in_life(simd, between);
                    other.store(simd, tile, new);
                    wake_near(simd, woken, tile, differences(old, new));
                }
            }
            Some(program) if !states.0.is_empty() => {
                for tiles in self.awake.room[..self.awake.length].chunks(WindowProgram::MAX_WINDOWS)
                {
                    for (slot, tile) in tiles.iter().map(Tile::numbered).enumerate() {
                        for (bit, plane) in states.0.iter().enumerate() {
                            program.put(bit, slot, plane.window(simd, tile));
                        }
                    }
                    program.run(tiles.len());
                    for (slot, tile) in tiles.iter().map(Tile::numbered).enumerate() {
                        let [mut between, mut new, mut changes] = [[u32x8::splat(simd, 0); 4]; 3];
                        for (bit, (old, next)) in
                            states.0.iter().zip(&mut other_states.0).enumerate()
                        {
                            let own = program.take(simd, bit, slot, 2);
                            next.store(simd, tile, own);
                            (new, changes) = (
                                either(new, own),
                                either(changes, differences(old.middle(simd, tile), own)),
                            );
                            if MARKS {
                                between = either(between, program.take(simd, bit, slot, 1));
                            }
                        }
                        if MARKS {
                            mark(simd, marks, tile, [cells.middle(simd, tile), between]);
                        }
                        other.store(simd, tile, new);
                        wake_near(simd, woken, tile, changes);
                    }
                }
                std::mem::swap(states, other_states);
            }
            Some(program) => {
                for tiles in self.awake.room[..self.awake.length].chunks(WindowProgram::MAX_WINDOWS)
                {
                    for (slot, tile) in tiles.iter().map(Tile::numbered).enumerate() {
                        program.put(0, slot, cells.window(simd, tile));
                    }
                    program.run(tiles.len());
                    for (slot, tile) in tiles.iter().map(Tile::numbered).enumerate() {
                        let old = cells.middle(simd, tile);
                        if MARKS {
                            mark(simd, marks, tile, [old, program.take(simd, 0, slot, 1)]);
                        }
                        let new = program.take(simd, 0, slot, 2);
                        other.store(simd, tile, new);
                        wake_near(simd, woken, tile, differences(old, new));
                    }
                }
            }
        }
        std::mem::swap(cells, other);
    }
}

#[inline(always)]
fn mark<S: Simd>(simd: S, marks: &mut Cells, tile: Tile, [first, second]: [Window<S>; 2]) {
    marks.store(simd, tile, either(marks.middle(simd, tile), either(first, second)));
}

#[inline(always)]
fn differences<S: Simd>(old: Window<S>, new: Window<S>) -> Window<S> {
    [old[0] ^ new[0], old[1] ^ new[1], old[2] ^ new[2], old[3] ^ new[3]]
}

#[inline(always)]
fn either<S: Simd>(one: Window<S>, other: Window<S>) -> Window<S> {
    [one[0] | other[0], one[1] | other[1], one[2] | other[2], one[3] | other[3]]
}

/// Wakes the tiles whose windows hold some of a tile's changes.
#[inline(always)]
fn wake_near<S: Simd>(simd: S, woken: &mut TileSet, tile: Tile, changes: Window<S>) {
    let [a, b, c, d] = only_own(simd, changes);
    // Of the tile's own rows, the first lane holds just the top two, and the last lane the bottom two.
    let changes = a | b | c | d;
    woken.strips |= 7 << (tile.strip - 1);
    for (side, bits) in [WEST_EDGE, u32::MAX, EAST_EDGE].into_iter().enumerate() {
        let unchanged = (changes & u32x8::splat(simd, bits)).simd_eq(0).to_bitmask() as u8;
        let rows = u64::from(ROWS_TO_WAKE[usize::from(unchanged)]) << (tile.row - 1);
        woken.rows[(tile.strip - 1 + side) % TILES] |= rows;
    }
}

/// For each set of lanes without a change, a bit for the tile above, one for this row, and one for below.
const ROWS_TO_WAKE: [u8; 256] = {
    let (mut table, mut unchanged) = ([0; 256], 0);
    while unchanged < 255 {
        let changed = !unchanged;
        table[unchanged as usize] = changed & 1 | 2 | (changed >> 7) << 2;
        unchanged += 1;
    }
    table
};
