//! The PATTERN argument: `-`, an existing file, RLE, a built-in name, an apgcode or a name from Catagolue, in that order.

use crate::famous::is_catagolue_name;
use crate::format::{Input, is_apgcode};
use crate::{Pattern, Rule};
use anyhow::Context;
use std::path::Path;

pub const HELP: &str = "A pattern file, a name from `cellwright patterns`, an apgcode such as \
    xq4_153, RLE such as '3o!', one of Catagolue's soups such as C1/k_abc17/b3s23, or - for standard input";

pub enum Located<'a> {
    StandardInput,
    File(&'a Path),
    Rle(&'a str),
    /// Its cells depend on the rule.
    Apgcode(&'a str),
    Named(Box<Pattern>, &'static str),
}

pub fn locate(argument: &Path) -> anyhow::Result<Located<'_>> {
    if argument == "-" {
        return Ok(Located::StandardInput);
    }
    let is_like_a_path = argument.extension().is_some() || argument.components().count() != 1;
    let exists = argument.symlink_metadata().is_ok();
    if let Some(text) = argument.to_str().filter(|text| !exists && is_rle(text)) {
        return Ok(Located::Rle(text));
    }
    if let Some(name) = argument.to_str().filter(|name| !exists && is_catagolue_name(name)) {
        return Ok(Located::Named(Pattern::named(name)?.into(), "catagolue"));
    }
    let Some(name) =
        argument.to_str().filter(|_| !is_like_a_path && (!exists || argument.is_dir()))
    else {
        return Ok(Located::File(argument));
    };
    if is_apgcode(name) {
        return Ok(Located::Apgcode(name));
    }
    match Pattern::named(name) {
        Ok(pattern) => Ok(Located::Named(pattern.into(), "built-in")),
        Err(_) if exists => Ok(Located::File(argument)),
        Err(error) => {
            Err(error).context("no such file, and not among the names in `cellwright patterns`")
        }
    }
}

/// Whether an argument that names no file is meant as a pattern's text. No name has these marks.
fn is_rle(text: &str) -> bool {
    text.trim_end().ends_with('!')
        || text.contains('\n')
        || text.contains('$') && !text.contains('.')
}

impl Located<'_> {
    /// Returns the pattern, and the name of its format.
    pub fn read(self) -> anyhow::Result<(Pattern, String)> {
        self.read_for_rule(None)
    }

    /// Reads the pattern for a command with `--rule`, which overrides even a rule that is not
    /// supported.
    pub fn read_for_rule(self, rule: Option<&Rule>) -> anyhow::Result<(Pattern, String)> {
        let read = |input: Input| {
            let format = input.format();
            input.into_pattern().map(|pattern| (pattern, format))
        };
        match self {
            Self::StandardInput => {
                Input::for_rule(std::io::stdin(), rule).and_then(read).context("standard input")
            }
            Self::Rle(text) => {
                Input::for_rule(text.as_bytes(), rule).and_then(read).context("the RLE")
            }
            Self::File(path) => {
                Ok(Input::open_for_rule(path, rule, &crate::Context::new()).and_then(read)?)
            }
            Self::Apgcode(code) => {
                Ok((Pattern::named_for(code, rule.unwrap_or(&Rule::life()))?, "apgcode".into()))
            }
            Self::Named(pattern, format) => Ok((*pattern, format.into())),
        }
    }
}
