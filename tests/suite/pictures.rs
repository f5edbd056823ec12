//! PNG and GIF files.

use crate::folder::Folder;
use crate::needs::{ADAPTER, NOTHING, Need};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_picture_shows_its_region_at_its_scale,
        each_frame_is_the_picture_of_its_generation,
        a_recording_on_the_plane_has_room_for_the_whole_run,
        a_bad_picture_is_refused_before_the_run,
        a_followed_ship_stays_in_its_place,
        a_gif_holds_only_what_changes,
        an_svg_has_a_shape_for_each_cell,
        a_video_without_a_working_ffmpeg_leaves_no_file,
    );
    tests.extend(
        crate::tests!([Need::Program("ffmpeg")] => a_video_glides_from_one_region_to_another),
    );
    tests.extend(crate::tests!(ADAPTER => the_gpu_gives_the_same_picture));
    tests
}

const BLACK: [u8; 3] = [0; 3];

fn gif_frames(folder: &Folder, name: &str) -> Vec<(u16, Vec<[u8; 3]>)> {
    cellwright::internal::frames_of(&folder.path().join(name))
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
        ("--record r.avi", ".webm or .png"),
        ("-o p.png --theme red", "two colours"),
        ("--record r.gif --record-from 1e31", "raise -g"),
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

fn a_followed_ship_stays_in_its_place() {
    let folder = Folder::new();
    for (ship, period) in [("glider", 4), ("weekender", 7)] {
        folder.report(&format!("run {ship} --follow --grid-lines --record loop.gif"));
        folder.report(&format!(
            "run {ship} --follow --grid-lines --record long.gif -g {}",
            9 * period
        ));
        let [once, long] = ["loop.gif", "long.gif"].map(|name| gif_frames(&folder, name));
        assert!(once.len() == period && once[0] != once[1], "{ship}");
        assert!(
            long.len() == 9 * period + 1
                && long.iter().zip(once.iter().cycle()).all(|(a, b)| a == b)
        );
    }
    // A rake is no ship, and all its gliders must stay in the frame.
    let population = folder
        .report("run rake -g 200 --follow --scale 1 --theme light --record r.gif")["population"]
        .clone();
    let (_, last) = gif_frames(&folder, "r.gif").pop().unwrap();
    assert_eq!(population, last.iter().filter(|&&pixel| pixel == BLACK).count());
    folder.refuses("run rake --follow --record r.gif", "needs -g");
}

fn a_gif_holds_only_what_changes() {
    let folder = Folder::new();
    let [first, all] = [0, 100].map(|generations| {
        folder.report(&format!(
            "run --size 200 --seed 1 -g {} --record-from 5000 --record a.gif",
            5000 + generations
        ));
        folder.bytes("a.gif").len()
    });
    assert!(all < 70 * first, "{first} {all}");
}

fn an_svg_has_a_shape_for_each_cell() {
    let folder = Folder::new();
    for (rule, corners) in [("Life", 4), ("B2/S34H", 6), ("R1,C2,S3-5,B4,NL", 3)] {
        folder.report(&format!("run glider.rle -g 0 --rule {rule} --theme white,#123456 -o g.svg"));
        let text = folder.read("g.svg");
        assert_eq!(
            (text.matches('M').count(), text.matches(',').count()),
            (5, 5 * corners),
            "{text}"
        );
        assert!(text.contains("fill=\"#123456\""));
    }
    let refusal = folder.command("run --size 1000 -g 0 -o big.svg").output().unwrap().stderr;
    assert!(
        String::from_utf8(refusal).unwrap().contains("save a PNG")
            && folder.path().join("big.mc").exists()
    );
}

fn a_video_glides_from_one_region_to_another() {
    let folder = Folder::new();
    for name in ["./-i.mp4", "v.webm"] {
        let view = "--picture-size 101x60 --region 1,0,1x1 --glide-to all --theme light";
        folder.report(&format!("run beehive -g 0 --frames 12 {view} --record {name}"));
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        ffmpeg
            .arg("-i")
            .arg(folder.path().join(name))
            .args("-f rawvideo -pix_fmt gray -".split(' '));
        let pixels = ffmpeg.output().unwrap().stdout;
        let dark = Vec::from_iter(
            pixels.chunks(102 * 60).map(|frame| frame.iter().filter(|&&it| it < 128).count()),
        );
        // At the end, six cells are each a seventh of the height. A column of padding is black too.
        assert!(
            dark.len() == 12 && dark[0] > 2900 && dark[11].abs_diff(6 * 3600 / 49 + 60) < 80,
            "{dark:?}"
        );
    }
}

fn a_video_without_a_working_ffmpeg_leaves_no_file() {
    let folder = Folder::new();
    let record = || {
        let output = folder
            .command("run glider -g 900 --record v.mp4")
            .env("PATH", folder.path())
            .output()
            .unwrap();
        assert!(!output.status.success() && !folder.path().join("v.mp4").exists());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(record().contains("needs ffmpeg on the PATH"));
    #[cfg(unix)]
    {
        // This program takes any arguments, and fails.
        std::os::unix::fs::symlink(
            crate::support::find_program("false").unwrap(),
            folder.path().join("ffmpeg"),
        )
        .unwrap();
        assert!(record().contains("ffmpeg has failed"));
    }
}
