//! The commands of a LifeViewer script that add cells to its pattern.
//!
//! A `PASTE` that has been carried out is taken out of the comments, so that a saved file does not do it again. One
//! that is due at a later generation, that cannot be read, or that is past the limit stays there, and gives a warning.

use super::Input;
use super::script::{POSITIONS, Words, moved_to_outline, script_words};
use crate::error::Result;
use crate::pattern::tile::Edit;
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;

/// The cells that all pastes of a script may read and write together.
const MAX_WORK: u128 = 1 << 22;
/// Reading a piece of RLE counts as this many.
const WORK_OF_READING: u128 = 256;
/// The bits of a mode's number say what becomes of a cell that lives in neither, only on the board, only in the paste,
/// and in both, from the highest down.
const MODES: [&str; 16] = [
    "ZERO", "AND", "0010", "X", "0100", "Y", "XOR", "OR", "NOR", "XNOR", "NOTY", "1011", "NOTX",
    "1101", "NAND", "ONE",
];
const OR: usize = 7;
/// What each turn makes of x and y: the factors of the new x, and those of the new y.
const TURNS: [(&str, [i64; 4]); 8] = [
    ("IDENTITY", [1, 0, 0, 1]),
    ("FLIP", [-1, 0, 0, -1]),
    ("FLIPX", [-1, 0, 0, 1]),
    ("FLIPY", [1, 0, 0, -1]),
    ("SWAPXY", [0, 1, 1, 0]),
    ("SWAPXYFLIP", [0, -1, -1, 0]),
    ("RCW", [0, -1, 1, 0]),
    ("RCCW", [0, 1, -1, 0]),
];

type Cells = Vec<(Point, u8)>;

impl Pattern {
    /// What to tell the user, if its script has a `PASTE` that was not carried out.
    pub fn paste_warning(&self) -> Option<&'static str> {
        self.description.paste_warning()
    }
}

impl Description {
    /// Whether its script has a `PASTE`, and it is at the generation for which that was written.
    pub fn has_pastes(&self) -> bool {
        let is_paste = |place: &super::script::WordPlace| place.text_in(&self.comments) == "PASTE";
        self.generation == 0
            && self.comments.iter().any(|comment| comment.contains("PASTE"))
            && script_words(&self.comments).iter().any(is_paste)
    }

    pub fn paste_warning(&self) -> Option<&'static str> {
        self.has_pastes().then_some(
            "a PASTE of the script is passed over, since it is for a later generation, random, faulty or too large",
        )
    }
}

struct Paster<'a> {
    pattern: &'a Pattern,
    named: FxHashMap<&'a str, Cells>,
    changes: FxHashMap<Point, u8>,
    work_left: u128,
}

/// Carries out the pastes of the pattern's script.
pub fn with_pastes(pattern: Pattern) -> Result<Pattern> {
    if !pattern.description.has_pastes() {
        return Ok(pattern);
    }
    let (comments, outline) = (&pattern.description.comments, pattern.outline());
    let places = script_words(comments);
    let mut origin = outline.map_or([0, 0], |outline| [outline.x, outline.y]);
    let mut words = Words::new(&places, comments);
    while let Some(word) = words.word() {
        if let Some(axis) = ["XOFFSET", "YOFFSET"].iter().position(|&name| name == word) {
            origin[axis] -= words.number(-1e9..=1e9).unwrap_or(0.0) as i64;
        }
    }
    let mut paster = Paster {
        pattern: &pattern,
        named: Default::default(),
        changes: Default::default(),
        work_left: MAX_WORK,
    };
    let (mut mode, mut is_now, mut done) = (OR, true, Vec::new());
    words.index = 0;
    while let Some(word) = words.word() {
        let start = words.index - 1;
        match word {
            "PASTEMODE" => mode = words.take(mode_named).unwrap_or(mode),
            "PASTET" => {
                is_now = words.number(0.0..=0.0).is_some() && words.number(POSITIONS).is_none()
            }
            "RLE" => {
                if let Some((name, cells)) = words.word().zip(paster.read(&mut words)) {
                    paster.named.insert(name, cells);
                }
            }
            "PASTE" if is_now => {
                let cells =
                    paster.read(&mut words).filter(|_| !words.skip("XT") && !words.skip("YT"));
                if cells.and_then(|cells| paster.paste(&cells, origin, mode)).is_some() {
                    done.extend(&places[start..words.index]);
                }
            }
            _ => {}
        }
    }
    let changed = |wanted: fn(u8) -> bool| {
        let cells = paster.changes.iter().filter(|&(_, &state)| wanted(state));
        Pattern::from_states(cells.map(|(&cell, &state)| (cell, state.max(1))))
    };
    let pasted = pattern
        .without(&changed(|state| state == 0)?)?
        .edited(Edit::Draw, &changed(|state| state != 0)?)?;
    let mut description = pattern.description.clone();
    for place in done.into_iter().rev() {
        description.comments[place.line].replace_range(place.bytes.clone(), "");
    }
    description.comments.retain(|comment| !comment.split_whitespace().eq(["[[", "]]"]));
    let mut pasted = pasted.described(description);
    pasted.stated = outline;
    if let Some(to) = pasted.outline() {
        let from = outline.unwrap_or(Rect::new(0, 0, 0, 0));
        pasted.description.comments = moved_to_outline(&pasted.description.comments, from, to);
    }
    Ok(pasted)
}

