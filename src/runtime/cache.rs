//! Small records of what has been measured on this machine, kept between runs as JSON files.
//!
//! A record only saves work. One that is missing or damaged reads as its default, and one that cannot
//! be written lasts until the process ends.

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;
use std::sync::Mutex;

/// The records that this process has used, by their file names.
static LOADED: Mutex<BTreeMap<String, Box<dyn Any + Send>>> = Mutex::new(BTreeMap::new());

pub trait Record: Default + Clone + Serialize + DeserializeOwned + Send + 'static {
    /// The first word of the file's name, which no other type of record has.
    const NAME: &str;
}

/// The record that this version of the program keeps under `key`.
pub fn load<T: Record>(key: impl Hash) -> T {
    with_record(&file_name::<T>(key), |record: &mut T| record.clone())
}

pub fn update<T: Record>(key: impl Hash, change: impl FnOnce(&mut T)) {
    let name = file_name::<T>(key);
    with_record(&name, |record| {
        change(record);
        let Some(folder) = folder() else { return };
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(folder.join(&name), serde_json::to_vec(record)?));
        if let Err(error) = written {
            log::info!("cannot write to the cache in {}: {error}", folder.display());
        }
    });
}

/// A hash that is the same in every run of one build.
pub fn stable_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn file_name<T: Record>(key: impl Hash) -> String {
    format!("{}-{:016x}.json", T::NAME, stable_hash((env!("CARGO_PKG_VERSION"), key)))
}

fn with_record<T: Record, R>(name: &str, work: impl FnOnce(&mut T) -> R) -> R {
    let read = || serde_json::from_slice::<T>(&std::fs::read(folder()?.join(name)).ok()?).ok();
    let mut loaded = super::lock(&LOADED);
    let record = loaded.entry(name.into()).or_insert_with(|| Box::new(read().unwrap_or_default()));
    work(record.downcast_mut().expect("each type of record has file names of its own"))
}

fn folder() -> Option<PathBuf> {
    match std::env::var_os("CELLWRIGHT_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("cellwright")),
    }
}
