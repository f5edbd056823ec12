//! Packed snapshots, through the real binary.

use crate::folder::Folder;
use crate::needs::{ADAPTER, NOTHING};
use crate::support::EMBERS;
use cellwright::{Pattern, Point};
use std::fs;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING => version_1_opens_for_ever, version_2_opens_for_ever, an_old_board_with_wide_b0_is_carried_over, a_damaged_snapshot_is_refused);
    tests.extend(crate::tests!(ADAPTER => every_engine_writes_the_same_bytes_and_resumes_them));
    tests
}

const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.cwb");

/// The fixture must never be written again: users have files like it.
fn version_1_opens_for_ever() {
    let pattern = Pattern::read(VERSION_1).unwrap();
    assert_eq!(pattern.rule().to_string(), "B36/S23:T300,200");
    assert_eq!(pattern.generation(), 1 << 70);
    assert_eq!((pattern.name(), pattern.author()), (Some("Fixture"), Some("cellwright")));
    assert_eq!(pattern.comments().collect::<Vec<_>>(), ["Runs, gaps and both corners: café."]);
    let row = (-70..70).map(|x| Point::new(x, 3));
    let cells = row.chain([Point::new(-150, -100), Point::new(149, 99), Point::new(-149, 99)]);
    crate::support::assert_same_cells(&pattern, &Pattern::from_cells(cells).unwrap());
}

fn version_2_opens_for_ever() {
    let pattern = Pattern::read(&include_bytes!("../fixtures/version-2.cwb")[..]).unwrap();
    let wanted: Pattern =
        format!("#CXRLE Pos=0,0\nx=3,y=1,rule=Embers\nABC!\n{EMBERS}").parse().unwrap();
    assert_eq!(pattern, wanted);
}

/// The fixture is a glider on a torus after one generation, in which the true cells were stored.
fn an_old_board_with_wide_b0_is_carried_over() {
    let (folder, rule) = (Folder::new(), "R2,C2,S2-3,11,B0-4,NN:T30,30");
    folder.write("old.cwb", include_bytes!("../fixtures/wide-b0-version-1.cwb"));
    for generations in 0..3 {
        let (carried, notes) = folder.succeed(&format!("run old.cwb -g {generations}"));
        let straight = folder.report(&format!("run glider --rule {rule} -g {}", generations + 1));
        assert_eq!((&carried["digest"], notes.as_str()), (&straight["digest"], ""));
    }
}

fn a_damaged_snapshot_is_refused() {
    let folder = Folder::new();
    let mut flipped = VERSION_1.to_vec();
    flipped[VERSION_1.len() - 9] ^= 1;
    folder.write("flipped.cwb", flipped);
    folder.write("cut.cwb", &VERSION_1[..VERSION_1.len() - 1]);
    folder.write("newer.cwb", [&VERSION_1[..8], &[99, 0, 0, 0]].concat());
    for (name, cause) in
        [("flipped.cwb", "checksum"), ("cut.cwb", "truncated"), ("newer.cwb", "version 99")]
    {
        let before = fs::read(folder.path().join(name)).unwrap();
        folder.refuses(&format!("run {name} -g 1 -o {name}"), cause);
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), before);
    }
}

fn every_engine_writes_the_same_bytes_and_resumes_them() {
    let folder = Folder::new();
    let soup = "--size 1100x300 --soup 1000x270 --seed 4";
    let whole = folder.report(&format!("run {soup} -g 3"));
    let mut snapshots = Vec::new();
    for engine in ["gpu", "cpu", "sparse", "reference"] {
        folder.report(&format!("run {soup} --engine {engine} -g 1 -o half.cwb"));
        snapshots.push(fs::read(folder.path().join("half.cwb")).unwrap());
        let resumed = folder.report(&format!("run half.cwb --engine {engine} -g 2"));
        assert_eq!(
            (&resumed["generation"], &resumed["digest"]),
            (&whole["generation"], &whole["digest"])
        );
    }
    assert!(snapshots.iter().all(|bytes| *bytes == snapshots[0]));
}
