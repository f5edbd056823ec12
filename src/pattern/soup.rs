//! Random soups that a seed names for ever. `docs/soups-and-digests.md` defines them, and
//! `shaders/soup.wgsl` makes the same on the GPU. No result of this file may ever change.
//!
//! Each cell is a pure function of the seed and its position, so any part of a soup can be made
//! anywhere, in any order.

use super::Pattern;
use super::hash::{GOLDEN, mix};
use super::tile::{BandSink, SIDE, band_from};
use crate::error::{Cause, Error, Result};
use crate::space::{Grid, Point, Rect, Size};

/// A random starting population.
///
/// ```
/// let soup = cellwright::Soup::with_density(0.37)?.seeded(7);
/// assert_eq!(soup.seed(), 7);
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Soup {
    amount: Amount,
    seed: u64,
    patch: Option<Size>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Amount {
    Density(f64),
    Cells(u128),
}

impl Soup {
    /// A soup with a fresh seed, in which each cell lives with this probability, from 0 to 1.
    pub fn with_density(density: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::bad_input(format_args!(
                "a density runs from 0 to 1, or from 0% to 100%, and {density} is outside that"
            )));
        }
        Ok(Self::new(Amount::Density(density)))
    }

    /// A soup with a fresh seed and exactly this many live cells.
    pub fn with_cells(count: u128) -> Self {
        Self::new(Amount::Cells(count))
    }

    fn new(amount: Amount) -> Self {
        Self { amount, seed: 0, patch: None }.reseeded()
    }

    /// The soup that this seed names: the same cells on every engine, machine and release.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Another soup of the same kind. Its seed is below 2^53, so that JSON readers keep it.
    #[must_use]
    pub fn reseeded(self) -> Self {
        self.seeded(rand::random_range(0..1 << 53))
    }

    /// Makes the soup a centred patch of this size, where it would otherwise fill the board.
    #[must_use]
    pub fn within(self, patch: Size) -> Self {
        Self { patch: Some(patch), ..self }
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The probability that a cell lives, unless the soup has an exact count.
    pub fn density(&self) -> Option<f64> {
        match self.amount {
            Amount::Density(density) => Some(density),
            Amount::Cells(_) => None,
        }
    }

    /// The exact number of live cells, unless the soup has a density.
    pub fn cells(&self) -> Option<u128> {
        match self.amount {
            Amount::Density(_) => None,
            Amount::Cells(count) => Some(count),
        }
    }

    /// The size of the patch, unless the soup fills the board.
    pub fn patch(&self) -> Option<Size> {
        self.patch
    }

    /// Fails if the soup does not fit on this grid.
    pub(crate) fn check(&self, grid: Grid) -> Result<()> {
        self.place(grid).map(drop)
    }

    pub(crate) fn place(&self, grid: Grid) -> Result<PlacedSoup> {
        let size = self.patch.or(grid.size()).ok_or_else(|| {
            Error::new(Cause::SoupWithoutSize, "a soup cannot fill an infinite grid")
        })?;
        let rect = size.centred();
        if !grid.extent().encloses(rect) {
            let [width, height] =
                grid.sides().map(|side| side.map_or("∞".into(), |side| side.to_string()));
            let message = format_args!("a {size} soup does not fit on a {width}x{height} board");
            return Err(Error::new(Cause::SoupLargerThanBoard, message));
        }
        let choice = match self.amount {
            Amount::Density(density) => {
                let threshold = (density * 2_f64.powi(32)).round() as u64;
                u32::try_from(threshold).map_or(Choice::All, Choice::Below)
            }
            Amount::Cells(count) if count <= size.area() => {
                let (count, width) = (count as u64, size.width());
                Choice::Before([(count % width) as u32, (count / width) as u32])
            }
            Amount::Cells(count) => {
                return Err(Error::bad_input(format_args!(
                    "{count} live cells do not fit in {size}, which has {} cells",
                    size.area()
                )));
            }
        };
        let keys = [1, 2, 3, 4].map(|round: u32| {
            let low = mix((self.seed as u32).wrapping_add(round.wrapping_mul(GOLDEN)));
            mix(low ^ (self.seed >> 32) as u32)
        });
        Ok(PlacedSoup { rect, keys, choice })
    }
}

impl Default for Soup {
    /// A fresh seed and a density of 0.375.
    fn default() -> Self {
        Self::new(Amount::Density(0.375))
    }
}

/// Which cells of a soup live.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Choice {
    All,
    /// A cell lives if its random 32-bit number is below this one. That gives a density.
    Below(u32),
    /// A cell lives if the shuffle sends it before this `[x, y]` in reading order. That gives an
    /// exact count.
    Before([u32; 2]),
}

