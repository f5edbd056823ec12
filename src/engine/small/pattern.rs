//! A small pattern, whose steps cost what its cells do.
//!
//! The cells are held in pieces, which follow them as they move. A *round* advances them by a few generations.
//! Pieces that may meet in a round are joined for it, and one that has come apart is cut in two.

use super::piece::Piece;
use super::stepper::Stepper;
use crate::engine::cpu::suits_gates;
use crate::error::{Error, Result};
use crate::pattern::tile::{Edit, SIDE, Tile, align};
use crate::pattern::tiles::Tiles;
use crate::rule::block::OFFSETS;
use crate::rule::{Kind, Transition};
use crate::runtime::Context;
use crate::space::{Field, Join, Point, Rect};
use fearless_simd::{Level, dispatch};
use smallvec::SmallVec;

/// A piece is not cut while its sides are shorter than this, since two cost more than one.
const MIN_SIDE_TO_CUT: u64 = 96;

#[derive(Clone)]
pub struct SmallPattern {
    stepper: Stepper,
    level: Level,
    field: Field,
    planes: usize,
    range: u64,
    /// Each piece with the bounds of its live cells. Pieces may overlap, but no cell lives in two.
    pieces: Vec<(Piece, Rect)>,
}

/// Pieces that may meet in a round, each as its index and how far it is moved to lie beyond a joined edge.
struct Group {
    members: SmallVec<[(usize, [i64; 2]); 9]>,
    bounds: Rect,
}

impl SmallPattern {
    /// Whether it can run this rule on this field. Nothing checks that later.
    pub fn suits(transition: &Transition, field: Field) -> bool {
        transition.keeps_empty_space() && !field.join.is_skew()
    }

    /// The time that a cell takes, roughly, as a multiple of what the `cpu` engine would take in Life.
    pub fn cost_of_a_cell(transition: &Transition) -> u128 {
        match transition.kind() {
            Kind::Block(_) => transition.planes() as u128,
            Kind::Range(test) if suits_gates(test) => 16,
            Kind::Range(_) => 1,
            Kind::Graph(_) => 32,
        }
    }

