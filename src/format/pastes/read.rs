//! Reading the commands that say what is pasted, how and when.

use super::origin;
use super::pieces::{Cells, Pieces};
use crate::format::script::{POSITIONS, Words, script_words};
use crate::pattern::Description;
use crate::pattern::pastes::{OR, Paste, Times};
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;

/// The later pastes have a limit of their own, in the same measure as the pieces'. With the costs below, no generation
/// takes long, and a script that is written back is within the limits on reading and on words.
const MAX_LATER_WORK: u128 = 1 << 22;
const WORK_OF_A_LATER_PASTE: u128 = 640;
const WORK_OF_A_LATER_CELL: u128 = 16;
const WORK_OF_A_TIME: u128 = 64;
/// The names of the modes, by their numbers.
const MODES: [&str; 16] = [
    "ZERO", "AND", "0010", "X", "0100", "Y", "XOR", "OR", "NOR", "XNOR", "NOTY", "1011", "NOTX",
    "1101", "NAND", "ONE",
];

pub struct Pastes {
    pub all: Vec<Paste>,
    /// The indices of the words that have done their work.
    pub words: Vec<usize>,
}

struct Reader<'a> {
    words: Words<'a>,
    pieces: Pieces<'a>,
    /// The waits that each name stands for.
    recipes: FxHashMap<&'a str, Vec<u128>>,
    origin: Point,
    /// The pattern's generation, from which the script's count.
    now: u128,
    may_paste_now: bool,
    mode: u8,
    /// There are none after a `PASTET` that could not be read.
    times: Option<Times>,
    step: [i64; 2],
    later_work_left: u128,
}

pub fn pastes(description: &Description, outline: Option<Rect>, may_paste_now: bool) -> Pastes {
    let Description { comments, rule, generation, .. } = description;
    let mut reader = Reader {
        words: Words::new(&script_words(comments), comments),
        pieces: Pieces::new(rule, comments),
        recipes: FxHashMap::default(),
        origin: origin(comments, outline),
        now: *generation,
        may_paste_now,
        mode: OR,
        times: Some(Times::At(vec![*generation])),
        step: [0; 2],
        later_work_left: MAX_LATER_WORK,
    };
    let (mut all, mut of_pastes, mut of_settings) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_failed = false;
    while let Some(command) = reader.words.word() {
        let start = reader.words.index - 1;
        if command != "PASTE" {
            if reader.obey(command).is_some() {
                of_settings.extend(start..reader.words.index);
            }
        } else if let Some(pastes) = reader.paste() {
            all.extend(pastes);
            of_pastes.extend(start..reader.words.index);
        } else {
            has_failed = true;
        }
    }
    // A paste that stays in the script would mean something else without the commands before it.
    let mut words = if has_failed { of_pastes } else { [of_pastes, of_settings].concat() };
    words.sort_unstable();
    Pastes { all, words }
}

fn mode_named(word: &str) -> Option<u8> {
    let name = match word {
        "COPY" => "X",
        "DIFF" => "0100",
        name => name,
    };
    MODES
        .iter()
        .position(|&known| known == name)
        .map(|number| number as u8)
        .or(word.parse().ok().filter(|&number| number < 16))
}

impl Reader<'_> {
    fn obey(&mut self, command: &str) -> Option<()> {
        match command {
            "PASTEMODE" => self.mode = self.words.take(mode_named)?,
            "PASTEDELTA" => self.step = [self.distance()?, self.distance()?],
            "PASTET" => self.times = self.read_times(),
            "RLE" => self.pieces.define(&mut self.words)?,
            "RECIPE" => {
                let (name, waits) = (self.words.word()?, self.waits()?);
                self.recipes.insert(name, waits);
            }
            _ => return None,
        }
        Some(())
    }

    fn distance(&mut self) -> Option<i64> {
        self.words.number(POSITIONS).map(|cells| cells as i64)
    }

    fn wait(&mut self) -> Option<u128> {
        self.words.number(0.0..=1e15).map(|generations| generations as u128)
    }

    /// Reads numbers, and the names of recipes.
    fn waits(&mut self) -> Option<Vec<u128>> {
        let mut waits = Vec::new();
        loop {
            if let Some(wait) = self.wait() {
                waits.push(wait);
            } else if let Some(recipe) = self.words.take(|name| self.recipes.get(name)) {
                self.pieces.spend(recipe.len() as u128)?;
                waits.extend(recipe);
            } else {
                return self.words.number(f64::MIN..=f64::MAX).is_none().then_some(waits);
            }
        }
    }

    /// Reads `EVERY period [first [last]]`, or else a first time and the waits for the others.
    fn read_times(&mut self) -> Option<Times> {
        if self.words.skip("EVERY") {
            let period = self.wait().filter(|&period| period > 0)?;
            let first = self.now.checked_add(self.wait().unwrap_or(0))?;
            let last = self.wait().map_or(u128::MAX, |last| self.now.saturating_add(last));
            return Some(Times::Every { first, period, last, step: [0; 2] });
        }
        let (mut time, mut times) = (self.now, self.waits().filter(|waits| !waits.is_empty())?);
        for wait in &mut times {
            time = time.checked_add(*wait)?;
            *wait = time;
        }
        Some(Times::At(times))
    }

    /// Reads a piece. After `XT` or `YT`, each pair of a distance and a wait gives one more paste of it.
    fn paste(&mut self) -> Option<Vec<Paste>> {
        let cells = self.pieces.read(&mut self.words)?;
        let (mut place, mut pastes) = (self.origin, vec![self.placed(&cells, self.origin)?]);
        let is_along_x = self.words.skip("XT");
        if is_along_x || self.words.skip("YT") {
            while let Some(distance) = self.distance() {
                let [dx, dy] = if is_along_x { [distance, 0] } else { [0, distance] };
                place = Point::new(place.x + dx, place.y + dy).within_limit().ok()?;
                let time = self.times.as_ref()?.first_from(0)?.checked_add(self.wait()?)?;
                self.times = Some(Times::At(vec![time]));
                pastes.push(self.placed(&cells, place)?);
            }
        }
        let is_due =
            |paste: &Paste| self.may_paste_now || paste.times.first_after(self.now).is_some();
        pastes.iter().any(is_due).then_some(pastes)
    }

    fn placed(&mut self, cells: &Cells, Point { x, y }: Point) -> Option<Paste> {
        self.pieces.spend(cells.len() as u128)?;
        let place = |&(cell, state): &(Point, u8)| {
            Some((Point::new(x + cell.x, y + cell.y).within_limit().ok()?, state))
        };
        let cells: Cells = cells.iter().map(place).collect::<Option<_>>()?;
        let bounds = Rect::around(cells.iter().map(|&(cell, _)| cell)).filter(|_| self.mode != OR);
        let touched = bounds.map_or(cells.len() as u128, Rect::area);
        match self.times.as_ref()? {
            Times::At(times) if times[..] == [self.now] => self.pieces.spend(touched)?,
            times => {
                let listed = if let Times::At(times) = times { times.len() as u128 } else { 1 };
                let work = WORK_OF_A_LATER_PASTE
                    + WORK_OF_A_TIME * listed
                    + WORK_OF_A_LATER_CELL * touched;
                self.later_work_left = self.later_work_left.checked_sub(work)?;
            }
        }
        let mut times = self.times.clone()?;
        if let Times::Every { step, .. } = &mut times {
            *step = self.step;
        }
        Some(Paste { cells, mode: self.mode, times })
    }
}
