//! A state of the board, as the way to make it again: an origin, a chain of edits, and a generation.

use super::edit::Edit;
use crate::{Pattern, Rule, Soup};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub enum Origin {
    Empty,
    Soup(Soup),
    Pattern(Arc<Pattern>),
}

/// What all moments of one board share. A pattern here stands exactly where it is on the board.
pub struct World {
    pub origin: Origin,
    /// With the grid.
    pub rule: Rule,
    pub generation: u128,
    /// Whether the origin is a copy of drawing that was not saved.
    pub inherits_drawing: bool,
}

/// An edit, and the moment at which it was made.
pub struct Link {
    pub before: Moment,
    pub edit: Edit,
    /// The edits up to and with this one.
    count: usize,
}

#[derive(Clone)]
pub struct Moment {
    pub world: Rc<World>,
    pub last: Option<Rc<Link>>,
    pub generation: u128,
}

impl Moment {
    pub fn start_of(world: Rc<World>) -> Self {
        Self { generation: world.generation, world, last: None }
    }

    pub fn at(&self, generation: u128) -> Self {
        Self { generation, ..self.clone() }
    }

    pub fn after(&self, edit: Edit) -> Self {
        let link = Link { before: self.clone(), edit, count: self.edits() + 1 };
        Self { last: Some(Rc::new(link)), ..self.clone() }
    }

    pub fn edits(&self) -> usize {
        self.last.as_ref().map_or(0, |link| link.count)
    }

    /// The latest first.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.last.as_deref(), |link| link.before.last.as_deref())
    }

    /// The moment on the way here at this generation, after all of that generation's edits.
    pub fn back_at(&self, generation: u128) -> Self {
        let generation = generation.max(self.world.generation);
        let later = self.links().take_while(|link| link.before.generation > generation);
        later.last().map_or(self, |link| &link.before).at(generation)
    }

    pub fn has_the_edits_of(&self, other: &Self) -> bool {
        let address = |moment: &Self| moment.last.as_ref().map(Rc::as_ptr);
        Rc::ptr_eq(&self.world, &other.world) && address(self) == address(other)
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

/// A chain of edits can be far longer than the stack is deep.
impl Drop for Link {
    fn drop(&mut self) {
        let mut earlier = self.before.last.take();
        while let Some(mut link) = earlier.and_then(Rc::into_inner) {
            earlier = link.before.last.take();
        }
    }
}
