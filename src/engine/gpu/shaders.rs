//! Assembling each shader from its files in `shaders/`, its constants and the rule's circuit.

use super::design::{Design, Exchange, Gates};
use super::rule_code::RuleCode;
use crate::engine::MAX_DEPTH;
use crate::engine::picture::Picture;
use crate::space::{Axis, Field, Join};

/// The most workgroups in one dimension of a dispatch. Any adapter allows 65,535.
pub const DISPATCH_WIDTH: u32 = 1024;
/// The size of a workgroup in the shaders that are not tuned.
pub const GROUP_THREADS: u32 = 64;
/// The rows of a piece (`piece.wgsl`). They are few enough that a soup's loops stay within lavapipe's
/// limit of 65,535 iterations.
pub const PIECE_ROWS: u32 = 16;

pub const CHOOSE_ALL: u32 = 0;
pub const CHOOSE_BELOW: u32 = 1;
pub const CHOOSE_BEFORE: u32 = 2;

/// The texels of a row that one workgroup covers in the first pass of `range.wgsl`.
pub const PREFIX_TEXELS: u32 = 64;

const JOIN_DEAD: u32 = 0;
const JOIN_TORUS: u32 = 1;
const JOIN_TWIST_X: u32 = 2;
const JOIN_TWIST_Y: u32 = 4;
const JOIN_SPHERE: u32 = 8;

/// Encodes a field's edges as `join` and `shift` of the shaders. A shift is at most half a side, so that
/// sums fit 32 bits.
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
    constants!(DISPATCH_WIDTH, GROUP_THREADS, PIECE_ROWS, MAX_DEPTH, PREFIX_TEXELS)
        + &constants!(JOIN_DEAD, JOIN_TORUS, JOIN_TWIST_X, JOIN_TWIST_Y, JOIN_SPHERE)
        + &format!("const PLANES = {planes}u;\n")
        + own
        + files!("interleave")
        + &repeat_lines(files, "EACH_PLANE", planes)
}

/// Repeats each line that contains `name`, with the numbers below `count` in its place.
pub fn repeat_lines(text: &str, name: &str, count: u32) -> String {
    let copies = |line: &str| match line.contains(name) {
        true => (0..count).map(|index| line.replace(name, &format!("{index}u"))).collect(),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(copies).collect()
}

/// How the step shader finds the cells beyond the board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeMode {
    Dead,
    /// A torus whose width is a whole number of texels, so the step reads the far side itself.
    AlignedTorus,
    /// A torus of any other width, which needs halo columns.
    UnalignedTorus,
    /// Edges that are shifted, twisted or joined to their neighbours, which need halo columns and rows.
    Skew,
}

impl EdgeMode {
    pub fn of(Field { rect, join }: Field) -> Self {
        match join {
            Join::Dead => Self::Dead,
            Join::TORUS if rect.width.is_multiple_of(128) => Self::AlignedTorus,
            Join::TORUS => Self::UnalignedTorus,
            _ => Self::Skew,
        }
    }

    pub fn has_halo_columns(self) -> bool {
        matches!(self, Self::UnalignedTorus | Self::Skew)
    }

    pub fn has_halo_rows(self) -> bool {
        self == Self::Skew
    }
}

/// What tells one step shader from another, for one rule and board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub design: Design,
    pub depth: u32,
    /// Whether the pass tracks where the board changes, so that the other regions can sleep.
    pub tracked: bool,
    /// Whether the pass starts from an odd generation, if that matters to the rule.
    pub starts_odd: bool,
}

pub fn step(rule: &RuleCode, edges: EdgeMode, variant: Variant) -> String {
    let Variant { design, depth, tracked, starts_odd } = variant;
    let Design { exchange, threads, gates, unrolled_rows } = design;
    let numbers = [("DEPTH", depth), ("THREADS", threads), ("UNROLLED_ROWS", unrolled_rows)];
    let switches = [
        ("TRACKED", tracked),
        ("STARTS_ODD", starts_odd),
        ("DEAD_EDGES", edges == EdgeMode::Dead),
        ("HAS_HALO_COLUMNS", edges.has_halo_columns()),
        ("HAS_HALO_ROWS", edges.has_halo_rows()),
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
        [files!("board", "batch", "join", "sums", "line", "life", "step", "sleep"), exchange]
            .concat();
    let files = repeat_lines(&files, "EACH_TEST", rule.test_count);
    assemble(rule.planes, &own, &repeat_lines(&files, "EACH_ROW_PAIR", unrolled_rows / 2))
}

pub fn halo_columns(planes: u32) -> String {
    assemble(planes, "", files!("board", "join", "halo_columns"))
}

pub fn halo_rows(planes: u32) -> String {
    assemble(planes, "", files!("board", "join", "halo_rows"))
}

/// The two passes of `range.wgsl`. They use gates if `advance_rows` holds that function.
pub fn range(rule: &RuleCode, advance_rows: Option<&str>) -> [String; 2] {
    let passes = match advance_rows {
        Some(code) => [files!("range_counted").into(), code.to_owned() + files!("range_gates")],
        None => [files!("range_prefix"), files!("range_step")].map(String::from),
    };
    let common = files!("board", "batch", "join", "chunk", "range");
    passes.map(|pass| assemble(rule.planes, &rule.source, &[common, &pass].concat()))
}

pub fn graph_step(rule: &RuleCode) -> String {
    assemble(rule.planes, &rule.source, files!("board", "batch", "join", "chunk", "graph_step"))
}

pub fn soup(planes: u32) -> String {
    let choices = constants!(CHOOSE_ALL, CHOOSE_BELOW, CHOOSE_BEFORE);
    assemble(planes, &choices, files!("board", "batch", "piece", "hash", "soup"))
}

pub fn edit(planes: u32) -> String {
    assemble(planes, "", files!("board", "batch", "edit"))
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
