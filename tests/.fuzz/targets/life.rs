//! Life 1.05 and 1.06.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"#Life 1.05\n", data].concat());
});
