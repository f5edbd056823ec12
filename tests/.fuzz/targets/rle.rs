//! RLE, and whatever else the detection makes of the same text.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(data);
    cellwright_fuzz::check(&[b"x = 3, y = 3, rule = ", data].concat());
});
