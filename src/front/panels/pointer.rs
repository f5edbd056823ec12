//! What the pointer does on the board.

use crate::app::keys::Tool;
use crate::app::{Command, Status};
use crate::view::Camera;
use crate::{Point, Rect};
use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Ui, Vec2};

/// A touchpad's scrolling of this many points counts as one click of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
/// One step of the camera magnifies by about this much, so that a pinch follows the fingers.
const ZOOM_PER_NOTCH: f32 = 1.25;
/// A drag scrolls the view from this many points inside the board's area, since the pointer cannot
/// leave a window that fills the screen.
const SCROLLING_MARGIN: f32 = 4.0;
/// Where single cells cannot be seen, a paste must be this large on the screen to be put down.
const MIN_PIXELS_OF_A_PASTE: f64 = 8.0;

/// The settings that decide what a press of the left button does.
#[derive(Clone, Copy)]
pub struct LeftButton<'a> {
    pub tool: Tool,
    pub repeats_paste: bool,
    pub status: &'a Status,
}

#[derive(Clone, Copy)]
enum Drag {
    Stroke,
    /// A line from this cell, which is drawn once the button is let go.
    Line(Point),
    Selection(Point),
    Move,
    Pan,
}

#[derive(Default)]
pub struct Pointer {
    /// The position in pixels.
    position: [f64; 2],
    last_on_board: Option<[f64; 2]>,
    is_on_board: bool,
    drag: Option<Drag>,
    /// Scrolling that has not added up to a whole step of zoom.
    notches: f32,
}

/// The tool that works at this scale. Where a cell is smaller than a pixel, an edit could not be seen.
pub fn usable(tool: Tool, camera: &Camera) -> Tool {
    if tool != Tool::Select && camera.pixels_per_cell() < 1.0 { Tool::Pan } else { tool }
}

impl Pointer {
    pub fn cell(&self, camera: &Camera) -> Option<Point> {
        self.is_on_board.then(|| camera.cell_at(self.position))
    }

    /// The pixel at which a held paste lies. It stays there while the pointer is on the paste's buttons.
    pub fn last_on_board(&self, camera: &Camera) -> [f64; 2] {
        self.last_on_board.unwrap_or(camera.screen().map(|side| f64::from(side / 2)))
    }

    #[cfg(feature = "window")]
    pub fn drop_the_drag(&mut self) {
        self.drag = None;
    }

    /// The ends of the line that is being dragged.
    pub fn line(&self, camera: &Camera) -> Option<[Point; 2]> {
        let Some(Drag::Line(start)) = self.drag else { return None };
        Some([start, camera.cell_at(self.position)])
    }

    pub fn cursor(&self, tool: Tool, status: &Status, camera: &Camera) -> Option<CursorIcon> {
        let cell = self.cell(camera)?;
        Some(match (self.drag, usable(tool, camera)) {
            (Some(Drag::Pan), _) => CursorIcon::Grabbing,
            _ if status.held_paste.is_some() => CursorIcon::Default,
            (_, Tool::Pan) => CursorIcon::Grab,
            (None | Some(Drag::Move), Tool::Select)
                if camera.pixels_per_cell() >= 1.0 && is_selected(cell, status) =>
            {
                CursorIcon::Move
            }
            _ => CursorIcon::Crosshair,
        })
    }

