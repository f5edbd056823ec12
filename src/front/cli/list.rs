//! The `--list` flag.

use super::interrupt::Interrupt;
use crate::{List, Progress, Result};
use std::path::Path;

pub const HELP: &str = "Take each pattern of a file, or of standard input for -: RLEs one after another, or an apgcode on \
    each line";
/// The exit status for bad input. With a list, it comes once all good entries are done.
pub const BAD_INPUT_STATUS: u8 = 2;

pub fn open(argument: &Path) -> Result<List> {
    let progress = Progress::new().cancel_when(Interrupt::is_raised);
    if argument == "-" {
        Ok(List::read(std::io::stdin(), progress))
    } else {
        List::open(argument, progress)
    }
}
