//! Printing results to standard output, and all else to standard error. Unlike `println!`, these
//! functions do not panic when a pipe closes, and no text that passes through them can control a terminal.

use crate::format::{is_unsafe_to_print, unwritable};
use crate::pattern::Description;
use crate::{Error, Rule, Simulation, Soup, Warning};
use anyhow::Context;
use std::fmt::Display;
use std::io::{self, Write};

/// Prints a result.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", escaped(text)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints some of many results. A closed pipe cancels the work, since nobody wants the rest.
pub fn print_or_stop(text: &str) -> crate::Result<()> {
    writeln!(io::stdout(), "{}", escaped(text)).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Error::cancelled(),
        _ => unwritable(error).at("standard output"),
    })
}

/// Prints a result as JSON for a program, or else as text for a person.
pub fn report(report: &(impl Display + serde::Serialize), as_json: bool) -> anyhow::Result<()> {
    if as_json { print(serde_json::to_string(report)?) } else { print(report) }
}

/// Prints progress, a warning or an error.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{}", escaped(text)).ok();
}

/// Spells out each character that a terminal would obey, apart from line feeds and tabs. The spelling is
/// JSON's, so that JSON keeps its meaning.
fn escaped(text: impl Display) -> String {
    let mut escaped = String::new();
    for c in text.to_string().chars() {
        if is_unsafe_to_print(c) && c != '\n' && c != '\t' {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

pub fn warn(warnings: &[Warning]) {
    for warning in warnings.iter() {
        note(format_args!("warning: {warning}"));
    }
}

/// Returns the flags that make this soup again.
pub fn soup_flags(soup: &Soup, rule: &Rule) -> String {
    let flags = super::flags::of_soup(soup, rule).map(|(name, value)| format!("--{name} {value}"));
    flags.collect::<Vec<_>>().join(" ")
}

/// Describes how a pattern was changed to fit the board.
pub fn loading_warnings(simulation: &Simulation) -> Vec<String> {
    let dropped = simulation.dropped_cells();
    let (board, cure) = match simulation.grid().size() {
        Some(size) => (format!("the {size} board"), "raise --size"),
        None => (format!("the grid of {}", simulation.rule()), "widen it with --rule"),
    };
    let left_out = (dropped > 0)
        .then(|| format!("warning: {board} leaves out {dropped} of the live cells; {cure}"));
    let converted = simulation.conversion().map(|conversion| format!("warning: {conversion}"));
    let several = reading_warnings(simulation.description());
    converted
        .into_iter()
        .chain(left_out)
        .chain(several)
        .chain(rule_warnings(simulation.rule()))
        .collect()
}

pub fn rule_warnings(rule: &Rule) -> impl Iterator<Item = String> {
    rule.warnings().map(|warning| format!("warning: {warning}"))
}

pub fn reading_warnings(description: &Description) -> impl Iterator<Item = String> + use<> {
    let several = description.another_pattern.map(|line| {
        format!("warning: line {line} seems to start a second pattern; give each its own file")
    });
    several.into_iter().chain(description.paste_warning().map(|it| format!("warning: {it}")))
}
