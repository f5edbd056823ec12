//! Building a tree from bands, and writing each node when it is first met.

use super::tree::{Node, NodeId, TILE_LEVEL, id_for};
use crate::error::Result;
use crate::format::text::write_notes;
use crate::format::{BandSource, unwritable};
use crate::memory::Growth;
use crate::pattern::Description;
use crate::pattern::tile::{SIDE, Tile};
use crate::space::Rect;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Squares of one size, by row and then column, in units of that size.
type Layer<T> = BTreeMap<(i64, i64), T>;

pub fn write(
    file: &mut dyn Write,
    description: &Description,
    _: Option<Rect>,
    cells: &mut BandSource,
) -> Result<()> {
    write_header(file, description).map_err(unwritable)?;
    let mut writer = Writer {
        file,
        has_two_states: description.rule.states() == 2,
        known: FxHashMap::default(),
        growth: Growth::default(),
    };
    let (mut unfinished, mut layer) = (Layer::new(), Layer::new());
    cells(&mut |band| {
        band.iter().for_each(|tile| add_one_row_higher(tile, &mut unfinished));
        let Some(first) = band.first() else { return Ok(()) };
        let lower = unfinished.split_off(&(first.y / SIDE, i64::MIN));
        writer.add_tiles(std::mem::replace(&mut unfinished, lower), &mut layer)
    })?;
    writer.add_tiles(unfinished, &mut layer)?;
    writer.add_root(layer)
}

fn write_header(file: &mut dyn Write, description: &Description) -> io::Result<()> {
    writeln!(file, "[M2] (cellwright {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(file, "#R {}", description.rule)?;
    if description.generation != 0 {
        writeln!(file, "#G {}", description.generation)?;
    }
    write_notes(file, description, ["#N ", "#O ", "#C "])
}

/// The tree's row 0 is the pattern's row 1.
fn add_one_row_higher(tile: &Tile, tiles: &mut Layer<Box<Tile>>) {
    const LAST: usize = SIDE as usize - 1;
    let (y, x) = (tile.y / SIDE, tile.x / SIDE);
    let blank = || Box::new(Tile::empty(0, 0));
    for (plane, rows) in tile.planes().iter().enumerate() {
        tiles.entry((y - 1, x)).or_insert_with(blank).plane_mut(plane)[LAST] = rows[0];
        tiles.entry((y, x)).or_insert_with(blank).plane_mut(plane)[..LAST]
            .copy_from_slice(&rows[1..]);
    }
}

struct Writer<'a> {
    file: &'a mut dyn Write,
    has_two_states: bool,
    known: FxHashMap<Node, NodeId>,
    growth: Growth,
}

impl Writer<'_> {
    fn add_tiles(&mut self, tiles: Layer<Box<Tile>>, layer: &mut Layer<NodeId>) -> Result<()> {
        for (place, tile) in tiles.into_iter().filter(|(_, tile)| !tile.is_empty()) {
            layer.insert(place, self.add_square(&tile, 0, 0, TILE_LEVEL)?);
        }
        Ok(())
    }

    fn add_square(&mut self, tile: &Tile, column: u32, row: usize, level: u8) -> Result<NodeId> {
        let (side, half) = (1_usize << level, 1 << (level - 1));
        let columns = u64::MAX >> (64 - side) << column;
        let mut rows = tile.planes().iter().flat_map(|plane| &plane[row..row + side]);
        if rows.all(|cells| cells & columns == 0) {
            return Ok(0);
        }
        let corners = [(0, 0), (half, 0), (0, half), (half, half)];
        let corners = corners.map(|(right, down)| (column + right, row + down as usize));
        let node = match level {
            1 => Node::States(corners.map(|(column, row)| tile.state(column, row))),
            3 if self.has_two_states => {
                Node::Bits(std::array::from_fn(|y| (tile.plane(0)[row + y] >> column) as u8))
            }
            _ => {
                let mut children = [0; 4];
                for (child, (column, row)) in children.iter_mut().zip(corners) {
                    *child = self.add_square(tile, column, row, level - 1)?;
                }
                Node::Branch { level, children }
            }
        };
        self.add(node)
    }

    /// Joins squares in fours, until only those around the origin are left.
    fn add_root(&mut self, mut layer: Layer<NodeId>) -> Result<()> {
        let mut level = TILE_LEVEL;
        while !layer.is_empty() {
            level += 1;
            let is_root = layer.keys().all(|place| matches!(place, (-1..=0, -1..=0)));
            let mut parents = Layer::<[NodeId; 4]>::new();
            for ((y, x), id) in std::mem::take(&mut layer) {
                let (y, x) = (y + i64::from(is_root), x + i64::from(is_root));
                parents.entry((y >> 1, x >> 1)).or_default()[((y & 1) * 2 + (x & 1)) as usize] = id;
            }
            for (place, children) in parents {
                layer.insert(place, self.add(Node::Branch { level, children })?);
            }
            if is_root {
                break;
            }
        }
        Ok(())
    }

    fn add(&mut self, node: Node) -> Result<NodeId> {
        if let Some(&id) = self.known.get(&node) {
            return Ok(id);
        }
        let id = id_for(self.known.len() + 1)?;
        self.growth.allow(u128::from(id) * 2 * size_of::<(Node, NodeId)>() as u128, "the tree")?;
        self.known.insert(node, id);
        write_node(self.file, node).map_err(unwritable).map(|()| id)
    }
}

fn write_node(file: &mut dyn Write, node: Node) -> io::Result<()> {
    let [nw, ne, sw, se] = match node {
        Node::Bits(rows) => return file.write_all(&spell_leaf(rows)),
        Node::States(states) => states.map(NodeId::from),
        Node::Branch { children, .. } => children,
    };
    writeln!(file, "{} {nw} {ne} {sw} {se}", node.level())
}

fn spell_leaf(rows: [u8; 8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(73);
    for row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
        text.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
        text.push(b'$');
    }
    text.push(b'\n');
    text
}
