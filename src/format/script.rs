//! The words of a LifeViewer script, which are those between `[[` and `]]` in a pattern's comments.
//! `pastes` obeys the commands that change the cells, and `view/script` the others.

use crate::space::Rect;
use std::ops::{Range, RangeInclusive};

/// The rest of a longer script is not read.
pub const MAX_WORDS: usize = 100_000;
pub const POSITIONS: RangeInclusive<f64> = -1e15..=1e15;

/// Where a word stands in the comments.
pub struct WordPlace {
    pub line: usize,
    pub bytes: Range<usize>,
}

impl WordPlace {
    pub fn text_in<'a>(&self, comments: &'a [String]) -> &'a str {
        &comments[self.line][self.bytes.clone()]
    }
}

/// Splits the scripts into words. A quoted text is one word, which keeps its opening quote.
pub fn script_words(comments: &[String]) -> Vec<WordPlace> {
    let (mut words, mut is_inside) = (Vec::new(), false);
    for (line, comment) in comments.iter().enumerate() {
        let mut rest = comment.trim_start();
        while !rest.is_empty() && words.len() < MAX_WORDS {
            let (word, after) = match rest.strip_prefix('"').filter(|_| is_inside) {
                Some(text) => {
                    text.find('"').map_or((rest, ""), |end| (&rest[..=end], &text[end + 1..]))
                }
                None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            };
            let start = comment.len() - rest.len();
            match word {
                "[[" | "]]" => is_inside = word == "[[",
                _ if is_inside => words.push(WordPlace { line, bytes: start..start + word.len() }),
                _ => {}
            }
            rest = after.trim_start();
        }
    }
    words
}

/// Reads a script from its start to its end.
pub struct Words<'a> {
    all: Vec<&'a str>,
    /// The index of the next word.
    pub index: usize,
}

impl<'a> Words<'a> {
    pub fn new(places: &[WordPlace], comments: &'a [String]) -> Self {
        Self { all: places.iter().map(|place| place.text_in(comments)).collect(), index: 0 }
    }

    /// Takes the next word if `read` makes something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        read(self.all.get(self.index)?).inspect(|_| self.index += 1)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.take(Some)
    }

    pub fn skip(&mut self, wanted: &str) -> bool {
        self.take(|word| (word == wanted).then_some(())).is_some()
    }

    pub fn number(&mut self, range: RangeInclusive<f64>) -> Option<f64> {
        self.take(|word| number(word).filter(|number| range.contains(number)))
    }
}

/// A number may be a fraction, such as `-1/4`.
fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}

/// Rewrites a script whose positions count from one outline, so that they name the same cells when they count from
/// another. A file's outline follows its live cells, so each edit and each generation may change it.
pub fn moved_to_outline(comments: &[String], from: Rect, to: Rect) -> Vec<String> {
    let corner_shift = [from.x - to.x, from.y - to.y];
    let middle_shift = [from.middle().x - to.middle().x, from.middle().y - to.middle().y];
    let (places, mut moved) = (script_words(comments), comments.to_vec());
    let words = Words::new(&places, comments).all;
    let word = |index: Option<usize>| words.get(index?).copied();
    // Going backwards leaves the earlier words of a line in their places.
    for (index, place) in places.iter().enumerate().rev() {
        let shift = match [word(index.checked_sub(2)), word(index.checked_sub(1))] {
            [_, Some("X")] => middle_shift[0],
            [_, Some("Y")] => middle_shift[1],
            [_, Some("LABEL")] => corner_shift[0],
            [Some("LABEL"), _] => corner_shift[1],
            _ => 0,
        };
        if let Some(value) = number(words[index]).filter(|it| POSITIONS.contains(it) && shift != 0)
        {
            moved[place.line]
                .replace_range(place.bytes.clone(), &(value + shift as f64).to_string());
        }
    }
    // A view that starts with no X or no Y is centred on the old outline along that axis.
    let is_at_the_start =
        |pair: &&[&str]| !["T", "PAUSE", "POI"].contains(&pair[0]) || pair[1] == "0";
    let starts_with = |name| {
        words
            .windows(2)
            .take_while(is_at_the_start)
            .any(|it| it[0] == name && number(it[1]).is_some())
    };
    if words.iter().any(|word| ["ZOOM", "Z", "X", "Y"].contains(word)) {
        for (axis, name) in [(1, "Y"), (0, "X")] {
            if !starts_with(name) && middle_shift[axis] != 0 {
                moved[places[0].line]
                    .insert_str(places[0].bytes.start, &format!("{name} {} ", middle_shift[axis]));
            }
        }
    }
    moved
}
