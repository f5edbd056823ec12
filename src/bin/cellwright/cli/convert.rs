//! `cellwright convert`.

use super::pattern;
use crate::console;
use cellwright::Rule;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  cellwright convert breeder.lif breeder.rle
  cellwright convert gosper-gun gun.mc.gz";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[arg(value_name = "IN", help = pattern::HELP)]
    input: PathBuf,
    /// The extension picks the format: .rle, .cells, .lif, .mc or .cwb; add .gz to compress
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

impl Convert {
    pub fn execute(self) -> anyhow::Result<()> {
        cellwright::check_output(&self.output, &Rule::life())?;
        let (pattern, _) = pattern::locate(&self.input)?.read()?;
        console::warn(&pattern.save(&self.output)?);
        Ok(())
    }
}
