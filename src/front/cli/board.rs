//! The flags that describe a board, which the window and the headless commands share.

use super::names;
use super::pattern::{self, Located};
use crate::format::Input;
use crate::front::common::{console, numbers};
use crate::simulation::Setup;
use crate::{Edges, EngineKind, Grid, Options, Pattern, Result, Rule, Simulation, Size, Soup};
use std::num::NonZero;
use std::path::{Path, PathBuf};

/// The generations after which a search for stability gives up.
pub const DEFAULT_CAP: u128 = 1_000_000;
const DEFAULT_SIDE: u64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
pub struct BoardFlags {
    #[arg(help = format!("{}. Without one, the board is a random soup", pattern::HELP))]
    #[arg(help_heading = None::<&str>, conflicts_with_all = ["density", "cells", "soup", "seed"])]
    pub pattern: Option<PathBuf>,
    #[command(flatten)]
    shape: ShapeFlags,
    /// A rule, such as B3/S23 (the default), HighLife, B2-a/S12, 345/2/4, B3/S23:T100,80, or the name or path of a .rule file
    #[arg(long, value_parser = Rule::find)]
    rule: Option<Rule>,
    /// The chance that a cell of the soup lives, such as 0.375 (the default) or 37%
    #[arg(long, value_name = "P", value_parser = numbers::soup_of_density, allow_negative_numbers = true)]
    density: Option<Soup>,
    /// Give the soup exactly N live cells
    #[arg(long, value_name = "N", value_parser = numbers::count, conflicts_with = "density", allow_negative_numbers = true)]
    cells: Option<u128>,
    /// Name the soup. A seed gives the same cells on every engine, machine and release
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    pub machine: MachineFlags,
}

#[derive(clap::Args)]
pub struct ShapeFlags {
    /// Make the board finite: WIDTHxHEIGHT, or one number for a square
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// What lies beyond a finite board [default: the rule's suffix, or else dead]
    #[arg(long, value_parser = names::edges(), ignore_case = true)]
    edges: Option<Edges>,
    /// Make the soup a centred patch, on the unbounded plane unless there is a --size
    #[arg(long, value_name = "WxH")]
    pub soup: Option<Size>,
}

#[derive(clap::Args)]
pub struct MachineFlags {
    /// What does the work. All give the same cells
    #[arg(long, default_value_t, value_parser = names::engine(), ignore_case = true)]
    engine: EngineKind,
    /// Run on this adapter: its number in `cellwright devices`, its PCI bus id, or a part of its name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Limit the cpu, hashlife and streamlife engines to N threads
    #[arg(long, value_name = "N", value_parser = numbers::threads)]
    threads: Option<NonZero<usize>>,
    /// Cap HashLife's nodes, such as 500M or 4G. The default is half of the free memory
    #[arg(long, value_name = "BYTES", value_parser = numbers::bytes, allow_negative_numbers = true)]
    memory: Option<u64>,
}

/// Where the starting cells come from.
pub enum Source<'a> {
    Soup(Soup),
    File(&'a Path),
    Pattern(Box<Pattern>),
}

