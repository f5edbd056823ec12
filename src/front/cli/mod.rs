//! The `cellwright` command. Each subcommand has a module with a struct of its flags, whose
//! `execute` does the work. The other modules hold the flags and the helpers that subcommands
//! share.
//!
//! Under `mpirun`, every *rank* runs this same code. The first rank is the *leader*, which executes
//! the command. The others are *followers*, which only do the work that it hands out.

mod bench;
mod board;
mod census;
mod chart;
mod collide;
mod completions;
mod convert;
mod devices;
mod identify;
mod info;
mod interactive;
mod interrupt;
mod list;
mod names;
mod paths;
mod pattern;
mod patterns;
mod picture;
mod process;
mod progress;
mod ranks;
mod run;
mod search;
mod sweep;

pub use process::{main, main_with};

use crate::cluster::Cluster;
use crate::error::suggestion;
use crate::format::is_unsafe_to_print;
use crate::front::common::console;
use crate::{Options, Rule};
use clap::{CommandFactory, FromArgMatches};
use interrupt::Interrupt;
use ranks::Ranks;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  cellwright                                   watch a large soup
  cellwright gosper-gun                        watch a built-in pattern
  cellwright gun.rle --interval 100            watch a file, ten generations a second
  cellwright --size 80x50 --cells 0 --paused   draw your own
  cellwright run gun.rle -g 1000 -o later.rle  run without a window

In the window or the terminal, Space pauses and ? lists the keys.";

/// A fast and exact Game of Life simulator. Without a command, it opens a window.
#[derive(clap::Parser)]
#[command(version, max_term_width = 120, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A folder of Golly's .rule files. Repeat the flag for several
    #[arg(long, value_name = "DIR", global = true, value_parser = existing_folder)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    interactive: interactive::Interactive,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Advance a pattern or a soup without a window
    Run(Box<run::Run>),
    /// Say whether a pattern is a still life, an oscillator or a spaceship, and which
    Identify(Box<identify::Identify>),
    /// Run a pattern, a list or soups until they settle, and count the objects that are left
    Census(Box<census::Census>),
    /// Run every collision of some ships and objects, and count or find what they leave
    Collide(Box<collide::Collide>),
    /// Run a soup for each rule, density and seed, into a CSV file
    Sweep(Box<sweep::Sweep>),
    /// Save a pattern in another format, or as a picture
    Convert(Box<convert::Convert>),
    /// Describe a pattern: its format, rule, size and comments
    Info(info::Info),
    /// List the built-in patterns
    Patterns(patterns::Patterns),
    /// Measure each engine on this machine, in cell updates a second
    Bench(Box<bench::Bench>),
    /// List the graphics adapters, the preferred one first
    Devices(devices::Devices),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
}

fn execute(arguments: &[OsString], ranks: &Ranks) -> anyhow::Result<ExitCode> {
    match (parse(arguments), ranks.follower()) {
        (Ok(cli), None) => cli.execute(ranks),
        (Err(usage), None) => {
            // clap quotes an argument as it is, among its own escapes for colours.
            if arguments.iter().any(|it| it.to_string_lossy().contains(is_unsafe_to_print)) {
                console::note(usage.render().to_string().trim_end());
            } else {
                usage.print().ok();
            }
            Ok(ExitCode::from(usage.exit_code() as u8))
        }
        (cli, Some(cluster)) => Ok(follow(cli.ok().and_then(|cli| cli.command), cluster)),
    }
}

/// Parses the arguments, and suggests a command for a mistyped one. clap would not, since it takes
/// any unknown first word for a pattern.
fn parse(arguments: &[OsString]) -> Result<Cli, clap::Error> {
    add_rule_folders(arguments.iter().cloned());
    let (mut cli, word) = (Cli::command(), arguments.get(1).cloned().unwrap_or_default());
    let commands = cli.get_subcommands().map(|command| command.get_name());
    let meant =
        word.to_str().and_then(|word| suggestion(word, commands).filter(|&meant| meant != word));
    match meant.filter(|_| {
        !word.as_encoded_bytes().starts_with(b"-") && pattern::locate(word.as_ref()).is_err()
    }) {
        Some(meant) => {
            let message = format!(
                "there is no command or pattern {word:?}; did you mean `cellwright {meant}`?"
            );
            Err(cli.error(clap::error::ErrorKind::InvalidSubcommand, message))
        }
        None => Cli::from_arg_matches(&cli.try_get_matches_from(arguments)?),
    }
}

/// Reads `--rules` ahead of the other flags, since a `--rule` before it is looked up while it is parsed.
fn add_rule_folders(mut arguments: impl Iterator<Item = OsString>) {
    while let Some(argument) = arguments.next() {
        let attached = argument.to_str().and_then(|it| it.strip_prefix("--rules=")).map(Into::into);
        let folder = if argument == "--rules" { arguments.next() } else { attached };
        if let Some(folder) = folder {
            Rule::add_folder(folder);
        }
    }
}

fn existing_folder(path: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(path)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

/// Works as a follower. Only the leader prints, and gives the exit status.
fn follow(command: Option<Command>, cluster: &Cluster) -> ExitCode {
    Interrupt::only_raise_the_flag().ok();
    match command {
        Some(Command::Run(run)) => cluster.hold_a_band(run.board.machine.options()),
        Some(Command::Census(census)) => cluster.help(&*census),
        Some(Command::Collide(collide)) => cluster.help(&*collide),
        Some(Command::Sweep(sweep)) => cluster.help(&*sweep),
        _ => cluster.hold_a_band(Options::new()),
    }
    ExitCode::SUCCESS
}

impl Cli {
    fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        if !matches!(
            self.command,
            Some(Command::Run(_) | Command::Census(_) | Command::Collide(_) | Command::Sweep(_))
        ) {
            ranks.must_be_alone_for("a command other than run, sweep, census or collide")?;
        }
        match self.command {
            Some(Command::Run(run)) => return run.execute(ranks),
            Some(Command::Census(census)) => return census.execute(ranks),
            Some(Command::Sweep(sweep)) => return sweep.execute(ranks),
            Some(Command::Collide(collide)) => return collide.execute(ranks),
            Some(Command::Identify(identify)) => return identify.execute(),
            Some(Command::Convert(convert)) => convert.execute()?,
            Some(Command::Info(info)) => info.execute()?,
            Some(Command::Patterns(patterns)) => patterns.execute()?,
            Some(Command::Bench(bench)) => bench.execute()?,
            Some(Command::Devices(devices)) => devices.execute()?,
            Some(Command::Completions(completions)) => completions.execute(Self::command())?,
            None => self.interactive.execute()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
