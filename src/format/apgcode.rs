//! Apgcodes, the names that Catagolue gives to objects, such as `xq4_153` for the glider.
//!
//! After the `_`, each of `0-9a-v` is a column of five cells, with its lowest bit on top. `w` is
//! two blank columns, `x` three, and `y` four more than the next digit. `z` starts the next five
//! rows.

use super::canvas::{Buffered, Canvas};
use super::text::{Text, TextFormat, after, number, second_pattern};
use crate::error::{Error, Result, quote};
use crate::pattern::tile::set_bits;
use crate::pattern::{Description, Pattern};
use crate::space::Point;

pub const FORMAT: TextFormat = TextFormat {
    is_surely_cells: |line| !line.is_empty() && line.split_whitespace().all(is_apgcode),
    claim: |text| is_apgcode(text.first()).then_some(0),
    ..TextFormat::new("apgcode", |text| Ok(Box::new(read(text)?)))
};

const STRIP_ROWS: i64 = 5;

/// Whether the text starts as an apgcode does. It may still be malformed.
pub fn is_apgcode(text: &str) -> bool {
    let rest = ["xs", "xp", "xq", "yl"].into_iter().find_map(|kind| after(text, kind));
    let count = rest.and_then(|rest| rest.split_once('_')).map(|(count, _)| count);
    count.is_some_and(|count| !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit()))
        && !text.contains([' ', '.', ':', '/'])
}

pub fn read(mut text: Text) -> Result<Buffered> {
    let mut canvas = Canvas::default();
    let mut has_code = false;
    text.for_each(|line, notes| {
        if line.text.is_empty() || line.text.starts_with(['#', '!']) {
            return notes.add_line(&line.text);
        }
        if std::mem::replace(&mut has_code, true) {
            if is_apgcode(&line.text) {
                return Err(second_pattern());
            }
            return Err(Error::bad_input("an apgcode must stand alone, on one line"));
        }
        draw_and_name(&line.text, &mut canvas, &mut notes.description)
    })?;
    Ok(Buffered { description: text.finish()?, canvas, frame: None })
}

/// Reads a bare code, such as one from the command line.
pub fn read_apgcode(code: &str) -> Result<Pattern> {
    let (mut canvas, mut description) = (Canvas::default(), Description::default());
    draw_and_name(code, &mut canvas, &mut description)?;
    Pattern::collect(|sink| canvas.drain(sink).map(|()| description))
}

fn draw_and_name(code: &str, canvas: &mut Canvas, description: &mut Description) -> Result<()> {
    let code = code.to_ascii_lowercase();
    draw(&code, canvas).map_err(|error| error.at(format_args!("apgcode {}", quote(&code))))?;
    description.name.get_or_insert(code);
    Ok(())
}

fn draw(code: &str, canvas: &mut Canvas) -> Result<()> {
    let (prefix, columns) = code.split_once('_').unwrap_or((code, ""));
    if !prefix.starts_with('x') || columns.is_empty() {
        return Err(Error::bad_input("it spells no cells, as xs4_33, xp2_7 and xq4_153 do"));
    }
    let mut digits = columns.chars().map(|mark| {
        mark.to_digit(36).map(|digit| (mark, digit)).ok_or_else(|| match mark {
            '_' => Error::bad_input("codes of more than two states are not supported"),
            _ => Error::bad_input("only digits and letters may follow the `_`"),
        })
    });
    let (mut at, mut population) = (Point::default(), 0);
    while let Some(digit) = digits.next() {
        match digit? {
            ('w', _) => at.x += 2,
            ('x', _) => at.x += 3,
            ('y', _) => {
                let cut = || Error::bad_input("it ends after a `y`; is it cut short?");
                at.x += 4 + i64::from(digits.next().ok_or_else(cut)??.1);
            }
            ('z', _) => at = Point::new(0, at.y + STRIP_ROWS),
            (_, column) => {
                for row in set_bits(column.into()) {
                    canvas.set_alive(Point::new(at.x, at.y + i64::from(row)))?;
                    population += 1;
                }
                at.x += 1;
            }
        }
    }
    match prefix.strip_prefix("xs").map(|count| number::<u64>(count, "population")).transpose()? {
        Some(stated) if stated != population => Err(Error::bad_input(format_args!(
            "it promises {stated} cells and spells {population}; is it mistyped?"
        ))),
        _ => Ok(()),
    }
}
