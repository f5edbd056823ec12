//! The window's boards. Each tab has a worker of its own, which rests while its board is out of sight.

use crate::app::keys::TabAction;
use crate::app::{AppConfig, Command, Layout, Origin, Status, Update, View, ViewController, Zoom};
use crate::front::common::messages::Messages;
use crate::front::common::worker::Worker;
use crate::front::panels::TabRow;
use crate::view::Renderer;
use crate::{Grid, Rule};
use std::sync::Arc;

const MAX_TABS: usize = 64;

pub struct Tab {
    pub worker: Worker,
    pub view: ViewController,
    pub renderer: Renderer,
    /// There is none until the first board has been made.
    pub status: Option<Status>,
    is_resting: bool,
}

impl Tab {
    pub fn rule(&self) -> Rule {
        self.status.as_ref().map(|status| status.rule.clone()).unwrap_or_default()
    }

    pub fn has_quit(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.has_quit)
    }

    fn has_unsaved_drawing(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.has_unsaved_drawing)
    }

    fn is_running(&self) -> bool {
        self.status.as_ref().is_some_and(|status| !status.paused)
    }

    fn name(&self) -> String {
        let own = |status: &Status| {
            status.file.as_ref().map(|file| file.name()).or(status.about.name.clone())
        };
        let name = self.status.as_ref().and_then(own).unwrap_or_else(|| "Untitled".into());
        if self.has_unsaved_drawing() { format!("• {name}") } else { name }
    }

    /// Takes what concerns the board from the worker's update, and returns the rest.
    pub fn take_update(&mut self) -> anyhow::Result<Update> {
        let mut update = self.worker.take_update()?;
        self.status = update.status.take().or(self.status.take());
        if let Some(aim) = update.aim {
            self.view.aim(aim);
        }
        if let Some(snapshot) = update.snapshot.take() {
            self.renderer.set_picture(snapshot.picture, snapshot.generations);
        }
        Ok(update)
    }
}

