//! Splitting a table's lines into fields.

use crate::error::{Error, Result};
use crate::format::text::{LIVE_MARKS, TextLine};
use crate::runtime::beyond_plain_life;
use std::collections::VecDeque;

/// The delimiters in the order that they are tried. A semicolon comes before a comma, since files
/// that use semicolons may have decimal commas.
const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// This many fields are enough to tell a row from a title.
const SAMPLE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// Each digit is a cell.
    Nothing,
    Spaces,
    Delimiter(char),
}

impl Separator {
    pub fn of(row: &TextLine) -> Self {
        match Self::within(row.before_fence()) {
            // A spreadsheet's row may have only one cell that is not empty.
            Self::Nothing if row.outer_tabs != [0; 2] && row.before_fence().len() <= 1 => {
                Self::Delimiter('\t')
            }
            separator => separator,
        }
    }

    pub fn within(text: &str) -> Self {
        match DELIMITERS.into_iter().find(|&delimiter| text.contains(delimiter)) {
            Some(delimiter) => Self::Delimiter(delimiter),
            None if text.contains(' ') => Self::Spaces,
            None => Self::Nothing,
        }
    }

    /// Splits the start of a line with no regard for quotes, which is enough to tell what it is.
    pub fn split_roughly(self, text: &str) -> Vec<&str> {
        match self {
            Self::Delimiter(delimiter) => {
                text.split(delimiter).take(SAMPLE).map(unquoted).collect()
            }
            _ => text.split_whitespace().take(SAMPLE).map(unquoted).collect(),
        }
    }
}

/// Whether a line is mostly numbers, or is a row of a sheet whose live cells are marked with `x`.
pub fn is_row(text: &str) -> bool {
    let (delimiter, is_spaced) = match Separator::within(text) {
        Separator::Nothing => return text.bytes().all(|byte| byte.is_ascii_digit()),
        Separator::Spaces => (' ', true),
        Separator::Delimiter(delimiter) => (delimiter, false),
    };
    let fields =
        || text.split(delimiter).map(unquoted).filter(|field| !field.is_empty()).take(SAMPLE);
    let (numbers, all) = (fields().filter(|field| is_number(field)).count(), fields().count());
    // Marks between spaces or tabs are a plaintext picture.
    let is_marked = matches!(delimiter, ',' | ';') && all > 0 && fields().all(is_live_mark);
    // `Generation 5` and `Glider, 1970` are titles, but `0,?` is a damaged row.
    is_marked
        || 2 * numbers > all
        || !is_spaced && 2 * numbers == all && fields().next().is_some_and(is_number)
}

pub fn is_live_mark(field: &str) -> bool {
    field.len() == 1 && field.starts_with(LIVE_MARKS)
}

/// Whether a line of `width` fields starts with a spreadsheet's error, such as `#DIV/0!`, `#N/A` or
/// `####`. Such a line is a damaged row, though it starts as a comment does.
pub fn starts_with_an_error(line: &TextLine, separator: Separator, width: usize) -> bool {
    let fields = separator.split_roughly(&line.text);
    let trimmed_tabs =
        if separator == Separator::Delimiter('\t') { line.outer_tabs.iter().sum() } else { 0 };
    let is_error = |field: &str| {
        let is_name =
            |name: &str| name.len() > 1 && !is_number(name) && name == name.to_uppercase();
        field.strip_prefix('#').is_some_and(|name| is_name(name) && !name.contains(' '))
    };
    // A word in capitals, such as `#NV`, is an error in some languages, and may also be a comment.
    let is_value = |field: &&str| field.len() < 2 || is_number(field) || is_error(field);
    let is_surely_data =
        |first: &str| first.contains(['/', '!', '?']) || fields.iter().all(is_value);
    width > 1
        && (fields.len() + trimmed_tabs).min(SAMPLE) == width.min(SAMPLE)
        && fields.first().is_some_and(|first| is_error(first) && is_surely_data(first))
}

pub fn is_number(field: &str) -> bool {
    field.replace(',', ".").parse::<f64>().is_ok()
        || ["true", "false"].iter().any(|flag| field.eq_ignore_ascii_case(flag))
}

fn unquoted(field: &str) -> &str {
    field.trim_matches([' ', '"'])
}

pub struct Splitter {
    separator: Separator,
    /// The CSV parser is fed one line at a time, so that an error can name its line.
    csv: csv::Reader<VecDeque<u8>>,
    record: csv::StringRecord,
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        beyond_plain_life();
        let mut builder = csv::ReaderBuilder::new();
        if let Separator::Delimiter(delimiter) = separator {
            builder.delimiter(delimiter as u8);
        }
        let csv = builder.has_headers(false).flexible(true).from_reader(VecDeque::new());
        Self { separator, csv, record: csv::StringRecord::new() }
    }

    /// The line's fields, without their quotes and spaces. A blank line has none.
    pub fn split<'a>(&'a mut self, line: &'a TextLine) -> Result<Vec<&'a str>> {
        // NumPy writes its header as a comment.
        let text = line.before_fence().trim_start_matches(['#', '!']);
        let [before, after] = match self.separator {
            Separator::Delimiter('\t') => line.outer_tabs,
            Separator::Delimiter(_) => [0; 2],
            _ => return Ok(text.split_whitespace().map(unquoted).collect()),
        };
        if text.is_empty() && before + after == 0 {
            return Ok(Vec::new());
        }
        let input = self.csv.get_mut();
        input.extend(std::iter::repeat_n(b'\t', before));
        input.extend(text.as_bytes());
        input.extend(std::iter::repeat_n(b'\t', after).chain([b'\n']));
        let outcome = self.csv.read_record(&mut self.record);
        // A field holds a line feed only if its closing quote is missing.
        if !matches!(outcome, Ok(true)) || self.record.as_slice().contains('\n') {
            return Err(Error::bad_input("a quote is not closed on its line"));
        }
        Ok(self.record.iter().map(unquoted).collect())
    }
}
