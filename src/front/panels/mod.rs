//! Everything that egui draws over the board, and what the keys and the pointer do. The window
//! and the web page share it, and it knows neither: it reads a [`Status`], moves the camera, and leaves [`Request`]s.
//!
//! The *toolbar* above the board has the menus and steers the run, and the *footer* below it has the
//! timeline. *Cards* float over the board: the tools, the overview map, messages and their details, and the *edit bar*,
//! which acts on the selection or the held paste. A *dialog* takes all input until it is closed.

mod actions;
mod browser;
mod details;
mod dialogs;
mod edit_bar;
mod entries;
mod footer;
mod help;
mod icons;
mod keyboard;
mod menus;
mod notice;
mod overlay;
mod overview;
mod plot;
mod pointer;
mod style;
mod tabs;
mod toolbar;
mod tools;
mod touch;
mod welcome;
mod widgets;

#[cfg(test)]
mod tests;

pub use dialogs::Purpose;
#[cfg(feature = "window")]
pub use tabs::TabRow;
#[cfg(target_arch = "wasm32")]
pub use widgets::note_touch_screen;

use crate::Theme;
use crate::app::keys::{Action, TabAction, Tool};
use crate::app::settings::Store;
use crate::app::{Command, JobProgress, Layout, Overview, Speed, Status, View, ViewController};
use crate::view::Look;
use crate::view::script::Script;
use dialogs::Dialog;
use egui::{Align2, CentralPanel, Context, Event, Panel, Rect, Ui};
use std::path::PathBuf;
use std::sync::Arc;
use web_time::Instant;

/// Something that the panels cannot do themselves, and leave to their front.
#[derive(Debug)]
pub enum Request {
    Command(Command),
    Escape,
    Paste,
    Dialog(Purpose),
    ToggleFullScreen,
    Screenshot,
    Share,
    #[cfg_attr(not(feature = "window"), allow(dead_code, reason = "a page has no tabs"))]
    Tabs(TabAction),
}

/// The actions that buttons and menus have asked for in this frame, in order.
#[derive(Default)]
struct Actions(Vec<Action>);

impl Actions {
    fn command(&mut self, command: Command) {
        self.0.push(Action::Command(command));
    }
}

enum Submitted {
    Dialog(Dialog),
    Entry(entries::OpenEntry),
}

#[derive(Default)]
pub struct Panels {
    pub store: Store,
    pub tabs: tabs::TabRow,
    /// Where the latest frame has put the board that is beside the current one.
    pub layout_beside: Option<Layout>,
    /// What draws the board, where the footer should say so.
    pub graphics: Option<&'static str>,
    /// The theme that a flag gave, until the person changes it.
    forced_theme: Option<Theme>,
    overruled_script: Option<Arc<Script>>,
    /// The speed and the file that were last put into the settings.
    remembered: (Option<Speed>, Option<PathBuf>),
    tool: Tool,
    /// Whether a paste is still held after it has been put down.
    repeats_paste: bool,
    keyboard: keyboard::Keyboard,
    pointer: pointer::Pointer,
    touch: touch::Touch,
    entry: Option<entries::OpenEntry>,
    footer: footer::Footer,
    notice: notice::Notice,
    details: details::DetailsCard,
    map: overview::Map,
    browser: browser::Browser,
    dialog: Option<Dialog>,
    /// What was last confirmed, and when. It opens again if the board refuses its value.
    submitted: Option<(Submitted, Instant)>,
    shows_welcome: bool,
    /// What the store had at the start, for the welcome to offer.
    has_last_board: bool,
    has_drawings: bool,
    shows_progress: bool,
    shows_keys: bool,
    shows_palette: bool,
    requests: Vec<Request>,
}

