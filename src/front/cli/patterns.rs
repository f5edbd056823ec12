//! `cellwright patterns`.

use crate::Pattern;
use crate::front::common::console;
use serde_json::json;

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

impl Patterns {
    pub fn execute(self) -> anyhow::Result<()> {
        let mut rows = Vec::new();
        for name in Pattern::names() {
            let pattern = Pattern::named(name)?;
            let discoverer = pattern.author();
            let description: String = pattern.comments().collect();
            if !self.json {
                console::print(format_args!(
                    "{name:<27}{:<19}{description}",
                    discoverer.unwrap_or("unknown")
                ))?;
            }
            rows.push(json!({"name": name, "discoverer": discoverer, "description": description}));
        }
        if self.json { console::print(json!({ "patterns": rows })) } else { Ok(()) }
    }
}
