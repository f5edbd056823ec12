//! The real window, with real key presses and clicks.

mod desktop;

use crate::folder::Folder;
use crate::needs::Need;
use desktop::{Desktop, WIDTH};
use std::os::unix::fs::PermissionsExt;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!([Need::Adapter, Need::Program("Xvfb"), Need::Program("xdotool"), Need::Program("xclip")] =>
        the_keys_steer_the_run,
        the_mouse_draws_pans_and_zooms,
        the_dialogs_open_and_save,
        tabs_have_their_own_boards_and_two_can_run_together,
        a_signal_saves_the_drawing,
        a_drawing_outlasts_a_killed_window,
        the_settings_and_the_last_board_outlast_the_window,
        a_pasted_pattern_is_edited_rewound_saved_and_reopened,
    )
}

fn generation(title: &str) -> u64 {
    title.split(' ').nth(1).unwrap().parse().unwrap()
}

fn the_keys_steer_the_run() {
    let board = "--size 300x200 --edges wrap --cells 20000 --seed 5";
    let desktop =
        Desktop::open(Folder::new(), &format!("{board} --engine gpu --paused --interval 250"));
    let headless = |generations| {
        desktop.folder.report(&format!("run {board} --engine reference -g {generations}"))
    };
    desktop
        .title_where(|title| title.starts_with("generation 0 | population 20000 | paused | 4/s"));
    desktop.expect(
        "key Tab period",
        &format!("generation 2 | population {} | paused", headless(2)["population"]),
    );
    desktop.expect("key minus", "| 2/s");
    desktop.expect("key --repeat 14 plus", "flat out");

    desktop.xdotool("key space");
    desktop.title_where(|title| !title.contains("paused") && generation(title) > 30);
    for input in ["windowsize WINDOW 333 777", "windowsize WINDOW 1 1", "windowunmap --sync WINDOW"]
    {
        desktop.xdotool(input);
    }
    desktop.xdotool("windowmap --sync WINDOW windowsize WINDOW 640 480 windowfocus --sync WINDOW");
    desktop.expect("key Return", "paused");
    desktop.prompt("ctrl+s");
    let title = desktop.expect("key Return", "cellwright-001.rle");
    let saved = desktop.folder.report("run cellwright-001.rle -g 0");
    assert_eq!(saved["generation"], generation(&title));
    assert_eq!(saved["digest"], headless(generation(&title))["digest"]);

    desktop.expect("key r", "generation 0 | population 20000");
    desktop.expect("key c", "generation 0 | population 0 | paused");
    desktop.expect("key n", "generation 0 | population 20000");
    desktop.prompt("ctrl+s");
    desktop.expect("key Return", "cellwright-002.rle");
    assert_ne!(
        desktop.folder.report("run cellwright-002.rle -g 0")["digest"],
        headless(0)["digest"]
    );
    desktop.quit();
}

/// Returns a function from a cell to its middle pixel, for a board that is fitted at 16 pixels a
/// cell.
fn pixels_of(desktop: &Desktop) -> impl Fn(i32, i32) -> (i32, i32) + use<> {
    let middle = desktop.middle_row();
    move |x, y| (WIDTH / 2 + 16 * x + 8, middle + 16 * y + 8)
}

fn drag(button: u8, from: (i32, i32), to: (i32, i32)) -> String {
    format!(
        "mousemove {} {} mousedown {button} mousemove {} {} mouseup {button}",
        from.0, from.1, to.0, to.1
    )
}

