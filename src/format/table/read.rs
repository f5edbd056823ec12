//! Reading a table line by line.

use super::fields::{Separator, Splitter, is_live_mark, starts_with_an_error};
use super::header::{Header, omits_the_index_label};
use super::outline::{FirstPoint, Outline};
use crate::error::{Error, Result, quote};
use crate::format::array::{Rows, RowsMeaning, Value, framed};
use crate::format::canvas::Buffered;
use crate::format::text::{Text, TextLine, resembles_a_row};

const ADVICE: &str = "for points, write `x,y` or `#Life 1.06` above them, and for a grid, add a \
                      third column of 0";

pub fn read(mut text: Text) -> Result<Buffered> {
    text.notes.choose_rule()?;
    let outline = Outline::of(text.upcoming());
    let mut table: Option<Table> = None;
    text.for_each(|line, notes| match &mut table {
        _ if outline.heading.as_ref().is_some_and(|heading| heading.0 == line.number) => Ok(()),
        None if line.text.is_empty() && line.outer_tabs == [0; 2] => Ok(()),
        Some(table) if table.is_comment(line) => notes.add_line(&line.text),
        Some(table) => table.read_line(line, &outline),
        None => table.insert(Table::new(Separator::of(line))).read_line(line, &outline),
    })?;
    let Some(Table { rows, blank_lines, first_point, .. }) = table else {
        return Err(Error::bad_input("it holds no pattern: the text ends before any cells"));
    };
    blank_lines.check(&rows)?;
    outline.check_size(&rows)?;
    first_point.check(&rows)?;
    let (canvas, size) = rows.finish(ADVICE)?;
    Ok(framed(text.finish()?, canvas, size))
}

struct Table {
    separator: Separator,
    splitter: Splitter,
    header: Option<Header>,
    /// The first line's text, and the number of fields that each line must have.
    first_line: Option<(String, usize)>,
    /// Whether live cells are marks such as `x`. The first row that is not empty decides it.
    is_marked: Option<bool>,
    /// Those values of the index column so far that could also be cells.
    cell_like_indices: Vec<Value>,
    /// The previous value in a column named `id`.
    last_id: Option<String>,
    first_point: FirstPoint,
    rows: Rows,
    blank_lines: BlankLines,
}

impl Table {
    fn new(separator: Separator) -> Self {
        Self {
            separator,
            splitter: Splitter::new(separator),
            header: None,
            first_line: None,
            is_marked: None,
            cell_like_indices: Vec::new(),
            last_id: None,
            first_point: FirstPoint::default(),
            rows: Rows::new(RowsMeaning::Undecided),
            blank_lines: BlankLines::default(),
        }
    }

    fn is_comment(&self, line: &TextLine) -> bool {
        let is_damaged_row = |(text, width): &(String, usize)| match self.separator {
            Separator::Nothing => resembles_a_row(&line.text, text.len()),
            _ => starts_with_an_error(line, self.separator, *width),
        };
        line.text.starts_with(['#', '!']) && !self.first_line.as_ref().is_some_and(is_damaged_row)
    }

