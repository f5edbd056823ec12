//! Keys, signals and the worker's news, in one queue.

use crate::app::keys::Key;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use std::sync::mpsc::Sender;

pub enum Input {
    /// With the character that it types.
    Key(Key, Option<char>),
    /// Also a resize.
    News,
    /// A signal has come, or the terminal has gone.
    End,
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