fn the_mouse_draws_pans_and_zooms() {
    let desktop = Desktop::open(Folder::new(), "--size 40x30 --cells 0 --paused --engine gpu");
    let pixel_of = pixels_of(&desktop);
    desktop.expect(&drag(1, pixel_of(-10, 3), pixel_of(30, 3)), "population 30 ");
    desktop.expect(&drag(1, pixel_of(19, 3), pixel_of(-7, 3)), "population 3 ");
    let ((x, y), (_, above)) = (pixel_of(-9, 3), pixel_of(-9, 2));
    desktop.expect_pixel(x, y, true);
    desktop.expect_pixel(x, above, false);
    desktop.expect("key Tab", "generation 1 | population 3 ");
    desktop.expect_pixel(x, above, true);

    desktop.xdotool(&drag(3, (100, 100), (300, 150)));
    desktop.expect_pixel(x + 200, y + 50, true);
    desktop.xdotool("key Right");
    desktop.expect_pixel(x + 120, y + 50, true);
    desktop.expect_pixel(x + 140, y + 50, false);
    desktop.xdotool(&format!("mousemove {} {} click --repeat 6 4", x + 120, y + 50));
    desktop.expect_pixel(x + 140, y + 50, true);
    desktop.xdotool("key f");
    desktop.expect_pixel(x, y, true);
    desktop.expect_pixel(x + 140, y + 50, false);

    desktop.expect(&drag(1, (x, y), (x, y)), "population 2 ");
    desktop.expect("key space", "population 0 | paused | everything has died");
    desktop.expect("key r", "generation 0 | population 3 ");
    desktop.expect("key ctrl+q", "not saved");
    desktop.end_with("key d");
}

