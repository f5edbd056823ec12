//! Running the real binary in a scratch folder.

use crate::support::{GLIDER, R_PENTOMINO, cellwright, eventually};
use serde_json::Value;
use std::fs;
use std::io::Cursor;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

/// A scratch folder that holds `glider.rle` and `r.rle`.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("glider.rle", GLIDER);
        folder.write("r.rle", R_PENTOMINO);
        folder
    }

    pub fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap_or_default()
    }

    /// A PNG file's size, and its pixels row by row.
    pub fn picture(&self, name: &str) -> ([u32; 2], Vec<[u8; 3]>) {
        let mut reader = png::Decoder::new(Cursor::new(self.bytes(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        ([frame.width, frame.height], pixels.as_chunks().0.to_vec())
    }

    /// Starts a command, and kills it without warning once `is_time` says so.
    pub fn kill_when(&self, arguments: &str, mut is_time: impl FnMut() -> bool) {
        let mut command = self.command(arguments);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually(|| is_time().then_some(()).ok_or_else(|| arguments.into()));
        child.kill().unwrap();
        child.wait().unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = cellwright();
        command.current_dir(self.path()).args(arguments.split_whitespace());
        command
    }

    /// The status, standard output and standard error of a command that runs under such a limit.
    pub fn under_ulimit(&self, limit: &str, arguments: &str) -> (i32, String, String) {
        let script = format!("ulimit {limit}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        finish(shell.args(["-c", &script]).arg(cellwright().get_program()).current_dir(self.path()))
    }

    /// Sends signals once the command has announced its soup, which it does when it is ready for
    /// them, and returns its JSON.
    pub fn interrupt(&self, arguments: &str, signals: &[&str]) -> Value {
        let mut command = self.command(&format!("{arguments} --json"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
        let script = signals.iter().map(|signal| format!("kill -{signal} {};", child.id()));
        Command::new("sh").args(["-c", &script.collect::<String>()]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["interrupted"], true);
        report
    }

    /// The JSON that a successful command prints, and its standard error.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> (Value, String) {
        let (status, stdout, stderr) = finish(self.command(arguments).arg("--json"));
        assert_eq!(status, 0, "{arguments}: {stderr}");
        (serde_json::from_str(&stdout).unwrap(), stderr)
    }

    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        self.succeed(arguments).0
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let (status, stdout, stderr) = finish(&mut self.command(arguments));
        assert_eq!((status, stdout.as_str()), (2, ""), "{arguments}: {stderr}");
        assert!(stderr.contains("error: ") && stderr.contains(cause), "{arguments}: {stderr}");
    }
}

pub fn finish(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}
