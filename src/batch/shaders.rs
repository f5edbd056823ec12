//! Assembling the shaders for small boards.

use crate::engine::gpu::RuleCode;
use crate::engine::gpu::design::{Design, Gates};
use crate::engine::gpu::shaders::repeat_lines;
use crate::rule::Transition;
use crate::rule::circuit::{Effort, Lowering};
use crate::runtime::device::Gpu;

/// Declarations in WGSL.
#[derive(Default)]
pub struct Constants(String);

impl Constants {
    pub fn numbers<const N: usize>(self, numbers: [(&str, u32); N]) -> Self {
        Self(self.0 + &numbers.map(|(name, value)| format!("const {name} = {value}u;\n")).concat())
    }

    pub fn pair(self, name: &str, [x, y]: [u32; 2]) -> Self {
        Self(self.0 + &format!("const {name} = vec2u({x}u, {y}u);\n"))
    }

    pub fn switch(self, name: &str, is_on: bool) -> Self {
        Self(self.0 + &format!("const {name} = {is_on};\n"))
    }
}

pub fn fuses_gates(gpu: &Gpu) -> bool {
    Design::guess(gpu).gates != Gates::TwoInput
}

fn assemble(transition: &Transition, constants: Constants, own: &str) -> String {
    let rule = RuleCode::new(Lowering { transition, effort: Effort::Quick });
    // `sums.wgsl` needs `strips` to be declared, but reads it only with MULTIPLIES.
    let common = concat!(
        "const MULTIPLIES = false;\n",
        "struct Factors { one: u32, minus_two: u32 }\n",
        "var<private> strips: Factors;\n",
        "struct Cells { planes: array<vec4u, 1> }\n",
        include_str!("../../shaders/sums.wgsl"),
        include_str!("../../shaders/life.wgsl"),
    );
    constants.0 + &rule.source + common + own
}

/// `source` is the code that puts a board into a slot.
pub fn search(transition: &Transition, constants: Constants, source: &str) -> String {
    let own = concat!(
        include_str!("../../shaders/unit.wgsl"),
        include_str!("../../shaders/search.wgsl"),
        include_str!("../../shaders/search_step.wgsl"),
        include_str!("../../shaders/search_ships.wgsl"),
        include_str!("../../shaders/search_census.wgsl"),
    );
    assemble(transition, constants, own) + source
}

pub fn small_board(transition: &Transition, constants: Constants, texels: u32) -> String {
    let own = concat!(
        include_str!("../../shaders/interleave.wgsl"),
        include_str!("../../shaders/line.wgsl"),
        include_str!("../../shaders/small_board.wgsl"),
    );
    assemble(transition, constants, &repeat_lines(own, "EACH_TEXEL", texels))
}
