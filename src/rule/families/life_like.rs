//! Rules of two states on the 3x3 block: `B3/S23`, `B2/S34H`, `B2-a/S12` and `MAP...`.

use crate::error::Result;
use crate::rule::block::{Block, FULL, Table};
use crate::rule::notation::{BirthAndSurvival, Map, Neighbourhood};
use crate::rule::{BlockTest, Kind, StateSet, Transition};
use std::sync::{Arc, LazyLock};

pub fn life() -> Arc<Transition> {
    static LIFE: LazyLock<Arc<Transition>> =
        LazyLock::new(|| transition("B3/S23".into(), Table::life()).into());
    Arc::clone(&LIFE)
}

/// A rule as it is spelled, before B0 is taken into account.
pub struct Spelled {
    pub name: String,
    pub table: Table,
    /// The neighbourhood, the centre included.
    pub cells: Block,
    /// The name under which a rule of two states has this table, if that is another one.
    plain_name: Option<String>,
}

impl Spelled {
    pub fn into_plain(self) -> Transition {
        transition(self.plain_name.unwrap_or(self.name), self.table)
    }
}

pub fn parse(text: &str) -> Option<Result<Transition>> {
    if let Some(Ok((map, ""))) = Map::parse(text) {
        return Some(Ok(transition(map.to_string(), map.table_for_two_states())));
    }
    Some(read(text)?.map(Spelled::into_plain))
}

pub fn read(text: &str) -> Option<Result<Spelled>> {
    match Map::parse(text) {
        Some(Ok((map, ""))) => {
            let (name, table, cells) = (map.to_string(), map.table(), map.cells());
            let plain_name =
                (table != map.table_for_two_states()).then(|| Map::of(table).to_string());
            return Some(Ok(Spelled { name, table, cells, plain_name }));
        }
        Some(Ok(_)) => return None,
        Some(Err(error)) => return Some(Err(error)),
        None => {}
    }
    let text = text.to_ascii_lowercase();
    let (text, neighbourhood) = Neighbourhood::split_off(&text);
    Some(BirthAndSurvival::parse(text, neighbourhood)?.map(|rule| {
        let name = format!("B{}/S{}{}", rule.birth, rule.survival, neighbourhood.letter());
        Spelled { name, table: rule.table(), cells: neighbourhood.cells(), plain_name: None }
    }))
}

pub fn transition(name: String, table: Table) -> Transition {
    let test = BlockTest { counted: StateSet::of([1]), tables: against_background(table) };
    let mut transition =
        Transition::new(name, 2, Kind::Block(vec![test]), |_, [lives, _]| lives.into());
    transition.has_b0 = table.get(0);
    transition.background_blinks = table.get(0) && !table.get(FULL);
    transition
}

/// Under B0 the empty background comes alive, for good or in every odd generation. As in Golly, what
/// is stored is how the cells differ from the background.
pub fn against_background(table: Table) -> [Table; 2] {
    match (table.get(0), table.get(FULL)) {
        (false, _) => [table; 2],
        (true, true) => [Table::new(|block| !table.get(FULL - block)); 2],
        (true, false) => {
            [Table::new(|block| !table.get(block)), Table::new(|block| table.get(FULL - block))]
        }
    }
}
