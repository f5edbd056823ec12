//! Naming a soup or an object as Catagolue does: `C1/k_abc17/b3s23`, or a whole address on its site. An
//! address is only parsed, and never fetched.

use crate::error::{Error, Result, quote};
use crate::pattern::Pattern;
use crate::pattern::catagolue::Symmetry;
use crate::rule::Rule;
use percent_encoding::percent_decode_str;

/// A rule as Catagolue spells it, or else in its own spelling.
pub fn rule_name(rule: &Rule) -> String {
    let spelling = rule.to_string();
    let short = match spelling.splitn(3, '/').collect::<Vec<_>>()[..] {
        [survival, birth, states] => format!("g{states}b{birth}s{survival}"),
        _ => spelling.replace('/', "").to_lowercase(),
    };
    let is_same = parse_rule(&short).is_ok_and(|parsed| parsed == *rule);
    if is_same { short } else { spelling }
}

/// Also reads Catagolue's spelling of a Generations rule, such as `g4b2s345`.
fn parse_rule(text: &str) -> Result<Rule> {
    let generations = || {
        let (states, rest) = text.strip_prefix('g')?.split_once('b')?;
        let (birth, survival) = rest.split_once('s')?;
        format!("{survival}/{birth}/{states}").parse().ok()
    };
    generations().map_or_else(|| Rule::find(text), Ok)
}

/// An object's address may have a symmetry after its rule. Catagolue's rules have no slash, but one that a
/// person has typed may, as in `B36/S23`.
fn without_symmetry(text: &str) -> &str {
    let first = text.split('/').next().unwrap_or(text);
    let counts = first.strip_prefix(['b', 'B', 's', 'S']).unwrap_or(first);
    let is_half_a_rule =
        !counts.starts_with(char::is_alphabetic) && !counts.contains(['b', 'B', 's', 'S']);
    if is_half_a_rule || first.starts_with("MAP") { text } else { first }
}

/// The path of an address on Catagolue's site.
fn path_on_the_site(text: &str) -> Option<&str> {
    let address = text.split_once("://").map_or(text, |(_, address)| address);
    let (host, path) = address.split_once('/')?;
    host.starts_with("catagolue.").then(|| path.split(['?', '#']).next().unwrap_or(path))
}

/// Whether the text starts as the name of a soup or as an address does. It may still be malformed.
pub fn is_catagolue_name(text: &str) -> bool {
    let has_a_symmetry = |(first, _): (&str, _)| first.parse::<Symmetry>().is_ok();
    path_on_the_site(text).is_some() || text.split_once('/').is_some_and(has_a_symmetry)
}

pub fn read(text: &str) -> Result<Pattern> {
    let path = match path_on_the_site(text) {
        Some(path) => percent_decode_str(path.trim_end_matches('/')).decode_utf8_lossy(),
        None => format!("hashsoup/{text}").into(),
    };
    let unknown = || {
        Error::bad_input(format_args!(
            "{} names no soup or object; a soup is SYMMETRY/NAME/RULE, such as C1/k_abc17/b3s23",
            quote(text)
        ))
    };
    let (kind, rest) = path.split_once('/').ok_or_else(unknown)?;
    let (first, rest) = rest.split_once('/').ok_or_else(unknown)?;
    match kind {
        "object" => Pattern::from_apgcode(first, &parse_rule(without_symmetry(rest))?),
        "hashsoup" => {
            let (name, rule) = rest.split_once('/').ok_or_else(unknown)?;
            let (symmetry, rule): (Symmetry, _) = (first.parse()?, parse_rule(rule)?);
            let mut soup = symmetry.soup(name)?;
            soup.description.name = Some(format!("{symmetry}/{name}/{}", rule_name(&rule)));
            soup.with_rule(rule)
        }
        _ => Err(unknown()),
    }
}

#[test]
fn names_and_addresses_give_their_cells_and_rule() {
    let symmetry: Symmetry = "D2_+1".parse().unwrap();
    for (rule, short) in [
        ("Life", "b3s23"),
        ("B2-a/S12", "b2-as12"),
        ("345/2/4", "g4b2s345"),
        ("B2/S34H", "b2s34h"),
        ("Bosco", "r5,c0,m1,s34..58,b34..45,nm"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        assert_eq!(rule_name(&rule), short);
        let name = format!("D2_+1/k_a1/{short}");
        let address = format!("https://catagolue.hatsya.com/hashsoup/D2_%2B1/k_a1/{short}/?a#b");
        for text in [name, address] {
            let soup = Pattern::named(&text).unwrap();
            assert!(soup.has_the_cells_of(&symmetry.soup("k_a1").unwrap()) && *soup.rule() == rule);
        }
    }
    for rule in ["b36s23", "b36s23/C1", "b36s23/C6", "b36s23/D4_%2B1/", "B36/S23"] {
        let glider =
            Pattern::named(&format!("catagolue.hatsya.com/object/xq4_153/{rule}")).unwrap();
        assert_eq!((glider.population(), glider.rule().to_string()), (5, "B36/S23".into()));
    }
    for (on_a_gpu, usual) in [("G1", "C1"), ("G2_4", "C2_4"), ("H4_+2", "D4_+2")] {
        let soup = |symmetry| Pattern::named(&format!("{symmetry}/k_a1/b3s23")).unwrap();
        assert_eq!(soup(on_a_gpu), soup(usual));
    }
    for text in ["C1/k_a1", "C1/k_a1/b9", "https://catagolue.hatsya.com/census/b3s23/C1"] {
        assert!(Pattern::named(text).is_err(), "{text}");
    }
}
