//! `cellwright identify`.

use super::board::MachineFlags;
use super::info::labelled;
use super::interrupt::Interrupt;
use super::list::{self, BAD_INPUT_STATUS};
use super::pattern;
use super::progress::ProgressLine;
use crate::front::common::{console, numbers};
use crate::simulation::Setup;
use crate::{
    Behaviour, Error, Identified, ListSearch, ObjectKind, Options, Result, Rule, Simulation,
};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  cellwright identify found.rle
  cellwright identify xq4_153 --rule HighLife --json
  cellwright identify --list candidates.rle --kind oscillator --period 3:";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    #[arg(help = pattern::HELP, required_unless_present = "list")]
    pattern: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = list::HELP, conflicts_with = "pattern")]
    list: Option<PathBuf>,
    /// Use this rule in place of the pattern's own
    #[arg(long, value_parser = Rule::find)]
    rule: Option<Rule>,
    /// The longest period to look for
    #[arg(short, long, value_name = "N", value_parser = numbers::positive_u64, default_value_t = 10_000)]
    generations: u64,
    /// Print the result as one JSON object, or for a list as one on each line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineFlags,
    /// It is of this kind, or of one among several with commas between them
    #[arg(long, value_delimiter = ',', ignore_case = true, conflicts_with = "pattern", help_heading = FILTERS)]
    kind: Vec<Kind>,
    /// It has this period, or one in a range such as 3:10 or 3:
    #[arg(long, value_name = "N", value_parser = periods, conflicts_with = "pattern", help_heading = FILTERS)]
    period: Option<RangeInclusive<u64>>,
}

const FILTERS: &str = "Filters, which print the entries of a list that pass";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    StillLife,
    Oscillator,
    #[value(alias = "ship")]
    Spaceship,
    Growth,
    None,
}

/// A line of `--list --json`.
#[derive(serde::Serialize)]
struct Line<'a> {
    line: Option<u64>,
    #[serde(flatten)]
    behaviour: Option<&'a Behaviour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Identify {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        let options = self.machine.options().rule(self.rule.clone());
        if let Some(list) = &self.list {
            return self.identify_a_list(list, options);
        }
        let argument = self.pattern.as_deref().expect("clap asks for a pattern or a list");
        let (pattern, _) = pattern::locate(argument)?.read_for_rule(self.rule.as_ref())?;
        pattern.description.check_whole()?;
        // Loading the pattern on a board places and converts its cells just as `run` would.
        let mut board = Simulation::of_small_pattern(&pattern, &Setup::new(options.clone()))?;
        console::loading_warnings(&board).into_iter().for_each(console::note);
        let pattern = board.to_pattern()?;
        let behaviour = pattern.behaviour_with(self.generations, &options)?;
        match self.json {
            true => console::print(serde_json::to_string(&behaviour)?)?,
            false => console::print(labelled(14, &self.rows(&behaviour, pattern.population())))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn rows(&self, behaviour: &Behaviour, population: u128) -> Vec<(&str, Option<String>)> {
        let nothing = || match population {
            0 => "none: it has no live cells".into(),
            _ => format!(
                "none: it does not come back within {} generations. Try `cellwright census`",
                self.generations
            ),
        };
        let rows = match behaviour {
            Behaviour::Periodic(object) => object.rows(),
            _ => vec![("kind", behaviour.summary().unwrap_or_else(nothing))],
        };
        let end = |last| format!("generation {last}, after which an edge disturbs it");
        let rows = rows.into_iter().map(|(label, value)| (label, Some(value)));
        rows.chain([("lasts until", behaviour.lasts_until().map(end))]).collect()
    }

    fn identify_a_list(&self, path: &Path, options: Options) -> anyhow::Result<ExitCode> {
        let (search, entries) =
            (ListSearch::new(Interrupt::cancelling(options)), list::open(path)?);
        let (progress, mut done, mut has_bad_entries) = (ProgressLine::new(), 0, false);
        Interrupt::listen()?;
        let print = |found: Vec<Identified>| {
            let mut lines = Vec::new();
            for one in &found {
                if let Err(error) = &one.behaviour {
                    has_bad_entries = true;
                    progress.note(format_args!("error: {error}"));
                }
                lines.extend(self.line_for(one, &search)?);
            }
            done += found.len();
            progress.show_without_an_end(format!("{done} entries"));
            if lines.is_empty() { Ok(()) } else { progress.print(&lines.join("\n")) }
        };
        let has_ended =
            Interrupt::cancellable(|| search.identify(entries, self.generations, print))?.is_some();
        Ok(if has_ended && has_bad_entries {
            BAD_INPUT_STATUS.into()
        } else {
            Interrupt::exit_code()
        })
    }

    /// What is printed for an entry of a list, if anything is.
    fn line_for(
        &self,
        Identified { entry, behaviour }: &Identified,
        search: &ListSearch,
    ) -> Result<Option<String>> {
        if behaviour.as_ref().is_ok_and(|behaviour| !self.passes(behaviour)) {
            return Ok(None);
        }
        if self.json {
            let error = behaviour.as_ref().err().map(Error::to_string);
            let line = Line { line: entry.line(), behaviour: behaviour.as_ref().ok(), error };
            return serde_json::to_string(&line).map(Some).map_err(Error::output);
        }
        let Ok(behaviour) = behaviour else { return Ok(None) };
        if self.period.is_some() || !self.kind.is_empty() {
            return search.text_of(entry).map(Some);
        }
        let summary = behaviour.summary().unwrap_or_else(|| "none".into());
        Ok(Some(format!("line {}: {summary}", entry.line().unwrap_or_default())))
    }

    fn passes(&self, behaviour: &Behaviour) -> bool {
        let (kind, period) = match behaviour {
            Behaviour::Periodic(object) => {
                let kind = match object.kind() {
                    ObjectKind::StillLife => Kind::StillLife,
                    ObjectKind::Oscillator => Kind::Oscillator,
                    ObjectKind::Spaceship => Kind::Spaceship,
                };
                (kind, Some(object.period()))
            }
            Behaviour::Growing(growth) => (Kind::Growth, Some(growth.period())),
            Behaviour::GrowingNonlinearly(growth) => (Kind::Growth, growth.period()),
            Behaviour::Unknown => (Kind::None, None),
        };
        let has_the_period =
            |wanted: &RangeInclusive<u64>| period.is_some_and(|it| wanted.contains(&it));
        (self.kind.is_empty() || self.kind.contains(&kind))
            && self.period.as_ref().is_none_or(has_the_period)
    }
}

fn periods(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let last = if last.is_empty() { u64::MAX } else { numbers::positive_u64(last)? };
    let range = numbers::positive_u64(first)?..=last;
    if range.is_empty() {
        Err("the first period must not be above the last".into())
    } else {
        Ok(range)
    }
}
