//! What a viewer's task and its screen leave for each other.
//!
//! The task can be suspended in the middle of a tick. So only the task touches the app, and it borrows
//! nothing from here while it works.

use super::Host;
use super::calls::Call;
use super::start::Start;
use crate::app::{App, Command, JobTracker, Speed, Update, View};
use crate::runtime::device::Gpu;
use crate::runtime::{browser, lock};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use web_time::{Duration, Instant};

pub struct Mailbox {
    pub host: Host,
    pub jobs: JobTracker,
    pub update: RefCell<Update>,
    pub calls: RefCell<VecDeque<Call>>,
    /// The board that should replace the app's, with its usual speed.
    pub next_start: RefCell<Option<(Start, Speed)>>,
    /// The device that the screen draws with, if it has one.
    pub gpu: RefCell<Option<Arc<Gpu>>>,
    /// The screen's context, through which it is asked for a frame.
    pub screen: Arc<Mutex<Option<egui::Context>>>,
    commands: RefCell<Vec<Command>>,
    view: Cell<Option<View>>,
    view_has_changed: Cell<bool>,
    is_resting: Cell<bool>,
    is_closed: Cell<bool>,
    /// Ends the task's sleep.
    alarm: RefCell<Option<js_sys::Function>>,
    /// Whether something has come since the task last looked.
    has_news: Cell<bool>,
}

impl Mailbox {
    pub fn new(host: Host) -> Self {
        let screen = Arc::<Mutex<Option<egui::Context>>>::default();
        let own_screen = screen.clone();
        let redraw = move || lock(&own_screen).iter().for_each(egui::Context::request_repaint);
        Self {
            host,
            jobs: JobTracker::new(redraw),
            update: RefCell::default(),
            calls: RefCell::default(),
            next_start: RefCell::default(),
            gpu: RefCell::default(),
            screen,
            commands: RefCell::default(),
            view: Cell::default(),
            view_has_changed: Cell::default(),
            is_resting: Cell::default(),
            is_closed: Cell::default(),
            alarm: RefCell::default(),
            has_news: Cell::default(),
        }
    }

    pub fn send(&self, command: Command) {
        self.jobs.make_way_for(&command);
        self.commands.borrow_mut().push(command);
        self.wake();
    }

    pub fn set_view(&self, view: Option<View>) {
        if self.view.replace(view) != view {
            self.view_has_changed.set(true);
            self.wake();
        }
    }

    pub fn set_resting(&self, is_resting: bool) {
        self.is_resting.set(is_resting);
        self.view_has_changed.set(true);
        self.wake();
    }

    pub fn close(&self) {
        self.is_closed.set(true);
        self.jobs.make_way_for(&Command::Quit);
        self.wake();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub fn wake(&self) {
        self.has_news.set(true);
        if let Some(alarm) = self.alarm.take() {
            browser::call_after(Duration::ZERO, &alarm);
        }
    }

    /// Hands the app the commands and the view that have come for it.
    pub fn deliver(&self, app: &mut App) {
        self.has_news.set(false);
        for command in self.commands.take() {
            app.send(command);
        }
        if self.view_has_changed.take() {
            self.deliver_view(app);
        }
    }

    pub fn deliver_view(&self, app: &mut App) {
        app.set_resting(self.is_resting.get());
        app.set_view(self.view.get().filter(|_| !self.is_resting.get()));
    }

    pub fn post(&self, update: Update) {
        self.update.borrow_mut().merge(update);
        if !self.is_resting.get() {
            self.redraw();
        }
    }

    pub fn redraw(&self) {
        if let Some(screen) = &*lock(&self.screen) {
            screen.request_repaint();
        }
    }

    /// Gives the page at least one turn, and returns at `until` or when something comes.
    pub async fn sleep(&self, until: Option<Instant>) {
        let until = self.has_news.get().then(Instant::now).or(until);
        let delay = until.map(|until| until.saturating_duration_since(Instant::now()));
        let alarm = js_sys::Promise::new(&mut |resume, _| {
            if let Some(delay) = delay {
                browser::call_after(delay, &resume);
            }
            self.alarm.replace(Some(resume));
        });
        _ = js_sys::futures::JsFuture::from(alarm).await;
    }
}
