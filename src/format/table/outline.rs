//! What a table's first lines say about the rest: whether the first is a size or a header of numbers, and
//! what empty fields mean.

use super::fields::{Separator, Splitter};
use crate::error::{Error, Result};
use crate::format::array::{Rows, RowsMeaning, Value};
use crate::format::text::TextLine;

/// The rows that are looked at.
const SAMPLE: usize = 100;

#[derive(Default)]
pub struct Outline {
    /// The number of a first line that is no row, and the sizes that it states, if any.
    pub heading: Option<(u64, Vec<u64>)>,
    /// Whether dead cells are written out. An empty row or column is then only spacing.
    pub spells_dead_cells: bool,
    /// The number of such columns on the left, and on the right.
    pub margins: [usize; 2],
}

impl Outline {
    pub fn of<'a>(lines: impl Iterator<Item = &'a TextLine>) -> Self {
        let lines = lines.filter(|line| !line.text.starts_with(['#', '!'])).take(SAMPLE);
        let mut rows: Vec<_> = lines.filter_map(Sample::of).collect();
        let mut outline = Self::default();
        if let [first, second, ..] = &rows[..] {
            let is_header = first.fields == ["0", "1"] && second.is_pair_of_other_spelling();
            let sizes = first.sizes_above(second).or(is_header.then(Vec::new));
            outline.heading = sizes.map(|sizes| (first.line, sizes));
        }
        rows.drain(..usize::from(outline.heading.is_some()));
        // A header of numbers has a 0 too, so the rows below it decide.
        let cells = &rows[usize::from(rows.len() > 1 && rows[0].may_be_a_header())..];
        let is_dead = |field: &String| {
            matches!(Value::parse(field), Ok(Value::Number(0) | Value::Bool(false)))
        };
        outline.spells_dead_cells = cells.iter().any(|row| row.fields.iter().any(is_dead))
            && cells.iter().all(|row| {
                row.fields.len() == cells[0].fields.len() && row.margins == cells[0].margins
            });
        if outline.spells_dead_cells {
            outline.margins =
                [0, 1].map(|side| rows.iter().map(|row| row.margins[side]).min().unwrap_or(0));
        }
        outline
    }

    /// Checks the finished rows against a stated size, whose two numbers may stand in either order.
    pub fn check_size(&self, rows: &Rows) -> Result<()> {
        let Some((line, sizes)) = &self.heading else { return Ok(()) };
        let (width, height) = (rows.width(), rows.height());
        let fits = match sizes[..] {
            [count] => count == height,
            [one, other] => {
                rows.layout() == RowsMeaning::Array
                    && [[width, height], [height, width]].contains(&[one, other])
            }
            _ => true,
        };
        if fits {
            return Ok(());
        }
        Err(Error::bad_input(format_args!(
            "line {line}: this is neither a row, nor the size of the {height} rows of {width} below it"
        )))
    }
}

/// A row that is not empty.
struct Sample {
    line: u64,
    /// Its fields, without the empty ones at either end.
    fields: Vec<String>,
    margins: [usize; 2],
}

impl Sample {
    fn of(line: &TextLine) -> Option<Self> {
        let mut splitter = Splitter::new(Separator::of(line));
        let fields = splitter.split(line).ok()?;
        let first = fields.iter().position(|field| !field.is_empty())?;
        let end = fields.iter().rposition(|field| !field.is_empty())? + 1;
        Some(Self {
            line: line.number,
            fields: fields[first..end].iter().map(|&field| field.to_owned()).collect(),
            margins: [first, fields.len() - end],
        })
    }

    /// The number of cells. A lone field is a row of digits.
    fn width(&self) -> u64 {
        (if let [digits] = &self.fields[..] { digits.len() } else { self.fields.len() }) as u64
    }

    /// The numbers in a line such as `3 4`, if it cannot be a row beside `next`, and may be a size.
    fn sizes_above(&self, next: &Self) -> Option<Vec<u64>> {
        let size = |field: &String| field.parse().ok().filter(|_| !field.starts_with('0'));
        let sizes: Vec<u64> = self.fields.iter().map(size).collect::<Option<_>>()?;
        let is_like_next = self.fields.len() == next.fields.len() && self.width() == next.width();
        let may_count_points = sizes.len() == 1 && next.fields.len() == 2;
        let is_size = sizes.len() <= 2
            && sizes.iter().any(|&size| size > 1)
            && (sizes.contains(&next.width()) || may_count_points);
        (is_size && !is_like_next).then_some(sizes)
    }

    fn may_be_a_header(&self) -> bool {
        let is_cell = |field: &String| Value::parse(field).and_then(Value::is_alive).is_ok();
        self.fields == ["0", "1"] || !self.fields.iter().all(is_cell)
    }

    /// Whether the row is two floats or flags. pandas labels two columns `0,1`, whatever they hold.
    fn is_pair_of_other_spelling(&self) -> bool {
        self.fields.len() == 2 && self.fields.iter().any(|field| field.parse::<i64>().is_err())
    }
}

/// Watches a list of points whose first row could be something else.
#[derive(Default)]
pub struct FirstPoint {
    /// The row's line, whether delimiters separate it, and its values.
    row: Option<(u64, bool, Vec<Value>)>,
    is_repeated: bool,
    has_other_coordinates: bool,
}

impl FirstPoint {
    pub fn add(&mut self, line: &TextLine, separator: Separator, values: &[Value]) {
        let Some((.., first)) = &self.row else {
            let is_delimited = matches!(separator, Separator::Delimiter(_));
            self.row = Some((line.number, is_delimited, values.to_vec()));
            return;
        };
        self.is_repeated |= first == values;
        self.has_other_coordinates |= values.iter().any(|value| value.is_alive().is_err());
    }

    pub fn check(&self, rows: &Rows) -> Result<()> {
        let Some((line, is_delimited, first)) = &self.row else { return Ok(()) };
        let is_size = |one: i64, other: i64| one == 2 && other + 1 == rows.height() as i64;
        let other_meaning = match first[..] {
            _ if rows.layout() != RowsMeaning::Points => return Ok(()),
            [Value::Number(0), Value::Number(1)] if *is_delimited && !self.is_repeated => {
                "the header that pandas writes"
            }
            [Value::Number(one), Value::Number(other)]
                if !self.has_other_coordinates && (is_size(one, other) || is_size(other, one)) =>
            {
                "the size of a grid"
            }
            _ => return Ok(()),
        };
        Err(Error::bad_input(format_args!(
            "line {line}: this may be a point, or {other_meaning}; put `x,y` above it if it is a \
             point, and otherwise remove it"
        )))
    }
}
