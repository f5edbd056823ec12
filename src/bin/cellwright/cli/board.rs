//! The flags that describe a board, which the window and `run` share.

use super::numbers;
use super::pattern::{self, Located};
use cellwright::{Edges, EngineKind, Grid, Options, Pattern, Rule, Size, Soup};
use std::num::NonZero;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
pub struct Board {
    #[arg(help = format!("{}. Without one, the board is a random soup", pattern::HELP))]
    #[arg(help_heading = None::<&str>, conflicts_with_all = ["density", "cells", "soup", "seed"])]
    pattern: Option<PathBuf>,
    /// Make the board finite: WIDTHxHEIGHT, or one number for a square
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// What lies beyond a finite board: dead (the default), wrap, klein, cross or sphere
    #[arg(long)]
    edges: Option<Edges>,
    /// A rule, such as B3/S23 (the default), HighLife, B2-a/S12, 345/2/4 or B3/S23:T100,80
    #[arg(long)]
    rule: Option<Rule>,
    /// The chance that a cell of the soup lives, such as 0.375 (the default) or 37%
    #[arg(long, value_name = "P", value_parser = numbers::soup_of_density, allow_negative_numbers = true)]
    density: Option<Soup>,
    /// Give the soup exactly N live cells
    #[arg(long, value_name = "N", value_parser = numbers::count, conflicts_with = "density", allow_negative_numbers = true)]
    cells: Option<u128>,
    /// Make the soup a centred patch, on the unbounded plane unless there is a --size
    #[arg(long, value_name = "WxH")]
    soup: Option<Size>,
    /// Name the soup. A seed gives the same cells on every engine, machine and release
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// auto, gpu, cpu, hashlife, sparse or reference. All give the same cells
    #[arg(long, default_value_t)]
    engine: EngineKind,
    /// Run on the adapter whose name contains NAME; see `cellwright devices`
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Limit the cpu engine to N threads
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
    Pattern(Pattern),
}

impl Board {
    pub fn source(&self) -> anyhow::Result<Source<'_>> {
        Ok(match self.pattern.as_deref() {
            Some(argument) => match pattern::locate(argument)? {
                Located::File(path) => Source::File(path),
                elsewhere => Source::Pattern(elsewhere.read()?.0),
            },
            None => {
                let soup =
                    self.cells.map(Soup::with_cells).or(self.density.clone()).unwrap_or_default();
                let soup = self.seed.into_iter().fold(soup, Soup::seeded);
                Source::Soup(self.soup.into_iter().fold(soup, Soup::within))
            }
        })
    }

    /// The options that hold for any pattern, whatever its rule and grid.
    pub fn engine_options(&self) -> Options {
        Options::new()
            .engine(self.engine)
            .adapter(self.adapter.as_deref())
            .threads(self.threads)
            .memory(self.memory)
    }

    /// `default_size` is for a soup that nothing else gives a size.
    pub fn options(&self, default_size: Size) -> Options {
        let sized_by_rule = self.rule.as_ref().is_some_and(|rule| rule.grid() != Grid::PLANE);
        let needs_size = self.pattern.is_none() && self.soup.is_none() && !sized_by_rule;
        let size = self.size.or(needs_size.then_some(default_size));
        self.engine_options().size(size).edges(self.edges).rule(self.rule.clone())
    }
}
