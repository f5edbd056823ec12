//! An animated GIF, in which each frame holds only what has changed.

use super::Image;
use crate::error::{Error, Result};
use crate::format::{atomic, unwritable};
use gif::Frame;
use rustc_hash::FxHashMap;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

/// The shortest time for a frame. Browsers slow down a GIF whose frames are shorter.
const MIN_CENTISECONDS: u128 = 2;
const TRANSPARENT: [u8; 4] = [0; 4];

pub struct GifFile {
    encoder: gif::Encoder<BufWriter<atomic::NewFile>>,
    centiseconds: u16,
    shown: Option<Image>,
}

impl GifFile {
    pub fn new(path: &Path, [width, height]: [u32; 2], interval: Duration) -> Result<Self> {
        let file = BufWriter::new(atomic::begin(path)?);
        let mut encoder =
            gif::Encoder::new(file, width as u16, height as u16, &[]).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        let centiseconds = (interval.as_millis() / 10).clamp(MIN_CENTISECONDS, u16::MAX.into());
        Ok(Self { encoder, centiseconds: centiseconds as u16, shown: None })
    }

    pub fn add(&mut self, image: Image) -> Result<()> {
        let whole = image.size.map(|side| 0..side as usize);
        let part = self.shown.as_ref().map_or(whole, |shown| changed_part(shown, &image));
        let size = part.clone().map(|range| range.len() as u16);
        let pixels = crop(&image, &part);
        // Leaving out the pixels that stay helps if few change. In chaos it only adds a colour.
        let changes = self.shown.as_ref().and_then(|shown| {
            let pairs = crop(shown, &part).into_iter().zip(&pixels);
            let changes: Vec<_> =
                pairs.map(|(old, &new)| if old == new { TRANSPARENT } else { new }).collect();
            exact_frame(size, &changes)
        });
        let frames = [exact_frame(size, &pixels), changes].into_iter().flatten();
        let mut frame = frames.min_by_key(|frame| frame.buffer.len()).unwrap_or_else(|| {
            let mut frame =
                Frame::from_rgba_speed(size[0], size[1], &mut pixels.into_flattened(), 10);
            frame.make_lzw_pre_encoded();
            frame
        });
        (frame.left, frame.top) = (part[0].start as u16, part[1].start as u16);
        (frame.delay, frame.dispose) = (self.centiseconds, gif::DisposalMethod::Keep);
        self.shown = Some(image);
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)
    }

    pub fn finish(self) -> Result<()> {
        let file = self.encoder.into_inner().map_err(gif_error)?;
        file.into_inner()
            .map_err(|error| error.into_error())
            .and_then(|file| file.commit())
            .map_err(unwritable)
    }
}

/// The columns and the rows in which two images differ. A frame must have a pixel, even if they do not.
fn changed_part(old: &Image, new: &Image) -> [Range<usize>; 2] {
    let width = new.size[0] as usize;
    let mut part: Option<[Range<usize>; 2]> = None;
    for (y, (old, new)) in old.pixels.chunks(width).zip(new.pixels.chunks(width)).enumerate() {
        let differs = |&x: &usize| old[x] != new[x];
        if old != new
            && let Some((left, right)) = (0..width).find(differs).zip((0..width).rfind(differs))
        {
            let [columns, rows] = part.unwrap_or([left..right, y..y]);
            part = Some([columns.start.min(left)..columns.end.max(right + 1), rows.start..y + 1]);
        }
    }
    part.unwrap_or([0..1, 0..1])
}

fn crop(image: &Image, [columns, rows]: &[Range<usize>; 2]) -> Vec<[u8; 4]> {
    let all_rows = image.pixels.chunks(image.size[0] as usize);
    all_rows
        .take(rows.end)
        .skip(rows.start)
        .map(|row| &row[columns.clone()])
        .collect::<Vec<_>>()
        .concat()
}

/// A compressed frame of exactly these pixels, unless they have over 256 colours.
fn exact_frame([width, height]: [u16; 2], pixels: &[[u8; 4]]) -> Option<Frame<'static>> {
    let (mut palette, mut known, mut indices) = (Vec::new(), FxHashMap::default(), Vec::new());
    for run in pixels.chunk_by(|a, b| a == b) {
        let index = *known.entry(run[0]).or_insert_with(|| {
            palette.extend(&run[0][..3]);
            palette.len() / 3 - 1
        });
        indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
    }
    let transparent = known.get(&TRANSPARENT).map(|&index| index as u8);
    let mut frame = Frame::from_palette_pixels(width, height, indices, palette, transparent);
    frame.make_lzw_pre_encoded();
    Some(frame)
}

fn gif_error(error: gif::EncodingError) -> Error {
    unwritable(std::io::Error::other(error))
}

/// Each frame of a GIF as it is shown: its delay, and the red, green and blue of all pixels.
#[cfg(any(test, feature = "test-hooks"))]
pub fn frames_of(path: &Path) -> Vec<(u16, Vec<[u8; 3]>)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::fs::File::open(path).unwrap()).unwrap();
    let width = usize::from(decoder.width());
    let mut shown = vec![[0; 3]; width * usize::from(decoder.height())];
    let show = |frame: Frame| {
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, &[colour @ .., opacity]) in frame.buffer.as_chunks::<4>().0.iter().enumerate() {
            if opacity > 0 {
                shown[(top + index / columns) * width + left + index % columns] = colour;
            }
        }
        (frame.delay, shown.clone())
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}
