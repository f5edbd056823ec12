//! Choosing the entries of a list by what they become.

use crate::error::{Error, Result, quote};
use crate::format::is_apgcode;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::space::Grid;

/// The longest period of an object that a filter can name.
const LONGEST_PERIOD: u64 = 1 << 14;

/// What an entry must become to pass. It must meet every condition that is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Filter {
    /// All that it leaves, with each apgcode as often as it occurs.
    only: Option<Vec<String>>,
    among_others: Vec<String>,
    pub(super) lifespan: Option<u128>,
}

impl Filter {
    /// One that every entry passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// It leaves the objects of these apgcodes, each as often as it is named, and nothing else. With none, it dies.
    pub fn leaves_only(self, apgcodes: impl IntoIterator<Item = String>) -> Self {
        Self { only: Some(apgcodes.into_iter().collect()), ..self }
    }

    /// It leaves the objects of these apgcodes, each at least as often as it is named.
    pub fn contains(self, apgcodes: impl IntoIterator<Item = String>) -> Self {
        Self { among_others: apgcodes.into_iter().collect(), ..self }
    }

    /// It [settles](crate::Simulation::run_until_stable) only after so many generations or more, if at all.
    pub fn lasts(self, generations: impl Into<Option<u128>>) -> Self {
        Self { lifespan: generations.into(), ..self }
    }

    /// The filter with the codes that a census in this rule would give. A code of another phase or orientation
    /// would otherwise match nothing, and so would one of two objects, such as a bi-block's.
    pub(super) fn in_rule(&self, rule: &Rule) -> Result<Self> {
        let canonical = |codes: &Vec<String>| {
            let parts = codes.iter().map(|code| objects_of(code, rule));
            parts.collect::<Result<Vec<_>>>().map(|parts| parts.concat())
        };
        Ok(Self {
            only: self.only.as_ref().map(canonical).transpose()?,
            among_others: canonical(&self.among_others)?,
            lifespan: self.lifespan,
        })
    }

    /// Whether a board's objects pass. A code may come more than once.
    pub(super) fn accepts<'a>(
        &self,
        objects: impl Iterator<Item = (&'a str, u64)> + Clone,
        is_all_classified: bool,
    ) -> bool {
        let has_all = |wanted: &[String]| {
            wanted.iter().all(|code| {
                let found = objects.clone().filter(|(own, _)| own == code).map(|(_, count)| count);
                found.sum::<u64>() >= wanted.iter().filter(|&other| other == code).count() as u64
            })
        };
        let has_only = |wanted: &Vec<String>| {
            let total = objects.clone().map(|(_, count)| count).sum::<u64>();
            is_all_classified && total == wanted.len() as u64 && has_all(wanted)
        };
        self.only.as_ref().is_none_or(has_only) && has_all(&self.among_others)
    }
}

/// The codes of the objects in what an apgcode or a name stands for.
fn objects_of(name: &str, rule: &Rule) -> Result<Vec<String>> {
    let is_growth = ["yl", "zz_"].iter().any(|prefix| name.starts_with(prefix));
    if is_growth && is_apgcode(name) {
        return Ok(vec![name.into()]);
    }
    let rule = rule.clone().with_grid(Grid::PLANE);
    let pattern = Pattern::named_for(name, &rule)?.with_rule(rule.clone())?;
    if pattern.identify(LONGEST_PERIOD)?.is_none() {
        return Err(Error::bad_input(format_args!(
            "{} is no still life, oscillator or spaceship in {rule}",
            quote(name)
        )));
    }
    let mut board = crate::Simulation::from_pattern(&pattern, &crate::Options::new())?;
    let objects = board.census(super::plan::DEFAULT_CAP)?.objects;
    Ok(objects.into_iter().flat_map(|(code, count)| vec![code; count as usize]).collect())
}
