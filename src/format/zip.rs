//! Zip archives. One that is opened as a pattern must hold only one, perhaps beside a readme, a
//! preview or a script. The members of a collection are listed and extracted by name.

use super::rule_files::first_rule;
use super::text::plain_text;
use super::{gzip, read_whole};
use crate::error::{Error, Result, quote};
use crate::rule::RuleText;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use zip::ZipArchive;
use zip::result::ZipError;
#[cfg(feature = "app")]
use {super::unreadable, std::path::Path};

/// The first bytes of an archive with members, and of an empty one.
pub const MAGICS: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

const PATTERN_EXTENSIONS: [&str; 7] = ["rle", "cells", "lif", "life", "mc", "mcl", "cwb"];
const TABLE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];
const OTHER_EXTENSIONS: [&str; 11] =
    ["html", "htm", "md", "pdf", "colors", "icons", "lua", "py", "pl", "gif", "jpg"];
const OTHER_NAMES: [&str; 5] = ["readme", "license", "licence", "copying", "changelog"];
const MAX_NAMES_SHOWN: usize = 3;

/// The member that holds the pattern.
pub struct Member {
    pub name: String,
    pub content: Vec<u8>,
    /// The rule files in the same archive.
    pub tables: Vec<RuleText>,
}

/// What a member seems to be, to judge by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MemberKind {
    Pattern,
    /// Only the member's content can tell, as with `.txt`.
    Unknown,
    /// A picture is a preview if there is any other pattern.
    Picture,
    Other,
}

impl MemberKind {
    fn of(path: &str) -> Self {
        let name = file_name(path).to_ascii_lowercase();
        let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
        let (stem, extension) = unpacked.rsplit_once('.').unwrap_or((unpacked, ""));
        if name.is_empty() || name.starts_with('.') || path.contains("__MACOSX") {
            Self::Other
        } else if PATTERN_EXTENSIONS.contains(&extension) {
            Self::Pattern
        } else if TABLE_EXTENSIONS.contains(&extension)
            || OTHER_EXTENSIONS.contains(&extension)
            || OTHER_NAMES.contains(&stem)
        {
            Self::Other
        } else if extension == "png" {
            Self::Picture
        } else {
            Self::Unknown
        }
    }
}

/// Whether a file's name is that of a pattern, and not of a picture, a table or a script.
#[cfg(feature = "app")]
pub fn is_named_as_a_pattern(path: &str) -> bool {
    MemberKind::of(path) == MemberKind::Pattern
}

/// The names of the members that are named as patterns.
#[cfg(feature = "app")]
pub fn patterns_in(path: &Path) -> Result<Vec<String>> {
    let names = Archive::open(path)?.names();
    Ok(names.into_iter().filter(|name| is_named_as_a_pattern(name)).collect())
}

/// A member that [`patterns_in`] has listed.
#[cfg(feature = "app")]
pub fn member_of(path: &Path, name: &str) -> Result<Member> {
    let mut archive = Archive::open(path)?;
    let index = archive.names().iter().position(|listed| listed == name);
    archive.member(index.ok_or_else(|| explain(ZipError::FileNotFound))?)
}

/// The last part of a path. For a folder, it is empty.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// If a member is named as a rule file, the rule's name and the lines that its content lacks. The older
/// `.table` and `.tree` files are one bare section.
fn as_rule_file(path: &str) -> Option<(&str, &'static str)> {
    let (stem, extension) =
        file_name(path).rsplit_once('.').filter(|(stem, _)| !stem.starts_with('.'))?;
    let known = TABLE_EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))?;
    Some((stem, ["", "@TABLE\n", "@TREE\n"][known]))
}

/// Finds the one pattern. `is_pattern` judges the content of a member whose name does not tell.
pub fn only_pattern(file: &[u8], is_pattern: impl Fn(&[u8]) -> bool) -> Result<Member> {
    let mut archive = Archive::new(Cursor::new(file), file.len() as u64)?;
    let names = archive.names();
    if names.iter().any(|name| ["[Content_Types].xml", "mimetype"].contains(&name.as_str())) {
        return Err(Error::bad_input(
            "this looks like a spreadsheet or a document; save it as CSV or plain text",
        ));
    }
    let of_kind =
        |kind| (0..names.len()).filter(|&at| MemberKind::of(&names[at]) == kind).collect();
    let [mut found, unknown, pictures]: [Vec<_>; 3] =
        [MemberKind::Pattern, MemberKind::Unknown, MemberKind::Picture].map(of_kind);
    for &index in &unknown {
        if found.len() <= MAX_NAMES_SHOWN && is_pattern(&archive.extract(index)?) {
            found.push(index);
        }
    }
    if found.is_empty() {
        // A lone file that is no pattern is opened all the same, so that its own fault is named.
        found = if pictures.is_empty() && unknown.len() == 1 { unknown } else { pictures };
    }
    let [index] = found[..] else { return Err(not_one_pattern(&names, &found)) };
    archive.member(index)
}

