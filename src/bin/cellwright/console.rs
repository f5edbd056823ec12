//! Standard output, standard error and the log. None of them may panic when a pipe closes.

use anyhow::Context;
use cellwright::{Grid, Simulation, Soup, Warning};
use std::fmt::Display;
use std::io::{self, Write};

/// Prints a result.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints progress, a warning or an error.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// The flags that make this soup again.
pub fn soup_flags(soup: &Soup, simulation: &Simulation) -> String {
    let grid = simulation.grid();
    let flags = [
        grid.size().map(|size| format!("--size {size} --edges {}", grid.edges())),
        Some(format!("--rule {}", simulation.rule().clone().with_grid(Grid::PLANE))),
        soup.patch().map(|patch| format!("--soup {patch}")),
        soup.density().map(|density| format!("--density {density}")),
        soup.cells().map(|cells| format!("--cells {cells}")),
        Some(format!("--seed {}", soup.seed())),
    ];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn dropped_cells_warning(simulation: &Simulation) -> Option<String> {
    let (dropped, size) = (simulation.dropped_cells(), simulation.grid().size()?);
    (dropped > 0).then(|| {
        format!("warning: the {size} board leaves out {dropped} of the live cells; raise --size")
    })
}

/// The libraries' logs stay silent unless `RUST_LOG` asks for them.
pub fn start_logging() {
    let logger =
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).build();
    log::set_max_level(logger.filter().max(log::LevelFilter::Error));
    #[cfg(feature = "window")]
    let logger = crate::app::window::DialogWatcher(logger);
    log::set_boxed_logger(Box::new(logger)).ok();
}
