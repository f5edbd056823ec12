//! `cellwright identify`.

use super::info::labelled;
use super::pattern;
use crate::front::common::{console, numbers};
use crate::simulation::Setup;
use crate::{Behaviour, Object, Options, Rule, Simulation};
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
    #[arg(long, value_parser = Rule::find)]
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
    growth: Option<GrowthReport>,
    lasts_until: Option<u128>,
}

#[derive(serde::Serialize)]
struct GrowthReport {
    kind: String,
    period: u64,
    displacement: [i64; 2],
    speed: Option<String>,
}

impl Identify {
    pub fn execute(self) -> anyhow::Result<()> {
        let (pattern, _) = pattern::locate(&self.pattern)?.read_for_rule(self.rule.as_ref())?;
        pattern.description.check_only_one()?;
        // Loading the pattern on a board places and converts its cells just as `run` would.
        let setup = Setup::new(Options::new().rule(self.rule.clone()));
        let mut board = Simulation::of_small_pattern(&pattern, &setup)?;
        console::loading_warnings(&board).into_iter().for_each(console::note);
        let pattern = board.to_pattern()?;
        let behaviour = pattern.behaviour(self.generations)?;
        let (object, growth) = match &behaviour {
            Behaviour::Periodic(object) => (Some(object), None),
            Behaviour::Growing(growth) => (None, Some(growth)),
            _ => (None, None),
        };
        let lasts_until = behaviour.lasts_until();
        if !self.json {
            let mut rows = self.rows(&behaviour, pattern.population());
            let end = |last| format!("generation {last}, after which an edge disturbs it");
            rows.push(("lasts until", lasts_until.map(end)));
            return console::print(labelled(14, &rows));
        }
        let report = Report {
            kind: object.map_or("none".into(), |object| object.kind().to_string()),
            apgcode: object.and_then(code_of),
            period: object.map(Object::period),
            displacement: object.map(Object::displacement),
            speed: object.and_then(Object::speed),
            name: object.and_then(Object::name),
            growth: growth.map(|growth| GrowthReport {
                kind: growth.kind().to_string(),
                period: growth.period(),
                displacement: growth.displacement(),
                speed: growth.speed(),
            }),
            lasts_until,
        };
        console::print(serde_json::to_string(&report)?)
    }

    fn rows(&self, behaviour: &Behaviour, population: u128) -> Vec<(&str, Option<String>)> {
        let kind = match behaviour {
            Behaviour::Periodic(object) => {
                let [x, y] = object.displacement();
                return vec![
                    ("kind", Some(object.kind().to_string())),
                    ("name", object.name().map(str::to_owned)),
                    ("period", Some(object.period().to_string())),
                    ("displacement", Some(format!("({x}, {y})"))),
                    ("speed", object.speed()),
                    ("apgcode", code_of(object).map(String::from)),
                ];
            }
            Behaviour::Growing(growth) => growth.to_string(),
            _ if population == 0 => "none: it has no live cells".into(),
            _ => format!(
                "none: it does not come back within {} generations. Try `cellwright census`",
                self.generations
            ),
        };
        vec![("kind", Some(kind))]
    }
}

fn code_of(object: &Object) -> Option<&str> {
    Some(object.apgcode()).filter(|code| !code.is_empty())
}
