//! The shaders and tables with which [`ChunkStepper`](super::chunks::ChunkStepper) runs a rule.

use super::range_code::{GATE_ROWS, advance_rows};
use super::rule_code::RuleCode;
use super::shaders;
use crate::error::{Cause, Error, Result};
use crate::rule::graph::Graph;
use crate::rule::range::{KernelRect, RangeTest, Tiling};

/// A thread's loops must stay well within lavapipe's limit of 65,535 iterations, and within the time that
/// a driver allows.
const MAX_ITERATIONS: u32 = 30_000;
/// A strip of a graph's step reads two rows more than it advances.
const GRAPH_ROWS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Method {
    /// `range_counted.wgsl` and `range_gates.wgsl`.
    Gates,
    /// `range_prefix.wgsl` and `range_step.wgsl`.
    RunningTotals,
    /// `graph_step.wgsl`.
    Graph,
}

#[derive(Hash)]
pub struct ChunkProgram {
    pub method: Method,
    pub range: u32,
    pub strip_rows: u32,
    /// These three are as in `Chunks` in `chunk.wgsl`.
    pub rects: u32,
    pub first_index: i32,
    pub is_triangular: bool,
    pub counted_sets: u32,
    /// The shader of the first pass, if there are two.
    pub count: Option<String>,
    /// The step from an even generation, and then that from an odd one if it differs.
    pub steps: Vec<Step>,
}

#[derive(PartialEq, Hash)]
pub struct Step {
    pub source: String,
    /// The content of each storage buffer that the shader only reads.
    pub tables: Vec<Vec<u32>>,
}

impl ChunkProgram {
    pub fn of_graph(graph: &Graph, rule: &RuleCode) -> Self {
        let steps =
            vec![Step { source: shaders::graph_step(rule), tables: vec![graph.edges.clone()] }];
        Self { steps, strip_rows: GRAPH_ROWS, ..Self::empty(Method::Graph, 1) }
    }

    pub fn of_range(test: &RangeTest, rule: &RuleCode) -> Result<Self> {
        let mut program = match [false, true].map(|is_odd| advance_rows(test, is_odd)) {
            [Some(even), Some(odd)] => {
                let [[count, even], [_, odd]] =
                    [even, odd].map(|code| shaders::range(rule, Some(&code)));
                let steps = [even, odd].map(|source| Step { source, tables: Vec::new() }).into();
                Self { count: Some(count), steps, ..Self::empty(Method::Gates, test.range) }
            }
            _ => Self::with_running_totals(test, rule)?,
        };
        program.steps.dedup();
        Ok(program)
    }

    fn empty(method: Method, range: u32) -> Self {
        Self {
            method,
            range,
            strip_rows: GATE_ROWS,
            rects: 1,
            first_index: Default::default(),
            is_triangular: Default::default(),
            counted_sets: 1,
            count: Default::default(),
            steps: Default::default(),
        }
    }

    fn with_running_totals(test: &RangeTest, rule: &RuleCode) -> Result<Self> {
        let is_triangular = test.tiling == Tiling::Triangular;
        let mut rects: Vec<_> =
            test.rects().into_iter().map(|rect| describe(rect, [rect.weight, 0])).collect();
        if is_triangular {
            rects.extend(
                test.rects().into_iter().map(|rect| describe(rect.upside_down(), [0, rect.weight])),
            );
        }
        // A strip's first count reads each row of each rectangle.
        let first_count: u32 =
            rects.iter().map(|[_, _, top, bottom, ..]| bottom.wrapping_sub(*top) + 1).sum();
        if first_count > MAX_ITERATIONS / 2 {
            let message = "the gpu engine runs no neighbourhood whose rows have more than 15,000 spans of equal weight";
            return Err(Error::new(Cause::UnsuitableEngine, message));
        }
        // A buffer cannot be empty.
        rects.resize(rects.len().max(1), [0; 8]);
        // A tall strip spreads the cost of that first count.
        let strip_rows = (4 * test.range).max(64).min(MAX_ITERATIONS / rects.len() as u32);
        let [count, source] = shaders::range(rule, None);
        let step = |parity| Step {
            source: source.clone(),
            tables: vec![rects.concat(), passing_bits(test, parity)],
        };
        Ok(Self {
            strip_rows: if strip_rows < 32 { strip_rows } else { strip_rows.next_multiple_of(32) },
            rects: rects.len() as u32,
            first_index: test.count_among(0) - test.possible_counts().start(),
            is_triangular,
            counted_sets: test.counted_sets().len() as u32,
            count: Some(count),
            steps: [0, 1].map(step).into(),
            ..Self::empty(Method::RunningTotals, test.range)
        })
    }
}

/// A `KernelRect` of `range_step.wgsl`.
fn describe(rect: KernelRect, [upright, upside_down]: [i32; 2]) -> [u32; 8] {
    let KernelRect { left, right, top, bottom, set, .. } = rect;
    [left, right, top, bottom, upright, upside_down, set as i32, 0].map(i32::cast_unsigned)
}

/// The buffer `passing` of `range_step.wgsl`.
fn passing_bits(test: &RangeTest, parity: usize) -> Vec<u32> {
    let possible = test.possible_counts();
    let mut words = vec![0; ((possible.end() - possible.start()) as usize + 1).div_ceil(16)];
    for (is_in_state_1, spans) in test.passing[parity].iter().enumerate() {
        for count in spans.iter().cloned().flatten().filter(|count| possible.contains(count)) {
            let bit = 2 * (count - possible.start()) as usize + is_in_state_1;
            words[bit / 32] |= 1 << (bit % 32);
        }
    }
    words
}
