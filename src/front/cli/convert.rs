//! `cellwright convert`.

use super::pattern;
use super::picture::{self, PictureFlags};
use crate::front::common::console;
use crate::{Options, Rule, Simulation};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  cellwright convert breeder.lif breeder.rle
  cellwright convert gosper-gun gun.mc.gz
  cellwright convert pulsar pulsar.png --scale 8 --theme light";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[arg(value_name = "IN", help = pattern::HELP)]
    input: PathBuf,
    /// The extension picks the format: .rle, .cells, .lif, .mc, .cwb, .csv or .json, with .gz to compress, or .png or .svg. For -, RLE goes to standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Convert {
    pub fn execute(self) -> anyhow::Result<()> {
        picture::check_output(&self.output, &Rule::life())?;
        let (pattern, _) = pattern::locate(&self.input)?.read()?;
        console::reading_warnings(&pattern.description).for_each(console::note);
        console::rule_warnings(pattern.rule()).for_each(console::note);
        Ok(picture::save_or_keep_as_macrocell(&self.output, |path| {
            if path == picture::STANDARD_OUTPUT {
                return picture::print_as_rle(|output| pattern.write_rle(output));
            } else if crate::view::is_picture(path) {
                let options = Options::new().planned_generations(0);
                return self.picture.save(&mut Simulation::from_pattern(&pattern, &options)?, path);
            }
            pattern.save(path).map(|warnings| console::warn(&warnings))
        })?)
    }
}
