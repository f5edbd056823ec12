//! Line charts as PNG files.

use crate::front::common::numbers;
use crate::view::Image;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::ops::Range;
use std::path::Path;

const SIZE: [u32; 2] = [960, 540];
pub const FONT: &str = "sans-serif";
/// These are Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const MAX_MARKERS: usize = 100;
const LONGEST_LABEL: usize = 60;

pub struct Chart<'a> {
    pub title: &'a str,
    pub axes: [&'a str; 2],
    pub lines: Vec<Curve>,
}

pub struct Curve {
    pub label: String,
    /// The points, from left to right.
    pub points: Vec<(f64, f64)>,
}

/// Saves what `draw` puts on a white picture, on which it can write in [`FONT`].
pub fn draw_picture(
    path: &Path,
    size: [u32; 2],
    draw: impl FnOnce(&DrawingArea<BitMapBackend, Shift>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::HACK_REGULAR)
        .map_err(|_| anyhow::anyhow!("the built-in font is damaged"))?;
    let mut pixels = vec![[u8::MAX; 3]; (size[0] * size[1]) as usize];
    draw(&BitMapBackend::with_buffer(pixels.as_flattened_mut(), size.into()).into_drawing_area())?;
    let pixels = pixels.into_iter().map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect();
    Ok(Image { size, pixels }.save(path)?)
}

impl Chart<'_> {
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        draw_picture(path, SIZE, |area| self.draw(area))
    }

    fn draw(&self, area: &DrawingArea<BitMapBackend, Shift>) -> anyhow::Result<()> {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let heights = span(points().map(|point| 1.05 * point.1).chain([0.0]));
        let mut chart = ChartBuilder::on(area)
            .caption(shortened(self.title), (FONT, 20))
            .margin(12)
            .margin_right(40)
            .x_label_area_size(48)
            .y_label_area_size(88)
            .build_cartesian_2d(span(points().map(|point| point.0)), heights)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 15))
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .draw()?;
        for (line, &colour) in self.lines.iter().zip(COLOURS.iter().cycle()) {
            let markers = if line.points.len() <= MAX_MARKERS { 3 } else { 0 };
            let style = colour.filled().stroke_width(2);
            let series = LineSeries::new(column_extremes(&line.points), style).point_size(markers);
            chart
                .draw_series(series)?
                .label(shortened(&line.label))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if self.lines.len() > 1 {
            let mut legend = chart.configure_series_labels();
            legend.label_font((FONT, 15)).background_style(WHITE.mix(0.85)).draw()?;
        }
        Ok(())
    }
}

/// Returns the range of an axis that holds these values. It is never empty.
fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let low = values.clone().reduce(f64::min).unwrap_or(0.0);
    let high = values.fold(low, f64::max);
    // Narrower than this, the ticks would be too close for a float to tell apart.
    if high - low > high * 1e-9 { low..high } else { low..low + (low * 1e-3).max(1.0) }
}

/// Keeps only the lowest and the highest point in each column of pixels, which draws the same line.
fn column_extremes(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let columns = points.chunks(points.len().div_ceil(SIZE[0] as usize).max(1));
    let by_height = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
    let extremes = columns
        .flat_map(|column| [column.iter().min_by(by_height), column.iter().max_by(by_height)]);
    let mut extremes: Vec<_> = extremes.flatten().copied().collect();
    extremes.sort_by(|a, b| a.0.total_cmp(&b.0));
    extremes.dedup();
    extremes
}

fn tick(&value: &f64) -> String {
    match value {
        1e18.. => format!("{value:.2e}"),
        1e6.. => numbers::with_prefix(value),
        _ => format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').into(),
    }
}

fn shortened(label: &str) -> String {
    label.chars().take(LONGEST_LABEL).collect()
}
