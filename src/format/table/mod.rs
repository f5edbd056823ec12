//! Tables, as spreadsheets, NumPy and pandas export them: an [array](super::array) of 0 and 1, or
//! two columns of points. The first row shows how fields are separated, and a header may stand
//! above it.

mod fields;
mod header;
mod outline;
mod read;

pub use header::is_header;

use super::text::TextFormat;

pub const FORMAT: TextFormat = TextFormat {
    is_surely_cells: |line| {
        let mut fields = line.split([',', ';', '\t', ' ']);
        fields.clone().count() > 2 && fields.all(|field| field == "0" || field == "1")
    },
    claim: |text| {
        let rows_above = || text.with_damaged_rows(header::rows_above(text.above, &text.block[0]));
        is_start(text.first()).then(rows_above)
    },
    ..TextFormat::new("table", |text| Ok(Box::new(read::read(text)?)))
};

/// Whether the line is a row of a table, or a header that names x and y.
pub fn is_start(text: &str) -> bool {
    fields::is_row(text) || header::names_x_and_y(text)
}
