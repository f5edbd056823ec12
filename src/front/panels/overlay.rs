//! What is drawn over the cells: the selection, the brush, a line or a paste that has yet to be put
//! down, and the labels of the pattern's script.

use super::pointer::{Pointer, usable};
use super::style;
use crate::app::keys::Tool;
use crate::app::{Segment, Status, ViewController};
use crate::view::Camera;
use crate::{Point, Rect, Theme};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Vec2};

/// The preview of a larger pattern shows only its outline and its first cells.
const MAX_CELLS_IN_PREVIEW: usize = 30_000;
const SELECTION: Color32 = Color32::from_rgb(60, 150, 255);
const NOT_YET_DOWN: Color32 = Color32::from_rgb(255, 110, 60);

pub fn paint(
    painter: &Painter,
    status: &Status,
    pointer: &Pointer,
    tool: Tool,
    theme: Theme,
    view: &ViewController,
) {
    let camera = &view.camera;
    let overlay = Overlay { painter, camera };
    overlay.labels(status, view.points_per_cell());
    if let Some((rect, _)) = status.selection {
        overlay.frame(rect, SELECTION, 0.14);
    }
    if let Some(paste) = &status.held_paste {
        let (dx, dy) = paste.offset_to(camera.cell_at(pointer.last_on_board(camera)));
        overlay.frame(paste.outline.moved(dx, dy), NOT_YET_DOWN, 0.08);
        let (own, has_own) =
            (theme.colours_for(paste.pattern.rule()), paste.pattern.rule().states() > 2);
        overlay.cells(paste.pattern.cells_with_states().map(|(cell, state)| {
            let [red, green, blue] = own.of_state(state);
            let colour = if has_own { Color32::from_rgb(red, green, blue) } else { NOT_YET_DOWN };
            (Point::new(cell.x + dx, cell.y + dy), colour)
        }));
    } else if let Some([from, to]) = pointer.line(camera) {
        let line = Segment { from, to, brush: status.brush };
        overlay.cells(
            (!line.is_too_long())
                .then(|| line.cells())
                .into_iter()
                .flatten()
                .map(|cell| (cell, NOT_YET_DOWN)),
        );
    } else if let (Some(cell), Tool::Draw | Tool::Line) =
        (pointer.cell(camera), usable(tool, camera))
    {
        overlay.frame(status.brush.on(cell), Color32::GRAY, 0.0);
    }
}

struct Overlay<'a> {
    painter: &'a Painter,
    camera: &'a Camera,
}

impl Overlay<'_> {
    fn corners(&self, cells: Rect) -> [Pos2; 4] {
        let scale = self.painter.pixels_per_point();
        self.camera.corners_of(cells).map(|pixel| Pos2::from(pixel.map(|at| at as f32 / scale)))
    }

    fn centre(&self, cell: Point) -> Pos2 {
        let [first, _, last, _] = self.corners(Rect::of_cell(cell));
        first.lerp(last, 0.5)
    }

    fn frame(&self, cells: Rect, colour: Color32, opacity: f32) {
        let fill = colour.gamma_multiply(opacity);
        self.painter.add(Shape::convex_polygon(self.outline(cells), fill, (1.2, colour)));
    }

    /// Draws cells a little smaller than the board's own, so that those show around them.
    fn cells(&self, cells: impl Iterator<Item = (Point, Color32)>) {
        let share = if self.camera.has_room_for_grid() { 0.72 } else { 1.0 };
        let mut mesh = Mesh::default();
        for (cell, colour) in cells.take(MAX_CELLS_IN_PREVIEW) {
            let (corners, centre, first) =
                (self.outline(Rect::of_cell(cell)), self.centre(cell), mesh.vertices.len() as u32);
            corners
                .iter()
                .for_each(|&corner| mesh.colored_vertex(centre.lerp(corner, share), colour));
            (2..corners.len() as u32)
                .for_each(|next| mesh.add_triangle(first, first + next - 1, first + next));
        }
        self.painter.add(mesh);
    }

    /// The corners of a rectangle, or of the shape that a single cell is drawn as.
    fn outline(&self, cells: Rect) -> Vec<Pos2> {
        if cells.area() > 1 {
            return self.corners(cells).into();
        }
        let corners = self.camera.outline_of(Point::new(cells.x, cells.y)).into_iter();
        corners
            .map(|pixel| Pos2::from(pixel.map(|at| at as f32 / self.painter.pixels_per_point())))
            .collect()
    }

    fn labels(&self, status: &Status, points_per_cell: f64) {
        let colours = style::colours(&self.painter.ctx().global_style());
        let text = &status.script.waypoint_at(status.script_time).text;
        if !text.is_empty() {
            let place = self.painter.clip_rect().center_bottom() - Vec2::new(0.0, 24.0);
            self.painter.text(
                place,
                Align2::CENTER_BOTTOM,
                text,
                FontId::proportional(20.0),
                colours.warning,
            );
        }
        for label in &status.script.labels {
            let Some((size, origin)) = label.size_at(points_per_cell).zip(status.outline) else {
                continue;
            };
            let [x, y] = label.position;
            let within_cell =
                Vec2::new(x.fract() as f32, y.fract() as f32) * points_per_cell as f32;
            let centre =
                self.centre(Point::new(origin.x + x as i64, origin.y + y as i64)) + within_cell;
            let font = FontId::proportional(size.round() as f32);
            let text = self.painter.layout_no_wrap(label.text.clone(), font, colours.warning);
            let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
            self.painter.rect_filled(
                rect.expand2([5.0, 2.0].into()),
                4.0,
                colours.card.gamma_multiply(0.8),
            );
            self.painter.galley(rect.min, text, colours.warning);
        }
    }
}
