//! The packed snapshot, `.cwb`: about a bit for each cell, and nothing for empty regions.
//! `docs/formats.md` defines it. Files of every released version must open for ever.

mod read;
mod version_1;
mod write;

pub use read::Reader;
pub use write::write;
#[cfg(feature = "cli")]
pub use write::write_checkpoint;

#[cfg(test)]
mod tests;

/// The first bytes of a snapshot. Like PNG's, they reveal a transfer that has changed line ends or
/// dropped the eighth bit.
pub const MAGIC: [u8; 8] = *b"\x89CWB\r\n\x1a\n";
/// Version 2 adds a rule's table, and stores a wide rule with B0 against its background. Any other board is
/// still written as version 1, which every release reads.
const LATEST_VERSION: u32 = 2;

/// The JSON that follows the version.
#[derive(serde::Serialize, serde::Deserialize)]
struct Header {
    rule: String,
    /// The text of the rule's file, unless it is built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    /// The generation is a decimal string, since many JSON readers round large numbers.
    generation: String,
    planes: u32,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    /// If the file is a checkpoint, the text that says which run wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checkpoint: Option<String>,
}
