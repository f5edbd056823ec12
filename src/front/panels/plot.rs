//! The population over the generations.

use super::widgets::grouped;
use super::{Actions, style};
use crate::app::{Command, Status};
use egui::Ui;
use egui_plot::{AxisHints, GridMark, HoverPosition, Line, LineStyle, Plot, Points, VLine};

/// Samples that are further apart than one part in this many of the plot have a gap between them.
const GAP_SHARE: u128 = 16;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Actions) {
    let (samples, colours) = (&status.populations, style::colours(ui.style()));
    // A float holds the distance from the first generation well, even if that is a late one.
    let (first, span) = (*status.timeline.start(), status.timeline.end() - status.timeline.start());
    let point = |&(generation, population): &(u128, u128)| {
        [generation.saturating_sub(first) as f64, population as f64]
    };
    let most = samples.iter().map(|&(_, population)| population).max().unwrap_or(0);
    let tick = |mark: GridMark, offset: u128| {
        let is_whole = mark.value >= 0.0 && mark.value.fract() == 0.0;
        if is_whole { briefly(offset.saturating_add(mark.value as u128)) } else { String::new() }
    };
    let rows = f64::from(ui.available_height() / 36.0);
    let font = egui::FontId::proportional(12.0);
    let axis = |hints: AxisHints<'static>| {
        hints.tick_label_color(colours.weak_text).tick_label_font(font.clone())
    };
    let plot = Plot::new("population")
        .custom_x_axes(vec![
            axis(AxisHints::new_x())
                .label_spacing(50.0..=51.0)
                .formatter(move |mark, _| tick(mark, first)),
        ])
        .custom_y_axes(vec![
            axis(AxisHints::new_y())
                .label_spacing(14.0..=15.0)
                .min_thickness(52.0)
                .formatter(move |mark, _| tick(mark, 0)),
        ])
        .x_grid_spacer(|input| marks(input.bounds, 8.0))
        .y_grid_spacer(|input| marks(input.bounds, rows))
        .grid_color(colours.border)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .label_formatter(move |hover| {
            let (HoverPosition::NearDataPoint { position, .. }
            | HoverPosition::Elsewhere { position }) = hover;
            let distance = |sample: &&(u128, u128)| (point(sample)[0] - position.x).abs() as u128;
            let &(generation, population) = samples.iter().min_by_key(distance)?;
            Some(format!("generation {}\npopulation {}", grouped(generation), grouped(population)))
        });
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=span.max(10) as f64 * 1.01);
        plot.set_plot_bounds_y(0.0..=most.max(1) as f64 * 1.1);
        let stretches: Vec<_> = stretches(samples, span).collect();
        for stretch in &stretches {
            let line = Line::new("", stretch.iter().map(point).collect::<Vec<_>>());
            plot.line(line.color(colours.accent).width(1.6).fill(0.0).fill_alpha(0.08));
        }
        for pair in stretches.windows(2) {
            let ends: Vec<_> =
                pair[0].last().into_iter().chain(pair[1].first()).map(point).collect();
            let dotted =
                Line::new("", ends.clone()).style(LineStyle::dotted_loose()).allow_hover(false);
            plot.line(dotted.color(colours.weak_text).width(1.0));
            plot.points(Points::new("", ends).color(colours.accent).radius(2.5));
        }
        let now = point(&(status.generation, status.population));
        plot.vline(VLine::new("", now[0]).color(colours.warning).allow_hover(false));
        plot.points(Points::new("", vec![now]).color(colours.warning).radius(3.5));
    });
    shown
        .response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Population over time"));
    let corner = shown.transform.frame().left_top() + [8.0, 3.0].into();
    let caption = ui.painter().layout_no_wrap("Population".into(), font, colours.weak_text);
    ui.painter().rect_filled(
        egui::Rect::from_min_size(corner, caption.size()).expand(2.0),
        3.0,
        colours.field,
    );
    ui.painter().galley(corner, caption, colours.weak_text);
    // A finger has no place once it has lifted, so only the click knows where it was.
    if let Some(at) = shown.response.interact_pointer_pos().filter(|_| shown.response.clicked()) {
        let at = shown.transform.value_from_position(at);
        actions.command(Command::GoTo(first + span.min(at.x.round() as u128)));
    }
}

/// Splits the samples at their gaps, across which nothing is known.
fn stretches(samples: &[(u128, u128)], span: u128) -> impl Iterator<Item = &[(u128, u128)]> {
    samples.chunk_by(move |before, after| after.0 - before.0 <= (span / GAP_SHARE).max(1))
}

/// Returns about `count` marks from 0 up, at a round distance of at least 1.
fn marks((_, end): (f64, f64), count: f64) -> Vec<GridMark> {
    let least = (end / count / 1.5).max(1.0);
    let power = 10_f64.powi(least.log10().floor() as i32);
    let step_size = [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power);
    (0..=(end / step_size) as u32)
        .map(|index| GridMark { value: f64::from(index) * step_size, step_size })
        .collect()
}

fn briefly(number: u128) -> String {
    match number as f64 {
        ..1e6 => grouped(number),
        number @ ..1e9 => format!("{} M", (number / 1e3).round() / 1e3),
        number => format!("{:e}", number as f32),
    }
}

#[test]
fn the_line_breaks_where_a_jump_left_no_samples() {
    let samples = [(0, 5), (1, 6), (40, 7), (1000, 9), (1060, 9)];
    assert_eq!(stretches(&samples, 1060).map(<[_]>::len).collect::<Vec<_>>(), [3, 2]);
}
