//! One field of a table or of JSON, and the name of its column.

use crate::error::{Error, Result, quote, simplify};
use crate::format::text::{DEAD_MARKS, LIVE_MARKS};

/// Past this size, a float cannot hold every whole number.
const LARGEST_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Empty,
    /// True or false, which can be a cell but never a coordinate.
    Bool(bool),
    Number(i64),
}

impl Value {
    /// Reads `1`, `1.0`, `1.000e+00`, `1,0`, `TRUE` or nothing.
    pub fn parse(field: &str) -> Result<Self> {
        let refuse = || Error::bad_input(format_args!("{} is not a whole number", quote(field)));
        match field.as_bytes() {
            [] => Ok(Self::Empty),
            [digit @ b'0'..=b'9'] => Ok(Self::Number((digit - b'0').into())),
            // `001` is more likely three cells than one.
            [b'0', b'0'..=b'9', ..] => Err(Error::bad_input(format_args!(
                "{} may be one number or several cells; separate all cells, or none",
                quote(field)
            ))),
            _ if field.eq_ignore_ascii_case("true") => Ok(Self::Bool(true)),
            _ if field.eq_ignore_ascii_case("false") => Ok(Self::Bool(false)),
            // The comma in `1,000` may be a thousands separator or a decimal comma.
            [.., b',', _, _, _] => Err(refuse()),
            _ => field.parse().map(Self::Number).or_else(|_| {
                field.replace(',', ".").parse().ok().and_then(Self::of_float).ok_or_else(refuse)
            }),
        }
    }

    pub fn of_float(number: f64) -> Option<Self> {
        let is_whole = number.fract() == 0.0 && number.abs() < LARGEST_EXACT_FLOAT;
        is_whole.then_some(Self::Number(number as i64))
    }

    /// A picture's pixels are 0 and 255, so that number is alive too.
    pub fn is_alive(self) -> Result<bool> {
        match self {
            Self::Empty => Ok(false),
            Self::Bool(is_alive) => Ok(is_alive),
            Self::Number(number @ (0 | 1 | 255)) => Ok(number != 0),
            Self::Number(number) => Err(Error::bad_input(format_args!(
                "{number} is not a cell: a grid holds only 0 and 1, and a list of points has two \
                 whole numbers in each row"
            ))),
        }
    }
}

/// Reads cells that are drawn with a picture's marks. Only one mark may be dead and one alive,
/// since either letter of `XOX` could be the dead one.
#[derive(Default)]
pub struct Marks {
    dead: Option<char>,
    alive: Option<char>,
}

impl Marks {
    pub fn read(&mut self, mark: char) -> Result<Value> {
        let is_alive = LIVE_MARKS.contains(&mark);
        let used = if is_alive { &mut self.alive } else { &mut self.dead };
        let fault = match *used.get_or_insert(mark) {
            _ if !is_alive && mark != ' ' && !DEAD_MARKS.contains(&mark) => "is not a cell".into(),
            first if first != mark => format!("and `{first}` may be alike or opposite"),
            _ => return Ok(Value::Bool(is_alive)),
        };
        Err(Error::bad_input(format_args!(
            "{} {fault}; write 0 for a dead cell and 1 for a live one",
            quote(&mark.to_string())
        )))
    }
}

/// Which part of a point a named column or field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    X,
    Y,
    State,
}

impl Role {
    pub fn named(name: &str) -> Option<Self> {
        match simplify(name).as_str() {
            "x" | "col" | "column" => Some(Self::X),
            "y" | "row" => Some(Self::Y),
            "state" | "alive" | "live" | "value" => Some(Self::State),
            _ => None,
        }
    }
}
