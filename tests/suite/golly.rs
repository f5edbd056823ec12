//! Golly continues what is saved here, and gets the same cells.

use crate::drawn_table::drawn_tables;
use crate::needs::Need;
use crate::strategies::{BLOCK_RULES, GRIDS, drawn_block_rules, suffix, wide_rules};
use crate::support::{for_all, running, scatter, setup};
use cellwright::{EngineKind, Pattern, Rect};
use proptest::sample::select;
use std::process::Command;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!([Need::Program("bgolly")] =>
        golly_agrees_on_every_family_and_grid,
        golly_agrees_on_drawn_rules_and_their_spelling,
        golly_agrees_on_wide_rules,
        golly_agrees_on_tables_and_von_neumanns_rules,
    )
}

/// Golly's RLE output drops the position.
fn shape(pattern: &Pattern) -> Vec<(i64, i64, u8)> {
    let Rect { x, y, .. } = pattern.bounds().unwrap_or(Rect::new(0, 0, 0, 0));
    let mut cells: Vec<_> =
        pattern.cells().map(|cell| (cell.x - x, cell.y - y, pattern.state(cell))).collect();
    cells.sort_unstable();
    cells
}

fn algorithm(rule: &str, states: u16) -> &'static str {
    match rule.as_bytes() {
        [b'R', ..] => "Larger than Life",
        [b'J' | b'N' | b'H', ..] => "JvN",
        [b'W', b'0'..=b'9', ..] => "QuickLife",
        [b'L' | b'W' | b'@', ..] => "RuleLoader",
        _ if states > 2 => "Generations",
        _ => "QuickLife",
    }
}

/// The file is saved at an odd generation, which matters under B0.
fn golly_resumes(rule: &str) {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.rle", "theirs.rle"].map(|name| folder.path().join(name));
    let mut simulation = setup(&running(EngineKind::Reference, rule)).start_empty().unwrap();
    simulation.advance(1).unwrap();
    scatter(&mut simulation, Rect::new(-20, -20, 40, 40), 0.45, 3);
    simulation.save(&ours).unwrap();
    simulation.advance(6).unwrap();

    let algorithm = algorithm(rule, simulation.rule().states());
    // Golly before version 5 does not read the table in the pattern's file.
    std::fs::write(folder.path().join("Drawn.rule"), rule).unwrap();
    let rules =
        if rule.starts_with('@') { folder.path() } else { "/usr/share/golly/Rules".as_ref() };
    let rules = format!("{}/", rules.display());
    let flags = ["-q", "-q", "-m", "7", "-s", &rules, "-a", algorithm, "-o"];
    let golly = Command::new("bgolly").args(flags).args([&theirs, &ours]).output().unwrap();
    assert!(golly.status.success(), "{rule}: {}", String::from_utf8_lossy(&golly.stderr));
    let text = std::fs::read_to_string(&theirs).unwrap();
    assert!(text.contains(&format!("rule = {}\n", simulation.rule())), "{rule} in {text:.200}");
    assert!(
        shape(&simulation.to_pattern().unwrap()) == shape(&Pattern::open(theirs).unwrap()),
        "{rule}"
    );
}

fn golly_agrees_on_every_family_and_grid() {
    let infinite = ["", ":T0,H", ":PW,0"];
    // Debian's Golly is too old for the last three rules.
    for (index, &rule) in BLOCK_RULES[..BLOCK_RULES.len() - 3].iter().enumerate() {
        // The rule with no symmetry shows any fault of a grid, so the others take turns.
        let grids = GRIDS.into_iter().chain(infinite).enumerate();
        for (_, grid) in grids.filter(|(turn, _)| rule.len() > 80 || turn % 3 == index % 3) {
            golly_resumes(&(rule.to_owned() + &suffix(grid, (24, 18))));
        }
    }
}

fn golly_agrees_on_drawn_rules_and_their_spelling() {
    for_all(60, drawn_block_rules(), |rule| golly_resumes(&(rule + ":T40,40")));
}

fn golly_agrees_on_wide_rules() {
    for_all(
        24,
        (wide_rules(1..7_u64), select(&[":P40,31", ":T40,31", ":T12,12"][..])),
        |((rule, _), grid)| {
            golly_resumes(&(rule + grid));
        },
    );
    golly_resumes("R2,C0,M1,S5..9,B6..7,NM");
    golly_resumes("R2,C3,M0,S5..9,B0..7,NN:P40,31");
}

fn golly_agrees_on_tables_and_von_neumanns_rules() {
    for_all(60, drawn_tables(), |table| golly_resumes(&format!("{table:?}")));
    ["JvN29", "Nobili32", "Hutton32", "W110"].into_iter().for_each(golly_resumes);
}
