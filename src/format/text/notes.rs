//! Names, authors and comments, which stay plain text whatever a file puts in them.

use super::lines::sets_direction;
use super::{after, split_tag};
use crate::error::{Error, Result};
use crate::pattern::Description;
use std::io::{self, Write};

pub const MOST_COMMENT_BYTES: usize = 16 << 20;

/// A description as it is being read.
#[derive(Default)]
pub struct Notes {
    pub description: Description,
    bytes: usize,
}

impl Notes {
    /// Keeps a line that holds no cells, whether it starts with a `#` tag, with `!` or with neither.
    pub fn add_line(&mut self, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        self.bytes += line.len() + size_of::<String>();
        if self.bytes > MOST_COMMENT_BYTES {
            return Err(Error::too_large("the comments exceed the limit of 16 MiB"));
        }
        let line = plain_text(line);
        let line = line.trim();
        let Description { name, author, comments, .. } = &mut self.description;
        let (tag, text) = split_tag(line);
        let (text, credits) = match tag.as_str() {
            "" => return Ok(()),
            "#N" => (text, [Some(text), None]),
            "#O" => (text, [None, Some(text)]),
            "#C" => (text, [None, None]),
            "#D" => (text, labelled_credits(text)),
            _ => match line.strip_prefix('!') {
                Some(text) => (text, labelled_credits(text)),
                None => (line.trim_start_matches('#').trim_start(), [None, None]),
            },
        };
        let mut slots = [name, author].into_iter().zip(credits);
        match slots.find(|(slot, credit)| slot.is_none() && credit.is_some()) {
            Some((slot, credit)) => *slot = credit.map(|credit| credit.trim().to_owned()),
            None => comments.push(text.to_owned()),
        }
        Ok(())
    }
}

fn labelled_credits(text: &str) -> [Option<&str>; 2] {
    ["Name:", "Author:"].map(|label| after(text.trim_start(), label))
}

/// Text that is safe to show on a terminal and to write on one line.
pub fn plain_text(text: &str) -> String {
    let is_harmful = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    text.chars()
        .filter(|&c| !sets_direction(c))
        .map(|c| if is_harmful(c) { ' ' } else { c })
        .collect()
}

/// Writes the name, the author and the comments, each after its own prefix.
pub fn write_notes(
    file: &mut dyn Write,
    description: &Description,
    prefixes: [&str; 3],
) -> io::Result<()> {
    let Description { name, author, comments, .. } = description;
    for (prefix, lines) in prefixes.into_iter().zip([name.as_slice(), author.as_slice(), comments])
    {
        for line in lines {
            writeln!(file, "{}", format!("{prefix}{line}").trim_end())?;
        }
    }
    Ok(())
}
