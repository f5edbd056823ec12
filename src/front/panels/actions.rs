//! Carrying out what a key, a button or a menu has asked for.

use super::dialogs::{AboutForm, ColoursForm, Dialog, ExportForm, NewBoardForm, Purpose};
use super::entries::OpenEntry;
use super::{Panels, Request};
use crate::Theme;
use crate::app::keys::{Action, TabAction, Tool, WindowAction};
use crate::app::{
    Brush, Command, Entry, Export, PathPrompt, Source, Status, ViewController, library,
};
use std::path::PathBuf;

impl Panels {
    pub(super) fn send(&mut self, command: Command) {
        // An answer to the question lets the submitted command go ahead.
        if !matches!(command, Command::Discard | Command::Keep) {
            self.submitted = None;
        }
        self.requests.push(Request::Command(command));
    }

    pub(super) fn act(&mut self, action: Action, status: &Status, view: &mut ViewController) {
        self.shows_welcome = false;
        match action {
            Action::Command(command) => {
                if matches!(command, Command::PickState(_)) {
                    self.tool = Tool::Draw;
                }
                self.send(command);
            }
            Action::Pan(direction) => view.pan(direction),
            Action::Zoom(steps) => view.zoom(steps),
            Action::Escape if self.shows_keys => self.shows_keys = false,
            Action::Escape
                if !self.shows_progress
                    && status.held_paste.is_none()
                    && (self.notice.close(status) || self.details.close()) => {}
            Action::Escape => self.requests.push(Request::Escape),
            Action::AskToOpen => self.requests.push(Request::Dialog(Purpose::Open)),
            Action::Save if let Some(save) = status.save_again() => self.send(save),
            Action::Save | Action::AskToSave => {
                self.requests.push(Request::Dialog(Purpose::Save(status.name_to_save())))
            }
            Action::Ask(Entry::Generation) => self.footer.wants_focus = true,
            Action::Ask(entry) => self.entry = Some(OpenEntry::new(entry, status)),
            Action::ShowKeys => self.shows_keys ^= true,
            Action::Window(action) => self.act_on_window(action, status, view),
        }
    }

    fn act_on_window(&mut self, action: WindowAction, status: &Status, view: &ViewController) {
        use WindowAction::*;
        let flipped = !self.is_on(action).unwrap_or_default();
        if matches!(action, ToggleGrid | ToggleTrails | ToggleTheme | AskForColours) {
            self.overruled_script = Some(status.script.clone());
        }
        match action {
            AskForBoard => self.dialog = Some(Dialog::NewBoard(NewBoardForm::modelled_on(status))),
            AskToExport => {
                self.dialog =
                    Some(Dialog::Export(ExportForm::new(status, self.look_of(status)).into()))
            }
            ShowComments => self.dialog = Some(Dialog::About(AboutForm::new(&status.about))),
            BrowsePatterns => self.browser.open(&self.store, None),
            BrowseDrawings => self.browser.open_on_drawings(&self.store),
            ReopenLastBoard => {
                let absent = || Command::Say("no other board has been kept".into());
                self.send(
                    self.store.last_board(&status.own_copies).map_or_else(absent, Command::Open),
                );
            }
            UseTool(tool) => self.tool = tool,
            ChooseState(state) if u16::from(state) < status.rule.states() => {
                self.send(Command::SetBrush(Brush { state, ..status.brush }));
            }
            ChooseState(_) => {}
            Paste => self.requests.push(Request::Paste),
            PutDown => {
                let cell = view.camera.cell_at(self.pointer.last_on_board(&view.camera));
                self.send(if self.repeats_paste {
                    Command::Stamp(cell)
                } else {
                    Command::Place(cell)
                });
            }
            ToggleGrid => self.store.change(|settings| settings.grid_lines = flipped),
            ToggleTrails => self.store.change(|settings| settings.trails = flipped),
            ToggleAges => self.store.change(|settings| settings.colour_by_age = flipped),
            ToggleOverview => self.store.change(|settings| settings.overview = flipped),
            TogglePlot => self.store.change(|settings| settings.plot = flipped),
            ToggleIcons => self.store.change(|settings| settings.icons = flipped),
            ToggleTheme => self.choose_theme(if flipped { Theme::Light } else { Theme::Dark }),
            AskForColours => {
                self.dialog = Some(Dialog::Colours(ColoursForm::new(self.look().theme)))
            }
            Tabs(action) => self.requests.push(Request::Tabs(action)),
            ToggleFullScreen => self.requests.push(Request::ToggleFullScreen),
            Share => self.requests.push(Request::Share),
            Screenshot => self.requests.push(Request::Screenshot),
        }
    }

