//! The small parts that several panels share.

use super::Actions;
use super::icons::Icon;
use super::style::{self, BUTTON};
use crate::app::keys::{Key, binding_for};
use crate::view::Image;
use egui::{
    Align2, Area, Color32, ColorImage, Context, Id, InnerResponse, Rect, Response, RichText, Role,
    Sense, TextEdit, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo,
};

/// The gap between a card and the edge of the area that it is in.
pub const GAP: f32 = 8.0;
const BY_TOUCH: &str = "has a touch screen";

/// Shows a card at a corner, an edge or the middle of `area`.
pub fn card<R>(
    context: &Context,
    name: &str,
    area: Rect,
    align: Align2,
    contents: impl FnOnce(&mut Ui) -> R,
) -> InnerResponse<R> {
    let area = area.shrink(GAP);
    let card = Area::new(Id::unique(name))
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&area))
        .default_size(area.size());
    card.show(context, |ui| style::card(ui.style()).show(ui, contents).inner)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    Plain,
    Chosen,
    /// The one button that matters most.
    Accent,
}

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, emphasis: Emphasis) -> Response {
    let width = if emphasis == Emphasis::Accent { 1.5 * BUTTON } else { BUTTON };
    let (rect, response) = ui.allocate_exact_size([width, BUTTON].into(), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, emphasis == Emphasis::Chosen, name)
    });
    let colours = style::colours(ui.style());
    let (ground, ink, radius) = match emphasis {
        Emphasis::Accent => (colours.accent, colours.on_accent, BUTTON / 2.0),
        Emphasis::Chosen => (colours.chosen, colours.accent, 6.0),
        Emphasis::Plain if response.hovered() => (colours.hovered, colours.text, 6.0),
        Emphasis::Plain => (Color32::TRANSPARENT, colours.text, 6.0),
    };
    ui.painter().rect_filled(rect, radius, ground);
    icon.paint(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(16.0)), ink);
    response
}

/// Shows a button that does what a key does, and names that key in its tooltip.
pub fn key_button(ui: &mut Ui, icon: Icon, key: Key, emphasis: Emphasis, actions: &mut Actions) {
    let Some(binding) = binding_for(key) else { return };
    let button = icon_button(ui, icon, binding.effect, emphasis);
    let effect = binding.effect.trim_end_matches('…');
    let tooltip = match binding.usable_label() {
        label if label.is_empty() || !has_keys(ui.ctx()) => effect.into(),
        label => format!("{effect} ({})", key_name(label)),
    };
    if button.on_hover_text(tooltip).clicked() {
        actions.0.push(binding.action.clone());
    }
}

/// Whether the person is likely to have a keyboard. On a phone, a field that takes the focus covers half of the screen.
pub fn has_keys(context: &Context) -> bool {
    !context.input(|input| input.has_touch_screen())
        && context.data(|data| data.get_temp(Id::unique(BY_TOUCH))) != Some(true)
}

/// Records that the page is on a phone or a tablet, before a finger has touched it.
#[cfg(target_arch = "wasm32")]
pub fn note_touch_screen(context: &Context, is_one: bool) {
    context.data_mut(|data| data.insert_temp(Id::unique(BY_TOUCH), is_one));
}

/// Names a key as it is printed on this platform's keyboards. Command with Space belongs to macOS.
pub fn key_name(label: &str) -> String {
    let is_command = cfg!(target_os = "macos") && label != "Ctrl+Space";
    label.replace("Ctrl", if is_command { "Cmd" } else { "Ctrl" })
}

pub fn text_field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    let field = TextEdit::singleline(text).hint_text(hint.to_owned());
    field.margin(egui::Margin::symmetric(8, 4)).desired_width(f32::INFINITY)
}

/// Gives a field the keyboard, with this many of its first characters selected so that typing replaces
/// them.
pub fn focus(field: &Response, selected: usize) {
    field.request_focus();
    let [start, end] = [0, selected].map(egui::text::CCursor::new);
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
    field.ctx.request_repaint();
}

pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Shows a box that can be seen on a card even while it has no tick.
pub fn checkbox(ui: &mut Ui, is_ticked: &mut bool, name: &str) -> Response {
    let shown = ui.scope(|ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke.color = style::colours(ui.style()).weak_text;
        ui.checkbox(is_ticked, name)
    });
    shown.inner
}

/// Shows a row of buttons of which one is chosen.
pub fn choices<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &(choice, name) in choices {
            if ui.add(egui::Button::new(name).selected(*value == choice)).clicked() {
                *value = choice;
            }
        }
    };
    // A grid would centre the first line in its cell, and so push a second one into the row below.
    ui.vertical(|ui| ui.horizontal_wrapped(buttons));
}

/// Shows what is wrong with something that has been typed.
pub fn fault(ui: &mut Ui, text: &str) {
    let error = ui.visuals().error_fg_color;
    ui.horizontal_top(|ui| {
        icon(ui, Icon::Alert, error);
        ui.add(egui::Label::new(RichText::new(capitalised(text)).color(error)).wrap());
    });
}

pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (_, rect) = ui.allocate_space(Vec2::splat(17.0));
    icon.paint(ui.painter(), rect, colour);
}

/// Begins a text with a capital, if its first word is a plain one and not a code or a file's name.
pub fn capitalised(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default().trim_end_matches([',', ';']);
    let mut text = text.to_owned();
    if !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    text
}

/// Writes a number with commas, such as `1,234,567`.
pub fn grouped(number: u128) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

pub fn texture_of(context: &Context, image: &Image) -> TextureHandle {
    let image = ColorImage::from_rgba_premultiplied(
        image.size.map(|side| side as usize),
        image.pixels.as_flattened(),
    );
    let options =
        TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture("picture", image, options)
}
