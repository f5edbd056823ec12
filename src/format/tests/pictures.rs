//! PNG pictures.

use super::{GLIDER, assert_refused, read, shape, states};
use crate::{EngineKind, ErrorKind, Framing, Options, Pattern, Simulation, Theme};
use png::{BitDepth, ColorType};

const BORDERED: &str = "..... ..O.. ...O. .OOO. .....";

/// Each mark of the rows becomes a square of pixels. `pixels` has the bytes of `.`, `O` and `+`.
fn picture(rows: &str, scale: usize, kind: (ColorType, BitDepth), pixels: &[&[u8]]) -> Vec<u8> {
    let rows: Vec<_> = rows.split(' ').collect();
    let pixel = |mark| pixels[".O+".find(mark).unwrap()].repeat(scale);
    let line = |row: &&str| row.chars().flat_map(pixel).collect::<Vec<_>>().repeat(scale);
    let [width, height] = [rows[0].len(), rows.len()].map(|cells| (cells * scale) as u32);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if kind.0 == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 200, 0, 0][..]);
    }
    let samples: Vec<_> = rows.iter().flat_map(line).collect();
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    file
}

pub fn black_on_white(rows: &str, scale: usize) -> Vec<u8> {
    picture(rows, scale, (ColorType::Grayscale, BitDepth::Eight), &[&[255], &[0], &[128]])
}

#[test]
fn a_picture_is_read_in_any_two_colours_and_at_any_whole_scale() {
    let kinds: [(_, [&[u8]; 2]); 5] = [
        ((ColorType::Grayscale, BitDepth::Eight), [&[255], &[0]]),
        ((ColorType::Grayscale, BitDepth::Sixteen), [&[0, 0], &[0, 1]]),
        ((ColorType::Indexed, BitDepth::Eight), [&[1], &[0]]),
        ((ColorType::Rgb, BitDepth::Eight), [&[0, 0, 40], &[0, 255, 0]]),
        ((ColorType::Rgba, BitDepth::Eight), [&[9, 9, 9, 255], &[9, 9, 9, 100]]),
    ];
    for ((kind, pixels), scale) in kinds.into_iter().zip([1, 2, 3, 8, 10]) {
        let pattern = Pattern::read(&picture(BORDERED, scale, kind, &pixels)[..]).unwrap();
        assert_eq!(states(&pattern), GLIDER.map(|(x, y, state)| (x + 1, y + 1, state)));
    }
}

#[test]
fn with_no_border_the_live_colour_is_the_opaque_or_the_clearly_rarer_one() {
    let kind = (ColorType::GrayscaleAlpha, BitDepth::Eight);
    let cut_out = picture(".O+ +.O OOO", 1, kind, &[&[7, 0], &[255, 255], &[99, 0]]);
    assert_eq!(shape(&Pattern::read(&cut_out[..]).unwrap()), GLIDER);

    let pattern = Pattern::read(&black_on_white(".O... ..O.. OOO.. ..... .....", 4)[..]).unwrap();
    assert_eq!(shape(&pattern), GLIDER);
    let comment = "Read from a picture, with 4x4 pixels of #000000 for a live cell.";
    assert!(pattern.comments().eq([comment]));
}

#[test]
fn a_picture_that_leaves_doubt_is_refused() {
    let framed = format!("{0} {1}{0}", "O".repeat(20), format!("O{}O ", ".".repeat(18)).repeat(18));
    let beacon = "........ ........ ..OO.... ..OO.... ....OO.. ....OO.. ........ ........";
    for (rows, cause) in [
        (beacon, "one cell or a block of four"),
        (".O. ..O OOO", "either #ffffff or #000000 may be the live cells"),
        (&framed, "the size of a cell is unclear"),
        ("OOOOOOO O.....O O..O..O O...O.O O.OOO.O O.....O OOOOOOO", "may be the live cells"),
        ("OOO O.O OOO", "may be the live cells"),
        ("OO.OO OO.OO", "may be the live cells"),
        ("OO OO", "only one colour"),
        ("... .O+ ...", "at (2, 1), #808080"),
        ("...... ...... ..OO.. ..OO.. ...... ......", "one cell or a block of four"),
    ] {
        assert_refused(black_on_white(rows, 1), cause);
    }
}

