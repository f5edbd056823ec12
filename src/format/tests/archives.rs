//! Zip archives.

use super::pictures::black_on_white;
use super::{GLIDER, GLIDERS, assert_refused, gzipped, shape};
use crate::{ErrorKind, Pattern};
use std::io::{Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

const RUNS: &[u8] = b"bo$2bo$3o!";

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content) in members {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_one_pattern_in_an_archive_is_read() {
    let (packed, picture) = (gzipped(RUNS), black_on_white("..... ..O.. ...O. .OOO. .....", 1));
    let clutter: [(&str, &[u8]); 7] = [
        ("ships/", b""),
        ("__MACOSX/ships/._glider.rle", b"\0\x05\x16\x07"),
        ("ships/.DS_Store", b"\0\0"),
        ("README.txt", b"It becomes 2o$2o!"),
        ("notes.txt", b"Found in a soup."),
        ("make.lua", b"local g = golly()"),
        ("Other.rule", b"@RULE Other"),
    ];
    let stated = b"x = 3, y = 3, rule = Life\nbo$2bo$3o!";
    let beside_clutter =
        [&clutter[..], &[("ships/GLIDER.RLE", stated), ("a.png", &picture)]].concat();
    let mut archives = vec![zipped(&beside_clutter)];
    for member in [("a.rle.gz", &packed[..]), ("a.png", &picture), ("glider", RUNS)] {
        archives.push(zipped(&[&clutter[..6], &[member]].concat()));
    }
    archives.extend(GLIDERS.map(|text| zipped(&[("a.txt", text.as_bytes())])));
    for archive in archives {
        assert_eq!(shape(&Pattern::read(&archive[..]).unwrap()), GLIDER);
    }
}

#[test]
fn any_other_archive_is_refused_by_cause() {
    let many = ["a.rle", "b.rle", "c.rle", "d.rle"].map(|name| (name, RUNS));
    let seeds: &[u8] = b"x = 1, y = 1, rule = Seeds\no!";
    for (archive, cause) in [
        (zipped(&many), "several patterns: `a.rle`, `b.rle`, `c.rle`, and more"),
        (zipped(&[("a.rle", RUNS), ("b.txt", b"OOO")]), "several patterns: `a.rle`, `b.txt`;"),
        (zipped(&[("\x1b[2J.html", b"<p>")]), "no pattern, only `\\u{1b}[2J.html`"),
        (zipped(&[]), "is empty"),
        (zipped(&[("a.rle", b"x = 1, y = 1\no?")]), "`a.rle`: line 2: `?` does not belong"),
        (zipped(&[("a.csv", b"0,1\n1,1")]), "`a.csv`: two columns"),
        (zipped(&[("a.rle", seeds), ("Seeds.rule", b"@RULE Seeds")]), "no @TABLE or @TREE"),
        (zipped(&[("a.rle", seeds), ("Seeds.table", b"n_states:2")]), "a table must start with"),
        (zipped(&[("a.rle", seeds), ("SEEDS.TREE", b"num_states=2")]), "is it cut short?"),
        (zipped(&[("[Content_Types].xml", b"")]), "save it as CSV"),
        (zipped(&[("a.zip", &zipped(&[("a.rle", RUNS)]))]), "within an archive"),
        (zipped(&[("a.rle", RUNS)])[..50].to_vec(), "damaged or truncated"),
    ] {
        assert_refused(archive, cause);
    }
}

/// An archive of one member, with a field of its entry in the directory overwritten.
fn with_false_field(offset: usize, value: u32) -> Vec<u8> {
    let mut archive = zipped(&[("a.rle", RUNS)]);
    let field = memchr::memmem::rfind(&archive, b"PK\x01\x02").unwrap() + offset;
    archive[field..field + 4].copy_from_slice(&value.to_le_bytes());
    archive
}

#[test]
fn a_false_checksum_or_size_is_refused() {
    const CHECKSUM: usize = 16;
    const SIZE: usize = 24;
    assert_refused(with_false_field(CHECKSUM, 1), "the zip archive");
    assert_refused(with_false_field(SIZE, 5), "the zip archive");
    let bomb = Pattern::read(&with_false_field(SIZE, 1 << 30)[..]).unwrap_err();
    assert_eq!(bomb.kind(), ErrorKind::TooLarge);
}
