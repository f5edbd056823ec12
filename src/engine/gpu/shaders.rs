//! Assembling each shader from its files in `shaders/`, its constants and the rule's circuit.

use super::gates::RuleCode;
use crate::engine::MAX_DEPTH;
use crate::engine::picture::Picture;
use crate::space::{Axis, Field, Join};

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

/// The texels of a row that one workgroup of `marks.wgsl` does.
pub const MARKED_TEXELS: u32 = 64;

const JOIN_DEAD: u32 = 0;
const JOIN_TORUS: u32 = 1;
const JOIN_TWIST_X: u32 = 2;
const JOIN_TWIST_Y: u32 = 4;
const JOIN_SPHERE: u32 = 8;

/// `join` and `shift` in the shaders. A shift is at most half a side, so that sums fit 32 bits.
pub fn join_code(Field { rect, join }: Field) -> (u32, [i32; 2]) {
    let nearest = |shift: i64, side: u64| {
        ((shift + side as i64 / 2).rem_euclid(side as i64) - side as i64 / 2) as i32
    };
    match join {
        Join::Dead => (JOIN_DEAD, [0, 0]),
        Join::Torus { shift: [x, y] } => {
            (JOIN_TORUS, [nearest(x, rect.width), nearest(y, rect.height)])
        }
        Join::Klein { twisted: Axis::X, shifted } => (JOIN_TWIST_X, [shifted.into(), 0]),
        Join::Klein { twisted: Axis::Y, shifted } => (JOIN_TWIST_Y, [0, shifted.into()]),
        Join::Cross => (JOIN_TWIST_X | JOIN_TWIST_Y, [0, 0]),
        Join::Sphere => (JOIN_SPHERE, [0, 0]),
    }
}

macro_rules! files {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+) };
}

/// Declares Rust constants in WGSL, under the same names.
macro_rules! constants {
    ($($name:ident),+) => { [$(format!("const {} = {}u;\n", stringify!($name), $name)),+].concat() };
}

/// Adds the constants that all shaders share, and repeats the lines for each plane and sense.
fn assemble(planes: u32, senses: u32, own: &str, files: &str) -> String {
    let mut source =
        constants!(DISPATCH_WIDTH, PIECE_THREADS, PIECE_ROWS, MAX_DEPTH, MARKED_TEXELS)
            + &constants!(JOIN_DEAD, JOIN_TORUS, JOIN_TWIST_X, JOIN_TWIST_Y, JOIN_SPHERE)
            + &format!("const PLANES = {planes}u;\nconst SENSES = {senses}u;\n")
            + own;
    for line in files.split_inclusive('\n') {
        match [("EACH_PLANE", planes), ("EACH_SENSE", senses)]
            .iter()
            .find(|(name, _)| line.contains(name))
        {
            Some(&(name, count)) => {
                source.extend((0..count).map(|index| line.replace(name, &format!("{index}u"))))
            }
            None => source += line,
        }
    }
    source
}

/// How the step treats the board's ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    Dead,
    /// Wrapped, at a width that is a multiple of 128.
    Joined,
    /// Wrapped at any other width, through `seam.wgsl`.
    Seamed,
    /// Joined in any other way, through `seam.wgsl` and `rim.wgsl`.
    Skew,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub depth: u32,
    /// Whether regions may sleep.
    pub watched: bool,
    /// Whether the pass starts from an odd generation, if that matters to the rule.
    pub starts_odd: bool,
}

pub fn step(
    rule: &RuleCode,
    ends: Ends,
    Variant { depth, watched, starts_odd }: Variant,
) -> String {
    let (dead, skew) = (ends == Ends::Dead, ends == Ends::Skew);
    let seamed = skew || ends == Ends::Seamed;
    let variant = format!(
        "const DEPTH = {depth}u;\nconst WATCHED = {watched};\nconst STARTS_ODD = {starts_odd};\n\
         const DEAD_EDGES = {dead};\nconst HAS_SEAM = {seamed};\nconst HAS_RIM = {skew};\n"
    );
    let own = constants!(OWNED_COLUMNS) + &variant + &rule.source;
    assemble(
        rule.planes,
        rule.senses,
        &own,
        files!("board", "batch", "join", "life", "step", "sleep"),
    )
}

pub fn seam(planes: u32) -> String {
    assemble(planes, 1, "", files!("board", "join", "seam"))
}

pub fn rim(planes: u32) -> String {
    assemble(planes, 1, "", files!("board", "join", "rim"))
}

pub fn marks(rule: &RuleCode) -> String {
    assemble(rule.planes, 1, &rule.source, files!("board", "batch", "join", "parcel", "marks"))
}

pub fn count(rule: &RuleCode) -> String {
    assemble(rule.planes, 1, &rule.source, files!("board", "batch", "parcel", "count"))
}

pub fn soup(planes: u32) -> String {
    let choices = constants!(CHOOSE_ALL, CHOOSE_BELOW, CHOOSE_BEFORE);
    assemble(planes, 1, &choices, files!("board", "batch", "hash", "soup"))
}

pub fn summary(planes: u32, detailed: bool) -> String {
    let own = format!("const DETAILED = {detailed};\n");
    assemble(planes, 1, &own, files!("board", "batch", "hash", "summary"))
}

pub fn picture(planes: u32) -> String {
    assemble(planes, 1, &Picture::wgsl_constants(), files!("board", "screen", "picture"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use crate::device::assert_valid;
    use crate::rule::circuit::{Effort, Lowering};

    fn code((rule, fuses_gates): (&str, bool)) -> RuleCode {
        let rule: Rule = rule.parse().unwrap();
        RuleCode::new(
            Lowering { transition: rule.transition(), effort: Effort::Quick },
            fuses_gates,
        )
    }

    #[test]
    fn every_shader_is_valid_without_optional_features() {
        for planes in [1, 8] {
            let sources = [seam, rim, soup, picture].map(|shader| shader(planes));
            sources
                .iter()
                .chain(&[summary(planes, false), summary(planes, true)])
                .for_each(|source| assert_valid(source));
        }
        for rule in [("Bosco", true), ("R2,C256,S,B1,NN", false)].map(code) {
            [marks(&rule), count(&rule)].iter().for_each(|source| assert_valid(source));
        }
        let fused = ["Life", "B/S", "23/3/256", "LifeHistory"].map(|rule| (rule, true));
        for rule in fused.into_iter().chain([("Life", false), ("B02-a/S1", false)]).map(code) {
            for ends in [Ends::Dead, Ends::Joined, Ends::Seamed, Ends::Skew] {
                for (depth, watched) in
                    (1..=MAX_DEPTH).flat_map(|depth| [(depth, false), (depth, true)])
                {
                    let variant = Variant { depth, watched, starts_odd: (depth > 4) == watched };
                    assert_valid(&step(&rule, ends, variant));
                }
            }
        }
    }
}
