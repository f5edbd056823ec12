//! HashLife's own nodes, and the future of four leaves' middle, which is computed and not looked up.

use super::plan::{Span, StepPlan};
use super::recursion::Nodes;
use crate::engine::cpu::SquareStepper;
use crate::pattern::tree::{EMPTY, Id, LeafForm, Quad, Writer, quad_within};
use crate::rule::Kind;
use crate::rule::circuit::Lowering;
use crate::rule::graph::{Graph, Offset};
use crate::runtime::{Context, beyond_plain_life};
use fearless_simd::Level;
use std::sync::Arc;

#[derive(Clone)]
pub struct Base {
    method: Method,
    form: LeafForm,
    /// The words of the leaf that is being made.
    middle: Vec<u32>,
}

#[derive(Clone)]
enum Method {
    Gates(SquareStepper),
    Graph(Arc<Graph>),
}

impl Base {
    /// Returns `None` unless the rule is one of the 3x3 block.
    pub fn new(context: &Context, lowering: Lowering, level: Level) -> Option<Self> {
        let (method, form) = match lowering.transition.kind() {
            Kind::Block(tests) => {
                let stepper = SquareStepper::new(context, lowering, tests, level);
                // Only Life is so cheap that computing a square takes less time than looking up its parts.
                let form =
                    if lowering.transition.is_life() { LeafForm::Large } else { LeafForm::Medium };
                (Method::Gates(stepper), form)
            }
            Kind::Graph(rule) => (Method::Graph(Arc::clone(rule.graph())), LeafForm::Tiny),
            Kind::Range(_) => return None,
        };
        Some(Self { method, form, middle: vec![0; form.words(lowering.transition.planes())] })
    }

    /// The form that the store's leaves must have.
    pub fn form(&self) -> LeafForm {
        self.form
    }

    /// There is none for a rule whose cells are looked up in a graph.
    pub fn stepper(&self) -> Option<&SquareStepper> {
        match &self.method {
            Method::Gates(stepper) => Some(stepper),
            Method::Graph(_) => None,
        }
    }

    /// The leaf that the middle of these four becomes. The generations are at most half the side of a leaf.
    pub fn future(
        &mut self,
        store: &mut Writer,
        leaves: Quad,
        starts_odd: bool,
        generations: usize,
    ) -> Id {
        match (&self.method, self.form) {
            (Method::Gates(stepper), LeafForm::Large) => {
                advance_large(stepper, store, leaves, (starts_odd, generations), &mut self.middle);
            }
            (Method::Gates(stepper), _) => {
                advance_medium(stepper, store, leaves, (starts_odd, generations), &mut self.middle);
            }
            (Method::Graph(graph), _) => {
                let [nw, ne, sw, se] = leaves.map(|leaf| store.words::<4>(leaf, 0));
                let rows = [[nw, ne], [sw, se]]
                    .map(|[west, east]| [0, 1, 2, 3].map(|y| [west[y], east[y]]));
                let [a, b, c, d] = advance_tiny(graph, bytemuck::cast(rows), generations);
                return store.add_leaf(&[a, b, c, d, 0, 0, 0, 0]);
            }
        }
        store.add_leaf(&self.middle)
    }
}

impl Nodes for Base {
    #[inline(always)]
    fn parts(&mut self, store: &mut Writer, node: Id) -> [Id; 9] {
        let [nw, ne, sw, se] = store.children(node);
        let quads = store.children_of_each([nw, ne, sw, se]);
        let within = |column, row| quad_within(&quads, column, row);
        let [north, west, middle, east, south] =
            store.join_all([within(1, 0), within(0, 1), within(1, 1), within(2, 1), within(1, 2)]);
        [nw, north, ne, west, middle, east, sw, south, se]
    }

    #[inline(always)]
    fn join_parts(&mut self, store: &mut Writer, quads: [Quad; 4]) -> [Id; 4] {
        store.join_all(quads)
    }

    #[inline(always)]
    fn join_futures(&mut self, store: &mut Writer, quad: Quad) -> Id {
        store.join(quad)
    }

    fn middle(&mut self, store: &mut Writer, quad: Quad, level: u8) -> Id {
        match level {
            _ if quad == [EMPTY; 4] => EMPTY,
            _ if level == self.form.level() + 1 => self.future(store, quad, false, 0),
            _ => store.join(quad_within(&store.children_of_each(quad), 1, 1)),
        }
    }

