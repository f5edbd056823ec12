//! The menus and buttons above the board. Each does the action of some key, and shows that key.

use super::{Actions, Panels, Tool};
use crate::app::keys::{Key, binding_for};
use crate::app::{Command, Speed, Status, describe_stride};
use Key::{Character, Control, Delete, Function};
use egui::{Button, ComboBox, DragValue, Ui};

const RULE_WIDTH: f32 = 250.0;
const LARGEST_BRUSH: u8 = 64;
const STRIDES: [u128; 17] = [
    1,
    2,
    4,
    8,
    15,
    30,
    60,
    120,
    240,
    1000,
    1 << 12,
    1 << 16,
    1 << 20,
    1 << 24,
    1 << 32,
    1 << 40,
    1 << 48,
];

/// Each menu's title and its groups of entries. An entry is named by its key.
const MENUS: [(&str, &[&[Key]]); 3] = [
    (
        "File",
        &[
            &[Control('n'), Character('n'), Character('c')],
            &[Control('o'), Character('b'), Character('i')],
            &[Control('s'), Function(12)],
            &[Control('q')],
        ],
    ),
    (
        "Edit",
        &[
            &[Control('z'), Control('y')],
            &[Control('x'), Control('c'), Control('v')],
            &[Control('a'), Delete, Control('5')],
            &[Character('x'), Character('y'), Character('>'), Character('<')],
            &[Character('w')],
        ],
    ),
    (
        "View",
        &[
            &[Character('f'), Character(']'), Character('['), Character('t')],
            &[Character('l'), Character('a'), Character('p'), Character('k'), Function(11)],
        ],
    ),
];

fn button(ui: &mut Ui, button: Button, key: Key, actions: &mut Actions) {
    let Some(binding) = binding_for(key) else { return };
    if ui.add(button).on_hover_text(format!("{} ({})", binding.effect, binding.label)).clicked() {
        actions.0.push(binding.action);
    }
}

impl Panels {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (title, groups) in MENUS {
                ui.menu_button(title, |ui| self.menu(ui, groups, status, actions));
            }
            ui.separator();
            let run = Button::new(if status.paused { "Run" } else { "Pause" })
                .min_size([52.0, 0.0].into());
            button(ui, run.selected(status.paused), Character(' '), actions);
            for (text, key) in [("Back", ','), ("Step", '.'), ("Reset", 'r')] {
                button(ui, Button::new(text), Character(key), actions);
            }
            let speed = choose(ui, "Frames a second", status.speed, Speed::presets(), |speed| {
                speed.to_string()
            });
            let stride =
                choose(ui, "Generations in a frame", status.stride, STRIDES, describe_stride);
            speed
                .map(Command::SetSpeed)
                .into_iter()
                .chain(stride.map(Command::SetStride))
                .for_each(|command| actions.command(command));
            ui.separator();
            self.tools(ui, status, actions);
            ui.separator();
            button(
                ui,
                Button::new("Patterns").selected(self.browser.is_open),
                Character('b'),
                actions,
            );
            // The field and its button move to the next row together.
            let size = [RULE_WIDTH, ui.spacing().interact_size.y].into();
            ui.allocate_ui_with_layout(
                size,
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| self.rule_field.show(ui, status, actions),
            );
            button(ui, Button::new("?"), Character('?'), actions);
        });
        self.rule_field.show_error(ui);
        ui.add_space(1.0);
    }

    fn menu(&self, ui: &mut Ui, groups: &[&[Key]], status: &Status, actions: &mut Actions) {
        let toggles = [
            ('t', status.follows),
            ('l', self.look.grid),
            ('a', self.look.trails),
            ('p', self.shows_plot),
        ];
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for (key, binding) in group.iter().filter_map(|&key| Some((key, binding_for(key)?))) {
                let is_checked =
                    toggles.iter().any(|&(letter, is_on)| is_on && key == Character(letter));
                let is_disabled = (key == Control('z') && !status.can_undo)
                    || (key == Control('y') && !status.can_redo);
                let entry =
                    Button::new(binding.effect).shortcut_text(binding.label).selected(is_checked);
                if ui.add_enabled(!is_disabled, entry).clicked() {
                    actions.0.push(binding.action);
                }
            }
        }
    }

    fn tools(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        for (text, tool, key) in [("Draw", Tool::Draw, 'd'), ("Select", Tool::Select, 's')] {
            button(ui, Button::new(text).selected(self.tool == tool), Character(key), actions);
        }
        ui.add(
            DragValue::new(&mut self.brush.size)
                .range(1..=LARGEST_BRUSH)
                .speed(0.1)
                .prefix("brush "),
        );
        let highest = (status.rule.states() - 1) as u8;
        self.brush.state = self.brush.state.min(highest);
        if let Some(&[red, green, blue]) =
            status.rule.colours().get(usize::from(self.brush.state) - 1)
        {
            ui.add(
                DragValue::new(&mut self.brush.state)
                    .range(1..=highest)
                    .speed(0.05)
                    .prefix("state "),
            );
            let (swatch, _) = ui.allocate_exact_size([14.0, 14.0].into(), egui::Sense::hover());
            let outline = ui.visuals().widgets.inactive.fg_stroke;
            ui.painter().rect(
                swatch,
                2.0,
                egui::Color32::from_rgb(red, green, blue),
                outline,
                egui::StrokeKind::Inside,
            );
        }
    }
}

/// Shows a drop-down list, and returns what was newly picked from it.
fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    what: &str,
    current: T,
    choices: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) -> Option<T> {
    const WIDTH: f32 = 76.0;
    let mut picked = current;
    // A combo box wraps to the next row only if its room is allocated first.
    ui.allocate_ui([WIDTH, ui.spacing().interact_size.y].into(), |ui| {
        let list =
            ComboBox::from_id_salt(what).width(WIDTH).height(480.0).selected_text(name(current));
        let shown = list.show_ui(ui, |ui| {
            choices
                .into_iter()
                .for_each(|choice| _ = ui.selectable_value(&mut picked, choice, name(choice)))
        });
        shown.response.on_hover_text(what);
    });
    (picked != current).then_some(picked)
}
