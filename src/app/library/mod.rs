//! Collections of patterns, for the browser: the built-in ones, kept drawings, recent files, folders and zip archives.

mod preview;

#[cfg(test)]
mod tests;

pub use preview::Preview;

use super::{KeptDrawing, Source};
use crate::error::simplify;
use crate::format::{plain_text, unreadable, zip};
use crate::view::has_extension;
use crate::{Pattern, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MAX_ITEMS: usize = 50_000;
/// Listing stops after this many files and folders, so that choosing a whole disk does no harm.
const MAX_ENTRIES: usize = 500_000;

#[derive(Clone, Debug)]
pub struct Item {
    pub source: Source,
    pub name: String,
    /// The subfolder that it is in, or for a built-in pattern its discoverer.
    pub detail: String,
    /// The [simplified](simplify) text that a search looks in.
    keywords: String,
}

impl Item {
    fn of_file(source: Source, path_in_collection: &str) -> Self {
        let path = plain_text(path_in_collection).replace('\\', "/");
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        Self { source, name: name.into(), detail: folder.into(), keywords: simplify(&path) }
    }
}

/// Returns each item that has all the words of `query`, once. Those whose names match best come first.
/// Letter case, spaces and punctuation do not matter.
pub fn search<'a>(items: impl Iterator<Item = &'a Item>, query: &str) -> Vec<&'a Item> {
    let (words, whole): (Vec<_>, _) =
        (query.split_whitespace().map(simplify).collect(), simplify(query));
    let has_the_words = |text: &str| words.iter().all(|word| text.contains(word));
    let mut listed = HashSet::new();
    let mut found: Vec<_> =
        items.filter(|item| has_the_words(&item.keywords) && listed.insert(&item.source)).collect();
    found.sort_by_cached_key(|item| {
        let name = simplify(item.name.split('.').next().unwrap_or_default());
        let is_its_key = matches!(item.source, Source::BuiltIn(key) if simplify(key) == whole);
        [name == whole || is_its_key, name.starts_with(&whole), has_the_words(&name)].map(|it| !it)
    });
    found
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub items: Vec<Item>,
    /// Whether a limit has left some patterns out.
    pub is_cut_short: bool,
}

pub fn built_in() -> Listing {
    let item = |key| {
        let pattern = Pattern::named(key).ok()?;
        let [name, detail] =
            [pattern.name()?, pattern.author().unwrap_or_default()].map(String::from);
        let keywords =
            simplify(&format!("{key}{name}{detail}{}", pattern.comments().collect::<String>()));
        Some(Item { source: Source::BuiltIn(key), name, detail, keywords })
    };
    Listing { items: Pattern::names().filter_map(item).collect(), is_cut_short: false }
}

pub fn of_drawings(drawings: Vec<KeptDrawing>) -> Listing {
    let item = |kept: KeptDrawing| Item {
        name: kept.age(),
        source: Source::Drawing(kept),
        detail: String::new(),
        keywords: simplify("my drawings"),
    };
    Listing { items: drawings.into_iter().map(item).collect(), is_cut_short: false }
}

pub fn of_files(paths: &[PathBuf]) -> Listing {
    let item = |path: &PathBuf| Item::of_file(Source::File(path.clone()), &path.to_string_lossy());
    Listing { items: paths.iter().map(item).collect(), is_cut_short: false }
}

/// Whether a path is something to browse, and not a pattern to open.
pub fn is_collection(path: &Path) -> bool {
    path.is_dir()
        || has_extension(path, "zip") && zip::patterns_in(path).is_ok_and(|names| names.len() > 1)
}

/// Lists the patterns in a zip archive, or in a folder with its subfolders and their archives.
pub fn list(root: &Path) -> Result<Listing> {
    let members = |archive: &Path, prefix: &str| -> Result<Vec<Item>> {
        let mut names = zip::patterns_in(archive)?;
        names.sort_by_key(|name| name.to_lowercase());
        let item = |name: String| {
            Item::of_file(Source::Member(archive.into(), name.clone()), &format!("{prefix}{name}"))
        };
        Ok(names.into_iter().take(MAX_ITEMS + 1).map(item).collect())
    };
    let is_folder = root.metadata().map_err(|error| unreadable(error).at(root.display()))?.is_dir();
    let mut listing = Listing::default();
    if is_folder {
        let is_hidden = |entry: &walkdir::DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let walk =
            walkdir::WalkDir::new(root).sort_by_key(|entry| entry.file_name().to_ascii_lowercase());
        for (count, entry) in
            walk.into_iter().filter_entry(|entry| !is_hidden(entry)).flatten().enumerate()
        {
            if count == MAX_ENTRIES || listing.items.len() > MAX_ITEMS {
                listing.is_cut_short = true;
                break;
            }
            let path = entry.path();
            let within = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
            if has_extension(path, "zip") && path.is_file() {
                listing.items.extend(members(path, &format!("{within}/")).unwrap_or_default());
            } else if zip::is_named_as_a_pattern(&within) && path.is_file() {
                listing.items.push(Item::of_file(Source::File(path.into()), &within));
            }
        }
    } else {
        listing.items = members(root, "").map_err(|error| error.at(root.display()))?;
    }
    listing.is_cut_short |= listing.items.len() > MAX_ITEMS;
    listing.items.truncate(MAX_ITEMS);
    Ok(listing)
}
