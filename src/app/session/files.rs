//! Opening patterns, and saving the board.

use super::Session;
use super::continuation::Next;
use crate::app::document::Document;
use crate::app::drawings;
use crate::app::file_names::{unused_name, usual_extension};
use crate::app::history::{Moment, Origin};
use crate::app::jobs::{Cancellable, SAVING};
use crate::app::source::LAST_BOARD_NAMES;
use crate::app::{About, BoardFile, KeptDrawing, Source, Tone, Zoom};
use crate::format::Input;
use crate::format::unwritable;
use crate::runtime::IN_A_BROWSER;
use crate::view::script::{Script, ScriptTime};
use crate::{Cause, Error, Pattern, Rect, Result, Warning};
use std::path::{Path, PathBuf};

/// Keeping a larger board would make the program slow to end.
const MAX_BYTES_IN_LAST_BOARD: u128 = 64 << 20;
/// A board with a side of up to this many cells is shown whole, however small its pattern.
const LARGEST_BOARD_TO_FIT: u64 = 256;

impl Session {
    pub(super) fn read(&self, source: &Source) -> Result<Pattern> {
        self.jobs.run("reading", Cancellable::OnRequest, || {
            let read = source.read_with(&self.board.setup.context, |file, length, lookup| {
                Input::searching(self.jobs.reading(file, length), None, lookup)?.into_pattern()
            });
            self.jobs.as_progress().check().and(read)
        })
    }

    pub(super) fn open(&mut self, source: Source) -> Result<()> {
        let pattern = match self.read(&source) {
            Err(error) if error.caused_by() == Cause::RuleWithoutPattern => {
                return self.take_rule(source.read_rule()?);
            }
            pattern => pattern?,
        };
        self.defer(move |session| {
            let origin = Origin::Pattern(pattern.into());
            session.replace_board(origin.clone(), None)?;
            session.selection = None;
            if matches!(source, Source::LastBoard { .. }) {
                session.set_paused(true);
            }
            if session.message.is_none() {
                session.say(format_args!("opened {source}"));
            }
            let presented = session.present(&origin, source.board_file(), Zoom::Fit);
            if session.document.script.starts_running && !matches!(source, Source::LastBoard { .. })
            {
                session.set_paused(false);
            }
            match source {
                Source::Drawing(kept) => session.reopen_as_a_drawing(Some(kept)),
                Source::LastBoard { is_unsaved: true, .. } => session.reopen_as_a_drawing(None),
                _ => {}
            }
            presented
        });
        Ok(())
    }

    pub(super) fn reopen_as_a_drawing(&mut self, copy: Option<KeptDrawing>) {
        self.set_paused(true);
        self.document.note_reopened(&self.board.now, copy);
    }

    /// Changes to a rule that was opened or pasted, and lets later patterns name it.
    pub(super) fn take_rule(&mut self, rule: crate::Rule) -> Result<()> {
        if let Some(file) = rule.file() {
            self.board.setup.context.give_rule(file.name.clone(), file.to_string());
        }
        self.set_rule(rule)
    }

    /// Takes the document from the origin that the board has just been made from, and sets the view and
    /// the pace as its script asks.
    pub(super) fn present(
        &mut self,
        origin: &Origin,
        file: Option<BoardFile>,
        zoom: Zoom,
    ) -> Result<()> {
        let (Origin::Pattern(read), Origin::Pattern(placed)) =
            (origin, &self.board.now.initial.origin)
        else {
            return self.fit(zoom);
        };
        let both_bounds = read.bounds().zip(placed.bounds());
        let (dx, dy) = both_bounds.map_or((0, 0), |(from, to)| (to.x - from.x, to.y - from.y));
        let outline = read.outline().map(|outline| outline.moved(dx, dy));
        let live = placed.bounds();
        self.set_document(Document::opened(About::of(read), outline, file, &self.board.now));
        self.fit(zoom)?;
        if let Some(aim) = &mut self.aim {
            // A small pattern would be a speck on a large board.
            let side = |rect: Rect| rect.width.max(rect.height);
            let is_a_speck =
                |&live: &Rect| side(aim.cells) > LARGEST_BOARD_TO_FIT.max(4 * side(live));
            aim.cells = live.filter(is_a_speck).map_or(aim.cells, |live| live.grown(2));
            aim.yields_to_the_script = true;
        }
        let passed_over = self.document.script.passed_over.join(", ");
        if !passed_over.is_empty() && self.message.as_ref().is_none_or(|it| it.tone == Tone::Remark)
        {
            self.say(format_args!("these commands of its script are passed over: {passed_over}"));
        }
        Ok(())
    }

    pub(super) fn set_document(&mut self, document: Document) {
        self.take_script(&document.script);
        self.document = document;
        // On a new board, a brush that only erases would seem to be broken.
        self.brush.state = self.brush.state.max(1);
    }

    /// Like [`set_document`](Self::set_document), but the pace stays unless the script differs.
    pub(super) fn change_document(&mut self, document: Document) {
        if document.script != self.document.script {
            self.take_script(&document.script);
        }
        self.document = document;
    }

