//! MCell's game, rule and board, in Golly's terms.

use crate::error::{Error, Result, quote};
use crate::format::text::{Notes, number};
use crate::rule::Rule;

const LONGEST_RULE: usize = 1 << 16;

/// MCell's `Rules table` for Life. Such a table has three settings, and then ten entries for each
/// state, which give its next state by the number of live neighbours.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const WIREWORLD_TABLE: &str =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

#[derive(Default)]
pub struct Settings {
    game: String,
    /// The text of all `#RULE` lines, since a long rule takes several.
    rule: String,
    /// The rule on a `#GOLLY` line, which wins over `#GAME` and `#RULE`.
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

    /// Sets the rule and its grid in the notes. An error names the rule's line.
    pub fn choose_rule(&self, notes: &mut Notes) -> Result<()> {
        let stated = match &self.golly_rule {
            Some(spelling) => notes.state_rule(spelling),
            None if self.rule.is_empty() && self.game.is_empty() => Ok(()),
            None => match self.rule_text() {
                Ok(spelling) => notes.state_rule(&spelling),
                Err(refusal) => notes.state_unsupported_rule(refusal),
            },
        };
        stated.map_err(|error| error.at(format_args!("line {}", self.rule_line)))?;
        notes.choose_rule()?;
        let Some((width, height)) = self.board else { return Ok(()) };
        let edges = if self.wraps { 'T' } else { 'P' };
        let on_board = format!("B3/S23:{edges}{width},{height}").parse::<Rule>();
        let grid = on_board.map_err(|error| error.at("#BOARD"))?.grid();
        notes.description.rule = notes.description.rule.clone().with_grid(grid);
        Ok(())
    }

    fn rule_text(&self) -> Result<String> {
        Ok(match self.game.to_ascii_lowercase().as_str() {
            "" | "life" if self.rule.is_empty() => "Life".into(),
            "" | "life" | "generations" | "larger than life" => self.rule.clone(),
            "vote for life" => vote_as_birth_survival(&self.rule),
            "rules table" if self.rule == LIFE_TABLE => "Life".into(),
            "rules table" if self.rule == WIREWORLD_TABLE => "WireWorld".into(),
            "rules table" if self.rule == HISTORY_TABLE || self.has_marked_history() => {
                "LifeHistory".into()
            }
            _ => {
                let (game, rule) = (quote(&self.game), quote(&self.rule));
                return Err(Error::bad_input(format_args!(
                    "MCell's game {game} with the rule {rule} is not supported; if Golly has a \
                     name for it, add that on a #GOLLY line"
                )));
            }
        })
    }

    /// Whether the table is Life with history and marked cells. LifeHistory has the same states,
    /// but numbers them differently.
    fn has_marked_history(&self) -> bool {
        let rest = self.rule.strip_prefix(HISTORY_TABLE);
        self.golly_rule.is_none() && rest.is_some_and(|rest| rest.starts_with(','))
    }

    /// Converts one of the file's states to that of the [chosen rule](Self::choose_rule).
    pub fn translate(&self, state: u16) -> u16 {
        match state {
            3 | 5 if self.has_marked_history() => 8 - state,
            8 if self.has_marked_history() => 4,
            _ => state,
        }
    }
}

/// Converts a `Vote for Life` rule to B/S notation. Such a rule lists the totals, the cell itself
/// included, at which a cell is alive next.
fn vote_as_birth_survival(totals: &str) -> String {
    let birth = totals.replace('9', "");
    let without_the_cell = |total: char| match total {
        '0' => None,
        '1'..='9' => Some((total as u8 - 1) as char),
        _ => Some(total),
    };
    format!("B{birth}/S{}", totals.chars().filter_map(without_the_cell).collect::<String>())
}
