//! Advancing a small rectangle of cells under a decision graph, with a byte for each cell.
//!
//! A cell can change only if its neighbourhood has. So a bit for each cell notes which changed in the last
//! generation, and the graph is walked only around those. In the machines that rule tables are written for,
//! that is a small share of the cells.

use super::slab::STRANDS as WORDS;
use crate::pattern::tile::bits_between;
use crate::rule::graph::Graph;
use std::ops::Range;

/// Each byte of this word has its lowest bit set.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The rows are as wide as a slab with its halo.
#[derive(Clone, Default)]
pub struct ByteCells {
    cells: Vec<u8>,
    /// The cells that changed in the last generation. At first these are the live ones, as if the generation
    /// before had been empty.
    changed: Vec<[u64; WORDS]>,
    touched: Vec<[u64; WORDS]>,
    /// The places of the cells that may change in this generation. Those that do get their new state in a
    /// further, lowest byte.
    entries: Vec<u32>,
}

impl ByteCells {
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
        self.touched.clone_from(&self.changed);
        self.entries.resize(self.entries.len().max(self.cells.len()), 0);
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

    /// A plane of eight cells of a row.
    #[inline(always)]
    pub fn eight(&self, plane: usize, column: usize, row: usize) -> u8 {
        let eight = self.cells[row * Self::WIDTH + column..]
            .first_chunk()
            .expect("the cells lie in the rectangle");
        gather(u64::from_le_bytes(*eight) >> plane)
    }

    /// The cells of a row that have changed at any time since they were loaded.
    #[inline(always)]
    pub fn touched(&self, row: usize) -> [u64; WORDS] {
        self.touched[row]
    }

    /// Advances the cells in `columns` and `rows` by a generation, and the others stay as they are. These must
    /// leave out the rectangle's outermost cells, and may only shrink from one generation to the next.
    pub fn step(&mut self, graph: &Graph, columns: Range<usize>, rows: Range<usize>) {
        let count = self.list_due_cells(columns, rows, graph.cells.len() > 5);
        let count = match graph.cells.len() {
            3 => self.keep_changes::<3>(graph, count),
            5 => self.keep_changes::<5>(graph, count),
            7 => self.keep_changes::<7>(graph, count),
            _ => self.keep_changes::<9>(graph, count),
        };
        self.changed.fill([0; WORDS]);
        let (cells, changed) = (&mut self.cells[..], self.changed.as_flattened_mut());
        for &entry in &self.entries[..count] {
            let place = (entry >> 8) as usize;
            cells[place] = entry as u8;
            changed[place / 64] |= 1 << (place % 64);
        }
        self.touched.as_flattened_mut().iter_mut().zip(changed).for_each(|(all, now)| *all |= *now);
    }

    /// Makes an entry for each cell that is next to a change, and returns their number.
    fn list_due_cells(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        has_corners: bool,
    ) -> usize {
        let within = |word| {
            bits_between(
                columns.start as i64 - 64 * word as i64,
                columns.end as i64 - 64 * word as i64,
            )
        };
        let (columns, entries, mut count): ([u64; WORDS], _, _) =
            (std::array::from_fn(within), &mut self.entries[..], 0);
        for row in rows {
            let [above, own, below] = [row - 1, row, row + 1].map(|row| self.changed[row]);
            let column: [u64; WORDS] =
                std::array::from_fn(|word| above[word] | own[word] | below[word]);
            if column == [0; WORDS] {
                continue;
            }
            let beside = if has_corners { column } else { own };
            for word in 0..WORDS {
                let [left, right] =
                    [word.wrapping_sub(1), word + 1].map(|at| beside.get(at).copied().unwrap_or(0));
                let near =
                    column[word] | beside[word] << 1 | left >> 63 | beside[word] >> 1 | right << 63;
                let (mut due, first) =
                    (near & columns[word], (row * Self::WIDTH + 64 * word) as u32);
                while due != 0 {
                    entries[count] = first + due.trailing_zeros();
                    (due, count) = (due & (due - 1), count + 1);
                }
            }
        }
        count
    }

    /// Keeps those of the first `count` entries whose cells change, adds the new state to each, and returns
    /// their number. The graph reads `CELLS` cells.
    fn keep_changes<const CELLS: usize>(&mut self, graph: &Graph, count: usize) -> usize {
        // Places count from the north-west neighbour. The bound lets the compiler drop a check for each cell.
        let last = 2 * Self::WIDTH + 2;
        let places: [usize; CELLS] = std::array::from_fn(|index| {
            let (dx, dy) = graph.cells[index];
            (((dy + 1) * Self::WIDTH as i64 + dx + 1) as usize).min(last)
        });
        let (edges, cells, entries, mut kept) =
            (&graph.edges[..], &self.cells[..], &mut self.entries[..count], 0);
        for index in 0..count {
            let place = entries[index];
            let block = &cells[place as usize - Self::WIDTH - 1..][..=last];
            let follow = |node: u32, &at: &usize| edges[node as usize + usize::from(block[at])];
            let next = graph.decide(|root| places.iter().fold(root, follow));
            // Whether a cell changes is hard to predict, so this takes no branch.
            entries[kept] = place << 8 | u32::from(next);
            kept += usize::from(next != block[Self::WIDTH + 1]);
        }
        kept
    }
}

/// Moves each bit to the lowest bit of a byte of its own.
#[inline(always)]
pub fn spread(bits: u8) -> u64 {
    static SPREAD: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1);
        while bits < 256 {
            table[bits] = table[bits / 2] << 8 | bits as u64 & 1;
            bits += 1;
        }
        table
    };
    SPREAD[usize::from(bits)]
}

/// Undoes [`spread`], and ignores the other bits.
#[inline(always)]
pub fn gather(bytes: u64) -> u8 {
    ((bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
