//! The open window, its camera, and its link to the worker.

use super::keys::{Action, action_for};
use super::pointer::Pointer;
use super::surface::Surface;
use super::{Signal, Start, dialogs};
use crate::app::Command;
use crate::app::worker::Worker;
use anyhow::Context;
use cellwright::internal::{Camera, Renderer, Viewport};
use cellwright::{Rect, Rule};
use std::sync::Arc;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::window::Window;

/// An arrow key pans by this part of the window.
const ARROW_STEP: f64 = 0.1;

pub struct Front {
    window: Arc<Window>,
    surface: Surface,
    renderer: Renderer,
    worker: Worker,
    signals: EventLoopProxy<Signal>,
    camera: Camera,
    /// The last fitted rectangle and its camera. Until the user moves that, a resize fits again.
    fitted: Option<(Rect, Camera)>,
    rule: Rule,
    population: u128,
    looking_at: Option<Viewport>,
    pointer: Pointer,
    modifiers: ModifiersState,
    occluded: bool,
    dialog_is_open: bool,
}

impl Front {
    pub fn open(
        event_loop: &ActiveEventLoop,
        adapter: Option<&str>,
        start: Start,
        signals: EventLoopProxy<Signal>,
    ) -> anyhow::Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("starting - cellwright")
            .with_inner_size(LogicalSize::new(1280, 800));
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let surface = Surface::new(event_loop, Arc::clone(&window), adapter)?;
        let (gpu, waker) = (surface.gpu(), signals.clone());
        Ok(Self {
            renderer: Renderer::new(surface.gpu(), surface.format()),
            worker: Worker::spawn(start(gpu)?, move || _ = waker.send_event(Signal::News)),
            camera: Camera::new(surface.size()),
            window,
            surface,
            signals,
            fitted: None,
            rule: Rule::life(),
            population: 0,
            looking_at: None,
            pointer: Pointer::default(),
            modifiers: ModifiersState::empty(),
            occluded: false,
            dialog_is_open: false,
        })
    }

    pub fn close(self) {
        self.window.set_visible(false);
        self.worker.finish();
    }

    pub fn on_signal(&mut self, signal: Signal) -> anyhow::Result<()> {
        if let Signal::DialogClosed(command) = signal {
            self.dialog_is_open = false;
            command.into_iter().for_each(|command| self.worker.apply(command));
        }
        let news = self.worker.take_news();
        if let Some(error) = news.failure {
            return Err(error);
        }
        if let Some(status) = news.status {
            self.window.set_title(&format!("{status} - cellwright"));
            (self.rule, self.population) = (status.rule.clone(), status.population);
        }
        if let Some(rect) = news.wanted_view {
            self.fit(rect);
        }
        if let Some(picture) = news.picture.filter(|_| self.looking_at.is_some()) {
            self.renderer.set_picture(picture);
            self.window.request_redraw();
        }
        Ok(())
    }

    pub fn on_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.redraw(),
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::Occluded(occluded) => {
                self.occluded = occluded;
                self.view_changed();
            }
            WindowEvent::DroppedFile(path) => self.worker.apply(Command::Open(path)),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let Some(action) = action_for(&event, self.modifiers) {
                    self.act(event_loop, action);
                }
            }
            event => {
                let before = self.camera;
                if let Some(command) = self.pointer.handle(&event, &mut self.camera) {
                    self.worker.apply(command);
                }
                if self.camera != before {
                    self.view_changed();
                }
            }
        }
    }

    fn act(&mut self, event_loop: &ActiveEventLoop, action: Action) {
        match action {
            Action::Command(command) => self.worker.apply(command),
            Action::Quit => event_loop.exit(),
            Action::Pan(direction) => {
                let screen = self.camera.screen();
                let step = (ARROW_STEP * f64::from(screen[0].min(screen[1]))).ceil();
                self.camera.pan(direction.map(|sign| -sign * step));
                self.view_changed();
            }
            Action::Dialog(dialog) => {
                if !std::mem::replace(&mut self.dialog_is_open, true) {
                    dialogs::show(dialog, self.population, &self.window, self.signals.clone());
                }
            }
        }
    }

    fn fit(&mut self, rect: Rect) {
        self.camera.fit(rect);
        self.fitted = Some((rect, self.camera));
        self.view_changed();
    }

    fn resize(&mut self, size: PhysicalSize<u32>) {
        self.surface.resize(size);
        let untouched = self.fitted.filter(|&(_, camera)| camera == self.camera);
        self.camera.resize(self.surface.size());
        match untouched {
            Some((rect, _)) => self.fit(rect),
            None => self.view_changed(),
        }
    }

    fn view_changed(&mut self) {
        let visible = !self.occluded && !self.surface.size().contains(&0);
        let viewport = visible.then(|| self.camera.viewport());
        if viewport != self.looking_at {
            self.looking_at = viewport;
            self.worker.look(viewport);
        }
        self.window.request_redraw();
    }

    fn redraw(&mut self) {
        self.surface.present(|target| self.renderer.draw(target, &self.camera, &self.rule));
    }
}
