//! Macrocell.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"[M2]\n", data].concat());
});
