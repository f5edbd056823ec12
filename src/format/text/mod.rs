//! Line reading that all text formats share. Nothing here depends on any one format.
//!
//! People save and paste patterns with clutter around them. A *title* is a line of plain words
//! above the pattern, and a *comment* is a line that starts with `#` or `!`. A *fence* is what
//! Markdown or a forum puts around code. A *rule line* is a title or a comment that gives only a
//! rule.
//!
//! [`TextLines`] decodes the bytes. [`Text`] hands the pattern's own lines to a format's reader, as if
//! the file were clean. [`Notes`] collects the rest: the name, the author, comments and the rule.

pub mod fence;
mod file_rule;
mod format;
mod lines;
mod marks;
mod notes;
mod picture_check;
mod plain;
mod reader;
mod rule_line;
mod state_check;
mod surroundings;
mod tags;

pub use file_rule::FileRule;
pub use format::{Candidate, TextFormat};
pub use lines::{LONGEST_LINE, TextLine, TextLines};
pub use marks::{
    DEAD_MARKS, LIVE_MARKS, gap, has_words, is_cell_mark, is_row_of_hashes, resembles_a_row,
};
pub use notes::{MAX_COMMENT_BYTES, Notes};
pub use notes::{write_notes, write_notes_without_header, write_table};
pub use picture_check::PictureCheck;
#[cfg(feature = "cli")]
pub use plain::is_unsafe_to_print;
pub use plain::plain_text;
pub use reader::Text;
pub use rule_line::is_rule_line;
pub use state_check::StateCheck;
pub use surroundings::{Surroundings, ends_in_a_script, second_pattern};
pub use tags::{after, is_comment, number, split_tag, tag_value};
