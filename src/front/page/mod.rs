//! The web page: the window's panels and the same app, on a canvas.
//!
//! Here a *viewer* is one such app in a page. Its *task* ticks the app on the page's event loop, as the window's
//! worker does on a thread, and its *screen* draws the panels and the latest picture. The two meet in a
//! *mailbox*. The *host* is the viewer's other half, in `web/src`, which does all that touches the document:
//! files, storage, the clipboard and the title.

mod calls;
mod graphics;
mod host;
mod mailbox;
mod screen;
mod start;
mod task;

use crate::app::{Command, Source, Speed};
use crate::front::panels::{Panels, Request};
use crate::runtime::browser;
use calls::Call;
use host::Host;
use mailbox::Mailbox;
use screen::{Front, Screen};
use start::Start;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

// wasm-bindgen 0.2.130 declares a `jspi` method as `async`, which TypeScript refuses in a declaration.
#[wasm_bindgen(typescript_custom_section)]
const DECLARATION: &str = "export interface Viewer { runSuspendably(): Promise<void>; }";

/// A pattern file as RLE or macrocell, for an embedded viewer that does not know its format.
#[wasm_bindgen(js_name = asText)]
pub fn as_text(content: &[u8]) -> Result<String, JsError> {
    let pattern = crate::Pattern::read(content).map_err(|error| error.at("the pattern"))?;
    Ok(if pattern.tree().is_some() {
        String::from_utf8(pattern.to_bytes()?)?
    } else {
        pattern.to_rle()?
    })
}

#[wasm_bindgen]
pub struct Viewer {
    mailbox: Rc<Mailbox>,
    front: Rc<RefCell<Front>>,
    runner: eframe::WebRunner,
    /// This is `None` once the task has been started.
    start: RefCell<Option<Start>>,
}

#[wasm_bindgen]
impl Viewer {
    /// The board is the drawing that the host has for this visit, or else that of `text`, which is a pattern file, or
    /// else that of the link's query and fragment.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, query: &str, fragment: &str, text: Option<String>) -> Self {
        _ = eframe::WebLogger::init(log::LevelFilter::Warn);
        let runner = eframe::WebRunner::new();
        let mailbox = Rc::new(Mailbox::new(host));
        let start = Start::new(query, fragment, text, &mailbox.host);
        let front = Rc::new(RefCell::new(Front::new(&mailbox, &start)));
        Self { mailbox, front, runner, start: Some(start).into() }
    }

    /// Begins to draw on a fresh canvas, at the start or after a device was lost.
    pub fn attach(&self, canvas: web_sys::HtmlCanvasElement, uses_webgpu: bool) -> js_sys::Promise {
        let (mailbox, front, runner) =
            (self.mailbox.clone(), self.front.clone(), self.runner.clone());
        js_sys::futures::future_to_promise(async move {
            Screen::start(&runner, canvas, uses_webgpu, mailbox, front)
                .await
                .map(|()| JsValue::NULL)
        })
    }

    /// Starts the task, in a browser that has JSPI.
    #[wasm_bindgen(jspi, js_name = runSuspendably, skip_typescript)]
    #[allow(deprecated, reason = "wasm-bindgen marks JSPI as experimental in this way")]
    pub fn run_suspendably(&self) {
        if let Some(task) = self.task() {
            browser::spawn_suspendable(task);
        }
    }

    /// Starts the task in a browser without JSPI. The viewer must not use WebGPU.
    pub fn run(&self) {
        if let Some(task) = self.task() {
            js_sys::futures::spawn_local(task);
        }
    }

    fn task(&self) -> Option<impl Future<Output = ()> + use<>> {
        Some(task::serve(self.start.take()?, self.usual_speed(), self.mailbox.clone()))
    }

    fn usual_speed(&self) -> Speed {
        self.front.borrow().panels.store.settings.speed()
    }

    /// Acts on the panels between frames, and sends their commands before any that the caller goes on to send.
    fn with_panels<T>(&self, act: impl FnOnce(&mut Panels) -> T) -> T {
        let panels = &mut self.front.borrow_mut().panels;
        let outcome = act(panels);
        for request in panels.take_requests() {
            if let Request::Command(command) = request {
                self.mailbox.send(command);
            }
        }
        outcome
    }

    /// Carries out a call of the embedding API after the earlier ones. `calls.rs` lists them.
    pub fn call(&self, name: &str, argument: Vec<u8>) -> js_sys::Promise {
        match name {
            "load" => self.with_panels(Panels::close_dialogs),
            _ => self.with_panels(Panels::close_welcome),
        }
        Call::queue(name, argument, &self.mailbox)
    }

    /// Opens a file that the person has picked, dropped or pasted.
    pub fn open(&self, name: String, content: Vec<u8>) {
        if self.with_panels(|panels| panels.accepts_a_file(false)) {
            self.mailbox.send(Command::Open(Source::Bytes(name, content.into())));
        }
    }

    /// Starts again as a fresh page would, since the tab has gone to another place in its history.
    pub fn navigate(&self, query: &str, fragment: &str) {
        self.with_panels(Panels::close_dialogs);
        let start = Start::new(query, fragment, None, &self.mailbox.host);
        self.mailbox.next_start.replace(Some((start, self.usual_speed())));
        self.mailbox.jobs.make_way_for(&Command::Quit);
        self.mailbox.wake();
    }

    pub fn paste(&self, text: String) {
        self.mailbox.send(Command::Paste(text));
    }

    pub fn say(&self, message: String) {
        self.mailbox.send(Command::Say(message));
    }

    /// Stops or resumes the run and its pictures, as the viewer goes out of sight or comes back.
    pub fn rest(&self, is_resting: bool) {
        self.mailbox.set_resting(is_resting);
    }

    pub fn redraw(&self) {
        self.mailbox.redraw();
    }

    /// Ends the task, and frees the board and the device.
    pub fn close(&self) {
        self.runner.destroy();
        self.mailbox.close();
    }
}
