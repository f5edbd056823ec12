//! Moments, each of which is a recipe for one state of the board.

use super::edit::Edit;
use crate::{Pattern, Rule, Soup};
use std::rc::Rc;
use std::sync::Arc;

/// The cells with which a board begins.
#[derive(Clone)]
pub enum Origin {
    Empty,
    Soup(Soup),
    Pattern(Arc<Pattern>),
}

/// How a board began, which all of its moments share. A pattern in `origin` has the very
/// coordinates that it has on the board.
pub struct InitialState {
    pub origin: Origin,
    /// The rule includes the grid.
    pub rule: Rule,
    pub generation: u128,
}

/// An edit, and the moment at which it was made.
pub struct Link {
    pub before: Moment,
    pub edit: Edit,
    /// The number of edits in the chain, including this one.
    count: usize,
    /// The rule after this edit.
    rule: Rule,
}

#[derive(Clone)]
pub struct Moment {
    pub initial: Rc<InitialState>,
    /// The latest edit, which links to all earlier ones.
    pub last: Option<Rc<Link>>,
    pub generation: u128,
}

impl Moment {
    pub fn start_of(initial: Rc<InitialState>) -> Self {
        Self { generation: initial.generation, initial, last: None }
    }

    pub fn at(&self, generation: u128) -> Self {
        Self { generation, ..self.clone() }
    }

    pub fn after(&self, edit: Edit) -> Self {
        let rule = if let Edit::Rule(rule) = &edit { rule } else { self.rule() }.clone();
        let link = Link { before: self.clone(), edit, count: self.edits() + 1, rule };
        Self { last: Some(Rc::new(link)), ..self.clone() }
    }

    /// The rule, which includes the grid.
    pub fn rule(&self) -> &Rule {
        self.last.as_ref().map_or(&self.initial.rule, |link| &link.rule)
    }

    /// Counts the edits that lead to this moment.
    pub fn edits(&self) -> usize {
        self.last.as_ref().map_or(0, |link| link.count)
    }

    /// A key that sorts the moments of one timeline from first to last.
    pub fn order(&self) -> (u128, usize) {
        (self.generation, self.edits())
    }

    /// Lists the edits that lead to this moment, the latest first.
    pub fn links(&self) -> impl Iterator<Item = &Rc<Link>> {
        std::iter::successors(self.last.as_ref(), |link| link.before.last.as_ref())
    }

    /// Returns the moment at an earlier generation on the way to this one, after all of that
    /// generation's edits.
    pub fn back_at(&self, generation: u128) -> Self {
        let generation = generation.max(self.initial.generation);
        let later = self.links().take_while(|link| link.before.generation > generation);
        later.last().map_or(self, |link| &link.before).at(generation)
    }

    fn has_the_edits_of(&self, other: &Self) -> bool {
        let address = |moment: &Self| moment.last.as_ref().map(Rc::as_ptr);
        Rc::ptr_eq(&self.initial, &other.initial) && address(self) == address(other)
    }

    /// Whether `other` is this moment, or can be reached from it by its own edits and by running.
    pub fn leads_to(&self, other: &Self) -> bool {
        let later = other.links().take_while(|link| link.count > self.edits());
        let fork = later.last().map_or(other, |link| &link.before);
        self.has_the_edits_of(fork) && self.generation <= fork.generation
    }
}

impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        self.has_the_edits_of(other) && self.generation == other.generation
    }
}

/// Drops the chain in a loop, since it can be far too long to drop by recursion.
impl Drop for Link {
    fn drop(&mut self) {
        let mut earlier = self.before.last.take();
        while let Some(mut link) = earlier.and_then(Rc::into_inner) {
            earlier = link.before.last.take();
        }
    }
}