    #[inline(always)]
    fn future_at_the_base(
        &mut self,
        store: &mut Writer,
        node: Id,
        plan: &StepPlan,
        span: Span,
    ) -> Id {
        self.future(
            store,
            store.children(node),
            plan.starts_odd,
            plan.generations_at_the_base(span),
        )
    }
}

fn advance_large(
    stepper: &SquareStepper,
    store: &Writer,
    [nw, ne, sw, se]: Quad,
    (starts_odd, generations): (bool, usize),
    middle: &mut [u32],
) {
    let (rows, planes) = (16 - generations..48 + generations, middle.as_chunks_mut::<32>().0);
    stepper.with_a_square(|square| {
        for plane in 0..planes.len() {
            let words = square.rows(plane);
            for (half, [west, east]) in words.chunks_mut(32).zip([[nw, ne], [sw, se]]) {
                let (west, east) =
                    (store.words::<32>(west, 32 * plane), store.words::<32>(east, 32 * plane));
                for row in 0..32 {
                    half[row] = u64::from(west[row]) | u64::from(east[row]) << 32;
                }
            }
            if rows.start > 0 {
                words.copy_within(rows.clone(), 0);
            }
        }
        square.advance(rows.len(), starts_odd, generations);
        for (plane, middle) in planes.iter_mut().enumerate() {
            let words = square.rows(plane);
            *middle = std::array::from_fn(|row| (words[row] >> 16) as u32);
        }
    });
}

/// A row is only half as wide as the square. So the upper half of the middle is found in the low bits of the
/// square's words, and the lower half in the high bits.
fn advance_medium(
    stepper: &SquareStepper,
    store: &Writer,
    [nw, ne, sw, se]: Quad,
    (starts_odd, generations): (bool, usize),
    middle: &mut [u32],
) {
    beyond_plain_life();
    let (rows, planes) = (8 - generations..16 + generations, middle.as_chunks_mut::<8>().0);
    stepper.with_a_square(|square| {
        for plane in 0..planes.len() {
            let mut cells = [0_u32; 32];
            for (half, [west, east]) in cells.chunks_mut(16).zip([[nw, ne], [sw, se]]) {
                let (west, east) =
                    (store.words::<8>(west, 8 * plane), store.words::<8>(east, 8 * plane));
                for row in 0..8 {
                    half[row] = west[row] & 0xFFFF | east[row] << 16;
                    half[row + 8] = west[row] >> 16 | east[row] & 0xFFFF_0000;
                }
            }
            for (word, row) in square.rows(plane).iter_mut().zip(rows.clone()) {
                *word = u64::from(cells[row]) | u64::from(cells[row + 8]) << 32;
            }
        }
        square.advance(rows.len(), starts_odd, generations);
        for (plane, middle) in planes.iter_mut().enumerate() {
            let words = square.rows(plane);
            *middle = std::array::from_fn(|row| {
                (words[row] >> 8) as u32 & 0xFFFF | (words[row] >> 24) as u32 & 0xFFFF_0000
            });
        }
    });
}

/// The middle of 8x8 cells, at most two generations on.
fn advance_tiny(graph: &Graph, mut cells: [u8; 64], generations: usize) -> [u32; 4] {
    beyond_plain_life();
    const WIDE_MIDDLE: [usize; 36] = middle_places(6);
    const MIDDLE: [usize; 16] = middle_places(4);
    let beside = |place: usize, (dx, dy): Offset| place.wrapping_add((8 * dy + dx) as usize) % 64;
    if generations == 2 {
        let next: [u8; 36] =
            graph.next_states(|index, offset| cells[beside(WIDE_MIDDLE[index], offset)]);
        for (place, state) in WIDE_MIDDLE.into_iter().zip(next) {
            cells[place] = state;
        }
    }
    bytemuck::cast(match generations {
        0 => MIDDLE.map(|place| cells[place]),
        _ => graph.next_states(|index, offset| cells[beside(MIDDLE[index], offset)]),
    })
}

/// The places of the middle square of this side, among 8x8 cells in reading order.
const fn middle_places<const AREA: usize>(side: usize) -> [usize; AREA] {
    let (mut places, margin, mut index) = ([0; AREA], (8 - side) / 2, 0);
    while index < AREA {
        places[index] = 8 * (margin + index / side) + margin + index % side;
        index += 1;
    }
    places
}
