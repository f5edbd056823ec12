//! Plaintext, `.cells`: a picture of `.` and `O`, with comments that start with `!`.

use super::runs::Runs;
use super::text::{Candidate, DEAD_MARKS, LIVE_MARKS, LONGEST_LINE, Notes, PictureCheck, TextLine};
use super::text::{Text, TextFormat, after, has_words, is_cell_mark, is_comment, is_row_of_hashes};
use super::text::{resembles_a_row, second_pattern, write_notes_without_header, write_table};
use super::{Contents, Decoder, life, unwritable};
use crate::error::{Error, Result, quote};
use crate::pattern::Description;
use crate::pattern::tile::{BandSink, SIDE, set_bits};
use crate::rule::Rule;
use crate::space::{Point, Rect};
use std::io::Write;

/// The limit keeps a pattern of two distant cells from filling the disk with dots.
const MAX_CELLS_WRITTEN: u128 = 1 << 32;

pub const FORMAT: TextFormat = TextFormat {
    // A row of only stars or dots may be a banner.
    is_surely_cells: |line| {
        line.chars().all(|mark| ".O*".contains(mark))
            && (line.contains("OO") || line.contains('.') && line.contains(['O', '*']))
    },
    claim: |text| Some(text.with_damaged_rows(rows_above(text))),
    ..TextFormat::new("plaintext", |mut text| {
        text.notes.choose_rule()?;
        text.notes.take_generation_from_comments();
        Ok(Box::new(Reader(text)))
    })
};

/// How many of the lines just above a picture are its rows. Lines such as `###` and `---` are rows
/// if the picture is drawn in those marks, and otherwise only decoration.
fn rows_above(Candidate { above, block }: Candidate) -> usize {
    let is_row = |text: &&str| !is_comment(text) || is_row_of_hashes(text);
    let uses = |mark: char| {
        block.iter().map(TextLine::before_fence).filter(is_row).any(|row| row.contains(mark))
    };
    let mut marks = vec![' ', '\t'];
    if !LIVE_MARKS.into_iter().any(|mark| mark != '#' && uses(mark)) {
        marks.push('#');
    }
    marks.extend(DEAD_MARKS.into_iter().filter(|&mark| uses(mark)));
    let is_drawn = |line: &&TextLine| line.text.chars().all(|mark| marks.contains(&mark));
    above.iter().rev().take_while(|line| !line.text.is_empty() && is_drawn(line)).count()
}

/// Where a picture's top-left cell is put: at the grid's corner, or at 0 along an infinite side.
pub fn corner(rule: &Rule) -> Point {
    let [columns, rows] = rule.grid().sides().map(|side| side.unwrap_or(0));
    let board = Rect::centred(columns, rows);
    Point::new(board.x, board.y)
}

struct Reader<'a>(Text<'a>);

impl Decoder for Reader<'_> {
    fn description(&self) -> &Description {
        &self.0.notes.description
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        let rule = &self.description().rule;
        let mut runs = Runs::new(corner(rule), rule);
        let (mut picture_check, mut last_width) = (PictureCheck::default(), None);
        let mut interruption = Interruption::default();
        self.0.for_each(|line, notes| {
            let text = &line.text;
            if life::is_setting(text) {
                return Err(Error::bad_input(
                    "this line needs `#Life 1.05` at the top of the file",
                ));
            }
            let is_row = || {
                is_row_of_hashes(text) || resembles_a_row(text, last_width.unwrap_or(text.len()))
            };
            let is_marked = text.starts_with(['#', '!']) && !is_row();
            if is_marked || last_width.is_some() && interruption.is_prose(text) {
                if last_width.is_some() {
                    interruption.add(line, is_marked);
                }
                return notes.add_line(text);
            }
            if !text.is_empty() {
                interruption.check_before_a_row(notes)?;
                last_width = Some(text.len());
            }
            read_row(text, &mut runs)?;
            picture_check.add_row(line)?;
            runs.end_row(sink)
        })?;
        picture_check.finish()?;
        runs.finish(sink)?;
        self.0.finish()
    }
}

/// The text below a picture's rows. A picture has no mark at its end, so only such text can show that
/// further rows are another pattern.
#[derive(Default)]
struct Interruption {
    first_line: Option<u64>,
    /// Whether it is prose or gives a name, and so is more than a remark between rows.
    ends_the_picture: bool,
}

