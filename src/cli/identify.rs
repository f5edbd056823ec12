//! `cellwright identify`.

use super::pattern;
use crate::front::{console, numbers};
use crate::simulation::Setup;
use crate::{Behaviour, Edges, Grid, LinearGrowth, Object, Options, Rule, Simulation};
use std::fmt;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  cellwright identify found.rle
  cellwright identify xq4_153 --rule HighLife --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    #[arg(help = pattern::HELP)]
    pattern: PathBuf,
    /// Use this rule in place of the pattern's own
    #[arg(long)]
    rule: Option<Rule>,
    /// The longest period to look for
    #[arg(short, long, value_name = "N", value_parser = numbers::positive_u64, default_value_t = 10_000)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    kind: String,
    apgcode: Option<&'a str>,
    period: Option<u64>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    name: Option<&'a str>,
    growth: Option<Growth>,
    #[serde(skip)]
    longest_period: u64,
    #[serde(skip)]
    is_empty: bool,
}

#[derive(serde::Serialize)]
struct Growth {
    kind: String,
    period: u64,
    displacement: [i64; 2],
    speed: Option<String>,
    #[serde(skip)]
    in_words: String,
}

impl From<&LinearGrowth> for Growth {
    fn from(growth: &LinearGrowth) -> Self {
        Self {
            kind: growth.kind().to_string(),
            period: growth.period(),
            displacement: growth.displacement(),
            speed: growth.speed(),
            in_words: growth.to_string(),
        }
    }
}

impl Identify {
    pub fn execute(self) -> anyhow::Result<()> {
        let (pattern, _) = pattern::locate(&self.pattern)?.read_for_rule(self.rule.as_ref())?;
        // Loading the pattern on a board places and converts its cells just as `run` would.
        let setup = Setup::new(Options::new().rule(self.rule));
        let mut board = Simulation::of_small_pattern(&pattern, &setup)?;
        console::loading_warnings(&board).into_iter().for_each(console::note);
        let pattern = board.to_pattern()?;
        let behaviour = pattern.behaviour(self.generations)?;
        let (object, growth) = match &behaviour {
            Behaviour::Periodic(object) => (Some(object), None),
            Behaviour::Growing(growth) => (None, Some(growth.into())),
            _ => (None, None),
        };
        if object.is_some_and(|object| heads_for_a_dead_edge(object, pattern.rule().grid())) {
            console::note("warning: this spaceship lasts only until it meets an edge of the board");
        }
        let report = Report {
            kind: object.map_or("none".into(), |object| object.kind().to_string()),
            apgcode: object.map(Object::apgcode),
            period: object.map(Object::period),
            displacement: object.map(Object::displacement),
            speed: object.and_then(Object::speed),
            name: object.and_then(Object::name),
            growth,
            longest_period: self.generations,
            is_empty: pattern.population() == 0,
        };
        console::report(&report, self.json)
    }
}

fn heads_for_a_dead_edge(object: &Object, grid: Grid) -> bool {
    let mut axes = grid.sides().into_iter().zip(object.displacement());
    grid.edges() == Edges::Dead && axes.any(|(side, distance)| side.is_some() && distance != 0)
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(growth) = &self.growth {
            return write!(f, "kind          {}", growth.in_words);
        }
        write!(f, "kind          {}", self.kind)?;
        if self.period.is_none() {
            if self.is_empty {
                return f.write_str(": it has no live cells");
            }
            let longest = self.longest_period;
            return write!(
                f,
                ": it does not come back within {longest} generations. Try `cellwright census`"
            );
        }
        let rows = [
            ("name", self.name.map(str::to_owned)),
            ("period", self.period.map(|period| period.to_string())),
            ("displacement", self.displacement.map(|[x, y]| format!("({x}, {y})"))),
            ("speed", self.speed.clone()),
            ("apgcode", self.apgcode.map(str::to_owned)),
        ];
        let mut rows = rows.into_iter().filter_map(|(label, value)| Some((label, value?)));
        rows.try_for_each(|(label, value)| write!(f, "\n{label:<14}{value}"))
    }
}
