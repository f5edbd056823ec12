//! The open window, and its link to the *worker*, which is the thread that runs the board.

use super::painter::Painter;
use super::surface::Surface;
use super::{Flags, UserEvent, dialogs};
use crate::Rule;
use crate::app::settings::Store;
use crate::app::{BoardFile, Command, Status, View, ViewController, unused_name};
use crate::front::common::console;
use crate::front::common::messages::Messages;
use crate::front::common::worker::{MakeConfig, Worker};
use crate::front::panels::{Panels, Purpose, Request};
use anyhow::Context;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window};

const SMALLEST_SIZE: [u32; 2] = [480, 320];
const LARGEST_SIZE: [u32; 2] = [8192; 2];

pub struct OpenWindow {
    window: Arc<Window>,
    adapter: Option<String>,
    painter: Painter,
    input: egui_winit::State,
    panels: Panels,
    view: ViewController,
    worker: Worker,
    proxy: EventLoopProxy<UserEvent>,
    status: Option<Status>,
    animates_at: Option<Instant>,
    /// The size in points that the window was given at first.
    first_size: [u32; 2],
    /// The latest size in points that the window had while it was neither maximised nor full-screen.
    size: [u32; 2],
    /// Whether the first board is the default soup.
    had_welcome: bool,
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

impl OpenWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        Flags { adapter, theme, size, has_welcome }: Flags,
        make_config: &MakeConfig,
        proxy: EventLoopProxy<UserEvent>,
    ) -> anyhow::Result<Self> {
        let store = Store::of_this_user();
        let size = size.unwrap_or(store.settings.window_size);
        let size = [0, 1].map(|axis| size[axis].clamp(SMALLEST_SIZE[axis], LARGEST_SIZE[axis]));
        let attributes = Window::default_attributes()
            .with_title("starting - cellwright")
            .with_min_inner_size(LogicalSize::<u32>::from(SMALLEST_SIZE))
            .with_inner_size(LogicalSize::<u32>::from(size));
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let surface = Surface::new(event_loop, Arc::clone(&window), adapter)?;
        let (mut config, own_proxy) = (make_config(Some(surface.gpu()))?, proxy.clone());
        (config.pace.usual, config.drawing_store) =
            (store.settings.speed(), store.drawings.clone());
        let wake = move || _ = own_proxy.send_event(UserEvent::Update);
        Ok(Self {
            worker: Worker::spawn(config, Messages { cure: super::cure, logs: true }, wake),
            view: ViewController::new(surface.size()),
            painter: Painter::new(surface),
            input: new_input(&window),
            panels: Panels::new(store, theme, has_welcome),
            adapter: adapter.map(str::to_owned),
            window,
            proxy,
            status: None,
            animates_at: None,
            first_size: size,
            size,
            had_welcome: has_welcome,
            occluded: false,
            dialog_is_open: false,
        })
    }

    /// Closes the window. If the person has not quit through it, there was no chance to ask about
    /// unsaved drawing, which then goes to a numbered file. That happens after a signal, a
    /// destroyed window, or Quit in the Dock of macOS.
    pub fn close(mut self) {
        if !self.status.as_ref().is_some_and(|status| status.has_quit) {
            self.worker.send(Command::Rescue);
        }
        self.window.set_visible(false);
        if self.size != self.first_size {
            self.panels.store.change(|settings| settings.window_size = self.size);
        }
        // Neither a glance at the default soups nor an empty board should replace somebody's work.
        let is_worth_keeping =
            |it: &Status| it.population > 0 && !(self.had_welcome && it.is_a_plain_soup);
        if let Some(status) = self.status.filter(is_worth_keeping)
            && let Some(folder) = self.panels.store.folder.clone()
        {
            let file = status.file.as_ref().and_then(BoardFile::path);
            let is_unsaved = status.has_unsaved_drawing;
            self.panels.store.change(|settings| settings.note_last_board(file, is_unsaved));
            self.worker.send(Command::KeepAsLastBoard(folder));
        }
        drop(self.worker);
    }

    pub fn on_user_event(
        &mut self,
        event_loop: &ActiveEventLoop,
        event: UserEvent,
    ) -> anyhow::Result<()> {
        self.dialog_is_open &= matches!(event, UserEvent::Update);
        match event {
            UserEvent::DialogClosed(purpose, path) => self.panels.close_file_dialog(purpose, path),
            UserEvent::NoDialog(purpose) => self.panels.ask_for_path(purpose),
            UserEvent::End => event_loop.exit(),
            UserEvent::Update => {}
        }
        self.handle_requests();
        let update = self.worker.take_update()?;
        if let Some(status) = update.status {
            self.window.set_title(&format!("{status} - cellwright"));
            if status.has_quit {
                event_loop.exit();
            }
            self.status = Some(status);
        }
        if let Some(aim) = update.aim {
            self.view.aim(aim);
        }
        if let Some(overview) = update.overview {
            self.panels.set_overview(overview);
        }
        if let Some(text) = update.copied {
            self.input.set_clipboard_text(text);
        }
        if let Some(snapshot) = update.snapshot {
            self.painter.board_renderer.set_picture(snapshot.picture, snapshot.generations);
        }
        self.window.request_redraw();
        Ok(())
    }

    pub fn on_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
        match &event {
            WindowEvent::RedrawRequested => return self.redraw(event_loop),
            WindowEvent::CloseRequested => {
                self.panels.quit();
                return self.handle_requests();
            }
            // egui would ask the window that is gone for its size.
            WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::Resized(size) => {
                self.painter.surface.resize(*size);
                if size.width > 0
                    && !self.window.is_maximized()
                    && self.window.fullscreen().is_none()
                {
                    self.size = size.to_logical::<u32>(self.window.scale_factor()).into();
                }
            }
            WindowEvent::Occluded(occluded) => {
                self.occluded = *occluded;
                self.report_viewport();
            }
            WindowEvent::DroppedFile(path) if self.panels.accepts_a_file(self.dialog_is_open) => {
                self.panels.use_path(Purpose::Open, path.clone());
            }
            _ => {}
        }
        if self.input.on_window_event(&self.window, &event).repaint {
            self.window.request_redraw();
        }
    }

    /// Requests a redraw if an animation's next frame is due, and otherwise returns when it will
    /// be.
    pub fn next_animation(&mut self) -> Option<Instant> {
        if self.animates_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.window.request_redraw();
        }
        self.animates_at
    }

    /// Tells the worker what to take pictures of, which is nothing while the window is hidden.
    fn report_viewport(&mut self) {
        let is_visible = !self.occluded && !self.painter.surface.size().contains(&0);
        let view = View {
            viewport: self.view.camera.viewport(),
            has_overview: self.panels.store.settings.overview,
        };
        self.worker.set_view(is_visible.then_some(view));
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
        let context = self.input.egui_ctx().clone();
        let progress = self.worker.progress();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            self.panels.show(ui, self.status.as_ref(), progress, &mut self.view);
        });
        self.report_viewport();
        self.painter.board_renderer.look = self.panels.look();
        self.handle_requests();
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|root| root.repaint_delay);
        self.animates_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let shapes =
            context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let (rule, textures) = (self.rule(), std::mem::take(&mut output.textures_delta));
        self.painter.paint(&self.view.camera, &rule, &shapes, textures, output.pixels_per_point);
    }

    /// Replaces a lost device, and says whether it could. If not, the board is saved and the window
    /// closes.
    fn replace_device(&mut self, event_loop: &ActiveEventLoop) -> bool {
        self.painter.surface.release();
        match Surface::new(event_loop, Arc::clone(&self.window), self.adapter.as_deref()) {
            Ok(surface) => {
                self.worker.send(Command::UseDevice(surface.gpu()));
                // A new context sends its fonts again, which the new device lacks.
                (self.painter, self.input) = (Painter::new(surface), new_input(&self.window));
                self.panels.forget_textures();
                true
            }
            Err(error) => {
                console::note(format_args!("error: the GPU was lost, and {error}"));
                self.worker.send(Command::SaveNumbered(".".into()));
                event_loop.exit();
                false
            }
        }
    }

    fn handle_requests(&mut self) {
        for request in self.panels.take_requests() {
            self.handle_request(request);
        }
    }

    fn handle_request(&mut self, request: Request) {
        match request {
            Request::Command(command) => self.worker.send(command),
            Request::Escape => self.worker.escape(),
            Request::Paste => {
                self.worker.send(Command::Paste(self.input.clipboard_text().unwrap_or_default()))
            }
            Request::Dialog(purpose) => {
                if !std::mem::replace(&mut self.dialog_is_open, true) {
                    dialogs::show(purpose, &self.window, self.proxy.clone());
                }
            }
            Request::ToggleFullScreen => {
                self.window.set_fullscreen(
                    self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                );
            }
            // A window has no address, so its panels do not offer this.
            Request::Share => {}
            Request::Screenshot => {
                let path = unused_name(Path::new(""), "png");
                self.worker.send(Command::Say(match self.save_screenshot(&path) {
                    Ok(()) => format!("saved {}", path.display()),
                    Err(error) => format!("error: {}: {error}", path.display()),
                }));
            }
        }
    }

    fn save_screenshot(&self, path: &Path) -> anyhow::Result<()> {
        let png = self.painter.board_renderer.screenshot(&self.view.camera, &self.rule())?;
        Ok(std::fs::File::create_new(path)?.write_all(&png)?)
    }
}
