//! Reading a table line by line.

use super::fields::{Separator, Splitter};
use super::header::Header;
use crate::error::{Error, Result};
use crate::format::array::{Array, Layout, Rows, Value};
use crate::format::text::{Line, Text};

const ADVICE: &str = "for points, write `x,y` or `#Life 1.06` above them, and for a grid, add a \
                      third column of 0";

pub fn read(mut text: Text) -> Result<Array> {
    text.notes.settle_rule()?;
    let mut table: Option<Table> = None;
    text.for_each(|line, notes| match &mut table {
        Some(_) if line.text.starts_with(['#', '!']) => notes.add_line(&line.text),
        Some(table) => table.read_line(line),
        None => table.insert(Table::new(Separator::of(line))).read_line(line),
    })?;
    let Some(Table { rows, gaps, .. }) = table else {
        return Err(Error::bad_input("it holds no pattern: the text ends before any cells"));
    };
    gaps.check(&rows)?;
    let (canvas, size) = rows.finish(ADVICE)?;
    Ok(Array::new(text.finish()?, canvas, size))
}

struct Table {
    has_digit_rows: bool,
    splitter: Splitter,
    header: Option<Header>,
    /// The number of fields in the first line.
    width: Option<usize>,
    rows: Rows,
    gaps: Gaps,
}

impl Table {
    fn new(separator: Separator) -> Self {
        Self {
            has_digit_rows: separator == Separator::Nothing,
            splitter: Splitter::new(separator),
            header: None,
            width: None,
            rows: Rows::new(Layout::Either),
            gaps: Gaps::default(),
        }
    }

    fn read_line(&mut self, line: &Line) -> Result<()> {
        let fields = self.splitter.split(line)?;
        self.gaps.note(line, fields.is_empty(), &self.rows);
        if fields.is_empty() {
            return Ok(());
        }
        if self.has_digit_rows {
            return self.rows.add_digits(&line.text);
        }
        match self.width.replace(fields.len()) {
            None => {
                self.header = Header::parse(&fields)?;
                if self.header.is_some() {
                    return Ok(());
                }
            }
            Some(width) if width != fields.len() => {
                return Err(Error::bad_input(format_args!(
                    "this row has {} fields and the first has {width}; all must have the same number",
                    fields.len()
                )));
            }
            Some(_) => {}
        }
        let index = self.header.as_ref().is_some_and(|header| header.has_index);
        let values = fields[index.into()..].iter().map(|field| Value::parse(field));
        let values = values.collect::<Result<Vec<_>>>()?;
        match &self.header {
            Some(Header { roles: Some(roles), .. }) => self.rows.add_point(&values, roles),
            _ => self.rows.add(&values),
        }
    }
}

/// Watches for blank lines between rows. One between every two rows is only wide spacing, but any
/// other may be a dead row or the start of a second board.
#[derive(Default)]
struct Gaps {
    follows_blank: bool,
    count: u64,
    first_row_after: Option<u64>,
}

impl Gaps {
    fn note(&mut self, line: &Line, is_blank: bool, rows: &Rows) {
        if std::mem::replace(&mut self.follows_blank, is_blank) && !is_blank && rows.height() > 0 {
            self.count += 1;
            self.first_row_after.get_or_insert(line.number);
        }
    }

    fn check(&self, rows: &Rows) -> Result<()> {
        match self.first_row_after {
            Some(number) if rows.layout() == Layout::Array && self.count + 1 < rows.height() => {
                Err(Error::bad_input(format_args!(
                    "line {number}: the blank line above may be a dead row, or may start another \
                     board; remove it, or fill it with 0"
                )))
            }
            _ => Ok(()),
        }
    }
}
