//! The places from which a pattern can be opened.

use super::{BoardFile, KeptDrawing};
use crate::format::{RuleLookup, unreadable, zip};
use crate::{Context, Error, Pattern, Result, Rule};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files in which the last board is kept: one for a finite board, and one for an infinite grid.
pub(super) const LAST_BOARD_NAMES: [&str; 2] = ["last-board.cwb", "last-board.mc"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    BuiltIn(&'static str),
    File(PathBuf),
    /// A member of a zip archive.
    Member(PathBuf, String),
    /// A name and a file's content, which is how a web page is given a file.
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
    Bytes(String, Arc<[u8]>),
    Drawing(KeptDrawing),
    /// The copy of the board that was showing when the window last closed.
    LastBoard {
        path: PathBuf,
        /// The file that the board belonged to.
        file: Option<PathBuf>,
        is_unsaved: bool,
    },
}

impl Source {
    /// Reads the pattern. `read` gets the file's content, its length in bytes, and where its rule may be.
    pub fn read_with(
        &self,
        context: &Context,
        read: impl FnOnce(&mut dyn Read, u64, RuleLookup) -> Result<Pattern>,
    ) -> Result<Pattern> {
        match self {
            Self::BuiltIn(name) => Pattern::named(name).map_err(|error| error.at(self)),
            _ => self.with_content(RuleLookup::new(context), read),
        }
    }

    /// Reads a source that is a rule file.
    pub fn read_rule(&self) -> Result<Rule> {
        self.with_content(RuleLookup::default(), |file, _, _| Rule::read(file))
    }

    fn with_content<T>(
        &self,
        lookup: RuleLookup,
        read: impl FnOnce(&mut dyn Read, u64, RuleLookup) -> Result<T>,
    ) -> Result<T> {
        let outcome = match self {
            Self::BuiltIn(_) => Err(Error::bad_input("it is no file")),
            Self::File(path) | Self::LastBoard { path, .. } => {
                let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
                opened
                    .map_err(unreadable)
                    .and_then(|(length, mut file)| read(&mut file, length, lookup.beside(path)))
            }
            Self::Bytes(_, content) => read(&mut &content[..], content.len() as u64, lookup),
            Self::Drawing(kept) => kept
                .read()
                .and_then(|content| read(&mut &content[..], content.len() as u64, lookup)),
            Self::Member(archive, name) => zip::member_of(archive, name).and_then(|member| {
                let lookup = RuleLookup { own: member.tables, ..lookup.beside(archive) };
                read(&mut &member.content[..], member.content.len() as u64, lookup)
            }),
        };
        outcome.map_err(|error| error.at(self))
    }

    pub(super) fn board_file(&self) -> Option<BoardFile> {
        match self {
            Self::BuiltIn(name) => Some(BoardFile::Named((*name).into())),
            Self::File(path) => Some(BoardFile::Opened(path.clone())),
            Self::Bytes(name, _) => {
                Path::new(name).extension().map(|_| BoardFile::Opened(name.into()))
            }
            Self::Member(_, name) => {
                name.rsplit(['/', '\\']).next().map(|it| BoardFile::Named(it.into()))
            }
            Self::Drawing(_) => None,
            Self::LastBoard { file, .. } => file.clone().map(BoardFile::Opened),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => f.write_str(name),
            Self::File(path) => path.display().fmt(f),
            Self::Member(archive, name) => write!(f, "{}: {name}", archive.display()),
            Self::Bytes(name, _) => f.write_str(name),
            Self::Drawing(_) => f.write_str("your drawing"),
            Self::LastBoard { .. } => f.write_str("the last board"),
        }
    }
}
