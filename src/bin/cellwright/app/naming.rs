//! Naming a file for the user.

use std::path::{Path, PathBuf};

/// About 20 MB of RLE.
const MOST_CELLS_FOR_RLE: u128 = 10_000_000;

/// A numbered file that does not exist yet, in the format that suits the population.
pub fn unused_name(folder: &Path, population: u128) -> PathBuf {
    unused_name_ending(folder, if population > MOST_CELLS_FOR_RLE { "cwb" } else { "rle" })
}

pub fn unused_name_ending(folder: &Path, extension: &str) -> PathBuf {
    let mut names =
        (1_u64..).map(|number| folder.join(format!("cellwright-{number:03}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// A path as typed: `~` is the home folder, and a file to save gets a missing extension.
pub fn typed_path(text: &str, is_for_saving: bool) -> PathBuf {
    let text = text.trim();
    let home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = home.unwrap_or_else(|| text.into());
    if is_for_saving && path.extension().is_none() { path.with_extension("rle") } else { path }
}
