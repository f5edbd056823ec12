//! What belongs to a board besides its cells: its name and comments, their script, its drawings and its file.

use super::drawings::{self, Drawing};
use super::history::Moment;
use super::{About, KeptDrawing};
use crate::format::plain_text;
use crate::format::script::moved_to_outline;
use crate::view::script::Script;
use crate::{Rect, Result, Simulation};
use std::cell::{RefCell, RefMut};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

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

/// What one of the board's files holds.
struct Save {
    path: Option<PathBuf>,
    moment: Moment,
    about: Arc<About>,
    /// Whether the file surely exists, and lacks nothing.
    is_sure: bool,
}

/// The latest attempt to keep a copy of one drawing.
pub struct Attempt {
    pub drawing: Drawing,
    pub has_succeeded: bool,
    /// After a failure, this is the copy of an earlier version, if there is one.
    pub copy: Option<KeptDrawing>,
}

/// What of a board exists outside the program.
#[derive(Default)]
struct Stored {
    file: Option<BoardFile>,
    /// The latest comes last.
    saves: Vec<Save>,
    attempts: Vec<Attempt>,
}

#[derive(Clone, Default)]
pub struct Document {
    pub about: Arc<About>,
    pub script: Arc<Script>,
    /// Where the pattern's outline lay when it was opened. The script's positions count from there.
    pub outline: Option<Rect>,
    /// The one that was edited last comes last.
    drawings: Vec<Drawing>,
    /// All steps of undo on one board share this, since undo does not change what is on the disk.
    stored: Rc<RefCell<Stored>>,
}

impl Document {
    pub fn opened(
        about: About,
        outline: Option<Rect>,
        file: Option<BoardFile>,
        start: &Moment,
    ) -> Self {
        let document = Self { outline, ..Self::default() }.described(about);
        let path = file.as_ref().and_then(BoardFile::path).cloned();
        let save =
            Save { path, moment: start.clone(), about: document.about.clone(), is_sure: true };
        document.stored.replace(Stored { file, saves: vec![save], attempts: Vec::new() });
        document
    }

    /// Makes the board that has just been opened an unsaved drawing, of which the store may have a copy.
    pub fn note_reopened(&mut self, start: &Moment, copy: Option<KeptDrawing>) {
        let mut drawing = Drawing::new(start.clone(), self.about.clone(), false);
        self.stored.borrow_mut().saves.clear();
        if let Some(kept) = &copy {
            (drawing.id, drawing.was_reopened) = (kept.id, true);
            self.attempts().push(Attempt { drawing: drawing.clone(), has_succeeded: true, copy });
        }
        self.drawings = vec![drawing];
    }

    pub fn described(&self, about: About) -> Self {
        Self {
            script: Script::in_comments(&about.comments).into(),
            about: about.into(),
            ..self.clone()
        }
    }

    /// Records an edit of the cells, which has led to `now`.
    pub fn note_edit(&mut self, now: &Moment, is_running: bool) {
        let edited = Drawing::new(now.clone(), self.about.clone(), is_running);
        let continued = self.drawings.iter().rposition(|drawing| drawing.is_continued_at(now));
        let drawing = match continued.map(|index| self.drawings.remove(index)) {
            Some(Drawing { id, was_reopened, is_part_of_a_run, .. }) => {
                let is_part_of_a_run = is_part_of_a_run && is_running;
                Drawing { id, was_reopened, is_part_of_a_run, ..edited }
            }
            None => edited,
        };
        self.drawings.push(drawing);
    }

    /// Records a change of the rule. It becomes part of an unsaved drawing, but makes none by itself.
    pub fn note_new_rule(&mut self, now: &Moment, is_running: bool) {
        if self.unsaved_drawings().iter().any(|drawing| drawing.is_continued_at(now)) {
            self.note_edit(now, is_running);
        }
    }

    /// Records that the board at `before` has become the first moment of a new timeline. An unsaved drawing that it
    /// shows goes with it.
    pub fn note_renumbering(&mut self, before: &Moment, start: &Moment) {
        let unsaved = self.unsaved_drawings();
        let shown =
            unsaved.iter().find(|drawing| drawing.is_shown_at(before)).map(|drawing| drawing.id);
        if !unsaved.is_empty() && shown.is_none() {
            self.drawings.push(Drawing::new(start.clone(), self.about.clone(), false));
        }
        for drawing in self.drawings.iter_mut().filter(|drawing| Some(drawing.id) == shown) {
            drawing.moment = start.clone();
        }
    }

    /// Records that a person has changed the name or the comments. On a board with no drawing they belong to the
    /// generation that its file has, and not to what a run has made of that.
    pub fn note_new_words(&mut self, now: &Moment) {
        let all: Vec<_> = self.drawings.iter().collect();
        let current = drawings::current(&all, now).map(|drawing| drawing.id);
        match self.drawings.iter_mut().find(|drawing| Some(drawing.id) == current) {
            Some(drawing) => drawing.about = self.about.clone(),
            None => {
                let moment = now.back_at(self.saved_generation().min(now.generation));
                self.drawings.push(Drawing::new(moment, self.about.clone(), true));
            }
        }
    }

    /// Records a save, which takes the place of whatever that file held.
    pub fn note_saved(&self, path: PathBuf, moment: &Moment, is_sure: bool) {
        let mut stored = self.stored.borrow_mut();
        stored.saves.retain(|save| save.path.as_ref() != Some(&path));
        let (moment, about) = (moment.clone(), self.about.clone());
        stored.saves.push(Save { path: Some(path.clone()), moment, about, is_sure });
        stored.file = Some(BoardFile::Saved(path));
    }

    pub fn file(&self) -> Option<BoardFile> {
        self.stored.borrow().file.clone()
    }

    pub fn saved_generation(&self) -> u128 {
        self.stored.borrow().saves.last().map_or(0, |save| save.moment.generation)
    }

    pub fn has_drawings(&self) -> bool {
        !self.drawings.is_empty()
    }

    pub fn unsaved_drawings(&self) -> Vec<&Drawing> {
        self.drawings_outside(|_| true)
    }

    /// The drawings that need a copy: the unsaved ones, and those whose file may lack something.
    pub fn drawings_to_keep(&self) -> Vec<&Drawing> {
        self.drawings_outside(|save| save.is_sure)
    }

    /// The drawings that none of the saves that count holds.
    fn drawings_outside(&self, counts: impl Fn(&Save) -> bool) -> Vec<&Drawing> {
        let stored = self.stored.borrow();
        let holds = |save: &Save, drawing: &Drawing| {
            let has_its_words = save.about == drawing.about || save.about == self.about;
            counts(save) && has_its_words && drawing.is_shown_at(&save.moment)
        };
        self.drawings.iter().filter(|it| !stored.saves.iter().any(|save| holds(save, it))).collect()
    }

    pub fn attempts(&self) -> RefMut<'_, Vec<Attempt>> {
        RefMut::map(self.stored.borrow_mut(), |stored| &mut stored.attempts)
    }

    /// The name and the comments for a file whose cells have this outline.
    pub fn about_within(&self, outline: Option<Rect>) -> About {
        let mut about = About::clone(&self.about);
        if let Some((from, to)) = self.outline.zip(outline) {
            about.comments = moved_to_outline(&about.comments, from, to);
        }
        about
    }

    /// Gives a board that is about to be saved its name and comments.
    pub fn write_about_to(&self, simulation: &mut Simulation) -> Result<()> {
        let has_a_script = *self.script != Script::default();
        let bounds = if has_a_script { simulation.bounds()? } else { None };
        self.about_within(bounds).write_to(simulation.description_mut());
        Ok(())
    }
}
