//! Saving in the format that a file's name asks for.

use super::warning::{Holds, Warning, losses};
use super::{BandSource, Contents, array, atomic, gzip, unwritable};
use super::{cwb, life, macrocell, plaintext, rle};
use crate::error::{Cause, Error, Result};
use crate::pattern::tree::Tree;
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use crate::space::Rect;
use std::io::{BufWriter, Write};
use std::path::Path;

type Writer = fn(&mut dyn Write, Contents) -> Result<()>;

/// Each format's extension, its name in messages, what it holds, and its writer.
const WRITERS: [(&str, &str, Holds, Writer); 7] = [
    (".rle", "RLE", Holds::Everything, rle::write),
    (".cells", "plaintext", Holds::Picture, plaintext::write),
    (".lif", "Life 1.06", Holds::Points, life::write),
    (".mc", "macrocell", Holds::Everything, macrocell::write),
    (".cwb", "a snapshot", Holds::Everything, cwb::write),
    (".csv", "CSV", Holds::Array, array::write_csv),
    (".json", "JSON", Holds::Array, array::write_json),
];

struct Output {
    format: &'static str,
    holds: Holds,
    writer: Writer,
    is_gzipped: bool,
}

impl Output {
    fn new(path: &Path, rule: &Rule) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let unpacked = name.strip_suffix(".gz");
        let found = WRITERS.iter().find(|(end, ..)| unpacked.unwrap_or(&name).ends_with(end));
        if [".gif", ".mp4", ".webm"].iter().any(|end| name.ends_with(end)) {
            return Err(Error::new(Cause::AnimationOfAPattern, "a GIF or a video shows a run"));
        }
        let Some(&(_, format, holds, writer)) = found else {
            return Err(Error::bad_input(
                "the extension picks the format, and must be .rle, .cells, .lif, .mc, .cwb, \
                 .csv or .json, with or without .gz after it",
            ));
        };
        if rule.states() > 2 && holds != Holds::Everything {
            return Err(Error::bad_input(format_args!(
                "{format} cannot hold the {} states of {rule}; use .rle or .mc",
                rule.states()
            )));
        }
        if let Some(board) = rule.grid().bounds().filter(|_| holds == Holds::Array) {
            array::check_size(board).map_err(Error::bad_input)?;
        }
        Ok(Self { format, holds, writer, is_gzipped: unpacked.is_some() })
    }

    fn write(&self, file: &mut dyn Write, contents: Contents) -> Result<Vec<Warning>> {
        let Contents { description, bounds, tree, cells } = contents;
        let written = &*description.with_pastes_written(bounds)?;
        let contents =
            Contents { description: written, bounds, tree, cells: &mut |sink| cells(sink) };
        let write = |file: &mut dyn Write| {
            let mut file = BufWriter::with_capacity(1 << 16, file);
            (self.writer)(&mut file, contents)?;
            file.flush().map_err(unwritable)
        };
        let expands_too_far = if self.is_gzipped {
            gzip::compress(file, write)?
        } else {
            write(file).map(|()| false)?
        };
        let mut warnings = losses(self.format, self.holds, description, bounds);
        let unpack =
            "the file expands so far that it opens only once it has been unpacked with gunzip";
        warnings.extend(expands_too_far.then(|| Warning(unpack.into())));
        Ok(warnings)
    }
}

/// Checks that a pattern in this rule could be saved to `path`, and leaves whatever is there
/// untouched. Call it before long work whose result is to go there. A refusal is always
/// [`BadInput`](crate::ErrorKind::BadInput), since no work has been lost yet.
pub fn check_output(path: impl AsRef<Path>, rule: &Rule) -> Result<()> {
    let path = path.as_ref();
    Output::new(path, rule).map_err(|error| error.at(path.display()))?;
    atomic::check_early(path)
}

/// Writes the file whole or not at all. [`Contents`] describes the other arguments.
pub fn save(
    path: &Path,
    description: &Description,
    bounds: Option<Rect>,
    tree: Option<&Tree>,
    cells: &mut BandSource,
) -> Result<Vec<Warning>> {
    let contents = Contents { description, bounds, tree, cells };
    let saved = Output::new(path, &description.rule)
        .and_then(|output| atomic::replace(path, |file| output.write(file, contents)));
    saved.map_err(|error| error.at(path.display()))
}

/// The bytes that saving to a file of this name would write.
pub fn encode(pattern: &Pattern, file_name: &str) -> Result<Vec<u8>> {
    let (description, bounds, tree) = (&pattern.description, pattern.bounds(), pattern.tree());
    let cells: &mut BandSource = &mut |sink| pattern.stream(sink);
    Contents { description, bounds, tree, cells }.encode(file_name)
}

impl Contents<'_> {
    #[cfg(feature = "cli")]
    pub fn write_rle(self, output: &mut dyn Write) -> Result<()> {
        Output::new(Path::new(".rle"), &self.description.rule)?.write(output, self).map(drop)
    }

    /// The bytes that saving to a file of this name would write.
    pub fn encode(self, file_name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Output::new(Path::new(file_name), &self.description.rule)?.write(&mut bytes, self)?;
        Ok(bytes)
    }
}

impl Pattern {
    /// The text of an RLE file, which [`parse`](str::parse) reads back.
    pub fn to_rle(&self) -> Result<String> {
        self.to_rle_around(None)
    }

    /// Like [`to_rle`](Self::to_rle), but the text also spans the dead cells of a rectangle.
    pub fn to_rle_around(&self, margin: Option<Rect>) -> Result<String> {
        if margin.is_some_and(|margin| !Rect::EVERYTHING.encloses(margin)) {
            return Err(Error::beyond_the_coordinates());
        }
        let (mut bytes, cells): (_, &mut BandSource) = (Vec::new(), &mut |sink| self.stream(sink));
        let bounds = self.bounds().into_iter().chain(margin).reduce(Rect::union);
        let description = &*self.description.with_pastes_written(bounds)?;
        rle::write(&mut bytes, Contents { description, bounds, tree: self.tree(), cells })?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn write_rle(&self, output: &mut dyn Write) -> Result<()> {
        let cells: &mut BandSource = &mut |sink| self.stream(sink);
        Contents { description: &self.description, bounds: self.bounds(), tree: self.tree(), cells }
            .write_rle(output)
    }

    /// The content of a compact file that [`read`](Self::read) gives back whole. It is a snapshot, or for a
    /// quadtree a macrocell file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        encode(self, if self.tree().is_some() { ".mc" } else { ".cwb" })
    }

    /// Saves the pattern in the format that the extension names: `.rle`, `.cells`, `.lif`, `.mc`,
    /// `.cwb`, `.csv` or `.json`, gzipped if `.gz` follows. If that fails, an existing file stays
    /// as it was.
    ///
    /// A format that cannot hold the rule's states is refused. Whatever else it cannot hold comes
    /// back as warnings.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        save(path.as_ref(), &self.description, self.bounds(), self.tree(), &mut |sink| {
            self.stream(sink)
        })
    }
}
