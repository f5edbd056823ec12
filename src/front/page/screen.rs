//! A viewer's canvas. eframe turns its events into egui's, and asks for each frame.

use super::graphics;
use super::mailbox::Mailbox;
use super::start::Start;
use crate::app::settings::{Settings, Store};
use crate::app::{Command, Status, ViewController};
use crate::front::panels::{Panels, Purpose, Request};
use crate::runtime::lock;
use crate::view::Renderer;
use egui::Event;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::{JsCast, JsError, JsValue};
use web_sys::WebGl2RenderingContext;

/// What is shown, which outlasts a lost device and its canvas.
pub struct Front {
    pub panels: Panels,
    view: ViewController,
    status: Option<Status>,
    /// The settings as the page has stored them.
    stored: Settings,
}

impl Front {
    pub fn new(mailbox: &Mailbox, start: &Start) -> Self {
        let (host, mut store) = (&mailbox.host, Store::default());
        store.drawings = host.drawing_store();
        match host.read_settings().map(|text| Settings::parse(text.as_bytes())) {
            Some(Ok(settings)) => store.settings = settings,
            Some(Err(fault)) => {
                host.set_settings_aside();
                let note = format_args!("the settings were damaged ({fault}), and are set aside");
                store.fault = Some(crate::Error::bad_input(note));
            }
            None => {}
        }
        let (stored, theme) =
            (store.settings.clone(), start.link.as_ref().ok().and_then(|link| link.theme));
        let panels = Panels::new(store, theme, host.is_the_whole_page() && start.is_default());
        Self { panels, view: ViewController::new([1, 1]), status: None, stored }
    }
}

pub struct Screen {
    mailbox: Rc<Mailbox>,
    front: Rc<RefCell<Front>>,
    renderer: Renderer,
    webgl: Option<WebGl2RenderingContext>,
}

impl Screen {
    pub async fn start(
        runner: &eframe::WebRunner,
        canvas: web_sys::HtmlCanvasElement,
        uses_webgpu: bool,
        mailbox: Rc<Mailbox>,
        front: Rc<RefCell<Front>>,
    ) -> Result<(), JsValue> {
        runner.destroy();
        let (gpu, setup) = graphics::open(&canvas, uses_webgpu).await.map_err(JsError::from)?;
        let webgl = (!uses_webgpu)
            .then(|| canvas.get_context("webgl2"))
            .transpose()?
            .flatten()
            .map(JsCast::unchecked_into);
        let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
        options.wgpu_options.wgpu_setup = setup.into();
        let (own_gpu, own_mailbox) = (gpu.clone(), mailbox.clone());
        let make = move |made: &eframe::CreationContext| {
            let format =
                made.wgpu_render_state.as_ref().ok_or("eframe has no device")?.target_format;
            *lock(&own_mailbox.screen) = Some(made.egui_ctx.clone());
            crate::front::panels::note_touch_screen(
                &made.egui_ctx,
                own_mailbox.host.has_a_touch_screen(),
            );
            front.borrow_mut().panels.forget_textures();
            front.borrow_mut().panels.graphics = Some(graphics::name(&own_gpu));
            let renderer = Renderer::new(own_gpu, format);
            Ok(Box::new(Self { mailbox: own_mailbox, front, renderer, webgl })
                as Box<dyn eframe::App>)
        };
        runner.start(canvas, options, Box::new(make)).await?;

        if mailbox.gpu.replace(Some(gpu.clone())).is_some() && uses_webgpu {
            mailbox.send(Command::UseDevice(gpu.clone()));
        }
        // The next frame then gives the view anew, which brings a picture for the new device.
        mailbox.set_view(None);
        let (lost, gpu, mailbox) =
            (gpu.lost.clone(), Arc::downgrade(&gpu), Rc::downgrade(&mailbox));
        js_sys::futures::spawn_local(async move {
            if lost.await.is_some()
                && gpu.strong_count() > 0
                && let Some(mailbox) = mailbox.upgrade()
            {
                mailbox.host.device_was_lost();
            }
        });
        Ok(())
    }

    fn handle(&self, request: Request, panels: &mut Panels) {
        let Mailbox { host, jobs, .. } = &*self.mailbox;
        match request {
            Request::Command(command) => self.mailbox.send(command),
            Request::Escape => jobs.escape().into_iter().for_each(|it| self.mailbox.send(it)),
            Request::Paste => host.paste(),
            Request::Dialog(Purpose::Open) => {
                panels.close_file_dialog(Purpose::Open, None);
                host.pick_file();
            }
            Request::Dialog(purpose) => panels.ask_for_path(purpose),
            Request::ToggleFullScreen => host.toggle_full_screen(),
            Request::Share => host.share(),
            // The browser has F12 and tabs of its own.
            Request::Screenshot | Request::Tabs(_) => {}
        }
    }
}

impl eframe::App for Screen {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        // WebKit gives a lost context no buffers, and egui panics if it has shapes and no buffer for them.
        if self.webgl.as_ref().is_some_and(WebGl2RenderingContext::is_context_lost) {
            return;
        }
        let Front { panels, view, status, stored } = &mut *self.front.borrow_mut();
        let update = self.mailbox.update.take();
        *status = update.status.or(status.take());
        if let Some(aim) = update.aim {
            view.aim(aim);
        }
        if let Some(overview) = update.overview {
            panels.set_overview(overview);
        }
        if let Some(preview) = update.preview {
            panels.set_preview(preview);
        }
        if let Some(snapshot) = update.snapshot {
            self.renderer.set_picture(snapshot.picture, snapshot.generations);
        }

        // The board lies under the panels, but its camera is known only after they have moved it.
        let (whole, board) = (ui.max_rect(), ui.painter().add(egui::Shape::Noop));
        panels.show(ui, status.as_ref(), self.mailbox.jobs.progress(), view);
        if let Some(status) = status {
            self.renderer.look = panels.look_of(status);
            let pass = BoardPass(self.renderer.prepare(&view.camera, &status.rule));
            ui.painter().set(board, egui_wgpu::Callback::new_paint_callback(whole, pass));
            self.mailbox.set_view(Some(panels.wanted_view(status, view)));
        }
        for request in panels.take_requests() {
            self.handle(request, panels);
        }
        if *stored != panels.store.settings {
            *stored = panels.store.settings.clone();
            self.mailbox.host.write_settings(&serde_json::json!(stored).to_string());
        }
    }

    /// Puts each key before its text, as a window does and the panels expect.
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        let mut index = 0;
        while let Some(pair) = input.events.get_mut(index..index + 2) {
            let is_swapped = matches!(pair, [Event::Text(_), Event::Key { pressed: true, .. }]);
            if is_swapped {
                pair.swap(0, 1);
            }
            index += if is_swapped { 2 } else { 1 };
        }
    }
}

/// Draws the board within egui's render pass.
struct BoardPass((wgpu::RenderPipeline, wgpu::BindGroup));

impl egui_wgpu::CallbackTrait for BoardPass {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        let Self((pipeline, bindings)) = self;
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}
