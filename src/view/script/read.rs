//! Reading the commands of a script. One that is unknown, or whose values make no sense, is passed over.

use super::{Label, Script, Waypoint};
use crate::format::script::{MAX_WORDS, POSITIONS, Words, script_words};
use crate::view::Theme::{self, Dark, Ember, Light, Ocean, Paper};
use crate::view::theme::colour_named;

const MAX_WAYPOINTS: usize = 1000;
const MAX_LABELS: usize = 1000;
const LONGEST_TEXT: usize = 200;
const MAX_PASSED_OVER: usize = 40;
const LONGEST_PAUSE: f64 = 3600.0;

/// LifeViewer's themes in the order of their numbers, each with the nearest of ours, and whether it has trails.
const THEMES: [(&str, Theme, bool); 20] = [
    ("Mono", Dark, false),
    ("Blues", Ocean, true),
    ("Fire", Ember, true),
    ("Poison", Ocean, true),
    ("Yellow", Ocean, true),
    ("Gray", Dark, true),
    ("Inverse", Light, false),
    ("Day", Light, true),
    ("Occupied", Dark, true),
    ("Red", Ember, true),
    ("LifeHistory", Dark, true),
    ("Generations", Ember, true),
    ("Golly", Dark, false),
    ("MCell", Ember, false),
    ("Catagolue", Paper, true),
    ("Caterer", Dark, false),
    ("Life32", Light, false),
    ("Margolus", Ocean, true),
    ("PCA", Dark, true),
    ("Book", Paper, true),
];
/// The names of LifeHistory's states.
const STATES: [&str; 7] = ["OFF", "ON", "HISTORY", "MARK1", "MARKOFF", "MARK2", "KILL"];

struct Reader<'a> {
    words: Words<'a>,
    script: Script,
    label_size: f64,
    /// Whether the camera's commands now describe a point of interest, which only a key would go to.
    is_in_a_point_of_interest: bool,
}

impl Script {
    pub fn in_comments(comments: &[String]) -> Self {
        let places = script_words(comments);
        let words = Words::new(&places, comments);
        let mut reader = Reader {
            words,
            script: Self::default(),
            label_size: 18.0,
            is_in_a_point_of_interest: false,
        };
        while let Some(word) = reader.words.word() {
            let is_a_command = word.starts_with(|c: char| c.is_ascii_uppercase())
                && word.len() <= 24
                && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
            if reader.obey(word).is_none() && is_a_command {
                reader.pass_over(word);
            }
        }
        if places.len() >= MAX_WORDS {
            reader.pass_over("all after 100,000 words");
        }
        reader.script
    }
}

