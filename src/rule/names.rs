//! Rules that people know by name.

use crate::error::simplify;

/// Each rule's names, in lower case and without spaces or punctuation, and its canonical spelling.
const NAMED: [(&[&str], &str); 34] = [
    (&["life", "conwayslife", "gameoflife"], "B3/S23"),
    (&["highlife"], "B36/S23"),
    (&["seeds"], "B2/S"),
    (&["daynight", "dayandnight"], "B3678/S34678"),
    (&["lifewithoutdeath"], "B3/S012345678"),
    (&["2x2"], "B36/S125"),
    (&["34life"], "B34/S34"),
    (&["anneal"], "B4678/S35678"),
    (&["coral"], "B3/S45678"),
    (&["diamoeba"], "B35678/S5678"),
    (&["drylife"], "B37/S23"),
    (&["longlife"], "B345/S5"),
    (&["maze"], "B3/S12345"),
    (&["mazectric"], "B3/S1234"),
    (&["morley", "move"], "B368/S245"),
    (&["pedestrianlife"], "B38/S23"),
    (&["replicator"], "B1357/S1357"),
    (&["serviettes", "persianrug"], "B234/S"),
    (&["justfriends"], "B2-a/S12"),
    (&["tlife"], "B3/S2-i34q"),
    (&["briansbrain"], "/2/3"),
    (&["starwars"], "345/2/4"),
    (&["banners"], "2367/3457/5"),
    (&["bloomerang"], "234/34678/24"),
    (&["caterpillars"], "124567/378/4"),
    (&["fireworks"], "2/13/21"),
    (&["frogs"], "12/34/3"),
    (&["lava"], "12345/45678/8"),
    (&["sticks"], "3456/2/6"),
    (&["bosco", "boscosrule", "bugs"], "R5,C0,M1,S34..58,B34..45,NM"),
    (&["bugsmovie"], "R10,C0,M1,S123..212,B123..170,NM"),
    (&["globe"], "R8,C0,M0,S163..223,B74..252,NM"),
    (&["majority"], "R4,C0,M1,S41..81,B41..81,NM"),
    (&["waffle"], "R7,C0,M1,S100..200,B75..170,NM"),
];

pub fn spelling_of(name: &str) -> Option<&'static str> {
    let name = simplify(name);
    NAMED.iter().find(|(names, _)| names.contains(&&*name)).map(|&(_, spelling)| spelling)
}

pub fn all() -> impl Iterator<Item = &'static str> {
    NAMED.iter().flat_map(|(names, _)| names.iter().copied()).chain(["LifeHistory", "WireWorld"])
}

#[test]
fn every_name_stands_for_a_canonical_spelling() {
    for (names, spelling) in NAMED {
        for name in names {
            assert_eq!(name.parse::<super::Rule>().unwrap().to_string(), spelling);
        }
    }
}
