//! The open window, and its link to the worker.

use super::painter::Painter;
use super::panels::{Panels, Request};
use super::surface::Surface;
use super::{Signal, dialogs};
use crate::Rule;
use crate::app::lookout::Lookout;
use crate::app::naming::unused_name;
use crate::app::worker::Worker;
use crate::app::{Begin, Command, Status};
use anyhow::Context;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window};

pub struct Front {
    window: Arc<Window>,
    adapter: Option<String>,
    painter: Painter,
    input: egui_winit::State,
    panels: Panels,
    lookout: Lookout,
    worker: Worker,
    signals: EventLoopProxy<Signal>,
    status: Option<Status>,
    animates_at: Option<Instant>,
    occluded: bool,
    dialog_is_open: bool,
}

fn new_input(window: &Window) -> egui_winit::State {
    let scale = Some(window.scale_factor() as f32);
    egui_winit::State::new(
        egui::Context::default(),
        egui::ViewportId::ROOT,
        window,
        scale,
        None,
        None,
    )
}

impl Front {
    pub fn open(
        event_loop: &ActiveEventLoop,
        adapter: Option<&str>,
        begin: &Begin,
        signals: EventLoopProxy<Signal>,
    ) -> anyhow::Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("starting - cellwright")
            .with_inner_size(LogicalSize::new(1280, 800));
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let surface = Surface::new(event_loop, Arc::clone(&window), adapter)?;
        let waker = signals.clone();
        Ok(Self {
            worker: Worker::spawn(begin(Some(surface.gpu()))?, move || {
                _ = waker.send_event(Signal::News)
            }),
            lookout: Lookout::new(surface.size()),
            painter: Painter::new(surface),
            input: new_input(&window),
            panels: Panels::default(),
            adapter: adapter.map(str::to_owned),
            window,
            signals,
            status: None,
            animates_at: None,
            occluded: false,
            dialog_is_open: false,
        })
    }

    /// Unless the user has quit here, there was no chance to ask, so unsaved drawing goes to a numbered
    /// file. That covers a signal, a destroyed window, and Quit in the Dock of macOS.
    pub fn close(self) {
        if !self.status.is_some_and(|status| status.has_quit) {
            self.worker.apply(Command::Rescue);
        }
        self.window.set_visible(false);
        self.worker.finish();
    }

    pub fn on_signal(
        &mut self,
        event_loop: &ActiveEventLoop,
        signal: Signal,
    ) -> anyhow::Result<()> {
        self.dialog_is_open &= matches!(signal, Signal::News);
        match signal {
            Signal::DialogClosed(Some(command)) => self.worker.apply(command),
            Signal::NoDialog(dialog) => self.panels.ask_for_path(dialog, self.usual_extension()),
            Signal::End => event_loop.exit(),
            Signal::News | Signal::DialogClosed(None) => {}
        }
        let news = self.worker.take_news();
        news.failure.map_or(Ok(()), Err)?;
        if let Some(status) = news.status {
            self.window.set_title(&format!("{status} - cellwright"));
            status.has_quit.then(|| event_loop.exit());
            self.status = Some(status);
        }
        news.wanted_view.into_iter().for_each(|rect| self.lookout.fit(rect));
        news.copied.into_iter().for_each(|text| self.input.set_clipboard_text(text));
        if let Some(picture) = news.picture {
            self.painter.board.set_picture(picture);
        }
        self.window.request_redraw();
        Ok(())
    }

    pub fn on_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
        match &event {
            WindowEvent::RedrawRequested => return self.redraw(event_loop),
            WindowEvent::CloseRequested => return self.worker.apply(Command::Quit),
            // egui would ask the window that is gone for its size.
            WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::Resized(size) => self.painter.surface.resize(*size),
            WindowEvent::Occluded(occluded) => {
                self.occluded = *occluded;
                self.lookout.aim(&self.worker, !occluded);
            }
            WindowEvent::DroppedFile(path) => self.worker.apply(Command::Open(path.clone())),
            _ => {}
        }
        if self.input.on_window_event(&self.window, &event).repaint {
            self.window.request_redraw();
        }
    }

    /// Asks for the frame that an animation is waiting for, or says when it will be.
    pub fn next_animation(&mut self) -> Option<Instant> {
        if self.animates_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.window.request_redraw();
        }
        self.animates_at
    }

    fn usual_extension(&self) -> &'static str {
        Status::usual_extension(self.status.as_ref())
    }

    fn rule(&self) -> Rule {
        self.status.as_ref().map(|status| status.rule.clone()).unwrap_or_default()
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting()
            || (self.painter.surface.gpu().is_lost() && !self.replace_device(event_loop))
        {
            return;
        }
        let (context, size) = (self.input.egui_ctx().clone(), self.painter.surface.size());
        let progress = self.worker.progress();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            self.panels.show(ui, self.status.as_ref(), progress, &mut self.lookout);
        });
        self.lookout.aim(&self.worker, !self.occluded && !size.contains(&0));
        self.painter.board.look = self.panels.look;
        for request in self.panels.take_requests() {
            self.serve(request);
        }
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|root| root.repaint_delay);
        self.animates_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let shapes =
            context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let (rule, textures) = (self.rule(), std::mem::take(&mut output.textures_delta));
        self.painter.paint(&self.lookout.camera, &rule, &shapes, textures, output.pixels_per_point);
    }

    /// Says whether there is a new one. If not, the board is saved and the window closes.
    fn replace_device(&mut self, event_loop: &ActiveEventLoop) -> bool {
        self.painter.surface.release();
        match Surface::new(event_loop, Arc::clone(&self.window), self.adapter.as_deref()) {
            Ok(surface) => {
                self.worker.apply(Command::UseDevice(surface.gpu()));
                // A new context sends its fonts again, which the new device lacks.
                (self.painter, self.input) = (Painter::new(surface), new_input(&self.window));
                self.panels.forget_textures();
                true
            }
            Err(error) => {
                crate::front::console::note(format_args!("error: the GPU was lost, and {error}"));
                self.worker.apply(Command::SaveNumbered(".".into()));
                event_loop.exit();
                false
            }
        }
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Command(command) => self.worker.apply(command),
            Request::Escape => self.worker.escape(),
            Request::Paste => {
                self.worker.apply(Command::Paste(self.input.clipboard_text().unwrap_or_default()))
            }
            Request::Dialog(dialog) => {
                if !std::mem::replace(&mut self.dialog_is_open, true) {
                    dialogs::show(
                        dialog,
                        self.usual_extension(),
                        &self.window,
                        self.signals.clone(),
                    );
                }
            }
            Request::ToggleFullScreen => {
                self.window.set_fullscreen(
                    self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                );
            }
            Request::Screenshot => {
                let path = unused_name(Path::new(""), "png");
                self.worker.apply(Command::Say(match self.save_screenshot(&path) {
                    Ok(()) => format!("saved {}", path.display()),
                    Err(error) => format!("error: {}: {error}", path.display()),
                }));
            }
        }
    }

    fn save_screenshot(&self, path: &Path) -> anyhow::Result<()> {
        let png = self.painter.board.screenshot(&self.lookout.camera, &self.rule())?;
        Ok(std::fs::File::create_new(path)?.write_all(&png)?)
    }
}
