//! Suggesting a file's name, and reading one that a person types.

use super::Command;
use crate::Grid;
use std::path::{Path, PathBuf};

/// This many cells make about 20 MB of RLE.
const MOST_CELLS_FOR_RLE: u128 = 10_000_000;

/// Returns the format that suits a board. On an infinite grid, only a macrocell file can hold the
/// vast patterns that HashLife makes.
pub fn usual_extension(population: u128, grid: Grid) -> &'static str {
    match grid.size() {
        _ if population <= MOST_CELLS_FOR_RLE => "rle",
        Some(_) => "cwb",
        None => "mc",
    }
}

/// Returns the first numbered file name that is not taken.
pub fn unused_name(folder: &Path, extension: &str) -> PathBuf {
    let mut names =
        (1_u64..).map(|number| folder.join(format!("cellwright-{number:03}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// A path that is being typed, where there is no file dialog.
pub struct PathPrompt {
    pub is_for_saving: bool,
    pub text: String,
    /// Enter has been pressed once on the name of a file that exists.
    pub has_warned: bool,
}

impl PathPrompt {
    pub fn new(is_for_saving: bool, extension: &str) -> Self {
        let suggestion =
            is_for_saving.then(|| unused_name(Path::new(""), extension).display().to_string());
        Self { is_for_saving, text: suggestion.unwrap_or_default(), has_warned: false }
    }

    /// Handles Enter. It returns no command for an empty path, or the first time that a save would
    /// replace a file.
    pub fn submit(&mut self) -> Option<Command> {
        let path = typed_path(&self.text, self.is_for_saving);
        self.has_warned = self.is_for_saving && path.exists() && !self.has_warned;
        let command = if self.is_for_saving { Command::Save(path) } else { Command::Open(path) };
        (!self.has_warned && !self.text.trim().is_empty()).then_some(command)
    }
}

/// Reads a typed path: `~` is the home folder, and a file to save gets `.rle` if it has no
/// extension.
fn typed_path(text: &str, is_for_saving: bool) -> PathBuf {
    let text = text.trim();
    let home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = home.unwrap_or_else(|| text.into());
    if is_for_saving && path.extension().is_none() { path.with_extension("rle") } else { path }
}
