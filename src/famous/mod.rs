//! Patterns that are known by name.

mod catagolue;
mod catalogue;
mod names;
mod other_rules;

#[cfg(test)]
mod tests;

pub use catagolue::{is_catagolue_name, rule_name};
pub use names::common_name;

use crate::error::{Error, Result, quote, simplify, suggestion};
use crate::format::{is_apgcode, read_apgcode};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::runtime::beyond_plain_life;
use crate::space::Grid;
use catalogue::Famous;

fn all() -> impl Iterator<Item = &'static Famous> + Clone {
    catalogue::IN_LIFE.iter().chain(other_rules::IN_OTHER_RULES)
}

impl Pattern {
    /// A built-in pattern, or the object that an apgcode or a [common name](common_name) stands for. Letter case, spaces and
    /// punctuation in a name do not matter. A built-in pattern's author is its discoverer, if one is on record.
    ///
    /// It also takes one of Catagolue's soups, as in `C1/k_abc17/b3s23`, and the address of a soup or an object
    /// on that site. Nothing is fetched.
    ///
    /// ```
    /// use cellwright::Pattern;
    ///
    /// assert_eq!(Pattern::named("gosper-gun")?.author(), Some("Bill Gosper"));
    /// assert_eq!(Pattern::named("xq4_153")?.population(), 5);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn named(name: &str) -> Result<Self> {
        if is_apgcode(name) {
            beyond_plain_life();
            return read_apgcode(name);
        }
        if is_catagolue_name(name) {
            beyond_plain_life();
            return catagolue::read(name);
        }
        let wanted = simplify(name);
        let is_named = |famous: &&Famous| [famous.key, famous.name].map(simplify).contains(&wanted);
        if let Some(famous) = catalogue::IN_LIFE.iter().find(is_named) {
            return famous.to_pattern();
        }
        beyond_plain_life();
        if let Some(famous) = other_rules::IN_OTHER_RULES.iter().find(is_named) {
            return famous.to_pattern();
        }
        if let Some(code) = names::code_named(&wanted) {
            return read_apgcode(code);
        }
        let spellings = all().flat_map(|famous| [famous.name, famous.key]);
        let hint = suggestion(name, spellings).map(|meant| format!("; did you mean {meant}?"));
        let (name, hint) = (quote(name), hint.unwrap_or_default());
        Err(Error::bad_input(format_args!("there is no pattern {name}{hint}")))
    }

    /// Like [`named`](Self::named), but an apgcode is read in `rule`, on the plane. Any other pattern keeps its own rule.
    pub fn named_for(name: &str, rule: &Rule) -> Result<Self> {
        if is_apgcode(name) {
            return Self::from_apgcode(name, &rule.clone().with_grid(Grid::PLANE));
        }
        Self::named(name)
    }

    /// Whether a text that names no file is meant for [`named`](Self::named), and not as a path.
    pub fn looks_like_a_name(text: &str) -> bool {
        let path = std::path::Path::new(text);
        is_catagolue_name(text) || path.extension().is_none() && path.components().count() <= 1
    }

    /// The names of the built-in patterns, for [`named`](Self::named).
    pub fn names() -> impl Iterator<Item = &'static str> {
        all().map(|famous| famous.key)
    }
}

impl Famous {
    fn to_pattern(&self) -> Result<Pattern> {
        let Self { name, discoverer, behaviour, rle, .. } = self;
        let author = discoverer.map(|it| format!("#O {it}\n")).unwrap_or_default();
        format!("#N {name}\n{author}#C {behaviour}\n{rle}").parse()
    }
}
