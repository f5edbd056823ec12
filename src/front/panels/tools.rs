//! The tools at the left of the board, and the palette of the rule's states.

use super::icons::Icon;
use super::style::{self, BUTTON};
use super::widgets::{self, Emphasis, GAP, key_button};
use super::{Actions, Panels};
use crate::app::keys::{Key, Tool};
use crate::app::{Brush, Command, Status};
use egui::{Align2, Atom, Button, Color32, Context, DragValue, Rect, ScrollArea, StrokeKind, Ui};

/// The room that the tools take from the side of the board.
pub const WIDTH: f32 = BUTTON + 12.0 + GAP;
const HEIGHT_FOR_ONE_COLUMN: f32 = 236.0;
const LARGEST_BRUSH: u8 = 64;

const TOOLS: [(Tool, Icon, char); 5] = [
    (Tool::Draw, Icon::Draw, 'd'),
    (Tool::Line, Icon::Line, '/'),
    (Tool::Select, Icon::Select, 's'),
    (Tool::Pan, Icon::Pan, 'h'),
    (Tool::Eyedropper, Icon::Eyedropper, 'e'),
];

impl Panels {
    pub(super) fn tools(
        &mut self,
        context: &Context,
        area: Rect,
        status: &Status,
        actions: &mut Actions,
    ) {
        let colours = self.look().theme.colours_for(&status.rule);
        let mut brush = status.brush;
        let columns = if area.height() < HEIGHT_FOR_ONE_COLUMN { 2.0 } else { 1.0 };
        let card = widgets::card(context, "tools", area, Align2::LEFT_TOP, |ui| {
            ui.set_width(columns * (BUTTON + 2.0) - 2.0);
            let spacing = ui.spacing_mut();
            (spacing.item_spacing, spacing.button_padding) = ([2.0; 2].into(), [2.0; 2].into());
            spacing.interact_size = [BUTTON; 2].into();
            ui.horizontal_wrapped(|ui| {
                for (tool, icon, key) in TOOLS {
                    let emphasis =
                        if tool == self.tool { Emphasis::Chosen } else { Emphasis::Plain };
                    key_button(ui, icon, Key::Character(key), emphasis, actions);
                }
                let size = DragValue::new(&mut brush.size).range(1..=LARGEST_BRUSH).speed(0.1);
                ui.add_sized([BUTTON; 2], size).on_hover_text("The brush's size. Drag or type");
                let button =
                    Button::new(swatch(colours.of_state(brush.state))).selected(self.shows_palette);
                let state = status.rule.state_name(brush.state);
                let button = ui.add_sized([BUTTON; 2], button).accessible_name("Palette");
                self.shows_palette ^= button
                    .on_hover_text(format!("The palette. The brush draws: {state}"))
                    .clicked();
            });
        });
        if self.shows_palette {
            let beside = area.with_min_x(card.response.rect.right() - 2.0);
            widgets::card(context, "palette", beside, Align2::LEFT_TOP, |ui| {
                palette(ui, area.height() - 4.0 * GAP, &mut brush, status, |state| {
                    colours.of_state(state)
                });
            });
        }
        if brush != status.brush {
            actions.command(Command::SetBrush(brush));
        }
    }
}

fn palette(
    ui: &mut Ui,
    height: f32,
    brush: &mut Brush,
    status: &Status,
    colour_of: impl Fn(u8) -> [u8; 3],
) {
    ui.set_width(170.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        for state in (0..status.rule.states()).map(|state| state as u8) {
            let entry = Button::selectable(
                state == brush.state,
                (swatch(colour_of(state)), status.rule.state_name(state)),
            );
            let entry =
                entry.shortcut_text(state.to_string()).min_size([ui.available_width(), 0.0].into());
            if ui.add(entry).clicked() {
                brush.state = state;
            }
        }
    });
}

fn swatch([red, green, blue]: [u8; 3]) -> Atom<'static> {
    Atom::paint([16.0; 2], move |ui, at| {
        let border = (1.0, style::colours(ui.style()).weak_text);
        ui.painter().rect(
            at.rect,
            3.0,
            Color32::from_rgb(red, green, blue),
            border,
            StrokeKind::Inside,
        );
    })
}
