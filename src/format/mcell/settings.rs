//! MCell's game, rule and board, in Golly's terms.

use crate::error::{Error, Result, quote};
use crate::format::text::{Notes, number};
use crate::rule::Rule;

const LONGEST_RULE: usize = 1 << 16;

/// A table has three settings, then ten entries for each state: its successor by live neighbours.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const WIREWORLD_TABLE: &str =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

#[derive(Default)]
pub struct Settings {
    game: String,
    /// A long rule takes several lines.
    rule: String,
    /// Golly's own spelling, which wins over the game and the rule.
    golly_rule: Option<String>,
    rule_line: u64,
    pub board: Option<(u32, u32)>,
    wraps: bool,
}

impl Settings {
    pub const TAGS: [&str; 5] = ["#GAME", "#RULE", "#GOLLY", "#BOARD", "#WRAP"];

    pub fn read(&mut self, tag: &str, value: &str, line: u64) -> Result<()> {
        let value = value.trim();
        match tag {
            "#BOARD" => {
                let (width, height) = value.split_once(['x', 'X']).unwrap_or((value, ""));
                self.board = Some((number(width, "width")?, number(height, "height")?));
                return Ok(());
            }
            "#WRAP" => return number(value, "0 or 1").map(|wraps: u8| self.wraps = wraps != 0),
            "#GOLLY" => (self.golly_rule, self.rule_line) = (Some(value.into()), line),
            "#GAME" => self.game = value.into(),
            _ if self.rule.len() > LONGEST_RULE => {
                return Err(Error::past_a_limit("the rule exceeds the limit of 64 KiB"));
            }
            _ => self.rule.push_str(value),
        }
        if self.golly_rule.is_none() {
            self.rule_line = line;
        }
        Ok(())
    }

    /// Gives the notes the rule with its grid. An error names the rule's line.
    pub fn settle_rule(&self, notes: &mut Notes) -> Result<()> {
        let stated = match self.golly_rule.clone().map_or_else(|| self.spell_rule(), Ok) {
            Ok(_) if self.golly_rule.is_none() && self.rule.is_empty() && self.game.is_empty() => {
                Ok(())
            }
            Ok(spelling) => notes.state_rule(&spelling),
            Err(refusal) => notes.state_unsupported_rule(refusal),
        };
        stated.map_err(|error| error.at(format_args!("line {}", self.rule_line)))?;
        notes.settle_rule()?;
        let Some((width, height)) = self.board else { return Ok(()) };
        let edges = if self.wraps { 'T' } else { 'P' };
        let on_board = format!("B3/S23:{edges}{width},{height}").parse::<Rule>();
        let grid = on_board.map_err(|error| error.at("#BOARD"))?.grid();
        notes.description.rule = notes.description.rule.clone().with_grid(grid);
        Ok(())
    }

    fn spell_rule(&self) -> Result<String> {
        let known = match self.game.to_ascii_lowercase().as_str() {
            "" | "life" if self.rule.is_empty() => Some("Life"),
            "" | "life" | "generations" | "larger than life" => Some(self.rule.as_str()),
            "vote for life" => return Ok(spell_vote(&self.rule)),
            "rules table" if self.rule == LIFE_TABLE => Some("Life"),
            "rules table" if self.rule == WIREWORLD_TABLE => Some("WireWorld"),
            "rules table" if self.rule == HISTORY_TABLE || self.has_marked_history() => {
                Some("LifeHistory")
            }
            _ => None,
        };
        known.map(str::to_owned).ok_or_else(|| {
            Error::bad_input(format_args!(
                "MCell's game {} with the rule {} is not supported; if Golly has a name for it, \
                 add that on a #GOLLY line",
                quote(&self.game),
                quote(&self.rule)
            ))
        })
    }

    /// Whether the table is Life with history and marked cells, which LifeHistory numbers otherwise.
    fn has_marked_history(&self) -> bool {
        let rest = self.rule.strip_prefix(HISTORY_TABLE);
        self.golly_rule.is_none() && rest.is_some_and(|rest| rest.starts_with(','))
    }

    /// A state of the file as one of the [rule](Self::settle_rule).
    pub fn translate(&self, state: u16) -> u16 {
        match state {
            3 | 5 if self.has_marked_history() => 8 - state,
            8 if self.has_marked_history() => 4,
            _ => state,
        }
    }
}

/// A vote lists the totals, the cell itself included, at which a cell lives.
fn spell_vote(totals: &str) -> String {
    let birth = totals.replace('9', "");
    let without_the_cell = |total: char| match total {
        '0' => None,
        '1'..='9' => Some((total as u8 - 1) as char),
        _ => Some(total),
    };
    format!("B{birth}/S{}", totals.chars().filter_map(without_the_cell).collect::<String>())
}
