//! What belongs to a board besides its cells: its name and comments, their script, and its file.

use super::history::{Link, Moment};
use super::script::Script;
use crate::format::plain_text;
use crate::pattern::Description;
use crate::{Pattern, Rect};
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

/// What people have written about a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl About {
    pub fn of(pattern: &Pattern) -> Self {
        let Description { name, author, comments, .. } = pattern.description.clone();
        Self { name, author, comments }
    }

    /// Takes what a person has typed, in the form in which a file will give it back.
    pub fn typed(name: &str, author: &str, comments: &str) -> Self {
        let line = |text: &str| plain_text(text).trim_end().to_owned();
        let [name, author] =
            [name, author].map(|text| Some(line(text.trim())).filter(|text| !text.is_empty()));
        Self { name, author, comments: comments.trim_end().lines().map(line).collect() }
    }

    pub(super) fn write_to(&self, description: &mut Description) {
        Self {
            name: description.name,
            author: description.author,
            comments: description.comments,
        } = self.clone();
    }
}

/// The file that a board came from, or was last saved to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BoardFile {
    /// It came from an archive or the built-in patterns, so it has a name and no path.
    Named(String),
    Opened(PathBuf),
    /// Another save may go there without asking.
    Saved(PathBuf),
}

impl BoardFile {
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Named(_) => None,
            Self::Opened(path) | Self::Saved(path) => Some(path),
        }
    }

    /// The file's name, which is safe to show.
    pub fn name(&self) -> String {
        match self {
            Self::Named(name) => plain_text(name),
            Self::Opened(path) | Self::Saved(path) => {
                plain_text(&path.file_name().unwrap_or_default().to_string_lossy())
            }
        }
    }
}

/// What the board's file holds.
#[derive(Default)]
struct Stored {
    file: Option<BoardFile>,
    about: Arc<About>,
    last_drawing: Option<Rc<Link>>,
    generation: u128,
    /// The board is a copy of drawing that was never saved, so no file holds any of it.
    is_missing: bool,
}

#[derive(Clone, Default)]
pub struct Document {
    pub about: Arc<About>,
    pub script: Arc<Script>,
    /// Where the pattern's outline lay when it was opened. The script's positions count from there.
    pub outline: Option<Rect>,
    /// All steps of undo on one board share this, since undo does not change what is on the disk.
    stored: Rc<RefCell<Stored>>,
}

impl Document {
    pub fn opened(about: About, outline: Option<Rect>, file: Option<BoardFile>) -> Self {
        let document = Self { outline, ..Self::default() }.described(about);
        document.stored.replace(Stored {
            file,
            about: document.about.clone(),
            ..Stored::default()
        });
        document
    }

    pub fn described(&self, about: About) -> Self {
        Self {
            script: Script::in_comments(&about.comments).into(),
            about: about.into(),
            ..self.clone()
        }
    }

    pub fn file(&self) -> Option<BoardFile> {
        self.stored.borrow().file.clone()
    }

    pub fn note_saved(&self, path: PathBuf, moment: &Moment) {
        let (file, last_drawing) = (Some(BoardFile::Saved(path)), moment.last_drawing().cloned());
        self.stored.replace(Stored {
            file,
            about: self.about.clone(),
            last_drawing,
            generation: moment.generation,
            is_missing: false,
        });
    }

    pub fn note_never_saved(&self) {
        self.stored.borrow_mut().is_missing = true;
    }

    pub fn saved_generation(&self) -> u128 {
        self.stored.borrow().generation
    }

    /// Whether `moment` has drawing, or this document has words, that the file lacks.
    pub fn is_unsaved_at(&self, moment: &Moment) -> bool {
        let stored = self.stored.borrow();
        let is_stored = |link| stored.last_drawing.as_ref().is_some_and(|it| Rc::ptr_eq(it, link));
        stored.is_missing
            || moment.last_drawing().is_some_and(|link| !is_stored(link))
            || self.about != stored.about
    }
}
