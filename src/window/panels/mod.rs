//! Everything that egui draws over the board, and what the keys and the pointer do. It knows no
//! window: it reads a [`Status`], moves the camera, and leaves [`Request`]s.

mod board;
mod browser;
mod footer;
mod keyboard;
mod new_board;
mod notes;
mod plot;
mod prompts;
mod rule_field;
mod toolbar;

#[cfg(test)]
mod tests;

use super::dialogs::Dialog;
use crate::Theme;
use crate::app::keys::{Action, WindowAction};
use crate::app::{Brush, Command, PathPrompt, Progress, Status, ViewController};
use crate::view::Look;
use egui::{CentralPanel, Panel, Ui};

/// Something that the panels cannot do themselves, and leave to the window.
#[derive(Debug)]
pub enum Request {
    Command(Command),
    Escape,
    Paste,
    Dialog(Dialog),
    ToggleFullScreen,
    Screenshot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Draw,
    Select,
}

/// The actions that buttons and menus have asked for in this frame, in order.
#[derive(Default)]
struct Actions(Vec<Action>);

impl Actions {
    fn command(&mut self, command: Command) {
        self.0.push(Action::Command(command));
    }
}

#[derive(Default)]
pub struct Panels {
    pub look: Look,
    tool: Tool,
    brush: Brush,
    keyboard: keyboard::Keyboard,
    pointer: board::Pointer,
    rule_field: rule_field::RuleField,
    footer: footer::Footer,
    browser: browser::Browser,
    new_board: Option<new_board::Form>,
    path: Option<PathPrompt>,
    shows_plot: bool,
    shows_keys: bool,
    shows_comments: bool,
    requests: Vec<Request>,
}

impl Panels {
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn ask_for_path(&mut self, dialog: Dialog, extension: &str) {
        self.path = Some(PathPrompt::new(dialog == Dialog::Save, extension));
    }

    pub fn forget_textures(&mut self) {
        self.browser = browser::Browser::default();
    }

    /// Draws one frame of the panels, and handles its input. There is no status until the first
    /// board has been made.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: Option<&Status>,
        progress: Option<Progress>,
        view: &mut ViewController,
    ) {
        let context = ui.ctx().clone();
        context.set_theme(if self.look.theme == Theme::Dark {
            egui::Theme::Dark
        } else {
            egui::Theme::Light
        });
        // By default, the light theme's text fields would be white on nearly white.
        context.style_mut_of(egui::Theme::Light, |style| {
            style.visuals.text_edit_bg_color = Some(egui::Color32::from_gray(234))
        });
        let (whole, mut actions) = (ui.max_rect(), Actions::default());
        let Some(status) = status else {
            CentralPanel::default()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.label("Making the board…")));
            return;
        };
        let has_prompt = self.has_prompt(status);
        let board_has_keys = self.keyboard.claim_for_board(&context, has_prompt);

        Panel::top("toolbar").show(ui, |ui| self.toolbar(ui, status, &mut actions));
        let (cell, progress) = (self.pointer.cell(&view.camera), progress.or(status.run_progress));
        Panel::bottom("footer")
            .show(ui, |ui| self.footer.show(ui, status, progress, cell, &mut actions));
        if self.shows_plot {
            Panel::bottom("plot").exact_size(plot::HEIGHT).show(ui, |ui| plot::show(ui, status));
        }
        let (area, scale) = (ui.available_rect_before_wrap(), context.pixels_per_point());
        let pixels = |points: f32| (points * scale).round() as u32;
        let covered = [area.top() - whole.top(), whole.bottom() - area.bottom()].map(pixels);
        view.resize([whole.width(), whole.height()].map(pixels), covered);

        // Events are handled one at a time, so that a key that picks a tool counts for the click
        // that follows it.
        for event in ui.input(|input| input.events.clone()) {
            let left_button = board::LeftButton {
                tool: self.tool,
                brush: self.brush,
                is_pasting: status.pending_paste.is_some(),
            };
            let on_board = |at| {
                !has_prompt
                    && area.contains(at)
                    && context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
            };
            let command =
                self.pointer.handle(&event, left_button, scale, on_board, &mut view.camera);
            let key = self.keyboard.action_for(&event).filter(|_| board_has_keys);
            for action in command.map(Action::Command).into_iter().chain(key) {
                self.act(action, status, view);
            }
        }
        self.pointer.overlay(
            &ui.painter_at(area),
            status,
            (self.tool == Tool::Draw).then_some(self.brush),
            &view.camera,
        );
        self.windows(&context, area, status, &mut actions);
        actions.0.into_iter().for_each(|action| self.act(action, status, view));
        if has_prompt && !self.has_prompt(status) {
            // The closed prompt's field would keep the next key, and its backdrop the next click.
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
        }
        self.keyboard.note_focus(&context);
    }

    fn has_prompt(&self, status: &Status) -> bool {
        status.question.is_some() || self.new_board.is_some() || self.path.is_some()
    }

    fn windows(
        &mut self,
        context: &egui::Context,
        area: egui::Rect,
        status: &Status,
        actions: &mut Actions,
    ) {
        self.browser.show(context, area, actions);
        notes::keys(context, area, &mut self.shows_keys);
        notes::comments(context, area, status, &mut self.shows_comments);
        self.new_board.take_if(|form| !form.show(context, actions));
        if self.path.is_some() {
            self.path.take_if(|prompt| !prompt.show(context, actions));
        } else if status.question.is_some() {
            prompts::unsaved_drawing(context, actions);
        }
    }

    fn act(&mut self, action: Action, status: &Status, view: &mut ViewController) {
        match action {
            Action::Command(command) => self.requests.push(Request::Command(command)),
            Action::Pan(direction) => view.pan(direction),
            Action::Zoom(steps) => view.zoom(steps),
            Action::Escape if self.shows_keys || self.shows_comments || self.browser.is_open => {
                (self.shows_keys, self.shows_comments, self.browser.is_open) =
                    (false, false, false);
            }
            Action::Escape => self.requests.push(Request::Escape),
            Action::AskToOpen => self.requests.push(Request::Dialog(Dialog::Open)),
            Action::AskToSave => self.requests.push(Request::Dialog(Dialog::Save)),
            Action::ShowKeys => self.shows_keys ^= true,
            Action::Window(action) => self.act_on_window(action, status),
        }
    }

    fn act_on_window(&mut self, action: WindowAction, status: &Status) {
        use WindowAction::*;
        match action {
            AskForBoard => self.new_board = Some(new_board::Form::modelled_on(status)),
            BrowsePatterns => self.browser.is_open ^= true,
            ShowComments => self.shows_comments ^= true,
            DrawTool => self.tool = Tool::Draw,
            SelectTool => self.tool = Tool::Select,
            ToggleGrid => self.look.grid ^= true,
            ToggleTrails => self.look.trails ^= true,
            TogglePlot => self.shows_plot ^= true,
            ToggleTheme if self.look.theme == Theme::Dark => self.look.theme = Theme::Light,
            ToggleTheme => self.look.theme = Theme::Dark,
            Paste => self.requests.push(Request::Paste),
            ToggleFullScreen => self.requests.push(Request::ToggleFullScreen),
            Screenshot => self.requests.push(Request::Screenshot),
        }
    }
}

/// Writes a number with commas, such as `1,234,567`.
fn grouped(number: u128) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// Makes an egui window that stays within the board's area, however small that is.
fn window_over(title: &str, area: egui::Rect) -> egui::Window<'_> {
    egui::Window::new(title)
        .collapsible(false)
        .constrain_to(area)
        .max_size(area.size() - egui::vec2(32.0, 64.0))
}
