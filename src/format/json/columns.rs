//! Points that are given column by column: `{"x": [10, 11], "y": [5, 5]}`, or as pandas writes them,
//! `{"x": {"0": 10, "1": 11}, "y": {"0": 5, "1": 5}}`.

use super::cells::{Any, ValueVisitor, check_length};
use crate::error::{Error, Result};
use crate::format::array::{Role, Rows, RowsMeaning, Value};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use std::fmt;

#[derive(Default)]
pub struct Column {
    /// Each value's key, if the column is an object.
    keys: Vec<String>,
    values: Vec<Value>,
}

pub fn into_points(columns: &[(Role, Column)]) -> Result<Rows> {
    let (roles, first): (Vec<_>, _) = (columns.iter().map(|it| it.0).collect(), &columns[0].1);
    if columns.iter().any(|(_, it)| it.keys != first.keys || it.values.len() != first.values.len())
    {
        return Err(Error::bad_input("x and y must list the same points, in the same order"));
    }
    let mut rows = Rows::new(RowsMeaning::Points);
    for index in 0..first.values.len() {
        let point: Vec<_> = columns.iter().map(|(_, column)| column.values[index]).collect();
        rows.add_point(&point, &roles)?;
    }
    Ok(rows)
}

impl<'de> Visitor<'de> for Column {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list with a value for each point")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(value) = items.next_element_seed(Any(ValueVisitor))? {
            self.values.push(value);
            check_length(self.values.len()).map_err(de::Error::custom)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(key) = items.next_key()? {
            self.keys.push(key);
            self.values.push(items.next_value_seed(Any(ValueVisitor))?);
            check_length(self.values.len()).map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}
