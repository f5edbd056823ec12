//! Opening a file of any format.

use super::text::Text;
use super::{Decoder, Format, unreadable};
use super::{apgcode, cwb, gzip, life, macrocell, mcell, plaintext, rle};
use crate::error::{Error, Result};
use crate::pattern::tile::BandSink;
use crate::pattern::{Description, Pattern};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

const START_BYTES: u64 = 4;

/// How some files that need unpacking begin. Gzip is among them once it has been unpacked itself.
const ARCHIVES: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a zip archive"),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"\xfd7zX", "an xz file"),
    (b"\x28\xb5\x2f\xfd", "a zstd file"),
    (gzip::MAGIC, "a file that was gzipped twice"),
];

/// A pattern file whose format and rule are known. Its errors name its path, if it has one.
#[doc(hidden)]
pub struct Input<'a> {
    path: Option<&'a Path>,
    format: Format,
    decoder: Box<dyn Decoder + 'a>,
}

impl<'a> Input<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self> {
        let (mut start, mut input) = peek(input)?;
        if start.starts_with(gzip::MAGIC) {
            (start, input) = peek(gzip::Reader::new(input))?;
        }
        if let Some((_, kind)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(Error::bad_input(format_args!("this is {kind}; unpack it first")));
        }
        let (format, decoder): (_, Box<dyn Decoder>) = if start == cwb::MAGIC[..4] {
            (Format::Snapshot, Box::new(cwb::Reader::new(input)?))
        } else {
            let (format, text) = Text::detect(input)?;
            (format, decode(format, text)?)
        };
        Ok(Self { path: None, format, decoder })
    }

    pub fn open(path: &'a Path) -> Result<Self> {
        let input = File::open(path).map_err(unreadable).and_then(Self::new);
        Ok(Self { path: Some(path), ..input.map_err(|error| error.at(path.display()))? })
    }

    pub fn format(&self) -> String {
        self.format.to_string()
    }

    /// What the run noted, if the file is its checkpoint.
    pub fn checkpoint(&self) -> Option<&str> {
        self.decoder.checkpoint()
    }

    pub fn into_pattern(self) -> Result<Pattern> {
        self.into_pattern_within(usize::MAX)
    }

    /// Gives up once the cells have filled this many tiles.
    pub fn into_pattern_within(self, mut tiles: usize) -> Result<Pattern> {
        let too_large = || Error::too_large("the pattern is too large");
        if let Some(pattern) = self.decoder.as_tree() {
            let fits = pattern.tree().is_some_and(|tree| tree.tile_count() as usize <= tiles);
            return fits.then(|| pattern.clone()).ok_or_else(too_large);
        }
        Pattern::collect(|sink| {
            self.stream(&mut |band| {
                let left = tiles.checked_sub(band.len());
                tiles = left.ok_or_else(too_large)?;
                sink(band)
            })
        })
    }

    pub(crate) fn is_tree(&self) -> bool {
        self.decoder.as_tree().is_some()
    }

    pub(crate) fn description(&self) -> &Description {
        self.decoder.description()
    }

    pub(crate) fn stream(self, sink: &mut BandSink) -> Result<Description> {
        self.decoder.stream(sink).map_err(|error| match self.path {
            Some(path) => error.at(path.display()),
            None => error,
        })
    }
}

/// The first few bytes, and the whole input.
fn peek<'a>(mut input: impl Read + 'a) -> Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    input.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(input))))
}

fn decode<'a>(format: Format, text: Text<'a>) -> Result<Box<dyn Decoder + 'a>> {
    Ok(match format {
        Format::Plaintext => Box::new(plaintext::Reader(text)),
        Format::Life105 | Format::Life106 => Box::new(life::read(text)?),
        Format::Macrocell => Box::new(macrocell::read(text)?),
        Format::MCell => Box::new(mcell::read(text)?),
        Format::Apgcode => Box::new(apgcode::read(text)?),
        Format::Rle => Box::new(rle::Reader::new(text)?),
        Format::Snapshot => unreachable!("a snapshot is known before it is taken for text"),
    })
}

impl Pattern {
    /// Reads a pattern file: RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, an apgcode or a
    /// snapshot, gzipped or not. The format is known by the content, whatever the file's name.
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
