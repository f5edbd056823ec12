//! The letters that stand for states.
//!
//! With two states they are `b` and `o`. With more, `.` is 0 and `A` to `X` are 1 to 24, and a
//! prefix from `p` to `y` adds 24 for each step.

use crate::error::{Error, Result, quote};
use crate::format::runs::Runs;
use crate::format::text::StateCheck;
use crate::pattern::tile::BandSink;
use std::hint::select_unpredictable;

const LETTERS: u8 = 24;

pub struct Letters {
    states: StateCheck,
    is_upper_case: bool,
    /// A prefix whose letter is still to come, perhaps on the next line.
    prefix: Option<u8>,
}

impl Letters {
    pub fn new(states: StateCheck, first_line: &str) -> Self {
        // Some files are in upper case, with `B` for dead and `O` for alive. `B` could also be
        // state 2 in a file that lacks its rule, so the line must have an `O` and no dots.
        let cells = first_line.split('!').next().unwrap_or_default();
        let is_upper_case = states.rule.states() == 2
            && cells.contains('O')
            && cells.bytes().all(|byte| b"BO$0123456789 ".contains(&byte));
        Self { states, is_upper_case, prefix: None }
    }

    /// Reads a line, and returns what follows a `!` in it.
    pub fn read<'a>(
        &mut self,
        line: &'a str,
        runs: &mut Runs,
        sink: &mut BandSink,
    ) -> Result<Option<&'a str>> {
        runs.grow_allowance(line);
        let mut rest = line.as_bytes();
        if self.prefix.is_some() {
            self.read_prefixed(&mut rest, runs)?;
        }
        loop {
            read_short_runs(&mut rest, runs)?;
            let index = line.len() - rest.len();
            let Some(&byte) = rest.split_off_first() else { return Ok(None) };
            match byte {
                b'0'..=b'9' => runs.add_digit(byte - b'0')?,
                b'b' | b'.' => runs.add_dead()?,
                b'o' | b'A' => runs.add_live(1)?,
                b'$' => runs.end_row(sink)?,
                b' ' | b'\t' => {}
                b'!' => {
                    runs.set_count(None);
                    return Ok(Some(&line[index + 1..]));
                }
                b'B' if self.is_upper_case => runs.add_dead()?,
                b'O' if self.is_upper_case => runs.add_live(1)?,
                b'B'..=b'X' => runs.add_live(self.state(0, byte)?)?,
                b'x'..=b'z' if self.marks_a_live_cell(rest.first()) => runs.add_live(1)?,
                b'p'..=b'y' => {
                    self.prefix = Some(byte);
                    self.read_prefixed(&mut rest, runs)?;
                }
                _ => return Err(unexpected(line[index..].chars().next().unwrap_or_default())),
            }
        }
    }

    pub fn finish(&self) -> Result<()> {
        self.prefix.map_or(Ok(()), |prefix| Err(unexpected(prefix.into())))
    }

    /// Whether an `x`, `y` or `z` before `next` is a live cell, and not a prefix. Files of glider
    /// syntheses use these letters to highlight cells.
    fn marks_a_live_cell(&self, next: Option<&u8>) -> bool {
        self.states.rule.states() <= LETTERS.into() && !next.is_some_and(u8::is_ascii_uppercase)
    }

    fn read_prefixed(&mut self, rest: &mut &[u8], runs: &mut Runs) -> Result<()> {
        *rest = rest.trim_ascii_start();
        match (self.prefix, rest.split_off_first()) {
            (Some(prefix), Some(&letter @ b'A'..=b'X')) => {
                self.prefix = None;
                runs.add_live(self.state(prefix - b'o', letter)?)
            }
            (_, Some(_)) => self.finish(),
            (_, None) => Ok(()),
        }
    }

    fn state(&self, steps: u8, letter: u8) -> Result<u8> {
        let state = u32::from(steps) * u32::from(LETTERS) + u32::from(letter - b'A') + 1;
        self.states.check(state).map_err(|error| {
            let prefix = (steps > 0).then(|| char::from(b'o' + steps));
            error.at(quote(&prefix.into_iter().chain([letter.into()]).collect::<String>()))
        })
    }
}

/// Reads runs of `b` and `o` with a count of at most one digit, which make up nearly all of a soup.
/// Whether such a run has a count is too random for a branch to predict.
#[inline]
fn read_short_runs(rest: &mut &[u8], runs: &mut Runs) -> Result<()> {
    while let [first, second, ..] = **rest
        && !runs.has_count()
    {
        let has_count = matches!(first, b'1'..=b'9');
        let count = select_unpredictable(has_count, first.wrapping_sub(b'0'), 1);
        let letter = select_unpredictable(has_count, second, first);
        if letter != b'b' && letter != b'o' {
            break;
        }
        runs.set_count(Some(count));
        if letter == b'o' {
            runs.add_live(1)?
        } else {
            runs.add_dead()?
        }
        *rest = &rest[1 + usize::from(has_count)..];
    }
    Ok(())
}

/// The prefix and the letter of a state in a rule of more than two.
pub fn letters_for(state: u8) -> (Option<u8>, u8) {
    let Some(rank) = state.checked_sub(1) else { return (None, b'.') };
    ((rank >= LETTERS).then(|| b'o' + rank / LETTERS), b'A' + rank % LETTERS)
}

/// Whether RLE has this character among its counts, states and row ends.
pub fn is_rle_character(c: char) -> bool {
    is_rle_letter(c) || c.is_ascii_digit() || matches!(c, '$' | ' ')
}

pub fn is_rle_letter(c: char) -> bool {
    matches!(c, 'b' | 'o' | '.' | 'A'..='X' | 'p'..='z')
}

fn unexpected(mark: char) -> Error {
    Error::bad_input(format_args!(
        "{} does not belong here: RLE has only digits, $, ! and states such as b, o, ., A or pA, \
         and its comments start with #",
        quote(&mark.to_string())
    ))
}
