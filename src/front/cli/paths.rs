//! Making sure that a command's file is not overwritten by another of its files.

use crate::format::atomic::target_of;
use crate::{Error, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub fn check_distinct<const N: usize>(paths: [&Option<PathBuf>; N]) -> Result<()> {
    let paths: Vec<_> = paths.into_iter().flatten().collect();
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].iter().any(|other| are_one_file(other, path)) {
            return Err(has_two_purposes(path));
        }
    }
    Ok(())
}

/// Checks that no file is among `run-00000.png` and so on, which a recording named `run.png` writes.
pub fn check_distinct_from_frames<const N: usize>(
    recording: &Path,
    paths: [&Option<PathBuf>; N],
) -> Result<()> {
    let prefix = format!("{}-", recording.file_stem().unwrap_or_default().display());
    let is_frame = |name: &OsString| {
        let name = name.to_string_lossy();
        let number = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(".png"));
        number.is_some_and(|it| it.len() >= 5 && it.bytes().all(|byte| byte.is_ascii_digit()))
    };
    // A frame that exists may be a link to any file. One that does not can only clash by its name.
    let entries = recording.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let existing: Vec<_> = entries.map(|entry| entry.file_name()).filter(is_frame).collect();
    for path in paths.into_iter().flatten() {
        let own_name = target_of(path).file_name().map(OsString::from).filter(is_frame);
        let mut frames =
            existing.iter().chain(&own_name).map(|name| recording.with_file_name(name));
        if frames.any(|frame| are_one_file(&frame, path)) {
            return Err(has_two_purposes(path));
        }
    }
    Ok(())
}

fn are_one_file(one: &Path, other: &Path) -> bool {
    // A hard link, or a file that the shell has made standard input, shows only in its number.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let number = |path: &Path| {
            let path = if path == "-" { Path::new("/dev/stdin") } else { path };
            path.metadata().ok().map(|file| (file.dev(), file.ino()))
        };
        if number(one).is_some_and(|own| Some(own) == number(other)) {
            return true;
        }
    }
    target_of(one) == target_of(other)
}

fn has_two_purposes(path: &Path) -> Error {
    let path = path.display();
    Error::bad_input(format_args!("{path} is named for two purposes; give each its own file"))
}

/// The first of `a.mc`, `a-2.mc`, `a-3.mc` and so on that does not exist.
pub fn first_free(wanted: &Path) -> PathBuf {
    let (mut path, mut number) = (wanted.to_owned(), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        let mut name = wanted.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(wanted.extension().unwrap_or_default());
        path.set_file_name(name);
    }
    path
}
