//! The library's one error type.

use std::fmt::Display;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with a message that names its cause and what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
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
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    #[doc(hidden)]
    pub fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn beyond_the_coordinates() -> Self {
        Self::too_large("the pattern would pass the coordinate limit of 2^60")
    }

    #[doc(hidden)]
    pub fn beyond_the_generations() -> Self {
        Self::too_large("the generation would pass its limit of 2^128 - 1")
    }

    pub(crate) fn device(message: impl Display) -> Self {
        Self::new(ErrorKind::Device, message)
    }

    pub(crate) fn output(message: impl Display) -> Self {
        Self::new(ErrorKind::Output, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// Says where the error happened, such as in which file or on which line.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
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
    const LEAST_SIMILARITY: f64 = 0.8;
    let text = simplify(text);
    let similarity = |name: &str| {
        let name = simplify(name);
        // Jaro-Winkler misses two letters that have changed places in a short word.
        let is_one_slip =
            text.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(&name, &text) <= 1;
        if is_one_slip { 1.0 } else { strsim::jaro_winkler(&name, &text) }
    };
    let alike = names.into_iter().map(|name| (similarity(name), name));
    let alike = alike.filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY);
    alike.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, name)| name)
}
