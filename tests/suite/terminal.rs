//! The terminal view, in the pseudo-terminal of a private tmux server.

use crate::folder::Folder;
use crate::needs::Need;
use crate::support::{cellwright, eventually};
use std::process::Command;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!([Need::Program("tmux")] =>
        the_keys_steer_the_run_and_save_it,
        it_is_what_happens_with_no_display_and_a_signal_restores_it,
    )
}

struct Terminal(Folder);

impl Terminal {
    /// Starts the program in a shell, which records the terminal's settings before and after, and
    /// stays open so that its screen can be read.
    fn open(arguments: &str) -> Self {
        let (terminal, program) =
            (Self(Folder::new()), cellwright().get_program().display().to_string());
        let script = format!(
            "stty -g >before; sh -c 'echo $$ >pid; exec \"{program}\" {arguments}'; \
             status=$?; stty -g >after; echo ended with $status; sleep 600"
        );
        terminal.tmux(&["new-session", "-d", "-x", "100", "-y", "30", "sh", "-c", &script]);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"])
            .args(arguments)
            .current_dir(self.0.path());
        String::from_utf8(
            tmux.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap().stdout,
        )
        .unwrap()
    }

    #[track_caller]
    fn screen_where(&self, keys: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        keys.split_whitespace().for_each(|key| _ = self.tmux(&["send-keys", key]));
        eventually(|| {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if is_wanted(&screen) { Ok(screen) } else { Err(screen) }
        })
    }

    #[track_caller]
    fn expect(&self, keys: &str, text: &str) -> String {
        self.screen_where(keys, |screen| screen.contains(text))
    }

    #[track_caller]
    fn expect_restored(&self, keys: &str) {
        self.expect(keys, "ended with 0");
        assert_eq!(self.0.read("before"), self.0.read("after"));
        assert_eq!(self.tmux(&["display", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

/// Returns the number of lit half characters, and the column of the leftmost.
fn lit(screen: &str) -> (usize, Option<usize>) {
    let halves = |symbol| match symbol {
        '█' => 2,
        '▀' | '▄' => 1,
        _ => 0,
    };
    let left =
        screen.lines().filter_map(|line| line.chars().position(|symbol| halves(symbol) > 0)).min();
    (screen.chars().map(halves).sum(), left)
}

fn the_keys_steer_the_run_and_save_it() {
    let terminal = Terminal::open("glider.rle --size 50 --terminal --paused");
    terminal.expect("", "generation 0 | population 5 | paused");
    terminal.screen_where("", |screen| lit(screen) == (5, Some(49)));
    terminal.screen_where("Left", |screen| lit(screen) == (5, Some(55)));
    terminal.screen_where("]", |screen| lit(screen).0 == 5 * 16);
    terminal.screen_where("f", |screen| lit(screen) == (5, Some(49)));
    terminal.expect("?", "Step back");
    terminal.screen_where("x", |screen| !screen.contains("Step back"));
    terminal.expect("Tab Tab Tab Tab . ,", "generation 4 ");

    terminal.expect("C-s C-u r.rle Enter", "r.rle exists");
    terminal.expect("C-u Later Enter", "saved Later.rle");
    assert!(terminal.0.read("Later.rle").starts_with("#CXRLE Pos=0,0 Gen=4\n"));
    terminal.expect("g +6 Enter", "generation 10 ");
    terminal.expect("C-s", "saved Later.rle");
    assert!(terminal.0.read("Later.rle").contains("Gen=10\n"));
    terminal.expect("u HighLife Enter", "| B36/S23:P50,50");
    terminal.expect("Space", "population 4 ");
    terminal.expect("Space r", "generation 0 | population 5 | paused");
    terminal.tmux(&["resize-window", "-x", "3", "-y", "1"]);
    terminal.tmux(&["resize-window", "-x", "80", "-y", "24"]);
    terminal.expect("C-o absent Enter", "error: absent");
    terminal.expect("u B9/Sx Enter", "not built in");
    terminal.expect_restored("q");
}

fn it_is_what_happens_with_no_display_and_a_signal_restores_it() {
    let terminal = Terminal::open("--size 300");
    terminal.screen_where("", |screen| lit(screen).0 > 1000);
    Command::new("sh")
        .args(["-c", "kill $(cat pid)"])
        .current_dir(terminal.0.path())
        .status()
        .unwrap();
    terminal.expect_restored("");
}
