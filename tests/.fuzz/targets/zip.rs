//! Sound zip archives of any members, and the same archives with one byte changed.

#![no_main]

use std::io::{Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

const NAMES: [&str; 6] = ["a.rle", "b.txt", "c/d.png", "Life.rule", "e.mc.gz", "README"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    cellwright_fuzz::check(&[b"PK\x03\x04", data].concat());
    let [first_name, place, change, contents @ ..] = data else { return };
    let names = NAMES.iter().cycle().skip(usize::from(*first_name)).take(NAMES.len());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in names.zip(contents.split(|&byte| byte == 0)) {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    let mut file = archive.finish().unwrap().into_inner();
    cellwright_fuzz::check(&file);
    // The directory, which says the most, is at the end.
    let place = file.len().saturating_sub(1 + usize::from(*place));
    file[place] ^= change;
    cellwright_fuzz::check(&file);
});
