//! What each key does, in the window, the web page and the terminal.

use super::{Command, Entry, Transform};
use crate::pattern::turn::Turn;
use crate::runtime::IN_A_BROWSER;
use std::sync::LazyLock;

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
    ShiftSpace,
    ShiftLeft,
    ShiftRight,
    ShiftUp,
    ShiftDown,
    ControlDelete,
    /// Ctrl+Tab counts as this, and with Shift as the next.
    PageDown,
    PageUp,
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
    /// Saves to the file of the last save, or else asks for a name.
    Save,
    AskToSave,
    /// Lets the person type a value.
    Ask(Entry),
    ShowKeys,
    /// An action that only the window has.
    Window(WindowAction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowAction {
    AskForBoard,
    AskToExport,
    BrowsePatterns,
    BrowseDrawings,
    ReopenLastBoard,
    ShowComments,
    UseTool(Tool),
    /// Each digit key does this, for the state with its number.
    ChooseState(u8),
    Paste,
    /// Enter does this while a paste is held.
    PutDown,
    ToggleGrid,
    ToggleTrails,
    ToggleAges,
    ToggleOverview,
    TogglePlot,
    ToggleTheme,
    ToggleIcons,
    AskForColours,
    Tabs(TabAction),
    ToggleFullScreen,
    Screenshot,
    /// Only the web page has this.
    Share,
}

/// Only a window has tabs. A web page has the browser's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabAction {
    New,
    CloseCurrent,
    Close(usize),
    Show(usize),
    Next,
    Previous,
    ToggleSplit,
    /// Whether the two boards of a split view run and pan together.
    ToggleTogether,
}

/// What the left button does on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Line,
    Select,
    Pan,
    Eyedropper,
}

pub struct Binding {
    pub keys: &'static [Key],
    /// The keys, as a person would name them. It is empty if the binding before covers this one too.
    pub label: &'static str,
    pub effect: &'static str,
    pub action: Action,
    /// Whether the terminal has this binding too. The window has all that are [offered](Self::is_offered).
    pub is_in_terminal: bool,
}

