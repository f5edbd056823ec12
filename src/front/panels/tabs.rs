//! The row of tabs, and how two boards share the screen. The front owns the tabs, and only describes them here.

use super::icons::Icon;
use super::widgets::{self, Emphasis, key_button};
use super::{Actions, style};
use crate::app::keys::{Action, Key, TabAction, WindowAction};
use egui::{Align, Button, Layout, Rect, ScrollArea, Ui};

#[derive(Default)]
pub struct TabRow {
    /// The row is shown only if there are several.
    pub names: Vec<String>,
    pub current: usize,
    /// The tab that is shown beside the current one. The earlier of the two is on the left.
    pub beside: Option<usize>,
    pub are_together: bool,
}

impl TabRow {
    pub(super) fn show(&self, ui: &mut Ui, actions: &mut Actions) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut toggle = |ui: &mut Ui, name: &str, is_on: bool, action| {
                if ui.add(Button::selectable(is_on, name)).clicked() {
                    actions.0.push(Action::Window(WindowAction::Tabs(action)));
                }
            };
            toggle(ui, "Together", self.are_together, TabAction::ToggleTogether);
            toggle(ui, "Side by side", self.beside.is_some(), TabAction::ToggleSplit);
            key_button(ui, Icon::Add, Key::Control('t'), Emphasis::Plain, actions);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ScrollArea::horizontal().show(ui, |ui| self.tabs(ui, actions));
            });
        });
    }

    fn tabs(&self, ui: &mut Ui, actions: &mut Actions) {
        let mut act = |action| actions.0.push(Action::Window(WindowAction::Tabs(action)));
        ui.spacing_mut().item_spacing.x = 0.0;
        let shown_before = ui.data_mut(|data| {
            std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), self.current)
        });
        for (index, name) in self.names.iter().enumerate() {
            let is_in_sight = index == self.current || Some(index) == self.beside;
            let tab = Button::new(format!("{name:.32}")).selected(index == self.current);
            let tab = ui.add(tab.frame_when_inactive(is_in_sight));
            if index == self.current && index != shown_before {
                tab.scroll_to_me(None);
            }
            if tab.clicked() {
                act(TabAction::Show(index));
            }
            if widgets::icon_button(ui, Icon::Close, &format!("Close {name}"), Emphasis::Plain)
                .clicked()
            {
                act(TabAction::Close(index));
            }
            ui.add_space(8.0);
        }
    }

    /// Returns the current board's part of `area`, and that of the board beside it. A click there makes that one current.
    pub(super) fn split(&self, ui: &Ui, area: Rect, actions: &mut Actions) -> (Rect, Option<Rect>) {
        let Some(beside) = self.beside else { return (area, None) };
        let middle = area.center().x.round();
        let (left, right) = area.split_left_right_at_x(middle);
        let (own, other) = if self.current < beside { (left, right) } else { (right, left) };
        if ui.interact(other, egui::Id::unique("other board"), egui::Sense::click()).clicked() {
            actions.0.push(Action::Window(WindowAction::Tabs(TabAction::Show(beside))));
        }
        let colours = style::colours(ui.style());
        ui.painter().vline(middle, area.y_range(), (3.0, colours.border));
        ui.painter().hline(own.x_range(), area.top() + 1.0, (2.0, colours.accent));
        (own, Some(other))
    }
}
