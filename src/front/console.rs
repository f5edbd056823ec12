//! Printing results to standard output, and all else to standard error. Unlike `println!`, these
//! functions do not panic when a pipe closes.

use crate::{Rule, Simulation, Soup, Warning};
use anyhow::Context;
use std::fmt::Display;
use std::io::{self, Write};

/// Prints a result.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a result as JSON for a program, or else as text for a person.
pub fn report(report: &(impl Display + serde::Serialize), as_json: bool) -> anyhow::Result<()> {
    if as_json { print(serde_json::to_string(report)?) } else { print(report) }
}

/// Prints progress, a warning or an error.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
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
    converted.into_iter().chain(left_out).chain(old_snapshot_warning(simulation)).collect()
}

/// Warns of a snapshot whose cells have since changed their meaning.
pub fn old_snapshot_warning(simulation: &Simulation) -> Option<String> {
    let warning = "warning: this snapshot holds the true cells of a wide rule with B0, and they are now read as \
        how the cells differ from the background; docs/rules.md says how to carry it over";
    simulation.description().has_true_b0_cells.then(|| warning.into())
}
