//! The soups that `RANDOMIZE` and `RANDCELLS` ask for. They are our own, so a seed gives other cells than in LifeViewer.
//! Without a seed it is 0, since a run that starts again or resumes must find the same cells in its file.

use super::remove_words;
use crate::error::Result;
use crate::format::script::{Words, script_words};
use crate::pattern::Pattern;
use crate::pattern::soup::Soup;
use crate::space::{Grid, Size};

pub fn side(words: &mut Words) -> Option<u64> {
    words.number(1.0..=4096.0).map(|side| side as u64)
}

/// What a script says of its soups.
pub struct Settings {
    density: f64,
    pub seed: u64,
    sides: [u64; 2],
    /// The indices of the words that said so, and of each `RANDOMIZE`.
    words: Vec<usize>,
    randomize_words: Vec<usize>,
}

impl Settings {
    pub fn in_comments(comments: &[String]) -> Self {
        let mut own = Self {
            density: 0.5,
            seed: 0,
            sides: [64; 2],
            randomize_words: Vec::new(),
            words: Vec::new(),
        };
        let mut words = Words::new(&script_words(comments), comments);
        while let Some(command) = words.word() {
            let start = words.index - 1;
            if own.obey(command, &mut words).is_some() {
                own.words.extend(start..words.index);
            }
        }
        own
    }

    fn obey(&mut self, command: &str, words: &mut Words) -> Option<()> {
        match command {
            "RANDOMIZE" | "RANDOMIZE2" => self.randomize_words.push(words.index - 1),
            "RANDWIDTH" => self.sides[0] = side(words)?,
            "RANDHEIGHT" => self.sides[1] = side(words)?,
            "RANDFILL" => self.density = words.number(1.0..=100.0)? / 100.0,
            "RANDSEED" => self.seed = crc32fast::hash(words.word()?.as_bytes()).into(),
            _ => return None,
        }
        Some(())
    }

    /// A soup that is centred on the origin.
    pub fn soup(&self, [width, height]: [u64; 2]) -> Result<Pattern> {
        let soup = Soup::with_density(self.density)?.seeded(self.seed);
        let soup = soup.within(Size::new(width, height)?).place(Grid::PLANE)?;
        let mut cells = Pattern::collect(|sink| soup.stream(sink).map(|()| Default::default()))?;
        cells.stated = Some(soup.rect);
        Ok(cells)
    }
}

/// Obeys `RANDOMIZE`. A single cell only holds the soup's place, but more are somebody's pattern, which must not be lost.
/// The command leaves the script either way, or it would act on a saved board that has died.
pub fn randomized(mut pattern: Pattern, is_at_the_start: bool) -> Result<Pattern> {
    let settings = Settings::in_comments(&pattern.description.comments);
    if settings.randomize_words.is_empty() {
        return Ok(pattern);
    }
    // `RANDCELLS` still needs the seed and the density.
    let keeps_the_settings = pattern.description.has_the_command("RANDCELLS");
    let used = if keeps_the_settings { &settings.randomize_words } else { &settings.words };
    remove_words(&mut pattern.description.comments, used);
    if !is_at_the_start || pattern.population() > 1 {
        return Ok(pattern);
    }
    let board = pattern.rule().grid().sides();
    let sides = [0, 1].map(|axis| settings.sides[axis].min(board[axis].unwrap_or(u64::MAX)));
    Ok(settings.soup(sides)?.described(pattern.description))
}
