//! Making sure that one of a command's files does not overwrite another.

use cellwright::{Error, Result};
use std::path::{Path, PathBuf};

pub fn check_distinct<const N: usize>(paths: [&Option<PathBuf>; N]) -> Result<()> {
    let paths: Vec<_> = paths.into_iter().flatten().collect();
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].iter().any(|other| resolved(other) == resolved(path)) {
            return Err(Error::bad_input(format_args!(
                "{} is named for two purposes; give each its own file",
                path.display()
            )));
        }
    }
    Ok(())
}

fn resolved(path: &Path) -> PathBuf {
    let in_its_folder = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.into())
}