fn the_dialogs_open_and_save() {
    let folder = Folder::new();
    folder.write(
        "zenity",
        "#!/bin/sh\ncase \"$*\" in *--save*) echo chosen;; *) echo glider.rle;; esac\n",
    );
    std::fs::set_permissions(folder.path().join("zenity"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let desktop = Desktop::open(folder, "--size 40x30 --paused");
    let middle = desktop.middle_row();
    desktop.expect("key ctrl+o", "population 5 | paused | opened glider.rle | 60/s | B3/S23 | cpu");
    desktop.expect_pixel(WIDTH / 2, middle - 16, true);
    desktop.expect("key --repeat 4 Tab", "generation 4 ");
    desktop.expect("key ctrl+s", "saved chosen.rle");
    assert!(desktop.folder.read("chosen.rle").starts_with("#CXRLE Pos=1,1 Gen=4\n"));
    desktop.quit();
}

fn a_pasted_pattern_is_edited_rewound_saved_and_reopened() {
    let desktop = Desktop::open(Folder::new(), "--size 40x30 --cells 0 --paused");
    let pixel_of = pixels_of(&desktop);
    let click = |cell: (i32, i32)| drag(1, pixel_of(cell.0, cell.1), pixel_of(cell.0, cell.1));
    desktop.offer("Not a pattern.");
    desktop.expect("key ctrl+v", "error: the clipboard");
    desktop.offer("A glider:\n[code]\nx = 3, y = 3\nbo$2bo$3o!\n[/code]");
    desktop.expect("key ctrl+v", "paused | click to put");
    desktop.expect(&format!("key x {}", click((0, 0))), "population 5 ");
    desktop.expect(&click((9, 9)), "population 6 ");
    desktop.expect("key ctrl+z", "population 5 ");

    desktop.expect("key --repeat 5 Tab", "generation 5 ");
    desktop.expect("key comma", "generation 4 ");
    desktop.expect(
        &format!("key s {} key ctrl+c", drag(1, pixel_of(-5, -5), pixel_of(5, 5))),
        "copied 5",
    );
    desktop
        .clipboard_where(|text| text.ends_with("x = 11, y = 11, rule = B3/S23\n5$4bo$3bo$3b3o!\n"));

    desktop.prompt("ctrl+s");
    desktop.xdotool("key ctrl+a type mine");
    desktop.expect("key Return", "saved mine.rle");
    // The file holds generation 4, and not the drawing.
    desktop.expect("key c", "discard it?");
    desktop.expect("key k", "population 0 ");
    desktop.xdotool("windowsize WINDOW 700 500");
    desktop.prompt("ctrl+o");
    desktop.xdotool("type mine.rle");
    desktop.expect("key Return", "generation 4 | population 5 | paused | opened mine.rle");

    desktop.expect("key k F12", "saved cellwright-001.png");
    let file = std::fs::read(desktop.folder.path().join("cellwright-001.png")).unwrap();
    let mut png = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let size = png.next_frame(&mut pixels).map(|frame| (frame.width, frame.height)).unwrap();
    let count = |grey: u8| pixels.chunks(3).filter(|pixel| *pixel == [grey; 3]).count();
    assert!(size == (700, 500) && count(0) > 100 && count(255) > 100 * count(0), "{size:?}");
    desktop.quit();
}

fn a_signal_saves_the_drawing() {
    let mut desktop = Desktop::open(Folder::new(), "--size 40x30 --cells 0 --paused");
    let pixel_of = pixels_of(&desktop);
    desktop.expect(&drag(1, pixel_of(0, 0), pixel_of(6, 0)), "population 7 ");
    desktop.expect("key Tab", "generation 1 ");
    desktop.terminate();
    assert!(desktop.folder.read("cellwright-001.rle").ends_with("7o!\n"));
}

fn a_drawing_outlasts_a_killed_window() {
    let desktop = Desktop::open(Folder::new(), "--size 40x30 --cells 0 --paused");
    let pixel_of = pixels_of(&desktop);
    desktop.expect(&drag(1, pixel_of(0, 0), pixel_of(6, 0)), "population 7 ");
    desktop.expect("key Tab", "generation 1 ");
    let desktop = Desktop::open(desktop.kill(), "--size 100");
    desktop.expect("key ctrl+shift+o", "generation 0 | population 7 | paused");
    desktop.expect("key c", "not saved");
}

fn the_settings_and_the_last_board_outlast_the_window() {
    let desktop = Desktop::open(Folder::new(), "glider.rle --paused");
    desktop.expect("key minus Tab", "generation 1 | population 5 | paused | 30/s");
    desktop.expect("key ctrl+a ctrl+space shift+Right ctrl+q", "not saved");
    desktop.xdotool("windowsize --sync WINDOW 900 600");
    let folder = desktop.end_with("key d");

    // A glance at the default soup does not replace the last board, and flags are not remembered.
    let desktop = Desktop::open(folder, "--paused --interval 500 --window-size 700x500");
    desktop.title_where(|title| title.contains("| 2/s"));
    assert!(desktop.xdotool("getwindowgeometry WINDOW").ends_with("700x500"));
    let desktop = Desktop::open(desktop.quit(), "--paused");
    desktop.expect(
        "key ctrl+shift+o",
        "generation 1 | population 5 | paused | opened the last board | 30/s | B3/S23 | hashlife | glider.rle",
    );
    assert!(desktop.xdotool("getwindowgeometry WINDOW").ends_with("900x600"));
    desktop.expect("key ctrl+c", "copied 5");
    desktop.clipboard_where(|text| text.ends_with("\n2bo$obo$b2o!\n"));
    desktop.expect("key ctrl+q", "not saved");
    desktop.end_with("key d");
}

fn tabs_have_their_own_boards_and_two_can_run_together() {
    let desktop = Desktop::open(Folder::new(), "glider --paused");
    desktop.expect("key ctrl+c", "copied 5 cells");
    desktop.expect("key ctrl+t", "generation 0 | population 0 ");
    desktop.expect("mousemove 600 400 key ctrl+v", "click to put it down");
    desktop.expect("key Return", "population 5 ");
    desktop.expect("key Tab Tab", "generation 2 ");
    desktop.expect("key Next", "generation 0 | population 5 ");

    // The board beside the current one comes to the same age.
    desktop.xdotool("key ampersand");
    desktop.expect("key --repeat 7 Tab", "generation 7 ");
    desktop.title_where(|title| title.contains("| glider"));
    desktop.xdotool("mousemove 1000 400 click 1");
    desktop.title_where(|title| title.starts_with("generation 7 ") && !title.contains("| glider"));

    // A cancelled quit closes no tab.
    desktop.expect("key ctrl+q", "not saved");
    desktop.xdotool("key Escape");
    desktop.title_where(|title| !title.contains("not saved"));
    desktop.expect("key Next", "| glider");
    desktop.expect("key ctrl+q", "not saved");
    desktop.end_with("key d");
}