    pub fn new(context: &Context, transition: &Transition, field: Field, level: Level) -> Self {
        debug_assert!(Self::suits(transition, field));
        let stepper = Stepper::new(context, transition, level);
        let (planes, range) = (transition.planes(), transition.range().into());
        Self { stepper, level, field, planes, range, pieces: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.pieces.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn population(&self) -> u128 {
        let count = |(piece, _): &(Piece, Rect)| u128::from(piece.population());
        dispatch!(self.level, _ => self.pieces.iter().map(count).sum())
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.pieces.iter().map(|&(_, bounds)| bounds).reduce(Rect::union)
    }

    /// The cells that a generation computes, with an allowance for each piece.
    pub fn area(&self) -> u128 {
        self.pieces.iter().map(|(_, bounds)| bounds.grown(self.range + 16).area()).sum()
    }

    /// Adds cells where none live.
    #[inline(always)]
    fn add(&mut self, piece: Piece) {
        self.pieces.extend(piece.bounds().map(|bounds| (piece, bounds)));
    }

    pub fn edit(&mut self, edit: Edit, tiles: &Tiles) {
        for tile in tiles.iter() {
            self.pieces.retain_mut(|(piece, bounds)| {
                if bounds.intersection(tile.rect()).is_none() {
                    return true;
                }
                piece.erase(tile);
                piece.bounds().map(|left| *bounds = left).is_some()
            });
        }
        let Some(bounds) = tiles.bounds().filter(|_| edit == Edit::Draw) else { return };
        if bounds.area() <= tiles.area() {
            let mut piece = Piece::new(bounds, self.planes);
            tiles.iter().for_each(|tile| piece.add_tile(tile));
            return self.pieces.push((piece, bounds));
        }
        for tile in tiles.iter() {
            let mut piece = Piece::new(tile.rect(), self.planes);
            piece.add_tile(tile);
            self.add(piece);
        }
    }

    /// Sets in `words` one plane's bits of the 64 columns from `x` rightwards, in the rows from `top` down.
    #[inline(always)]
    fn read(&self, plane: usize, x: i64, top: i64, words: &mut [u64]) {
        for (piece, _) in &self.pieces {
            piece.read(plane, x, top, words);
        }
    }

    /// The cells of a region as aligned tiles, in reading order and without the empty ones.
    pub fn tiles(&self, region: Rect) -> Vec<Tile> {
        let mut corners = Vec::new();
        for part in self.pieces.iter().filter_map(|(_, bounds)| bounds.intersection(region)) {
            for y in (align(part.y)..part.bottom()).step_by(SIDE as usize) {
                corners
                    .extend((align(part.x)..part.right()).step_by(SIDE as usize).map(|x| (y, x)));
            }
        }
        corners.sort_unstable();
        corners.dedup();
        let mut tiles = Vec::with_capacity(corners.len());
        for (y, x) in corners {
            let mut tile = Tile::empty(x, y);
            for plane in 0..self.planes {
                self.read(plane, x, y, tile.plane_mut(plane));
            }
            if !region.encloses(tile.rect()) {
                tile.clip(region);
            }
            if !tile.is_empty() {
                tiles.push(tile);
            }
        }
        tiles
    }

    /// Replaces the cells with an array of the whole field, and returns its highest state.
    pub fn write_array(&mut self, states: &[u8]) -> u8 {
        self.clear();
        dispatch!(self.level, simd => {
            let (piece, highest) = Piece::from_array(simd, self.field.rect, self.planes, states);
            self.add(piece);
            highest
        })
    }

    pub fn read_array(&self, states: &mut [u8]) {
        let whole = self.part(self.field.rect);
        dispatch!(self.level, simd => whole.read_array(simd, states));
    }

    /// The cells of a rectangle, as one piece.
    pub fn part(&self, rect: Rect) -> Piece {
        let mut part = Piece::new(rect, self.planes);
        self.pieces.iter().for_each(|(piece, _)| part.add_piece(piece, [0, 0]));
        part
    }

    /// The cells must stay on the field.
    pub fn move_by(&mut self, distance @ [dx, dy]: [i64; 2]) {
        for (piece, bounds) in &mut self.pieces {
            piece.move_by(distance);
            *bounds = bounds.moved(dx, dy);
        }
    }

    /// The live cells with their states, in no stated order.
    pub fn cells(&self) -> Vec<(Point, u8)> {
        let mut cells = Vec::new();
        for (piece, _) in &self.pieces {
            piece.list_cells(&mut cells);
        }
        cells
    }

    /// Does one round from generation `from`, and returns its generations, which are from 1 to `most`. After an
    /// error the cells are as they were.
    pub fn advance(&mut self, from: u128, most: u128) -> Result<u128> {
        let Some(bounds) = self.bounds() else { return Ok(most) };
        let board = self.field.rect;
        let mut generations = most.min(self.stepper.depth().into()) as u64;
        if !board.encloses(bounds.grown(generations * self.range)) {
            generations = match self.field.join {
                // Cells beyond a dead edge must die before they act on others.
                Join::Dead => 1,
                // Only the nearest copies of the board are made.
                _ => generations.min(board.width).min(board.height),
            };
        }
        if !Rect::EVERYTHING.encloses(bounds.grown(generations * self.range)) {
            return Err(Error::beyond_the_coordinates());
        }
        dispatch!(self.level, _ => self.do_a_round(from % 2 == 1, generations));
        Ok(generations.into())
    }

    #[inline(always)]
    fn do_a_round(&mut self, is_odd: bool, generations: u64) {
        let reach = generations * self.range;
        let groups = self.groups(reach);
        let before = std::mem::replace(&mut self.pieces, Vec::with_capacity(groups.len()));
        for Group { members, bounds } in groups {
            let Some(wanted) = bounds.grown(reach).intersection(self.field.rect) else { continue };
            let mut joined;
            let cells = if let [(index, [0, 0])] = members[..] {
                &before[index].0
            } else {
                joined = Piece::new(bounds, self.planes);
                for (index, distance) in members {
                    joined.add_piece(&before[index].0, distance);
                }
                &joined
            };
            let later = self.stepper.advance(self.level, cells, wanted, is_odd, generations as u32);
            // The gap keeps the halves apart for some rounds.
            let gap = 4 * self.range * u64::from(self.stepper.depth()) + 16;
            let may_cut = wanted.width.max(wanted.height) >= MIN_SIDE_TO_CUT + gap;
            match may_cut.then(|| later.halves_apart(gap as usize)).flatten() {
                Some(halves) => halves.into_iter().for_each(|half| self.add(later.part(half))),
                None => self.add(later),
            }
        }
    }

    /// Sorts the pieces, and their copies beyond the edges of a torus, into groups whose bounds do not overlap
    /// even when they have grown by `reach`.
    #[inline(always)]
    fn groups(&self, reach: u64) -> Vec<Group> {
        let board = self.field.rect;
        let copies: &[_] = if self.field.join == Join::Dead { &[(0, 0)] } else { &OFFSETS };
        let mut groups: Vec<Group> = Vec::with_capacity(self.pieces.len());
        for (index, (_, bounds)) in self.pieces.iter().enumerate() {
            for &(x, y) in copies {
                let [dx, dy] = [x * board.width as i64, y * board.height as i64];
                let Some(bounds) = bounds.moved(dx, dy).intersection(board.grown(reach)) else {
                    continue;
                };
                let mut group =
                    Group { members: SmallVec::from_slice(&[(index, [dx, dy])]), bounds };
                while let Some(near) = groups.iter().position(|other| {
                    other.bounds.intersection(group.bounds.grown(2 * reach)).is_some()
                }) {
                    let near = groups.swap_remove(near);
                    group.members.extend_from_slice(&near.members);
                    group.bounds = group.bounds.union(near.bounds);
                }
                groups.push(group);
            }
        }
        groups
    }
}
