//! What each key does.

use super::dialogs::Dialog;
use crate::app::Command;
use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey};

pub enum Action {
    Command(Command),
    /// Moves the view this way.
    Pan([f64; 2]),
    Dialog(Dialog),
    Quit,
}

pub fn action_for(event: &KeyEvent, modifiers: ModifiersState) -> Option<Action> {
    if !event.state.is_pressed() || modifiers.alt_key() {
        return None;
    }
    let with_control = modifiers.control_key() || modifiers.super_key();
    let action = match &event.logical_key {
        Key::Character(text) if with_control => for_shortcut(&text.to_lowercase())?,
        Key::Character(text) => Action::Command(for_character(&text.to_lowercase())?),
        Key::Named(key) if !with_control => for_named(*key)?,
        _ => return None,
    };
    let may_repeat = matches!(
        action,
        Action::Pan(_) | Action::Command(Command::Step | Command::Faster | Command::Slower)
    );
    (may_repeat || !event.repeat).then_some(action)
}

fn for_shortcut(text: &str) -> Option<Action> {
    Some(match text {
        "o" => Action::Dialog(Dialog::Open),
        "s" => Action::Dialog(Dialog::Save),
        "q" => Action::Quit,
        _ => return None,
    })
}

fn for_character(text: &str) -> Option<Command> {
    Some(match text {
        "." => Command::Step,
        "r" => Command::Reset,
        "n" => Command::NewSoup,
        "c" => Command::Clear,
        "f" => Command::Fit,
        "+" | "=" => Command::Faster,
        "-" | "_" => Command::Slower,
        _ => return None,
    })
}

fn for_named(key: NamedKey) -> Option<Action> {
    Some(match key {
        NamedKey::Space | NamedKey::Enter => Action::Command(Command::TogglePause),
        NamedKey::Tab => Action::Command(Command::Step),
        NamedKey::ArrowLeft => Action::Pan([-1.0, 0.0]),
        NamedKey::ArrowRight => Action::Pan([1.0, 0.0]),
        NamedKey::ArrowUp => Action::Pan([0.0, -1.0]),
        NamedKey::ArrowDown => Action::Pan([0.0, 1.0]),
        _ => return None,
    })
}
