//! The part of a LifeViewer script that sets the view and the pace.
//!
//! A script is the words between `[[` and `]]` in a pattern's comments. Unknown commands are skipped,
//! and so is a known one whose values make no sense. `LOOP OFF` and `STOP OFF` undo an earlier one.

use super::Speed;
use crate::Rect;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

const MAX_LABELS: usize = 1000;
const LONGEST_LABEL: usize = 200;
const POSITIONS: RangeInclusive<f64> = -1e15..=1e15;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The points that a cell takes on the screen.
    pub zoom: Option<f64>,
    /// How far right and down the middle of the view is from the pattern's.
    pub offset: [Option<f64>; 2],
    pub speed: Option<Speed>,
    pub stride: Option<u128>,
    /// After this many generations the run starts again.
    pub loop_after: Option<u128>,
    pub stop_after: Option<u128>,
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The cell under the middle of the text, counted from the pattern's top-left one.
    pub position: [f64; 2],
    /// The zoom at which the text has its usual size.
    pub zoom: f64,
    pub text: String,
}

impl Script {
    pub fn in_comments(comments: &[String]) -> Self {
        let (mut script, mut is_at_the_start) = (Self::default(), true);
        let places = script_words(comments);
        let words: Vec<_> = places.iter().map(|place| place.text_in(comments)).collect();
        for (index, word) in words.iter().enumerate() {
            let values = &words[index + 1..];
            let number = |range: RangeInclusive<f64>| number(values.first(), range);
            let count = || number(1.0..=1e15).map(|count| count as u128);
            match *word {
                "LOOP" => script.loop_after = count(),
                "STOP" => script.stop_after = count(),
                "LABEL" if script.labels.len() < MAX_LABELS => script.labels.extend(label(values)),
                // These begin later stages of a camera's flight, whose settings do not hold at the start.
                "T" | "PAUSE" | "POI" => is_at_the_start &= number(0.0..=0.0).is_some(),
                _ if !is_at_the_start => {}
                "ZOOM" | "Z" => script.zoom = zoom(values.first()).or(script.zoom),
                "X" => script.offset[0] = number(POSITIONS).or(script.offset[0]),
                "Y" => script.offset[1] = number(POSITIONS).or(script.offset[1]),
                "STEP" => script.stride = count().or(script.stride),
                "GPS" => {
                    let interval =
                        number(0.01..=1e6).map(|rate| Duration::from_secs_f64(rate.recip()));
                    script.speed = interval.map(Speed::every).or(script.speed);
                }
                _ => {}
            }
        }
        script
    }

    pub fn moves_the_camera(&self) -> bool {
        self.zoom.is_some() || self.offset != [None; 2]
    }
}

/// Rewrites a script whose positions count from one outline, so that they name the same cells when they count from
/// another. A file's outline follows its live cells, so each edit and each generation may change it.
pub fn moved_to_outline(comments: &[String], from: Rect, to: Rect) -> Vec<String> {
    let corner_shift = [from.x - to.x, from.y - to.y];
    let middle_shift = [from.middle().x - to.middle().x, from.middle().y - to.middle().y];
    let (places, mut moved) = (script_words(comments), comments.to_vec());
    let word = |index: Option<usize>| Some(places.get(index?)?.text_in(comments));
    // Going backwards leaves the earlier words of a line in their places.
    for (index, place) in places.iter().enumerate().rev() {
        let shift = match [word(index.checked_sub(2)), word(index.checked_sub(1))] {
            [_, Some("X")] => middle_shift[0],
            [_, Some("Y")] => middle_shift[1],
            [_, Some("LABEL")] => corner_shift[0],
            [Some("LABEL"), _] => corner_shift[1],
            _ => 0,
        };
        if let Some(value) = number(Some(&place.text_in(comments)), POSITIONS)
            && shift != 0
        {
            let text = (value + shift as f64).to_string();
            moved[place.line].replace_range(place.bytes.clone(), &text);
        }
    }
    // A view that has no X or no Y is centred on the old outline along that axis.
    let script = Script::in_comments(comments);
    if let Some(first) = places.first().filter(|_| script.moves_the_camera()) {
        for axis in [1, 0] {
            if script.offset[axis].is_none() && middle_shift[axis] != 0 {
                let command = format!("{} {} ", ["X", "Y"][axis], middle_shift[axis]);
                moved[first.line].insert_str(first.bytes.start, &command);
            }
        }
    }
    moved
}

/// Where a word stands in the comments.
struct WordPlace {
    line: usize,
    bytes: Range<usize>,
}

impl WordPlace {
    fn text_in<'a>(&self, comments: &'a [String]) -> &'a str {
        &comments[self.line][self.bytes.clone()]
    }
}

/// Splits the scripts into words. A quoted text is one word, which keeps its opening quote.
fn script_words(comments: &[String]) -> Vec<WordPlace> {
    let (mut words, mut is_inside) = (Vec::new(), false);
    for (line, comment) in comments.iter().enumerate() {
        let mut rest = comment.trim_start();
        while !rest.is_empty() {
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

fn number(word: Option<&&str>, range: RangeInclusive<f64>) -> Option<f64> {
    word?.parse().ok().filter(|number| range.contains(number))
}

/// Reads a zoom, in which -4 means a quarter.
fn zoom(word: Option<&&str>) -> Option<f64> {
    number(word, 1e-6..=1e3).or_else(|| number(word, -1e6..=-1.0).map(|zoom| -zoom.recip()))
}

/// Reads `X Y ZOOM "text"`, in which `FIXED` may come before the text.
fn label(values: &[&str]) -> Option<Label> {
    let position = [number(values.first(), POSITIONS)?, number(values.get(1), POSITIONS)?];
    let text = values.iter().skip(3).take(2).find(|&&word| word != "FIXED")?.strip_prefix('"')?;
    let text = format!("{text:.LONGEST_LABEL$}").replace("\\n", "\n");
    Some(Label { position, zoom: zoom(values.get(2))?, text })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(text: &str) -> Script {
        Script::in_comments(&text.lines().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn a_script_may_span_lines_and_has_only_the_start_of_a_flight() {
        let read = script(
            "A 6\" STEP 9 outside counts for nothing.\n[[ THEME 6 Z -4 X -3.5\nGPS 5 STEP 46 LOOP 92 ]] Y 7\n\
             [[ LABEL 3 -2 8 FIXED \"the ]] X 1\\neater\" T 50 ZOOM 9 Y 4 STOP 60 ]]",
        );
        let label = Label { position: [3.0, -2.0], zoom: 8.0, text: "the ]] X 1\neater".into() };
        let wanted = Script {
            zoom: Some(0.25),
            offset: [Some(-3.5), None],
            speed: Some(Speed::every(Duration::from_millis(200))),
            stride: Some(46),
            loop_after: Some(92),
            stop_after: Some(60),
            labels: vec![label],
        };
        assert_eq!(read, wanted);
    }

    #[test]
    fn senseless_values_are_skipped() {
        let text =
            "[[ ZOOM 0 X NaN Y 1e99 GPS 0 GPS -1 STEP inf LOOP OFF STOP 0 LABEL 1 2 \"é LABEL";
        assert_eq!(script(text), Script::default());
    }
}
