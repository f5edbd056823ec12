//! The same live board in a terminal, for machines with no display.

mod input;
mod screen;

use crate::app::keys::{Action, Key, action_for};
use crate::app::lookout::Lookout;
use crate::app::naming::PathPrompt;
use crate::app::worker::Worker;
use crate::app::{Begin, Beginning, Command};
use crate::runtime::device::{Gpu, choose_adapter, new_instance};
use anyhow::Context;
use input::Input;
use ratatui::DefaultTerminal;
use screen::Screen;
use std::io::IsTerminal;
use std::sync::mpsc::{Receiver, channel};

/// Runs until the user quits, or a signal says to. The terminal is restored however it ends.
pub fn run(adapter: Option<&str>, begin: &Begin) -> anyhow::Result<()> {
    anyhow::ensure!(
        std::io::stdout().is_terminal(),
        "standard output is not a terminal; `cellwright run` needs none"
    );
    let found =
        choose_adapter(&new_instance(None), adapter, None).and_then(|adapter| Gpu::open(&adapter));
    let gpu = if adapter.is_some() { Some(found?) } else { found.ok() };
    let beginning = Beginning { echoes: false, ..begin(gpu)? };

    let (sender, inputs) = channel();
    let ender = sender.clone();
    crate::app::signals::on_signal(move || _ = ender.send(Input::End))?;
    let terminal = ratatui::try_init()
        .inspect_err(|_| ratatui::restore())
        .context("cannot use the terminal")?;
    input::read_keys(sender.clone());
    let worker = Worker::spawn(beginning, move || _ = sender.send(Input::News));
    let mut front = Front { worker, lookout: Lookout::new([1, 1]), screen: Screen::default() };
    let outcome = front.serve(terminal, &inputs);
    ratatui::try_restore().ok();
    if !front.screen.status.as_ref().is_some_and(|status| status.has_quit) {
        front.worker.apply(Command::Rescue);
    }
    front.worker.finish();
    outcome
}

struct Front {
    worker: Worker,
    lookout: Lookout,
    screen: Screen,
}

impl Front {
    fn serve(&mut self, terminal: DefaultTerminal, inputs: &Receiver<Input>) -> anyhow::Result<()> {
        // Its drop would panic if the terminal has gone, and `restore` leaves only the cursor to it.
        let mut terminal = std::mem::ManuallyDrop::new(terminal);
        let outcome = self.take_turns(&mut terminal, inputs);
        terminal.show_cursor().ok();
        outcome
    }

    fn take_turns(
        &mut self,
        terminal: &mut DefaultTerminal,
        inputs: &Receiver<Input>,
    ) -> anyhow::Result<()> {
        while !self.screen.status.as_ref().is_some_and(|status| status.has_quit) {
            terminal
                .draw(|frame| self.screen.draw(frame, self.worker.progress(), &mut self.lookout))?;
            self.lookout.aim(&self.worker, true);
            // Everything that waits, so that a slow line skips frames and never falls behind.
            for input in [inputs.recv()?].into_iter().chain(inputs.try_iter()) {
                match input {
                    Input::Key(key, typed) => self.press(key, typed),
                    Input::End => return Ok(()),
                    Input::News => {}
                }
            }
            self.read_news()?;
        }
        Ok(())
    }

    fn read_news(&mut self) -> anyhow::Result<()> {
        let news = self.worker.take_news();
        news.failure.map_or(Ok(()), Err)?;
        self.screen.status = news.status.or(self.screen.status.take());
        news.wanted_view.into_iter().for_each(|rect| self.lookout.fit(rect));
        let Some(picture) = news.picture else { return Ok(()) };
        // If the device is lost, the worker goes on without it and sends another.
        let viewport = picture.viewport;
        self.screen.picture = picture.into_blocks().ok().map(|blocks| (viewport, blocks));
        Ok(())
    }

    /// `typed` is the character in its own letter case.
    fn press(&mut self, key: Key, typed: Option<char>) {
        let is_asked = self.screen.status.as_ref().is_some_and(|status| status.question.is_some());
        if let Some(prompt) = self.screen.prompt.take() {
            return self.type_into(prompt, key, typed);
        }
        let action = match key {
            _ if std::mem::take(&mut self.screen.shows_keys) => return,
            Key::Character('s') if is_asked => Action::AskToSave,
            Key::Character('d') if is_asked => Action::Command(Command::Discard),
            _ if is_asked => Action::Command(Command::Dismiss),
            Key::Character('q') | Key::Control('c') => Action::Command(Command::Quit),
            _ => match action_for(key).filter(|binding| binding.is_everywhere) {
                Some(binding) => binding.action,
                None => return,
            },
        };
        let extension = crate::app::Status::usual_extension(self.screen.status.as_ref());
        match action {
            Action::Command(command) => self.worker.apply(command),
            Action::Pan(direction) => self.lookout.pan(direction),
            Action::Zoom(steps) => self.lookout.zoom(steps),
            Action::Escape => self.worker.escape(),
            Action::AskToOpen => self.screen.prompt = Some(PathPrompt::new(false, extension)),
            Action::AskToSave => self.screen.prompt = Some(PathPrompt::new(true, extension)),
            Action::ShowKeys => self.screen.shows_keys = true,
            Action::Window(_) => {}
        }
    }

    fn type_into(&mut self, mut prompt: PathPrompt, key: Key, typed: Option<char>) {
        prompt.has_warned &= key == Key::Enter;
        match key {
            Key::Escape | Key::Control('c') => return,
            Key::Enter => {
                if let Some(command) = prompt.submit() {
                    return self.worker.apply(command);
                }
            }
            Key::Backspace => _ = prompt.text.pop(),
            Key::Control('u') => prompt.text.clear(),
            _ => prompt.text.extend(typed),
        }
        self.screen.prompt = Some(prompt);
    }
}
