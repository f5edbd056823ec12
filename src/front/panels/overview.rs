//! The map of the whole board in a corner, which shows where the view is and moves it.

use super::{style, widgets};
use crate::app::{Overview, ViewController};
use crate::view::{Camera, Look, Raster};
use crate::{Point, Rule, Theme};
use egui::{Align2, Color32, Context, Image, Rect, Sense, StrokeKind, TextureHandle, Vec2};

/// The map's longer side takes a quarter of the area's shorter one, within these limits in points.
const SIDE: std::ops::RangeInclusive<f32> = 90.0..=190.0;
const NARROWEST: f32 = 24.0;

#[derive(Default)]
pub struct Map {
    overview: Option<Overview>,
    texture: Option<(Theme, TextureHandle)>,
}

impl Map {
    pub fn set(&mut self, overview: Option<Overview>) {
        *self = Self { overview, texture: None };
    }

    /// Says whether the person has moved the view with it.
    pub fn show(
        &mut self,
        context: &Context,
        area: Rect,
        theme: Theme,
        rule: &Rule,
        view: &mut ViewController,
    ) -> bool {
        let Some(Overview { viewport, blocks }) = &self.overview else { return false };
        self.texture.take_if(|(made_for, _)| *made_for != theme);
        let make = || {
            // The map shows a block as a pixel, whatever the shape of the cells.
            let (camera, look) =
                (Camera::of_viewport(*viewport), Look { theme, ..Look::default() });
            (
                theme,
                widgets::texture_of(context, &Raster::still(rule, look, &camera, blocks.clone())),
            )
        };
        let (whole, (_, texture)) = (viewport.rect(), self.texture.get_or_insert_with(make));
        let cells = Vec2::new(whole.width as f32, whole.height as f32);
        let side = (area.size().min_elem() / 4.0).clamp(*SIDE.start(), *SIDE.end());
        let size = (cells * side / cells.max_elem()).max(Vec2::splat(NARROWEST)).round();

        let shown = widgets::card(context, "overview", area, Align2::RIGHT_BOTTOM, |ui| {
            let image = Image::new((texture.id(), size))
                .tint(Color32::from_white_alpha(150))
                .corner_radius(5)
                .alt_text("Overview map");
            let map = ui
                .add(image.sense(Sense::click_and_drag()))
                .on_hover_text("Click or drag to move the view");
            let on_map = |x: i64, y: i64| {
                map.rect.min + Vec2::new((x - whole.x) as f32, (y - whole.y) as f32) / cells * size
            };
            let seen = view.uncovered().viewport().rect();
            let [start, end] = [on_map(seen.x, seen.y), on_map(seen.right(), seen.bottom())]
                .map(|at| map.rect.clamp(at));
            let frame =
                Rect::from_center_size(start.lerp(end, 0.5), (end - start).max(Vec2::splat(4.0)));
            let colours = style::colours(ui.style());
            ui.painter().rect_stroke(frame, 1.0, (3.5, colours.field), StrokeKind::Outside);
            ui.painter().rect_stroke(
                frame.expand(0.5),
                1.0,
                (1.5, colours.text),
                StrokeKind::Outside,
            );

            let cell = (map.rect.clamp(map.interact_pointer_pos()?) - map.rect.min) / size * cells;
            Some(Point::new(whole.x + cell.x as i64, whole.y + cell.y as i64))
        });
        shown.inner.inspect(|&cell| view.centre_on(crate::Rect::of_cell(cell))).is_some()
    }
}
