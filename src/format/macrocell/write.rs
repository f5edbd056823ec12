//! Writing a quadtree. Each distinct node is written once, after its children.

use super::nodes::{Node, Number, number_for};
use crate::error::Result;
use crate::format::Contents;
use crate::format::text::{write_notes, write_table};
use crate::format::unwritable;
use crate::pattern::Description;
use crate::pattern::tile::Tile;
use crate::pattern::tree::{EMPTY, Id, Store, TILE_LEVEL, Tree};
use crate::runtime::memory::MemoryWatch;
use rustc_hash::FxHashMap;
use std::io::{self, Write};

pub fn write(file: &mut dyn Write, contents: Contents) -> Result<()> {
    let Contents { description, tree, cells, .. } = contents;
    let tree = match tree {
        Some(tree) => tree,
        None => &Tree::from_bands(description.rule.transition().planes(), cells)?,
    };
    write_header(file, description).map_err(unwritable)?;
    let has_two_states = description.rule.states() == 2;
    let mut writer = Writer {
        file,
        has_two_states,
        written: Default::default(),
        known: Default::default(),
        growth: Default::default(),
    };
    writer.add_node(tree.store(), tree.root().id, tree.root().level).map(drop)
}

fn write_header(file: &mut dyn Write, description: &Description) -> io::Result<()> {
    writeln!(file, "[M2] (cellwright {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(file, "#R {}", description.rule)?;
    if description.generation != 0 {
        writeln!(file, "#G {}", description.generation)?;
    }
    write_notes(file, description, ["#N ", "#O ", "#C "])?;
    write_table(file, &description.rule, '#')
}

struct Writer<'a> {
    file: &'a mut dyn Write,
    has_two_states: bool,
    /// The number of each node of the tree that has been written.
    written: FxHashMap<Id, Number>,
    /// The number of each line that has been written, which also covers squares within a tile.
    known: FxHashMap<Node, Number>,
    growth: MemoryWatch,
}

impl Writer<'_> {
    fn add_node(&mut self, store: &Store, id: Id, level: u8) -> Result<Number> {
        if let Some(&number) = self.written.get(&id).or((id == EMPTY).then_some(&0)) {
            return Ok(number);
        }
        let number = if level == TILE_LEVEL {
            self.add_square(&store.tile(id, 0, 0), 0, 0, level)?
        } else {
            let mut children = store.children(id);
            for child in &mut children {
                *child = self.add_node(store, *child, level - 1)?;
            }
            self.add(Node::Branch { level, children })?
        };
        self.written.insert(id, number);
        Ok(number)
    }

    fn add_square(&mut self, tile: &Tile, column: u32, row: usize, level: u8) -> Result<Number> {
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

    fn add(&mut self, node: Node) -> Result<Number> {
        if let Some(&id) = self.known.get(&node) {
            return Ok(id);
        }
        let id = number_for(self.known.len() + 1)?;
        self.growth.allow(u128::from(id) * 2 * size_of::<(Node, Number)>() as u128, "the tree")?;
        self.known.insert(node, id);
        write_node(self.file, node).map_err(unwritable).map(|()| id)
    }
}

fn write_node(file: &mut dyn Write, node: Node) -> io::Result<()> {
    let [nw, ne, sw, se] = match node {
        Node::Bits(rows) => return file.write_all(&leaf_text(rows)),
        Node::States(states) => states.map(Number::from),
        Node::Branch { children, .. } => children,
    };
    writeln!(file, "{} {nw} {ne} {sw} {se}", node.level())
}

fn leaf_text(rows: [u8; 8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(73);
    for row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
        text.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
        text.push(b'$');
    }
    text.push(b'\n');
    text
}
