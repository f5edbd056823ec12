//! The engines by name.

use crate::error::{Error, Result, quote};
use std::fmt;
use std::str::FromStr;

/// The engines. All give the same cells, at different speeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever suits the board and the machine.
    #[default]
    Auto,
    /// A compute shader on any adapter, software ones too.
    Gpu,
    /// SIMD on all of the processor's cores.
    Cpu,
    /// Memoised quadtrees on the unbounded plane, for regular patterns and deep time.
    HashLife,
    /// Only the live cells, for a few of them that lie very far apart.
    Sparse,
    /// A cell at a time: slow, plainly right, and the judge of the others.
    Reference,
    /// HashLife with two trees, for patterns whose streams of gliders pass each other.
    StreamLife,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 7] = [
        Self::Auto,
        Self::Gpu,
        Self::Cpu,
        Self::HashLife,
        Self::StreamLife,
        Self::Sparse,
        Self::Reference,
    ];

    pub(crate) fn has_quadtrees(self) -> bool {
        matches!(self, Self::HashLife | Self::StreamLife)
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::HashLife => "hashlife",
            Self::StreamLife => "streamlife",
            Self::Sparse => "sparse",
            Self::Reference => "reference",
        })
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            let (text, names) = (quote(text), Self::ALL.map(|kind| kind.to_string()).join(", "));
            Error::bad_input(format_args!("there is no engine {text}; use one of {names}"))
        })
    }
}
