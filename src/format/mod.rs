//! Pattern files. A file is recognised by its content when read, and by its extension when written.

mod atomic;
mod cwb;
mod lines;
mod rle;

use crate::error::{Error, Result};
use crate::pattern::tile::BandSink;
use crate::pattern::{Description, Pattern};
use crate::space::Rect;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

/// Streams cells, as bands of aligned tiles, into the sink that it is given.
pub type BandSource<'a> = dyn FnMut(&mut BandSink) -> Result<()> + 'a;

/// A file whose header has been read, and whose cells are still to come.
trait Decoder {
    /// The rule and generation are final. More comments may follow.
    fn description(&self) -> &Description;

    /// Streams the cells, at the position that the file gives them.
    fn stream(self: Box<Self>, sink: &mut BandSink) -> Result<Description>;
}

fn decode<'a>(mut input: impl Read + 'a) -> Result<Box<dyn Decoder + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start).map_err(unreadable)?;
    let is_snapshot = start == cwb::MAGIC[..4];
    let input = io::Cursor::new(start).chain(input);
    Ok(if is_snapshot {
        Box::new(cwb::Reader::new(input)?)
    } else {
        Box::new(rle::Reader::new(input)?)
    })
}

/// A decoder whose errors name its file.
pub struct OpenFile<'a> {
    path: &'a Path,
    decoder: Box<dyn Decoder>,
}

impl<'a> OpenFile<'a> {
    pub fn new(path: &'a Path) -> Result<Self> {
        let decoder = File::open(path).map_err(unreadable).and_then(decode);
        Ok(Self { path, decoder: decoder.map_err(|error| error.at(path.display()))? })
    }

    pub fn description(&self) -> &Description {
        self.decoder.description()
    }

    pub fn stream(self, sink: &mut BandSink) -> Result<Description> {
        self.decoder.stream(sink).map_err(|error| error.at(self.path.display()))
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::bad_input(format_args!("cannot read it: {error}"))
}

fn unwritable(error: io::Error) -> Error {
    Error::output(format_args!("cannot write it: {error}"))
}

type Writer = fn(&mut dyn io::Write, &Description, Option<Rect>, &mut BandSource) -> Result<()>;

fn writer_for(path: &Path) -> Result<Writer> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("rle") => Ok(rle::write),
        Some("cwb") => Ok(cwb::write),
        _ => Err(Error::bad_input("the extension picks the format, and must be .rle or .cwb")),
    }
}

/// Checks that a pattern could be saved to `path`, and leaves whatever is there untouched.
/// Call it before long work whose result is to go there. A refusal is always
/// [`BadInput`](crate::ErrorKind::BadInput), since no work has been lost yet.
pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let checked = writer_for(path).and_then(|_| atomic::check(path));
    checked.map_err(|error| Error::bad_input(error).at(path.display()))
}

/// Writes the file whole or not at all. `bounds` is the smallest rectangle around the cells.
pub fn save(
    path: &Path,
    description: &Description,
    bounds: Option<Rect>,
    cells: &mut BandSource,
) -> Result<()> {
    writer_for(path)
        .and_then(|write| atomic::replace(path, |file| write(file, description, bounds, cells)))
        .map_err(|error| error.at(path.display()))
}

impl Pattern {
    /// Reads a pattern file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::collect(|sink| OpenFile::new(path.as_ref())?.stream(sink))
    }

    /// Reads the content of a pattern file.
    pub fn read(input: impl Read) -> Result<Self> {
        Self::collect(|sink| decode(input)?.stream(sink))
    }

    /// Saves the pattern in the format that the extension names. If that fails, an existing file
    /// stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), &self.description, self.bounds(), &mut |sink| self.stream(sink))
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}
