//! Damaged PNG, and sound PNG of any kind of pixel, whose checksums chance would never find.

#![no_main]

use png::{BitDepth, ColorType, Encoder, EncodingError};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"\x89PNG\r\n\x1a\n", data].concat());
    let mut file = Vec::new();
    if let [kind, width, scale, samples @ ..] = data
        && encode(&mut file, *kind, *width, *scale, samples).is_ok()
    {
        cellwright_fuzz::check(&file);
    }
});

/// A `scale` below 8 goes into a legend, such as a saved picture has.
fn encode(
    file: &mut Vec<u8>,
    kind: u8,
    width: u8,
    scale: u8,
    samples: &[u8],
) -> Result<(), EncodingError> {
    let colour = ColorType::from_u8(kind % 8).unwrap_or(ColorType::Grayscale);
    let depth = BitDepth::from_u8(1 << (kind / 8 % 5)).unwrap();
    let row = (usize::from(width) * colour.samples() * depth as usize).div_ceil(8).max(1);
    let height = samples.len() / row;
    let mut encoder = Encoder::new(file, width.into(), height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[0, 0, 0, 255, 255, 255, 9, 9, 9][..]);
        encoder.set_trns(vec![kind & 128]);
    }
    if scale < 8 {
        let colours = r#""dead":[0,0,0],"alive":[255,255,255]"#;
        let legend = format!(r#"{{"size":[{width},{height}],"scale":{scale},{colours}}}"#);
        encoder.add_text_chunk("cellwright".into(), legend)?;
    }
    encoder.write_header()?.write_image_data(&samples[..height * row])
}
