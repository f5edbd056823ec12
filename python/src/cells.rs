//! Reading and writing single cells, and Golly's lists of them.

use cellwright::{Context, Pattern, Point, Rect, Result, Simulation};
use rustc_hash::FxHashMap;

const BLOCK_SIDE: i64 = 32;
const BLOCK_AREA: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;
const MAX_BLOCKS: usize = 1 << 14;
const MAX_CHANGES: usize = 1 << 18;

/// A board whose single cells are quick to read and write. An engine takes microseconds for either, so it is read a
/// block at a time, and gets the changes together.
pub struct Board {
    simulation: Simulation,
    changes: FxHashMap<Point, u8>,
    /// The states that the engine has, by the corners of their blocks.
    blocks: FxHashMap<Point, Box<[u8; BLOCK_AREA]>>,
}

fn corner_of(cell: Point) -> Point {
    Point::new(cell.x & -BLOCK_SIDE, cell.y & -BLOCK_SIDE)
}

impl Board {
    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, changes: FxHashMap::default(), blocks: FxHashMap::default() }
    }

    /// The simulation, with all changes made.
    pub fn simulation(&mut self) -> Result<&mut Simulation> {
        if !self.blocks.is_empty() {
            self.blocks = FxHashMap::default();
        }
        if !self.changes.is_empty() {
            let changes: Vec<_> =
                self.changes.iter().map(|(&cell, &state)| (cell, state)).collect();
            write(&mut self.simulation, &changes)?;
            self.changes = FxHashMap::default();
        }
        Ok(&mut self.simulation)
    }

    /// The state of a cell, unless the engine must be asked.
    pub fn known_state(&self, cell: Point) -> Option<u8> {
        let corner = corner_of(cell);
        let index = ((cell.y - corner.y) * BLOCK_SIDE + cell.x - corner.x) as usize;
        self.changes.get(&cell).copied().or_else(|| Some(self.blocks.get(&corner)?[index]))
    }

    pub fn state(&mut self, cell: Point) -> Result<u8> {
        loop {
            if let Some(state) = self.known_state(cell) {
                return Ok(state);
            }
            if self.blocks.len() >= MAX_BLOCKS {
                self.blocks.clear();
            }
            let (corner, mut states) = (corner_of(cell), Box::new([0; BLOCK_AREA]));
            let block = Rect::new(corner.x, corner.y, BLOCK_SIDE as u64, BLOCK_SIDE as u64);
            self.simulation.read_array(block, &mut states[..])?;
            self.blocks.insert(corner, states);
        }
    }

    /// Notes a change, and says whether the engine should now get them all. The board must have the cell and the state.
    pub fn set_state(&mut self, cell: Point, state: u8) -> bool {
        self.changes.insert(cell, state);
        self.changes.len() >= MAX_CHANGES
    }

    /// Puts cells on the board, which must have them all and their states.
    pub fn put(&mut self, cells: &[(Point, u8)], mode: Mode, has_states: bool) -> Result<()> {
        let states = self.simulation.rule().states();
        if mode == Mode::Or {
            let simulation = self.simulation()?;
            let rule = simulation.rule().clone();
            return simulation
                .stamp(&Pattern::from_cells_with_states(rule, cells.iter().copied())?)
                .map(drop);
        }
        for &(cell, given) in cells {
            let new = match mode {
                Mode::And if self.state(cell)? == given => given,
                Mode::Xor => {
                    let old = self.state(cell)?;
                    if u16::from(old ^ given) < states { old ^ given } else { old }
                }
                Mode::Not if has_states => (states - 1) as u8 - given,
                Mode::And | Mode::Not => 0,
                Mode::Or | Mode::Copy => given,
            };
            if self.set_state(cell, new) {
                self.simulation()?;
            }
        }
        Ok(())
    }
}

/// What becomes of a cell that a list names.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Or,
    Copy,
    And,
    Xor,
    Not,
}

impl Mode {
    pub fn named(name: &str) -> Option<Self> {
        let modes = [
            ("or", Self::Or),
            ("copy", Self::Copy),
            ("and", Self::And),
            ("xor", Self::Xor),
            ("not", Self::Not),
        ];
        modes.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, mode)| mode)
    }
}

/// Gives each cell its state. No cell may be named twice.
fn write(simulation: &mut Simulation, cells: &[(Point, u8)]) -> Result<()> {
    simulation
        .set_cells(cells.iter().filter(|(_, state)| *state == 0).map(|&(cell, _)| cell), 0)?;
    let live = Pattern::from_cells_with_states(simulation.rule().clone(), cells.iter().copied())?;
    simulation.stamp(&live).map(drop)
}

/// The x, y and state of each live cell, in reading order.
pub fn in_reading_order(pattern: &Pattern, context: &Context) -> Result<Vec<[i64; 3]>> {
    context.require_memory(pattern.population().saturating_mul(48), "the list of cells")?;
    let mut cells: Vec<_> =
        pattern.cells_with_states().map(|(cell, state)| [cell.x, cell.y, state.into()]).collect();
    cells.sort_unstable_by_key(|&[x, y, _]| (y, x));
    Ok(cells)
}

/// Golly's cell list. Its length is odd if it has states, unless it is empty.
pub fn cell_list(cells: Vec<[i64; 3]>, has_states: bool) -> Vec<i64> {
    if !has_states {
        return cells.iter().flat_map(|&[x, y, _]| [x, y]).collect();
    }
    let needs_padding = !cells.is_empty() && cells.len().is_multiple_of(2);
    let mut list = cells.into_flattened();
    list.extend(needs_padding.then_some(0));
    list
}

/// The number that Golly's `hash` gives for the cells of a rectangle with this corner.
pub fn golly_hash(cells: &[[i64; 3]], corner: Point, has_states: bool) -> i32 {
    let terms = |&[x, y, state]: &[i64; 3]| {
        [y - corner.y, x - corner.x].into_iter().chain(has_states.then_some(state))
    };
    cells
        .iter()
        .flat_map(terms)
        .fold(31_415_962, |hash, term| hash.wrapping_mul(1_000_003) ^ term as i32)
}
