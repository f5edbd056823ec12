//! Plaintext.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"!Name: Fuzz\n.O\n", data].concat());
});
