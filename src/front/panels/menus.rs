//! The menus. Each entry does the action of some key, and shows that key.

use super::icons::Icon;
use super::widgets::{has_keys, key_name};
use super::{Actions, Panels};
use crate::app::keys::{Action, Key, binding_for};
use crate::app::{Command, Source, Status};
use Key::{Character, Control, ControlDelete, ControlShift, Delete, Function, ShiftSpace};
use egui::{Atom, Button, ScrollArea, Ui};

const RECENT_FILES_IN_THE_MENU: usize = 10;

/// Each menu's title and its groups of entries. An entry is named by its key.
const MENUS: [(&str, &[&[Key]]); 4] = [
    (
        "File",
        &[
            &[Control('n'), Control('t'), Character('n'), Character('c')],
            &[Character('b'), Control('d'), Control('o'), ControlShift('o')],
            &[
                Character('i'),
                Control('s'),
                Function(2),
                Control('e'),
                Function(12),
                Character('#'),
            ],
            &[Control('w'), Control('q')],
        ],
    ),
    (
        "Edit",
        &[
            &[Control('z'), Control('y')],
            &[Control('x'), Control('c'), Control('v')],
            &[
                Character('u'),
                Character('*'),
                Control('0'),
                Control('h'),
                Character('w'),
                Character('%'),
            ],
        ],
    ),
    (
        "Select",
        &[
            &[Control('a'), Character('j'), Character('z')],
            &[Character('x'), Character('y'), Character('>'), Character('<')],
            &[Control(' '), ShiftSpace],
            &[Delete, ControlDelete, Control('5')],
        ],
    ),
    (
        "View",
        &[
            &[Character('f'), Character(']'), Character('['), Character('t')],
            &[Character('l'), Character('!'), Character('o'), Character('a')],
            &[Character('v'), Character('p'), Character('k'), Character('$')],
            &[Character('|'), Character('&')],
            &[Function(11), Character('?')],
        ],
    ),
];

impl Panels {
    /// A narrow window has one button, with the menus inside it.
    pub(super) fn menus(
        &self,
        ui: &mut Ui,
        is_narrow: bool,
        status: &Status,
        actions: &mut Actions,
    ) {
        let mut each_menu = |ui: &mut Ui| {
            for (title, groups) in MENUS {
                ui.menu_button(title, |ui| {
                    let height = ui.ctx().content_rect().height() - 56.0;
                    ScrollArea::vertical()
                        .min_scrolled_height(height)
                        .max_height(height)
                        .show(ui, |ui| self.menu(ui, groups, status, actions));
                });
            }
        };
        ui.scope(|ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            let spacing = ui.spacing_mut();
            (spacing.button_padding, spacing.item_spacing.x) = ([7.0, 4.0].into(), 0.0);
            match is_narrow {
                true => {
                    _ = ui
                        .menu_button(Icon::Menu.atom(16.0), each_menu)
                        .response
                        .accessible_name("Menus")
                }
                false => each_menu(ui),
            }
        });
    }

    fn menu(&self, ui: &mut Ui, groups: &[&[Key]], status: &Status, actions: &mut Actions) {
        ui.set_width(270.0);
        let spacing = ui.spacing_mut();
        (spacing.item_spacing.y, spacing.button_padding.x) = (0.0, 6.0);
        let offered =
            groups.iter().filter(|keys| keys.iter().any(|&key| binding_for(key).is_some()));
        for (index, group) in offered.enumerate() {
            if index > 0 {
                ui.separator();
            }
            for binding in group.iter().filter_map(|&key| binding_for(key)) {
                let is_ticked = match binding.action {
                    Action::Window(action) => self.is_on(action) == Some(true),
                    Action::Command(Command::ToggleFollow) => status.follows,
                    _ => false,
                };
                let key = if has_keys(ui.ctx()) { binding.usable_label() } else { "" };
                let entry =
                    Button::new((tick(is_ticked), binding.effect)).shortcut_text(key_name(key));
                if ui.add_enabled(is_possible(&binding.action, status), entry).clicked() {
                    actions.0.push(binding.action.clone());
                    egui::Popup::close_all(ui.ctx());
                }
            }
            if group.contains(&Control('o')) && !self.store.settings.recent_files.is_empty() {
                ui.menu_button((tick(false), "Recent files"), |ui| self.recent_files(ui, actions));
            }
        }
    }

    fn recent_files(&self, ui: &mut Ui, actions: &mut Actions) {
        for path in self.store.settings.recent_files.iter().take(RECENT_FILES_IN_THE_MENU) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
                actions.command(Command::Open(Source::File(path.clone())));
            }
        }
    }
}

/// A tick, or a gap of its size.
pub fn tick(is_ticked: bool) -> Atom<'static> {
    if is_ticked { Icon::Tick.atom(14.0) } else { Atom::paint([14.0; 2], |_, _| ()) }
}

fn is_possible(action: &Action, status: &Status) -> bool {
    use Command::*;
    match action {
        Action::Command(Undo) => status.can_undo,
        Action::Command(Redo) => status.can_redo,
        Action::Command(ClearHistory) => !status.rule.history_states().is_empty(),
        Action::Command(Transform(_)) => status.selection.is_some() || status.held_paste.is_some(),
        Action::Command(
            Cut | Delete | ClearOutside | AdvanceOutside | FillAtRandom(_) | ShrinkSelection
            | FitSelection,
        ) => status.selection.is_some(),
        _ => true,
    }
}
