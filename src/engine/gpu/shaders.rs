//! Assembling each shader from its files in `shaders/`, its constants and the rule's circuit.

use super::gates;
use crate::engine::MAX_DEPTH;
use crate::rule::Transition;

/// The most workgroups in one dimension of a dispatch. Any adapter allows 65,535.
pub const DISPATCH_WIDTH: u32 = 1024;
/// The columns of texels that one workgroup of the step writes.
pub const OWNED_COLUMNS: u32 = 30;
pub const PIECE_THREADS: u32 = 64;
/// Few enough that a soup's loops stay within lavapipe's limit of 65,535 turns.
pub const PIECE_ROWS: u32 = 16;

pub const CHOOSE_ALL: u32 = 0;
pub const CHOOSE_BELOW: u32 = 1;
pub const CHOOSE_BEFORE: u32 = 2;

macro_rules! files {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+) };
}

/// Declares Rust constants in WGSL, under the same names.
macro_rules! constants {
    ($($name:ident),+) => { [$(format!("const {} = {}u;\n", stringify!($name), $name)),+].concat() };
}

fn compute(own: &str, files: &str) -> String {
    constants!(DISPATCH_WIDTH, PIECE_THREADS, PIECE_ROWS, MAX_DEPTH) + own + files
}

/// How the step treats the board's ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    Dead,
    /// Wrapped, at a width that is a multiple of 128.
    Joined,
    /// Wrapped at any other width, through `seam.wgsl`.
    Seamed,
}

/// The rule as the WGSL function `next_cells`.
pub struct RuleCode(String);

impl RuleCode {
    /// `fuses_gates` says that the GPU does any gate of three inputs in one instruction.
    pub fn new(transition: Transition, fuses_gates: bool) -> Self {
        Self(format!("const FUSES_GATES = {fuses_gates};\n") + &gates::next_cells(transition))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub depth: u32,
    /// Whether regions may sleep.
    pub watched: bool,
}

pub fn step(rule: &RuleCode, ends: Ends, Variant { depth, watched }: Variant) -> String {
    let (dead, seamed) = (ends == Ends::Dead, ends == Ends::Seamed);
    let variant = format!(
        "const DEPTH = {depth}u;\nconst WATCHED = {watched};\n\
         const DEAD_EDGES = {dead};\nconst HAS_SEAM = {seamed};\n"
    );
    compute(
        &(constants!(OWNED_COLUMNS) + &variant + &rule.0),
        files!("board", "batch", "step", "sleep"),
    )
}

pub fn seam() -> String {
    compute("", files!("board", "seam"))
}

pub fn soup() -> String {
    let choices = constants!(CHOOSE_ALL, CHOOSE_BELOW, CHOOSE_BEFORE);
    compute(&choices, files!("board", "batch", "hash", "soup"))
}

pub fn summary(detailed: bool) -> String {
    compute(&format!("const DETAILED = {detailed};\n"), files!("board", "batch", "hash", "summary"))
}

pub const PICTURE: &str = files!("board", "screen", "picture");

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn every_shader_is_valid_without_optional_features() {
        let mut sources = vec![seam(), soup(), summary(false), summary(true), PICTURE.into()];
        sources.push(files!("screen", "colour").into());
        for rule in ["B3/S23", "B/S", "B12345678/S012345678", "B3678/S34678"] {
            let rule = RuleCode::new(rule.parse::<Rule>().unwrap().transition(), true);
            for ends in [Ends::Dead, Ends::Joined, Ends::Seamed] {
                let variants = (1..=MAX_DEPTH)
                    .flat_map(|depth| [false, true].map(|watched| Variant { depth, watched }));
                sources.extend(variants.map(|variant| step(&rule, ends, variant)));
            }
        }
        for source in sources {
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&module)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        }
    }
}
