//! A pattern's name, author and comments, as a person edits them.

use crate::Pattern;
use crate::format::plain_text;
use crate::pattern::Description;

/// What people have written about a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl About {
    pub fn of(pattern: &Pattern) -> Self {
        let Description { name, author, comments, .. } = pattern.description.clone();
        Self { name, author, comments }
    }

    /// Takes what a person has typed, in the form in which a file will give it back.
    pub fn typed(name: &str, author: &str, comments: &str) -> Self {
        let line = |text: &str| plain_text(text).trim_end().to_owned();
        let [name, author] =
            [name, author].map(|text| Some(line(text.trim())).filter(|text| !text.is_empty()));
        Self { name, author, comments: comments.trim_end().lines().map(line).collect() }
    }

    pub(super) fn write_to(&self, description: &mut Description) {
        Self {
            name: description.name,
            author: description.author,
            comments: description.comments,
        } = self.clone();
    }
}
