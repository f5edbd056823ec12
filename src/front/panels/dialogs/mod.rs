//! The dialogs, each of which has a title, some fields, and a default button that Enter presses.

mod about;
mod colours;
mod export;
mod new_board;
mod path;

pub use about::AboutForm;
pub use colours::ColoursForm;
pub use export::ExportForm;
pub use new_board::NewBoardForm;
pub use path::Purpose;

use super::icons::Icon;
use super::widgets::{self, Emphasis, GAP};
use super::{Actions, Panels, Request, Submitted, style};
use crate::app::keys::Action;
use crate::app::{Command, PathPrompt, Status, ViewController};
use egui::{
    Align, Button, Context, Frame, Id, Key, Layout, Modal, RichText, ScrollArea, Style, Ui,
};

/// The room between a dialog's edge and its contents.
pub const MARGIN: f32 = 18.0;
/// The height of a dialog's title and buttons.
const FIXED_HEIGHT: f32 = 90.0;

pub enum Dialog {
    NewBoard(NewBoardForm),
    About(AboutForm),
    Colours(ColoursForm),
    Export(Box<ExportForm>),
    Path(PathPrompt, Purpose),
}

/// How a dialog stands after a frame.
enum Outcome<T> {
    Open,
    Cancelled,
    Confirmed(T),
}

impl<T> Outcome<T> {
    /// Changes a confirmed value. If that gives none, the dialog stays open.
    fn and_then<U>(self, change: impl FnOnce(T) -> Option<U>) -> Outcome<U> {
        match self {
            Self::Open => Outcome::Open,
            Self::Cancelled => Outcome::Cancelled,
            Self::Confirmed(value) => change(value).map_or(Outcome::Open, Outcome::Confirmed),
        }
    }

    /// Acts on a confirmed value.
    fn map<U>(self, act: impl FnOnce(T) -> U) -> Outcome<U> {
        self.and_then(|value| Some(act(value)))
    }
}

impl Panels {
    pub(super) fn show_dialog(
        &mut self,
        context: &Context,
        status: &Status,
        view: &ViewController,
        actions: &mut Actions,
    ) {
        let Some(mut dialog) = self.dialog.take() else {
            if status.question.is_some() {
                unsaved_drawing(context, status, actions);
            } else if self.browser.is_open {
                let theme = self.look().theme;
                let purpose =
                    self.browser.show(context, theme, &status.context, &mut self.store, actions);
                self.requests.extend(purpose.map(Request::Dialog));
            }
            return;
        };
        let outcome = match &mut dialog {
            Dialog::NewBoard(form) => {
                form.show(context).map(|spec| self.send(Command::NewBoard(spec)))
            }
            Dialog::About(form) => {
                form.show(context).map(|about| self.send(Command::Describe(about)))
            }
            Dialog::Colours(form) => form.show(context).map(|theme| self.choose_theme(theme)),
            Dialog::Export(form) => form
                .show(context, status, view)
                .map(|export| self.requests.push(Request::Dialog(Purpose::Export(export.into())))),
            Dialog::Path(prompt, purpose) => path::show(context, prompt, purpose)
                .map(|path| self.use_path(purpose.clone(), path)),
        };
        match outcome {
            Outcome::Open => self.dialog = Some(dialog),
            Outcome::Cancelled => {}
            Outcome::Confirmed(()) => {
                self.submitted = Some((Submitted::Dialog(dialog), web_time::Instant::now()))
            }
        }
    }
}

pub fn frame(style: &Style) -> Frame {
    style::card(style).corner_radius(12).inner_margin(MARGIN)
}

/// Shows a title with a button that closes, and says whether that was clicked.
pub fn title(ui: &mut Ui, title: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.heading(title);
        let close =
            |ui: &mut Ui| widgets::icon_button(ui, Icon::Close, "Close", Emphasis::Plain).clicked();
        ui.with_layout(Layout::right_to_left(Align::Center), close).inner
    });
    row.inner
}

/// Shows a dialog of up to this width. `contents` may return a value, and the result is `None` once the
/// dialog has been closed without one.
pub fn modal<T>(
    context: &Context,
    name: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> T,
) -> Option<T> {
    let shown =
        Modal::new(Id::unique(name)).frame(frame(&context.global_style())).show(context, |ui| {
            ui.set_width(width.min(room(context).x));
            (title(ui, name), contents(ui))
        });
    // A stray click beside a dialog must not discard what has been typed, so only Esc closes it.
    let is_escaped = shown.is_top_modal
        && context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
    let (is_closed, value) = shown.inner;
    (!is_closed && !is_escaped).then_some(value)
}