impl Interruption {
    /// A damaged row must not pass for prose, so the first line of prose needs a whole word.
    fn is_prose(&self, text: &str) -> bool {
        let is_word =
            |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic) && has_words(word);
        let mut words =
            text.split_whitespace().map(|word| word.trim_end_matches(['.', ',', ':', '!']));
        match self.ends_the_picture {
            true => has_words(text) || !text.contains(|c| c != '.' && is_cell_mark(c)),
            false => has_words(text) && words.any(is_word),
        }
    }

    fn add(&mut self, line: &TextLine, is_marked: bool) {
        self.first_line.get_or_insert(line.number);
        self.ends_the_picture |= !is_marked || after(&line.text, "!Name:").is_some();
    }

    fn check_before_a_row(&self, notes: &mut Notes) -> Result<()> {
        if self.ends_the_picture {
            return Err(second_pattern());
        }
        if let Some(number) = self.first_line {
            notes.note_another_pattern(number);
        }
        Ok(())
    }
}

fn read_row(row: &str, runs: &mut Runs) -> Result<()> {
    runs.grow_allowance(row);
    row.chars().try_for_each(|mark| match mark {
        _ if DEAD_MARKS.contains(&mark) => runs.add_dead(),
        _ if LIVE_MARKS.contains(&mark) => runs.add_live(1),
        // `PictureCheck` checks that white space only separates the marks, and is not dead cells.
        ' ' | '\t' => Ok(()),
        '0' | '1' => Err(Error::bad_input(
            "the rows mix digits with other marks; draw the cells with . and O, or with 0 and 1",
        )),
        _ => Err(Error::bad_input(format_args!(
            "{} does not belong in a plaintext picture, which has . for a dead cell and O or * \
             for a live one, and whose comments start with !",
            quote(&mark.to_string())
        ))),
    })
}

/// The bounds, with enough of a dead margin above and to the left that the cells go on as they would
/// have. That is all of it up to an edge of the grid, and perhaps one cell on triangles.
pub fn frame_to_write(rule: &Rule, bounds: Rect) -> Rect {
    let ([columns, rows], corner) = (rule.grid().sides(), corner(rule));
    let mut x = if columns.is_some() { bounds.x.min(corner.x) } else { bounds.x };
    let mut y = if rows.is_some() { bounds.y.min(corner.y) } else { bounds.y };
    if !rule.transition().allows_a_move_by([corner.x - x, corner.y - y]) {
        if columns.is_none() { x -= 1 } else { y -= 1 }
    }
    bounds.union(Rect::of_cell(Point::new(x, y)))
}

pub fn write(file: &mut dyn Write, contents: Contents) -> Result<()> {
    let description = contents.description;
    write_notes_without_header(file, description, "!").map_err(unwritable)?;
    if description.rule != Rule::life() {
        writeln!(file, "!Rule: {}", description.rule).map_err(unwritable)?;
    }
    write_rows(file, contents)?;
    write_table(file, &description.rule, '!').map_err(unwritable)
}

fn write_rows(file: &mut dyn Write, contents: Contents) -> Result<()> {
    let Contents { description, bounds, cells, .. } = contents;
    let Some(bounds) = bounds else { return file.write_all(b".\n").map_err(unwritable) };
    let bounds = frame_to_write(&description.rule, bounds);
    if bounds.area() > MAX_CELLS_WRITTEN || bounds.width > LONGEST_LINE as u64 {
        return Err(Error::past_a_limit(format_args!(
            "{}x{} is too large for plaintext: the limit is 2^32 cells, and 2^24 in a row; \
             use .rle or .mc",
            bounds.width, bounds.height
        )));
    }
    let (mut next_y, mut text) = (bounds.y, Vec::new());
    cells(&mut |band| {
        for row in 0..SIDE as usize {
            text.clear();
            for tile in band {
                for column in set_bits(tile.plane(0)[row]) {
                    text.resize((tile.x + i64::from(column) - bounds.x) as usize, b'.');
                    text.push(b'O');
                }
            }
            if !text.is_empty() {
                let y = band[0].y + row as i64;
                // An empty row is written as a dot, since forums and some readers drop blank lines.
                (next_y..y).try_for_each(|_| file.write_all(b".\n")).map_err(unwritable)?;
                text.push(b'\n');
                file.write_all(&text).map_err(unwritable)?;
                next_y = y + 1;
            }
        }
        Ok(())
    })
}
