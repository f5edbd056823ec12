use super::{BlockTest, Kind, Rule, Transition};
use proptest::prelude::*;

/// Spellings of every family, not all of them canonical.
pub fn any_spelling() -> impl Strategy<Value = String> {
    const HENSEL: &str = "(1-?[ce])?(2-?[cekain]{1,4})?(3(-?[cekainyqjr]{1,6})?)?(4-?[cekainyqjrtwz]{1,9})?\
        (5-?[cekainyqjr]{1,6})?(6[cekain]{0,3})?(7[ce]{0,2})?8?";
    const STATES: &str = "([2-9]|[1-9][0-9]|1[0-9][0-9]|256)";
    let shapes = [
        "B[0-8]{0,5}/S[0-8]{0,5}|B[0-6]{0,4}/S[0-6]{0,4}H|B[0-4]{0,3}/S[0-4]{0,3}V".into(),
        format!("B0?{HENSEL}/S0?{HENSEL}"),
        "MAP([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})(==)?".into(),
        format!("{HENSEL}/{HENSEL}/{STATES}|[0-4]{{0,3}}/[1-4]{{0,3}}/{STATES}[HV]?"),
        format!("MAP[A-Za-f][A-Za-z0-9+/]{{85}}/{STATES}"),
        format!("R[3-9],C(0|{STATES}),M[01],S[0-9]\\.\\.1[0-9],B[0-9]\\.\\.2[0-4],N[MNC]"),
        format!("R[3-9],C{STATES},S(1?[0-9],|[0-9]-2[0-4],){{1,3}}B(1?[0-9](,2[0-4])?)?(,N[MNC])?"),
        "R[4-9],C[2-5],S[0-9],B[0-9]-1[0-2],N[2+BDX*#HA3LG]|R1,C2,S[0-4],B[1-4],N(W[1-7]{9}|@F[0-9A-F])[HL]?".into(),
        "B2(-?[omp])?4[omp]{0,2}/S3(-?[omp])?H|W(1?[1-9])?[02468]|B[1-8]/S[0-8]{0,3}\\|B3/S2-?[aci]".into(),
        "(Life|B[1-4]/S[0-4]{0,3}[HV]?|B2-a/S1)(History|Super|Investigator)".into(),
        "WireWorld|JvN29|Nobili32|Hutton32".into(),
    ];
    prop::strategy::Union::new(
        shapes.map(|shape: String| prop::string::string_regex(&shape).unwrap()),
    )
}

pub fn block_tests(transition: &Transition) -> &[BlockTest] {
    match transition.kind() {
        Kind::Block(tests) => tests,
        Kind::Range(_) | Kind::Graph(_) => &[],
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(500))]

    #[test]
    fn a_rule_is_read_back_as_it_prints(
        spelling in any_spelling(),
        suffix in "(:([PT][0-9]{1,3},[0-9]{1,3}|T[1-9]0[+-][0-9]{1,2},7|K[1-9]\\*(\\+1)?,5|K3,[1-9]\\*?|[CS][1-9]))?",
    ) {
        let rule: Rule = format!("{spelling}{suffix}").parse().unwrap();
        let again: Rule = rule.to_string().parse().unwrap();
        prop_assert_eq!((again.to_string(), again.grid()), (rule.to_string(), rule.grid()));
        prop_assert_eq!(again.states(), rule.states());
        prop_assert_eq!(rule.transition.definition(), again.transition.definition());
    }
}

