//! The population over the generations.

use super::grouped;
use crate::app::Status;
use egui::{Align2, Pos2, Sense, Shape, TextStyle, Ui};

pub const HEIGHT: f32 = 120.0;

pub fn show(ui: &mut Ui, status: &Status) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Population over time"));
    let samples = &status.populations;
    let (Some(&(first, _)), Some(&(last, _))) = (samples.first(), samples.last()) else { return };
    let most = samples.iter().map(|&(_, population)| population).max().unwrap_or(0);

    let (visuals, font) = (ui.visuals(), TextStyle::Small.resolve(ui.style()));
    let label = |at: Pos2, align: Align2, number: u128| {
        painter.text(at, align, grouped(number), font.clone(), visuals.text_color())
    };
    let margin =
        painter.layout_no_wrap(grouped(most), font.clone(), visuals.text_color()).size().x + 6.0;
    let frame = egui::Rect::from_min_max(
        response.rect.min + [margin, 6.0].into(),
        response.rect.max - egui::vec2(2.0, 14.0),
    );
    painter.rect_filled(frame, 2.0, visuals.extreme_bg_color);
    label(frame.left_top() - egui::vec2(4.0, 0.0), Align2::RIGHT_TOP, most);
    label(frame.left_bottom() - egui::vec2(4.0, 0.0), Align2::RIGHT_BOTTOM, 0);
    label(frame.left_bottom(), Align2::LEFT_TOP, first);
    label(frame.right_bottom(), Align2::RIGHT_TOP, last);
    painter.text(
        frame.center_bottom(),
        Align2::CENTER_TOP,
        "population by generation",
        font.clone(),
        visuals.text_color(),
    );

    let x = |generation: u128| {
        frame.left()
            + frame.width() * (generation.clamp(first, last) - first) as f32
                / (last - first).max(1) as f32
    };
    let y = |population: u128| {
        frame.bottom() - 1.0 - (frame.height() - 3.0) * population as f32 / most.max(1) as f32
    };
    let points =
        samples.iter().map(|&(generation, population)| Pos2::new(x(generation), y(population)));
    painter.add(Shape::line(points.collect(), (1.5, visuals.hyperlink_color)));
    if status.generation < last {
        painter.vline(x(status.generation), frame.y_range(), (1.0, visuals.warn_fg_color));
    }
}
