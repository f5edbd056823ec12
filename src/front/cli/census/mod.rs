//! `cellwright census`.

mod haul;
mod list;
mod soups;

use super::board::{BoardFlags, Source};
use super::paths::check_distinct;
use super::ranks::Ranks;
use super::search::entries::FilterFlags;
use super::search::report::Report;
use super::search::{Assignment, SearchFlags, gallery};
use crate::analysis::Codes;
use crate::batch::Soups;
use crate::cluster::{Share, Work};
use crate::famous::is_catagolue_name;
use crate::format::atomic;
use crate::front::common::{console, numbers};
use crate::simulation::Setup;
use crate::view::Image;
use crate::{Error, Findings, Options, Result, Symmetry};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  cellwright census r-pentomino
  cellwright census --size 1024 --edges wrap --seed 1
  cellwright census --symmetry C1 --soups 1e5 --gallery found.png
  cellwright census --symmetry D4_+2 --rule HighLife --checkpoint search.json
  cellwright census --soup 16 --density 50% --soups 1000 --shard 1/4 --json
  cellwright census --list candidates.rle --contains pulsar";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(clap::ArgGroup::new("search").args(["soups", "symmetry", "list"]).multiple(true)))]
pub struct Census {
    /// Add up N soups. Without --symmetry, their seeds count up from --seed, or from 1
    #[arg(long, value_name = "N", value_parser = numbers::positive_u64, conflicts_with = "pattern")]
    soups: Option<u64>,
    /// Search Catagolue's soups of a symmetry such as C1, D2_x or D8_4. Without --soups, it runs until Ctrl-C
    #[arg(long, value_name = "S", conflicts_with_all = ["pattern", "size", "edges", "soup", "density", "cells", "seed"])]
    symmetry: Option<Symmetry>,
    /// What the names of those soups begin with [default: a fresh root, which is shown]
    #[arg(long, value_name = "R", requires = "symmetry")]
    root: Option<String>,
    /// Write the result as the text of a haul for Catagolue. Nothing is uploaded
    #[arg(long, value_name = "FILE", requires = "symmetry")]
    haul: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = super::list::HELP)]
    #[arg(conflicts_with_all = ["pattern", "soups", "symmetry", "size", "edges", "soup", "density", "cells", "seed"])]
    list: Option<PathBuf>,
    #[command(flatten)]
    flags: SearchFlags,
    /// Draw the objects, with their names and counts
    #[arg(long, value_name = "FILE.png")]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    filters: FilterFlags,
    #[command(flatten)]
    board: BoardFlags,
    #[arg(skip)]
    opened: list::OpenedList,
}

impl Census {
    pub fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        self.gallery.as_deref().map_or(Ok(()), Image::check_output)?;
        self.haul.as_deref().map_or(Ok(()), atomic::check_early)?;
        check_distinct([
            &self.gallery,
            &self.haul,
            &self.flags.checkpoint,
            &self.board.pattern,
            &self.list,
        ])?;
        if let Some(list) = &self.list {
            return self.search_a_list(list, ranks);
        } else if self.filters.filter().is_some() {
            Err(Error::bad_input("a filter chooses among the entries of a --list"))?;
        } else if self.soups.is_some() || self.symmetry.is_some() {
            return self.search_soups(ranks);
        }
        ranks.must_be_alone_for("a census without --soups or --list")?;
        let source = self.board.source(None)?;
        let options = self.board.headless_options()?.planned_generations(self.flags.generations);
        let mut simulation = source.start(&Setup::new(options))?;
        simulation.description().check_whole()?;
        source.notes(&simulation).into_iter().for_each(console::note);
        // A soup that a search names must give the same here as it did there.
        let name = self.board.pattern.as_deref().and_then(Path::to_str);
        let codes = match &source {
            Source::Soup(soup) if Soups::Seeded(soup.clone()).layout().is_some() => {
                Codes::WithGrowth
            }
            _ if name.is_some_and(is_catagolue_name) => Codes::OfCatagolue,
            _ => Codes::OfObjects,
        };
        let census = simulation.take_census(self.flags.generations, codes)?;
        self.show(&Report::new(census, simulation.rule(), source.seed()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn show(&self, report: &Report) -> anyhow::Result<()> {
        console::report(report, self.flags.json)?;
        self.gallery.iter().try_for_each(|path| gallery::save_objects(report, path))
    }
}

impl Work for Census {
    type Assignment = Assignment;
    type Results = Findings;

    fn options(&self) -> Result<Options> {
        match self.symmetry.is_some() || self.list.is_some() {
            true => Ok(self.board.options_on_the_plane()),
            false => self.board.headless_options(),
        }
    }

    fn run(
        &self,
        assignment: &Assignment,
        share: Share,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        match &self.list {
            Some(list) => self.run_a_list(list, assignment, share, sink),
            None => self.run_soups(assignment, share, sink),
        }
    }

    fn merge(all: &mut Findings, more: Findings) {
        all.merge(more);
    }
}
