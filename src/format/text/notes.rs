//! A pattern's name, author, comments and rule, collected from the lines around its cells.
//!
//! Control characters are removed from all of them, so that they are safe to print.

use super::file_rule::{FileRule, Place};
use super::plain::plain_text;
use super::rule_line::{self, mention_in_comment, mention_in_title};
use super::state_check::StateCheck;
use super::tags::{after, split_tag};
use crate::error::{Error, Result};
use crate::format::rule_files::{name_in_heading, split_comment_prefix};
use crate::pattern::Description;
use crate::rule::Rule;
use std::io::{self, Write};

pub const MAX_COMMENT_BYTES: usize = 16 << 20;
const GENERATION_LABEL: &str = "Generation: ";

/// A description as it is being read.
pub struct Notes<'a> {
    pub description: Description,
    /// The number of the line that is being read, for errors that come to light later.
    pub line_number: u64,
    rule: FileRule<'a>,
    bytes: usize,
    /// Whether a rule table has begun among the comments.
    has_table_in_comments: bool,
}

impl<'a> Notes<'a> {
    pub fn new(rule: FileRule<'a>) -> Self {
        let description = Description::default();
        Self { description, line_number: 0, rule, bytes: 0, has_table_in_comments: false }
    }

    /// Sets the rule that the file states in its format's own place, such as RLE's header.
    pub fn state_rule(&mut self, spelling: &str) -> Result<()> {
        self.rule.state(spelling).map(|()| self.description.rule = self.rule.rule())
    }

    /// Fails with `refusal`, unless the file's rule is to be replaced anyway.
    pub fn state_unsupported_rule(&mut self, refusal: Error) -> Result<()> {
        self.rule.state_unsupported(refusal).map(|()| self.description.rule = self.rule.rule())
    }

    /// Whether this line starts the table of the file's rule, which has been read ahead.
    pub fn starts_own_table(&self, line: &str) -> bool {
        name_in_heading(line).is_some_and(|name| self.rule.comes_from_table(name))
    }

    pub fn note_another_pattern(&mut self, line_number: u64) {
        self.description.another_pattern.get_or_insert(line_number);
    }

    /// Takes the generation from the comment that [`write_notes_without_header`] writes. Call it once
    /// the rule has been chosen.
    pub fn take_generation_from_comments(&mut self) {
        let Description { rule, generation, comments, .. } = &mut self.description;
        let stated = |comment: &String| comment.strip_prefix(GENERATION_LABEL)?.parse().ok();
        let found = comments.iter().enumerate().find_map(|(at, it)| Some((at, stated(it)?)));
        if let Some((index, stated)) = found.filter(|_| rule.alternates()) {
            *generation = stated;
            comments.remove(index);
        }
    }

    /// The rule that the user has given in place of the file's.
    pub fn replacement_rule(&self) -> Option<crate::Rule> {
        self.rule.replacement.clone()
    }

    pub fn state_check(&self) -> StateCheck {
        self.rule.state_check()
    }

    /// Makes the final choice of rule. Call it when the cells begin; later calls do nothing. An
    /// error already names the line at fault.
    pub fn choose_rule(&mut self) -> Result<()> {
        if self.rule.has_seen_cells {
            return Ok(());
        }
        let (used, mut indices) = (self.rule.choose()?, 0..);
        let is_used = |index| used.binary_search(&index).is_ok();
        self.description.comments.retain(|_| !indices.next().is_some_and(is_used));
        self.description.rule = self.rule.rule();
        // A table that stood above the cells is saved with the rule, and so is no comment.
        let comments = &self.description.comments;
        if let Some(first) = comments.iter().position(|comment| self.starts_own_table(comment)) {
            self.description.comments.truncate(first);
        }
        Ok(())
    }

    /// Records a line that holds no cells, whether it starts with a `#` tag, with `!` or with
    /// neither.
    pub fn add_line(&mut self, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        if let Some((_, table_line)) = split_comment_prefix(line) {
            if let Some(name) = name_in_heading(table_line) {
                self.has_table_in_comments = true;
                self.rule.add_table(name)?;
            }
            if self.has_table_in_comments {
                return Ok(());
            }
        }
        self.bytes += line.len() + size_of::<String>();
        if self.bytes > MAX_COMMENT_BYTES {
            return Err(Error::past_a_limit("the comments exceed the limit of 16 MiB"));
        }
        let line = plain_text(line);
        let line = line.trim();
        let Description { name, author, comments, .. } = &mut self.description;
        let (tag, text) = split_tag(line);
        let (text, credits) = match tag.as_str() {
            "" => return Ok(()),
            "@RULE" => {
                self.rule.add_table(text.split_whitespace().next().unwrap_or_default())?;
                (line, [None, None])
            }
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
        if let Some((slot, credit)) =
            slots.find(|(slot, credit)| slot.is_none() && credit.is_some())
        {
            *slot = credit.map(|credit| credit.trim().to_owned());
            return Ok(());
        }
        let is_marked_as_comment = line.starts_with(['#', '!']);
        let place =
            Place { line_number: self.line_number, comment: comments.len(), is_marked_as_comment };
        comments.push(text.to_owned());
        let read = if is_marked_as_comment { rule_line::in_comment } else { rule_line::in_title };
        if let Some(found) = read(text) {
            return self.rule.add_line(found, place);
        }
        let mention = if is_marked_as_comment { mention_in_comment } else { mention_in_title };
        self.rule.add_mention(|| mention(text), self.line_number);
        Ok(())
    }
}

fn labelled_credits(text: &str) -> [Option<&str>; 2] {
    ["Name:", "Author:"].map(|label| after(text.trim_start(), label))
}

/// Writes the notes for a format that has only comments, each of which starts with `mark`. The
/// generation is among them if the rule depends on it.
pub fn write_notes_without_header(
    file: &mut dyn Write,
    description: &Description,
    mark: &str,
) -> io::Result<()> {
    let mut description = description.clone();
    // A comment such as `Rule: B2/S` would be read back as the rule.
    for comment in &mut description.comments {
        if rule_line::in_comment(comment).is_some() || mention_in_comment(comment).is_some() {
            comment.insert_str(0, "Comment: ");
        }
    }
    if description.rule.alternates() {
        description.comments.insert(0, format!("{GENERATION_LABEL}{}", description.generation));
    }
    write_notes(file, &description, [&format!("{mark}Name: "), &format!("{mark}Author: "), mark])
}

/// Writes the rule's file, if it has one, as comments that start with `mark` and `@`.
pub fn write_table(file: &mut dyn Write, rule: &Rule, mark: char) -> io::Result<()> {
    let table = rule.file().map(ToString::to_string).unwrap_or_default();
    table.lines().try_for_each(|line| writeln!(file, "{mark}@{line}"))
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
