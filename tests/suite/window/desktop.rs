//! The real window on a private X server, driven by `xdotool`.

use crate::folder::Folder;
use crate::support::eventually;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::process::{Child, Command, Stdio};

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
    /// Starts the program, which sees no session bus, and no programs but those in `folder`.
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
            .env("CELLWRIGHT_CONFIG", folder.path().join("config"))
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

    /// Puts text on the clipboard, as a browser would.
    pub fn offer(&self, text: &str) {
        self.folder.write("offered.txt", text);
        let mut xclip = self.xclip("-i");
        xclip.arg(self.folder.path().join("offered.txt")).stdout(Stdio::null()).status().unwrap();
        self.clipboard_where(|found| found == text);
    }

    #[track_caller]
    pub fn clipboard_where(&self, is_wanted: impl Fn(&str) -> bool) {
        eventually(|| {
            let text = String::from_utf8(self.xclip("-o").output().unwrap().stdout).unwrap();
            if is_wanted(&text) { Ok(()) } else { Err(format!("the clipboard holds {text:?}")) }
        });
    }

    fn xclip(&self, direction: &str) -> Command {
        let mut command = Command::new("xclip");
        command
            .env("DISPLAY", &self.display)
            .args(["-selection", "clipboard", direction])
            .stderr(Stdio::null());
        command
    }

    /// Presses a key, and waits until its prompt dims the window. The prompt's field then has the
    /// keyboard.
    #[track_caller]
    pub fn prompt(&self, key: &str) {
        let before = self.pixel(2, 2);
        self.xdotool(&format!("key {key}"));
        eventually(|| {
            if self.pixel(2, 2) == before { Err("there is no prompt".into()) } else { Ok(()) }
        });
    }

    /// Reads a pixel as blue, green and red. The server's screen is a file that ends in its pixels,
    /// of four bytes each.
    fn pixel(&self, x: i32, y: i32) -> [u8; 3] {
        let mut screen = std::fs::File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        screen.seek(SeekFrom::End((-4 * ((HEIGHT - y) * WIDTH - x)).into())).unwrap();
        let mut pixel = [0; 3];
        screen.read_exact(&mut pixel).unwrap();
        pixel
    }

    /// Returns the row of the screen at which the board's row 0 begins, for a fitted board of 30
    /// rows.
    pub fn middle_row(&self) -> i32 {
        eventually(|| {
            let is_edge =
                |&y: &i32| matches!(self.pixel(WIDTH / 2 + 3, y)[..], [..80, 120..160, 200..=255]);
            let top = (40..HEIGHT / 2).find(is_edge).ok_or("there is no board")?;
            let bottom = (HEIGHT / 2..HEIGHT - 60).rfind(is_edge).ok_or("there is no board")?;
            // The footer is taller than the toolbar, once the first frame has measured it.
            let middle = Some((top + 1 + bottom) / 2)
                .filter(|&middle| bottom - top == 481 && middle < HEIGHT / 2);
            middle.ok_or("the board has not settled".into())
        })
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
            let pixel = self.pixel(x, y);
            let is_alive = pixel.iter().all(|&channel| channel > 200);
            if is_alive == alive { Ok(()) } else { Err(format!("({x}, {y}) is {pixel:?}")) }
        });
    }

    #[track_caller]
    pub fn quit(self) -> Folder {
        self.end_with("key ctrl+q")
    }

    #[track_caller]
    pub fn end_with(mut self, input: &str) -> Folder {
        self.xdotool(input);
        self.wait_for_the_end();
        self.folder
    }

    /// Ends the program with no chance to save anything.
    pub fn kill(mut self) -> Folder {
        self.program.0.kill().unwrap();
        self.folder
    }

    #[track_caller]
    pub fn terminate(&mut self) {
        Command::new("sh").args(["-c", &format!("kill {}", self.program.0.id())]).status().unwrap();
        self.wait_for_the_end();
    }

    #[track_caller]
    fn wait_for_the_end(&mut self) {
        let status =
            eventually(|| self.program.0.try_wait().unwrap().ok_or("it still runs".into()));
        assert!(status.success(), "{status}");
    }
}