/// A soup on its board. Positions named `column` and `row` count from the top-left of `rect`.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct PlacedSoup {
    pub rect: Rect,
    pub keys: [u32; 4],
    pub choice: Choice,
}

impl PlacedSoup {
    pub fn stream(&self, sink: &mut BandSink) -> Result<()> {
        let band = |slice| band_from(slice, 1, |_, x, y| self.word(x, y)).collect::<Vec<_>>();
        self.rect.slices(SIDE).try_for_each(|rows| sink(&band(rows)))
    }

    pub fn expected_population(&self) -> u128 {
        match self.choice {
            Choice::All => self.rect.area(),
            Choice::Below(threshold) => (self.rect.area() * u128::from(threshold)) >> 32,
            Choice::Before([x, y]) => u128::from(y) * u128::from(self.rect.width) + u128::from(x),
        }
    }

    /// The 512 cells from (`x`, `y`) rightwards, in a row of the soup. Cells outside the soup are
    /// arbitrary.
    #[inline(always)]
    pub fn words(&self, x: i64, y: i64) -> [u64; 8] {
        let (column, row) = (x - self.rect.x, (y - self.rect.y) as u32);
        let groups: [u32; 17] = self.groups((column >> 5) as u32, row);
        std::array::from_fn(|word| word_at(column, [0, 1, 2].map(|i| groups[2 * word + i])))
    }

    /// Like [`words`](Self::words), for 64 cells.
    pub fn word(&self, x: i64, y: i64) -> u64 {
        let (column, row) = (x - self.rect.x, (y - self.rect.y) as u32);
        word_at(column, self.groups((column >> 5) as u32, row))
    }

    /// `N` *groups* of 32 cells each, from column `32 * first` rightwards.
    #[inline(always)]
    fn groups<const N: usize>(&self, first: u32, row: u32) -> [u32; N] {
        let indices = std::array::from_fn(|i| first.wrapping_add(i as u32));
        match self.choice {
            Choice::All => [u32::MAX; N],
            Choice::Below(threshold) => self.groups_below(threshold, indices, row),
            Choice::Before(limit) => indices.map(|index| self.group_before(limit, index, row)),
        }
    }

    fn group_before(&self, [x, y]: [u32; 2], index: u32, row: u32) -> u32 {
        let first = 32 * u64::from(index);
        (first..self.rect.width.min(first + 32)).fold(0, |cells, column| {
            let [to_x, to_y] = self.shuffle([column as u32, row], Self::forwards);
            cells | u32::from((to_y, to_x) < (y, x)) << (column - first)
        })
    }

    /// Compares all the cells' random numbers with the threshold at once, a binary digit at a time
    /// from the highest, and stops when all are decided.
    #[inline(always)]
    fn groups_below<const N: usize>(
        &self,
        mut threshold: u32,
        indices: [u32; N],
        row: u32,
    ) -> [u32; N] {
        let (mut counters, mut pads) = ([0; N], [0; N]);
        for i in 0..N {
            [counters[i], pads[i]] = self.forwards([indices[i], row], [u32::MAX; 2]);
        }
        let (mut alive, mut undecided) = ([0; N], [u32::MAX; N]);
        while threshold != 0 && undecided.iter().fold(0, |any, cells| any | cells) != 0 {
            let wanted = (threshold as i32 >> 31) as u32;
            for i in 0..N {
                let digits = mix(counters[i]) ^ pads[i];
                alive[i] |= undecided[i] & wanted & !digits;
                undecided[i] &= !(digits ^ wanted);
                counters[i] = counters[i].wrapping_add(GOLDEN);
            }
            threshold <<= 1;
        }
        alive
    }

    /// The soup as a pattern, if it has so few live cells that running the shuffle backwards from
    /// each is faster than testing every position.
    pub fn as_scattered_cells(&self) -> Result<Option<Pattern>> {
        const MAX_SCATTERED_CELLS: u128 = 1 << 18;
        let count = self.expected_population();
        let few = count <= MAX_SCATTERED_CELLS.min(self.rect.area() >> 10);
        if !(few && matches!(self.choice, Choice::Before(_) | Choice::Below(0))) {
            return Ok(None);
        }
        let cells = (0..count as u64).map(|place| {
            let place = [(place % self.rect.width) as u32, (place / self.rect.width) as u32];
            let [column, row] = self.shuffle(place, Self::backwards);
            Point::new(self.rect.x + i64::from(column), self.rect.y + i64::from(row))
        });
        Pattern::from_cells(cells).map(Some)
    }

