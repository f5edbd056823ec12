//! MCell, `.mcl`: settings on `#` lines, and runs of cells on `#L` lines.
//!
//! `.` is dead and `A` to `X` are states 1 to 24. A prefix from `a` to `j` adds 24 for each step.

mod settings;

use super::canvas::{Buffered, Canvas};
use super::runs::Runs;
use super::text::{Text, TextFormat, after, split_tag};
use crate::error::{Error, Result, quote};
use crate::pattern::tile::{BandSink, Tile};
use crate::runtime::memory::MemoryWatch;
use crate::space::Point;
use settings::Settings;

pub const FORMAT: TextFormat = TextFormat {
    is_signature: |line| after(line, "#MCell").is_some(),
    ..TextFormat::new("MCell", |text| Ok(Box::new(read(text)?)))
};

/// Reads the whole file. Its cells are centred by their bounds, so they cannot be streamed.
fn read(mut text: Text) -> Result<Buffered> {
    let (mut settings, mut cells) = (Settings::default(), None);
    let (mut tiles, mut growth, mut bytes) = (Vec::new(), MemoryWatch::default(), 0);
    let mut gather = |band: &[Tile]| {
        bytes += band.iter().map(|tile| tile.planes().len() * size_of::<Tile>()).sum::<usize>();
        growth.allow(bytes as u128, "the pattern").map(|()| tiles.extend_from_slice(band))
    };
    while text.advance()? {
        let (line, notes) = (&text.line, &mut text.notes);
        let (tag, value) = split_tag(&line.text);
        if tag == "#L" && cells.is_none() {
            settings.choose_rule(notes)?;
            cells = Some(Runs::new(Point::default(), &notes.description.rule));
        }
        let states = notes.description.rule.states();
        let outcome = match (tag.as_str(), &mut cells) {
            ("#L", Some(runs)) => read_runs(value, runs, states, &settings, &mut gather),
            (_, Some(_)) if Settings::TAGS.contains(&tag.as_str()) => {
                Err(Error::bad_input("this line must stand before the cells"))
            }
            _ if Settings::TAGS.contains(&tag.as_str()) => settings.read(&tag, value, line.number),
            ("#SPEED" | "#CCOLORS" | "#COLORING" | "#PALETTE" | "", _) => Ok(()),
            _ if tag.starts_with('#') => notes.add_line(&line.text),
            _ => Err(Error::bad_input("each line of an MCell file starts with a tag, such as #L")),
        };
        outcome.map_err(|error| line.locate(error))?;
    }
    match &mut cells {
        Some(runs) => runs.finish(&mut gather).map_err(|error| text.line.locate(error))?,
        None => return Err(Error::bad_input("it holds no pattern: there is no #L line")),
    }
    let mut canvas = Canvas::of_tiles(tiles);
    if let Some(board) = settings.board {
        centre(&mut canvas, board)?;
    }
    Ok(Buffered { description: text.finish()?, canvas, frame: None })
}

fn read_runs(
    line: &str,
    runs: &mut Runs,
    states: u16,
    settings: &Settings,
    sink: &mut BandSink,
) -> Result<()> {
    runs.grow_allowance(line);
    let mut marks = line.chars().filter(|mark| !mark.is_whitespace());
    while let Some(mark) = marks.next() {
        let (steps, letter) = match mark {
            'a'..='j' => (mark as u16 - u16::from(b'a') + 1, marks.next().unwrap_or(mark)),
            _ => (0, mark),
        };
        match (steps, letter) {
            (0, '0'..='9') => runs.add_digit(letter as u8 - b'0')?,
            (0, '.') => runs.add_dead()?,
            (0, '$') => runs.end_row(sink)?,
            (_, 'A'..='X') => {
                let state = settings.translate(24 * steps + letter as u16 - u16::from(b'A') + 1);
                // MCell saves the colour that shows a cell's age as if it were its state.
                runs.add_live(if state < states { state as u8 } else { 1 })?;
            }
            _ => {
                return Err(Error::bad_input(format_args!(
                    "{} does not belong here: MCell's cells are digits, ., $, and states from A to X",
                    quote(&mark.to_string())
                )));
            }
        }
    }
    Ok(())
}

/// Centres the cells on the board. MCell and Golly round this differently from RLE's centring.
fn centre(canvas: &mut Canvas, (width, height): (u32, u32)) -> Result<()> {
    let Some(bounds) = canvas.bounds() else { return Ok(()) };
    let shift = |side: u32, used: u64| {
        let side = i64::from(side);
        ((side + 1 - used as i64) / 2).max(0) - side / 2
    };
    let (right, down) = (shift(width, bounds.width), shift(height, bounds.height));
    Point::new(bounds.right() - 1 + right, bounds.bottom() - 1 + down).within_limit()?;
    canvas.shift(right, down);
    Ok(())
}
