//! How a board is cut into bands of rows, one for each rank.

use crate::engine::MAX_DEPTH;
use crate::error::{Cause, Error, Result};
use crate::rule::Rule;
use crate::space::{Field, Join, Rect};
use std::ops::Range;

/// A band has this many rows for each row of a halo, so that the two halos add a sixty-fourth to
/// its work.
const ROWS_PER_HALO_ROW: u64 = 128;
/// The `cpu` engine moves rows as whole tiles, so a thinner halo would take as long to exchange.
const MIN_HALO_ROWS: u64 = 64;
const MAX_HALO_ROWS: u64 = 512;

#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub board: Field,
    ranks: usize,
    /// How many rows of each neighbour a rank holds.
    pub halo: u64,
    /// How many rows of a halo each generation makes invalid.
    pub range: u64,
}

impl Split {
    pub fn new(rule: &Rule, ranks: usize) -> Result<Self> {
        let refuse = |what: &str, cure: &str| {
            Err(Error::bad_input(format_args!("{what} cannot be split over {ranks} ranks; {cure}")))
        };
        let grid = rule.grid();
        let Some(size) = grid.size() else {
            let message = format_args!("an infinite grid cannot be split over {ranks} ranks");
            return Err(Error::new(Cause::InfiniteGrid, message));
        };
        if grid.join().is_skew() {
            let is_shifted = matches!(grid.join(), Join::Torus { .. });
            let edges = if is_shifted { "shifted".into() } else { grid.edges().to_string() };
            return refuse(&format!("a board with {edges} edges"), "use dead or wrap, or one rank");
        }
        let (thinnest, range) =
            (size.height() / ranks as u64, u64::from(rule.transition().range()));
        if thinnest < range {
            let cure = format!("each needs {range} of its rows, so use fewer ranks");
            return refuse(&format!("a {size} board"), &cure);
        }
        let usual = (thinnest / ROWS_PER_HALO_ROW).clamp(MIN_HALO_ROWS, MAX_HALO_ROWS);
        let usual = usual - usual % u64::from(MAX_DEPTH);
        Ok(Self { board: grid.field(), ranks, halo: usual.clamp(range, thinnest), range })
    }

    pub fn generations_per_exchange(self) -> u64 {
        self.halo / self.range
    }

    pub fn band(self, rank: usize) -> Rect {
        let board = self.board.rect;
        let top = |rank: usize| board.y + (board.height * rank as u64 / self.ranks as u64) as i64;
        Rect::spanning(board.x, top(rank), board.right(), top(rank + 1))
    }

    /// The ranks above and below.
    pub fn neighbours(self, rank: usize) -> [Option<usize>; 2] {
        let round = |rank: usize| (self.board.join == Join::TORUS).then_some(rank);
        [
            rank.checked_sub(1).or(round(self.ranks - 1)),
            Some(rank + 1).filter(|&below| below < self.ranks).or(round(0)),
        ]
    }

    /// A band with its halos. On a torus they lie beyond the board, and meet each other.
    pub fn field(self, rank: usize) -> Field {
        let [above, below] = self.neighbours(rank).map(|rank| rank.map_or(0, |_| self.halo));
        let band = self.band(rank);
        let rect = Rect { y: band.y - above as i64, height: band.height + above + below, ..band };
        Field { rect, ..self.board }
    }

    /// The ranks that own rows of `region`.
    pub fn owners(self, region: Rect) -> Range<usize> {
        let ranks = 0..self.ranks;
        let above = ranks.clone().take_while(|&rank| self.band(rank).bottom() <= region.y).count();
        above..ranks.take_while(|&rank| self.band(rank).y < region.bottom()).count()
    }
}

#[test]
fn no_rank_holds_much_more_than_its_share() {
    let split = Split::new(&"B3/S23:T1000,100001".parse().unwrap(), 7).unwrap();
    let heights = (0..7).map(|rank| split.band(rank).height);
    assert_eq!(heights.sum::<u64>(), 100_001);
    assert!((0..7).all(|rank| split.field(rank).rect.height < 100_001 / 7 * 102 / 100));
    assert_eq!(split.generations_per_exchange(), 104);
}
