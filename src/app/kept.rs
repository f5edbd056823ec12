//! The copies of unsaved drawings, which outlast the program however it ends.
//!
//! A copy is an ordinary pattern file named `ID-TIME.EXTENSION`: the drawing's id in 16 hexadecimal digits, and the
//! milliseconds from 1970 to when the copy was made. A copy never changes. An edit makes a new one, which replaces only
//! the copy that the same board made or opened. So two windows that edit one drawing both keep their work, with no lock.

use crate::format::{atomic, unreadable, unwritable};
use crate::{Error, Result};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use web_time::{Duration, SystemTime, UNIX_EPOCH};

/// A random number that stays with a drawing through all its edits, and from one visit to the next.
pub type DrawingId = u64;

/// Where a front keeps the copies: a folder, or the browser's storage.
pub trait DrawingStore: Send + Sync {
    fn names(&self) -> Vec<String>;

    fn read(&self, name: &str) -> Result<Vec<u8>>;

    /// Adds a copy, and removes the one named `replaced` only once that has succeeded.
    fn write(&self, name: &str, content: &[u8], replaced: Option<&str>) -> Result<()>;

    fn remove(&self, name: &str);
}

/// One copy in a store.
#[derive(Clone)]
pub struct KeptDrawing {
    store: Arc<dyn DrawingStore>,
    pub name: String,
    pub id: DrawingId,
    /// The time from 1970 to when the copy was made.
    pub made_at: Duration,
}

fn since_1970() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

impl KeptDrawing {
    /// Lists the copies, the latest first.
    pub fn all_in(store: &Arc<dyn DrawingStore>) -> Vec<Self> {
        let names = store.names().into_iter();
        let mut all: Vec<_> = names.filter_map(|name| Self::named(store, name)).collect();
        all.sort_by_key(|kept| std::cmp::Reverse(kept.made_at));
        all
    }

    /// Finds the copy of this name. If that has been replaced, it finds the latest of the same drawing.
    #[cfg(target_arch = "wasm32")]
    pub fn find(store: &Arc<dyn DrawingStore>, name: String) -> Option<Self> {
        let (wanted, all) = (Self::named(store, name)?, Self::all_in(store));
        if all.contains(&wanted) {
            return Some(wanted);
        }
        all.into_iter().find(|kept| kept.id == wanted.id)
    }

    fn named(store: &Arc<dyn DrawingStore>, name: String) -> Option<Self> {
        let (id, time) = name.split_once('.')?.0.split_once('-')?;
        let id = DrawingId::from_str_radix(id, 16).ok()?;
        let made_at = Duration::from_millis(time.parse().ok()?);
        Some(Self { store: store.clone(), name, id, made_at })
    }

    /// Adds a copy to the store, in place of an earlier one of the same drawing.
    pub fn write(
        store: &Arc<dyn DrawingStore>,
        id: DrawingId,
        (extension, content): (&str, &[u8]),
        replaced: Option<&Self>,
    ) -> Result<Self> {
        // The new name must differ from the old one and from another window's, even if the clock has stood or gone back.
        let in_the_store = Self::all_in(store);
        let of_this_drawing = in_the_store.iter().filter(|it| it.id == id).chain(replaced);
        let earliest = of_this_drawing.map(|it| it.made_at.as_millis() + 1).max().unwrap_or(0);
        let milliseconds = since_1970().as_millis().max(earliest) as u64;
        let name = format!("{id:016x}-{milliseconds}.{extension}");
        store.write(&name, content, replaced.map(|it| it.name.as_str()))?;
        Ok(Self { store: store.clone(), name, id, made_at: Duration::from_millis(milliseconds) })
    }

    /// Makes this the latest copy in its store.
    pub fn renew(&self) -> Result<Self> {
        let extension = self.name.split_once('.').map_or("", |(_, extension)| extension);
        Self::write(&self.store, self.id, (extension, &self.read()?), Some(self))
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.store.read(&self.name)
    }

    /// Whether it is still there. Another window may have replaced or deleted it.
    pub fn exists(&self) -> bool {
        self.store.names().contains(&self.name)
    }

    pub fn remove(&self) {
        self.store.remove(&self.name);
    }

    /// Says how long ago it was made, such as `5 minutes ago`.
    pub fn age(&self) -> String {
        let (count, unit) = match since_1970().saturating_sub(self.made_at).as_secs() / 60 {
            0 => return "Just now".into(),
            minutes @ ..60 => (minutes, "minute"),
            minutes @ ..1440 => (minutes / 60, "hour"),
            minutes => (minutes / 1440, "day"),
        };
        format!("{count} {unit}{} ago", if count == 1 { "" } else { "s" })
    }
}

impl PartialEq for KeptDrawing {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for KeptDrawing {}

impl Hash for KeptDrawing {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl fmt::Debug for KeptDrawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// The window's store, which has a file for each copy.
pub struct DrawingFolder(pub PathBuf);

impl DrawingStore for DrawingFolder {
    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        std::fs::read(self.0.join(name)).map_err(unreadable)
    }

    fn write(&self, name: &str, content: &[u8], replaced: Option<&str>) -> Result<()> {
        let located = |error: Error| error.at(self.0.display());
        std::fs::create_dir_all(&self.0).map_err(unwritable).map_err(located)?;
        atomic::replace(&self.0.join(name), |file| file.write_all(content).map_err(unwritable))
            .map_err(located)?;
        if let Some(replaced) = replaced {
            self.remove(replaced);
        }
        Ok(())
    }

    fn remove(&self, name: &str) {
        // A copy that stays does no harm, and the list still shows it.
        std::fs::remove_file(self.0.join(name)).ok();
    }
}

#[test]
fn two_edits_of_one_copy_get_their_own_names_though_the_clock_has_gone_back() {
    let folder = tempfile::tempdir().unwrap();
    let store: Arc<dyn DrawingStore> = Arc::new(DrawingFolder(folder.path().into()));
    let of_the_future = KeptDrawing::named(&store, "7-99999999999999.mc".into());
    let copies = [b"a", b"b"].map(|content| {
        KeptDrawing::write(&store, 7, ("mc", content), of_the_future.as_ref()).unwrap()
    });
    assert_eq!(copies.map(|copy| copy.read().unwrap()), [b"a", b"b"]);
}