impl BoardFlags {
    /// Finds the starting cells. Without `--seed`, a soup has `default_seed`, or else a fresh one.
    pub fn source(&self, default_seed: Option<u64>) -> anyhow::Result<Source<'_>> {
        Ok(match self.pattern.as_deref() {
            Some(argument) => match pattern::locate(argument)? {
                Located::File(path) => Source::File(path),
                elsewhere => Source::Pattern(elsewhere.read_for_rule(self.rule.as_ref())?.0.into()),
            },
            None => Source::Soup(self.soup(default_seed)),
        })
    }

    /// Reads the file whole, for a caller that cannot stream it.
    pub fn read_file(&self, path: &Path) -> Result<Pattern> {
        Input::open_for_rule(path, self.rule.as_ref(), &crate::Context::new())?.into_pattern()
    }

    pub fn soup(&self, default_seed: Option<u64>) -> Soup {
        let soup = self.cells.map(Soup::with_cells).or(self.density.clone()).unwrap_or_default();
        let soup = self.seed.or(default_seed).into_iter().fold(soup, Soup::seeded);
        self.shape.soup.into_iter().fold(soup, Soup::within)
    }

    /// Returns the options that the flags give. `default_size` is for a soup that nothing else
    /// gives a size.
    pub fn options(&self, default_size: Size) -> Options {
        let default_size = self.pattern.is_none().then_some(default_size);
        self.shape
            .options(&self.machine, self.rule.as_slice(), default_size)
            .rule(self.rule.clone())
    }

    pub fn options_on_the_plane(&self) -> Options {
        self.machine.options().rule(self.rule.clone())
    }

    #[cfg(feature = "app")]
    pub fn gives_a_size(&self) -> bool {
        self.shape.size.is_some()
            || self.rule.as_ref().is_some_and(|rule| rule.grid() != Grid::PLANE)
    }

    /// Whether no flag says anything about the board. The machine's flags do not count.
    #[cfg(feature = "app")]
    pub fn are_absent(&self) -> bool {
        let Self {
            pattern,
            shape: ShapeFlags { size, edges, soup },
            rule,
            density,
            cells,
            seed,
            ..
        } = self;
        matches!(
            (pattern, size, edges, soup, rule, density, cells, seed),
            (None, None, None, None, None, None, None, None)
        )
    }

    pub fn headless_options(&self) -> Result<Options> {
        Ok(self.options(Size::new(DEFAULT_SIDE, DEFAULT_SIDE)?))
    }
}

impl ShapeFlags {
    pub fn options(
        &self,
        machine: &MachineFlags,
        rules: &[Rule],
        default_size: Option<Size>,
    ) -> Options {
        let is_sized = self.soup.is_some() || rules.iter().any(|rule| rule.grid() != Grid::PLANE);
        machine.options().size(self.size.or(default_size.filter(|_| !is_sized))).edges(self.edges)
    }
}

impl MachineFlags {
    /// Returns the options that hold for any pattern, whatever its rule and grid.
    pub fn options(&self) -> Options {
        Options::new()
            .engine(self.engine)
            .adapter(self.adapter.as_deref())
            .threads(self.threads)
            .hashlife_memory(self.memory)
            .on_gpu_failure(|error| {
                console::note(format_args!("warning: {error}; going on with the CPU"))
            })
    }
}

impl Source<'_> {
    pub fn start(&self, setup: &Setup) -> Result<Simulation> {
        match self {
            Self::Soup(soup) => setup.start_soup(soup),
            Self::File(path) => setup.open(path),
            Self::Pattern(pattern) => setup.start_pattern(pattern),
        }
    }

    pub fn restart(&self, simulation: &mut Simulation) -> Result<()> {
        match self {
            Self::Soup(soup) => simulation.restart_with_soup(soup),
            Self::File(path) => {
                let file =
                    Input::open_for_rule(path, Some(simulation.rule()), &crate::Context::new())?;
                simulation.restart_with_pattern(&file.into_pattern()?)
            }
            Self::Pattern(pattern) => simulation.restart_with_pattern(pattern),
        }
    }

    pub fn seed(&self) -> Option<u64> {
        if let Self::Soup(soup) = self { Some(soup.seed()) } else { None }
    }

    /// Returns what a person should know of a board that has just started: its soup's flags, or its
    /// warnings.
    pub fn notes(&self, simulation: &Simulation) -> Vec<String> {
        match self {
            Self::Soup(soup) => {
                let flags = format!("soup: {}", console::soup_flags(soup, simulation.rule()));
                console::rule_warnings(simulation.rule()).chain([flags]).collect()
            }
            _ => console::loading_warnings(simulation),
        }
    }
}
