//! Suggesting a file's name, and reading one that a person types.

use super::{BoardFile, Command, Status};
use crate::Grid;
use crate::view::has_extension;
use std::path::{Path, PathBuf};

/// This many cells make about 20 MB of RLE.
const MAX_CELLS_FOR_RLE: u128 = 10_000_000;

pub const SAVED_EXTENSIONS: [&str; 8] = ["rle", "cells", "lif", "mc", "cwb", "csv", "json", "gz"];

/// Returns the format that suits a board. On an infinite grid, only a macrocell file can hold the
/// vast patterns that HashLife makes.
pub fn usual_extension(population: u128, grid: Grid) -> &'static str {
    match grid.size() {
        _ if population <= MAX_CELLS_FOR_RLE => "rle",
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

impl Status {
    /// Returns the command for Ctrl+S, unless the person must be asked for a name first.
    pub fn save_again(&self) -> Option<Command> {
        self.may_save_again.then_some(Command::SaveAgain)
    }

    /// Suggests where to save: under the board's own name, in a format that can be written.
    pub fn name_to_save(&self) -> PathBuf {
        let extension = usual_extension(self.population, self.rule.grid());
        // The question is about a drawing that must not replace what the file holds.
        if let Some(BoardFile::Saved(path)) = &self.file
            && !self.may_save_again
        {
            return unused_name(path.parent().unwrap_or(path), extension);
        }
        let is_writable =
            |path: &&PathBuf| SAVED_EXTENSIONS.iter().any(|it| has_extension(path, it));
        let own = self.file.as_ref().and_then(BoardFile::path).filter(is_writable).cloned();
        own.unwrap_or_else(|| self.name_with(extension))
    }

    /// Returns the board's own name with another extension, or a numbered name if it has none.
    pub fn name_with(&self, extension: &str) -> PathBuf {
        let Some(file) = &self.file else { return unused_name(Path::new(""), extension) };
        let path = file.path().cloned().unwrap_or_else(|| file.name().into());
        if has_extension(&path, "gz") { path.with_extension("") } else { path }
            .with_extension(extension)
    }
}

/// A path that is being typed, where there is no file dialog.
pub struct PathPrompt {
    /// The name that was suggested, if the file is to be written.
    suggestion: Option<PathBuf>,
    pub text: String,
    /// Enter has been pressed once on the name of a file that exists.
    pub has_warned: bool,
}

impl PathPrompt {
    /// With a suggestion it asks for a file to write, and otherwise for one to read.
    pub fn new(suggestion: Option<PathBuf>) -> Self {
        let text = suggestion.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        Self { suggestion, text, has_warned: false }
    }

    pub fn is_for_writing(&self) -> bool {
        self.suggestion.is_some()
    }

    /// Handles Enter. It returns nothing for an empty path, or the first time that a file would be
    /// replaced. `~` is the home folder.
    pub fn submit(&mut self) -> Option<PathBuf> {
        let text = self.text.trim();
        let home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = home.unwrap_or_else(|| text.into());
        let path = self.suggestion.iter().fold(path, |path, like| completed(path, like));
        self.has_warned = self.is_for_writing() && path.exists() && !self.has_warned;
        (!self.has_warned && !text.is_empty()).then_some(path)
    }
}

/// Gives a path the extension of the suggested one, if it has none.
pub fn completed(path: PathBuf, suggestion: &Path) -> PathBuf {
    let extension = suggestion.extension().filter(|&it| it != "gz").unwrap_or("rle".as_ref());
    if path.extension().is_none() { path.with_extension(extension) } else { path }
}
