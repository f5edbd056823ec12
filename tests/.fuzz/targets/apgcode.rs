//! Apgcodes.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"xp2_", data].concat());
});
