//! The grid of patterns, whose thumbnails are made as they scroll into sight.

use super::background::Background;
use crate::app::library::{Item, Preview};
use crate::app::{Command, KeptDrawing, Source};
use crate::front::panels::icons::Icon;
use crate::front::panels::style;
use crate::front::panels::widgets::{self, Emphasis, grouped};
use crate::view::{Look, Raster};
use crate::{ErrorKind, Grid, Result, Theme};
use egui::{
    Align2, Color32, FontId, Image, Rect, RichText, Role, ScrollArea, Sense, TextureHandle, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
use std::collections::HashMap;

const NARROWEST_CARD: f32 = 132.0;
const PICTURE_HEIGHT: f32 = 112.0;
const CARD_HEIGHT: f32 = PICTURE_HEIGHT + 44.0;
const PREVIEWS_AT_ONCE: usize = 6;
const MAX_PREVIEWS_KEPT: usize = 1000;

pub enum Choice {
    Command(Command),
    Delete(KeptDrawing),
}

#[derive(Default)]
pub struct Cards {
    /// The drawing whose card asks whether it should be deleted.
    to_delete: Option<KeptDrawing>,
    /// Where the previews look for the rules that their patterns name.
    pub rules: crate::Context,
    /// A pattern has `None` here from when its preview is asked for until it arrives.
    previews: HashMap<Source, Option<Result<(Preview, TextureHandle)>>>,
    making: Background<Vec<(Source, Result<Preview>)>>,
}

impl Cards {
    pub fn show(&mut self, ui: &mut Ui, items: &[&Item], theme: Theme) -> Option<Choice> {
        for (source, preview) in self.making.poll(ui.ctx()).unwrap_or_default() {
            let with_texture = |it: Preview| {
                let rule = it.rule.clone().with_grid(Grid::PLANE);
                let texture = widgets::texture_of(
                    ui.ctx(),
                    &Raster::still(
                        &rule,
                        Look { theme, ..Look::default() },
                        &it.camera,
                        it.blocks.clone(),
                    ),
                );
                (it, texture)
            };
            self.previews.insert(source, Some(preview.map(with_texture)));
        }
        ui.spacing_mut().item_spacing = Vec2::splat(widgets::GAP);
        let room = ui.available_width() - ui.spacing().scroll.bar_width;
        let columns = ((room / (NARROWEST_CARD + widgets::GAP)) as usize).max(1);
        let size = vec2((room / columns as f32 - widgets::GAP).floor(), CARD_HEIGHT);
        let (mut chosen, mut seen) = (None, Vec::new());
        // Another list of patterns starts at its top.
        let area =
            ScrollArea::vertical().id_salt((items.len(), items.first().map(|item| &item.source)));
        area.auto_shrink(false).show_rows(
            ui,
            CARD_HEIGHT,
            items.len().div_ceil(columns),
            |ui, rows| {
                for row in items.chunks(columns).skip(rows.start).take(rows.len()) {
                    seen.extend(row.iter().map(|item| &item.source));
                    ui.horizontal(|ui| {
                        row.iter().for_each(|item| {
                            chosen = self.card(ui, item, size, theme).or(chosen.take())
                        })
                    });
                }
            },
        );
        self.make_previews(ui.ctx(), &seen);
        chosen
    }

    fn make_previews(&mut self, context: &egui::Context, seen: &[&Source]) {
        let missing = seen.iter().filter(|source| !self.previews.contains_key(source));
        let missing: Vec<_> =
            missing.take(PREVIEWS_AT_ONCE).map(|&source| source.clone()).collect();
        if self.making.is_busy() || missing.is_empty() {
            return;
        }
        if self.previews.len() > MAX_PREVIEWS_KEPT {
            self.previews.retain(|source, _| seen.contains(&source));
        }
        self.previews.extend(missing.iter().map(|source| (source.clone(), None)));
        let rules = self.rules.clone();
        let with_preview = move |source: Source| (source.clone(), Preview::of(&source, &rules));
        self.making = Background::start(move || missing.into_iter().map(with_preview).collect());
        context.request_repaint();
    }

    fn card(&mut self, ui: &mut Ui, item: &Item, size: Vec2, theme: Theme) -> Option<Choice> {
        let (rect, card) = ui.allocate_exact_size(size, Sense::click());
        card.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", item.name)));
        let (colours, is_hovered) = (style::colours(ui.style()), card.contains_pointer());
        let border = (1.0, if is_hovered { colours.accent } else { colours.border });
        ui.painter().rect(rect, 8.0, colours.bar, border, egui::StrokeKind::Inside);
        let picture = rect.with_max_y(rect.top() + PICTURE_HEIGHT).shrink(4.0);
        let [red, green, blue] = theme.colours_for(&Default::default()).of_state(0);
        ui.painter().rect_filled(picture, 5.0, Color32::from_rgb(red, green, blue));

        let preview = self.previews.get(&item.source).and_then(Option::as_ref);
        match preview {
            Some(Ok((preview, texture))) => thumbnail(ui, picture, preview, texture),
            Some(Err(error)) => {
                _ = ui.painter().text(
                    picture.center(),
                    Align2::CENTER_CENTER,
                    if error.kind() == ErrorKind::TooLarge {
                        "Too large to preview"
                    } else {
                        "Cannot be opened"
                    },
                    FontId::proportional(12.0),
                    colours.weak_text,
                )
            }
            None => {}
        }
        let caption = rect.with_min_y(picture.bottom() + 2.0).shrink2(vec2(8.0, 3.0));
        let mut lines = ui.new_child(
            UiBuilder::new().max_rect(caption).layout(egui::Layout::top_down(egui::Align::Min)),
        );
        lines.spacing_mut().item_spacing.y = 2.0;
        let detail = match preview {
            Some(Ok((preview, _))) if item.detail.is_empty() => {
                preview.about.name.as_deref().unwrap_or_default()
            }
            _ => &item.detail,
        };
        for text in
            [RichText::new(&item.name), RichText::new(format!("{detail:.200}")).small().weak()]
        {
            lines.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false));
        }

        let corner = Rect::from_min_size(
            picture.right_top() + vec2(-style::BUTTON - 2.0, 2.0),
            Vec2::splat(style::BUTTON),
        );
        let emphasis = if is_hovered { Emphasis::Chosen } else { Emphasis::Plain };
        let stamp = widgets::icon_button(
            &mut ui.new_child(UiBuilder::new().max_rect(corner)),
            Icon::Stamp,
            &format!("Stamp {}", item.name),
            emphasis,
        );
        let card = card.on_hover_ui(|ui| details(ui, item, preview));
        if let Source::Drawing(kept) = &item.source
            && self.is_deleted(ui, picture, kept)
        {
            return Some(Choice::Delete(kept.clone()));
        }
        if stamp.on_hover_text("Add it to this board (Shift+click)").clicked()
            || card.clicked() && ui.input(|input| input.modifiers.shift)
        {
            return Some(Choice::Command(Command::PasteFrom(item.source.clone())));
        }
        card.clicked().then(|| Choice::Command(Command::Open(item.source.clone())))
    }

    /// Shows the button that deletes a drawing. That cannot be undone, so it takes a second click in another place.
    fn is_deleted(&mut self, ui: &mut Ui, picture: Rect, kept: &KeptDrawing) -> bool {
        let corner = Rect::from_min_size(picture.min + vec2(2.0, 2.0), Vec2::splat(style::BUTTON));
        let corner = &mut ui.new_child(UiBuilder::new().max_rect(corner));
        let is_asking = self.to_delete.as_ref() == Some(kept);
        if widgets::icon_button(corner, Icon::Delete, "Delete…", Emphasis::Plain).clicked() {
            self.to_delete = (!is_asking).then(|| kept.clone());
        }
        let place = Rect::from_center_size(picture.center(), vec2(picture.width() - 8.0, 30.0));
        let text = RichText::new("Delete for good").color(style::colours(ui.style()).error);
        is_asking && ui.place(place, egui::Button::new(text)).clicked()
    }
}

