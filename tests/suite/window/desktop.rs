//! The real window on a private X server, driven by `xdotool`.

use crate::folder::Folder;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const WIDTH: i32 = 1280;
pub const HEIGHT: i32 = 800;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike SIGKILL, this lets the X server remove its socket.
        if let Ok(None) = self.0.try_wait() {
            Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().ok();
            self.0.wait().ok();
        }
    }
}

pub struct Desktop {
    program: Process,
    _server: Process,
    display: String,
    window: String,
    pub folder: Folder,
}

impl Desktop {
    /// The program sees no session bus, and no programs but those in `folder`.
    pub fn open(folder: Folder, arguments: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-screen",
            "0",
            &format!("{WIDTH}x{HEIGHT}x24"),
            "-fbdir",
        ]);
        let mut server = Process(
            server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());

        let mut program = folder.command(arguments);
        program
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let no_bus = format!("unix:path={}/no-bus", folder.path().display());
        program.env("PATH", folder.path()).env("DBUS_SESSION_BUS_ADDRESS", no_bus);
        let program = Process(program.stderr(Stdio::null()).spawn().unwrap());

        let mut desktop = Self { program, _server: server, display, window: String::new(), folder };
        desktop.window = eventually(|| {
            assert!(desktop.program.0.try_wait().unwrap().is_none(), "the program ended");
            let found = desktop.xdotool("search --name generation");
            if found.is_empty() { Err("there is no window".into()) } else { Ok(found) }
        });
        desktop.xdotool("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
        desktop
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .env("DISPLAY", &self.display)
            .args(arguments.split(' '))
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    }

    #[track_caller]
    pub fn title_where(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        eventually(|| {
            let title = self.xdotool("getwindowname WINDOW");
            if is_wanted(&title) { Ok(title) } else { Err(format!("the title is {title:?}")) }
        })
    }

    /// Sends input, and waits for the title to show its effect.
    #[track_caller]
    pub fn expect(&self, input: &str, in_title: &str) -> String {
        self.xdotool(input);
        self.title_where(|title| title.contains(in_title))
    }

    /// Waits until a pixel of the screen shows a live cell, or does not.
    #[track_caller]
    pub fn expect_pixel(&self, x: i32, y: i32, alive: bool) {
        eventually(|| {
            // The server's screen is a file that ends in its pixels, as blue, green, red and padding.
            let screen = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
            let pixel = &screen[screen.len() - (4 * ((HEIGHT - y) * WIDTH - x)) as usize..][..3];
            let is_alive = pixel.iter().all(|&channel| channel > 200);
            if is_alive == alive { Ok(()) } else { Err(format!("({x}, {y}) is {pixel:?}")) }
        });
    }

    #[track_caller]
    pub fn quit(mut self) {
        self.xdotool("key ctrl+q");
        let status =
            eventually(|| self.program.0.try_wait().unwrap().ok_or("it still runs".into()));
        assert!(status.success(), "{status}");
    }
}

/// Polls until `probe` succeeds. The time limit only keeps a broken test from hanging.
#[track_caller]
fn eventually<T>(mut probe: impl FnMut() -> Result<T, String>) -> T {
    let limit = Instant::now() + Duration::from_secs(120);
    loop {
        match probe() {
            Ok(found) => return found,
            Err(state) if Instant::now() > limit => panic!("gave up waiting: {state}"),
            Err(_) => std::thread::sleep(Duration::from_millis(30)),
        }
    }
}