    fn take_script(&mut self, script: &Script) {
        let [before, now] =
            [&*self.document.script, script].map(|it| it.waypoint_at(ScriptTime::default()));
        if before.fits != now.fits {
            self.follows = now.fits;
        }
        self.run.follow_script(now);
    }

    pub(super) fn describe(&mut self, about: About) -> Result<()> {
        if about == *self.document.about {
            return Ok(());
        }
        let mut document = self.document.described(about);
        if document.outline.is_none() && *document.script != Script::default() {
            document.outline = self.board.simulation.bounds()?;
        }
        document.note_new_words(&self.board.now);
        self.undoably(|session| session.change_document(document));
        Ok(())
    }

    /// The moment of the drawing that the question is about, or that a rescue saves.
    fn unsaved_moment(&self) -> Option<Moment> {
        let unsaved = self.document.unsaved_drawings();
        drawings::current(&unsaved, &self.board.now).map(|drawing| drawing.moment.clone())
    }

    /// Goes to the unsaved drawing, and then does `save`. A run that only tried the drawing out must not be saved
    /// in its place.
    fn save_the_drawing(&mut self, save: impl Next) -> Result<()> {
        let drawn = self.unsaved_moment().unwrap_or_else(|| self.board.now.clone());
        self.replay_undoably(drawn.clone(), move |session| {
            if session.board.now == drawn { save(session) } else { Err(Error::cancelled()) }
        })
    }

    /// The file that was last saved to, unless the question is about a drawing that would replace a later generation.
    pub(super) fn file_to_save_again(&self) -> Option<PathBuf> {
        let Some(BoardFile::Saved(path)) = self.document.file() else { return None };
        let is_earlier = |drawn: Moment| drawn.generation < self.document.saved_generation();
        let would_lose =
            self.unconfirmed.is_some() && self.unsaved_moment().is_some_and(is_earlier);
        (!would_lose).then_some(path)
    }

    /// A front's status can be older than the board, so only the session knows which file is the board's.
    pub(super) fn save_again(&mut self) -> Result<()> {
        let has_no_file = || Error::bad_input("this board has no file yet; save again to name one");
        self.save(self.file_to_save_again().ok_or_else(has_no_file)?)
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        let save = move |session: &mut Self| session.save_now(path);
        if self.unconfirmed.is_some() {
            self.save_the_drawing(save)
        } else {
            self.repair_then(save)
        }
    }

    fn save_now(&mut self, path: PathBuf) -> Result<()> {
        let warnings: String =
            self.write(&path)?.iter().map(|it| format!("; warning: {it}")).collect();
        let now = &self.board.now;
        let when = (now.generation > now.initial.generation)
            .then(|| format!(" at generation {}", now.generation));
        self.say(format_args!("saved {}{}{warnings}", path.display(), when.unwrap_or_default()));
        // A browser does not say whether a download was cancelled.
        let is_sure = warnings.is_empty() && !IN_A_BROWSER;
        self.document.note_saved(path, &self.board.now, is_sure);
        if self.unconfirmed.is_none() {
            return Ok(());
        }
        // The board may have further drawings. The question stays open for any that has no copy.
        self.keep_drawings_now();
        if self.has_unkept_drawing() { Ok(()) } else { self.confirm() }
    }

    /// Saves the unsaved drawing to a new file in the current folder. Its copy in the store stays.
    pub(super) fn rescue(&mut self) -> Result<()> {
        if !self.has_unsaved_drawing() {
            return Ok(());
        }
        self.messenger.front_has_closed();
        self.unconfirmed = None;
        self.save_the_drawing(|session| {
            let path = session.numbered_name(&std::env::current_dir().unwrap_or_default())?;
            session.write(&path)?;
            session.say(format_args!("the unsaved drawing is in {}", path.display()));
            Ok(())
        })
    }

    fn write(&mut self, path: &Path) -> Result<Vec<Warning>> {
        self.document.write_about_to(&mut self.board.simulation)?;
        self.jobs.run(SAVING, Cancellable::OnRequest, || self.board.simulation.save(path))
    }

    pub(super) fn numbered_name(&mut self, folder: &Path) -> Result<PathBuf> {
        let simulation = &mut self.board.simulation;
        let extension = usual_extension(simulation.population()?, simulation.grid());
        Ok(unused_name(folder, extension))
    }

    /// Replaces the last board. One that is too large to keep leaves none, so that an older board is
    /// never taken for it.
    pub(super) fn keep_as_last_board(&mut self, folder: &Path) -> Result<()> {
        let is_small = self.board.simulation.bytes_to_copy()? <= MAX_BYTES_IN_LAST_BOARD;
        let kept =
            is_small.then(|| LAST_BOARD_NAMES[usize::from(self.rule().grid().size().is_none())]);
        if let Some(name) = kept {
            std::fs::create_dir_all(folder)
                .map_err(|error| unwritable(error).at(folder.display()))?;
            self.write(&folder.join(name))?;
        }
        for name in LAST_BOARD_NAMES.into_iter().filter(|&name| Some(name) != kept) {
            std::fs::remove_file(folder.join(name)).ok();
        }
        // The drawing counts as later than what the run has made of it, so it is what comes back.
        self.own_copies().first().map_or(Ok(()), |copy| copy.renew().map(drop))
    }
}
