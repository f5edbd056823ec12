//! Naming a file for the user.

use std::path::{Path, PathBuf};

/// About 20 MB of RLE.
const MOST_CELLS_FOR_RLE: u128 = 10_000_000;

/// A numbered file that does not exist yet, in the format that suits the population.
pub fn unused_name(folder: &Path, population: u128) -> PathBuf {
    let extension = if population > MOST_CELLS_FOR_RLE { "cwb" } else { "rle" };
    let mut names =
        (1_u64..).map(|number| folder.join(format!("cellwright-{number:03}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
