//! What the window remembers between runs, in `settings.json` in the platform's config folder.

use super::source::LAST_BOARD_NAMES;
use super::{DrawingFolder, DrawingStore, KeptDrawing, Source, Speed};
use crate::format::{atomic, unwritable};
use crate::view::Look;
use crate::{Error, Result, Theme};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

const FILE_NAME: &str = "settings.json";
const VERSION: u32 = 1;
const MAX_RECENT_FILES: usize = 24;
const MILLISECONDS_IN_A_DAY: f64 = 86_400_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    light_theme: bool,
    /// It outweighs `light_theme`, if it is one that this release knows.
    theme: Option<String>,
    pub icons: bool,
    pub grid_lines: bool,
    pub trails: bool,
    pub colour_by_age: bool,
    pub overview: bool,
    pub plot: bool,
    /// The time between steps, unless it is the default.
    interval_ms: Option<f64>,
    /// The width and height in points.
    pub window_size: [u32; 2],
    /// The folders and zip archives that have been added to the browser.
    pub folders: Vec<PathBuf>,
    /// The latest comes first.
    pub recent_files: Vec<PathBuf>,
    /// The file that the last board belonged to.
    last_board_file: Option<PathBuf>,
    /// Whether the last board had drawing that no file holds. If that is not known, it counts as unsaved.
    last_board_is_unsaved: bool,
    /// Whatever a later release has written, which is written back as it was.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            light_theme: false,
            theme: None,
            icons: true,
            grid_lines: true,
            trails: false,
            colour_by_age: false,
            overview: true,
            plot: false,
            interval_ms: None,
            window_size: [1280, 800],
            folders: Vec::new(),
            recent_files: Vec::new(),
            last_board_file: None,
            last_board_is_unsaved: true,
            others: serde_json::Map::new(),
        }
    }
}

/// The folder for the settings, the drawings and the last board, unless the user has no home.
fn folder() -> Option<PathBuf> {
    match std::env::var_os("CELLWRIGHT_CONFIG").filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(
            etcetera::base_strategy::choose_native_strategy().ok()?.config_dir().join("cellwright"),
        ),
    }
}

/// The settings, together with the folder that keeps them.
#[derive(Default)]
pub struct Store {
    pub settings: Settings,
    /// Without a folder, nothing outlasts the program.
    pub folder: Option<PathBuf>,
    pub drawings: Option<Arc<dyn DrawingStore>>,
    /// A fault that the person has yet to hear of.
    pub fault: Option<Error>,
    has_failed_to_write: bool,
}

impl Store {
    pub fn of_this_user() -> Self {
        folder().map(Self::open).unwrap_or_default()
    }

    pub fn open(folder: PathBuf) -> Self {
        let loaded = Settings::load(&folder);
        let (settings, fault) = (loaded.clone().unwrap_or_default(), loaded.err());
        let drawings = Some(Arc::new(DrawingFolder(folder.join("drawings"))) as _);
        Self { settings, folder: Some(folder), drawings, fault, has_failed_to_write: false }
    }

    /// The latest comes first.
    pub fn kept_drawings(&self) -> Vec<KeptDrawing> {
        self.drawings.as_ref().map(KeptDrawing::all_in).unwrap_or_default()
    }

    /// Returns the later of the latest drawing and the board that was showing when a window last closed. It passes
    /// over the drawings in `on_the_board`.
    pub fn last_board(&self, on_the_board: &[KeptDrawing]) -> Option<Source> {
        let drawing = self.kept_drawings().into_iter().find(|kept| !on_the_board.contains(kept));
        let closed_on = LAST_BOARD_NAMES.iter().find_map(|name| {
            let path = self.folder.as_ref()?.join(name);
            let made_at = path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            let is_later = |kept: &KeptDrawing| kept.made_at.as_millis() >= made_at.as_millis();
            let file = self.settings.last_board_file.clone();
            let is_unsaved = self.settings.last_board_is_unsaved;
            let source = Source::LastBoard { path, file, is_unsaved };
            (!drawing.as_ref().is_some_and(is_later)).then_some(source)
        });
        closed_on.or(drawing.map(Source::Drawing))
    }

    /// Changes the settings, here and in the folder. Only the first failure to write is reported.
    pub fn change(&mut self, change: impl Fn(&mut Settings)) {
        change(&mut self.settings);
        if let Some(Err(error)) =
            self.folder.as_ref().map(|folder| Settings::update(folder, change))
            && !std::mem::replace(&mut self.has_failed_to_write, true)
        {
            self.fault = Some(error);
        }
    }
}

