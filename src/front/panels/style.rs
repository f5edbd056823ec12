//! The colours, sizes and frames of the panels.

use crate::Theme;
use egui::{
    Color32, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, Style, TextStyle, Ui, Visuals,
    vec2,
};

pub const BUTTON: f32 = 28.0;

#[derive(Clone, Copy)]
pub struct Colours {
    pub bar: Color32,
    pub card: Color32,
    pub field: Color32,
    pub button: Color32,
    pub hovered: Color32,
    pub border: Color32,
    pub text: Color32,
    pub weak_text: Color32,
    pub accent: Color32,
    /// Text and icons on a ground of the accent colour.
    pub on_accent: Color32,
    /// The ground of something that is switched on.
    pub chosen: Color32,
    pub warning: Color32,
    pub error: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Colours = Colours {
    bar: rgb(0x151923),
    card: rgb(0x1d2230),
    field: rgb(0x0e1119),
    button: rgb(0x2a3143),
    hovered: rgb(0x373f56),
    border: rgb(0x343c50),
    text: rgb(0xf0f3f9),
    weak_text: rgb(0xa9b3c7),
    accent: rgb(0x4fdcc3),
    on_accent: rgb(0x04211c),
    chosen: rgb(0x1c4b4b),
    warning: rgb(0xffc857),
    error: rgb(0xff8a80),
};

const LIGHT: Colours = Colours {
    bar: rgb(0xf3f5f8),
    card: rgb(0xfbfcfd),
    field: rgb(0xffffff),
    button: rgb(0xe3e7ee),
    hovered: rgb(0xd3d9e3),
    border: rgb(0xc6cdd9),
    text: rgb(0x0d111a),
    weak_text: rgb(0x454e61),
    accent: rgb(0x00756a),
    on_accent: rgb(0xffffff),
    chosen: rgb(0xc9ece6),
    warning: rgb(0x9a5b00),
    error: rgb(0xb3261e),
};

pub fn colours(style: &Style) -> Colours {
    if style.visuals.dark_mode { DARK } else { LIGHT }
}

/// Styles this frame, and all that egui shows outside `ui` too.
pub fn apply(ui: &mut Ui, theme: Theme) {
    let theme = if theme.is_light() { egui::Theme::Light } else { egui::Theme::Dark };
    let style = std::sync::Arc::new(style_of(theme));
    ui.ctx().set_theme(theme);
    ui.ctx().set_style_of(theme, style.clone());
    ui.set_style(style);
}

fn style_of(theme: egui::Theme) -> Style {
    let mut style = theme.default_style();
    for (text, size) in [
        (TextStyle::Small, 12.0),
        (TextStyle::Body, 14.0),
        (TextStyle::Button, 14.0),
        (TextStyle::Heading, 20.0),
    ] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;
    // Animations would redraw the whole board for no change in it.
    style.animation_time = 0.0;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 6.0), vec2(10.0, 4.0));
    (spacing.interact_size.y, spacing.slider_rail_height) = (24.0, 4.0);
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (16.0, 9.0, 6.0);
    spacing.scroll = egui::style::ScrollStyle::thin();
    let colours = colours(&style);
    colour(&mut style.visuals, colours);
    style
}

fn colour(visuals: &mut Visuals, colours: Colours) {
    let Colours { bar, card, field, button, hovered, border, text, accent, chosen, .. } = colours;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (bar, card, field);
    (visuals.warn_fg_color, visuals.error_fg_color) = (colours.warning, colours.error);
    (visuals.weak_text_color, visuals.window_stroke) =
        (Some(colours.weak_text), Stroke::new(1.0, border));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (chosen, Stroke::new(1.0, accent));
    visuals.menu_corner_radius = 8.into();
    let shadow = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 36 });
    visuals.popup_shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, color: shadow };
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, card),
        (&mut widgets.inactive, button),
        (&mut widgets.hovered, hovered),
        (&mut widgets.active, hovered),
        (&mut widgets.open, hovered),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) =
            (fill, fill, Stroke::new(1.0, border));
        (widget.fg_stroke, widget.corner_radius, widget.expansion) =
            (Stroke::new(1.4, text), 6.into(), 0.0);
    }
}

pub fn bar(style: &Style) -> Frame {
    Frame::new().fill(colours(style).bar).inner_margin(Margin::symmetric(10, 6))
}

pub fn card(style: &Style) -> Frame {
    Frame::popup(style).corner_radius(CornerRadius::same(10)).inner_margin(5)
}

#[test]
fn all_text_has_the_contrast_that_wcag_asks_for() {
    let luminance = |colour: Color32| {
        let linear = egui::Rgba::from(colour);
        0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
    };
    for it in [DARK, LIGHT] {
        let texts = [it.text, it.weak_text, it.accent, it.warning, it.error];
        let pairs = texts
            .into_iter()
            .flat_map(|text| [it.bar, it.card, it.field].map(|ground| (text, ground)));
        for (text, ground) in
            pairs.chain([(it.on_accent, it.accent), (it.text, it.chosen), (it.text, it.hovered)])
        {
            let ratio = luminance(text) / luminance(ground);
            assert!(ratio.max(ratio.recip()) >= 4.5, "{text:?} on {ground:?}");
        }
    }
}
