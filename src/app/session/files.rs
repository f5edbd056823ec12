//! Opening patterns, and saving the board.

use super::Session;
use super::selection::middle_of;
use crate::app::document::Document;
use crate::app::file_names::{unused_name, usual_extension};
use crate::app::history::Origin;
use crate::app::jobs::{Cancellable, SAVING};
use crate::app::source::LAST_BOARD_NAMES;
use crate::app::{About, BoardFile, Source, Zoom};
use crate::format::Input;
use crate::format::unwritable;
use crate::space::COORDINATE_LIMIT;
use crate::{Cause, Error, Pattern, Point, Rect, Result, Warning};
use std::path::{Path, PathBuf};

/// Keeping a larger board would make the program slow to end.
const MOST_BYTES_IN_LAST_BOARD: u128 = 64 << 20;
/// A board with a side of up to this many cells is shown whole, however small its pattern.
const LARGEST_BOARD_TO_FIT: u64 = 256;

impl Session {
    pub(super) fn read(&self, source: &Source) -> Result<Pattern> {
        self.jobs.run("reading", Cancellable::OnRequest, || {
            let read = source.read_with(|file, length, search| {
                Input::searching(self.jobs.reading(file, length), None, search)?.into_pattern()
            });
            if self.jobs.report(1.0) { read } else { Err(Error::cancelled()) }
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
            if matches!(source, Source::LastBoard(..)) {
                session.set_paused(true);
            }
            if session.message.is_none() {
                session.say(format_args!("opened {source}"));
            }
            session.present(&origin, source.board_file(), Zoom::Fit)
        });
        Ok(())
    }

    /// Changes to a rule that was opened or pasted, and lets later patterns name it.
    pub(super) fn take_rule(&mut self, rule: crate::Rule) -> Result<()> {
        rule.keep_for_later_patterns();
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
        self.set_document(Document::opened(About::of(read), outline, file));
        self.fit(zoom)?;
        let script = &self.document.script;
        if let (Some(aim), Some(outline)) = (&mut self.aim, outline) {
            // A small pattern would be a speck on a large board.
            let side = |rect: Rect| rect.width.max(rect.height);
            let is_a_speck =
                |&live: &Rect| side(aim.cells) > LARGEST_BOARD_TO_FIT.max(4 * side(live));
            aim.cells = live.filter(is_a_speck).map_or(aim.cells, |live| live.grown(2));
            aim.zoom = script.zoom.map_or(aim.zoom, Zoom::PointsPerCell);
            let ([dx, dy], middle) =
                (script.offset.map(|it| it.unwrap_or(0.0) as i64), middle_of(outline));
            let [x, y] = [middle.x + dx, middle.y + dy]
                .map(|at| at.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT));
            let moves_the_camera = script.zoom.is_some() || script.offset != [None; 2];
            aim.centre = moves_the_camera.then_some(Point::new(x, y));
        }
        Ok(())
    }

    pub(super) fn set_document(&mut self, document: Document) {
        self.run.follow_script(&document.script);
        self.document = document;
        // On a new board, a brush that only erases would seem to be broken.
        self.brush.state = self.brush.state.max(1);
    }

    /// Like [`set_document`](Self::set_document), but the pace stays unless the script differs.
    pub(super) fn change_document(&mut self, document: Document) {
        if document.script != self.document.script {
            self.run.follow_script(&document.script);
        }
        self.document = document;
    }

    pub(super) fn describe(&mut self, about: About) {
        if about != *self.document.about {
            self.undoably(|session| session.change_document(session.document.described(about)));
        }
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        let replaces_own_file = self.document.file() == Some(BoardFile::Saved(path.clone()));
        let save = |session: &mut Self| session.repair_then(move |session| session.save_now(path));
        match self.unconfirmed {
            None => save(self),
            // The question is about the changes. A run that only tried them out must not replace them
            // with what they became.
            Some(_) if replaces_own_file => {
                let drawn_at =
                    self.furthest.last_drawing().map_or(0, |link| link.before.generation);
                let generation =
                    drawn_at.max(self.document.saved_generation()).min(self.furthest.generation);
                let target = self.furthest.back_at(generation);
                self.replay_undoably(target.clone(), move |session| {
                    if session.board.now == target {
                        save(session)
                    } else {
                        Err(Error::cancelled())
                    }
                })
            }
            Some(_) => self.go_to_drawing_then(save),
        }
    }

    fn save_now(&mut self, path: PathBuf) -> Result<()> {
        let warnings: String =
            self.write(&path)?.iter().map(|it| format!("; warning: {it}")).collect();
        let now = &self.board.now;
        let when = (now.generation > now.initial.generation)
            .then(|| format!(" at generation {}", now.generation));
        self.say(format_args!("saved {}{}{warnings}", path.display(), when.unwrap_or_default()));
        self.document.note_saved(path, &self.board.now);
        let is_safe = !self.has_unsaved_drawing();
        self.unconfirmed.take_if(|_| is_safe).map_or(Ok(()), |command| self.carry_out(command))
    }

    fn write(&mut self, path: &Path) -> Result<Vec<Warning>> {
        self.document.about.write_to(self.board.simulation.description_mut());
        self.jobs.run(SAVING, Cancellable::OnRequest, || self.board.simulation.save(path))
    }

    pub(super) fn save_numbered(&mut self, folder: &Path) -> Result<()> {
        let simulation = &mut self.board.simulation;
        let extension = usual_extension(simulation.population()?, simulation.grid());
        self.save(unused_name(folder, extension))
    }

    /// Replaces the last board. One that is too large to keep leaves none, so that an older board is
    /// never taken for it.
    pub(super) fn keep_as_last_board(&mut self, folder: &Path) -> Result<()> {
        let is_small = self.board.simulation.bytes_to_copy()? <= MOST_BYTES_IN_LAST_BOARD;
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
        Ok(())
    }
}