impl Settings {
    /// Reads the settings, or gives the defaults if there are none yet. A damaged file is renamed, and
    /// the error says so.
    fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let fault = match std::fs::read(&path).map(|bytes| Self::parse(&bytes)) {
            Ok(Ok(settings)) => return Ok(settings),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Ok(Err(fault)) => fault,
            Err(error) => error.to_string(),
        };
        let mut names =
            (1_u64..).map(|number| folder.join(format!("settings-damaged-{number}.json")));
        let aside = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        Err(Error::bad_input(match std::fs::rename(&path, &aside) {
            Ok(()) => format!(
                "the settings were damaged ({fault}), and are set aside as {}",
                aside.display()
            ),
            Err(_) => format!("{} cannot be read: {fault}", path.display()),
        }))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let settings: Self = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        match settings.interval_ms {
            Some(interval) if !(0.0..=MILLISECONDS_IN_A_DAY).contains(&interval) => {
                Err("interval_ms must be from 0 to 86400000".into())
            }
            _ => Ok(settings),
        }
    }

    /// Changes the stored settings. They are read again first, so that what another
    /// window has stored meanwhile is kept.
    fn update(folder: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let stored = Self::load(folder)?;
        let mut settings = stored.clone();
        change(&mut settings);
        if settings != stored {
            let path = folder.join(FILE_NAME);
            let written = std::fs::create_dir_all(folder).map_err(unwritable).and_then(|()| {
                atomic::replace(&path, |file| {
                    serde_json::to_writer_pretty(file, &settings).map_err(Error::output)
                })
            });
            written.map_err(|error| error.at(path.display()))?;
        }
        Ok(())
    }

    pub fn look(&self) -> Look {
        let plain = if self.light_theme { Theme::Light } else { Theme::Dark };
        let theme = self.theme.as_ref().and_then(|name| name.parse().ok()).unwrap_or(plain);
        let &Self { grid_lines: grid, trails, colour_by_age: ages, icons, .. } = self;
        Look { theme, grid, trails, ages, icons, ..Look::default() }
    }

    pub fn note_theme(&mut self, theme: Theme) {
        self.light_theme = theme.is_light();
        self.theme = (!matches!(theme, Theme::Dark | Theme::Light)).then(|| theme.to_string());
    }

    pub fn speed(&self) -> Speed {
        self.interval_ms
            .map_or_else(Speed::default, |it| Speed::every(Duration::from_secs_f64(it / 1000.0)))
    }

    pub fn note_speed(&mut self, speed: Speed) {
        self.interval_ms = Some(speed.interval().as_secs_f64() * 1000.0);
    }

    pub fn note_recent_file(&mut self, path: &Path) {
        put_first(&mut self.recent_files, path);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }

    pub fn note_folder(&mut self, path: &Path) {
        put_first(&mut self.folders, path);
    }

    pub fn note_last_board(&mut self, file: Option<&PathBuf>, is_unsaved: bool) {
        self.last_board_is_unsaved = is_unsaved;
        self.last_board_file = file.and_then(|path| storable(path));
    }
}

/// The absolute path, unless it is not Unicode, which JSON cannot hold.
fn storable(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
}

fn put_first(paths: &mut Vec<PathBuf>, path: &Path) {
    if let Some(path) = storable(path) {
        paths.retain(|other| *other != path);
        paths.insert(0, path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_with_a_byte_order_mark_and_keeps_what_it_does_not_know() {
        let folder = tempfile::tempdir().unwrap();
        let text = r#"{"version": 1, "light_theme": true, "grid_lines": false, "trails": true,
            "colour_by_age": true, "overview": false, "plot": true, "interval_ms": 200,
            "window_size": [700, 5], "folders": ["/f"], "recent_files": ["/a.rle"], "later": [1]}"#;
        std::fs::write(folder.path().join(FILE_NAME), format!("\u{feff}{text}")).unwrap();
        Settings::update(folder.path(), |settings| settings.note_recent_file("b.rle".as_ref()))
            .unwrap();
        let settings = Settings::load(folder.path()).unwrap();
        assert_eq!(
            settings.look(),
            Look { theme: Theme::Light, grid: false, trails: true, ages: true, ..Look::default() }
        );
        assert_eq!((settings.speed().to_string(), settings.window_size), ("5/s".into(), [700, 5]));
        assert_eq!(
            (settings.overview, settings.plot, settings.folders),
            (false, true, vec!["/f".into()])
        );
        assert_eq!(settings.recent_files, [std::path::absolute("b.rle").unwrap(), "/a.rle".into()]);
        assert_eq!(settings.others["later"][0], 1);
    }

    #[test]
    fn each_damaged_file_is_set_aside_whole() {
        let folder = tempfile::tempdir().unwrap();
        for (number, text) in (1..).zip(["", "{\"trails\": tr", "[1]", "{\"interval_ms\": -1}"]) {
            std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
            let aside = folder.path().join(format!("settings-damaged-{number}.json"));
            let note = Settings::load(folder.path()).unwrap_err().to_string();
            assert!(note.ends_with(&format!("set aside as {}", aside.display())), "{note}");
            assert_eq!(std::fs::read_to_string(aside).unwrap(), text);
            assert_eq!(Settings::load(folder.path()).unwrap(), Settings::default());
        }
    }

    #[test]
    fn every_preset_speed_comes_back_as_itself() {
        for speed in Speed::presets() {
            let mut settings = Settings::default();
            settings.note_speed(speed);
            assert_eq!(settings.speed(), speed);
        }
    }
}