/// Draws each block as the same whole number of pixels, unless that would leave much room unused.
fn thumbnail(ui: &Ui, room: Rect, preview: &Preview, texture: &TextureHandle) {
    let (blocks, scale) = (preview.camera.screen()[0] as f32, ui.pixels_per_point());
    let pixels = room.size().min_elem() * scale / blocks;
    let side = if pixels.fract() / pixels < 0.3 { pixels.floor() } else { pixels } * blocks / scale;
    let rect = Rect::from_center_size(room.center(), Vec2::splat(side));
    Image::new((texture.id(), rect.size())).paint_at(ui, rect);
}

fn details(ui: &mut Ui, item: &Item, preview: Option<&Result<(Preview, TextureHandle)>>) {
    ui.set_max_width(380.0);
    match preview {
        Some(Ok((Preview { about, rule, population, bounds, .. }, _))) => {
            ui.label(
                RichText::new(format!("{:.200}", about.name.as_ref().unwrap_or(&item.name)))
                    .size(16.0),
            );
            let rule = rule.common_name().map_or_else(|| rule.to_string(), String::from);
            let facts = format!(
                "{}×{}, {} cells, {rule:.40}",
                bounds.width,
                bounds.height,
                grouped(*population)
            );
            for line in about.author.iter().chain([&facts]) {
                ui.label(RichText::new(format!("{line:.200}")).weak());
            }
            ui.label(format!("{:.500}", about.comments.join(" ")));
        }
        Some(Err(error)) => widgets::fault(ui, &crate::format::plain_text(&error.to_string())),
        None => _ = ui.label(&item.name),
    }
}
