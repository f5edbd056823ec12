//! `cellwright patterns`.

use crate::Pattern;
use crate::front::console;

const EXAMPLES: &str = "\
Examples:
  cellwright patterns
  cellwright run acorn --until-stable";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Patterns {
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Row {
    name: &'static str,
    discoverer: String,
    description: String,
}

impl Patterns {
    pub fn execute(self) -> anyhow::Result<()> {
        let rows = Pattern::names().map(Row::new).collect::<crate::Result<Vec<_>>>()?;
        if self.json {
            return console::print(serde_json::json!({ "patterns": rows }));
        }
        rows.iter().try_for_each(|Row { name, discoverer, description }| {
            console::print(format_args!("{name:<19}{discoverer:<19}{description}"))
        })
    }
}

impl Row {
    fn new(name: &'static str) -> crate::Result<Self> {
        let pattern = Pattern::named(name)?;
        let discoverer = pattern.author().unwrap_or_default().to_owned();
        Ok(Self { name, discoverer, description: pattern.comments().collect() })
    }
}
