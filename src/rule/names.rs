//! The names by which people know rules and their states.

use super::{Kind, Rule};
use crate::error::{Result, simplify};

/// Each rule's names, the usual one first, and its canonical spelling.
const NAMED: [(&[&str], &str); 41] = [
    (&["Life", "Conway's Life", "Game of Life"], "B3/S23"),
    (&["HighLife"], "B36/S23"),
    (&["Seeds"], "B2/S"),
    (&["Day & Night", "Day and Night"], "B3678/S34678"),
    (&["Life without Death"], "B3/S012345678"),
    (&["2x2"], "B36/S125"),
    (&["34 Life"], "B34/S34"),
    (&["Anneal"], "B4678/S35678"),
    (&["Coral"], "B3/S45678"),
    (&["Diamoeba"], "B35678/S5678"),
    (&["DryLife"], "B37/S23"),
    (&["Long Life"], "B345/S5"),
    (&["Maze"], "B3/S12345"),
    (&["Mazectric"], "B3/S1234"),
    (&["Morley", "Move"], "B368/S245"),
    (&["Pedestrian Life"], "B38/S23"),
    (&["Replicator"], "B1357/S1357"),
    (&["Serviettes", "Persian Rug"], "B234/S"),
    (&["Just Friends"], "B2-a/S12"),
    (&["tlife"], "B3/S2-i34q"),
    (&["Brian's Brain"], "/2/3"),
    (&["Star Wars"], "345/2/4"),
    (&["Banners"], "2367/3457/5"),
    (&["Bloomerang"], "234/34678/24"),
    (&["Caterpillars"], "124567/378/4"),
    (&["Fireworks"], "2/13/21"),
    (&["Frogs"], "12/34/3"),
    (&["Lava"], "12345/45678/8"),
    (&["Sticks"], "3456/2/6"),
    (&["Bosco", "Bosco's Rule", "Bugs"], "R5,C0,M1,S34..58,B34..45,NM"),
    (&["Bugsmovie"], "R10,C0,M1,S123..212,B123..170,NM"),
    (&["Globe"], "R8,C0,M0,S163..223,B74..252,NM"),
    (&["Majority"], "R4,C0,M1,S41..81,B41..81,NM"),
    (&["Waffle"], "R7,C0,M1,S100..200,B75..170,NM"),
    (&["LifeHistory"], "LifeHistory"),
    (&["LifeSuper"], "LifeSuper"),
    (&["LifeInvestigator"], "LifeInvestigator"),
    (&["JvN29"], "JvN29"),
    (&["Nobili32"], "Nobili32"),
    (&["Hutton32"], "Hutton32"),
    (&["WireWorld"], "WireWorld"),
];

/// Names that LifeViewer reads differently, or that only it knows. Golly reads no such name, so a file that has
/// one was written for LifeViewer, unless a rule file goes with it.
const LIFEVIEWER_NAMES: [(&str, &str); 4] = [
    ("bugs", "B3567/S15678"),
    ("majority", "B45678/S5678"),
    ("faders", "2/2/25"),
    ("history", "LifeHistory"),
];

/// Letter case, spaces and punctuation in the name do not matter.
pub fn spelling_of(name: &str) -> Option<&'static str> {
    let name = simplify(name);
    let is_named = |names: &[&str]| names.iter().any(|known| simplify(known) == name);
    NAMED.iter().find(|(names, _)| is_named(names)).map(|&(_, spelling)| spelling)
}

pub fn all() -> impl Iterator<Item = &'static str> {
    NAMED.iter().flat_map(|(names, _)| names.iter().copied())
}

/// Spells out one of LifeViewer's names, which may have a suffix such as `History`.
fn as_in_lifeviewer(name: &str) -> Option<String> {
    let name = simplify(name);
    LIFEVIEWER_NAMES.into_iter().find_map(|(known, spelling)| {
        let suffix = name.strip_prefix(known)?;
        ["", "history", "super", "investigator"]
            .contains(&suffix)
            .then(|| format!("{spelling}{suffix}"))
    })
}

impl Rule {
    /// Parses a rule that a pattern file gives.
    pub(crate) fn parse_in_file(text: &str) -> Result<Self> {
        let (rules, grid) = text.split_at(text.find(':').unwrap_or(text.len()));
        let spell = |rule: &str| as_in_lifeviewer(rule).unwrap_or_else(|| rule.into());
        (rules.split('|').map(spell).collect::<Vec<_>>().join("|") + grid).parse()
    }

    #[cfg(any(test, feature = "panels"))]
    pub(crate) fn common_name(&self) -> Option<&'static str> {
        let named = NAMED.iter().find(|(_, spelling)| *spelling == self.transition.name);
        named.map(|(names, _)| names[0])
    }

    /// Whether `name`, which was parsed to this rule, is one that Golly would look for a rule file by.
    pub(crate) fn is_a_nickname(&self, name: &str) -> bool {
        let is_known_to_golly =
            self.transition.suffix.is_some() || matches!(self.transition.kind(), Kind::Graph(_));
        // A word such as `Mapmakers` happens to be `MAP` and six digits of base 64.
        let is_a_word = self.transition.name.starts_with("MAP") && !name.starts_with("MAP");
        is_a_word
            || as_in_lifeviewer(name).is_some()
            || spelling_of(name).is_some() && !is_known_to_golly
    }

    #[cfg(any(test, feature = "app"))]
    pub(crate) fn state_name(&self, state: u8) -> String {
        match (self.transition.appearance.state_names.get(usize::from(state)), state) {
            (Some(name), _) => name.clone(),
            (None, 0) => "dead".into(),
            (None, 1) => "alive".into(),
            _ if self.states() == 3 => "dying".into(),
            _ => format!("dying {}", state - 1),
        }
    }

    /// The states of the cells that only record that they have once been alive.
    #[cfg(any(test, feature = "app"))]
    pub(crate) fn history_states(&self) -> &'static [u8] {
        match self.transition.suffix {
            Some(super::transition::Suffix::History) => &[2],
            Some(super::transition::Suffix::Super) => &[2, 10, 12],
            Some(super::transition::Suffix::Investigator) | None => &[],
        }
    }
}

#[test]
fn every_name_stands_for_a_canonical_spelling_that_shows_the_usual_name() {
    for (names, spelling) in NAMED {
        for name in names {
            let rule: Rule = name.parse().unwrap();
            assert_eq!((rule.to_string(), rule.common_name()), (spelling.into(), Some(names[0])));
        }
    }
}

#[test]
fn states_have_names_and_only_hexagonal_rules_are_drawn_so() {
    let rule = |text: &str| text.parse::<Rule>().unwrap();
    assert_eq!([1, 2, 3].map(|it| rule("345/2/4").state_name(it)), ["alive", "dying 1", "dying 2"]);
    assert_eq!(["LifeHistory", "WireWorld"].map(|it| rule(it).history_states()), [&[2][..], &[]]);
    let rules = ["B2/S34H", "34/2/5H", "Life", "B2/S013V", "B/S", "Bosco", "LifeHistory"];
    assert_eq!(
        rules.map(|it| rule(it).tiling() == super::Tiling::Hexagonal),
        [true, true, false, false, false, false, false]
    );
}