#[test]
fn spellings_have_one_canonical_form() {
    for (spellings, canonical) in [
        ("B3a2c3i/S2a2c2 B2c3ai/S2", "B2c3ai/S2"),
        ("23/3 b3s23 S23/B3 B33/S32 B3_S23 B3/23 3/S23 23/B3 s23b3 B3/S23:T0,0", "B3/S23"),
        ("B234", "B234/S"),
        ("B2/S /2 Seeds", "B2/S"),
        ("3/23", "B23/S3"),
        ("34/2h b2s34H", "B2/S34H"),
        ("b2nic/s", "B2cin/S"),
        ("B2ceikn/S12 B2-a_S12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2aceikn3/S", "B23/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("B3cekai/S3cekain", "B3aceik/S3-jqry"),
        ("mapAAD//w== MAPAAD//x", "MAPAAD//w"),
        ("B2/S/C3 g3b2s B2/S/3 /2/G3 Brian'sBrain", "/2/3"),
        ("g4b2s345 S345/B2/C4 345_2_4", "345/2/4"),
        ("5,34,45,34,58 r5b34t45s34t58 r5,c2,m1,s34..58,b34..45,nm", "R5,C0,M1,S34..58,B34..45,NM"),
        ("g4r5b34t45s33t58", "R5,C4,M1,S33..58,B34..45,NM"),
        ("R5,C0,S33-40,41-57,35,B34-45,NM", "R5,C2,S33-57,B34-45"),
        ("R2,C3,S,B7,3,NN", "R2,C3,S,B3,7,NN"),
        ("b3s23super LifeSuper", "LifeSuper"),
        ("highlifehistory", "B36/S23History"),
        ("b2po/s3-mh", "B2op/S3opH"),
        ("life|36/2", "B3/S23|B2/S36"),
        ("w110", "W110"),
        ("jvn29", "JvN29"),
        ("r1,c2,s1,b2,n@5a", "R1,C2,S1,B2,N@5A"),
        ("lifehistory:c40,20", "LifeHistory:C40,20"),
        ("Life:t10 Life:T10, Life:T10+20,10", "B3/S23:T10,10"),
        ("Life:T10+13,5", "B3/S23:T10+3,5"),
        ("Life:T0,30", "B3/S23:T0,30"),
        ("Life:K10,8 Life:K10,8*", "B3/S23:K10,8*"),
        ("Life:K10*-3,8", "B3/S23:K10*+1,8"),
        ("Life:K9*+1,4", "B3/S23:K9*,4"),
        ("Life:s5 Life:S5,5", "B3/S23:S5"),
    ] {
        for spelling in spellings.split(' ') {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
        }
    }
    assert_eq!(" Conway's Life ".parse::<Rule>().unwrap(), Rule::life());
}

#[test]
fn a_map_table_is_not_mirrored() {
    // Only the block whose one live cell is the north-west one.
    let rule: Rule = format!("MAP{}C{}", "A".repeat(42), "A".repeat(43)).parse().unwrap();
    let wanted = super::block::Table::new(|block| block == super::block::bit_at(-1, -1));
    assert_eq!(block_tests(&rule.transition)[0].tables, [wanted; 2]);
}

#[test]
fn a_refusal_names_the_rule_and_the_cause() {
    for (rule, cause) in [
        ("B9/S23", "0 to 8"),
        ("B2/S7H", "0 to 6"),
        ("B1a/S", "no arrangement of 1"),
        ("B2a/S3V", "Moore"),
        ("B3/S1-5", "no range of counts"),
        ("1-5/3/4", "no range of counts"),
        ("r5b45t34s34t58", "backwards"),
        ("B2-a2a/S", "twice"),
        ("", "not built in"),
        ("23", "not built in"),
        ("B3/B2", "not built in"),
        ("Langtons-Loops", "not built in"),
        ("W31", "even number"),
        ("B03/S23Super", "B0"),
        ("B03/S23|B3/S23", "B0"),
        ("B3/S23|/2/3", "same states"),
        ("R2,C2,S1,B2|R2,C2,S1,B2,NN", "same neighbourhood"),
        ("R1,C2,S1,B2,NW111", "9 or 18 hexadecimal digits"),
        ("R51,C2,S1,B2,NG", "1 to 50"),
        ("MAPAAAA", "86 characters"),
        ("23/03/4", "B0"),
        ("/2/257", "2 to 256"),
        ("R501,C0,M1,S1..2,B1..2,NM", "1 to 500"),
        ("R2,C0,M0,S0..25,B1..2,NM", "0 to 24"),
        ("R2,C0,M0,S5..4,B1..2,NM", "backwards"),
        ("R2,C2,S1,B2,NQ", "`NQ` is no neighbourhood"),
        ("R2,C2,B2,S1", "write it as"),
        ("B3/S23:", "grids"),
        ("B3/S23:é", "grids"),
        ("B3/S23:K10*,8*", "only one side"),
        ("B3/S23:T10+1,8+1", "only one side"),
        ("B3/S23:T0,30+1", "finite"),
        ("B3/S23:S5,6", "square"),
    ] {
        let message = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(rule) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_rule_is_refused_on_a_grid_where_it_has_no_meaning() {
    for (rule, cause) in [
        ("R2,C3,S1,B0-3", "B0"),
        ("R2,C3,S1,B0-3:T0,9", "B0"),
        ("R1,C2,S1,B3,NL:T9,8", "triangles"),
        ("R1,C2,S1,B3,NL:K8,8*", "triangles"),
        ("R2,C2,S1,B3:S9", "range 1"),
        ("R5,C2,S1,B3:T9,30", "at least 10"),
    ] {
        let message = rule.parse::<Rule>().unwrap().check_grid().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_last_state_is_one_below_the_count() {
    let rule: Rule = "MAPAAD//w/C256".parse().unwrap();
    assert_eq!(rule.states(), 256);
    let rule: Rule = "/2/3".parse().unwrap();
    assert!(rule.check_state(2).is_ok() && rule.check_state(3).is_err());
}

#[test]
fn dying_cells_change_colour_by_small_steps() {
    let rule: Rule = "/2/256".parse().unwrap();
    for pair in rule.appearance().colours[2..].windows(2) {
        assert!((0..3).all(|part| pair[0][part].abs_diff(pair[1][part]) <= 8), "{pair:?}");
    }
}
