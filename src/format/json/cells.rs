//! The list that holds the cells. Each item goes to the canvas as it is parsed.

use super::error_slot::ErrorSlot;
use crate::error::{Error, Result, quote};
use crate::format::array::{Role, Rows, RowsMeaning, Value};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// A row's length is limited, since the whole row is held in memory while it is checked.
const LONGEST_ROW: usize = 1 << 24;

/// What stands where a list of cells is expected.
pub enum Cells {
    Rows(Box<Rows>),
    /// All rows in one list, to be cut up once the width is known.
    Flat(Vec<Value>),
    /// A number, as in `"rows": 3`.
    Count(u64),
}

/// Hands the next JSON value to a visitor, whatever the value's type.
pub struct Any<V>(pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<V::Value, D::Error> {
        json.deserialize_any(self.0)
    }
}

pub struct List<'a> {
    pub layout: RowsMeaning,
    pub errors: &'a ErrorSlot,
}

impl<'de> Visitor<'de> for List<'_> {
    type Value = Cells;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rows or points")
    }

    fn visit_u64<E>(self, count: u64) -> Result<Cells, E> {
        Ok(Cells::Count(count))
    }

    fn visit_f64<E: de::Error>(self, count: f64) -> Result<Cells, E> {
        WholeNumber::of_float(count).map(|count| Cells::Count(count.0 as u64))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Cells, A::Error> {
        let (mut rows, mut flat, errors) = (Rows::new(self.layout), Vec::new(), self.errors);
        while let Some(lone) = items.next_element_seed(Any(Item { rows: &mut rows, errors }))? {
            flat.extend(lone);
            if !flat.is_empty() && (rows.height() > 0 || self.layout == RowsMeaning::Points) {
                return Err(de::Error::custom("a lone value stands among rows or points"));
            }
            check_length(flat.len()).map_err(|error| errors.keep::<A::Error>(error))?;
        }
        Ok(if flat.is_empty() { Cells::Rows(rows.into()) } else { Cells::Flat(flat) })
    }
}

/// A row or a point, which is added to the rows, or a lone cell of a flat list, which is returned.
struct Item<'a> {
    rows: &'a mut Rows,
    errors: &'a ErrorSlot,
}

impl<'de> Visitor<'de> for Item<'_> {
    type Value = Option<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a row such as [0, 1, 0], or a point such as {"x": 1, "y": 0}"#)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Some(Value::Bool(flag)))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        ValueVisitor.visit_u64(number).map(Some)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        ValueVisitor.visit_f64(number).map(Some)
    }

    fn visit_str<E: de::Error>(self, row: &str) -> Result<Self::Value, E> {
        let added = check_length(row.len()).and_then(|()| match row.contains(char::is_numeric) {
            true => self.rows.add_digits(row),
            false => self.rows.add_marks(row.chars()),
        });
        added.map(|()| None).map_err(|error| self.errors.keep(error))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Self::Value, A::Error> {
        let mut row = Vec::new();
        while let Some(value) = values.next_element_seed(Any(ValueVisitor))? {
            row.push(value);
            check_length(row.len()).map_err(|error| self.errors.keep::<A::Error>(error))?;
        }
        self.rows.add(&row).map(|()| None).map_err(|error| self.errors.keep(error))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut roles, mut values) = (Vec::new(), Vec::new());
        while let Some(name) = fields.next_key::<String>()? {
            let Some(role) = Role::named(&name).filter(|role| !roles.contains(role)) else {
                return Err(self.errors.keep(Error::bad_input(format_args!(
                    "the field {} does not belong here: a point has x and y, and may have state",
                    quote(&name)
                ))));
            };
            roles.push(role);
            values.push(fields.next_value_seed(Any(ValueVisitor))?);
        }
        self.rows.add_point(&values, &roles).map(|()| None).map_err(|error| self.errors.keep(error))
    }
}

pub fn check_length(cells: usize) -> Result<()> {
    match cells {
        ..=LONGEST_ROW => Ok(()),
        _ => Err(Error::past_a_limit("a row exceeds the limit of 2^24 cells")),
    }
}

pub struct ValueVisitor;

impl Visitor<'_> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, true or false")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        let refuse = |_| E::custom(format_args!("{number} is beyond the coordinate limit of 2^60"));
        number.try_into().map(Value::Number).map_err(refuse)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        Value::of_float(number)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Float(number), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Value::parse(text).map_err(E::custom)
    }
}

/// A size or a generation, written as `12`, `12.0` or `"12"`.
pub struct WholeNumber(pub u128);

impl WholeNumber {
    fn of_float<E: de::Error>(number: f64) -> Result<Self, E> {
        match Value::of_float(number) {
            Some(Value::Number(whole @ 0..)) => Ok(Self(whole as u128)),
            _ => {
                Err(E::custom(format_args!("{number} is not a count; put one past 2^64 in quotes")))
            }
        }
    }
}

impl<'de> de::Deserialize<'de> for WholeNumber {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "expected a whole number")]
        enum Spelling {
            Integer(u64),
            Float(f64),
            Text(String),
        }
        match Spelling::deserialize(json)? {
            Spelling::Integer(number) => Ok(Self(number.into())),
            Spelling::Float(number) => Self::of_float(number),
            Spelling::Text(digits) => digits.parse().map(Self).map_err(de::Error::custom),
        }
    }
}
