//! The packed snapshot, `.cwb`: about a bit for each cell, and nothing for empty regions.
//! `docs/formats.md` defines it. Files of every released version must open for ever.

mod read;
mod write;

pub use read::Reader;
pub use write::{write, write_checkpoint};

#[cfg(test)]
mod tests;

/// Like PNG's, it shows when a transfer has changed line ends or dropped the eighth bit.
pub const MAGIC: [u8; 8] = *b"\x89CWB\r\n\x1a\n";
const VERSION: u32 = 1;

/// The JSON that follows the version.
#[derive(serde::Serialize, serde::Deserialize)]
struct Header {
    rule: String,
    /// Decimal, since many JSON readers round large numbers.
    generation: String,
    planes: u32,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    /// Which run wrote it, if it is a checkpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checkpoint: Option<String>,
}
