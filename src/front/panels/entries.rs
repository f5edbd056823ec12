//! The toolbar's buttons for the interval, the step size and the rule. Each opens a field for any value,
//! with the usual ones listed below it.

use super::icons::Icon;
use super::menus::tick;
use super::widgets::{self, text_field};
use super::{Actions, Panels};
use crate::app::{Command, Entry, Speed, Status, describe_stride};
use crate::{Grid, Rule};
use egui::{Button, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};

const STRIDES: [u128; 12] = [1, 2, 4, 8, 30, 60, 1000, 1 << 16, 1 << 20, 1 << 24, 1 << 32, 1 << 48];
const RULES: [&str; 15] = [
    "Life",
    "LifeHistory",
    "HighLife",
    "Day & Night",
    "Seeds",
    "Life without Death",
    "Maze",
    "Diamoeba",
    "tlife",
    "Just Friends",
    "B2/S34H",
    "Brian's Brain",
    "Star Wars",
    "Bosco",
    "WireWorld",
];

pub struct OpenEntry {
    pub entry: Entry,
    text: String,
    error: Option<String>,
}

/// A usual value.
struct Preset {
    name: String,
    detail: String,
    is_current: bool,
    command: Command,
}

fn without_grid(rule: &Rule) -> Rule {
    rule.clone().with_grid(Grid::PLANE)
}

fn name_of(rule: &Rule) -> Option<&'static str> {
    rule.common_name().or((rule.tiling() == crate::rule::Tiling::Hexagonal).then_some("Hexagonal"))
}

fn milliseconds(speed: Speed) -> String {
    format!("{} ms", (speed.interval().as_secs_f64() * 1e5).round() / 100.0)
}

fn presets(entry: Entry, status: &Status) -> Vec<Preset> {
    let of_speed = |speed: Speed| Preset {
        name: speed.to_string(),
        detail: milliseconds(speed),
        is_current: speed == status.speed,
        command: Command::SetSpeed(speed),
    };
    let of_stride = |stride| Preset {
        name: describe_stride(stride),
        detail: String::new(),
        is_current: stride == status.stride,
        command: Command::SetStride(stride),
    };
    let of_rule = |rule: Rule| Preset {
        name: name_of(&rule).unwrap_or_default().into(),
        detail: Some(rule.to_string())
            .filter(|it| it.len() < 16 && it.contains('/'))
            .unwrap_or_default(),
        is_current: without_grid(&rule) == without_grid(&status.rule),
        command: Command::SetRule(rule),
    };
    match entry {
        Entry::Interval => Speed::presets().into_iter().rev().map(of_speed).collect(),
        Entry::Stride => STRIDES.map(of_stride).into(),
        Entry::Rule => RULES.iter().flat_map(|name| name.parse()).map(of_rule).collect(),
        Entry::Generation => Vec::new(),
    }
}

impl OpenEntry {
    pub fn new(entry: Entry, status: &Status) -> Self {
        let text = match entry {
            Entry::Interval => milliseconds(status.speed),
            Entry::Stride => status.stride.to_string(),
            Entry::Rule => without_grid(&status.rule).to_string(),
            Entry::Generation => status.generation.to_string(),
        };
        Self { entry, text, error: None }
    }

    /// Shows the field and the list, and returns the command once a value has been given.
    fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        ui.set_width(if self.entry == Entry::Rule { 290.0 } else { 220.0 });
        let label = ui.label(self.entry.name());
        let field = ui.add(text_field(&mut self.text, "")).labelled_by(label.id);
        let mut command = None;
        if widgets::is_entered(&field) {
            let read = self.entry.read(&self.text, &status.context);
            (command, self.error) = (read.clone().ok(), read.err());
        }
        if !field.has_focus() && command.is_none() && widgets::has_keys(ui.ctx()) {
            widgets::focus(&field, self.text.chars().count());
        }
        self.error.take_if(|_| field.changed());
        match &self.error {
            Some(error) => widgets::fault(ui, error),
            None => {
                _ = ui.label(
                    RichText::new(format!("Type any, such as {}", self.entry.examples()))
                        .small()
                        .weak(),
                )
            }
        }
        let height = ui.ctx().content_rect().height() - ui.min_rect().height() - 76.0;
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().item_spacing.y = 0.0;
            for preset in presets(self.entry, status) {
                let button = Button::new((tick(preset.is_current), preset.name))
                    .shortcut_text(preset.detail);
                if ui.add(button.min_size([ui.available_width() - 6.0, 0.0].into())).clicked() {
                    command = Some(preset.command);
                }
            }
        });
        command
    }
}

impl Panels {
    pub(super) fn entry_button(
        &mut self,
        ui: &mut Ui,
        entry: Entry,
        status: &Status,
        actions: &mut Actions,
    ) {
        let spelling = without_grid(&status.rule).to_string();
        let (text, tooltip) = match (entry, name_of(&status.rule)) {
            (Entry::Interval, _) => (
                status.speed.to_string(),
                "Steps a second, or the interval between them (+ and -)".into(),
            ),
            (Entry::Stride, _) => {
                (describe_stride(status.stride), "Generations in a step ({ and })".into())
            }
            (_, Some(name)) if name != spelling && ui.available_width() > 260.0 => {
                (format!("{name}  ·  {spelling:.16}"), String::new())
            }
            (_, name) => (format!("{:.30}", name.unwrap_or(&spelling)), String::new()),
        };
        let tooltip =
            if entry == Entry::Rule { format!("The rule is {} (U)", status.rule) } else { tooltip };
        ui.spacing_mut().button_padding.x = 7.0;
        let button = Button::new((text.as_str(), Icon::Chevron.atom(12.0)))
            .gap(2.0)
            .frame_when_inactive(false)
            .truncate();
        let button = ui
            .add(button)
            .accessible_name(format!("{}: {text}", entry.name()))
            .on_hover_text(tooltip);
        let was_open = self.entry.as_ref().is_some_and(|open| open.entry == entry);
        if button.clicked() && !was_open {
            actions.0.push(crate::app::keys::Action::Ask(entry));
        }
        let Some(open) = self.entry.as_mut().filter(|_| was_open) else { return };
        let mut stays_open = true;
        let popup = Popup::from_response(&button)
            .open_bool(&mut stays_open)
            .gap(6.0)
            .frame(super::style::card(ui.style()).inner_margin(10));
        let shown = popup
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| open.show(ui, status));
        let command = shown.and_then(|shown| shown.inner);
        let closed = self.entry.take_if(|_| command.is_some() || !stays_open);
        if let Some((command, closed)) = command.zip(closed) {
            self.send(command);
            self.submitted = Some((super::Submitted::Entry(closed), web_time::Instant::now()));
            ui.request_repaint();
        }
    }
}
