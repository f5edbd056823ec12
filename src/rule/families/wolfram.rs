//! Stephen Wolfram's rules of one dimension, such as `W110`. Each row is born from the one above it, and
//! stays, so the board shows the whole history.

use super::life_like;
use crate::error::{Error, Result};
use crate::rule::Transition;
use crate::rule::block::{CENTRE, Table};

pub fn parse(text: &str) -> Option<Result<Transition>> {
    let digits = text.strip_prefix(['W', 'w'])?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| {
        let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
        let number =
            number.ok_or_else(|| Error::bad_input("W takes an even number from 0 to 254"))?;
        let table = Table::new(|block| block & CENTRE != 0 || number >> (block >> 6) & 1 == 1);
        Ok(life_like::transition(format!("W{number}"), table))
    })
}
