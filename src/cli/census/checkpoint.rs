//! The `--checkpoint` of a search: a JSON file of what has been found, and in which soups.

use crate::cli::paths::{FileLock, unusable_checkpoint};
use crate::format::{atomic, unwritable};
use crate::{Findings, Result};
use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

const VERSION: u32 = 1;
/// A search has this much to save after some million kinds of object.
const MOST_BYTES: u64 = 1 << 30;

/// What two commands must share to be the same search. The number of soups and the machine may differ.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    /// The symmetry, or the flags of the first seeded soup.
    pub soups: String,
    pub root: Option<String>,
    pub rule: String,
    /// A checksum of the rule's file, if it has one.
    pub table: Option<u32>,
    pub cap: u128,
    pub shard: String,
}

#[derive(serde::Deserialize)]
struct Header {
    cellwright_search: u32,
}

/// Checkpoints of every released version must resume, so a new field needs a default.
#[derive(serde::Serialize, serde::Deserialize)]
struct Content<'a> {
    cellwright_search: u32,
    search: Cow<'a, Identity>,
    findings: Cow<'a, Findings>,
}

pub struct Checkpoint<'a> {
    path: &'a Path,
    found: Option<Content<'static>>,
    interval: Duration,
    saved: Instant,
    _lock: Option<FileLock>,
}

impl<'a> Checkpoint<'a> {
    pub fn open(path: &'a Path, interval: Duration) -> Result<Self> {
        atomic::check_early(path)?;
        let _lock = FileLock::take(path)?;
        let unusable = |cause| unusable_checkpoint(format_args!("{}: {cause}", path.display()));
        let found = path.exists().then(|| read(path).map_err(unusable)).transpose()?;
        Ok(Self { path, found, interval, saved: Instant::now(), _lock })
    }

    /// The root, which a command without `--root` takes over.
    pub fn root(&self) -> Option<String> {
        self.found.as_ref()?.search.root.clone()
    }

    /// What the file holds, if it is there. The search is of `total` soups.
    pub fn resume(&mut self, own: &Identity, total: u64) -> Result<Findings> {
        let Some(Content { search, findings, .. }) = self.found.take() else {
            return Ok(Findings::default());
        };
        let lengths = findings.done.iter().map(|range| u128::from(range.end() - range.start()) + 1);
        let faults = [
            (search.soups != own.soups, format!("it is a search of {:?}", search.soups)),
            (search.root != own.root, "it has another --root".into()),
            ((&search.rule, search.table) != (&own.rule, own.table), "it has another rule".into()),
            (search.cap != own.cap, format!("it has -g {}", search.cap)),
            (search.shard != own.shard, "it has another --shard".into()),
            (lengths.sum::<u128>() != findings.census.boards.into(), "it is damaged".into()),
            (
                findings.done.last().is_some_and(|range| *range.end() >= total),
                "it has gone beyond --soups already".into(),
            ),
        ];
        match faults.into_iter().find(|fault| fault.0) {
            Some((_, how)) => {
                Err(unusable_checkpoint(format_args!("{}: {how}", self.path.display())))
            }
            None => Ok(findings.into_owned()),
        }
    }

    pub fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }

    pub fn save(&mut self, search: &Identity, findings: &Findings) -> Result<()> {
        let (search, findings) = (Cow::Borrowed(search), Cow::Borrowed(findings));
        let content = Content { cellwright_search: VERSION, search, findings };
        let text = serde_json::to_vec(&content).map_err(crate::Error::output)?;
        let saved = atomic::replace(self.path, |file| file.write_all(&text).map_err(unwritable));
        self.saved = Instant::now();
        saved.map_err(|error| error.at(self.path.display()))
    }
}

fn read(path: &Path) -> Result<Content<'static>, String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| error.to_string())?;
    match serde_json::from_slice(&bytes) {
        Ok(Header { cellwright_search: VERSION }) => {
            serde_json::from_slice(&bytes).map_err(|_| "it is damaged".into())
        }
        Ok(_) => Err("it is from a newer version of cellwright".into()),
        Err(_) => Err("it is not the checkpoint of a search, or it is damaged".into()),
    }
}
