//! MCell.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"#MCell 4.20\n", data].concat());
});