    fn read_line(&mut self, line: &TextLine, outline: &Outline) -> Result<()> {
        let mut fields = self.splitter.split(line)?;
        if outline.spells_dead_cells {
            trim_spacing(&mut fields, outline.margins);
        }
        self.blank_lines.note(line, fields.is_empty(), &self.rows);
        if fields.is_empty() {
            return Ok(());
        }
        let is_first = self.first_line.is_none();
        let (first_text, width) =
            self.first_line.get_or_insert_with(|| (line.text.clone(), fields.len()));
        if self.separator == Separator::Nothing {
            return self.rows.add_digits(&line.text);
        }
        if line.text.starts_with('#') && starts_with_an_error(line, self.separator, *width) {
            let error = quote(self.separator.split_roughly(&line.text)[0]);
            return Err(Error::bad_input(format_args!("{error} is not a whole number")));
        }
        if is_first && let Some(header) = Header::parse(&fields)? {
            self.header = Some(header);
            return Ok(());
        }
        if let Some(header) = self.header.as_mut().filter(|header| !header.has_index)
            && self.rows.height() == 0
            && fields.len() == *width + 1
            && omits_the_index_label(first_text, &line.text)
        {
            (header.has_index, *width) = (true, fields.len());
        }
        if fields.len() != *width {
            return Err(Error::bad_input(format_args!(
                "this row has {} fields and the first has {width}; all must have the same number",
                fields.len()
            )));
        }
        let has_index = self.header.as_ref().is_some_and(|header| header.has_index);
        let (index, fields) = fields.split_at(has_index.into());
        if self.header.as_ref().is_some_and(|header| header.has_id)
            && self.last_id.replace(index[0].into()).as_deref() == Some(index[0])
        {
            return Err(Error::bad_input(
                "the id repeats, so it may number several boards; keep one, and remove that column",
            ));
        }
        let values = || fields.iter().map(|field| Value::parse(field)).collect::<Result<Vec<_>>>();
        if let Some(Header { roles: Some(roles), .. }) = &self.header {
            let mut values = values()?;
            while values.len() > roles.len()
                && values.pop_if(|last| *last == Value::Empty).is_some()
            {}
            return self.rows.add_point(&values, roles);
        }
        index.iter().try_for_each(|index| check_index(index, &mut self.cell_like_indices))?;

        let mut filled = fields.iter().filter(|field| !field.is_empty());
        self.is_marked =
            self.is_marked.or_else(|| filled.clone().next().map(|field| is_live_mark(field)));
        if self.is_marked != Some(true) {
            let values = values()?;
            if self.header.is_none() && outline.heading.is_none() && values.len() == 2 {
                self.first_point.add(line, self.separator, &values);
            }
            return self.rows.add(&values);
        }
        if let Some(other) = filled.find(|field| !is_live_mark(field)) {
            return Err(Error::bad_input(format_args!(
                "{} stands among marks; mark only the live cells, or write 0 and 1",
                quote(other)
            )));
        }
        self.rows.add_marks(fields.iter().map(|field| field.chars().next().unwrap_or(' ')))
    }
}

/// Removes the empty columns around a row, and all of a row that is empty.
fn trim_spacing(fields: &mut Vec<&str>, [left, right]: [usize; 2]) {
    let empty_on_the_right = fields.iter().rev().take_while(|field| field.is_empty()).count();
    if empty_on_the_right == fields.len() {
        return fields.clear();
    }
    fields.truncate(fields.len() - empty_on_the_right.min(right));
    fields.drain(..fields.iter().take(left).take_while(|field| field.is_empty()).count());
}

/// An index numbers the rows, so a first column that repeats 0 or 1 may hold cells instead.
fn check_index(field: &str, seen: &mut Vec<Value>) -> Result<()> {
    let cell = Value::parse(field).ok().filter(|value| value.is_alive().is_ok());
    if cell.is_some_and(|cell| seen.contains(&cell)) {
        return Err(Error::bad_input(
            "the first column may be cells or an index: it repeats a value, but its header is that \
             of an index; label the column, or remove it",
        ));
    }
    seen.extend(cell);
    Ok(())
}

/// Watches for blank lines between rows. If every two rows have one between them, that is only
/// double spacing. Any other blank line may be a dead row or the start of a second board.
#[derive(Default)]
struct BlankLines {
    follows_blank: bool,
    count: u64,
    first_row_after: Option<u64>,
}

impl BlankLines {
    fn note(&mut self, line: &TextLine, is_blank: bool, rows: &Rows) {
        if std::mem::replace(&mut self.follows_blank, is_blank) && !is_blank && rows.height() > 0 {
            self.count += 1;
            self.first_row_after.get_or_insert(line.number);
        }
    }

    fn check(&self, rows: &Rows) -> Result<()> {
        match self.first_row_after {
            Some(number)
                if rows.layout() == RowsMeaning::Array && self.count + 1 < rows.height() =>
            {
                Err(Error::bad_input(format_args!(
                    "line {number}: the blank line above may be a dead row, or may start another \
                     board; remove it, or fill it with 0"
                )))
            }
            _ => Ok(()),
        }
    }
}
