//! Snapshots, both as they come and with sound checksums, which chance would never find.

#![no_main]

const START: &[u8] = b"\x89CWB\r\n\x1a\n\x01\0\0\0";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[START, data].concat());
    let mut parts = data.splitn(2, |&byte| byte == b'\n');
    let (first, runs) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let usual = [br#"{"generation":"0","comments":[],"rule":"#, first].concat();
    let json: &[u8] = match first {
        [] => br#"{"generation":"0","comments":[],"rule":"B3/S23","planes":1}"#,
        [b'3'] => br#"{"generation":"0","comments":[],"rule":"/2/3","planes":2}"#,
        _ => &usual,
    };
    let header = [START, &(json.len() as u32).to_le_bytes(), json].concat();
    let sealed = |bytes: Vec<u8>| [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat();
    cellwright_fuzz::check(&[sealed(header), sealed([runs, &[0; 4]].concat())].concat());
});
