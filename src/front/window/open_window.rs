//! The open window, and its link to each tab's *worker*, which is the thread that runs that board.

use super::painter::Painter;
use super::surface::Surface;
use super::tabs::{Tab, Tabs};
use super::{Flags, UserEvent, dialogs};
use crate::app::keys::TabAction;
use crate::app::settings::Store;
use crate::app::{BoardFile, Command, Status, unused_name};
use crate::front::common::console;
use crate::front::common::worker::MakeConfig;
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
    tabs: Tabs,
    proxy: EventLoopProxy<UserEvent>,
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
    let context = egui::Context::default();
    context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None)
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
        let painter = Painter::new(surface);
        Ok(Self {
            tabs: Tabs::new(config, painter.new_renderer(), painter.surface.size(), Arc::new(wake)),
            painter,
            input: new_input(&window),
            panels: Panels::new(store, theme, has_welcome),
            adapter: adapter.map(str::to_owned),
            window,
            proxy,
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
        self.window.set_visible(false);
        let current = self.tabs.all.remove(self.tabs.current_index());
        // Each is dropped before the next is rescued, so that they do not take the same name.
        let rescue = |tab: &Tab| (!tab.has_quit()).then(|| tab.worker.send(Command::Rescue));
        self.tabs.all.drain(..).for_each(|tab| _ = rescue(&tab));
        rescue(&current);
        if self.size != self.first_size {
            self.panels.store.change(|settings| settings.window_size = self.size);
        }
        // Neither a glance at the default soups nor an empty board should replace somebody's work.
        let is_worth_keeping =
            |it: &Status| it.population > 0 && !(self.had_welcome && it.is_a_plain_soup);
        if let Some(status) = current.status.filter(is_worth_keeping)
            && let Some(folder) = self.panels.store.folder.clone()
        {
            let file = status.file.as_ref().and_then(BoardFile::path);
            let is_unsaved = status.has_unsaved_drawing;
            self.panels.store.change(|settings| settings.note_last_board(file, is_unsaved));
            current.worker.send(Command::KeepAsLastBoard(folder));
        }
        drop(current.worker);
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
        let (current, count) = (self.tabs.current_index(), self.tabs.all.len());
        for (index, tab) in self.tabs.all.iter_mut().enumerate() {
            let update = tab.take_update()?;
            if let Some(text) = update.copied {
                self.input.set_clipboard_text(text);
            }
            if let Some(overview) = update.overview.filter(|_| index == current) {
                self.panels.set_overview(overview);
            }
            if let Some(preview) = update.preview.filter(|_| index == current) {
                self.panels.set_preview(preview);
            }
        }
        if count > 1 && self.tabs.current().has_quit() {
            // Whatever is open is about the board that has gone.
            self.panels.close_dialogs();
            self.panels.take_requests();
            self.panels.leave_board();
        }
        self.tabs.remove_closed();
        if self.tabs.current().has_quit() {
            event_loop.exit();
        }
        if let Some(index) = self.tabs.asking() {
            self.handle_request(Request::Tabs(TabAction::Show(index)));
        }
        self.show_title();
        self.window.request_redraw();
        Ok(())
    }

    fn show_title(&mut self) {
        if let Some(status) = &self.tabs.current().status {
            self.window.set_title(&format!("{status} - cellwright"));
        }
    }

    fn send(&self, command: Command) {
        self.tabs.current().worker.send(command);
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

    /// Tells the workers what to take pictures of, which is nothing while the window is hidden.
    fn report_viewport(&mut self) {
        let is_visible = !self.occluded && !self.painter.surface.size().contains(&0);
        let Tab { status, view, .. } = self.tabs.current();
        let wanted = status
            .as_ref()
            .filter(|_| is_visible)
            .map(|status| self.panels.wanted_view(status, view));
        self.tabs.report_views(wanted, self.panels.layout_beside);
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting()
            || (self.painter.surface.gpu().is_lost() && !self.replace_device(event_loop))
        {
            return;
        }
        let context = self.input.egui_ctx().clone();
        self.panels.tabs = self.tabs.row();
        let tab = self.tabs.current_mut();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            self.panels.show(ui, tab.status.as_ref(), tab.worker.progress(), &mut tab.view);
        });
        self.report_viewport();
        for Tab { renderer, status, .. } in &mut self.tabs.all {
            renderer.look =
                status.as_ref().map_or(self.panels.look(), |it| self.panels.look_of(it));
        }
        // A change of tab waits until this frame has been drawn, since the panels were laid out for the old one.
        let (tab_requests, others): (Vec<_>, Vec<_>) = self
            .panels
            .take_requests()
            .into_iter()
            .partition(|request| matches!(request, Request::Tabs(_)));
        others.into_iter().for_each(|request| self.handle_request(request));
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|root| root.repaint_delay);
        self.animates_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let shapes =
            context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let (boards, textures) =
            (Vec::from_iter(self.tabs.in_sight()), std::mem::take(&mut output.textures_delta));
        self.painter.paint(&boards, &shapes, textures, output.pixels_per_point);
        tab_requests.into_iter().for_each(|request| self.handle_request(request));
    }

    /// Replaces a lost device, and says whether it could. If not, the board is saved and the window
    /// closes.
    fn replace_device(&mut self, event_loop: &ActiveEventLoop) -> bool {
        self.painter.surface.release();
        match Surface::new(event_loop, Arc::clone(&self.window), self.adapter.as_deref()) {
            Ok(surface) => {
                let gpu = surface.gpu();
                // A new context sends its fonts again, which the new device lacks.
                (self.painter, self.input) = (Painter::new(surface), new_input(&self.window));
                self.tabs.blank.setup = self.tabs.blank.setup.clone().gpu(gpu.clone());
                for tab in &mut self.tabs.all {
                    tab.worker.send(Command::UseDevice(gpu.clone()));
                    tab.renderer = self.painter.new_renderer();
                }
                self.panels.forget_textures();
                true
            }
            Err(error) => {
                console::note(format_args!("error: the GPU was lost, and {error}"));
                self.send(Command::SaveNumbered(".".into()));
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
            // A file dialog is about the current board, which must stay so until it closes.
            Request::Tabs(_) if self.dialog_is_open => {}
            Request::Tabs(action) => self.change_tabs(|tabs| tabs.act(action)),
            Request::Command(Command::Quit) => self.change_tabs(Tabs::quit),
            Request::Command(command) => {
                self.tabs.is_quitting &= !matches!(command, Command::Dismiss);
                self.send(command);
            }
            Request::Escape => self.tabs.current().worker.escape(),
            Request::Paste => {
                let text = self.input.clipboard_text().unwrap_or_default();
                self.send(Command::Paste(text));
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
                self.send(Command::Say(match self.save_screenshot(&path) {
                    Ok(()) => format!("saved {}", path.display()),
                    Err(error) => format!("error: {}: {error}", path.display()),
                }));
            }
        }
    }

    fn change_tabs(&mut self, change: impl FnOnce(&mut Tabs)) {
        let before = self.tabs.current_index();
        change(&mut self.tabs);
        if self.tabs.current_index() != before {
            self.tabs.all[before].worker.send(Command::EndDrag);
            // What was being typed is about the board that has been left.
            self.panels.close_dialogs();
            for request in self.panels.take_requests() {
                if let Request::Command(command) = request {
                    self.tabs.all[before].worker.send(command);
                }
            }
            self.panels.leave_board();
            self.show_title();
        }
        self.window.request_redraw();
    }

    fn save_screenshot(&self, path: &Path) -> anyhow::Result<()> {
        let tab = self.tabs.current();
        let png = tab.renderer.screenshot(&tab.view.own_columns(), &tab.rule())?;
        Ok(std::fs::File::create_new(path)?.write_all(&png)?)
    }
}
