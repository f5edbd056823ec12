//! `census --list`.

use super::Census;
use crate::cluster::{Share, Work};
use crate::format::unreadable;
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::list;
use crate::front::cli::ranks::Ranks;
use crate::front::cli::search::entries::{self, list_search, run_a_share};
use crate::front::cli::search::{Assignment, Tracker, gallery};
use crate::runtime::lock;
use crate::{Entry, Error, Findings, Result};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;

/// The list that the leader has opened to learn its rule. A pipe could not be opened again.
#[derive(Default)]
pub struct OpenedList(Mutex<Option<Box<dyn Iterator<Item = Result<Entry>> + Send>>>);

impl Census {
    pub(super) fn search_a_list(&self, path: &Path, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        let (search, list) =
            (list_search(&self.flags, &self.filters, self.options()?), list::open(path)?);
        if path == "-" || !path.is_file() {
            ranks.must_be_alone_for("a list from a pipe")?;
            if self.flags.checkpoint.is_some() {
                Err(Error::bad_input(
                    "a checkpoint needs the list in a file, since a pipe cannot be read again",
                ))?;
            }
        }
        let hash = self.flags.checkpoint.as_ref().map(|_| hash_of(path)).transpose()?;
        let (rule, entries) = search.with_its_rule(list)?;
        *lock(&self.opened.0) = Some(Box::new(entries));
        let boards = format!("--list with the SHA-256 {}", hash.unwrap_or_default());
        let identity = self.flags.identity(boards, None, &rule, self.filters.filter());
        let tracker =
            Tracker::start(self.flags.open_checkpoint()?, (identity, &rule), (None, "entries"))?;
        Interrupt::listen()?;
        let Some(outcome) = entries::search(tracker, (self, ranks), &self.flags, &rule)? else {
            return Ok(ExitCode::SUCCESS);
        };
        self.gallery.iter().try_for_each(|path| gallery::save_objects(&outcome.report, path))?;
        outcome.exit_code()
    }

    pub(super) fn run_a_list(
        &self,
        path: &Path,
        assignment: &Assignment,
        share: Share,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let entries = match lock(&self.opened.0).take() {
            Some(entries) => entries,
            None => Box::new(list::open(path)?),
        };
        run_a_share(
            &list_search(&self.flags, &self.filters, self.options()?),
            entries,
            (assignment, share),
            sink,
        )
    }
}

fn hash_of(path: &Path) -> Result<String> {
    let hash = || {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Sha256::new());
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    };
    hash().map_err(|error| unreadable(error).at(path.display()))
}
