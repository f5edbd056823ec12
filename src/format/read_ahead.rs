//! Looking for a rule table at the end of a file whose cells have not been read yet.
//!
//! A pattern's own rule stands after its cells, but an engine must know the rule first. So a file that gives
//! its rule by what may be a name is taken into memory whole. Any other file only streams through.

use super::read_whole;
use super::rule_files::rules_in;
use crate::error::Result;
use crate::rule::RuleText;
use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

/// This much of what has been read is kept, so that a rule above the cells is found too.
const MAX_KEPT_BYTES: usize = 4 << 20;

/// Its clones share one input.
#[derive(Clone)]
pub struct ReadAhead<'a>(Rc<RefCell<Shared<'a>>>);

struct Shared<'a> {
    input: Box<dyn Read + 'a>,
    /// What was read lately, and after the cursor what has been read ahead.
    kept: Cursor<Vec<u8>>,
}

impl<'a> ReadAhead<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        Self(Rc::new(RefCell::new(Shared { input, kept: Cursor::default() })))
    }

    pub fn rules(&self) -> Result<Vec<RuleText>> {
        let Shared { input, kept } = &mut *self.0.borrow_mut();
        let start = std::mem::take(kept.get_mut());
        *kept.get_mut() = read_whole(start.as_slice().chain(input), "a file with a named rule")?;
        let bytes = &kept.get_ref()[..];
        if memchr::memchr(b'@', bytes).is_some() { rules_in(bytes, None) } else { Ok(Vec::new()) }
    }
}

impl Read for ReadAhead<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Shared { input, kept } = &mut *self.0.borrow_mut();
        if let length @ 1.. = kept.read(buffer)? {
            return Ok(length);
        }
        let (length, bytes) = (input.read(buffer)?, kept.get_mut());
        // Half stays, since the reader may have buffered lines that it has not looked at.
        if bytes.len() > MAX_KEPT_BYTES {
            bytes.drain(..bytes.len() - MAX_KEPT_BYTES / 2);
        }
        bytes.extend_from_slice(&buffer[..length]);
        kept.set_position(kept.get_ref().len() as u64);
        Ok(length)
    }
}
