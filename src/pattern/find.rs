//! Finding one pattern in another, at 64x64 positions at once.

use super::Pattern;
use super::tile::{BLANK, Edit, Plane, Tile, set_bits};
use crate::error::{Error, Result};
use crate::runtime::Progress;
use crate::space::{Point, Rect};
use std::collections::BTreeSet;

const MAX_PART_CELLS: u128 = 1 << 20;

impl Pattern {
    /// Each `(dx, dy)` by which `part` can be [moved](Self::moved) so that its live cells lie on cells of the same
    /// states, in reading order. If it is to be `isolated`, the cells that touch those must be dead. Fails unless
    /// `part` has from 1 to 2^20 live cells.
    ///
    /// ```
    /// use cellwright::{Pattern, Point};
    ///
    /// let glider = Pattern::named("glider")?;
    /// let both = glider.moved(70, -3)?.union(&Pattern::named("pulsar")?)?;
    /// assert_eq!(both.find(&glider, true)?, [Point::new(70, -3)]);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn find(&self, part: &Self, isolated: bool) -> Result<Vec<Point>> {
        self.find_with_progress(part, isolated, &Progress::new())
    }

    /// Like [`find`](Self::find), and can be cancelled.
    pub fn find_with_progress(
        &self,
        part: &Self,
        isolated: bool,
        progress: &Progress,
    ) -> Result<Vec<Point>> {
        if !(1..=MAX_PART_CELLS).contains(&part.population()) {
            return Err(Error::bad_input(
                "a pattern to look for must have from 1 to 2^20 live cells",
            ));
        }
        let mut wanted: Vec<_> = part.cells_with_states().collect();
        let around =
            part.cells().filter(|_| isolated).flat_map(|cell| Rect::of_cell(cell).grown(1).cells());
        let dead: BTreeSet<_> =
            around.filter(|&cell| part.state(cell) == 0).map(|it| (it.y, it.x)).collect();
        wanted.extend(dead.into_iter().map(|(y, x)| (Point::new(x, y), 0)));
        let (first, mut found) = (wanted[0].0, Vec::new());
        self.stream(&mut |band| {
            for tile in band {
                // A bit stands for the move that takes the part's first cell to that cell of the tile.
                let (dx, dy, mut moves) = (tile.x - first.x, tile.y - first.y, [u64::MAX; 64]);
                for &(cell, state) in &wanted {
                    progress.check()?;
                    self.keep_those_in_state(
                        Point::new(cell.x + dx, cell.y + dy),
                        state,
                        &mut moves,
                    );
                    if moves == BLANK {
                        break;
                    }
                }
                for (row, y) in moves.into_iter().zip(dy..) {
                    found.extend(set_bits(row).map(|x| Point::new(dx + i64::from(x), y)));
                }
            }
            Ok(())
        })?;
        found.sort_unstable_by_key(|it| (it.y, it.x));
        Ok(found)
    }

    /// Clears the bits for those of the 64x64 cells from a corner that are in another state.
    fn keep_those_in_state(&self, corner: Point, state: u8, bits: &mut Plane) {
        let mut square = Tile::empty(corner.x, corner.y);
        for tile in self.tiles_in(square.rect()).iter() {
            square.edit(Edit::Draw, tile);
        }
        for plane in 0..square.planes().len().max(super::tile::planes_for(state)) {
            let flip = if state >> plane & 1 == 1 { 0 } else { u64::MAX };
            bits.iter_mut().zip(square.plane(plane)).for_each(|(bits, row)| *bits &= row ^ flip);
        }
    }
}

#[test]
fn it_finds_what_trying_each_position_finds() {
    let state = |cell: Point| {
        (super::hash::mix((cell.x * 999 + cell.y) as u32) % 16).saturating_sub(12) as u8
    };
    let area = Rect::new(-70, -9, 150, 80);
    let whole = Pattern::from_states(area.cells().map(|cell| (cell, state(cell)))).unwrap();
    let part = Pattern::from_states([(Point::new(5, 5), 3), (Point::new(6, 6), 1)]).unwrap();
    for isolated in [false, true] {
        let fits = |&Point { x, y }: &Point| {
            let near =
                part.cells().flat_map(|cell| Rect::of_cell(cell).grown(isolated.into()).cells());
            near.into_iter()
                .all(|cell| whole.state(Point::new(cell.x + x, cell.y + y)) == part.state(cell))
        };
        let wanted: Vec<_> = area.grown(9).cells().filter(fits).collect();
        assert!(!wanted.is_empty());
        assert_eq!(whole.find(&part, isolated).unwrap(), wanted);
    }
    assert!(whole.find(&Pattern::default(), false).is_err());
}
