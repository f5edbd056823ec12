//! The boards, rules and settings that property tests draw from.

use cellwright::internal::{Design, MAX_DEPTH, Tuning};
use proptest::prelude::*;

/// Tiny sides, and those around a texel, a workgroup's share or a slab, are where faults hide.
pub fn sizes() -> impl Strategy<Value = (u64, u64)> {
    let near =
        |unit: u64, most: u64| (1..=most, 0..=18_u64).prop_map(move |(n, off)| n * unit + off - 9);
    prop_oneof![
        (1..20_u64, 1..20_u64),
        (1..600_u64, 1..300_u64),
        (near(128, 4), 1..70_u64),
        ((1..5_u64).prop_map(|texels| 128 * texels), 1..70_u64),
        (near(30 * 128, 3), 1..50_u64),
        (near(496, 3), prop_oneof![1..20_u64, near(256, 2)]),
    ]
}

pub fn tunings() -> impl Strategy<Value = Tuning> {
    use proptest::option::of;
    // Each combination is another shader to compile, so only the full depth varies in every way.
    let designs = Design::with_subgroups_of(None);
    let variant = prop_oneof![
        (1..MAX_DEPTH).prop_map(|depth| (Some(depth), 5 * depth as usize, depth % 3 == 0)),
        (of(Just(MAX_DEPTH)), prop_oneof![Just(0), Just(2)], any::<bool>())
    ];
    (variant, of(8..40_u32), of(16..64_u32)).prop_map(
        move |((depth, design, never_sleep), strip_rows, texture_side)| Tuning {
            depth,
            strip_rows,
            kernel: Some(designs[design % designs.len()]),
            texture_side,
            never_sleep,
            ..Tuning::default()
        },
    )
}

/// One of each kind of rule of range 1, all of them lively. The first `MAP` has no symmetry, and the
/// second is its own mirror image from left to right only.
pub const BLOCK_RULES: [&str; 18] = [
    "B3/S23",
    "B2/S34H",
    "B13/S012V",
    "B2-a/S12",
    "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
    "MAPDo1Xo9bA8Mh0Xw7bq3Zt6LmPw92KkYd+Jr4Ue5VnCi/sGx1HaNfQyE0TzR8OjlWgBv7uS3cIpM6D9+h4FoZ2kA",
    "MAPWlqlpQ",
    "B017/S1",
    "B0123478/S01234678",
    "/2/3",
    "345/2/4",
    "2-a3/34ce/7",
    "23/36/256",
    "LifeHistory",
    "WireWorld",
    "B2o3m/S2-p4H",
    "B3/S23|B2-a/S12",
    "B2/S34HHistory",
];

/// One of each kind of rule that runs from a decision graph.
pub const GRAPH_RULES: [&str; 5] =
    ["LifeSuper", "B2/S34HSuper", "B2-a/S12Investigator", "Hutton32", crate::support::EMBERS];

/// Those, and random rule files.
pub fn graph_rules() -> impl Strategy<Value = String> {
    let drawn = crate::drawn_table::drawn_tables().prop_map(|table| format!("{table:?}"));
    prop_oneof![prop::sample::select(&GRAPH_RULES[..]).prop_map(String::from), drawn]
}

/// Wide rules with each of the rarer neighbourhoods, with negative weights, with weighted states, with B0, and
/// two that alternate. The last two are on triangles.
pub const SHAPED_RULES: [&str; 19] = [
    "R3,C2,S6-10,B7-9,N2",
    "R4,C2,S3-6,B4-5,N+",
    "R2,C3,S2-4,B3-4,NB",
    "R3,C2,S6-10,B7-9,ND",
    "R3,C2,S2-4,B3-4,NX",
    "R2,C2,S3-6,B4-5,N*",
    "R3,C2,S5-9,B6-8,N#",
    "R2,C2,S4-7,B5-6,NH",
    "R3,C5,S3-6,B3-5,NA",
    "R4,C2,S2-4,B3-4,N3",
    "R2,C2,S15-30,B18-26,NG",
    "R2,C2,S2-4,B3-4,N@C3A91E",
    "R1,C2,S1-6,B3-5,NW1A3527B14",
    "R1,C4,S20-90,B30-70,NW0102030405860708A0,1F36",
    "R2,C2,S2-3,11,B0-4,NN",
    "R2,C2,S8-24,B0-12,19-24",
    "R2,C2,S5-9,B7-8|R2,C2,S3-6,B4",
    "R2,C2,S8-14,B10-13,NL",
    "R1,C3,S2-5,B3-4,NW120301021L",
];

/// Random tables and numbers of states.
pub fn drawn_block_rules() -> impl Strategy<Value = String> {
    const LETTERS: &str = "2-?[cekain]{1,3}3(-?[cekainyqjr]{1,4})?(4[cekainyqjrtwz]{1,6})?(5[cekainyqjr]{1,4})?(6[cekain]{1,3})?(7[ce])?";
    let shapes = format!(
        "B0?{LETTERS}/S{LETTERS}|MAP([A-Za-z0-9+/]{{86}}|[A-Za-z0-9+/]{{22}})|[2-5]{{0,3}}/[23][3-8]?/([3-9]|1?[1-9][0-9])"
    );
    prop::string::string_regex(&shapes).unwrap()
}

/// A rule of Larger than Life whose thresholds lie around a soup's counts, and its range.
pub fn wide_rules(ranges: impl Strategy<Value = u64>) -> impl Strategy<Value = (String, u64)> {
    let shapes = prop::sample::select(&[('M', 4.0_f64), ('N', 2.0), ('C', 3.1)][..]);
    let states = prop::sample::select(&[0, 0, 3, 20][..]);
    (ranges, shapes, states, 0..2, 0.2..0.35_f64).prop_map(
        |(range, (shape, area), states, middle, share)| {
            let at =
                |part: f64| (area * (range as f64 + 0.5).powi(2) * share * part).max(1.0) as u64;
            let (survival, birth) = ((at(0.9), at(1.6)), (at(1.0), at(1.3)));
            let counts = format!("S{}..{},B{}..{}", survival.0, survival.1, birth.0, birth.1);
            (format!("R{range},C{states},M{middle},{counts},N{shape}"), range)
        },
    )
}

/// Every kind of finite grid. The last two are for range 1 only.
pub const GRIDS: [&str; 11] = [
    ":PW,H",
    ":TW,H",
    ":TW+7,H",
    ":TW,H-3",
    ":TW-131,H",
    ":KW*,H",
    ":KW,H*",
    ":KW*+1,H",
    ":KW,H*+1",
    ":CW,H",
    ":SS",
];

/// Fills in the sides of one of the [`GRIDS`].
pub fn suffix(grid: &str, (width, height): (u64, u64)) -> String {
    let side = (width * height).isqrt();
    let grid = grid.replace("SS", &format!("S{side}"));
    grid.replace('W', &width.to_string()).replace('H', &height.to_string())
}
