//! Keys, signals and the worker's updates, in one queue.

use crate::app::keys::{Key, with_shift};
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use std::sync::mpsc::Sender;

pub enum Input {
    /// A key, with the character that it types.
    Key(Key, Option<char>),
    /// The worker has an update, or the terminal has been resized.
    Redraw,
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
            sender.send(input.unwrap_or(Input::Redraw)).ok();
        }
        sender.send(Input::End).ok();
    });
}

fn input_for(event: KeyEvent) -> Option<Input> {
    // On Windows, AltGr arrives as Ctrl and Alt, with the character that it types.
    let has_control =
        event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL;
    let key = match event.code {
        KeyCode::Char(letter) if has_control => Key::Control(on_a_latin_keyboard(letter)),
        KeyCode::Char(typed) => {
            return Some(Input::Key(Key::Character(on_a_latin_keyboard(typed)), Some(typed)));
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

/// A terminal does not say which key was pressed. So a Cyrillic or Greek letter is taken for what its key
/// types on a US keyboard, given the usual layout for its alphabet.
fn on_a_latin_keyboard(typed: char) -> char {
    const LAYOUTS: [[&str; 2]; 2] = [
        ["йцукенгшщзхъїфыівапролдячсмитьбю", "qwertyuiop[]]assdfghjklzxcvbnm,."],
        ["ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"],
    ];
    let lower = typed.to_lowercase().next().unwrap_or(typed);
    let mut keys = LAYOUTS.iter().flat_map(|[own, latin]| own.chars().zip(latin.chars()));
    match keys.find(|&(own, _)| own == lower) {
        Some((_, latin)) => with_shift(latin, typed != lower),
        None => lower,
    }
}

#[test]
fn keys_work_on_other_layouts_and_still_type_their_own_letters() {
    for (typed, held, wanted) in [
        ('[', KeyModifiers::CONTROL | KeyModifiers::ALT, Key::Character('[')),
        ('z', KeyModifiers::CONTROL, Key::Control('z')),
        ('я', KeyModifiers::CONTROL, Key::Control('z')),
        ('к', KeyModifiers::NONE, Key::Character('r')),
        ('ю', KeyModifiers::NONE, Key::Character('.')),
        ('Ъ', KeyModifiers::SHIFT, Key::Character('}')),
        ('Ν', KeyModifiers::SHIFT, Key::Character('n')),
        ('R', KeyModifiers::SHIFT, Key::Character('r')),
    ] {
        let Some(Input::Key(key, text)) = input_for(KeyEvent::new(KeyCode::Char(typed), held))
        else {
            panic!("{typed} is ignored");
        };
        assert_eq!((key, text), (wanted, (held != KeyModifiers::CONTROL).then_some(typed)));
    }
}