/// Draws a glider in a picture of 100x101 pixels. `covers` says whether a cell covers the pixel at
/// that offset from its corner.
fn drawn_glider(pitch: [f64; 2], covers: fn(f64, f64) -> bool) -> Vec<u8> {
    let mark = |x: u8, y: u8| {
        let covers = |&(column, row, _): &(i64, i64, u8)| {
            covers(
                f64::from(x) - 20.0 - pitch[0] * column as f64,
                f64::from(y) - 20.0 - pitch[1] * row as f64,
            )
        };
        if GLIDER.iter().any(covers) { 'O' } else { '.' }
    };
    let rows: Vec<String> = (0..101).map(|y| (0..100).map(|x| mark(x, y)).collect()).collect();
    black_on_white(&rows.join(" "), 1)
}

#[test]
fn cells_that_do_not_line_up_are_not_read_as_blobs() {
    fn below(at: f64, side: f64) -> bool {
        (0.0..side).contains(&at)
    }
    for file in [
        drawn_glider([8.0; 2], |x, y| below(x, 8.0) && below(y, 8.0)),
        drawn_glider([2.0; 2], |x, y| below(x, 2.0) && below(y, 2.0)),
        drawn_glider([2.5; 2], |x, y| below(x, 2.5) && below(y, 2.5)),
        drawn_glider([4.0; 2], |x, y| below(x, 3.0) && below(y, 3.0)),
        drawn_glider([1.0, 2.0], |x, y| below(x, 1.0) && below(y, 2.0)),
        drawn_glider([12.0; 2], |x, y| x.hypot(y) <= 5.0),
    ] {
        assert_refused(file, "the size of a cell is unclear");
    }
}

#[test]
fn real_boards_open_at_one_pixel_a_cell() {
    let soup = |density: u32| {
        let mark = |at: u32| {
            if crc32fast::hash(&at.pow(2).to_le_bytes()) % 100 < density { 'O' } else { '.' }
        };
        let rows = (0..40)
            .map(|y| format!(".{}. ", (0..40).map(|x| mark(40 * y + x)).collect::<String>()));
        format!("{0} {1}{0}", ".".repeat(42), rows.collect::<String>())
    };
    for rows in [
        ".... .OO. .OO. ....",
        "..... .OOO. .....",
        "............ .OOOOOOOOOO. ............",
        "........... .OO..OO..OO .OO..OO..OO ........... ........... ...........",
        "...... ..OOO. .OOO.. ......",
        "..... ..... ..O.. ..... .....",
        &soup(5),
        &soup(50),
    ] {
        let pattern = Pattern::read(&black_on_white(rows, 1)[..]).expect(rows);
        assert_eq!(pattern.population(), rows.matches('O').count() as u128, "{rows}");
    }
}

#[test]
fn a_damaged_or_vast_picture_is_refused() {
    let mut file = black_on_white(BORDERED, 1);
    assert_refused(&file[..file.len() - 20], "the PNG is truncated");
    // The header's width and height, and then its checksum.
    file[16..24].copy_from_slice(&[0, 1, 0, 0, 0, 1, 0, 0]);
    assert_refused(&file, "the PNG is damaged");
    let checksum = crc32fast::hash(&file[12..29]);
    file[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert_eq!(Pattern::read(&file[..]).unwrap_err().kind(), ErrorKind::TooLarge);
}

fn saved_and_opened(text: &str, framing: Framing) -> crate::Result<Pattern> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut board = Simulation::from_pattern(&read(text), &Options::new().engine(EngineKind::Cpu))?;
    board.save_picture(&path, framing)?;
    Pattern::open(path)
}

#[test]
fn a_saved_picture_opens_as_the_same_cells() {
    let nearly_full = "x = 6, y = 6, rule = B3/S23:T6,6\n6o$6o$2ob3o$6o$6o$6o!";
    for text in ["2o$2o!", "o!", "bo$2bo$3o!", "x = 0, y = 0\n!", nearly_full] {
        for theme in [Theme::Dark, Theme::Light] {
            let again = saved_and_opened(text, Framing::new().theme(theme)).unwrap();
            assert_eq!(shape(&again), shape(&read(text)), "{text}");
        }
    }
}

#[test]
fn a_saved_picture_of_densities_or_states_is_refused() {
    let zoomed_out = Framing::new().cells_per_pixel(2.try_into().unwrap());
    for (text, framing) in
        [("4o$4o!", zoomed_out), ("x = 3, y = 1, rule = /2/3\n3B!", Framing::new())]
    {
        let refusal = saved_and_opened(text, framing).unwrap_err().to_string();
        assert!(refusal.contains("densities or several states"), "{refusal}");
    }
}