impl Reader<'_> {
    fn pass_over(&mut self, command: &str) {
        let listed = &mut self.script.passed_over;
        if listed.len() < MAX_PASSED_OVER && !listed.iter().any(|known| known == command) {
            listed.push(command.into());
        }
    }

    fn waypoint(&mut self) -> &mut Waypoint {
        self.script.waypoints.last_mut().expect("a script always has a waypoint")
    }

    fn count(&mut self) -> Option<u128> {
        self.words.number(1.0..=1e15).map(|count| count as u128)
    }

    fn count_or_off(&mut self) -> Option<Option<u128>> {
        if self.words.skip("OFF") { Some(None) } else { self.count().map(Some) }
    }

    /// Reads a zoom, in which -4 means a quarter.
    fn zoom(&mut self) -> Option<f64> {
        self.words
            .number(1e-6..=1e3)
            .or_else(|| self.words.number(-1e6..=-1.0).map(|zoom| -zoom.recip()))
    }

    fn text(&mut self) -> Option<String> {
        self.words.take(|word| word.strip_prefix('"')).map(shown_text)
    }

    fn obey(&mut self, command: &str) -> Option<()> {
        match command {
            "LOOP" => self.script.loop_after = self.count_or_off()?,
            "STOP" => self.script.stop_after = self.count_or_off()?,
            "AUTOSTART" => self.script.starts_running = !self.words.skip("OFF"),
            "T" | "PAUSE" => self.begin_a_waypoint(command == "T")?,
            "POI" => {
                self.is_in_a_point_of_interest = true;
                return None;
            }
            "TRACK" | "TRACKLOOP" => {
                let period =
                    if command == "TRACK" { self.script.loop_after } else { Some(self.count()?) };
                let [x, y] = [self.words.number(-2.0..=2.0)?, self.words.number(-2.0..=2.0)?];
                (self.script.track, self.script.loop_after) = (Some([x, y, x, y]), period);
            }
            "TRACKBOX" => {
                let mut speed = || self.words.number(-2.0..=2.0);
                self.script.track = Some([speed()?, speed()?, speed()?, speed()?]);
            }
            "XOFFSET" | "YOFFSET" => {
                let (axis, offset) =
                    (usize::from(command == "YOFFSET"), self.words.number(-1e9..=1e9)?.trunc());
                self.script.offset[axis] += offset;
                self.script.labels.iter_mut().for_each(|label| label.position[axis] -= offset);
            }
            "GRIDMAJOR" => self.script.bold_every = Some(self.words.number(0.0..=16.0)? as u8),
            "COLOR" | "COLOUR" => self.change_a_colour()?,
            "LABEL" => self.add_a_label()?,
            "LABELSIZE" => {
                (self.label_size, _) = (self.words.number(4.0..=128.0)?, self.words.skip("FIXED"))
            }
            // The reader of the file has dealt with these, and has left only a `PASTE` that it could not make.
            "RLE" | "PASTEMODE" | "RANDSEED" | "RANDFILL" => _ = self.words.word(),
            // Each of these only turns off something that is not there, or is part of another command.
            "NOGRAPH" | "SUPPRESS" | "NOREPORT" | "NOPERFWARNING" | "NOTHROTTLE" | "OFF"
            | "FIXED" => {}
            _ => {
                return self
                    .obey_for_the_waypoint(command)
                    .or_else(|| self.obey_for_a_viewer(command));
            }
        }
        Some(())
    }

    fn begin_a_waypoint(&mut self, is_at_a_generation: bool) -> Option<()> {
        let mut next = Waypoint { seconds: 0.0, text: String::new(), ..self.waypoint().clone() };
        match is_at_a_generation {
            true => next.age = self.words.number(next.age as f64..=1e15)? as u128,
            false => next.seconds = self.words.number(0.0..=LONGEST_PAUSE)?,
        }
        self.is_in_a_point_of_interest = false;
        if next.age > 0 || next.seconds > 0.0 {
            (self.script.waypoints.len() < MAX_WAYPOINTS)
                .then(|| self.script.waypoints.push(next))?;
        }
        Some(())
    }

    fn obey_for_the_waypoint(&mut self, command: &str) -> Option<()> {
        let mut waypoint = self.waypoint().clone();
        match command {
            "X" | "Y" => {
                waypoint.position[usize::from(command == "Y")] =
                    Some(self.words.number(POSITIONS)?);
                waypoint.fits &= self.script.waypoints.len() == 1;
            }
            "ZOOM" | "Z" => {
                waypoint.zoom = Some(self.zoom()?);
                waypoint.fits &= self.script.waypoints.len() == 1;
            }
            "ANGLE" => waypoint.angle = self.words.number(0.0..=360.0)?,
            "AUTOFIT" => waypoint.fits = !self.words.skip("OFF"),
            "LINEAR" | "BEZIER" => {
                let parts = self.words.take(|word| match word {
                    "X" => Some(0..1),
                    "Y" => Some(1..2),
                    "ZOOM" | "Z" => Some(2..3),
                    _ => (word == "ALL").then_some(0..3),
                });
                waypoint.is_linear[parts?].fill(command == "LINEAR");
            }
            "GPS" => waypoint.steps_per_second = Some(self.words.number(0.01..=1e6)?),
            "STEP" => waypoint.stride = Some(self.count()?),
            "GRID" => waypoint.grid = Some(!self.words.skip("OFF")),
            "THEME" if self.words.skip("CUSTOM") => {}
            "THEME" => {
                let (_, theme, has_trails) = self.words.take(|word| {
                    let named =
                        THEMES.iter().position(|(name, ..)| name.eq_ignore_ascii_case(word));
                    THEMES.get(named.or(word.parse().ok())?).copied()
                })?;
                waypoint.theme = Some((theme, has_trails));
            }
            _ => waypoint.text = shown_text(command.strip_prefix('"')?),
        }
        if !self.is_in_a_point_of_interest {
            *self.waypoint() = waypoint;
        }
        Some(())
    }

    fn obey_for_a_viewer(&mut self, command: &str) -> Option<()> {
        let mut embedding = self.script.embedding.clone();
        let mut length = || self.words.number(64.0..=4096.0).map(Some);
        match command {
            "WIDTH" => embedding.size[0] = length()?,
            "HEIGHT" => embedding.size[1] = length()?,
            "POPUPWIDTH" => embedding.popup_size[0] = length()?,
            "POPUPHEIGHT" => embedding.popup_size[1] = length()?,
            "TITLE" => embedding.title = Some(self.text()?),
            "THUMBNAIL" => embedding.is_a_thumbnail = !self.words.skip("OFF"),
            "THUMBLAUNCH" => embedding.launches_a_popup = !self.words.skip("OFF"),
            "THUMBSIZE" => embedding.thumbnail_divisor = Some(self.words.number(2.0..=4.0)?),
            "NOGUI" => embedding.has_no_controls = true,
            "NOSTEPBACK" => embedding.has_no_step_back = true,
            "VIEWONLY" => embedding.is_view_only = true,
            _ => return None,
        }
        self.script.embedding = embedding;
        Some(())
    }

    /// Reads what is coloured, and then three numbers, a name or digits.
    fn change_a_colour(&mut self) -> Option<()> {
        let part = self.words.word()?;
        let colour = self.words.take(colour_named).or_else(|| {
            let mut part = || self.words.number(0.0..=255.0).map(|part| part as u8);
            Some([part()?, part()?, part()?])
        })?;
        let changes = &mut self.script.changes;
        let slot = match part {
            "BACKGROUND" => Some(&mut changes.states[0]),
            "ALIVE" => Some(&mut changes.states[1]),
            "DEAD" => Some(&mut changes.trail),
            "GRID" => Some(&mut changes.grid),
            "GRIDMAJOR" => Some(&mut changes.bold_grid),
            "BOUNDED" | "BOUNDARY" => Some(&mut changes.outside),
            _ => {
                let state = STATES.iter().position(|name| name.eq_ignore_ascii_case(part));
                state.or(part.parse().ok()).and_then(|state| changes.states.get_mut(state))
            }
        };
        match slot {
            Some(slot) => *slot = Some(colour),
            None => self.pass_over(&format!("COLOR {part:.24}")),
        }
        Some(())
    }

    /// Reads `X Y ZOOM "text"`, in which `FIXED` may come before the text.
    fn add_a_label(&mut self) -> Option<()> {
        let [x, y, zoom] =
            [self.words.number(POSITIONS)?, self.words.number(POSITIONS)?, self.zoom()?];
        self.words.skip("FIXED");
        let position = [x - self.script.offset[0], y - self.script.offset[1]];
        let label = Label { position, zoom, size: self.label_size, text: self.text()? };
        (self.script.labels.len() < MAX_LABELS).then(|| self.script.labels.push(label))
    }
}

fn shown_text(text: &str) -> String {
    format!("{text:.LONGEST_TEXT$}").replace("\\n", "\n")
}
