//! The part of a LifeViewer script that sets the view and the pace.
//!
//! A script is the words between `[[` and `]]` in a pattern's comments. Unknown commands are skipped,
//! and so is a known one whose values make no sense. `LOOP OFF` and `STOP OFF` undo an earlier one.

use super::Speed;
use std::ops::RangeInclusive;
use std::time::Duration;

const MOST_LABELS: usize = 1000;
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
        let words = script_words(comments);
        for (index, word) in words.iter().enumerate() {
            let values = &words[index + 1..];
            let number = |range: RangeInclusive<f64>| number(values.first(), range);
            let count = || number(1.0..=1e15).map(|count| count as u128);
            match *word {
                "LOOP" => script.loop_after = count(),
                "STOP" => script.stop_after = count(),
                "LABEL" if script.labels.len() < MOST_LABELS => script.labels.extend(label(values)),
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
}

/// Splits the scripts into words. A quoted text is one word, which keeps its opening quote.
fn script_words(comments: &[String]) -> Vec<&str> {
    let (mut words, mut is_inside) = (Vec::new(), false);
    for line in comments {
        let mut rest = line.trim_start();
        while !rest.is_empty() {
            let (word, after) = match rest.strip_prefix('"').filter(|_| is_inside) {
                Some(text) => {
                    text.find('"').map_or((rest, ""), |end| (&rest[..=end], &text[end + 1..]))
                }
                None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            };
            match word {
                "[[" | "]]" => is_inside = word == "[[",
                _ => words.extend(is_inside.then_some(word)),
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
