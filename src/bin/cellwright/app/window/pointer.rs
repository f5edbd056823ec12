//! What the mouse does: draw, pan and zoom.

use crate::app::Command;
use crate::app::stroke::Brush;
use cellwright::internal::Camera;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

/// A touchpad's scrolling of this many pixels counts as one click of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// Further out, a click would leave a cell that nobody could find again.
const MOST_CELLS_PER_PIXEL_TO_DRAW: u64 = 1024;

#[derive(Default)]
pub struct Pointer {
    position: [f64; 2],
    drawing: bool,
    panning: bool,
    /// Scrolling that has not added up to a whole step of zoom.
    notches: f64,
}

impl Pointer {
    pub fn handle(&mut self, event: &WindowEvent, camera: &mut Camera) -> Option<Command> {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                if self.panning {
                    camera.pan([position.x - self.position[0], position.y - self.position[1]]);
                }
                self.position = position.into();
                return self.drawing.then(|| Command::ExtendStroke(camera.cell_at(self.position)));
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                if state.is_pressed() && camera.viewport().block > MOST_CELLS_PER_PIXEL_TO_DRAW {
                    return Some(Command::Say("zoom in to draw".into()));
                }
                self.drawing = state.is_pressed();
                let cell = camera.cell_at(self.position);
                return Some(if self.drawing {
                    Command::BeginStroke(cell, Brush::default())
                } else {
                    Command::EndStroke
                });
            }
            WindowEvent::MouseInput {
                button: MouseButton::Right | MouseButton::Middle,
                state,
                ..
            } => {
                self.panning = state.is_pressed();
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.notches += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                camera.zoom(self.notches as i32, self.position);
                self.notches = self.notches.fract();
            }
            // A button's release may go to another window.
            WindowEvent::Focused(false) => {
                self.panning = false;
                return std::mem::take(&mut self.drawing).then_some(Command::EndStroke);
            }
            _ => {}
        }
        None
    }
}
