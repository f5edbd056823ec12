//! Opening a file of any format.

use super::detect::detect;
use super::list::ListedText;
use super::read_ahead::ReadAhead;
use super::rule_files::{RuleLookup, rules_in};
use super::text::{FileRule, Notes, TextLines};
use super::{Decoder, cwb, gzip, png, read_whole, unreadable, with_pastes, zip};
use crate::error::{Error, Result};
use crate::pattern::tile::BandSink;
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use crate::runtime::{Context, IS_A_VIEWER};
use crate::space::Rect;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

const START_BYTES: u64 = 12;
const SNAPSHOT: &str = "snapshot";

/// The first bytes of archives that are not unpacked here. Zip and gzip get this far only from
/// inside another archive.
const ARCHIVES: [(&[u8], &str); 5] = [
    (zip::MAGICS[0], "a zip archive within an archive"),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"\xfd7zX", "an xz file"),
    (b"\x28\xb5\x2f\xfd", "a zstd file"),
    (gzip::MAGIC, "a file that was gzipped twice"),
];

/// A pattern file whose format and rule are known. Its errors name its path, if it has one.
#[doc(hidden)]
pub struct Input<'a> {
    path: Option<&'a Path>,
    /// The file's name within its zip archive, if it came from one.
    member: Option<String>,
    #[cfg_attr(not(any(feature = "cli", feature = "web")), allow(dead_code))]
    format: &'static str,
    decoder: Box<dyn Decoder + 'a>,
}

