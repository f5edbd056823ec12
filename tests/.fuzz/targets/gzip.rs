//! Damaged gzip, and sound gzip around anything.

#![no_main]

use flate2::{Compression, write::GzEncoder};
use std::io::Write;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"\x1f\x8b\x08", data].concat());
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(data).unwrap();
    cellwright_fuzz::check(&packed.finish().unwrap());
});