pub struct Tabs {
    /// There is always one at least.
    pub all: Vec<Tab>,
    current: usize,
    beside: Option<usize>,
    /// Whether the board beside the current one has the same view and the same age.
    are_together: bool,
    /// The age that was last asked of that board.
    pace_sent: Option<u128>,
    /// Whether the other tabs are to be closed after the current one.
    pub is_quitting: bool,
    /// What a new tab starts from.
    pub blank: AppConfig,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Tabs {
    pub fn new(
        config: AppConfig,
        renderer: Renderer,
        screen: [u32; 2],
        wake: Arc<dyn Fn() + Send + Sync>,
    ) -> Self {
        let blank = AppConfig {
            drawing_store: config.drawing_store.clone(),
            pace: config.pace,
            zoom: Zoom::ForDrawing,
            paused: true,
            ..AppConfig::new(Origin::Empty, config.setup.clone())
        };
        let mut tabs = Self {
            all: Vec::new(),
            current: 0,
            beside: None,
            are_together: false,
            pace_sent: None,
            is_quitting: false,
            blank,
            wake,
        };
        tabs.add(config, renderer, screen);
        tabs
    }

    fn add(&mut self, config: AppConfig, renderer: Renderer, screen: [u32; 2]) {
        let wake = self.wake.clone();
        let worker =
            Worker::spawn(config, Messages { cure: super::cure, logs: true }, move || wake());
        self.all.push(Tab {
            worker,
            view: ViewController::new(screen),
            renderer,
            status: None,
            is_resting: false,
        });
    }

    pub fn current(&self) -> &Tab {
        &self.all[self.current]
    }

    pub fn current_mut(&mut self) -> &mut Tab {
        &mut self.all[self.current]
    }

    pub fn current_index(&self) -> usize {
        self.current
    }

    pub fn in_sight(&self) -> impl Iterator<Item = &Tab> {
        [self.current].into_iter().chain(self.beside).map(|index| &self.all[index])
    }

    pub fn row(&self) -> TabRow {
        let &Self { current, beside, are_together, .. } = self;
        TabRow { names: self.all.iter().map(Tab::name).collect(), current, beside, are_together }
    }

    pub fn act(&mut self, action: TabAction) {
        let count = self.all.len();
        match action {
            TabAction::New if count == MAX_TABS => self
                .current()
                .worker
                .send(Command::Say(format!("error: a window has up to {MAX_TABS} tabs"))),
            TabAction::New => {
                self.add_blank();
                self.show(count);
            }
            TabAction::CloseCurrent => self.act(TabAction::Close(self.current)),
            TabAction::Close(index) if index < count => {
                // Its board may have a question to ask.
                if self.all[index].has_unsaved_drawing() {
                    self.show(index);
                }
                self.all[index].worker.send(Command::Quit);
            }
            TabAction::Show(index) if index < count => self.show(index),
            TabAction::Close(_) | TabAction::Show(_) => {}
            TabAction::Next => self.show((self.current + 1) % count),
            TabAction::Previous => self.show((self.current + count - 1) % count),
            TabAction::ToggleSplit if self.beside.is_some() => {
                (self.beside, self.are_together) = (None, false)
            }
            TabAction::ToggleSplit if count == 1 => {
                self.add_blank();
                (self.beside, self.current) = (Some(0), 1);
            }
            TabAction::ToggleSplit => self.beside = Some(self.current.checked_sub(1).unwrap_or(1)),
            TabAction::ToggleTogether => {
                if self.beside.is_none() {
                    self.act(TabAction::ToggleSplit);
                }
                (self.are_together, self.pace_sent) = (!self.are_together, None);
            }
        }
    }

    /// Adds an empty plane in the current board's rule, or in Life if that rule needs a finite board.
    fn add_blank(&mut self) {
        let (tab, blank) = (self.current(), &self.blank);
        let rule = Some(tab.rule().with_grid(Grid::PLANE)).filter(|rule| rule.check_grid().is_ok());
        let config = AppConfig { options: blank.options.clone().rule(rule), ..blank.clone() };
        self.add(config, tab.renderer.blank_copy(), tab.view.camera.screen());
    }

    fn show(&mut self, index: usize) {
        if self.beside == Some(index) {
            // The run passes to the board that now leads.
            if self.are_together && self.current().is_running() {
                self.all[index].worker.send(Command::TogglePause);
            }
            self.beside = Some(self.current);
        } else if index != self.current {
            self.are_together = false;
        }
        (self.current, self.pace_sent) = (index, None);
    }

    /// Goes on with quitting. The tabs that have a question come first, so that the others stay if it is cancelled.
    pub fn quit(&mut self) {
        self.is_quitting = true;
        let asks = |tab: &Tab| tab.has_unsaved_drawing();
        let others = || (0..self.all.len()).filter(|&index| index != self.current);
        let next = others().find(|&index| asks(&self.all[index]));
        // The current board goes last if it can, and so is the one that is remembered.
        match next.or_else(|| others().next().filter(|_| !asks(self.current()))) {
            Some(index) => self.act(TabAction::Close(index)),
            None => self.act(TabAction::CloseCurrent),
        }
    }

    /// A tab that has a question to ask, if the current one has none.
    pub fn asking(&self) -> Option<usize> {
        let asks = |tab: &Tab| tab.status.as_ref().is_some_and(|status| status.question.is_some());
        self.all.iter().position(asks).filter(|_| !asks(self.current()))
    }

    /// Removes the tabs whose boards have quit, but for the last of all.
    pub fn remove_closed(&mut self) {
        while let Some(closed) =
            self.all.iter().position(Tab::has_quit).filter(|_| self.all.len() > 1)
        {
            self.all.remove(closed);
            let moved = |index: usize| index - usize::from(index > closed);
            let in_sight = [Some(self.current), self.beside]
                .map(|it| it.filter(|&index| index != closed).map(moved));
            (self.current, self.beside) = match in_sight {
                [Some(current), beside] => (current, beside),
                [None, beside] => (beside.unwrap_or(closed.min(self.all.len() - 1)), None),
            };
            self.are_together &= self.beside.is_some();
            if self.is_quitting {
                self.quit();
            }
        }
    }

    /// Tells each worker what to take pictures of, and makes the board beside the current one keep up with it.
    /// `wanted` is `None` while the window is hidden.
    pub fn report_views(&mut self, wanted: Option<View>, layout_beside: Option<Layout>) {
        if let Some((beside, layout)) = self.beside.zip(layout_beside)
            && let Ok([current, beside]) = self.all.get_disjoint_mut([self.current, beside])
        {
            let tiling = beside.rule().tiling();
            beside.view.lay_out(layout, tiling);
            beside.status.iter().for_each(|status| beside.view.follow_script(status));
            if self.are_together {
                beside.view.match_view(&current.view);
                let age = current.status.as_ref().map(|it| it.generation - it.timeline.start());
                if let Some(age) = age.filter(|&age| self.pace_sent.replace(age) != Some(age)) {
                    beside.worker.send(Command::KeepPace(age));
                }
            }
        }
        for (index, tab) in self.all.iter_mut().enumerate() {
            let is_resting = index != self.current && Some(index) != self.beside;
            if std::mem::replace(&mut tab.is_resting, is_resting) != is_resting {
                tab.worker.set_resting(is_resting);
            }
            tab.worker.set_view(match wanted {
                Some(_) if Some(index) == self.beside => {
                    Some(View::of(tab.view.own_columns().viewport()))
                }
                wanted => wanted.filter(|_| !is_resting),
            });
        }
    }
}