fn mode_named(word: &str) -> Option<usize> {
    let name = match word {
        "COPY" => "X",
        "DIFF" => "0100",
        name => name,
    };
    MODES
        .iter()
        .position(|&known| known == name)
        .or(word.parse().ok().filter(|&number| number < 16))
}

impl<'a> Paster<'a> {
    fn spend(&mut self, work: u128) -> Option<()> {
        self.work_left.checked_sub(work).map(|left| self.work_left = left)
    }

    /// Reads a name or some RLE, perhaps with `[n]` for its nth generation, and then perhaps a place and a turn.
    fn read(&mut self, words: &mut Words<'a>) -> Option<Cells> {
        let is_more_rle =
            |word: &&str| word.contains(['b', 'o', '$', '.', '!']) && word.parse::<f64>().is_err();
        let mut text = words.word()?.to_owned();
        while !text.contains(['!', '[']) && !self.named.contains_key(text.as_str()) {
            let Some(more) = words.take(|word| Some(word).filter(is_more_rle)) else { break };
            text += more;
        }
        let (source, age) =
            text.strip_suffix(']').and_then(|it| it.split_once('[')).unwrap_or((&text, "0"));
        let mut cells = match self.named.get(source) {
            Some(cells) => cells.clone(),
            None => self.cells_in(source)?,
        };
        self.spend(WORK_OF_READING + cells.len() as u128)?;
        let [x, y] = [(); 2].map(|()| words.number(-1e9..=1e9).unwrap_or(0.0) as i64);
        let turn = words.take(|word| TURNS.into_iter().find(|&(name, _)| name == word));
        let (_, [xx, xy, yx, yy]) = turn.unwrap_or(TURNS[0]);
        for (cell, _) in &mut cells {
            *cell = Point::new(x + xx * cell.x + xy * cell.y, y + yx * cell.x + yy * cell.y)
                .within_limit()
                .ok()?;
        }
        (0..age.parse().ok()?).try_fold(cells, |cells, generation| self.advanced(cells, generation))
    }

    fn cells_in(&mut self, rle: &str) -> Option<Cells> {
        const MAX_TILES: usize = 256;
        self.spend(WORK_OF_READING)?;
        // A word such as RANDCELLS or a misspelt name is no RLE, though its letters could be states.
        let is_rle =
            rle.contains(['$', '!']) || rle.bytes().all(|byte| b"0123456789bo".contains(&byte));
        let text = format!("x = 0, y = 0, rule = //{}\n{rle}", self.pattern.rule().states());
        let read = Input::new(text.as_bytes())
            .ok()
            .filter(|_| is_rle)?
            .into_pattern_within(MAX_TILES)
            .ok()?;
        self.spend(read.population())?;
        Some(read.cells_with_states().collect())
    }