/// The most room that a dialog's contents can have.
pub fn room(context: &Context) -> egui::Vec2 {
    context.content_rect().shrink(GAP + MARGIN + 1.0).size()
}

/// Shows a dialog whose `fields` give a value, or say what is wrong with them.
fn form<T>(
    context: &Context,
    name: &str,
    width: f32,
    verb: &str,
    fields: impl FnOnce(&mut Ui) -> Result<T, String>,
) -> Outcome<T> {
    let outcome = modal(context, name, width, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        let height = room(context).y - FIXED_HEIGHT;
        let scrolled = ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .show(ui, |ui| fields(ui).inspect_err(|fault| widgets::fault(ui, fault)));
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        match (buttons(ui, &[verb, "Cancel"], scrolled.inner.is_ok()), scrolled.inner) {
            (Some(1), _) => Outcome::Cancelled,
            (clicked, Ok(value)) if clicked.is_some() || is_entered => Outcome::Confirmed(value),
            _ => Outcome::Open,
        }
    });
    outcome.unwrap_or(Outcome::Cancelled)
}

/// Shows a dialog's buttons from right to left, of which the first is the default. Returns the index of
/// the one that was clicked.
fn buttons(ui: &mut Ui, names: &[&str], has_default: bool) -> Option<usize> {
    ui.add_space(4.0);
    let share_of_the_row = ui.available_width() / names.len() as f32 - ui.spacing().item_spacing.x;
    let (colours, size) = (style::colours(ui.style()), [share_of_the_row.min(88.0), 30.0].into());
    let row = |ui: &mut Ui| {
        let mut is_clicked = |index: usize| {
            let text = RichText::new(names[index]);
            let button = match index {
                0 => Button::new((
                    egui::Atom::grow(),
                    text.color(colours.on_accent),
                    egui::Atom::grow(),
                ))
                .fill(colours.accent),
                _ => Button::new((egui::Atom::grow(), text, egui::Atom::grow())),
            };
            ui.add_enabled(index > 0 || has_default, button.min_size(size))
                .accessible_name(names[index])
                .clicked()
        };
        (0..names.len()).filter(|&index| is_clicked(index)).max()
    };
    ui.allocate_ui_with_layout(
        [ui.available_width(), 30.0].into(),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}

/// Lays out named fields in two columns.
fn rows(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new("fields")
        .num_columns(2)
        .min_col_width(64.0)
        .max_col_width(ui.available_width() - 78.0)
        .spacing([14.0, 8.0])
        .show(ui, rows);
}

fn row<R>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui, Id) -> R) -> R {
    let label = ui.label(RichText::new(name).weak());
    let inner = contents(ui, label.id);
    ui.end_row();
    inner
}

fn text_row(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> egui::Response {
    row(ui, name, |ui, label| ui.add(widgets::text_field(text, hint)).labelled_by(label))
}

/// Gives a dialog's first field the keyboard while nothing else has it.
fn focus_first(field: &egui::Response, selected: usize) {
    let is_idle =
        !field.ctx.input(|input| input.pointer.any_down() || input.key_pressed(Key::Escape));
    if is_idle
        && widgets::has_keys(&field.ctx)
        && field.ctx.memory(|memory| memory.focused().is_none())
    {
        widgets::focus(field, selected);
    }
}

fn unsaved_drawing(context: &Context, status: &Status, actions: &mut Actions) {
    let mut answers = vec![
        ("Save", Key::S, Action::Save),
        ("Cancel", Key::C, Action::Command(Command::Dismiss)),
        ("Discard", Key::D, Action::Command(Command::Discard)),
    ];
    let mut hint = "Enter or S saves, D discards, and Esc cancels.";
    if !status.has_unkept_drawing {
        answers.insert(1, ("Keep", Key::K, Action::Command(Command::Keep)));
        hint = "Enter or S saves a file, K keeps it in My drawings, D discards, and Esc cancels.";
    }
    let shown = modal(context, "Save your changes?", 380.0, |ui| {
        ui.label("This board has a drawing that no file holds.");
        if widgets::has_keys(context) {
            ui.label(RichText::new(hint).small().weak());
        }
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        let pressed = answers.iter().position(|&(_, key, _)| is_pressed(key));
        let pressed = pressed.or(is_pressed(Key::Enter).then_some(0));
        let names: Vec<_> = answers.iter().map(|&(name, ..)| name).collect();
        buttons(ui, &names, true).or(pressed)
    });
    match shown {
        Some(None) => {}
        Some(Some(index)) => actions.0.push(answers.swap_remove(index).2),
        None => actions.command(Command::Dismiss),
    }
}
