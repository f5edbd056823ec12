//! JSON, as a bare list and in a wrapper.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for (start, end) in [
        ("[[", ""),
        (r#"[{"x":1,"y":"#, "}]"),
        (r#"{"cells":[[5,7]],""#, "}"),
        (r#"{"rule":"Life:T9","width":3,"height":"#, r#","cells":[[2,2]]}"#),
    ] {
        cellwright_fuzz::check(&[start.as_bytes(), data, end.as_bytes()].concat());
    }
});
