use super::*;
use crate::app::Speed;
use crate::app::{App, Command, JobTracker};
use crate::simulation::Setup;
use crate::{Options, Point};
use std::io::Write;

fn open(address: &str) -> App {
    let (query, fragment) = address.split_once('#').unwrap_or((address, ""));
    let link = Link::parse(query.trim_start_matches('?'), fragment).unwrap();
    let size = Size::new(64, 48).unwrap();
    let config = link.config(Setup::new(Options::new()), size, Speed::default());
    App::new(config, Box::new(()), JobTracker::new(|| ())).unwrap()
}

fn packed(content: &[u8]) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(content).unwrap();
    format!("rle1={}", BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap()))
}

fn facts(app: &mut App) -> impl PartialEq + std::fmt::Debug + use<> {
    app.settle();
    let session = app.idle_session().unwrap();
    let status = session.status();
    (session.digest().unwrap(), status.rule, status.generation, status.speed, status.paused)
}

#[test]
fn a_shared_link_gives_the_same_board() {
    let edits = [Command::BeginStroke(Point::new(3, 4)), Command::EndDrag, Command::GoTo(7)];
    for query in [
        "",
        "size=50x30&edges=klein&density=37%&interval=200",
        "rule=B3/S23:T30+5,20&cells=100&fbclid=x",
        "rule=B2/S34H&soup=20&seed=18446744073709551615",
        "pattern=gosper-gun&rule=LifeHistory",
        "pattern=xq4_153&size=20&edges=wrap",
    ] {
        let mut app = open(&format!("{query}&paused"));
        for is_edited in [false, true] {
            edits.iter().filter(|_| is_edited).for_each(|edit| app.send(edit.clone()));
            app.settle();
            let link = to_board(app.idle_session().unwrap()).unwrap();
            assert_eq!(link.contains('#'), is_edited || query.starts_with("pattern"), "{link}");
            assert_eq!(facts(&mut open(&link)), facts(&mut app), "{link}");
        }
    }
}

#[test]
fn a_soup_that_has_run_is_shared_at_its_generation() {
    let mut app = open("size=1000&paused");
    app.send(Command::GoTo(56));
    app.settle();
    let link = to_board(app.idle_session().unwrap()).unwrap();
    assert!(link.ends_with("&generation=56&paused"), "{link}");
    assert_eq!(facts(&mut open(&link)), facts(&mut app));
}

#[test]
fn version_1_of_a_link_still_opens() {
    let link = Link::parse(
        "paused",
        "rle1=H4sIAAAAAAACA1P2U3DPyUxJLeKqULBVMNZRqIRQRaU5qUCWk7F-sJExV1K-ihEQG-crcgEAhkeXkDEAAAA",
    )
    .unwrap();
    let pattern = link.pattern.unwrap();
    assert_eq!(
        (pattern.name(), pattern.population(), link.paused),
        (Some("Glider"), 5, Some(true))
    );
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    let glider = packed(b"bo$2bo$3o!");
    let twice = packed(&BASE64_URL_SAFE_NO_PAD.decode(&glider[5..]).unwrap());
    for (query, fragment, cause) in [
        ("size=16385x16384", "", "too large"),
        ("rule=B3/S23:T1000000,1000000", "", "too large"),
        ("soup=1e6", "", "too large"),
        ("size=2000&engine=reference", "", "1024x1024"),
        ("density=2", "", "density: "),
        ("density=0.3&cells=5", "", "either"),
        ("seed=-1", "", "seed: "),
        ("paused=maybe", "", "paused: "),
        ("pattern=../secret.rle", "", "pattern: "),
        ("pattern=glider&seed=1", "", "a pattern cannot"),
        (&"x".repeat(70_000), "", "65,536"),
        ("", &glider[..glider.len() - 4], "damaged"),
        ("", &twice, "damaged"),
        ("", "rle2=AAAA", "does not know"),
        ("", &packed(&vec![b'\n'; 5 << 20]), "4 MiB"),
        ("", &packed(b"[M2]\n.*$\n"), "not RLE"),
        ("", &packed(b"x = 1, y = 1, rule = B3/S23:T99999,99999\no!"), "too large"),
        ("", &packed(b"x = 0, y = 0\n10000000o!"), "too large"),
    ] {
        let error = Link::parse(query, fragment).unwrap_err().to_string();
        assert!(error.contains(cause), "{query:.40} {fragment:.40}: {error}");
    }
    assert!(!Link::parse("utm_source=x", "top").unwrap().describes_a_board());
}

#[test]
fn a_board_that_no_link_can_hold_is_refused() {
    let mut app = open("size=1000&paused");
    app.send(Command::BeginStroke(Point::new(0, 0)));
    app.settle();
    let error = to_board(app.idle_session().unwrap()).unwrap_err();
    assert!(error.to_string().contains("too large for a link"), "{error}");
}

#[test]
fn a_text_beside_a_link_gives_its_pattern_within_the_same_limits() {
    let link = Link::parse("pattern=glider&paused", "").unwrap();
    assert_eq!(link.clone().with_text("OO\nOO\n").unwrap().pattern.unwrap().population(), 4);
    let error = link.with_text("x = 1, y = 1, rule = B3/S23:T99999,99999\no!").unwrap_err();
    assert!(error.to_string().contains("too large"), "{error}");
}

#[test]
fn a_link_without_its_board_keeps_its_other_flags() {
    let link = Link::parse("size=9&seed=1&engine=cpu&paused", "").unwrap().without_its_board();
    assert_eq!(
        (link.describes_a_board(), link.engine, link.paused),
        (false, EngineKind::Cpu, Some(true))
    );
}

#[test]
fn a_link_whose_marks_were_encoded_is_still_read() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, b"x = 3, y = 1\n3o!").unwrap();
    let packed = BASE64_URL_SAFE_NO_PAD.encode(packer.finish().unwrap());
    for (query, fragment) in [
        (format!("paused%23rle1%3D{packed}"), String::new()),
        ("paused=paused".into(), format!("rle1%3D{packed}")),
        ("pattern%3Dblinker%26paused".into(), String::new()),
    ] {
        let link = Link::parse(&query, &fragment).unwrap();
        assert_eq!((link.pattern.unwrap().population(), link.paused), (3, Some(true)), "{query}");
    }
}
