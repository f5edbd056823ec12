//! Advancing one piece that has nothing but empty space around it, in each kind of rule.

use super::piece::Piece;
use crate::engine::MAX_DEPTH;
use crate::engine::cpu::{RangeCounter, SquareStepper, gather, spread};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::{bits_between, set_bits};
use crate::rule::circuit::{Circuit, Lowering, apply};
use crate::rule::graph::Graph;
use crate::rule::{Kind, Transition};
use crate::runtime::Context;
use crate::space::Rect;
use fearless_simd::{Level, dispatch};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub enum Stepper {
    Gates(SquareStepper),
    Range(Arc<RangeStepper>),
    Graph(Arc<Graph>),
}

pub struct RangeStepper {
    counter: RangeCounter,
    counted: Vec<Circuit>,
    update: Circuit,
}

impl Stepper {
    pub fn new(context: &Context, transition: &Transition, level: Level) -> Self {
        let lowering = Lowering::as_repaid(transition);
        match transition.kind() {
            Kind::Block(tests) => Self::Gates(SquareStepper::new(context, lowering, tests, level)),
            Kind::Range(test) => {
                Self::Range(context.compiled(transition.definition().clone(), || {
                    let sets = 0..transition.counted_sets().len();
                    let counted = sets.map(|set| lowering.counted(set)).collect();
                    RangeStepper {
                        counter: RangeCounter::new(test),
                        counted,
                        update: lowering.update(),
                    }
                }))
            }
            Kind::Graph(rule) => Self::Graph(Arc::clone(rule.graph())),
        }
    }

    /// The most generations of one call.
    pub fn depth(&self) -> u32 {
        if matches!(self, Self::Gates(_)) { MAX_DEPTH } else { 1 }
    }

    /// What the cells of `wanted` become.
    #[inline(always)]
    pub fn advance(
        &self,
        level: Level,
        cells: &Piece,
        wanted: Rect,
        is_odd: bool,
        generations: u32,
    ) -> Piece {
        let mut later = Piece::new(wanted, cells.planes());
        match self {
            Self::Gates(stepper) => run_gates(stepper, cells, &mut later, is_odd, generations),
            Self::Range(stepper) => stepper.advance(level, cells, &mut later, is_odd),
            Self::Graph(graph) => walk_a_graph(graph, cells, &mut later),
        }
        later
    }
}

/// Each generation spoils a cell along each side of a square, so the squares overlap.
#[inline(always)]
fn run_gates(
    stepper: &SquareStepper,
    cells: &Piece,
    later: &mut Piece,
    is_odd: bool,
    generations: u32,
) {
    let (wanted, margin) = (later.rect(), generations as usize);
    let (reach, height) = (margin as i64, SquareStepper::MAX_ROWS - 2 * margin);
    for x in (wanted.x - reach..wanted.right() - reach).step_by(64 - 2 * margin) {
        for y in (wanted.y..wanted.bottom()).step_by(height) {
            let rows = height.min((wanted.bottom() - y) as usize);
            stepper.with_a_square(|square| {
                for plane in 0..cells.planes() {
                    let words = &mut square.rows(plane)[..rows + 2 * margin];
                    words.fill(0);
                    cells.read(plane, x, y - reach, words);
                }
                square.advance(rows + 2 * margin, is_odd, margin);
                for plane in 0..cells.planes() {
                    later.add(
                        plane,
                        x,
                        y,
                        &square.rows(plane)[..rows],
                        bits_between(reach, 64 - reach),
                    );
                }
            });
        }
    }
}

impl RangeStepper {
    fn advance(&self, level: Level, cells: &Piece, later: &mut Piece, is_odd: bool) {
        let wanted = later.rect();
        let mut counted = Bitmap::new(self.counter.seen_from(wanted), self.counted.len());
        let seen = counted.rect();
        let states = planes_of(cells);
        for (set, circuit) in self.counted.iter().enumerate() {
            let words = &run_on_planes(circuit, &states)[0];
            for (x, words) in cells.strips().zip(words.chunks(cells.rect().height as usize)) {
                for (y, &word) in (cells.rect().y..).zip(words) {
                    if word != 0 && (seen.y..seen.bottom()).contains(&y) {
                        counted.add_word(set, x, y, word);
                    }
                }
            }
        }
        let answers = self.counter.answers(level, &counted, &[wanted], is_odd).swap_remove(0);
        let mut inputs = planes_of(&cells.part(wanted));
        inputs.push(answers.into());
        for (plane, words) in run_on_planes(&self.update, &inputs).iter().enumerate() {
            later.plane_mut(plane).copy_from_slice(words);
        }
    }
}

fn planes_of(cells: &Piece) -> Vec<Rc<[u64]>> {
    (0..cells.planes()).map(|plane| cells.plane(plane).into()).collect()
}

fn run_on_planes(circuit: &Circuit, planes: &[Rc<[u64]>]) -> Vec<Rc<[u64]>> {
    circuit.run(planes, |table, [a, b, c]| {
        let inputs = a.iter().zip(b.iter()).zip(c.iter());
        dispatch!(Level::new(), _ => inputs.map(|((&a, &b), &c)| apply(table, [a, b, c])).collect())
    })
}

/// Walks the graph for each cell that is alive or beside a live one.
fn walk_a_graph(graph: &Graph, cells: &Piece, later: &mut Piece) {
    let (wanted, height) = (later.rect(), later.rect().height as usize);
    let mut words = vec![0; height + 2];
    for x in (wanted.x - 1..wanted.right() - 1).step_by(62) {
        let (mut states, mut occupied) = (vec![[0_u64; 8]; height + 2], vec![0; height + 2]);
        for plane in 0..cells.planes() {
            words.fill(0);
            cells.read(plane, x, wanted.y - 1, &mut words);
            for ((word, states), occupied) in words.iter().zip(&mut states).zip(&mut occupied) {
                *occupied |= word;
                for (eight, bits) in states.iter_mut().zip(word.to_le_bytes()) {
                    *eight |= spread(bits) << plane;
                }
            }
        }
        let states: &[u8] = bytemuck::cast_slice(&states);
        let mut next = vec![[0_u8; 64]; height];
        for (row, next) in next.iter_mut().enumerate() {
            let near = occupied[row] | occupied[row + 1] | occupied[row + 2];
            for column in set_bits((near << 1 | near | near >> 1) & bits_between(1, 63)) {
                let place = 64 * (row as i64 + 1) + i64::from(column);
                next[column as usize] =
                    graph.next_state(|dx, dy| states[(place + 64 * dy + dx) as usize]);
            }
        }
        for plane in 0..cells.planes() {
            for (word, states) in words.iter_mut().zip(&next) {
                let eights: [u64; 8] = bytemuck::cast(*states);
                *word = u64::from_le_bytes(eights.map(|eight| gather(eight >> plane)));
            }
            later.add(plane, x, wanted.y, &words[..height], u64::MAX);
        }
    }
}
