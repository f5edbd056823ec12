//! A visit under a decision graph. The rows become bytes for the length of the visit, and `bytes.rs` advances
//! them.

use super::buffer::Buffer;
use super::bytes::ByteCells;
use super::compiled_rule::CompiledRule;
use super::scratch::Scratch;
use super::slab::{Row, STRANDS, from_strands, to_strands};
use super::visit::{Pass, Visit};
use crate::rule::graph::Graph;
use crate::runtime::beyond_plain_life;
use crate::space::{Join, Rect};
use fearless_simd::dispatch;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

const EMPTY_ROW: Row = [0; STRANDS];

pub struct GraphKernel {
    pub graph: Arc<Graph>,
    /// The gates of the rule's [lower states](crate::rule::Transition::lower_states), and their number.
    pub lower_states: Option<(Arc<CompiledRule>, u16)>,
}

impl GraphKernel {
    pub fn visit(&self, pass: &Pass, visit: &mut Visit) {
        beyond_plain_life();
        for rows in pass.awake_runs(visit) {
            let mut gates = None;
            Scratch::with(pass.store.planes, |scratch| {
                let buffers = &mut scratch.buffers[..pass.store.planes];
                let seen = dispatch!(pass.level, _ => pass.gather_with_halo(buffers, visit.slab, &rows, pass.depth));
                gates = self
                    .lower_states
                    .as_ref()
                    .filter(|(_, states)| are_all_below(*states, buffers, seen.height as usize));
                if gates.is_none() {
                    self.advance(pass, buffers, seen);
                    dispatch!(pass.level, simd => pass.write_back(simd, scratch, rows.clone(), visit));
                }
            });
            if let Some((rule, _)) = gates {
                pass.visit_rows(Some(rule), rows, visit);
            }
        }
    }

    /// Advances the buffers, which hold `seen`, and moves the rows within the halo to their top.
    fn advance(&self, pass: &Pass, buffers: &mut [Buffer], seen: Rect) {
        thread_local!(static CELLS: RefCell<ByteCells> = RefCell::default());
        let (field, height) = (pass.store.geometry.field, seen.height as usize);
        // Beyond a dead edge nothing is computed, so the cells there stay dead.
        let beyond = if field.join == Join::Dead { 0 } else { pass.depth as u64 };
        let living = Rect { x: 0, y: 0, ..field.rect }.grown(beyond).moved(-seen.x, -seen.y);
        let consecutive =
            |buffer: &Buffer, row: usize| match buffer.0.each_ref().map(|strand| strand[row]) {
                EMPTY_ROW => EMPTY_ROW,
                strands => from_strands(strands),
            };
        CELLS.with_borrow_mut(|cells| {
            dispatch!(pass.level, _ => cells.load(height, buffers.len(), |plane, row| consecutive(&buffers[plane], row)));
            // Each generation spoils one more cell along each side.
            for margin in 1..=pass.depth as i64 {
                let within = |first: i64, end: i64, side: u64| -> Range<usize> {
                    first.max(margin) as usize..end.min(side as i64 - margin) as usize
                };
                let columns = within(living.x, living.right(), seen.width);
                cells.step(&self.graph, columns, within(living.y, living.bottom(), seen.height));
            }
            for row in pass.depth..height - pass.depth {
                let touched = cells.touched(row);
                for (plane, buffer) in buffers.iter_mut().enumerate().filter(|_| touched != EMPTY_ROW) {
                    let (mut words, mask) = (EMPTY_ROW, to_strands(touched));
                    for (index, word) in words.iter_mut().enumerate().filter(|&(index, _)| touched[index] != 0) {
                        *word = u64::from_le_bytes(std::array::from_fn(|at| cells.eight(plane, 64 * index + 8 * at, row)));
                    }
                    for ((strand, word), mask) in buffer.0.iter_mut().zip(to_strands(words)).zip(mask) {
                        strand[row] = strand[row] & !mask | word & mask;
                    }
                }
            }
        });
        for strand in buffers.iter_mut().flat_map(|buffer| &mut buffer.0) {
            strand.copy_within(pass.depth..height - pass.depth, 0);
        }
    }
}

/// Whether the first `rows` rows hold only states below this one.
fn are_all_below(state: u16, buffers: &[Buffer], rows: usize) -> bool {
    (0..STRANDS).all(|strand| {
        // From the lowest plane up, this has the cells whose state is at least the same bits of `state`.
        let mut at_least = [u64::MAX; super::buffer::CAPACITY];
        for (plane, buffer) in buffers.iter().enumerate() {
            for (at_least, bits) in at_least[..rows].iter_mut().zip(&buffer.0[strand]) {
                *at_least =
                    if state >> plane & 1 == 1 { *at_least & bits } else { *at_least | bits };
            }
        }
        at_least[..rows].iter().fold(0, |any, cells| any | cells) == 0
    })
}
