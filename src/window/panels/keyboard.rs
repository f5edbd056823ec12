//! egui's events as the keys of [`keys`](crate::app::keys), unless a field or a prompt has them.

use crate::app::Command;
use crate::app::keys::{Action, Key, action_for, with_shift};
use egui::{Event, Key as Named};
use std::collections::HashSet;

/// Into a field, which would take gigabytes to lay out a large pattern that is pasted there by mistake.
const LONGEST_PASTE: usize = 4096;

/// The end of Unicode's Latin blocks. A key with a letter of another alphabet counts by its place.
const LAST_LATIN_LETTER: char = '\u{24F}';

#[derive(Default)]
pub struct Keyboard {
    was_typing: bool,
    /// The keys that are down, by their place on the keyboard. egui goes by what they type, and so misses
    /// the release of `?` if Shift is let go first.
    held: HashSet<Named>,
    /// The text that a key types comes after it, and says neither which key it was nor whether it repeats.
    last_key_repeated: bool,
    /// What that key would type on a US keyboard.
    last_key_in_latin: Option<char>,
}

impl Keyboard {
    /// Says whether the keys are the board's. If so, Tab and the arrows do not move the focus.
    pub fn claim(&self, context: &egui::Context, is_asking: bool) -> bool {
        let has_keys = !(self.was_typing || is_asking);
        if has_keys {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        } else {
            let is_too_long =
                |event: &Event| matches!(event, Event::Paste(text) if text.len() > LONGEST_PASTE);
            context.input_mut(|input| input.events.retain(|event| !is_too_long(event)));
        }
        has_keys
    }

    /// Enter and Esc end the typing before the next frame can see that they belonged to it.
    pub fn note_focus(&mut self, context: &egui::Context) {
        self.was_typing = context.text_edit_focused();
    }

    pub fn action_for(&mut self, event: &Event) -> Option<Action> {
        let key = match *event {
            Event::Copy => Key::Control('c'),
            Event::Cut => Key::Control('x'),
            Event::Paste(ref text) => return Some(Action::Command(Command::Paste(text.clone()))),
            Event::Text(ref text) => match text.chars().next()? {
                typed if typed.is_alphabetic() && typed > LAST_LATIN_LETTER => {
                    Key::Character(self.last_key_in_latin?)
                }
                typed => Key::Character(typed.to_ascii_lowercase()),
            },
            Event::WindowFocused(false) => {
                self.held.clear();
                return None;
            }
            Event::Key { key, physical_key, pressed, modifiers, .. } => {
                let place = physical_key.unwrap_or(key);
                self.last_key_repeated = pressed && !self.held.insert(place);
                self.held.retain(|&held| pressed || held != place);
                let latin = place.symbol_or_name().parse::<char>().ok();
                self.last_key_in_latin =
                    latin.map(|key| with_shift(key.to_ascii_lowercase(), modifiers.shift));
                (pressed && !modifiers.alt).then(|| key_of(key, modifiers))??
            }
            _ => return None,
        };
        action_for(key)
            .map(|binding| binding.action)
            .filter(|action| action.repeats() || !self.last_key_repeated)
    }
}

fn key_of(key: Named, modifiers: egui::Modifiers) -> Option<Key> {
    if modifiers.command {
        let letter = key.name().parse::<char>().ok()?.to_ascii_lowercase();
        return Some(if modifiers.shift {
            Key::ControlShift(letter)
        } else {
            Key::Control(letter)
        });
    }
    Some(match key {
        Named::Enter => Key::Enter,
        Named::Tab => Key::Tab,
        Named::Backspace => Key::Backspace,
        Named::Delete => Key::Delete,
        Named::Escape => Key::Escape,
        Named::ArrowLeft => Key::Left,
        Named::ArrowRight => Key::Right,
        Named::ArrowUp => Key::Up,
        Named::ArrowDown => Key::Down,
        _ => Key::Function(key.name().strip_prefix('F')?.parse().ok()?),
    })
}
