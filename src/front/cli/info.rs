//! `cellwright info`.

use super::pattern;
use crate::front::common::console;
use std::fmt;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  cellwright info breeder.rle
  cellwright info acorn --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    #[arg(help = pattern::HELP)]
    pattern: PathBuf,
    /// Print the description as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    format: String,
    name: Option<&'a str>,
    author: Option<&'a str>,
    rule: String,
    states: u16,
    generation: u128,
    population: u128,
    bounds: Option<crate::Rect>,
    comments: Vec<&'a str>,
}

impl Info {
    pub fn execute(self) -> anyhow::Result<()> {
        let (pattern, format) = pattern::locate(&self.pattern)?.read()?;
        console::reading_warnings(&pattern.description).for_each(console::note);
        let description = pattern.description.with_pastes_written(pattern.outline())?;
        let report = Report {
            format,
            name: pattern.name(),
            author: pattern.author(),
            rule: pattern.rule().to_string(),
            states: pattern.rule().states(),
            generation: pattern.generation(),
            population: pattern.population(),
            bounds: pattern.bounds(),
            comments: description.comments.iter().map(String::as_str).collect(),
        };
        console::report(&report, self.json)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = [
            ("format", Some(self.format.clone())),
            ("name", self.name.map(str::to_owned)),
            ("author", self.author.map(str::to_owned)),
            ("rule", Some(self.rule.clone())),
            ("states", Some(self.states.to_string())),
            ("generation", Some(self.generation.to_string())),
            ("population", Some(self.population.to_string())),
            ("bounds", self.bounds.map(|bounds| bounds.to_string())),
        ];
        f.write_str(&labelled(12, &rows))?;
        if !self.comments.is_empty() {
            write!(f, "\n\n{}", self.comments.join("\n"))?;
        }
        Ok(())
    }
}

/// A line for each row that has a value, after its label in a column of this width.
pub fn labelled(width: usize, rows: &[(&str, Option<String>)]) -> String {
    let line = |(label, value): &(_, Option<_>)| Some(format!("{label:width$}{}", value.as_ref()?));
    rows.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}
