//! Keys, signals and the worker's news, in one queue.

use crate::app::keys::Key;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

const TIME_BETWEEN_LOOKS_FOR_SIGNALS: Duration = Duration::from_millis(200);

pub enum Input {
    /// With the character that it types.
    Key(Key, Option<char>),
    /// Also a resize.
    News,
    /// A signal has come, or the terminal has gone.
    End,
}

pub fn listen() -> std::io::Result<(Sender<Input>, Receiver<Input>)> {
    let (sender, receiver) = channel();
    let has_come = Arc::new(AtomicBool::new(false));
    let signals = signal_hook::consts::TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    for &signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&has_come))?;
    }
    let ender = sender.clone();
    std::thread::spawn(move || {
        while !has_come.load(Ordering::Relaxed) {
            std::thread::sleep(TIME_BETWEEN_LOOKS_FOR_SIGNALS);
        }
        ender.send(Input::End).ok();
    });
    Ok((sender, receiver))
}

pub fn read_keys(sender: Sender<Input>) {
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            let input = match event {
                Event::Key(key) if !key.is_release() => input_for(key),
                _ => None,
            };
            sender.send(input.unwrap_or(Input::News)).ok();
        }
        sender.send(Input::End).ok();
    });
}

fn input_for(event: KeyEvent) -> Option<Input> {
    let key = match event.code {
        KeyCode::Char(letter) if event.modifiers.contains(KeyModifiers::CONTROL) => {
            Key::Control(letter)
        }
        KeyCode::Char(typed) => {
            return Some(Input::Key(Key::Character(typed.to_ascii_lowercase()), Some(typed)));
        }
        KeyCode::Enter => Key::Enter,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Esc => Key::Escape,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::F(number) => Key::Function(number),
        _ => return None,
    };
    Some(Input::Key(key, None))
}
