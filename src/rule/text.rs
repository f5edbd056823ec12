//! The text of a rule file, which travels with its rule. `file` compiles it.

const LONGEST_NAME: usize = 200;

/// The text of a rule, as it stands in a rule file or after a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleText {
    pub name: String,
    /// The lines after the one that names the rule, without control characters.
    pub body: String,
    /// The number of the line before the body in its file.
    pub line_number: u64,
}

impl std::fmt::Display for RuleText {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "@RULE {}\n{}", self.name, self.body)
    }
}

/// Whether the text can name a rule file. Such a name is never a path, and survives any file's header.
pub fn is_rule_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.+'&~^()[]=".contains(c);
    (1..=LONGEST_NAME).contains(&text.len())
        && !text.starts_with('.')
        && text.chars().all(is_allowed)
}