impl<'a> Input<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self> {
        Self::for_rule(input, None)
    }

    pub fn open(path: &'a Path) -> Result<Self> {
        Self::open_for_rule(path, None, &Context::new())
    }

    /// Reads cells that are to run in `replacement`, if there is one. The file's own rule may then
    /// be one that is not supported, and the replacement stands in for it.
    pub fn for_rule(input: impl Read + 'a, replacement: Option<&Rule>) -> Result<Self> {
        Self::searching(input, replacement, RuleLookup::default())
    }

    /// `lookup` has the places that belong to this file, in which its rule may be found.
    pub(crate) fn searching(
        input: impl Read + 'a,
        replacement: Option<&Rule>,
        lookup: RuleLookup,
    ) -> Result<Self> {
        let (start, input) = peek(input)?;
        if IS_A_VIEWER || !zip::MAGICS.iter().any(|magic| start.starts_with(magic)) {
            return Self::of_one_file(input, FileRule::new(replacement, lookup));
        }
        // The replacement rule makes a member count as a pattern even if its own rule is unknown.
        let is_pattern = |content: &[u8]| {
            let input = Input::of_one_file(
                content,
                FileRule::new(Some(&Rule::life()), RuleLookup::default()),
            );
            input.and_then(|input| input.stream(&mut |_| Ok(()))).is_ok()
        };
        let zip::Member { name, content, tables } =
            zip::only_pattern(&read_whole(input, "the zip archive")?, is_pattern)?;
        let input = Self::of_one_file(
            io::Cursor::new(content),
            FileRule::new(replacement, RuleLookup { own: tables, ..lookup }),
        );
        Ok(Self { member: Some(name.clone()), ..input.map_err(|error| error.at(name))? })
    }

    /// Opens a file, and reads it as [`for_rule`](Self::for_rule) does.
    pub fn open_for_rule(
        path: &'a Path,
        replacement: Option<&Rule>,
        context: &Context,
    ) -> Result<Self> {
        let file = File::open(path).map_err(unreadable);
        let input = file.and_then(|file| {
            Self::searching(file, replacement, RuleLookup::new(context).beside(path))
        });
        Ok(Self { path: Some(path), ..input.map_err(|error| error.at(path.display()))? })
    }

    fn of_one_file(input: impl Read + 'a, rule: FileRule<'a>) -> Result<Self> {
        if IS_A_VIEWER {
            return Self::of_text(input, rule);
        }
        let (mut start, mut input) = peek(input)?;
        if start.starts_with(gzip::MAGIC) {
            (start, input) = peek(gzip::Reader::new(input))?;
        }
        if let Some((_, kind)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(Error::bad_input(format_args!("this is {kind}; unpack it first")));
        }
        if let Some(kind) = other_image_format(&start) {
            return Err(Error::bad_input(format_args!("this is a {kind} image; save it as PNG")));
        }
        let (format, decoder): (_, Box<dyn Decoder>) = if start.starts_with(&cwb::MAGIC[..4]) {
            (SNAPSHOT, Box::new(cwb::Reader::new(input)?))
        } else if start.starts_with(png::MAGIC) {
            ("PNG", Box::new(png::read(&read_whole(input, "the picture")?)?))
        } else {
            return Self::of_text(input, rule);
        };
        Ok(Self { path: None, member: None, format, decoder })
    }

    fn of_text(input: impl Read + 'a, rule: FileRule<'a>) -> Result<Self> {
        let input = ReadAhead::new(Box::new(input));
        Self::of_lines(TextLines::new(Box::new(input.clone())), rule.with_content(input))
    }

    fn of_lines(lines: TextLines<'a>, rule: FileRule<'a>) -> Result<Self> {
        let (format, text) = detect(lines, Notes::new(rule))?;
        Ok(Self { path: None, member: None, format: format.name, decoder: (format.read)(text)? })
    }

    /// Reads an entry of a list as [`searching`](Self::searching) would. Its errors name the lines of the list.
    pub(crate) fn of_an_entry(
        ListedText { line, text }: &'a ListedText,
        replacement: Option<&Rule>,
        lookup: RuleLookup,
    ) -> Result<Self> {
        let own = if text.contains('@') { rules_in(text.as_bytes(), None)? } else { Vec::new() };
        let lines = TextLines::of_decoded(Box::new(text.as_bytes()), *line);
        Self::of_lines(lines, FileRule::new(replacement, RuleLookup { own, ..lookup }))
    }

    #[cfg_attr(not(any(feature = "cli", feature = "web")), allow(dead_code))]
    pub fn format(&self) -> String {
        self.format.to_string()
    }

    /// If the file is a checkpoint, the text that says which run wrote it.
    #[cfg(any(feature = "cli", feature = "test-hooks"))]
    pub fn checkpoint(&self) -> Option<&str> {
        self.decoder.checkpoint()
    }

    pub fn into_pattern(self) -> Result<Pattern> {
        self.into_pattern_within(usize::MAX)
    }

    /// Reads all cells, but fails once they have filled more than `tiles` tiles.
    pub fn into_pattern_within(self, mut tiles: usize) -> Result<Pattern> {
        let too_large = || Error::past_a_limit("the pattern is too large");
        if let Some(pattern) = self.decoder.as_tree() {
            let fits = pattern.tree().is_some_and(|tree| tree.tile_count() as usize <= tiles);
            return with_pastes(fits.then(|| pattern.clone()).ok_or_else(too_large)?, false);
        }
        let (frame, stated, is_a_snapshot) = (self.frame(), self.stated(), self.is_a_snapshot());
        let mut pattern = Pattern::collect(|sink| {
            self.stream(&mut |band| {
                let left = tiles.checked_sub(band.len());
                tiles = left.ok_or_else(too_large)?;
                sink(band)
            })
        })?;
        pattern.stated = stated;
        with_pastes(pattern.framed(frame), is_a_snapshot)
    }

    pub(crate) fn is_a_snapshot(&self) -> bool {
        self.format == SNAPSHOT
    }

    pub(crate) fn stated(&self) -> Option<Rect> {
        self.decoder.stated()
    }

    /// The rectangle to centre on a board, if the file lists its dead margin too.
    pub(crate) fn frame(&self) -> Option<Rect> {
        self.decoder.frame()
    }

    pub(crate) fn is_tree(&self) -> bool {
        self.decoder.as_tree().is_some()
    }

    pub(crate) fn description(&self) -> &Description {
        self.decoder.description()
    }

    pub(crate) fn stream(self, sink: &mut BandSink) -> Result<Description> {
        let places =
            self.member.into_iter().chain(self.path.map(|path| path.display().to_string()));
        self.decoder.stream(sink).map_err(|error| places.fold(error, Error::at))
    }
}

fn other_image_format(start: &[u8]) -> Option<&'static str> {
    match start {
        [b'B', b'M', _, _, _, _, 0, 0, ..] => Some("BMP"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("GIF"),
        [0xff, 0xd8, 0xff, ..] => Some("JPEG"),
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => Some("TIFF"),
        _ => (start.starts_with(b"RIFF") && start.ends_with(b"WEBP")).then_some("WebP"),
    }
}

/// Returns the first few bytes, and the whole input with those bytes still in it.
fn peek<'a>(mut input: impl Read + 'a) -> Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    input.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(input))))
}

impl Pattern {
    /// Reads a pattern file: RLE, plaintext, dblife, Life 1.05 or 1.06, macrocell, MCell, an apgcode, a
    /// snapshot, a table, JSON or a PNG of two colours. It may be gzipped, or the one pattern in a
    /// zip archive. The format is known by the content, whatever the file's name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Input::open(path.as_ref())?.into_pattern()
    }

    /// Reads the content of a pattern file, in any format that [`open`](Self::open) takes.
    pub fn read(input: impl Read) -> Result<Self> {
        Input::new(input)?.into_pattern()
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}
