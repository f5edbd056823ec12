//! The library's one error type.
//!
//! An error's message says what happened, and its [`Cause`] says the same as data. The cure, such
//! as a flag to add, is left to the front, since the window and the library have no flags.

use crate::runtime::beyond_plain_life;
use std::fmt::Display;
use std::io;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. It prints as a message that says what happened, and [`caused_by`](Self::caused_by) says
/// the same to a program.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    cause: Cause,
    message: String,
    io_kind: Option<io::ErrorKind>,
}

/// What went wrong, as finely as a caller needs it to recover, or to name a cure in its own terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// A rule, file, path or option is at fault in a way that has no cause of its own below.
    BadInput,
    /// The grid is infinite, and the rule, the edges or the work needs a finite board.
    InfiniteGrid,
    /// A soup on an infinite grid has no size of its own.
    SoupWithoutSize,
    /// A soup's size exceeds the board's.
    SoupLargerThanBoard,
    /// The engine that was forced cannot run this rule.
    UnsuitableEngine,
    /// HashLife was forced on a grid other than the unbounded plane.
    FiniteGridForHashLife,
    /// A pattern was to be saved as a GIF, which shows a run.
    AnimationOfAPattern,
    /// The file holds a rule table, and a pattern that does not say whether it is meant for that rule.
    RuleTableInFile,
    /// A rule file was opened as a pattern.
    RuleWithoutPattern,
    /// A rule is not built in, and no rule file of its name was found.
    UnknownRule,
    /// No graphics adapter has the name that was given.
    UnknownAdapter,
    /// The host lacks the memory or the threads.
    HostMemory,
    /// The board exceeds the GPU's memory or its largest texture.
    GpuCapacity,
    /// A quadtree has reached its [cap](crate::Options::hashlife_memory).
    QuadtreeMemory,
    /// Cells would lie beyond the largest coordinate.
    CoordinateLimit,
    /// A picture would have too many pixels.
    PictureTooLarge,
    /// A pattern has grown too far for a census by its last generation.
    GrownTooLarge,
    /// Another limit that the manual states was passed.
    StatedLimit,
    /// The machine has no usable graphics adapter.
    NoAdapter,
    /// The GPU or its driver failed.
    GpuFailure,
    /// A file could not be written.
    WriteFailure,
    /// The work was cancelled.
    Cancelled,
}

impl Cause {
    /// Whether another engine, or less data in memory, might do where this attempt failed.
    pub(crate) fn is_lack_of_memory(self) -> bool {
        matches!(self, Self::HostMemory | Self::GpuCapacity | Self::QuadtreeMemory)
    }
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A rule, file, path or option is malformed, missing or not supported.
    BadInput,
    /// The board or pattern exceeds the memory, the adapter or a stated limit.
    TooLarge,
    /// There is no usable graphics adapter, or it failed.
    Device,
    /// A file could not be written.
    Output,
    /// The work was cancelled.
    Cancelled,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        use Cause::*;
        match self.cause {
            BadInput
            | InfiniteGrid
            | SoupWithoutSize
            | SoupLargerThanBoard
            | UnsuitableEngine
            | FiniteGridForHashLife
            | AnimationOfAPattern
            | RuleTableInFile
            | RuleWithoutPattern
            | UnknownRule
            | UnknownAdapter => ErrorKind::BadInput,
            HostMemory | GpuCapacity | QuadtreeMemory | CoordinateLimit | PictureTooLarge
            | GrownTooLarge | StatedLimit => ErrorKind::TooLarge,
            NoAdapter | GpuFailure => ErrorKind::Device,
            WriteFailure => ErrorKind::Output,
            Cancelled => ErrorKind::Cancelled,
        }
    }

    /// What went wrong, in more detail than the [`kind`](Self::kind).
    pub fn caused_by(&self) -> Cause {
        self.cause
    }

    /// Why the operating system refused a file, if that is what went wrong.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    pub(crate) fn new(cause: Cause, message: impl Display) -> Self {
        Self { cause, message: message.to_string(), io_kind: None }
    }

    /// Keeps the kind of an error that has come from the operating system.
    pub(crate) fn due_to(self, error: &io::Error) -> Self {
        Self { io_kind: error.raw_os_error().map(|_| error.kind()), ..self }
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(Cause::BadInput, message)
    }

    pub(crate) fn past_a_limit(message: impl Display) -> Self {
        Self::new(Cause::StatedLimit, message)
    }

    pub(crate) fn beyond_the_coordinates() -> Self {
        Self::new(Cause::CoordinateLimit, "the pattern would pass the coordinate limit of 2^60")
    }

    pub(crate) fn beyond_the_generations() -> Self {
        Self::past_a_limit("the generation would pass its limit of 2^128 - 1")
    }

    pub(crate) fn device(message: impl Display) -> Self {
        Self::new(Cause::GpuFailure, message)
    }

    pub(crate) fn output(message: impl Display) -> Self {
        Self::new(Cause::WriteFailure, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Cause::Cancelled, "cancelled")
    }

    /// Says where the error happened, such as in which file or on which line.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

/// Quotes input for a message: short, and with control characters made harmless.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text.chars().take(LONGEST).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", shown.escape_debug())
}

/// A name as it is compared: letter case, spaces and punctuation do not matter.
pub(crate) fn simplify(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The name that may have been meant, if any is like the text.
pub fn suggestion<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    beyond_plain_life();
    const MIN_SIMILARITY: f64 = 0.8;
    let text = simplify(text);
    let similarity = |name: &str| {
        let name = simplify(name);
        // Jaro-Winkler misses two letters that have changed places in a short word.
        let is_one_slip =
            text.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(&name, &text) <= 1;
        if is_one_slip { 1.0 } else { strsim::jaro_winkler(&name, &text) }
    };
    let alike = names.into_iter().map(|name| (similarity(name), name));
    let alike = alike.filter(|&(similarity, _)| similarity >= MIN_SIMILARITY);
    alike.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, name)| name)
}