impl Panels {
    pub fn new(store: Store, forced_theme: Option<Theme>, shows_welcome: bool) -> Self {
        let has_last_board = store.last_board(&[]).is_some();
        let has_drawings = !store.kept_drawings().is_empty();
        Self { store, forced_theme, shows_welcome, has_last_board, has_drawings, ..Self::default() }
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// How a board is drawn. Its script has a say, until the person changes the look.
    pub fn look_of(&self, status: &Status) -> Look {
        let is_overruled =
            self.overruled_script.as_ref().is_some_and(|it| Arc::ptr_eq(it, &status.script));
        if is_overruled {
            self.look()
        } else {
            status.script.look_at(status.script_time, self.look())
        }
    }

    /// The look that the person has chosen.
    pub fn look(&self) -> Look {
        let look = self.store.settings.look();
        let theme = match &self.dialog {
            Some(Dialog::Colours(form)) => form.theme,
            _ => self.forced_theme.unwrap_or(look.theme),
        };
        Look { theme, ..look }
    }

    pub fn set_overview(&mut self, overview: Option<Overview>) {
        self.map.set(overview);
    }

    pub fn set_preview(&mut self, preview: Overview) {
        if let Some(Dialog::Export(form)) = &mut self.dialog {
            form.set_preview(preview);
        }
    }

    /// What the board should take pictures of.
    pub fn wanted_view(&self, status: &Status, view: &ViewController) -> View {
        let has_states_to_name = status.rule.states() > 2 && view.camera.pixels_per_cell() >= 1.0;
        View {
            viewport: view.own_columns().viewport(),
            has_overview: self.store.settings.overview,
            pointed: self.pointer.cell(&view.camera).filter(|_| has_states_to_name),
            preview: match &self.dialog {
                Some(Dialog::Export(form)) => form.wanted_preview(),
                _ => None,
            },
        }
    }

    fn reopen_if_refused(&mut self, status: &Status) {
        match self.submitted.take_if(|(_, at)| status.refused_at > Some(*at)) {
            Some((Submitted::Dialog(dialog), _)) => self.dialog = Some(dialog),
            Some((Submitted::Entry(entry), _)) => self.entry = Some(entry),
            None => {}
        }
    }

    pub fn forget_textures(&mut self) {
        (self.browser, self.map) = Default::default();
        self.details.forget_textures();
    }

    /// Draws one frame of the panels, and handles its input. There is no status until the first
    /// board has been made.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: Option<&Status>,
        progress: Option<JobProgress>,
        view: &mut ViewController,
    ) {
        let context = ui.ctx().clone();
        style::apply(ui, self.look().theme);
        let Some(status) = status else {
            CentralPanel::default()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.label("Making the board…")));
            return;
        };
        self.reopen_if_refused(status);
        let (had_prompt, mut actions) = (self.has_prompt(status), Actions::default());
        let board_has_keys = self.keyboard.claim_for_board(&context, had_prompt);

        let progress = progress.or(status.run_progress);
        self.shows_progress = progress.is_some();
        // A tap that closes a menu does so in the bars, and must not then reach the board.
        let was_covered = had_prompt || egui::Popup::is_any_open(&context);
        let area = self.show_bars(ui, status, progress, view, &mut actions);
        self.handle_events(ui, area, board_has_keys, was_covered, status, view);
        overlay::paint(
            &ui.painter_at(area),
            status,
            &self.pointer,
            self.tool,
            self.look().theme,
            view,
        );
        self.show_cards(&context, area, status, view, &mut actions);
        self.show_dialog(&context, status, view, &mut actions);
        for action in actions.0 {
            self.act(action, status, view);
            context.request_repaint();
        }
        if had_prompt && !self.has_prompt(status) {
            // The closed prompt's field would keep the next key, and its backdrop the next click.
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
        }
        self.keyboard.note_focus(&context);
        self.remember(status);
    }

    fn has_prompt(&self, status: &Status) -> bool {
        status.question.is_some()
            || self.dialog.is_some()
            || self.entry.is_some()
            || self.browser.is_open
    }

    /// Shows the bars above and below the board, and returns the area that they leave for it.
    fn show_bars(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        progress: Option<JobProgress>,
        view: &mut ViewController,
        actions: &mut Actions,
    ) -> Rect {
        let (whole, frame) = (ui.max_rect(), style::bar(ui.style()));
        Panel::top("toolbar").frame(frame).show(ui, |ui| self.toolbar(ui, status, actions));
        if self.tabs.names.len() > 1 {
            let tabs = Panel::top("tabs")
                .frame(frame.inner_margin(egui::Margin::symmetric(10, 2)))
                .resizable(false);
            tabs.exact_size(style::BUTTON + 5.0).show(ui, |ui| self.tabs.show(ui, actions));
        }
        let place = footer::Place {
            cell: self.pointer.cell(&view.camera),
            pixels_per_cell: view.camera.pixels_per_cell(),
            graphics: self.graphics,
        };
        Panel::bottom("footer")
            .frame(frame)
            .show(ui, |ui| self.footer.show(ui, status, progress, place, actions));
        if self.store.settings.plot {
            let height = (whole.height() / 4.0).clamp(84.0, 170.0).round();
            Panel::bottom("plot")
                .frame(frame)
                .resizable(false)
                .exact_size(height)
                .show(ui, |ui| plot::show(ui, status, actions));
        }
        let (area, beside) = self.tabs.split(ui, ui.available_rect_before_wrap(), actions);
        let scale = ui.pixels_per_point();
        let pixels = |points: f32| (points * scale).round() as u32;
        let layout_of = |area: Rect| {
            let (before, after) = (area.min - whole.min, whole.max - area.max);
            Layout {
                screen: [whole.width(), whole.height()].map(pixels),
                covered: [before.x, before.y, after.x, after.y].map(pixels),
                side_margin: pixels(tools::WIDTH),
                pixels_per_point: scale.into(),
            }
        };
        view.lay_out(layout_of(area), status.rule.tiling());
        view.follow_script(status);
        self.layout_beside = beside.map(layout_of);
        area
    }

    /// Handles the events one at a time, so that a key that picks a tool counts for the click that
    /// follows it.
    fn handle_events(
        &mut self,
        ui: &Ui,
        area: Rect,
        board_has_keys: bool,
        was_covered: bool,
        status: &Status,
        view: &mut ViewController,
    ) {
        let is_covered =
            was_covered || self.has_prompt(status) || egui::Popup::is_any_open(ui.ctx());
        let on_board = |at| {
            !is_covered
                && area.contains(at)
                && ui.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        let mut events =
            ui.input(|input| self.touch.as_mouse_events(&input.events, is_covered)).into_iter();
        while let Some(event) = events.next() {
            // The click that puts the welcome away must not draw.
            let tool = if self.shows_welcome { Tool::Pan } else { self.tool };
            let left_button =
                pointer::LeftButton { tool, repeats_paste: self.repeats_paste, status };
            let commands = self.pointer.handle(
                &event,
                left_button,
                ui.pixels_per_point(),
                on_board,
                &mut view.camera,
            );
            let is_an_action = matches!(
                event,
                Event::PointerButton { .. } | Event::MouseWheel { .. } | Event::Zoom(_)
            );
            self.shows_welcome &= !(is_an_action && self.pointer.cell(&view.camera).is_some());
            let key = self
                .keyboard
                .action_for(&event, status.held_paste.is_some())
                .filter(|_| board_has_keys);
            let requests_before = self.requests.len();
            let opens_a_field = key.as_ref().is_some_and(keyboard::opens_a_field);
            for action in commands.into_iter().map(Action::Command).chain(key) {
                self.act(action, status, view);
                ui.request_repaint();
            }
            let awaits_a_dialog = board_has_keys
                && self.requests[requests_before..]
                    .iter()
                    .any(|it| matches!(it, Request::Dialog(_)));
            if opens_a_field || awaits_a_dialog {
                self.keyboard.keep_for_the_field(ui.ctx(), events.by_ref(), awaits_a_dialog);
            }
        }
        let scrolled = self.pointer.scroll_past_the_edge(ui, area, &mut view.camera);
        self.requests.extend(scrolled.map(Request::Command));
        if let Some(cursor) = self.pointer.cursor(self.tool, status, &view.camera) {
            ui.set_cursor_icon(cursor);
        }
    }

    fn show_cards(
        &mut self,
        context: &Context,
        area: Rect,
        status: &Status,
        view: &mut ViewController,
        actions: &mut Actions,
    ) {
        self.tools(context, area, status, actions);
        if self.store.settings.overview {
            self.shows_welcome &=
                !self.map.show(context, area, self.look().theme, &status.rule, view);
        }
        let middle = area.shrink2([tools::WIDTH, 0.0].into());
        let bar = self.edit_bar(context, middle, status, actions);
        let top = bar.map_or(middle.top(), |bar| bar.bottom());
        self.details.show(context, area.with_min_x(middle.left()).with_min_y(top), status);
        self.notice.show(context, middle.with_min_y(top), status);
        if self.shows_welcome {
            widgets::card(context, "welcome", area, Align2::CENTER_CENTER, |ui| {
                self.welcome(ui, actions)
            });
        }
        self.shows_keys = self.shows_keys && help::show(context);
    }

    /// Keeps the settings up to date with the speed and the file.
    fn remember(&mut self, status: &Status) {
        let now = (status.chosen_speed, status.file.as_ref().and_then(|file| file.path()).cloned());
        let (speed, file) = std::mem::replace(&mut self.remembered, now.clone());
        if let Some(speed) = now.0.filter(|_| now.0 != speed) {
            self.store.change(|settings| settings.note_speed(speed));
        }
        if let Some(file) = now.1.as_ref().filter(|_| now.1 != file) {
            self.store.change(|settings| settings.note_recent_file(file));
        }
        let warning =
            self.store.fault.take().map(|fault| Command::Say(format!("warning: {fault}")));
        self.requests.extend(warning.map(Request::Command));
    }
}
