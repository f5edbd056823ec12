//! `cellwright census`.

mod checkpoint;
mod gallery;
mod report;
mod search;

use super::board::{BoardFlags, DEFAULT_CAP, Source};
use super::paths::check_distinct;
use super::ranks::Ranks;
use crate::batch::Soups;
use crate::famous::is_catagolue_name;
use crate::front::common::{console, numbers};
use crate::simulation::Setup;
use crate::view::Image;
use crate::{Shard, Symmetry};
use report::Report;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  cellwright census r-pentomino
  cellwright census --size 1024 --edges wrap --seed 1
  cellwright census --symmetry C1 --soups 1e5 --gallery found.png
  cellwright census --symmetry D4_+2 --rule HighLife --checkpoint search.json
  cellwright census --soup 16 --density 50% --soups 1000 --shard 1/4 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(clap::ArgGroup::new("search").args(["soups", "symmetry"]).multiple(true)))]
pub struct Census {
    /// Count a board as it stands if it has not settled after this many generations
    #[arg(short, long, value_name = "N", value_parser = numbers::count, default_value_t = DEFAULT_CAP)]
    generations: u128,
    /// Add up N soups. Without --symmetry, their seeds count up from --seed, or from 1
    #[arg(long, value_name = "N", value_parser = numbers::positive_u64, conflicts_with = "pattern")]
    soups: Option<u64>,
    /// Search Catagolue's soups of a symmetry such as C1, D2_x or D8_4. Without --soups, it runs until Ctrl-C
    #[arg(long, value_name = "S", conflicts_with_all = ["pattern", "size", "edges", "soup", "density", "cells", "seed"])]
    symmetry: Option<Symmetry>,
    /// What the names of those soups begin with [default: a fresh root, which is shown]
    #[arg(long, value_name = "R", requires = "symmetry")]
    root: Option<String>,
    /// Do only the Ith of N shares of the soups
    #[arg(long, value_name = "I/N", requires = "search")]
    shard: Option<Shard>,
    /// Save the search here now and then, and at its end. The same command resumes from it
    #[arg(long, value_name = "FILE", requires = "search")]
    checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds, default_value = "60", requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Draw the objects, with their names and counts
    #[arg(long, value_name = "FILE.png")]
    gallery: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

impl Census {
    pub fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        self.gallery.as_deref().map_or(Ok(()), Image::check_output)?;
        check_distinct([&self.gallery, &self.checkpoint, &self.board.pattern])?;
        if self.soups.is_some() || self.symmetry.is_some() {
            return self.search(ranks);
        }
        ranks.must_be_alone_for("a census without --soups")?;
        let source = self.board.source(None)?;
        let options = self.board.headless_options()?.planned_generations(self.generations);
        let mut simulation = source.start(&Setup::new(options))?;
        simulation.description().check_only_one()?;
        source.notes(&simulation).into_iter().for_each(console::note);
        // A soup that a search names must give the same here as it did there.
        let is_a_small_soup = match &source {
            Source::Soup(soup) => Soups::Seeded(soup.clone()).layout().is_some(),
            _ => {
                self.board.pattern.as_deref().and_then(Path::to_str).is_some_and(is_catagolue_name)
            }
        };
        let census = simulation.take_census(self.generations, is_a_small_soup)?;
        self.show(&Report::new(census, simulation.rule(), source.seed()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn show(&self, report: &Report) -> anyhow::Result<()> {
        console::report(report, self.json)?;
        self.gallery.iter().try_for_each(|path| gallery::save(report, path))
    }
}
