//! A *list* is RLEs one after another, or an apgcode on each line. This cuts one into the texts of its
//! *entries*, which are read later, and so may be read side by side.
//!
//! An RLE ends at its `!`, so an entry from a slow pipe need not wait for the next. Every line that is no
//! comment belongs to some entry. Damage is then reported when that is read, and never passed over.

use super::rle::{is_rle, is_rle_character, is_size_line, rule_in_header};
use super::rule_files::name_in_heading;
use super::text::{TextLine, TextLines, has_words, is_rule_line};
use super::{gzip, is_apgcode, unreadable};
use crate::error::{Error, Result};
use crate::rule::{Rule, is_rule_name};
use crate::runtime::memory::MemoryWatch;
use std::io::{BufRead, BufReader, Read};

const FENCES: [&str; 3] = ["```", "[code]", "[/code]"];

/// The text of one entry.
#[derive(Clone, Debug, Default)]
pub struct ListedText {
    /// The number of its first line in the list.
    pub line: u64,
    pub text: String,
}

/// How far the current entry has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Comments,
    TableAbove,
    Cells,
    /// The cells are in a rule whose table may follow them.
    AfterCells,
    TableBelow,
}

/// What a line does to the current entry.
enum Role {
    Continues(Section),
    /// The entry's last part is this many bytes of the line.
    Ends(usize),
    StartsTheNext,
    Nothing,
}

pub struct ListSplitter<'a> {
    lines: TextLines<'a>,
    line: TextLine,
    /// Whether `line` has yet to be dealt with.
    is_pending: bool,
    entry: ListedText,
    section: Section,
    /// Whether the entry's header names a rule that is not built in, and no table has come yet.
    lacks_a_table: bool,
    growth: MemoryWatch,
}

impl<'a> ListSplitter<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self> {
        let mut input = BufReader::new(input);
        let input: Box<dyn Read> = match input.fill_buf().map_err(unreadable)? {
            start if start.starts_with(gzip::MAGIC) => Box::new(gzip::Reader::new(input)),
            _ => Box::new(input),
        };
        Ok(Self {
            lines: TextLines::new(input),
            line: TextLine::default(),
            is_pending: false,
            entry: ListedText::default(),
            section: Section::Comments,
            lacks_a_table: false,
            growth: MemoryWatch::default(),
        })
    }

    /// Whether the next entry has yet to arrive.
    pub fn may_have_to_wait(&self) -> bool {
        !self.is_pending && self.lines.has_no_text_at_hand()
    }

    pub fn next_entry(&mut self) -> Result<Option<ListedText>> {
        while std::mem::take(&mut self.is_pending) || self.lines.read(&mut self.line)? {
            if self.line.text.contains('\0') {
                let fault = "this is no text; a list holds RLEs or apgcodes, and may be gzipped";
                return Err(self.line.locate(Error::bad_input(fault)));
            }
            match self.role_of_the_line() {
                Role::Nothing => {}
                Role::Continues(section) => {
                    self.append(self.line.text.len())?;
                    self.section = section;
                }
                Role::Ends(length) => {
                    self.append(length)?;
                    self.keep_the_rest(length);
                    if self.lacks_a_table {
                        self.section = Section::AfterCells;
                    } else {
                        return Ok(Some(self.take_entry()));
                    }
                }
                Role::StartsTheNext => {
                    self.is_pending = true;
                    return Ok(Some(self.take_entry()));
                }
            }
        }
        let has_an_entry = self.section != Section::Comments;
        Ok(Some(self.take_entry()).filter(|_| has_an_entry))
    }

    fn role_of_the_line(&mut self) -> Role {
        use Section::*;
        let (text, section) = (self.line.text.as_str(), self.section);
        let is_blank =
            text.is_empty() || FENCES.iter().any(|fence| text.eq_ignore_ascii_case(fence));
        if is_blank {
            self.line.text.clear();
            return if self.entry.text.is_empty() {
                Role::Nothing
            } else {
                Role::Continues(section)
            };
        }
        let is_header = is_size_line(text);
        let starts_a_table = name_in_heading(text).is_some();
        match section {
            AfterCells if starts_a_table => Role::Continues(TableBelow),
            AfterCells => Role::StartsTheNext,
            TableBelow if is_header || text.starts_with("#CXRLE") => Role::StartsTheNext,
            TableBelow => Role::Continues(section),
            TableAbove if !is_header => Role::Continues(section),
            Cells if is_header || is_apgcode(text) => Role::StartsTheNext,
            Cells if text.starts_with('#') => Role::Continues(section),
            Comments if starts_a_table => Role::Continues(TableAbove),
            Comments if !is_header && is_a_note(text) => Role::Continues(section),
            Comments if !is_header && !may_be_runs(text) => Role::Ends(text.len()),
            Comments | TableAbove | Cells => {
                if is_header && section == Comments {
                    // No name has a slash, and looking for one is quick.
                    self.lacks_a_table =
                        !text.contains('/') && rule_in_header(text).is_some_and(needs_a_table);
                }
                text.find('!').map_or(Role::Continues(Cells), |mark| Role::Ends(mark + 1))
            }
        }
    }

    fn append(&mut self, length: usize) -> Result<()> {
        let ListedText { line, text } = &mut self.entry;
        if text.is_empty() {
            *line = self.line.number;
        }
        text.push_str(&self.line.text[..length]);
        if !self.line.continues {
            text.push('\n');
        }
        self.growth.allow(text.len() as u128, "an entry").map_err(|error| self.line.locate(error))
    }

    /// Files that end without a line end leave the next one's start after the `!`. Other text there is a remark.
    fn keep_the_rest(&mut self, after: usize) {
        let rest = self.line.text[after..].trim_start();
        if rest.starts_with('#') || is_size_line(rest) || is_rle(rest) || is_apgcode(rest) {
            (self.line.text, self.is_pending) = (rest.into(), true);
        }
    }

    fn take_entry(&mut self) -> ListedText {
        (self.section, self.lacks_a_table) = (Section::Comments, false);
        let room = String::with_capacity(self.entry.text.len().min(1024));
        let mut entry = std::mem::replace(&mut self.entry, ListedText { line: 0, text: room });
        entry.text.truncate(entry.text.trim_end().len());
        entry
    }
}

fn is_a_note(line: &str) -> bool {
    line.starts_with(['#', '!'])
        || line.starts_with("[[")
        || !is_apgcode(line) && is_rule_line(line)
}

/// Whether a line can start RLE that has no header.
fn may_be_runs(line: &str) -> bool {
    is_rle(line) || line.chars().all(is_rle_character) && !has_words(line)
}

fn needs_a_table(spelling: &str) -> bool {
    let name = spelling.split(':').next().unwrap_or_default().trim();
    is_rule_name(name) && Rule::parse_in_file(name).map_or(true, |rule| rule.is_a_nickname(name))
}
