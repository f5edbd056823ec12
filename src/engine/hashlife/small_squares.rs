//! The future of a tile's middle under a decision graph.
//!
//! Walking a graph costs far more than gates do, so here HashLife goes on below the leaves of its tree, down to
//! squares of 4x4 cells. Each thread remembers these small squares for itself, and forgets them all when they
//! become too many. The squares of *level* 0 have a side of 4, and those of level 3 are as large as a leaf.

use super::future_cache::FutureCache;
use crate::engine::cpu::{gather, spread};
use crate::pattern::tree::{Id, LEAF_SIDE, LeafPlane, Quad, Writer};
use crate::rule::graph::Graph;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const LEAF_LEVEL: usize = 3;
/// This many squares and futures take up to about 100 MB.
const MAX_REMEMBERED: usize = 2_000_000;

/// A square's place in the list for its level. The empty square has number 0.
type Number = u32;

/// The numbers of a square's quarters, in reading order. At level 0 these are its rows instead, with a byte for
/// each cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Square([u32; 4]);

impl Hash for Square {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(bytemuck::cast(self.0));
    }
}

/// The states of a leaf's cells, row by row.
type LeafCells = [[u8; LEAF_SIDE]; LEAF_SIDE];

#[derive(Clone)]
pub struct SmallSquares {
    graph: Arc<Graph>,
    squares: [Vec<Square>; LEAF_LEVEL + 1],
    numbers: [FxHashMap<Square, Number>; LEAF_LEVEL + 1],
    /// What the middle of four squares becomes, by their level and the number of generations.
    futures: [[FutureCache; 9]; LEAF_LEVEL],
    remembered: usize,
    numbers_of_leaves: FxHashMap<Id, Number>,
    leaves_of_numbers: FxHashMap<Number, Id>,
}

impl SmallSquares {
    pub fn new(graph: Arc<Graph>) -> Self {
        let squares = std::array::from_fn(|_| vec![Square::default()]);
        Self {
            graph,
            squares,
            numbers: Default::default(),
            futures: Default::default(),
            remembered: Default::default(),
            numbers_of_leaves: Default::default(),
            leaves_of_numbers: Default::default(),
        }
    }

    /// This must be called whenever the store may have given its leaves other ids.
    pub fn forget_leaves(&mut self) {
        self.numbers_of_leaves.clear();
        self.leaves_of_numbers.clear();
    }

    /// The leaf that the middle of these four becomes in at most 16 generations. `planes` is scratch space.
    pub fn leaf_future(
        &mut self,
        store: &mut Writer,
        leaves: Quad,
        generations: usize,
        planes: &mut [LeafPlane],
    ) -> Id {
        if self.remembered > MAX_REMEMBERED {
            *self = Self::new(Arc::clone(&self.graph));
        }
        let four = Square(leaves.map(|leaf| self.number_of_leaf(store, leaf, planes.len())));
        let number = self.compute(LEAF_LEVEL, four, generations);
        if let Some(&known) = self.leaves_of_numbers.get(&number) {
            return known;
        }
        let mut cells = LeafCells::default();
        self.write_cells(LEAF_LEVEL, number, 0, 0, &mut cells);
        for (plane, rows) in planes.iter_mut().enumerate() {
            for (row, cells) in rows.iter_mut().zip(&cells) {
                let eights: [u64; 4] = bytemuck::cast(*cells);
                *row = u32::from_le_bytes(eights.map(|eight| gather(eight >> plane)));
            }
        }
        let leaf = store.add_leaf(planes);
        self.leaves_of_numbers.insert(number, leaf);
        self.numbers_of_leaves.insert(leaf, number);
        leaf
    }

    fn number_of_leaf(&mut self, store: &Writer, leaf: Id, planes: usize) -> Number {
        if let Some(&known) = self.numbers_of_leaves.get(&leaf) {
            return known;
        }
        let (mut eights, mut rows) = ([[0_u64; 4]; LEAF_SIDE], [0; LEAF_SIDE]);
        for plane in 0..planes {
            store.side_by_side([leaf; 2], plane, &mut rows);
            for (eights, row) in eights.iter_mut().zip(rows) {
                eights
                    .iter_mut()
                    .zip(row.to_le_bytes())
                    .for_each(|(eight, bits)| *eight |= spread(bits) << plane);
            }
        }
        let number = self.read_cells(LEAF_LEVEL, 0, 0, &bytemuck::cast(eights));
        self.numbers_of_leaves.insert(leaf, number);
        self.leaves_of_numbers.insert(number, leaf);
        number
    }

