//! Advancing a small rectangle of cells under a decision graph, with a byte for each cell.
//!
//! A cell can change only if its neighbourhood has. So a bit for each cell notes which changed in the last
//! generation, and the graph is walked only around those. In the machines that rule tables are written for,
//! that is a small share of the cells.

use crate::pattern::tile::bits_between;
use crate::rule::graph::Graph;
use std::ops::Range;

/// Each byte of this word has its lowest bit set.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// A row has `WORDS` times 64 cells.
#[derive(Clone, Default)]
pub struct ByteCells<const WORDS: usize> {
    cells: Vec<u8>,
    /// The cells that changed in the last generation. At first these are the live ones, as if the generation
    /// before had been empty.
    changed: Vec<[u64; WORDS]>,
    /// The place and the new state of each cell that changes in this generation.
    changes: Vec<(u32, u8)>,
}

impl<const WORDS: usize> ByteCells<WORDS> {
    const WIDTH: usize = 64 * WORDS;

    /// Replaces the cells. `words` gives a plane of a row, as consecutive cells.
    #[inline(always)]
    pub fn load(
        &mut self,
        rows: usize,
        planes: usize,
        words: impl Fn(usize, usize) -> [u64; WORDS],
    ) {
        self.cells.clear();
        self.cells.resize(rows * Self::WIDTH, 0);
        self.changed.clear();
        self.changed.resize(rows, [0; WORDS]);
        self.changes.resize(self.changes.len().max(self.cells.len()), (0, 0));
        let cells = self.cells.as_chunks_mut::<64>().0.as_chunks_mut::<WORDS>().0;
        for (row, (cells, changed)) in cells.iter_mut().zip(&mut self.changed).enumerate() {
            for plane in 0..planes {
                for ((word, cells), changed) in
                    words(plane, row).into_iter().zip(&mut *cells).zip(&mut *changed)
                {
                    if word != 0 {
                        *changed |= word;
                        for (eight, bits) in
                            cells.as_chunks_mut::<8>().0.iter_mut().zip(word.to_le_bytes())
                        {
                            *eight =
                                (u64::from_le_bytes(*eight) | spread(bits) << plane).to_le_bytes();
                        }
                    }
                }
            }
        }
    }

    /// A plane of a row, as consecutive cells.
    #[inline(always)]
    pub fn words(&self, plane: usize, row: usize) -> [u64; WORDS] {
        let cells = self.cells[row * Self::WIDTH..][..Self::WIDTH].as_chunks::<64>().0;
        std::array::from_fn(|word| {
            let eights = cells[word].as_chunks::<8>().0;
            u64::from_le_bytes(std::array::from_fn(|at| {
                gather(u64::from_le_bytes(eights[at]) >> plane)
            }))
        })
    }

    /// Advances the cells in `columns` and `rows`, and the others stay as they are. Each generation spoils one
    /// more cell along each side of the whole rectangle.
    pub fn advance(
        &mut self,
        graph: &Graph,
        generations: usize,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        for margin in 1..=generations {
            let (left, right) = (columns.start.max(margin), columns.end.min(Self::WIDTH - margin));
            let within = |word| {
                bits_between(left as i64 - 64 * word as i64, right as i64 - 64 * word as i64)
            };
            let columns = std::array::from_fn(within);
            let rows = rows.start.max(margin)..rows.end.min(self.changed.len() - margin);
            let count = match graph.cells.len() {
                3 => self.find_changes::<3>(graph, columns, rows),
                5 => self.find_changes::<5>(graph, columns, rows),
                7 => self.find_changes::<7>(graph, columns, rows),
                _ => self.find_changes::<9>(graph, columns, rows),
            };
            if count == 0 {
                return;
            }
            self.changed.fill([0; WORDS]);
            let changed = self.changed.as_flattened_mut();
            for &(place, state) in &self.changes[..count] {
                self.cells[place as usize] = state;
                changed[place as usize / 64] |= 1 << (place % 64);
            }
        }
    }

    /// Fills the first entries of `changes`, and returns their number. The graph reads `CELLS` cells.
    fn find_changes<const CELLS: usize>(
        &mut self,
        graph: &Graph,
        columns: [u64; WORDS],
        rows: Range<usize>,
    ) -> usize {
        // Places count from the north-west neighbour. The bound lets the compiler drop a check for each cell.
        let last = 2 * Self::WIDTH + 2;
        let places: [usize; CELLS] = std::array::from_fn(|index| {
            let (dx, dy) = graph.cells[index];
            (((dy + 1) * Self::WIDTH as i64 + dx + 1) as usize).min(last)
        });
        let (edges, root, mut count) = (&graph.edges[..], graph.root, 0);
        let (cells, changes) = (&self.cells[..], &mut self.changes[..]);
        for row in rows {
            let [above, own, below] = [row - 1, row, row + 1].map(|row| self.changed[row]);
            let column: [u64; WORDS] =
                std::array::from_fn(|word| above[word] | own[word] | below[word]);
            // Only the two larger neighbourhoods have corners.
            let beside = if CELLS > 5 { column } else { own };
            for word in 0..WORDS {
                let [left, right] =
                    [word.wrapping_sub(1), word + 1].map(|at| beside.get(at).copied().unwrap_or(0));
                let near =
                    column[word] | beside[word] << 1 | left >> 63 | beside[word] >> 1 | right << 63;
                let mut due = near & columns[word];
                while due != 0 {
                    let place = row * Self::WIDTH + 64 * word + due.trailing_zeros() as usize;
                    due &= due - 1;
                    let block = &cells[place - Self::WIDTH - 1..][..=last];
                    let mut node = root;
                    for at in places {
                        node = edges[node as usize + usize::from(block[at])];
                    }
                    // Whether a cell changes is hard to predict, so this takes no branch.
                    changes[count] = (place as u32, node as u8);
                    count += usize::from(node as u8 != block[Self::WIDTH + 1]);
                }
            }
        }
        count
    }
}

/// Moves each bit to the lowest bit of a byte of its own.
#[inline(always)]
fn spread(bits: u8) -> u64 {
    let one_bit_each = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
    (one_bit_each + 0x7F * LOW_BITS) >> 7 & LOW_BITS
}

/// Undoes [`spread`], and ignores the other bits.
#[inline(always)]
fn gather(bytes: u64) -> u8 {
    ((bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
