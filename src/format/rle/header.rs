//! The lines of an RLE file that are not cells.

use crate::error::{Error, Result, quote};
use crate::pattern::Description;
use crate::space::{Point, Rect};
use std::str::FromStr;

const MOST_COMMENT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Header {
    pub description: Description,
    position: Option<Point>,
    stated_size: Option<(u64, u64)>,
    comment_bytes: usize,
}

impl Header {
    pub fn has_size_line(&self) -> bool {
        self.stated_size.is_some()
    }

    pub fn stated_rows(&self) -> u64 {
        self.stated_size.map_or(0, |(_, rows)| rows)
    }

    /// Where Golly puts the first cell of the data.
    pub fn corner(&self) -> Point {
        let placed = self.description.rule.grid().bounds().map(|board| match self.stated_size {
            Some((width @ 1.., height @ 1..)) if width <= board.width && height <= board.height => {
                Rect::centred(width, height)
            }
            _ => board,
        });
        self.position.or(placed.map(|rect| Point::new(rect.x, rect.y))).unwrap_or_default()
    }

    /// Takes a line that starts with `#`, from before the cells.
    pub fn read_hash_line(&mut self, line: &str) -> Result<()> {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            return fields.split_whitespace().try_for_each(|field| self.read_extension(field));
        }
        if let Some(rule) = line.strip_prefix("#r ") {
            self.description.rule = rule.parse()?;
            return Ok(());
        }
        self.read_comment(line)
    }

    fn read_extension(&mut self, field: &str) -> Result<()> {
        match field.to_ascii_lowercase().split_once('=') {
            Some(("gen", generation)) => {
                self.description.generation = number(&generation.replace(',', ""), "generation")?;
            }
            Some(("pos", position)) => {
                let (x, y) = position.split_once(',').unwrap_or((position, ""));
                let position = Point::new(number(x, "position")?, number(y, "position")?);
                self.position = Some(position.within_limit()?);
            }
            _ => {
                let field = quote(field);
                return Err(Error::bad_input(format_args!("{field} is neither Pos=x,y nor Gen=n")));
            }
        }
        Ok(())
    }

    /// Keeps a line of text, with or without a `#` tag.
    pub fn read_comment(&mut self, line: &str) -> Result<()> {
        self.comment_bytes += line.len() + size_of::<String>();
        if self.comment_bytes > MOST_COMMENT_BYTES {
            return Err(Error::too_large("the comments exceed the limit of 16 MiB"));
        }
        let (tag, text) = line.split_once(' ').unwrap_or((line, ""));
        let Description { name, author, comments, .. } = &mut self.description;
        match tag {
            "#N" if name.is_none() => *name = Some(text.trim().to_owned()),
            "#O" if author.is_none() => *author = Some(text.trim().to_owned()),
            "#N" | "#O" | "#C" | "#c" | "#D" => comments.push(text.to_owned()),
            // Offsets of older programs, which Golly ignores.
            "#P" | "#R" => {}
            _ => comments.push(line.trim_start_matches('#').trim_start().to_owned()),
        }
        Ok(())
    }

    /// Takes `x = 3, y = 3, rule = B3/S23`, and returns any cells that follow on the same line.
    pub fn read_size_line<'a>(&mut self, line: &'a str) -> Result<&'a str> {
        let malformed = || Error::bad_input("the header should read `x = 3, y = 3, rule = B3/S23`");
        let side = |text: &'a str, key| {
            let value = value_of(text, key).ok_or_else(malformed)?;
            let digits = value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len());
            let rest = value[digits..].trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            Ok((value[..digits].parse().map_err(|_| malformed())?, rest))
        };
        let (width, rest) = side(line, "x")?;
        let (height, rest) = side(rest, "y")?;
        self.stated_size = Some((width, height));

        let Some(rest) = value_of(rest, "rule") else { return Ok(rest) };
        let cells = rest.find(['$', '!']).and_then(|mark| rest[..mark].rfind(char::is_whitespace));
        let (rule, cells) = rest.split_at(cells.unwrap_or(rest.len()));
        self.description.rule = rule.trim_end().trim_end_matches(',').parse()?;
        Ok(cells)
    }
}

pub fn is_size_line(line: &str) -> bool {
    value_of(line, "x").is_some()
}

/// What follows `key =` at the start of `text`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = text.split_once('=')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim_start())
}

fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    text.parse().map_err(|_| Error::bad_input(format_args!("{} is not a {what}", quote(text))))
}