fn not_one_pattern(names: &[String], found: &[usize]) -> Error {
    let list = |names: Vec<&String>| {
        let shown = names.iter().take(MAX_NAMES_SHOWN).map(|name| quote(name));
        let more = (names.len() > MAX_NAMES_SHOWN).then(|| "and more".into());
        shown.chain(more).collect::<Vec<_>>().join(", ")
    };
    Error::bad_input(match found {
        [] if names.is_empty() => "the zip archive is empty".into(),
        [] => format!("the zip archive holds no pattern, only {}", list(names.iter().collect())),
        _ => format!(
            "the zip archive holds several patterns: {}; unpack it, and open one",
            list(found.iter().map(|&index| &names[index]).collect())
        ),
    })
}

struct Archive<R> {
    zip: ZipArchive<R>,
    packed: u64,
    /// The total size of the members that have been extracted, since they share one limit.
    expanded: u64,
}

impl Archive<BufReader<File>> {
    #[cfg(feature = "app")]
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(unreadable)?;
        let packed = file.metadata().map_err(unreadable)?.len();
        Self::new(BufReader::new(file), packed)
    }
}

impl<R: Read + Seek> Archive<R> {
    fn new(file: R, packed: u64) -> Result<Self> {
        Ok(Self { zip: ZipArchive::new(file).map_err(explain)?, packed, expanded: 0 })
    }

    fn names(&self) -> Vec<String> {
        self.zip.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned()).collect()
    }

    fn member(&mut self, index: usize) -> Result<Member> {
        let (names, mut tables) = (self.names(), Vec::new());
        for (at, (name, heading)) in
            names.iter().enumerate().filter_map(|(at, it)| Some((at, as_rule_file(it)?)))
        {
            let content = self.extract(at)?;
            // A faulty rule file is refused only if the pattern asks for it, and then it has no table.
            let empty = RuleText { name: name.into(), body: String::new(), line_number: 0 };
            let table = first_rule(heading.as_bytes().chain(&content[..]), Some(name));
            tables.push(RuleText { name: name.into(), ..table.unwrap_or(empty) });
        }
        Ok(Member { name: quote(&names[index]), content: self.extract(index)?, tables })
    }

    fn extract(&mut self, index: usize) -> Result<Vec<u8>> {
        let too_far = || {
            Error::past_a_limit(
                "the zip archive expands past the limit of 64 MiB plus 50 times its size; \
                 if it is sound, unpack it first",
            )
        };
        let member = self.zip.by_index(index).map_err(explain)?;
        let size = member.size();
        self.expanded = self.expanded.saturating_add(size);
        if gzip::is_past_the_limit(self.expanded, self.packed) {
            return Err(too_far());
        }
        // One extra byte is asked for, since the zip crate tests the checksum only on a read at the
        // end, and since the stated size may be false.
        let content = read_whole(member.take(size + 1), "the zip archive's member");
        let content = content.map_err(|error| error.at("the zip archive"))?;
        if content.len() as u64 != size {
            return Err(Error::bad_input(
                "the zip archive is damaged: a member has the wrong size",
            ));
        }
        // A gzipped member will expand again, so the two limits would multiply. Honest gzip data
        // hardly shrinks in a zip, which sets it apart.
        if content.starts_with(gzip::MAGIC) && size > 4 * self.packed {
            return Err(too_far());
        }
        Ok(content)
    }
}

fn explain(error: ZipError) -> Error {
    Error::bad_input(match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            "the zip archive needs a password; unpack it first".into()
        }
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            "the zip archive is packed in a way that is not supported; unpack it first".into()
        }
        _ => format!("the zip archive is damaged or truncated: {}", plain_text(&error.to_string())),
    })
}