    pub(super) fn choose_theme(&mut self, theme: Theme) {
        self.forced_theme = None;
        self.store.change(|settings| settings.note_theme(theme));
    }

    /// Says whether what the action turns on is on, if it is such an action.
    pub(super) fn is_on(&self, action: WindowAction) -> Option<bool> {
        use WindowAction::*;
        let (look, settings) = (self.look(), &self.store.settings);
        Some(match action {
            ToggleGrid => look.grid,
            ToggleTrails => look.trails,
            ToggleAges => look.ages,
            ToggleIcons => look.icons,
            ToggleTheme => look.theme.is_light(),
            Tabs(TabAction::ToggleSplit) => self.tabs.beside.is_some(),
            Tabs(TabAction::ToggleTogether) => self.tabs.are_together,
            ToggleOverview => settings.overview,
            TogglePlot => settings.plot,
            UseTool(tool) => self.tool == tool,
            _ => return None,
        })
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn quit(&mut self) {
        self.close_dialogs();
        self.send(Command::Quit);
    }

    /// Closes whatever is about this board, which the front is going to leave. Comments that are being typed count as
    /// a change, so they are not lost.
    pub fn close_dialogs(&mut self) {
        (self.shows_welcome, self.entry, self.submitted) = (false, None, None);
        if let Some(Dialog::About(form)) = self.dialog.take() {
            self.send(Command::Describe(form.about()));
        }
    }

    /// Forgets what belongs to the board that was current, since another tab's now is.
    #[cfg(feature = "window")]
    pub fn leave_board(&mut self) {
        (self.map, self.details, self.footer) = Default::default();
        self.pointer.drop_the_drag();
    }

    /// Says whether a dropped file may be opened, and if not, tells the person. A dialog that is about this board must
    /// not come to act on another.
    pub fn accepts_a_file(&mut self, front_has_a_dialog: bool) -> bool {
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Path(_, Purpose::Open)));
        let accepts = self.dialog.is_none() && !front_has_a_dialog;
        if accepts {
            self.close_dialogs();
        } else {
            self.send(Command::Say("warning: close the dialog before opening a file".into()));
        }
        accepts
    }

    /// Lets the person type a path, where the desktop has no file dialogs.
    pub fn ask_for_path(&mut self, purpose: Purpose) {
        self.keyboard.end_wait_for_dialog(true);
        self.dialog = Some(Dialog::Path(PathPrompt::new(purpose.suggestion().cloned()), purpose));
    }

    pub fn close_file_dialog(&mut self, purpose: Purpose, path: Option<PathBuf>) {
        self.keyboard.end_wait_for_dialog(false);
        if let Some(path) = path {
            // If an export fails, its own dialog opens again.
            let submitted = self.submitted.take().filter(|_| matches!(purpose, Purpose::Export(_)));
            self.use_path(purpose, path);
            self.submitted = submitted;
        }
    }

    /// Closes the welcome, since the front has acted on the board by itself.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn close_welcome(&mut self) {
        self.shows_welcome = false;
    }

    /// Acts on a path that has been chosen or dropped. A folder or an archive of patterns is browsed.
    pub fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        self.shows_welcome = false;
        match purpose {
            Purpose::Save(_) => self.send(Command::Save(path)),
            Purpose::Export(export) => {
                self.send(Command::Export(Export { path, ..*export }.into()))
            }
            Purpose::Open if !library::is_collection(&path) => {
                self.send(Command::Open(Source::File(path)))
            }
            Purpose::AddFolder | Purpose::AddArchive if !path.exists() => {
                self.browser.is_open = false;
                self.send(Command::Say(format!("error: there is no {}", path.display())));
            }
            Purpose::Open | Purpose::AddFolder | Purpose::AddArchive => {
                self.store.change(|settings| settings.note_folder(&path));
                self.browser.open(&self.store, Some(&path));
            }
        }
    }
}