    pub fn handle(
        &mut self,
        event: &Event,
        left_button: LeftButton,
        scale: f32,
        on_board: impl Fn(Pos2) -> bool,
        camera: &mut Camera,
    ) -> Vec<Command> {
        let before = self.position;
        if let Event::PointerMoved(pos) | Event::PointerButton { pos, .. } = *event {
            self.position = [pos.x, pos.y].map(|points| f64::from(points * scale).round());
            self.is_on_board = on_board(pos);
            self.last_on_board = self.is_on_board.then_some(self.position).or(self.last_on_board);
        }
        let cell = camera.cell_at(self.position);
        match (event, self.drag) {
            (Event::PointerMoved(_), Some(Drag::Pan)) => {
                camera.pan([0, 1].map(|axis| self.position[axis] - before[axis]))
            }
            (Event::PointerMoved(_), Some(_)) => return self.drag_to(cell).into_iter().collect(),
            (&Event::PointerButton { button, pressed: true, modifiers, .. }, None)
                if self.is_on_board =>
            {
                let command;
                (self.drag, command) = match button {
                    PointerButton::Primary => press(left_button, cell, modifiers.shift, camera),
                    _ => (Some(Drag::Pan), None),
                };
                return command.into_iter().collect();
            }
            // Losing the focus ends a drag too, since the button's release may go to another
            // window.
            (Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false), _) => {
                return match self.drag.take() {
                    Some(Drag::Stroke | Drag::Move) => vec![Command::EndDrag],
                    Some(Drag::Line(start)) => vec![
                        Command::BeginStroke(start),
                        Command::ExtendStroke(cell),
                        Command::EndDrag,
                    ],
                    _ => Vec::new(),
                };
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
        Vec::new()
    }

    fn drag_to(&self, cell: Point) -> Option<Command> {
        match self.drag? {
            Drag::Stroke => Some(Command::ExtendStroke(cell)),
            Drag::Selection(anchor) => {
                Some(Command::Select(Some(Rect::of_cell(anchor).union(Rect::of_cell(cell)))))
            }
            Drag::Move => Some(Command::MoveTo(cell)),
            Drag::Line(_) | Drag::Pan => None,
        }
    }

    /// Scrolls the view while a drag is past the edge of `area`, the faster the further it is, and
    /// returns the command that continues the drag.
    pub fn scroll_past_the_edge(
        &self,
        ui: &Ui,
        area: egui::Rect,
        camera: &mut Camera,
    ) -> Option<Command> {
        self.drag.filter(|drag| !matches!(drag, Drag::Pan))?;
        let scale = ui.pixels_per_point();
        let position = Pos2::from(self.position.map(|pixels| pixels as f32 / scale));
        let past = Some(position - area.shrink(SCROLLING_MARGIN).clamp(position))
            .filter(|&past| past != Vec2::ZERO)?;
        let points_per_second = past.normalized() * (200.0 + 15.0 * past.length()).min(2000.0);
        let pixels = points_per_second * scale * ui.input(|input| input.stable_dt).min(0.05);
        camera.pan([pixels.x, pixels.y].map(|pixels| -f64::from(pixels)));
        ui.request_repaint();
        self.drag_to(camera.cell_at(self.position))
    }

    fn zoom(&mut self, notches: f32, camera: &mut Camera) {
        self.notches += notches;
        camera.zoom(self.notches as i32, self.position);
        self.notches = self.notches.fract();
    }
}

fn is_selected(cell: Point, status: &Status) -> bool {
    status.selection.is_some_and(|(rect, _)| rect.contains(cell))
}

/// Returns the drag that a press of the left button begins, and its first command.
fn press(
    button: LeftButton,
    cell: Point,
    has_shift: bool,
    camera: &Camera,
) -> (Option<Drag>, Option<Command>) {
    let shows_cells = camera.pixels_per_cell() >= 1.0;
    if let Some(paste) = &button.status.held_paste {
        let pixels =
            paste.outline.width.max(paste.outline.height) as f64 * camera.pixels_per_cell();
        if !shows_cells && pixels < MIN_PIXELS_OF_A_PASTE {
            return (Some(Drag::Pan), Some(Command::Say("zoom in to put it down".into())));
        }
        let put_down =
            if has_shift || button.repeats_paste { Command::Stamp } else { Command::Place };
        return (None, Some(put_down(cell)));
    }
    match if has_shift { Tool::Select } else { usable(button.tool, camera) } {
        Tool::Select if shows_cells && !has_shift && is_selected(cell, button.status) => {
            (Some(Drag::Move), Some(Command::BeginMove(cell)))
        }
        Tool::Select => (Some(Drag::Selection(cell)), Some(Command::Select(None))),
        Tool::Draw => (Some(Drag::Stroke), Some(Command::BeginStroke(cell))),
        Tool::Line => (Some(Drag::Line(cell)), None),
        Tool::Pan => (Some(Drag::Pan), None),
        Tool::Eyedropper => (None, Some(Command::PickState(cell))),
    }
}
