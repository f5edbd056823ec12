//! The row above the board: the menus, the buttons that steer the run, its pace, and the rule.

use super::icons::Icon;
use super::style::{self, BUTTON};
use super::widgets::{Emphasis, key_button};
use super::{Actions, Panels};
use crate::app::keys::Key::Character;
use crate::app::{Entry, Status};
use egui::{Align, Frame, Layout, Ui};

/// A window of fewer points than this has no room for the menus' titles.
const WIDTH_FOR_MENUS: f32 = 620.0;
/// A narrower screen, such as a phone's, has a second row for the pace and the rule.
const WIDTH_FOR_ALL_ENTRIES: f32 = 430.0;
/// The width of the buttons that steer the run together with the two for its pace.
const MIDDLE_WIDTH: f32 = 300.0;

impl Panels {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let (whole, height) = (ui.max_rect(), BUTTON + 4.0);
        ui.allocate_ui_with_layout(
            [whole.width(), height].into(),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                self.menus(ui, whole.width() < WIDTH_FOR_MENUS, status, actions);
                let room_to_centre = whole.center().x - MIDDLE_WIDTH / 2.0 - ui.cursor().left();
                ui.add_space(if whole.width() < WIDTH_FOR_MENUS {
                    0.0
                } else {
                    room_to_centre.max(0.0).round()
                });
                transport(ui, status, actions);
                let has_room = whole.width() >= WIDTH_FOR_ALL_ENTRIES;
                if has_room {
                    self.entry_button(ui, Entry::Interval, status, actions);
                    self.entry_button(ui, Entry::Stride, status, actions);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui.available_width() > 200.0 {
                        key_button(ui, Icon::Help, Character('?'), Emphasis::Plain, actions);
                    }
                    key_button(ui, Icon::Gallery, Character('b'), Emphasis::Plain, actions);
                    key_button(ui, Icon::Share, Character('#'), Emphasis::Plain, actions);
                    if has_room {
                        self.entry_button(ui, Entry::Rule, status, actions);
                    }
                });
            },
        );
        if whole.width() < WIDTH_FOR_ALL_ENTRIES {
            ui.horizontal(|ui| {
                for entry in [Entry::Interval, Entry::Stride, Entry::Rule] {
                    self.entry_button(ui, entry, status, actions);
                }
            });
        }
    }
}

fn transport(ui: &mut Ui, status: &Status, actions: &mut Actions) {
    let frame = Frame::new()
        .fill(style::colours(ui.style()).button)
        .corner_radius(16)
        .inner_margin(egui::Margin::symmetric(6, 2));
    frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        key_button(ui, Icon::Reset, Character('r'), Emphasis::Plain, actions);
        key_button(ui, Icon::StepBack, Character(','), Emphasis::Plain, actions);
        let icon = if status.paused { Icon::Run } else { Icon::Pause };
        key_button(ui, icon, Character(' '), Emphasis::Accent, actions);
        key_button(ui, Icon::Step, Character('.'), Emphasis::Plain, actions);
    });
}
