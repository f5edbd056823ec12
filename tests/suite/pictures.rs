//! PNG and GIF files.

use crate::folder::Folder;
use crate::needs::{ADAPTER, NOTHING};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_picture_shows_its_region_at_its_scale,
        each_frame_is_the_picture_of_its_generation,
        a_recording_on_the_plane_has_room_for_the_whole_run,
        a_bad_picture_is_refused_before_the_run,
    );
    tests.extend(crate::tests!(ADAPTER => the_gpu_gives_the_same_picture));
    tests
}

const BLACK: [u8; 3] = [0; 3];

fn gif_frames(folder: &Folder, name: &str) -> Vec<(u16, Vec<[u8; 3]>)> {
    let (bytes, mut options) = (folder.bytes(name), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap);
    let opaque = |&[red, green, blue, _]: &[u8; 4]| [red, green, blue];
    frames
        .map(|frame| (frame.delay, frame.buffer.as_chunks().0.iter().map(opaque).collect()))
        .collect()
}

fn a_picture_shows_its_region_at_its_scale() {
    let folder = Folder::new();
    folder.report("run glider.rle -g 0 --region -1,1,4x2 --scale 2 --theme light -o g.png");
    let (size, pixels) = folder.picture("g.png");
    let drawn: String =
        pixels.iter().map(|&pixel| if pixel == BLACK { '#' } else { '.' }).collect();
    assert_eq!((size, drawn), ([8, 4], ["......##", "......##", "..######", "..######"].concat()));

    folder.report("run --size 3000x1000 -g 0 --scale 1/16 -o soup.png");
    assert_eq!(folder.picture("soup.png").0, [188, 63]);
}

fn the_gpu_gives_the_same_picture() {
    let folder = Folder::new();
    for flags in ["--scale 1/3", "--rule 345/2/4 --region -200,-20,300x50 --scale 2"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|engine| {
            folder.report(&format!(
                "run --size 300 --seed 1 -g 9 {flags} --engine {engine} -o p.png"
            ));
            folder.picture("p.png")
        });
        assert!(cpu == gpu, "{flags}");
    }
}

fn each_frame_is_the_picture_of_its_generation() {
    let (folder, run) = (Folder::new(), "run --size 30x20 --seed 1");
    for name in ["r.gif", "r.png"] {
        folder.report(&format!("{run} -g 7 --frame-every 3 --interval 120 --record {name}"));
    }
    let frames = gif_frames(&folder, "r.gif");
    assert_eq!(frames.len(), 4);
    for (index, generation) in [0, 3, 6, 7].into_iter().enumerate() {
        folder.report(&format!("{run} -g {generation} -o still.png"));
        let still = folder.picture("still.png");
        assert!(folder.picture(&format!("r-0000{index}.png")) == still, "{generation}");
        assert!(frames[index] == (12, still.1), "{generation}");
    }
}

fn a_recording_on_the_plane_has_room_for_the_whole_run() {
    let folder = Folder::new();
    folder.report("run glider.rle -g 100 --scale 1 --theme light --record g.gif");
    let frames = gif_frames(&folder, "g.gif");
    let live =
        frames.iter().map(|(_, pixels)| pixels.iter().filter(|&&pixel| pixel == BLACK).count());
    assert!(live.eq([5; 101]));

    // Diehard is at its largest in the middle of its life.
    folder.write("diehard.rle", crate::support::DIEHARD);
    folder.report("run diehard.rle --until-stable --scale 1 --theme light --record d.gif");
    let live = gif_frames(&folder, "d.gif").swap_remove(90).1.into_iter().filter(|&it| it == BLACK);
    assert_eq!(folder.report("run diehard.rle -g 90")["population"], live.count());
}

fn a_bad_picture_is_refused_before_the_run() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--record r.mp4", ".gif or .png"),
        ("--record no/r.gif", "cannot write"),
        ("--plot p.svg", ".png"),
        ("-o r.gif", "--record"),
        ("-o p.png --scale 100", "lower --scale"),
        ("-o p.png --scale 0", "whole number"),
        ("-o p.png --region 1,2", "top-left"),
    ] {
        folder.refuses(&format!("run --rule B2/S -g 1e30 {flags}"), cause);
    }
}
