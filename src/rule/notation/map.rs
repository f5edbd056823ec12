//! `MAP` and a table of every block's answer, in base 64.

use super::Neighbourhood;
use crate::error::{Error, Result};
use crate::rule::block::{BLOCKS, Block, Table, moved};
use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use std::fmt;

const BASE_64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

const LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];

pub struct Map {
    neighbourhood: Neighbourhood,
    bytes: Vec<u8>,
}

impl Map {
    /// Returns `None` unless the text starts with `MAP`. Otherwise it gives the table and the rest
    /// of the text, which is empty or starts with a slash.
    pub fn parse(text: &str) -> Option<Result<(Self, &str)>> {
        let (_, text) =
            text.split_at_checked(3).filter(|(map, _)| map.eq_ignore_ascii_case("map"))?;
        let found = LENGTHS.into_iter().find_map(|(length, neighbourhood)| {
            let (digits, rest) = text.split_at_checked(length)?;
            let rest = rest.strip_prefix("==").unwrap_or(rest);
            // A slash is also a digit of base 64, so a table of the wrong length may hold one here.
            let ends = rest.is_empty() || (rest.starts_with('/') && rest.len() <= "/C256".len());
            let bytes = BASE_64.decode(digits).ok().filter(|_| ends)?;
            Some((Self { neighbourhood, bytes }, rest))
        });
        Some(found.ok_or_else(|| {
            Error::bad_input(
                "MAP takes 86 characters of base 64, or 22 (hexagonal) or 6 (von Neumann)",
            )
        }))
    }

    pub fn of(table: Table) -> Self {
        let byte = |first: Block| {
            (first..first + 8).fold(0, |byte, block| byte << 1 | u8::from(table.get(block)))
        };
        Self {
            neighbourhood: Neighbourhood::Moore,
            bytes: (0..BLOCKS).step_by(8).map(byte).collect(),
        }
    }

    pub fn cells(&self) -> Block {
        self.neighbourhood.cells()
    }

    /// In a rule of two states, Golly reads a hexagonal table upside down, although its manual and
    /// its Generations rules do not. People make patterns with Golly itself, so this does the same.
    pub fn table_for_two_states(&self) -> Table {
        let (table, cells) = (self.table(), self.neighbourhood.cells());
        match self.neighbourhood {
            Neighbourhood::Hexagonal => {
                Table::new(|block| table.get(moved(block & cells, |dx, dy| (dx - dy, -dy))))
            }
            _ => table,
        }
    }

    pub fn table(&self) -> Table {
        let cells = self.neighbourhood.cells();
        Table::new(|block: Block| {
            let bits = (0..9).rev().filter(|bit| cells >> bit & 1 == 1);
            let index = bits.fold(0, |index, bit| index << 1 | usize::from(block >> bit & 1));
            self.bytes[index / 8] << (index % 8) & 0x80 != 0
        })
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MAP{}", BASE_64.encode(&self.bytes))
    }
}
