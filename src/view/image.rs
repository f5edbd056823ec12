//! Pixels in memory, and PNG files.

use crate::error::{Error, Result};
use crate::format::{Legend, atomic, unwritable};
use std::path::Path;

pub struct Image {
    pub size: [u32; 2],
    /// Each pixel's red, green and blue, row by row.
    pub pixels: Vec<u8>,
}

impl Image {
    #[cfg(any(feature = "window", feature = "test-hooks"))]
    pub fn png(&self) -> Result<Vec<u8>> {
        self.png_with(None)
    }

    fn png_with(&self, legend: Option<&Legend>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        // PNG's filters help photographs, but break up the long runs of a few colours that compress
        // well here.
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        if let Some((keyword, text)) = legend.map(Legend::to_chunk) {
            encoder.add_text_chunk(keyword, text).map_err(Error::output)?;
        }
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.pixels));
        written.map(|()| bytes).map_err(Error::output)
    }

    /// Returns the colours and each pixel's index among them, unless there are over 256 colours.
    pub(super) fn indexed(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let (mut palette, mut indices) = (Vec::new(), rustc_hash::FxHashMap::default());
        let pixels = self.pixels.as_chunks().0.iter().map(|&[red, green, blue]| {
            let index =
                indices.entry(u32::from_le_bytes([red, green, blue, 0])).or_insert_with(|| {
                    palette.extend([red, green, blue]);
                    palette.len() / 3 - 1
                });
            u8::try_from(*index).ok()
        });
        let pixels = pixels.collect::<Option<_>>()?;
        Some((palette, pixels))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        self.save_with(path, None)
    }

    pub(super) fn save_with(&self, path: &Path, legend: Option<&Legend>) -> Result<()> {
        atomic::replace(path, |file| file.write_all(&self.png_with(legend)?).map_err(unwritable))
            .map_err(|error| error.at(path.display()))
    }

    /// Checks that a PNG could be written to this path, before long work is spent on it.
    #[cfg(feature = "cli")]
    pub fn check_output(path: &Path) -> Result<()> {
        check_named(path, "a picture", "png")
    }
}

/// Checks that `what` could be written to a path, which must have this extension.
#[cfg(any(feature = "cli", feature = "app"))]
pub fn check_named(path: &Path, what: &str, extension: &str) -> Result<()> {
    if !has_extension(path, extension) {
        let error = Error::bad_input(format_args!("{what}'s name must end in .{extension}"));
        return Err(error.at(path.display()));
    }
    atomic::check_early(path)
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
