//! `cellwright` without a command: the window, or the same board in the terminal.

use super::board::BoardFlags;
use crate::front::numbers;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Interactive {
    /// Milliseconds between frames, each a generation at first; 0 is flat out [default: 60 frames a second]
    #[arg(long, value_name = "MS", value_parser = numbers::milliseconds, allow_negative_numbers = true)]
    interval: Option<Duration>,
    /// Start paused
    #[arg(long)]
    paused: bool,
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
        use crate::app::{AppConfig, Origin, Speed};
        use crate::simulation::Setup;
        use crate::{AdapterKind, Size};

        let origin = match self.board.source(None)? {
            Source::Soup(soup) => Origin::Soup(soup),
            Source::File(path) => Origin::Pattern(self.board.read_file(path)?.into()),
            Source::Pattern(pattern) => Origin::Pattern(pattern.into()),
        };
        self.show(&|gpu| {
            let default_size = match gpu.as_ref().map(|gpu| gpu.adapter().kind) {
                Some(AdapterKind::Discrete) => Size::new(16384, 10240),
                Some(AdapterKind::Software) | None => Size::new(2520, 1400),
                Some(_) => Size::new(8192, 5120),
            };
            let setup = Setup::new(self.board.machine.options());
            Ok(AppConfig {
                origin: origin.clone(),
                options: self.board.options(default_size?),
                setup: gpu.into_iter().fold(setup, Setup::gpu),
                speed: self.interval.map_or_else(Speed::default, Speed::every),
                paused: self.paused,
            })
        })
    }

    fn show(&self, make_config: &crate::front::worker::MakeConfig) -> anyhow::Result<()> {
        let adapter = self.board.machine.adapter.as_deref();
        #[cfg(feature = "window")]
        if !self.terminal {
            use std::io::IsTerminal;
            let shown = crate::window::run(adapter, make_config);
            let is_unavailable = shown.as_ref().is_err_and(crate::window::is_unavailable);
            if !(is_unavailable && cfg!(feature = "terminal") && std::io::stdout().is_terminal()) {
                return shown;
            }
        }
        #[cfg(feature = "terminal")]
        return crate::terminal::run(adapter, make_config);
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
