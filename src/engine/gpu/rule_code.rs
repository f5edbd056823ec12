//! Emitting a rule's circuits as WGSL functions on 128 cells at a time.

use crate::rule::block::Table;
use crate::rule::circuit::{
    BLOCK_INPUTS, BlockInput, Circuit, Line, Lowering, Partner, expression,
};
use crate::rule::graph::{Graph, WALK_AGAIN};
use crate::rule::{BlockTest, Kind};

pub struct RuleCode {
    /// The functions. `counted_in` gives the cells that each test counts, and `updated` gives the next
    /// states from the tests' answers. A rule of range 1 also has `next_upper` and `next_lower`, which
    /// advance the two rows of a pair. A decision graph has only `next_states`.
    pub source: String,
    pub planes: u32,
    pub test_count: u32,
    /// The registers that each generation of a pass takes.
    pub registers_per_stage: u32,
}

impl RuleCode {
    pub fn new(lowering: Lowering) -> Self {
        let transition = lowering.transition;
        let (planes, test_count) = (transition.planes(), transition.test_count());
        let tests = match transition.kind() {
            Kind::Block(tests) => &tests[..],
            Kind::Range(_) => &[],
            Kind::Graph(rule) => {
                let source = graph_walk(rule.graph());
                return Self {
                    source,
                    planes: planes as u32,
                    test_count: 0,
                    registers_per_stage: 0,
                };
            }
        };
        let sets = transition.counted_sets().len();
        let elements = |name: &str, count| {
            (0..count).map(|index| format!("{name}[{index}]")).collect::<Vec<_>>()
        };
        let state = elements("cells.planes", planes);

        let mut body = Body::default();
        let counted: Vec<_> =
            (0..sets).flat_map(|set| body.emit_wgsl(&lowering.counted(set), &state)).collect();
        let mut source = format!("const TESTS = {test_count}u;\nconst COUNTED_SETS = {sets}u;\n")
            + &body.finish(
                "counted_in(cells: Cells) -> array<vec4u, COUNTED_SETS>",
                format!("array({})", counted.join(", ")),
            );

        let next =
            body.emit_wgsl(&lowering.update(), &[state, elements("answers", test_count)].concat());
        source += &body.finish(
            "updated(cells: Cells, answers: array<vec4u, TESTS>) -> Cells",
            format!("Cells(array({}))", next.join(", ")),
        );

        for (name, partner) in [("upper", Partner::Below), ("lower", Partner::Above)] {
            let answer = |(index, test)| body.answer(lowering, index, test, partner);
            let answers: Vec<_> = tests.iter().enumerate().map(answer).collect();
            if !answers.is_empty() {
                source += &body.finish(
                    &format!("next_{name}(around: array<Neighbourhood, TESTS>, cells: Cells, is_odd: bool) -> Cells"),
                    format!("updated(cells, array({}))", answers.join(", ")),
                );
            }
        }
        let registers_per_stage = tests.iter().map(registers_for).sum::<u32>() + 4 * planes as u32;
        Self { source, planes: planes as u32, test_count: test_count as u32, registers_per_stage }
    }
}

/// The function `walk` and the constants of `shaders/graph_step.wgsl`.
fn graph_walk(graph: &Graph) -> String {
    let walk = graph.cells.iter().fold("roots".to_owned(), |nodes, &(dx, dy)| {
        let (line, cell) = (
            ["north", "middle", "south"][(dy + 1) as usize],
            ["west", "own", "east"][(dx + 1) as usize],
        );
        format!("follow({nodes}, {line}.{cell})")
    });
    let Graph { root, walks, .. } = graph;
    format!("const ROOT = {root}u;\nconst WALKS = {walks}u;\nconst WALK_AGAIN = {WALK_AGAIN}u;\n")
        + &Body::default()
            .finish("walk(roots: vec4u, north: Line, middle: Line, south: Line) -> vec4u", walk)
}

/// A stage of the step shader keeps the sums of two rows, and also their counted cells unless the test is
/// totalistic.
fn registers_for(test: &BlockTest) -> u32 {
    if test.tables.iter().all(Table::is_totalistic) { 16 } else { 24 }
}

/// The statements of a function.
#[derive(Default)]
struct Body {
    text: String,
    values: usize,
}

impl Body {
    /// Adds a statement for each gate of a circuit, and returns the names of its outputs.
    fn emit_wgsl(&mut self, circuit: &Circuit, inputs: &[String]) -> Vec<String> {
        circuit.run(inputs, |table, inputs| {
            let operand =
                |c: char| "ABC".find(c).map_or(c.to_string(), |place| inputs[place].clone());
            let name = format!("v{}", self.values);
            self.values += 1;
            let value: String = expression(table).chars().map(operand).collect();
            self.text += &format!("    let {name} = {value};\n");
            name
        })
    }

    fn answer(
        &mut self,
        lowering: Lowering,
        index: usize,
        test: &BlockTest,
        partner: Partner,
    ) -> String {
        let around = format!("around[{index}]");
        if test.tables == [Table::life(); 2] {
            return format!("life({around}.pair, {around}.far.sum, {around}.own.counted)");
        }
        let inputs = BLOCK_INPUTS.map(|input| block_input(&around, input));
        let mut at =
            |is_odd| self.emit_wgsl(&lowering.answer(test, is_odd, partner), &inputs).concat();
        match (at(false), lowering.transition.alternates().then(|| at(true))) {
            (even, Some(odd)) => format!("select({even}, {odd}, is_odd)"),
            (even, None) => even,
        }
    }

    fn finish(&mut self, signature: &str, result: String) -> String {
        format!("fn {signature} {{\n{}    return {result};\n}}\n", std::mem::take(self).text)
    }
}

fn block_input(around: &str, input: BlockInput) -> String {
    let line = |line: Line| format!("{around}.{}", ["own", "near", "far"][line as usize]);
    match input {
        BlockInput::Pair(bit) => format!("{around}.pair.{}", ["ones", "twos", "fours"][bit]),
        BlockInput::Sum(of, bit) => format!("{}.sum.{}", line(of), ["low", "high"][bit]),
        BlockInput::Cell(of, 0) => format!("west({})", line(of)),
        BlockInput::Cell(of, 1) => format!("{}.counted", line(of)),
        BlockInput::Cell(of, _) => format!("east({})", line(of)),
    }
}
