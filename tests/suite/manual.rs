//! What the manual and `--help` show, and the manners of a command.

use crate::folder::{Folder, finish};
use crate::needs::{NOTHING, Need};
use crate::support::{GLIDER, cellwright};
use std::path::Path;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_mistyped_name_gets_a_suggestion,
        completions_know_the_flags_and_their_values,
        colours_can_be_turned_off,
        a_closed_pipe_is_no_error,
        the_links_between_pages_lead_somewhere,
    );
    if cfg!(target_os = "linux") {
        tests.extend(crate::tests!([Need::Adapter, Need::Program("ffmpeg")] => the_commands_in_the_manual_run, every_help_has_examples_that_run));
    }
    tests
}

/// Each page's path and text.
fn pages() -> Vec<(std::path::PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([root.join("README.md")]);
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn help(command: &str) -> String {
    finish(cellwright().args(command.split_whitespace()).arg("--help")).1
}

/// The arguments as they are shown, but with large boards and long runs made small.
fn shrunk(arguments: &str) -> String {
    let mut words: Vec<_> =
        arguments.split_whitespace().take_while(|word| !["#", ">"].contains(word)).collect();
    let is_finite = words.contains(&"--size");
    for index in 1..words.len() {
        words[index] = match words[index - 1] {
            "--size" => "90",
            "--seeds" | "--soups" => "4",
            "-g" if is_finite => "30",
            _ => words[index],
        };
    }
    if words.contains(&"--glide-to") {
        words.extend(["--picture-size", "64x36"]);
    }
    // Without a count, a search runs until it is stopped.
    if words.contains(&"--symmetry") && !words.contains(&"--soups") {
        words.extend(["--soups", "4"]);
    }
    if words.first() == Some(&"bench") {
        words.extend(
            ["-g", "8", "--samples", "1"]
                .into_iter()
                .chain(["--size", "90"].into_iter().filter(|_| !is_finite)),
        );
    }
    words.join(" ")
}

/// A command for the window gets as far as looking for a display.
#[track_caller]
fn assert_runs(arguments: &str) {
    let (folder, arguments) = (Folder::new(), shrunk(arguments));
    for name in ["gun.rle", "found.rle", "candidates.rle", "breeder.rle", "breeder.lif"] {
        folder.write(name, GLIDER);
    }
    let mut command = folder.command(&arguments);
    let (status, _, stderr) = finish(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    let is_interactive = !commands().iter().any(|name| arguments.split(' ').next() == Some(name));
    let wants_a_screen = status == 1 && stderr.contains("`cellwright run`");
    assert!(if is_interactive { wants_a_screen } else { status == 0 }, "{arguments}: {stderr}");
}

fn commands() -> Vec<String> {
    let help = help("");
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        rows.take_while(|line| !line.is_empty()).filter_map(|line| line[2..].split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

fn the_commands_in_the_manual_run() {
    let mut count = 0;
    for (_, text) in pages() {
        let text = text.replace("\\\n", "").replace("cargo run --release --", "cellwright");
        let text = text.replace("cargo run --release", "cellwright");
        let blocks = text.split("```").filter(|block| block.starts_with("sh\n"));
        // The program's path may also be the value of a variable, which runs nothing.
        let lines = blocks.flat_map(str::lines).filter(|line| !line.starts_with("CELLWRIGHT="));
        for (_, arguments) in lines.filter_map(|line| line.split_once("cellwright ")) {
            assert_runs(arguments);
            count += 1;
        }
    }
    assert!(count > 20, "{count}");
}

fn every_help_has_examples_that_run() {
    let commands = commands();
    assert!(commands.len() >= 10, "{commands:?}");
    for command in commands.iter().map(String::as_str).chain([""]) {
        let help = help(command);
        let (_, examples) = help.split_once("Examples:\n").expect(command);
        for example in examples.lines().take_while(|line| !line.is_empty()) {
            let arguments = example.strip_prefix("  cellwright").expect(example);
            // An explanation follows after a gap.
            assert_runs(arguments.split("  ").next().unwrap());
        }
    }
}

fn the_links_between_pages_lead_somewhere() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().replace(['`', ',', '.', '\''], "");
        kept.to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let found = std::fs::read(target).ok().is_some_and(|bytes| {
                let text = String::from_utf8_lossy(&bytes);
                wanted.is_empty()
                    || text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            });
            assert!(found || link.starts_with("https:"), "{}: {link}", page.display());
        }
    }
}

fn a_mistyped_name_gets_a_suggestion() {
    let folder = Folder::new();
    for (arguments, suggestion) in [
        ("rnu -g 1", "`cellwright run`?"),
        ("sensus", "`cellwright census`?"),
        ("run glidr -g 1", "did you mean glider?"),
        ("run --rule HiLife -g 1", "Did you mean HighLife?"),
        ("run --rule wirworld -g 1", "Did you mean WireWorld?"),
        ("run --engine hashlif -g 1", "similar value exists: 'hashlife'"),
        ("run --edges wrp -g 1", "similar value exists: 'wrap'"),
        ("run --sise 5 -g 1", "similar argument exists: '--size'"),
    ] {
        folder.refuses(arguments, suggestion);
    }
}

fn completions_know_the_flags_and_their_values() {
    for shell in ["bash", "zsh", "fish"] {
        let (status, script, _) = finish(cellwright().args(["completions", shell]));
        assert!(
            status == 0 && script.contains("until-stable") && script.contains("klein"),
            "{shell}"
        );
    }
}

fn colours_can_be_turned_off() {
    let mut command = cellwright();
    command.arg("--help").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(finish(&mut command).1.contains('\x1b'));
    assert!(!finish(command.env("NO_COLOR", "1")).1.contains('\x1b'));
}

fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    for arguments in
        ["--help", "patterns", "completions bash", "census r.rle", "run --size 9 -g 1 -o out.rle"]
    {
        let (_, pipe) = std::io::pipe().unwrap();
        let status =
            folder.command(arguments).stdout(pipe.try_clone().unwrap()).stderr(pipe).status();
        assert!(status.unwrap().success(), "{arguments}");
    }
    assert!(folder.read("out.rle").contains("Gen=1"));
}
