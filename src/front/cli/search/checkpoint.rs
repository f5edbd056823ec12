//! The `--checkpoint` of a search: a JSON file of what has been found, and in which soups.

use crate::format::{unreadable, unwritable};
use crate::rule::RuleId;
use crate::simulation::resume::ResumeFile;
use crate::{Error, Filter, Findings, Result, Rule};
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

const VERSION: u32 = 2;
/// A search has this much to save after some million kinds of object.
const MAX_CHECKPOINT_BYTES: u64 = 1 << 30;

/// What two commands must share to be the same search. The number of soups and the machine may differ.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    /// The symmetry, the flags of the first seeded soup, or a hash of the list or of the objects that collide.
    pub soups: String,
    pub root: Option<String>,
    /// The rule's name, for people.
    pub rule: String,
    /// Version 1 has none.
    pub rule_id: Option<RuleId>,
    /// Only version 1 has this checksum of the rule's file.
    #[serde(skip_serializing)]
    pub table: Option<u32>,
    pub cap: u128,
    pub shard: String,
    #[serde(default)]
    pub filter: Option<Filter>,
}

impl Identity {
    /// The words of `soups`, without `--rule` and the name after it.
    fn soups_without_the_rule(&self) -> Vec<&str> {
        let mut words: Vec<_> = self.soups.split(' ').collect();
        if let Some(flag) = words.iter().position(|&word| word == "--rule") {
            words.drain(flag..words.len().min(flag + 2));
        }
        words
    }

    fn has_the_rule(&self, rule: &Rule) -> bool {
        match (&self.rule_id, self.table) {
            (Some(id), _) => *id == rule.id(),
            (None, None) => self.rule.parse().is_ok_and(|saved: Rule| saved.id() == rule.id()),
            (None, Some(checksum)) => {
                let suffix = self.rule.find(':').map_or("", |colon| &self.rule[colon..]);
                let own_checksum = rule.file().map(|file| crc32fast::hash(file.body.as_bytes()));
                own_checksum == Some(checksum) && suffix == rule.grid().suffix()
            }
        }
    }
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
    file: ResumeFile<'a>,
    found: Option<Content<'static>>,
    interval: Duration,
    saved: Instant,
}

impl<'a> Checkpoint<'a> {
    pub fn open(path: &'a Path, interval: Duration) -> Result<Self> {
        let file = ResumeFile::lock(path)?;
        Ok(Self { found: file.read(read)?, file, interval, saved: Instant::now() })
    }

    /// The root, which a command without `--root` takes over.
    pub fn root(&self) -> Option<String> {
        self.found.as_ref()?.search.root.clone()
    }

    /// What the file holds, if it is there. The search is of `total` soups.
    pub fn resume(&mut self, own: &Identity, rule: &Rule, total: u64) -> Result<Findings> {
        let Some(Content { cellwright_search: version, search, findings }) = self.found.take()
        else {
            return Ok(Findings::default());
        };
        let lengths = findings.done.iter().map(|range| u128::from(range.end() - range.start()) + 1);
        self.file.refuse_if([
            (
                search.soups_without_the_rule() != own.soups_without_the_rule(),
                &*format!("it is a search of {:?}", search.soups),
            ),
            (search.root != own.root, "it has another --root"),
            (!search.has_the_rule(rule), "it has another rule"),
            (search.cap != own.cap, &format!("it has -g {}", search.cap)),
            (search.shard != own.shard, "it has another --shard"),
            (search.filter != own.filter, "it has other filters"),
            (lengths.sum::<u128>() != findings.dealt_with().into(), "it is damaged"),
            (
                findings.done.last().is_some_and(|range| *range.end() >= total),
                "it has gone beyond --soups already",
            ),
        ])?;
        let mut findings = findings.into_owned();
        if version == 1 {
            findings.renew_codes_of_version_1(rule).map_err(|error| self.file.refusal(error))?;
        }
        Ok(findings)
    }

    pub fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }

    pub fn save(&mut self, search: &Identity, findings: &Findings) -> Result<()> {
        let (search, findings) = (Cow::Borrowed(search), Cow::Borrowed(findings));
        let content = Content { cellwright_search: VERSION, search, findings };
        let text = serde_json::to_vec(&content).map_err(Error::output)?;
        let saved = self.file.replace(|file| file.write_all(&text).map_err(unwritable));
        self.saved = Instant::now();
        saved
    }
}

fn read(file: File) -> Result<Content<'static>> {
    let mut bytes = Vec::new();
    file.take(MAX_CHECKPOINT_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    let content = match serde_json::from_slice(&bytes) {
        Ok(Header { cellwright_search: 1..=VERSION }) => {
            serde_json::from_slice(&bytes).map_err(|_| "it is damaged")
        }
        Ok(_) => Err("it is from a newer version of cellwright"),
        Err(_) => Err("it is not the checkpoint of a search, or it is damaged"),
    };
    content.map_err(Error::bad_input)
}
