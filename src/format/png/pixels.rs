//! Decoding a PNG of at most two colours.

use super::legend::Legend;
use crate::error::{Error, Result};
use crate::format::text::plain_text;
use crate::runtime::memory;
use std::fmt;
use std::io::Cursor;

/// The limit matches the largest picture that this program saves.
const MAX_PIXELS: u64 = 1 << 26;

/// Red, green, blue and opacity, in 16 bits each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Colour([u16; 4]);

impl Colour {
    pub const TRANSPARENT: Self = Self([0; 4]);

    pub fn opaque(parts: [u8; 3]) -> Self {
        Self::of_pixel(&parts, 1)
    }

    fn of_pixel(pixel: &[u8], bytes_per_sample: usize) -> Self {
        let sample = |index: usize| {
            let bytes = &pixel[index * bytes_per_sample..];
            u16::from_be_bytes([bytes[0], bytes[bytes_per_sample - 1]])
        };
        let parts = match pixel.len() / bytes_per_sample {
            1 => [sample(0), sample(0), sample(0), u16::MAX],
            2 => [0, 0, 0, 1].map(sample),
            3 => [sample(0), sample(1), sample(2), u16::MAX],
            _ => [0, 1, 2, 3].map(sample),
        };
        if parts[3] == 0 { Self::TRANSPARENT } else { Self(parts) }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::TRANSPARENT {
            return f.write_str("transparent");
        }
        let [red, green, blue, opacity] = self.0.map(|part| part >> 8);
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if opacity == 255 { Ok(()) } else { write!(f, "{opacity:02x}") }
    }
}

pub struct Pixels {
    pub width: usize,
    pub height: usize,
    /// The picture's one or two colours. The first is that of the top-left pixel.
    pub colours: Vec<Colour>,
    pub legend: Option<Legend>,
    /// Each pixel's index among the colours, row by row.
    indices: Vec<u8>,
}

impl Pixels {
    pub fn decode(file: &[u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(Error::past_a_limit(format_args!(
                "a picture of {width}x{height} exceeds the limit of 2^26 pixels"
            )));
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        if reader.info().is_animated() {
            return Err(Error::bad_input("an animated PNG holds many patterns; save one frame"));
        }
        let bytes = reader.output_buffer_size().unwrap_or(usize::MAX);
        memory::require(bytes as u128, "the picture")?;
        let mut samples = vec![0; bytes];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        reader.finish().map_err(damaged)?;

        let (width, height) = (width as usize, height as usize);
        let bytes_per_sample = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
        let pixels = samples.chunks_exact(frame.color_type.samples() * bytes_per_sample);
        let (mut colours, mut indices) = (Vec::new(), Vec::with_capacity(width * height));
        for colour in pixels.map(|pixel| Colour::of_pixel(pixel, bytes_per_sample)) {
            if !colours.contains(&colour) {
                colours.push(colour);
            }
            if let [first, second, third] = colours[..] {
                return Err(Error::bad_input(format_args!(
                    "a picture must have only two colours, and this has {first}, {second} and, at \
                     ({}, {}), {third}; save it with no grid lines and no smoothing",
                    indices.len() % width,
                    indices.len() / width
                )));
            }
            indices.push(u8::from(colour != colours[0]));
        }
        Ok(Self { width, height, colours, legend: Legend::of(reader.info()), indices })
    }

    pub fn colour_at(&self, x: usize, y: usize) -> Colour {
        self.colours[usize::from(self.indices[y * self.width + x])]
    }

    /// Each row's indices among the colours.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.indices.chunks(self.width)
    }
}

fn damaged(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::LimitsExceeded => {
            Error::past_a_limit("a row or a chunk of the PNG exceeds the limit of 64 MiB")
        }
        png::DecodingError::IoError(_) => Error::bad_input("the PNG is truncated"),
        _ => {
            Error::bad_input(format_args!("the PNG is damaged: {}", plain_text(&error.to_string())))
        }
    }
}
