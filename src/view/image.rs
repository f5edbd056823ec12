//! Pixels in memory, and PNG files.

use crate::error::{Error, Result};
use crate::format::{atomic, unwritable};
use std::path::Path;

pub struct Image {
    pub size: [u32; 2],
    /// Red, green and blue, row by row.
    pub pixels: Vec<u8>,
}

impl Image {
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        // Filters help photographs, and only blur the long runs of a few colours.
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.pixels));
        written.map(|()| bytes).map_err(Error::output)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        atomic::replace(path, |file| file.write_all(&self.png()?).map_err(unwritable))
            .map_err(|error| error.at(path.display()))
    }

    /// Like [`check_output`](crate::check_output).
    pub fn check_output(path: &Path) -> Result<()> {
        match has_extension(path, "png") {
            true => atomic::check_early(path),
            false => Err(Error::bad_input("a picture's name must end in .png").at(path.display())),
        }
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