    /// The number of the square whose top-left cell is in this column and row.
    fn read_cells(&mut self, level: usize, x: usize, y: usize, cells: &LeafCells) -> Number {
        let mut parts = [0; 4];
        for (at, part) in parts.iter_mut().enumerate() {
            *part = match level {
                0 => u32::from_ne_bytes(cells[y + at].as_chunks().0[x / 4]),
                _ => self.read_cells(
                    level - 1,
                    x + ((at % 2 * 2) << level),
                    y + ((at / 2 * 2) << level),
                    cells,
                ),
            };
        }
        self.number_of(level, Square(parts))
    }

    fn write_cells(&self, level: usize, number: Number, x: usize, y: usize, cells: &mut LeafCells) {
        for (at, part) in self.squares[level][number as usize].0.into_iter().enumerate() {
            match (level, part) {
                (0, _) => cells[y + at].as_chunks_mut().0[x / 4] = part.to_ne_bytes(),
                (_, 0) => {}
                _ => self.write_cells(
                    level - 1,
                    part,
                    x + ((at % 2 * 2) << level),
                    y + ((at / 2 * 2) << level),
                    cells,
                ),
            }
        }
    }

    #[inline]
    fn number_of(&mut self, level: usize, square: Square) -> Number {
        if square == Square::default() {
            return 0;
        }
        *self.numbers[level].entry(square).or_insert_with(|| {
            self.remembered += 1;
            self.squares[level].push(square);
            self.squares[level].len() as Number - 1
        })
    }

    /// The middle of four squares, as many generations on as at most half the side of each.
    #[inline(always)]
    fn future(&mut self, level: usize, four: Square, generations: usize) -> Number {
        if four == Square::default() {
            return 0;
        }
        let known = self.futures[level][generations].get(four.0);
        known.unwrap_or_else(|| {
            let number = self.compute(level, four, generations);
            self.futures[level][generations].insert(four.0, number);
            self.remembered += 1;
            number
        })
    }

    #[inline(never)]
    fn compute(&mut self, level: usize, four: Square, generations: usize) -> Number {
        let [nw, ne, sw, se] = four.0.map(|number| self.squares[level][number as usize].0);
        if level == 0 {
            let rows =
                [[nw, ne], [sw, se]].map(|[west, east]| [0, 1, 2, 3].map(|y| [west[y], east[y]]));
            let middle = match self.graph.cells.len() {
                3 => advance::<3>(&self.graph, bytemuck::cast(rows), generations),
                5 => advance::<5>(&self.graph, bytemuck::cast(rows), generations),
                7 => advance::<7>(&self.graph, bytemuck::cast(rows), generations),
                _ => advance::<9>(&self.graph, bytemuck::cast(rows), generations),
            };
            return self.number_of(0, middle);
        }
        let mut grid = [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ];
        let first = generations.min(1 << level);
        self.advance_grid::<3>(level - 1, &mut grid, first);
        self.advance_grid::<2>(level - 1, &mut grid, generations - first);
        self.number_of(level, Square([grid[0][0], grid[0][1], grid[1][0], grid[1][1]]))
    }

    /// Replaces `SIDE` by `SIDE` squares of the grid, each with the future of the four that start at it.
    #[inline(always)]
    fn advance_grid<const SIDE: usize>(
        &mut self,
        level: usize,
        grid: &mut [[Number; 4]; 4],
        generations: usize,
    ) {
        let four = |grid: &[[Number; 4]; 4], x: usize, y: usize| {
            [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
        };
        for at in 0..SIDE * SIDE {
            self.futures[level][generations].prefetch(four(grid, at % SIDE, at / SIDE));
        }
        for at in 0..SIDE * SIDE {
            grid[at / SIDE][at % SIDE] =
                self.future(level, Square(four(grid, at % SIDE, at / SIDE)), generations);
        }
    }
}

/// The middle of 8x8 cells, at most two generations on. The graph reads `CELLS` cells.
#[inline(always)]
fn advance<const CELLS: usize>(graph: &Graph, mut cells: [u8; 64], generations: usize) -> Square {
    let distances: [usize; CELLS] = std::array::from_fn(|index| {
        let (dx, dy) = graph.cells[index];
        (64 + 8 * dy + dx) as usize
    });
    for margin in 3 - generations..=2 {
        let before = cells;
        for y in margin..8 - margin {
            for place in 8 * y + margin..8 * y + 8 - margin {
                let follow =
                    |node, distance: &usize| graph.follow(node, before[(place + distance) % 64]);
                cells[place] = graph.decide(|root| distances.iter().fold(root, follow));
            }
        }
    }
    Square([18, 26, 34, 42].map(|first| bytemuck::pod_read_unaligned(&cells[first..first + 4])))
}
