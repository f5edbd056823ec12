//! Tables, with and without a first line that fixes the separator.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for start in ["0", "0,1,0\n", "\t1\t\n", "x;y\n1;2\n", ",0,1,2\n", "Rule: B36/S23:T9\n0 1"] {
        cellwright_fuzz::check(&[start.as_bytes(), data].concat());
    }
});
