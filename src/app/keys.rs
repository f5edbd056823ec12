//! What each key does, in the window and in the terminal.

use super::Command;
use crate::pattern::turn::Turn;

/// A key as any toolkit can name it. Letters are in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Character(char),
    /// A character with Ctrl, or with Command on macOS.
    Control(char),
    ControlShift(char),
    Enter,
    Tab,
    Backspace,
    Delete,
    Escape,
    Left,
    Right,
    Up,
    Down,
    Function(u8),
}

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command),
    /// Moves the view in this direction.
    Pan([f64; 2]),
    /// Zooms about the middle of the screen. Positive steps zoom in.
    Zoom(i32),
    /// Cancels long work if there is any, and is otherwise [`Command::Dismiss`].
    Escape,
    AskToOpen,
    AskToSave,
    ShowKeys,
    /// An action that only the window has.
    Window(WindowAction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowAction {
    AskForBoard,
    BrowsePatterns,
    ShowComments,
    DrawTool,
    SelectTool,
    Paste,
    ToggleGrid,
    ToggleTrails,
    TogglePlot,
    ToggleTheme,
    ToggleFullScreen,
    Screenshot,
}

pub struct Binding {
    pub keys: &'static [Key],
    /// The keys, as a person would name them.
    pub label: &'static str,
    pub effect: &'static str,
    pub action: Action,
    /// Whether the terminal has this binding too. The window has them all.
    pub is_in_terminal: bool,
}

impl Action {
    /// Whether holding the key does it again.
    pub fn repeats(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Self::Pan(_)
                | Self::Zoom(_)
                | Self::Command(
                    Step | StepBack | Faster | Slower | LongerStride | ShorterStride | Undo | Redo
                )
        )
    }
}

/// Returns what a key of a US keyboard types with Shift, for the keys whose two forms have
/// different bindings.
pub fn with_shift(key: char, is_shifted: bool) -> char {
    match (key, is_shifted) {
        ('[', true) => '{',
        (']', true) => '}',
        (',', true) => '<',
        ('.', true) => '>',
        _ => key,
    }
}

pub fn binding_for(key: Key) -> Option<Binding> {
    bindings().into_iter().find(|binding| binding.keys.contains(&key))
}

/// Returns all bindings, in the order in which the help lists them.
#[rustfmt::skip]
pub fn bindings() -> Vec<Binding> {
    use {Action as A, Command as C, Key::*, WindowAction as W};
    let both = |keys, label, effect, action| Binding { keys, label, effect, action, is_in_terminal: true };
    let edit = |keys, label, effect, command| Binding { is_in_terminal: false, ..both(keys, label, effect, A::Command(command)) };
    let window = |keys, label, effect, action| Binding { is_in_terminal: false, ..both(keys, label, effect, A::Window(action)) };
    vec![
        both(&[Character(' '), Enter], "Space, Enter", "Pause or run", A::Command(C::TogglePause)),
        both(&[Tab, Character('.')], "Tab, .", "Step", A::Command(C::Step)),
        both(&[Character(',')], ",", "Step back", A::Command(C::StepBack)),
        both(&[Character('r')], "R", "Reset", A::Command(C::Reset)),
        both(&[Character('+'), Character('=')], "+", "Faster", A::Command(C::Faster)),
        both(&[Character('-'), Character('_')], "-", "Slower", A::Command(C::Slower)),
        both(&[Character('}')], "}", "Longer steps", A::Command(C::LongerStride)),
        both(&[Character('{')], "{", "Shorter steps", A::Command(C::ShorterStride)),
        both(&[Character('n')], "N", "New soup", A::Command(C::NewSoup)),
        both(&[Character('c')], "C", "Clear", A::Command(C::Clear)),
        both(&[Control('z')], "Ctrl+Z", "Undo", A::Command(C::Undo)),
        both(&[Control('y'), ControlShift('z')], "Ctrl+Y", "Redo", A::Command(C::Redo)),
        both(&[Left], "Left", "Pan left", A::Pan([-1.0, 0.0])),
        both(&[Right], "Right", "Pan right", A::Pan([1.0, 0.0])),
        both(&[Up], "Up", "Pan up", A::Pan([0.0, -1.0])),
        both(&[Down], "Down", "Pan down", A::Pan([0.0, 1.0])),
        both(&[Character(']')], "]", "Zoom in", A::Zoom(3)),
        both(&[Character('[')], "[", "Zoom out", A::Zoom(-3)),
        both(&[Character('f')], "F", "Fit", A::Command(C::Fit)),
        both(&[Character('t')], "T", "Follow the pattern", A::Command(C::ToggleFollow)),
        window(&[Character('d')], "D", "Draw", W::DrawTool),
        window(&[Character('s')], "S", "Select", W::SelectTool),
        edit(&[Control('a')], "Ctrl+A", "Select all", C::SelectAll),
        edit(&[Control('c')], "Ctrl+C", "Copy as RLE", C::Copy),
        edit(&[Control('x')], "Ctrl+X", "Cut", C::Cut),
        window(&[Control('v')], "Ctrl+V", "Paste", W::Paste),
        edit(&[Delete, Backspace], "Delete", "Clear the selection", C::Delete),
        edit(&[Control('5')], "Ctrl+5", "Fill the selection at random", C::FillAtRandom(0.5)),
        edit(&[Character('x')], "X", "Flip left and right", C::Turn(Turn::FlipX)),
        edit(&[Character('y')], "Y", "Flip top and bottom", C::Turn(Turn::FlipY)),
        edit(&[Character('>')], ">", "Rotate clockwise", C::Turn(Turn::Clockwise)),
        edit(&[Character('<')], "<", "Rotate anticlockwise", C::Turn(Turn::Anticlockwise)),
        both(&[Character('w')], "W", "What is it? Identify the selection", A::Command(C::Identify)),
        both(&[Escape], "Esc", "Cancel", A::Escape),
        window(&[Control('n')], "Ctrl+N", "New board", W::AskForBoard),
        both(&[Control('o')], "Ctrl+O", "Open", A::AskToOpen),
        both(&[Control('s')], "Ctrl+S", "Save", A::AskToSave),
        window(&[Character('b')], "B", "Browse patterns", W::BrowsePatterns),
        window(&[Character('i')], "I", "Name and comments", W::ShowComments),
        window(&[Character('l')], "L", "Grid lines", W::ToggleGrid),
        window(&[Character('a')], "A", "Trails of activity", W::ToggleTrails),
        window(&[Character('p')], "P", "Population plot", W::TogglePlot),
        window(&[Character('k')], "K", "Dark or light theme", W::ToggleTheme),
        window(&[Function(11)], "F11", "Full screen", W::ToggleFullScreen),
        window(&[Function(12)], "F12", "Screenshot", W::Screenshot),
        both(&[Character('?'), Function(1)], "?", "List the keys", A::ShowKeys),
        both(&[Control('q')], "Ctrl+Q", "Quit", A::Command(C::Quit)),
    ]
}

#[test]
fn no_key_does_two_things() {
    let keys: Vec<_> = bindings().into_iter().flat_map(|binding| binding.keys).collect();
    for (index, key) in keys.iter().enumerate() {
        assert!(!keys[..index].contains(key), "{key:?}");
    }
}