    /// A permutation of the soup's cells. It applies `network` to the bits of a position, as two
    /// halves of equal length, again and again until the result lies inside the soup.
    fn shuffle(
        &self,
        position: [u32; 2],
        network: impl Fn(&Self, [u32; 2], [u32; 2]) -> [u32; 2],
    ) -> [u32; 2] {
        let tall = self.rect.height > self.rect.width;
        let long_side_first = |[x, y]: [u32; 2]| if tall { [y, x] } else { [x, y] };
        let sides = long_side_first([self.rect.width as u32, self.rect.height as u32]);
        let [long_bits, short_bits] = sides.map(|side| 32 - (side - 1).leading_zeros());
        let left_bits = (long_bits + short_bits).div_ceil(2);
        let masks = [left_bits, long_bits + short_bits - left_bits].map(|bits| (1 << bits) - 1);

        let [long, short] = long_side_first(position);
        let mut halves = [long & masks[0], long >> left_bits << short_bits | short];
        loop {
            halves = network(self, halves, masks);
            let long = halves[1] >> short_bits << left_bits | halves[0];
            let short = halves[1] & ((1 << short_bits) - 1);
            if long < sides[0] && short < sides[1] {
                return long_side_first([long, short]);
            }
        }
    }

    /// A Feistel network of four rounds.
    #[inline(always)]
    fn forwards(&self, halves: [u32; 2], masks: [u32; 2]) -> [u32; 2] {
        (0..4).fold(halves, |halves, round| self.round(round, halves, masks))
    }

    fn backwards(&self, halves: [u32; 2], masks: [u32; 2]) -> [u32; 2] {
        (0..4).rfold(halves, |halves, round| self.round(round, halves, masks))
    }

    #[inline(always)]
    fn round(&self, round: usize, mut halves: [u32; 2], masks: [u32; 2]) -> [u32; 2] {
        let side = round % 2;
        halves[side] ^= mix(halves[1 - side] ^ self.keys[round]) & masks[side];
        halves
    }
}

/// The 64 cells from `column`, out of the three groups that begin with its own.
#[inline(always)]
fn word_at(column: i64, groups: [u32; 3]) -> u64 {
    let [low, middle, high] = groups.map(u128::from);
    ((low | middle << 32 | high << 64) >> (column & 31)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::tile::{SIDE, band_from};

    fn place(soup: Soup, size: &str) -> PlacedSoup {
        soup.seeded(5).within(size.parse().unwrap()).place(Grid::PLANE).unwrap()
    }

    fn cells(soup: &PlacedSoup) -> Pattern {
        let tiles =
            soup.rect.slices(SIDE).flat_map(|slice| band_from(slice, 1, |_, x, y| soup.word(x, y)));
        Pattern::from_states(tiles.flat_map(|tile| tile.cells().collect::<Vec<_>>())).unwrap()
    }

    #[test]
    fn each_refusal_has_its_own_cause() {
        let board = Grid::finite("8".parse().unwrap(), crate::Edges::Dead).unwrap();
        let too_large = Soup::default().within("9".parse().unwrap()).check(board);
        assert_eq!(too_large.unwrap_err().caused_by(), Cause::SoupLargerThanBoard);
        assert_eq!(Soup::with_density(2.0).unwrap_err().caused_by(), Cause::BadInput);
    }

    #[test]
    fn a_count_is_exact_on_any_shape() {
        for size in ["1", "1x77", "77x1", "2x3", "33x65", "129x5", "64"] {
            let area = size.parse::<Size>().unwrap().area();
            for count in [0, 1, area / 3, area - 1, area] {
                let soup = place(Soup::with_cells(count), size);
                assert_eq!(cells(&soup).population(), count, "{size}");
            }
        }
    }

    #[test]
    fn finding_few_cells_gives_the_same_soup() {
        for size in ["700x333", "3x90001"] {
            let soup = place(Soup::with_cells(200), size);
            assert_eq!(soup.as_scattered_cells().unwrap(), Some(cells(&soup)));
        }
    }

    #[test]
    fn cells_are_as_frequent_and_as_independent_as_chance_says() {
        let by_density = |density| (Soup::with_density(density).unwrap(), density);
        let by_count = (Soup::with_cells(300_000), 0.3);
        for (soup, density) in
            [0.0, 0.001, 0.37, 0.5, 1.0].map(by_density).into_iter().chain([by_count])
        {
            let pattern = cells(&place(soup, "1000"));
            let near = |count: usize, trials: f64, chance: f64| {
                let deviation = (trials * chance * (1.0 - chance)).sqrt();
                (count as f64 - trials * chance).abs() <= 6.0 * deviation
            };
            assert!(near(pattern.cells().count(), 1e6, density), "density {density}");
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (32, 0), (0, 32)] {
                let paired =
                    |cell: &Point| pattern.state(Point::new(cell.x + dx, cell.y + dy)) == 1;
                let trials = ((1000 - dx) * (1000 - dy)) as f64;
                let pairs = pattern.cells().filter(paired).count();
                assert!(near(pairs, trials, density * density), "{density} at ({dx}, {dy})");
            }
        }
    }
}
