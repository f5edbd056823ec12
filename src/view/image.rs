//! Pixels in memory, and PNG files.

use crate::error::{Error, Result};
use crate::format::{Legend, atomic, unwritable};
use std::path::Path;

#[derive(Clone, PartialEq)]
#[doc(hidden)]
pub struct Image {
    pub size: [u32; 2],
    /// Each pixel's red, green, blue and 255, row by row.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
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
        let pixels: Vec<_> = self.pixels.iter().map(|&[colour @ .., _]| colour).collect();
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
        written.map(|()| bytes).map_err(Error::output)
    }

    /// A smaller image, whose pixels lie `step` of these apart, from `corner` on. Up to a step of 2, each of these counts.
    pub fn resampled(&self, size: [u32; 2], corner: [f64; 2], step: f64) -> Self {
        // The two nearest pixels along an axis, and the weight of the second in 256ths.
        let taps = |axis: usize| {
            let last = self.size[axis] as usize - 1;
            Vec::from_iter((0..size[axis]).map(|pixel| {
                let at = (corner[axis] + (f64::from(pixel) + 0.5) * step - 0.5).max(0.0);
                ([0, 1].map(|next| last.min(at as usize + next)), (at.fract() * 256.0) as u16)
            }))
        };
        let blend = |a: u8, b: u8, weight: u16| {
            ((u16::from(a) * (256 - weight) + u16::from(b) * weight) >> 8) as u8
        };
        let (columns, width) = (taps(0), self.size[0] as usize);
        let (mut pixels, mut line) = (Vec::new(), vec![[0; 4]; width]);
        for (rows, weight) in taps(1) {
            let [upper, lower] = rows.map(|row| self.pixels[row * width..][..width].as_flattened());
            for (part, (&a, &b)) in line.as_flattened_mut().iter_mut().zip(upper.iter().zip(lower))
            {
                *part = blend(a, b, weight);
            }
            pixels.extend(columns.iter().map(|&([left, right], weight)| {
                [0, 1, 2, 3].map(|part| blend(line[left][part], line[right][part], weight))
            }));
        }
        Self { size, pixels }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        self.save_with(path, None)
    }

    pub(super) fn save_with(&self, path: &Path, legend: Option<&Legend>) -> Result<()> {
        atomic::replace(path, |file| file.write_all(&self.png_with(legend)?).map_err(unwritable))
            .map_err(|error| error.at(path.display()))
    }

    /// Checks that a PNG could be written to this path, before long work is spent on it.
    pub fn check_output(path: &Path) -> Result<()> {
        check_named(path, "a picture", "png")
    }
}

/// Checks that `what` could be written to a path, which must have this extension.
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
