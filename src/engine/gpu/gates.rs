//! Spelling a rule's circuits as WGSL functions on 128 cells at a time.

use crate::rule::block::Table;
use crate::rule::circuit::{BLOCK_INPUTS, BlockInput, Circuit, Line, Lowering, Partner, spelling};
use crate::rule::{BlockTest, Kind};

pub struct RuleCode {
    /// `marks_of` and `updated`, and for a rule of range 1 `next_upper` and `next_lower`.
    pub source: String,
    pub planes: u32,
    pub senses: u32,
    /// The registers that each generation of a pass takes.
    pub registers_per_stage: u32,
}

impl RuleCode {
    pub fn new(lowering: Lowering) -> Self {
        let transition = lowering.transition;
        let (planes, senses) = (transition.planes(), transition.test_count());
        let elements = |name: &str, count| {
            (0..count).map(|index| format!("{name}[{index}]")).collect::<Vec<_>>()
        };
        let state = elements("cells.planes", planes);

        let mut body = Body::default();
        let marks: Vec<_> =
            (0..senses).flat_map(|sense| body.spell(&lowering.counted(sense), &state)).collect();
        let mut source = format!("const SENSES = {senses}u;\n")
            + &body.finish(
                "marks_of(cells: Cells) -> array<vec4u, SENSES>",
                format!("array({})", marks.join(", ")),
            );

        let next = body.spell(&lowering.update(), &[state, elements("answers", senses)].concat());
        source += &body.finish(
            "updated(cells: Cells, answers: array<vec4u, SENSES>) -> Cells",
            format!("Cells(array({}))", next.join(", ")),
        );

        let registers_for_tests = match transition.kind() {
            Kind::Block(tests) => {
                for (name, partner) in [("upper", Partner::Below), ("lower", Partner::Above)] {
                    let answer = |(index, test)| body.answer(lowering, index, test, partner);
                    let answers: Vec<_> = tests.iter().enumerate().map(answer).collect();
                    source += &body.finish(
                        &format!("next_{name}(around: array<Around, SENSES>, cells: Cells, is_odd: bool) -> Cells"),
                        format!("updated(cells, array({}))", answers.join(", ")),
                    );
                }
                tests.iter().map(registers_for).sum()
            }
            // A pass of such a rule does one generation, and keeps no lines in registers.
            Kind::Range(_) => 0,
        };
        let registers_per_stage = registers_for_tests + 4 * planes as u32;
        Self { source, planes: planes as u32, senses: senses as u32, registers_per_stage }
    }
}

/// A stage keeps two lines' sums, and their marks too unless only sums matter.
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
    /// Returns the names of the outputs.
    fn spell(&mut self, circuit: &Circuit, inputs: &[String]) -> Vec<String> {
        circuit.run(inputs, |table, inputs| {
            let operand =
                |c: char| "ABC".find(c).map_or(c.to_string(), |place| inputs[place].clone());
            let name = format!("v{}", self.values);
            self.values += 1;
            self.text += &format!(
                "    let {name} = {};\n",
                spelling(table).chars().map(operand).collect::<String>()
            );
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
            return format!("life({around}.pair, {around}.far.sum, {around}.own.marks)");
        }
        let inputs = BLOCK_INPUTS.map(|input| block_input(&around, input));
        let mut at = |is_odd| self.spell(&lowering.answer(test, is_odd, partner), &inputs).concat();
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
        BlockInput::Cell(of, 1) => format!("{}.marks", line(of)),
        BlockInput::Cell(of, _) => format!("east({})", line(of)),
    }
}