/// Bindings that the help lists under one heading.
pub type Group = (&'static str, Vec<Binding>);

impl Binding {
    /// Whether the action makes sense here, in a window or in a web page.
    pub fn is_offered(&self) -> bool {
        match self.action {
            Action::Window(WindowAction::Share) => IN_A_BROWSER,
            Action::Window(WindowAction::Screenshot | WindowAction::Tabs(_))
            | Action::Command(Command::Quit) => !IN_A_BROWSER,
            _ => true,
        }
    }

    /// The label, or nothing if the key is one that `web/src/keys.ts` leaves to the browser.
    pub fn usable_label(&self) -> &'static str {
        let is_the_browsers = matches!(
            self.keys,
            [Key::Control('n' | 'd' | 'e' | 'h' | '5' | '0')
                | Key::ControlShift('o')
                | Key::Function(11)]
        );
        if IN_A_BROWSER && is_the_browsers { "" } else { self.label }
    }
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
                | Self::Command(
                    AdvanceOutside
                        | Transform(super::Transform::Nudge(..) | super::Transform::Advance)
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

pub fn binding_for(key: Key) -> Option<&'static Binding> {
    let mut bindings = GROUPS.iter().flat_map(|(_, bindings)| bindings);
    bindings.find(|binding| binding.keys.contains(&key) && binding.is_offered())
}

/// All bindings, in the order in which the help lists them.
#[rustfmt::skip]
pub static GROUPS: LazyLock<[Group; 7]> = LazyLock::new(|| {
    use {Action as A, Command as C, Key::*, Transform as T, WindowAction as W};
    let both = |keys, label, effect, action| Binding { keys, label, effect, action, is_in_terminal: true };
    let edit = |keys, label, effect, command| Binding { is_in_terminal: false, ..both(keys, label, effect, A::Command(command)) };
    let window = |keys, label, effect, action| Binding { is_in_terminal: false, ..both(keys, label, effect, A::Window(action)) };
    [
        ("Running", vec![
            both(&[Character(' '), Enter], "Space", "Run or pause", A::Command(C::TogglePause)),
            both(&[Tab, Character('.')], "Tab or .", "Step", A::Command(C::Step)),
            both(&[Character(',')], ",", "Step back", A::Command(C::StepBack)),
            both(&[Character('r')], "R", "Reset", A::Command(C::Reset)),
            edit(&[Control('0')], "Ctrl+0", "Make this generation 0", C::RenumberFromZero),
            both(&[Character('g')], "G", "Go to a generation…", A::Ask(Entry::Generation)),
            both(&[Character('+'), Character('=')], "+", "Faster", A::Command(C::Faster)),
            both(&[Character('-'), Character('_')], "-", "Slower", A::Command(C::Slower)),
            both(&[Character('@')], "@", "Interval…", A::Ask(Entry::Interval)),
            both(&[Character('}')], "}", "Longer steps", A::Command(C::LongerStride)),
            both(&[Character('{')], "{", "Shorter steps", A::Command(C::ShorterStride)),
            both(&[Character('*')], "*", "Step size…", A::Ask(Entry::Stride)),
            both(&[Character('u')], "U", "Rule…", A::Ask(Entry::Rule)),
        ]),
        ("Boards and files", vec![
            window(&[Control('n')], "Ctrl+N", "New board…", W::AskForBoard),
            both(&[Character('n')], "N", "New soup", A::Command(C::NewSoup)),
            both(&[Character('c')], "C", "Clear", A::Command(C::Clear)),
            window(&[Character('b')], "B", "Browse patterns…", W::BrowsePatterns),
            window(&[Control('d')], "Ctrl+D", "My drawings…", W::BrowseDrawings),
            both(&[Control('o')], "Ctrl+O", "Open…", A::AskToOpen),
            window(&[ControlShift('o')], "Ctrl+Shift+O", "Reopen the last board", W::ReopenLastBoard),
            both(&[Control('s')], "Ctrl+S", "Save", A::Save),
            both(&[Function(2), ControlShift('s')], "F2", "Save as…", A::AskToSave),
            window(&[Control('e')], "Ctrl+E", "Export a picture or video…", W::AskToExport),
            window(&[Function(12)], "F12", "Screenshot", W::Screenshot),
            window(&[Character('i')], "I", "Name and comments…", W::ShowComments),
            window(&[Character('#')], "#", "Share a link", W::Share),
            both(&[Control('q')], "Ctrl+Q", "Quit", A::Command(C::Quit)),
        ]),
        ("Viewing", vec![
            both(&[Left], "Arrows", "Pan", A::Pan([-1.0, 0.0])),
            both(&[Right], "", "", A::Pan([1.0, 0.0])),
            both(&[Up], "", "", A::Pan([0.0, -1.0])),
            both(&[Down], "", "", A::Pan([0.0, 1.0])),
            both(&[Character(']')], "]", "Zoom in", A::Zoom(3)),
            both(&[Character('[')], "[", "Zoom out", A::Zoom(-3)),
            both(&[Character('f')], "F", "Fit", A::Command(C::Fit)),
            edit(&[Character('z')], "Z", "Fit the selection", C::FitSelection),
            both(&[Character('t')], "T", "Follow the pattern", A::Command(C::ToggleFollow)),
            window(&[Character('l')], "L", "Grid lines", W::ToggleGrid),
            window(&[Character('o')], "O", "Colour by age", W::ToggleAges),
            window(&[Character('a')], "A", "Trails of activity", W::ToggleTrails),
            window(&[Character('v')], "V", "Overview map", W::ToggleOverview),
            window(&[Character('p')], "P", "Population plot", W::TogglePlot),
            window(&[Character('k')], "K", "Light theme", W::ToggleTheme),
            window(&[Character('$')], "$", "Colours…", W::AskForColours),
            window(&[Character('!')], "!", "Icons", W::ToggleIcons),
            window(&[Function(11)], "F11", "Full screen", W::ToggleFullScreen),
        ]),
        ("Tabs", vec![
            window(&[Control('t')], "Ctrl+T", "New tab", W::Tabs(TabAction::New)),
            window(&[Control('w')], "Ctrl+W", "Close the tab", W::Tabs(TabAction::CloseCurrent)),
            window(&[PageDown], "PgDn", "Next tab", W::Tabs(TabAction::Next)),
            window(&[PageUp], "PgUp", "Previous tab", W::Tabs(TabAction::Previous)),
            window(&[Character('|')], "|", "Side by side", W::Tabs(TabAction::ToggleSplit)),
            window(&[Character('&')], "&", "Run and pan together", W::Tabs(TabAction::ToggleTogether)),
        ]),
        ("Editing", vec![
            window(&[Character('d')], "D", "Draw", W::UseTool(Tool::Draw)),
            window(&[Character('/')], "/", "Straight line", W::UseTool(Tool::Line)),
            window(&[Character('s')], "S", "Select and move", W::UseTool(Tool::Select)),
            window(&[Character('h')], "H", "Pan tool", W::UseTool(Tool::Pan)),
            window(&[Character('e')], "E", "Eyedropper", W::UseTool(Tool::Eyedropper)),
            both(&[Control('z')], "Ctrl+Z", "Undo", A::Command(C::Undo)),
            both(&[Control('y'), ControlShift('z')], "Ctrl+Y", "Redo", A::Command(C::Redo)),
            edit(&[Control('x')], "Ctrl+X", "Cut", C::Cut),
            edit(&[Control('c')], "Ctrl+C", "Copy as RLE", C::Copy),
            window(&[Control('v')], "Ctrl+V", "Paste", W::Paste),
            edit(&[Character('m')], "M", "Next paste mode", C::NextPasteMode),
            edit(&[Control('h')], "Ctrl+H", "Clear the history cells", C::ClearHistory),
        ]),
        ("The selection", vec![
            edit(&[Control('a')], "Ctrl+A", "Select all", C::SelectAll),
            edit(&[Character('j')], "J", "Shrink to the live cells", C::ShrinkSelection),
            edit(&[ShiftLeft], "Shift+arrows", "Nudge", C::Transform(T::Nudge(-1, 0))),
            edit(&[ShiftRight], "", "", C::Transform(T::Nudge(1, 0))),
            edit(&[ShiftUp], "", "", C::Transform(T::Nudge(0, -1))),
            edit(&[ShiftDown], "", "", C::Transform(T::Nudge(0, 1))),
            edit(&[Character('x')], "X", "Flip left and right", C::Transform(T::Turn(Turn::FlipX))),
            edit(&[Character('y')], "Y", "Flip top and bottom", C::Transform(T::Turn(Turn::FlipY))),
            edit(&[Character('>')], ">", "Rotate clockwise", C::Transform(T::Turn(Turn::Clockwise))),
            edit(&[Character('<')], "<", "Rotate anticlockwise", C::Transform(T::Turn(Turn::Anticlockwise))),
            edit(&[Control(' ')], "Ctrl+Space", "Advance it alone", C::Transform(T::Advance)),
            edit(&[ShiftSpace], "Shift+Space", "Advance the outside", C::AdvanceOutside),
            edit(&[Delete, Backspace], "Delete", "Clear the inside", C::Delete),
            edit(&[ControlDelete], "Ctrl+Delete", "Clear the outside", C::ClearOutside),
            edit(&[Control('5')], "Ctrl+5", "Fill at random", C::FillAtRandom(0.5)),
        ]),
        ("Help", vec![
            both(&[Character('w')], "W", "What is it? Identify", A::Command(C::Identify)),
            both(&[Character('%')], "%", "Take a census", A::Command(C::TakeCensus)),
            both(&[Escape], "Esc", "Cancel", A::Escape),
            both(&[Character('?'), Function(1)], "?", "List the keys", A::ShowKeys),
        ]),
    ]
});

#[test]
fn no_key_does_two_things() {
    let keys: Vec<_> =
        GROUPS.iter().flat_map(|(_, all)| all).flat_map(|binding| binding.keys).collect();
    for (index, key) in keys.iter().enumerate() {
        assert!(!keys[..index].contains(key), "{key:?}");
    }
}
