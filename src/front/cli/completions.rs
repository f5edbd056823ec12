//! `cellwright completions`.

use crate::front::common::console;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  cellwright completions bash > ~/.local/share/bash-completion/completions/cellwright
  cellwright completions fish > ~/.config/fish/completions/cellwright.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut command: clap::Command) -> anyhow::Result<()> {
        // The generator panics if it cannot write, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "cellwright", &mut script);
        console::print(String::from_utf8(script)?.trim_end())
    }
}
