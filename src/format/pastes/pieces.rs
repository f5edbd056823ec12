//! Reading the cells that follow `PASTE` or `RLE`, within a limit on the work.

use super::soup;
use crate::format::Input;
use crate::format::script::{POSITIONS, Words};
use crate::rule::Rule;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;

/// The cells that all pastes of a script may read and write together.
const MAX_WORK: u128 = 1 << 22;
/// Reading a piece of RLE counts as this many.
const WORK_OF_READING: u128 = 256;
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

pub type Cells = Vec<(Point, u8)>;

pub struct Pieces<'a> {
    rule: &'a Rule,
    named: FxHashMap<&'a str, Cells>,
    soups: soup::Settings,
    work_left: u128,
}

impl<'a> Pieces<'a> {
    pub fn new(rule: &'a Rule, comments: &[String]) -> Self {
        let soups = soup::Settings::in_comments(comments);
        Self { rule, named: FxHashMap::default(), soups, work_left: MAX_WORK }
    }

    pub fn spend(&mut self, work: u128) -> Option<()> {
        self.work_left.checked_sub(work).map(|left| self.work_left = left)
    }

    /// Reads a name, and the piece that it is to stand for.
    pub fn define(&mut self, words: &mut Words<'a>) -> Option<()> {
        let (name, cells) = (words.word()?, self.read(words)?);
        self.named.insert(name, cells);
        Some(())
    }

    /// Reads some cells, and then perhaps a place and a turn.
    pub fn read(&mut self, words: &mut Words<'a>) -> Option<Cells> {
        let (mut cells, age) =
            if words.skip("RANDCELLS") { (self.soup(words)?, 0) } else { self.written(words)? };
        self.spend(WORK_OF_READING + cells.len() as u128)?;
        let [x, y] = [(); 2].map(|()| words.number(f64::MIN..=f64::MAX).unwrap_or(0.0));
        let [x, y] = [x, y].map(|at| POSITIONS.contains(&at).then_some(at as i64));
        let turn = words.take(|word| TURNS.into_iter().find(|&(name, _)| name == word));
        let (_, [xx, xy, yx, yy]) = turn.unwrap_or(TURNS[0]);
        for (cell, _) in &mut cells {
            *cell = Point::new(x? + xx * cell.x + xy * cell.y, y? + yx * cell.x + yy * cell.y)
                .within_limit()
                .ok()?;
        }
        (0..age).try_fold(cells, |cells, generation| self.advanced(cells, generation))
    }

    fn soup(&mut self, words: &mut Words) -> Option<Cells> {
        let [width, height] = [soup::side(words)?, soup::side(words)?];
        self.spend((width * height).into())?;
        self.soups.seed += 1;
        let soup = self.soups.soup([width, height]).ok()?;
        let Rect { x, y, .. } = soup.outline()?;
        Some(soup.cells().map(|cell| (Point::new(cell.x - x, cell.y - y), 1)).collect())
    }

    /// Reads a name or some RLE, and the n of any `[n]` that asks for its nth generation.
    fn written(&mut self, words: &mut Words<'a>) -> Option<(Cells, u32)> {
        let is_more_rle =
            |word: &&str| word.contains(['b', 'o', '$', '.', '!']) && word.parse::<f64>().is_err();
        let mut text = words.word()?.to_owned();
        while !text.contains(['!', '[']) && !self.named.contains_key(text.as_str()) {
            let Some(more) = words.take(|word| Some(word).filter(is_more_rle)) else { break };
            text += more;
        }
        let (source, age) =
            text.strip_suffix(']').and_then(|it| it.split_once('[')).unwrap_or((&text, "0"));
        let cells = self.named.get(source).cloned().or_else(|| self.cells_in(source))?;
        Some((cells, age.parse().ok()?))
    }

    fn cells_in(&mut self, rle: &str) -> Option<Cells> {
        const MAX_TILES: usize = 256;
        self.spend(WORK_OF_READING)?;
        // A misspelt name is no RLE, though its letters could be states.
        let is_rle =
            rle.contains(['$', '!']) || rle.bytes().all(|byte| b"0123456789bo".contains(&byte));
        let text = format!("x = 0, y = 0, rule = //{}\n{rle}", self.rule.states());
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
        let rule: &Rule = self.rule;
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
}
