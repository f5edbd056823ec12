//! Splitting a table's lines into fields.

use crate::error::{Error, Result};
use crate::format::text::Line;
use std::collections::VecDeque;

/// A semicolon comes before a comma, since it is used where numbers have a decimal comma.
const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// These many fields are enough to tell a row from a title.
const SAMPLE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// Each digit is a cell.
    Nothing,
    Spaces,
    Delimiter(char),
}

impl Separator {
    pub fn of(row: &Line) -> Self {
        match Self::within(row.code()) {
            // A spreadsheet's row may have only one cell that is not empty.
            Self::Nothing if row.outer_tabs != [0; 2] && row.code().len() <= 1 => {
                Self::Delimiter('\t')
            }
            separator => separator,
        }
    }

    fn within(text: &str) -> Self {
        match DELIMITERS.into_iter().find(|&delimiter| text.contains(delimiter)) {
            Some(delimiter) => Self::Delimiter(delimiter),
            None if text.contains(' ') => Self::Spaces,
            None => Self::Nothing,
        }
    }
}

/// Whether a line is mostly numbers.
pub fn is_row(text: &str) -> bool {
    let (delimiter, is_spaced) = match Separator::within(text) {
        Separator::Nothing => return text.bytes().all(|byte| byte.is_ascii_digit()),
        Separator::Spaces => (' ', true),
        Separator::Delimiter(delimiter) => (delimiter, false),
    };
    let fields = || text.split(delimiter).map(bare).filter(|field| !field.is_empty()).take(SAMPLE);
    let (numbers, all) = (fields().filter(|field| is_number(field)).count(), fields().count());
    // `Generation 5` and `Glider, 1970` are titles, but `0,?` is a damaged row.
    2 * numbers > all || !is_spaced && 2 * numbers == all && fields().next().is_some_and(is_number)
}

pub fn is_number(field: &str) -> bool {
    field.replace(',', ".").parse::<f64>().is_ok()
        || ["true", "false"].iter().any(|flag| field.eq_ignore_ascii_case(flag))
}

fn bare(field: &str) -> &str {
    field.trim_matches([' ', '"'])
}

pub struct Splitter {
    separator: Separator,
    /// It is fed a line at a time, so that an error can name its line.
    csv: csv::Reader<VecDeque<u8>>,
    record: csv::StringRecord,
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        if let Separator::Delimiter(delimiter) = separator {
            builder.delimiter(delimiter as u8);
        }
        let csv = builder.has_headers(false).flexible(true).from_reader(VecDeque::new());
        Self { separator, csv, record: csv::StringRecord::new() }
    }

    /// The line's fields, without their quotes and spaces. A blank line has none.
    pub fn split<'a>(&'a mut self, line: &'a Line) -> Result<Vec<&'a str>> {
        // NumPy writes its header as a comment.
        let text = line.code().trim_start_matches(['#', '!']);
        let [before, after] = match self.separator {
            Separator::Delimiter('\t') => line.outer_tabs,
            Separator::Delimiter(_) => [0; 2],
            _ => return Ok(text.split_whitespace().map(bare).collect()),
        };
        if text.is_empty() && before + after == 0 {
            return Ok(Vec::new());
        }
        let input = self.csv.get_mut();
        input.extend(std::iter::repeat_n(b'\t', before));
        input.extend(text.as_bytes());
        input.extend(std::iter::repeat_n(b'\t', after).chain([b'\n']));
        let outcome = self.csv.read_record(&mut self.record);
        // A field takes in the end of the line only in search of its closing quote.
        if !matches!(outcome, Ok(true)) || self.record.as_slice().contains('\n') {
            return Err(Error::bad_input("a quote is not closed on its line"));
        }
        Ok(self.record.iter().map(bare).collect())
    }
}
