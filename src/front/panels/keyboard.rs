//! Turning egui's events into the actions of [`keys`](crate::app::keys), unless a text field or a
//! prompt has the keyboard.

use crate::app::Command;
use crate::app::keys::{Action, Key, WindowAction, binding_for, with_shift};
use egui::{Event, Key as Named};
use std::collections::HashSet;

/// A text field ignores a longer paste. Laying out a large pattern that was pasted there by mistake
/// would take gigabytes.
const LONGEST_PASTE: usize = 4096;

/// egui measures a new popup in one frame, and shows it in the next, after which its field has the focus.
const FRAMES_TO_OPEN_A_FIELD: u8 = 4;

/// The end of Unicode's Latin blocks. A key that types a letter of another alphabet is known by its
/// place on the keyboard.
const LAST_LATIN_LETTER: char = '\u{24F}';

#[derive(Default)]
pub struct Keyboard {
    was_typing: bool,
    /// The keys that are down, by their place on the keyboard. egui knows keys by what they type,
    /// and so misses the release of `?` if Shift is let go first.
    keys_down: HashSet<Named>,
    /// egui's text event follows the key's event, and says neither which key it was nor whether it
    /// repeats. This field and the next keep those facts.
    last_key_repeated: bool,
    /// What that key would type on a US keyboard.
    last_key_in_latin: Option<char>,
    /// Whether that key has had its action already, so that its text must not have another.
    last_key_is_used: bool,
    /// What has been typed for a field that is still opening, and the frames that it may yet take.
    waiting: Option<(Vec<Event>, u8)>,
    /// Whether a file dialog has been asked for. If the desktop has none, a field will open instead.
    awaits_a_dialog: bool,
}

impl Keyboard {
    /// Gives the keys to the board unless a field or a prompt needs them, and says whether it did.
    /// While the board has them, Tab and the arrows do not move the focus.
    pub fn claim_for_board(&mut self, context: &egui::Context, has_prompt: bool) -> bool {
        if let Some((mut typed, frames)) = self.waiting.take() {
            if self.awaits_a_dialog {
                typed.extend(take_typing(context));
                self.waiting = Some((typed, frames));
            } else if self.was_typing || frames == 0 {
                context.input_mut(|input| _ = input.events.splice(0..0, typed));
            } else {
                typed.extend(take_typing(context));
                self.waiting = Some((typed, frames - 1));
                context.request_repaint();
            }
        }
        let board_has_keys = !(self.was_typing || has_prompt);
        if board_has_keys {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        } else {
            let is_too_long =
                |event: &Event| matches!(event, Event::Paste(text) if text.len() > LONGEST_PASTE);
            context.input_mut(|input| input.events.retain(|event| !is_too_long(event)));
        }
        board_has_keys
    }

    /// Remembers whether a field has the focus. Enter and Esc remove the focus at once, so the next
    /// frame could not otherwise tell that they were meant for the field.
    pub fn note_focus(&mut self, context: &egui::Context) {
        self.was_typing = context.text_edit_focused();
    }

    /// Keeps the rest of this frame's keys until the field that is being opened can take them. Frames can
    /// be slower than a typist.
    pub fn keep_for_the_field(
        &mut self,
        context: &egui::Context,
        rest: impl Iterator<Item = Event>,
        awaits_a_dialog: bool,
    ) {
        self.awaits_a_dialog = awaits_a_dialog;
        take_typing(context);
        self.waiting = Some((rest.filter(is_typing).collect(), FRAMES_TO_OPEN_A_FIELD));
    }

    /// Ends the wait for a file dialog. What was typed meanwhile is kept only if a field takes its place.
    pub fn end_wait_for_dialog(&mut self, has_field: bool) {
        self.awaits_a_dialog = false;
        if self.waiting.take_if(|_| !has_field).is_some() {
            self.keys_down.clear();
        }
    }

    pub fn action_for(&mut self, event: &Event, holds_a_paste: bool) -> Option<Action> {
        let key = match *event {
            Event::Text(_) if std::mem::take(&mut self.last_key_is_used) => return None,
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
                self.keys_down.clear();
                return None;
            }
            Event::Key { key, physical_key, pressed, modifiers, .. } => {
                let place = physical_key.unwrap_or(key);
                self.last_key_repeated = pressed && !self.keys_down.insert(place);
                self.keys_down.retain(|&keys_down| pressed || keys_down != place);
                let latin = place.symbol_or_name().parse::<char>().ok();
                self.last_key_in_latin =
                    latin.map(|key| with_shift(key.to_ascii_lowercase(), modifiers.shift));
                let key = (pressed && !modifiers.alt).then(|| key_of(key, modifiers)).flatten();
                self.last_key_is_used = key == Some(Key::ShiftSpace);
                key?
            }
            _ => return None,
        };
        let action = match key {
            Key::Enter if holds_a_paste => Action::Window(WindowAction::PutDown),
            Key::Character(digit @ '0'..='9') => {
                Action::Window(WindowAction::ChooseState(digit as u8 - b'0'))
            }
            _ => binding_for(key)?.action.clone(),
        };
        (action.repeats() || !self.last_key_repeated).then_some(action)
    }
}

pub fn opens_a_field(action: &Action) -> bool {
    use WindowAction::{AskForBoard, BrowseDrawings, BrowsePatterns, ShowComments};
    matches!(
        action,
        Action::Ask(_)
            | Action::Window(AskForBoard | BrowseDrawings | BrowsePatterns | ShowComments)
    )
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
}

fn take_typing(context: &egui::Context) -> Vec<Event> {
    context.input_mut(|input| input.events.extract_if(.., |event| is_typing(event)).collect())
}

fn key_of(key: Named, modifiers: egui::Modifiers) -> Option<Key> {
    // On macOS, Command with Space belongs to the system, so Control counts for that key too.
    if key == Named::Space && (modifiers.ctrl || modifiers.command) {
        return Some(Key::Control(' '));
    }
    if key == Named::Tab && modifiers.ctrl {
        return Some(if modifiers.shift { Key::PageUp } else { Key::PageDown });
    }
    if matches!(key, Named::PageUp | Named::PageDown) {
        return Some(if key == Named::PageUp { Key::PageUp } else { Key::PageDown });
    }
    if modifiers.command && matches!(key, Named::Delete | Named::Backspace) {
        return Some(Key::ControlDelete);
    }
    if modifiers.command {
        let letter = key.name().parse::<char>().ok()?.to_ascii_lowercase();
        return Some(if modifiers.shift {
            Key::ControlShift(letter)
        } else {
            Key::Control(letter)
        });
    }
    Some(match key {
        Named::Space if modifiers.shift => Key::ShiftSpace,
        Named::ArrowLeft if modifiers.shift => Key::ShiftLeft,
        Named::ArrowRight if modifiers.shift => Key::ShiftRight,
        Named::ArrowUp if modifiers.shift => Key::ShiftUp,
        Named::ArrowDown if modifiers.shift => Key::ShiftDown,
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
