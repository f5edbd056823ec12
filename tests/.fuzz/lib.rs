//! What the fuzz targets share. `docs/formats.md` says how to run them.

use cellwright::internal::{Input, encode};
use cellwright::{ErrorKind, Pattern, Rule};

/// A small macrocell file may rightly hold gigabytes of cells, and would only slow the search.
const MAX_TILES: usize = 64;

/// Any bytes are refused with a plain message, or give a pattern that survives being saved.
pub fn check(bytes: &[u8]) {
    match Input::new(bytes).and_then(|input| input.into_pattern_within(MAX_TILES)) {
        Ok(pattern) => {
            check_pattern(&pattern, ["a.rle", "a.mc", "a.cwb"][bytes.len() % 3]);
            check_without_the_rule(
                &pattern,
                ["a.cells", "a.lif", "a.csv", "a.json"][bytes.len() % 4],
            );
        }
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::BadInput | ErrorKind::TooLarge));
            assert_plain(&error.to_string());
        }
    }
}

fn check_pattern(pattern: &Pattern, file_name: &str) {
    pattern.comments().chain(pattern.name()).chain(pattern.author()).for_each(assert_plain);
    let again = Pattern::read(&encode(pattern, file_name).unwrap()[..]).unwrap();
    assert_eq!(again.rule().to_string(), pattern.rule().to_string());
    assert_eq!(again.generation(), pattern.generation());
    assert_eq!(encode_cells(&again), encode_cells(pattern));
}

/// A format that holds no rule gives as many cells back, and no comment turns into a rule.
fn check_without_the_rule(pattern: &Pattern, file_name: &str) {
    if pattern.rule().states() > 2 || pattern.bounds().is_some_and(|bounds| bounds.area() > 1 << 12)
    {
        return;
    }
    let pattern = pattern.clone().with_rule(Rule::life()).unwrap();
    let again = Pattern::read(&encode(&pattern, file_name).unwrap()[..]).unwrap();
    assert_eq!((again.population(), again.rule()), (pattern.population(), pattern.rule()));
}

/// The last lines of RLE hold the cells, and the bounds say where they are.
fn encode_cells(pattern: &Pattern) -> (Option<cellwright::Rect>, String) {
    let text = String::from_utf8(encode(pattern, "a.rle").unwrap()).unwrap();
    (pattern.bounds(), text.lines().filter(|line| !line.starts_with('#')).collect())
}

fn assert_plain(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() || c == '\u{202e}'), "{text:?}");
}
