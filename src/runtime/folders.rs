//! Where patterns and rule files are installed. A web page has no such folders.

use etcetera::BaseStrategy;
use std::path::PathBuf;

/// The folder for the user's own rule files, which need not exist.
pub fn own_rules() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("cellwright").join("rules"))
}

/// The rule files that Golly has saved for the user, and those that came with it.
pub fn golly_rules() -> Vec<PathBuf> {
    let home = std::env::home_dir().into_iter();
    let saved = home
        .flat_map(|home| [".golly", "Library/Application Support/Golly"].map(|it| home.join(it)));
    let saved =
        saved.chain(std::env::var_os("APPDATA").map(|data| PathBuf::from(data).join("Golly")));
    saved
        .map(|data| data.join("Rules"))
        .filter(|path| path.is_dir())
        .chain(of_golly("Rules"))
        .collect()
}

/// Finds a folder of an installed Golly, such as `Patterns`.
pub fn of_golly(name: &str) -> Option<PathBuf> {
    let fixed = ["/usr/local/share", "/usr/share", "/opt", "/Applications"].map(PathBuf::from);
    let home = std::env::home_dir()
        .into_iter()
        .flat_map(|home| [home.join("Applications"), home.join(".local/share"), home]);
    let programs = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(std::env::var_os);
    of_golly_in(name, home.chain(fixed).chain(programs.map(PathBuf::from)))
}

/// Golly is installed or unpacked as a folder such as `golly` or `Golly-4.3-win`. Of several in one
/// place, the last by name is taken to be the newest.
pub fn of_golly_in(name: &str, places: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    places.into_iter().find_map(|place| {
        let is_golly = |entry: &std::fs::DirEntry| {
            entry.file_name().to_ascii_lowercase().as_encoded_bytes().starts_with(b"golly")
        };
        let installs = place.read_dir().ok()?.flatten().filter(is_golly);
        installs.map(|entry| entry.path().join(name)).filter(|path| path.is_dir()).max()
    })
}
