//! The pointer on the board, and what is drawn over the cells: the selection, the brush, and a
//! pattern that waits to be put down.

use super::Tool;
use crate::app::{Brush, Command, PendingPaste, Status};
use crate::view::Camera;
use crate::{Point, Rect};
use egui::{Color32, Event, MouseWheelUnit, Painter, PointerButton, Pos2, StrokeKind};

/// A touchpad's scrolling of this many points counts as one click of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
/// One step of the camera magnifies by about this much, so that a pinch follows the fingers.
const ZOOM_PER_NOTCH: f32 = 1.25;
/// The preview of a larger pattern shows only its outline and its first cells.
const MOST_CELLS_IN_PREVIEW: usize = 30_000;
const SELECTION: Color32 = Color32::from_rgb(60, 150, 255);
const PENDING_PASTE: Color32 = Color32::from_rgb(255, 110, 60);

/// The settings that decide what a press of the left button does.
#[derive(Clone, Copy)]
pub struct LeftButton {
    pub tool: Tool,
    pub brush: Brush,
    pub is_pasting: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    Stroke,
    Selection(Point),
    Pan,
}

#[derive(Default)]
pub struct Pointer {
    /// The position in pixels.
    position: [f64; 2],
    is_on_board: bool,
    drag: Option<Drag>,
    /// Scrolling that has not added up to a whole step of zoom.
    notches: f32,
}

impl Pointer {
    pub fn cell(&self, camera: &Camera) -> Option<Point> {
        self.is_on_board.then(|| camera.cell_at(self.position))
    }

    pub fn handle(
        &mut self,
        event: &Event,
        left_button: LeftButton,
        scale: f32,
        on_board: impl Fn(Pos2) -> bool,
        camera: &mut Camera,
    ) -> Option<Command> {
        let before = self.position;
        if let Event::PointerMoved(pos) | Event::PointerButton { pos, .. } = *event {
            self.position = [pos.x, pos.y].map(|points| f64::from(points * scale).round());
            self.is_on_board = on_board(pos);
        }
        let cell = camera.cell_at(self.position);
        match (event, self.drag) {
            (Event::PointerMoved(_), Some(Drag::Pan)) => {
                camera.pan([0, 1].map(|axis| self.position[axis] - before[axis]))
            }
            (Event::PointerMoved(_), Some(Drag::Stroke)) => {
                return Some(Command::ExtendStroke(cell));
            }
            (Event::PointerMoved(_), Some(Drag::Selection(anchor))) => {
                return Some(Command::Select(Some(between(anchor, cell))));
            }
            (&Event::PointerButton { button, pressed: true, modifiers, .. }, None)
                if self.is_on_board =>
            {
                let (drag, command) = match button {
                    PointerButton::Primary if left_button.is_pasting => {
                        (None, Some(Command::Place(cell)))
                    }
                    PointerButton::Primary
                        if left_button.tool == Tool::Select || modifiers.shift =>
                    {
                        (Some(Drag::Selection(cell)), Some(Command::Select(None)))
                    }
                    PointerButton::Primary => {
                        (Some(Drag::Stroke), Some(Command::BeginStroke(cell, left_button.brush)))
                    }
                    _ => (Some(Drag::Pan), None),
                };
                self.drag = drag;
                return command;
            }
            // Losing the focus ends a drag too, since the button's release may go to another
            // window.
            (Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false), _) => {
                return matches!(self.drag.take(), Some(Drag::Stroke))
                    .then_some(Command::EndStroke);
            }
            (&Event::MouseWheel { unit, delta, .. }, _) if self.is_on_board => {
                let points_per_notch =
                    if unit == MouseWheelUnit::Point { POINTS_PER_NOTCH } else { 1.0 };
                self.zoom(delta.y / points_per_notch, camera);
            }
            (&Event::Zoom(factor), _) if self.is_on_board && factor.is_normal() => {
                self.zoom(factor.abs().log(ZOOM_PER_NOTCH), camera);
            }
            (Event::PointerGone, _) => self.is_on_board = false,
            _ => {}
        }
        None
    }

    fn zoom(&mut self, notches: f32, camera: &mut Camera) {
        self.notches += notches;
        camera.zoom(self.notches as i32, self.position);
        self.notches = self.notches.fract();
    }

    pub fn overlay(
        &self,
        painter: &Painter,
        status: &Status,
        brush: Option<Brush>,
        camera: &Camera,
    ) {
        let overlay = Overlay { painter, camera };
        status.selection.into_iter().for_each(|selection| overlay.frame(selection, SELECTION, 0.2));
        match (self.cell(camera), &status.pending_paste, brush) {
            (Some(cell), Some(paste), _) => overlay.preview(paste, cell),
            (Some(cell), None, Some(brush)) => overlay.frame(brush.on(cell), Color32::GRAY, 0.0),
            _ => {}
        }
    }
}

fn between(a: Point, b: Point) -> Rect {
    Rect::new(a.x.min(b.x), a.y.min(b.y), a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1)
}

struct Overlay<'a> {
    painter: &'a Painter,
    camera: &'a Camera,
}

impl Overlay<'_> {
    /// Returns where cells are on the screen. The result is at least a pixel wide and high, and is
    /// clamped near the screen so that it loses no precision.
    fn on_screen(&self, cells: Rect) -> egui::Rect {
        let (scale, screen) = (self.painter.pixels_per_point(), self.camera.screen());
        let corner = |x: i64, y: i64| {
            let pixel = self.camera.pixel_of(Point::new(x, y));
            let [x, y] = [0, 1]
                .map(|axis| pixel[axis].clamp(-8.0, f64::from(screen[axis]) + 8.0) as f32 / scale);
            Pos2::new(x, y)
        };
        let first = corner(cells.x, cells.y);
        let last = corner(
            cells.x.saturating_add_unsigned(cells.width),
            cells.y.saturating_add_unsigned(cells.height),
        );
        egui::Rect::from_min_max(first, last.max(first + egui::Vec2::splat(1.0 / scale)))
    }

    fn frame(&self, cells: Rect, colour: Color32, opacity: f32) {
        self.painter.rect(
            self.on_screen(cells),
            0.0,
            colour.gamma_multiply(opacity),
            (1.0, colour),
            StrokeKind::Outside,
        );
    }

    fn preview(&self, paste: &PendingPaste, centre: Point) {
        let (dx, dy) = paste.offset_to(centre);
        self.frame(
            Rect { x: paste.bounds.x + dx, y: paste.bounds.y + dy, ..paste.bounds },
            PENDING_PASTE,
            0.1,
        );
        let mut mesh = egui::Mesh::default();
        for cell in paste.pattern.cells().take(MOST_CELLS_IN_PREVIEW) {
            mesh.add_colored_rect(
                self.on_screen(Rect::new(cell.x + dx, cell.y + dy, 1, 1)),
                PENDING_PASTE,
            );
        }
        self.painter.add(mesh);
    }
}
