//! `cellwright` without a command: the window, or the same board in the terminal.

use super::board::BoardFlags;
use crate::front::common::numbers;
use crate::{Size, Theme};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Interactive {
    /// Milliseconds between steps, each a generation at first; 0 is flat out [default: 60 steps a second; the window remembers its own]
    #[arg(long, value_name = "MS", value_parser = numbers::milliseconds, allow_negative_numbers = true)]
    interval: Option<Duration>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// The window's colours: dark, light, ember, ocean, paper, colour-blind, print, or two such as navy,gold [default: as last time]
    #[arg(long)]
    theme: Option<Theme>,
    /// The window's size [default: as last time]
    #[arg(long, value_name = "WxH")]
    window_size: Option<Size>,
    /// Show the board in the terminal, as happens anyway without a display
    #[arg(long)]
    terminal: bool,
    #[command(flatten)]
    board: BoardFlags,
}

#[cfg(any(feature = "window", feature = "terminal"))]
impl Interactive {
    pub fn execute(self) -> anyhow::Result<()> {
        use super::board::Source;
        use crate::AdapterKind;
        use crate::app::{AppConfig, BoardFile, Origin, Pace, Speed, Zoom};
        use crate::simulation::Setup;

        let (origin, file) = match self.board.source(None)? {
            Source::Soup(soup) => (Origin::Soup(soup), None),
            Source::File(path) => {
                let file = path.is_file().then(|| BoardFile::Opened(path.into()));
                (Origin::Pattern(self.board.read_file(path)?.into()), file)
            }
            Source::Pattern(pattern) => {
                let name = self.board.pattern.as_ref().filter(|&name| name != "-");
                (
                    Origin::Pattern(pattern.into()),
                    name.map(|it| BoardFile::Named(it.display().to_string())),
                )
            }
        };
        let zoom = Zoom::at_the_start(&origin, self.board.gives_a_size());
        self.show(&|gpu| {
            let default_size = match gpu.as_ref().map(|gpu| gpu.adapter().kind) {
                Some(AdapterKind::Discrete) => Size::new(16384, 10240),
                Some(AdapterKind::Software) | None => Size::new(2520, 1400),
                Some(_) => Size::new(8192, 5120),
            };
            let setup = Setup::new(self.board.machine.options());
            let setup = gpu.into_iter().fold(setup, Setup::gpu);
            Ok(AppConfig {
                options: self.board.options(default_size?),
                file: file.clone(),
                zoom,
                pace: Pace { forced: self.interval.map(Speed::every), ..Pace::default() },
                paused: self.paused,
                ..AppConfig::new(origin.clone(), setup)
            })
        })
    }

    fn show(&self, make_config: &crate::front::common::worker::MakeConfig) -> anyhow::Result<()> {
        let adapter = self.board.machine.adapter.as_deref();
        #[cfg(feature = "window")]
        if !self.terminal {
            use std::io::IsTerminal;
            let size =
                self.window_size.map(|size| [size.width(), size.height()].map(|side| side as u32));
            let has_welcome = self.board.are_absent();
            let flags =
                crate::front::window::Flags { adapter, theme: self.theme, size, has_welcome };
            let shown = crate::front::window::run(flags, make_config);
            let is_unavailable = shown.as_ref().is_err_and(crate::front::window::is_unavailable);
            if !(is_unavailable && cfg!(feature = "terminal") && std::io::stdout().is_terminal()) {
                return shown;
            }
        }
        #[cfg(feature = "terminal")]
        return crate::front::terminal::run(adapter, make_config);
        #[cfg(not(feature = "terminal"))]
        anyhow::bail!("this build lacks the `terminal` feature")
    }
}

#[cfg(not(any(feature = "window", feature = "terminal")))]
impl Interactive {
    pub fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("this build lacks the `window` and `terminal` features; use `cellwright run`")
    }
}
