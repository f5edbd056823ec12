//! The same live board in a terminal, for machines with no display.

mod input;
mod screen;

use crate::Cause;
use crate::app::keys::{Action, Key, binding_for};
use crate::app::{Command, PathPrompt, Source, Status, View, ViewController};
use crate::front::common::messages::{Messages, common_cure};
use crate::front::common::signals;
use crate::front::common::worker::{MakeConfig, Worker};
use crate::runtime::device::{Gpu, choose_adapter, new_instance};
use anyhow::Context;
use input::Input;
use ratatui::DefaultTerminal;
use screen::{Prompt, Screen};
use std::io::IsTerminal;
use std::sync::mpsc::{Receiver, channel};

/// Runs until the user quits, or a signal says to. The terminal is restored however it ends.
pub fn run(adapter: Option<&str>, make_config: &MakeConfig) -> anyhow::Result<()> {
    anyhow::ensure!(
        std::io::stdout().is_terminal(),
        "standard output is not a terminal; `cellwright run` needs none"
    );
    let found =
        choose_adapter(&new_instance(None), adapter, None).and_then(|adapter| Gpu::open(&adapter));
    let gpu = if adapter.is_some() { Some(found?) } else { found.ok() };
    let config = make_config(gpu)?;

    let (sender, inputs) = channel();
    let own_sender = sender.clone();
    signals::on_signal(move || _ = own_sender.send(Input::End))?;
    let terminal = ratatui::try_init()
        .inspect_err(|_| ratatui::restore())
        .context("cannot use the terminal")?;
    input::read_keys(sender.clone());
    let worker = Worker::spawn(config, Messages { cure, logs: false }, move || {
        _ = sender.send(Input::Redraw)
    });
    let mut front = Front { worker, view: ViewController::new([1, 1]), screen: Screen::default() };
    let outcome = front.serve(terminal, &inputs);
    ratatui::try_restore().ok();
    if !front.screen.status.as_ref().is_some_and(|status| status.has_quit) {
        front.worker.send(Command::Rescue);
    }
    drop(front.worker);
    outcome
}

/// Returns the end of an error's message, which names what would help in the terminal.
fn cure(cause: Cause) -> &'static str {
    match cause {
        Cause::InfiniteGrid => "; give the rule (U) a suffix like :T99,99",
        Cause::SoupLargerThanBoard => "; restart with a smaller --soup",
        _ => common_cure(cause),
    }
}

struct Front {
    worker: Worker,
    view: ViewController,
    screen: Screen,
}

impl Front {
    fn serve(&mut self, terminal: DefaultTerminal, inputs: &Receiver<Input>) -> anyhow::Result<()> {
        // Dropping the terminal would panic if it has gone. Its drop only shows the cursor, which
        // is done below.
        let mut terminal = std::mem::ManuallyDrop::new(terminal);
        let outcome = self.draw_and_read_keys(&mut terminal, inputs);
        terminal.show_cursor().ok();
        outcome
    }

    fn draw_and_read_keys(
        &mut self,
        terminal: &mut DefaultTerminal,
        inputs: &Receiver<Input>,
    ) -> anyhow::Result<()> {
        while !self.screen.status.as_ref().is_some_and(|status| status.has_quit) {
            terminal
                .draw(|frame| self.screen.draw(frame, self.worker.progress(), &mut self.view))?;
            self.worker.set_view(Some(View::of(self.view.camera.viewport())));
            // All waiting input is handled before the next frame, so that a slow connection skips
            // frames and never falls behind.
            for input in [inputs.recv()?].into_iter().chain(inputs.try_iter()) {
                match input {
                    Input::Key(key, typed) => self.press(key, typed),
                    Input::End => return Ok(()),
                    Input::Redraw => {}
                }
            }
            self.take_update()?;
        }
        Ok(())
    }

    fn take_update(&mut self) -> anyhow::Result<()> {
        let update = self.worker.take_update()?;
        self.screen.status = update.status.or(self.screen.status.take());
        if let Some(aim) = update.aim {
            self.view.fit(aim.cells);
        }
        let Some(picture) = update.snapshot.map(|snapshot| snapshot.picture) else { return Ok(()) };
        // If the device is lost, the worker goes on without it and sends another.
        let viewport = picture.viewport;
        self.screen.picture = picture.into_blocks().ok().map(|blocks| (viewport, blocks));
        Ok(())
    }

    /// Handles a key. `typed` is the character that it types, in its own letter case.
    fn press(&mut self, key: Key, typed: Option<char>) {
        let has_question =
            self.screen.status.as_ref().is_some_and(|status| status.question.is_some());
        if let Some(prompt) = self.screen.prompt.take() {
            return self.type_into(prompt, key, typed);
        }
        let action = match key {
            _ if std::mem::take(&mut self.screen.shows_keys) => return,
            Key::Character('s') if has_question => Action::Save,
            Key::Character('d') if has_question => Action::Command(Command::Discard),
            _ if has_question => Action::Command(Command::Dismiss),
            Key::Character('q') | Key::Control('c') => Action::Command(Command::Quit),
            _ => match binding_for(key).filter(|binding| binding.is_in_terminal) {
                Some(binding) => binding.action.clone(),
                None => return,
            },
        };
        let status = self.screen.status.as_ref();
        match action {
            Action::Command(command) => self.worker.send(command),
            Action::Pan(direction) => self.view.pan(direction),
            Action::Zoom(steps) => self.view.zoom(steps),
            Action::Escape => self.worker.escape(),
            Action::AskToOpen => self.screen.prompt = Some(Prompt::Path(PathPrompt::new(None))),
            Action::Save if let Some(save) = status.and_then(Status::save_again) => {
                self.worker.send(save)
            }
            Action::Save | Action::AskToSave => {
                self.screen.prompt =
                    status.map(|it| Prompt::Path(PathPrompt::new(Some(it.name_to_save()))));
            }
            Action::Ask(entry) => self.screen.prompt = Some(Prompt::Entry(entry, String::new())),
            Action::ShowKeys => self.screen.shows_keys = true,
            Action::Window(_) => {}
        }
    }

    fn type_into(&mut self, mut prompt: Prompt, key: Key, typed: Option<char>) {
        let text = match &mut prompt {
            Prompt::Entry(_, text) => text,
            Prompt::Path(path) => {
                path.has_warned &= key == Key::Enter;
                &mut path.text
            }
        };
        match key {
            Key::Escape | Key::Control('c') => return,
            Key::Enter => {
                if let Some(command) = submit(&mut prompt, self.screen.status.as_ref()) {
                    return self.worker.send(command);
                }
            }
            Key::Backspace => _ = text.pop(),
            Key::Control('u') => text.clear(),
            _ => text.extend(typed),
        }
        self.screen.prompt = Some(prompt);
    }
}

fn submit(prompt: &mut Prompt, status: Option<&Status>) -> Option<Command> {
    match prompt {
        Prompt::Entry(entry, text) => Some(
            entry
                .read(text, &status?.context)
                .unwrap_or_else(|error| Command::Say(format!("error: {error}"))),
        ),
        Prompt::Path(path) if path.is_for_writing() => path.submit().map(Command::Save),
        Prompt::Path(path) => path.submit().map(|path| Command::Open(Source::File(path))),
    }
}
