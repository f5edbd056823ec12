//! `cellwright` without a command: the window.

use super::board::Board;
use super::numbers;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Interactive {
    /// Milliseconds between generations; 0 is flat out [default: 60 generations a second]
    #[arg(long, value_name = "MS", value_parser = numbers::milliseconds, allow_negative_numbers = true)]
    interval: Option<Duration>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    board: Board,
}

impl Interactive {
    #[cfg(feature = "window")]
    pub fn execute(self) -> anyhow::Result<()> {
        use super::board::Source;
        use crate::app::{Beginning, Origin, Speed, window};
        use cellwright::{AdapterKind, Pattern, Size};

        let origin = match self.board.source()? {
            Source::Soup(soup) => Origin::Soup(soup),
            Source::File(path) => Origin::Pattern(Pattern::open(path)?.into()),
            Source::Pattern(pattern) => Origin::Pattern(pattern.into()),
        };
        window::run(self.board.adapter.clone(), move |gpu| {
            let default_size = match gpu.adapter().kind {
                AdapterKind::Discrete => Size::new(16384, 10240),
                AdapterKind::Software => Size::new(2520, 1560),
                _ => Size::new(8192, 5120),
            };
            let options = self.board.options(default_size?).gpu(gpu.clone());
            let speed = self.interval.map_or_else(Speed::default, Speed::every);
            let engine_options = self.board.engine_options().gpu(gpu);
            Ok(Beginning {
                origin,
                options,
                engine_options,
                speed,
                paused: self.paused,
                echoes: true,
            })
        })
    }

    #[cfg(not(feature = "window"))]
    pub fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("this build lacks the `window` feature; use `cellwright run`")
    }
}
