//! Assembling each shader from its files in `shaders/`, its constants and the rule's circuit.

use super::design::{Design, Exchange, Gates};
use super::gates::RuleCode;
use crate::engine::MAX_DEPTH;
use crate::engine::picture::Picture;
use crate::rule::Kind;
use crate::rule::circuit::{Effort, Lowering};
use crate::space::{Axis, Field, Join};

/// The most workgroups in one dimension of a dispatch. Any adapter allows 65,535.
pub const DISPATCH_WIDTH: u32 = 1024;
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

/// Adds the constants that all shaders share, and repeats the lines for each plane.
fn assemble(planes: u32, own: &str, files: &str) -> String {
    constants!(DISPATCH_WIDTH, PIECE_THREADS, PIECE_ROWS, MAX_DEPTH, MARKED_TEXELS)
        + &constants!(JOIN_DEAD, JOIN_TORUS, JOIN_TWIST_X, JOIN_TWIST_Y, JOIN_SPHERE)
        + &format!("const PLANES = {planes}u;\n")
        + own
        + &repeat_lines(files, "EACH_PLANE", planes)
}

/// Repeats each line that contains `name`, with the numbers below `count` in its place.
fn repeat_lines(text: &str, name: &str, count: u32) -> String {
    let copies = |line: &str| match line.contains(name) {
        true => (0..count).map(|index| line.replace(name, &format!("{index}u"))).collect(),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(copies).collect()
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

impl Ends {
    pub fn of(Field { rect, join }: Field) -> Self {
        match join {
            Join::Dead => Self::Dead,
            Join::TORUS if rect.width.is_multiple_of(128) => Self::Joined,
            Join::TORUS => Self::Seamed,
            _ => Self::Skew,
        }
    }
}

/// What tells one step shader from another, for one rule and board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub design: Design,
    pub depth: u32,
    /// Whether regions may sleep.
    pub watched: bool,
    /// Whether the pass starts from an odd generation, if that matters to the rule.
    pub starts_odd: bool,
}

pub fn step(rule: &RuleCode, ends: Ends, variant: Variant) -> String {
    let Variant { design, depth, watched, starts_odd } = variant;
    let Design { exchange, threads, gates, rows_per_turn } = design;
    let numbers = [("DEPTH", depth), ("THREADS", threads), ("ROWS_PER_TURN", rows_per_turn)];
    let switches = [
        ("WATCHED", watched),
        ("STARTS_ODD", starts_odd),
        ("DEAD_EDGES", ends == Ends::Dead),
        ("HAS_SEAM", matches!(ends, Ends::Seamed | Ends::Skew)),
        ("HAS_RIM", ends == Ends::Skew),
        ("FUSES_GATES", gates != Gates::TwoInput),
        ("MULTIPLIES", gates == Gates::Multiplied),
    ];
    let own = numbers.map(|(name, value)| format!("const {name} = {value}u;\n")).concat()
        + &switches.map(|(name, value)| format!("const {name} = {value};\n")).concat()
        + &rule.source;
    let exchange = match exchange {
        Exchange::Barrier => files!("exchange_barrier"),
        Exchange::Shuffle => files!("exchange_shuffle"),
    };
    let files =
        [files!("board", "batch", "join", "sums", "life", "step", "sleep"), exchange].concat();
    let files = repeat_lines(&files, "EACH_SENSE", rule.senses);
    assemble(rule.planes, &own, &repeat_lines(&files, "EACH_ROW_PAIR", rows_per_turn / 2))
}

pub fn seam(planes: u32) -> String {
    assemble(planes, "", files!("board", "join", "seam"))
}

pub fn rim(planes: u32) -> String {
    assemble(planes, "", files!("board", "join", "rim"))
}

pub fn marks(rule: &RuleCode) -> String {
    assemble(rule.planes, &rule.source, files!("board", "batch", "join", "parcel", "marks"))
}

pub fn count(rule: &RuleCode) -> String {
    assemble(rule.planes, &rule.source, files!("board", "batch", "parcel", "count"))
}

pub fn soup(planes: u32) -> String {
    let choices = constants!(CHOOSE_ALL, CHOOSE_BELOW, CHOOSE_BEFORE);
    assemble(planes, &choices, files!("board", "batch", "piece", "hash", "soup"))
}

pub fn summary(planes: u32, detailed: bool) -> String {
    let own = format!("const DETAILED = {detailed};\n");
    assemble(planes, &own, files!("board", "batch", "piece", "hash", "summary"))
}

pub fn picture(planes: u32) -> String {
    assemble(planes, &Picture::wgsl_constants(), files!("board", "screen", "picture"))
}

pub fn receipt() -> String {
    constants!(DISPATCH_WIDTH) + files!("batch", "receipt")
}

/// The shaders that run a rule, for the tests that compile them. The steps have every design, and each of
/// their other constants takes every value.
pub fn engine_shaders(rule: &crate::Rule) -> Vec<String> {
    let transition = rule.transition();
    let rule = RuleCode::new(Lowering { transition, effort: Effort::Quick });
    let mut sources = [seam, rim, soup, picture].map(|shader| shader(rule.planes)).to_vec();
    sources.extend([summary(rule.planes, false), summary(rule.planes, true), receipt()]);
    match transition.kind() {
        Kind::Block(_) => sources.extend(sample_of_steps(&rule)),
        Kind::Range(_) => sources.extend([marks(&rule), count(&rule)]),
    }
    sources
}

fn sample_of_steps(rule: &RuleCode) -> impl Iterator<Item = String> {
    let designs = (0_u32..).zip(Design::with_subgroups_of(Some(32)));
    designs.map(|(index, design)| {
        let ends = [Ends::Dead, Ends::Joined, Ends::Seamed, Ends::Skew][index as usize / 2 % 4];
        let (watched, starts_odd) = (index % 3 != 0, index % 5 == 0);
        step(rule, ends, Variant { design, depth: 1 + index * 3 % MAX_DEPTH, watched, starts_odd })
    })
}