    /// The engines stand above the formats, so this steps cell by cell.
    fn advanced(&mut self, cells: Cells, generation: u32) -> Option<Cells> {
        let rule: &Rule = self.pattern.rule();
        let range = u64::from(rule.transition().range());
        let side = u128::from(2 * range + 1);
        self.spend(WORK_OF_READING + cells.len() as u128 * side.pow(4) / 4)?;
        let states: FxHashMap<_, _> = cells.into_iter().collect();
        let mut next = FxHashMap::default();
        for cell in states.keys().flat_map(|&cell| Rect::of_cell(cell).grown(range).cells()) {
            let state_at =
                |dx, dy| states.get(&Point::new(cell.x + dx, cell.y + dy)).copied().unwrap_or(0);
            next.entry(cell)
                .or_insert_with(|| rule.transition().next_state(cell, generation.into(), state_at));
        }
        Some(next.into_iter().filter(|&(_, state)| state != 0).collect())
    }

    fn paste(&mut self, cells: &Cells, [x, y]: [i64; 2], mode: usize) -> Option<()> {
        let place = |&(cell, state): &(Point, u8)| {
            Some((Point::new(x + cell.x, y + cell.y).within_limit().ok()?, state))
        };
        let cells: FxHashMap<_, _> = cells.iter().map(place).collect::<Option<_>>()?;
        let Some(bounds) = Rect::around(cells.keys().copied()).filter(|_| mode != OR) else {
            self.changes.extend(cells);
            return Some(());
        };
        self.spend(bounds.area())?;
        for cell in bounds.cells() {
            let own = cells.get(&cell).copied().unwrap_or(0);
            let under =
                self.changes.get(&cell).copied().unwrap_or_else(|| self.pattern.state(cell));
            let lives = mode & 8 >> (2 * usize::from(own != 0) + usize::from(under != 0)) != 0;
            let state = if lives {
                [own, under].into_iter().find(|&state| state != 0).unwrap_or(1)
            } else {
                0
            };
            if state != under {
                self.changes.insert(cell, state);
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Pattern {
        text.parse().unwrap()
    }

    #[test]
    fn pastes_change_the_cells_once_wherever_the_script_stands() {
        for (script, wanted) in [
            ("PASTE 2o! 1 2", "3o2$b2o!"),
            ("RLE bar 3o PASTE bar 4 0 RCW PASTE bar[1] 6 1", "3obo2bo$4bo2bo$4bo2bo!"),
            ("PASTEMODE XOR PASTE 3o$ o! 1 0", "o2bo$bo!"),
            ("PASTEMODE COPY PASTE obo!", "obo!"),
            ("PASTEMODE 8 PASTE o3bo! XOFFSET -1", "o2b2o!"),
        ] {
            for text in
                [format!("#C [[ {script} ]]\n3o!"), format!("x = 3, y = 1\n3o!\n[[ {script} ]]")]
            {
                let pattern = read(&text);
                assert!(
                    pattern.has_the_cells_of(&read(wanted)),
                    "{text}: {}",
                    pattern.to_rle().unwrap()
                );
                assert!(read(&pattern.to_rle().unwrap()).has_the_cells_of(&pattern), "{text}");
                assert_eq!(pattern.description.paste_warning(), None, "{text}");
            }
        }
    }

    #[test]
    fn a_paste_that_cannot_be_made_now_changes_nothing_and_warns() {
        for script in [
            "PASTET 5 PASTE o! 5 5",
            "PASTET EVERY 4 PASTE o! 5 5",
            "PASTE glider 1 1",
            "PASTE RANDCELLS 4 4",
            "PASTE b2o$2o$bo![999999999]",
            "PASTE 2o$2o![999999999]",
            "PASTEMODE ONE PASTE o99999$99999bo!",
            "PASTE 999999999o!",
        ] {
            let pattern = read(&format!("#C [[ {script} ]]\n3o!"));
            assert!(
                pattern.population() == 3 && pattern.description.paste_warning().is_some(),
                "{script}"
            );
        }
        assert_eq!(read("#CXRLE Gen=9\n#C [[ PASTE o! 5 5 ]]\n3o!").population(), 3);
    }
}
