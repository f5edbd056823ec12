//! The ways to *complete* an opening with the other objects.
//!
//! None of them may act on another before generation 0. The same collision can still come up twice: in two
//! orientations of a symmetric opening, or under another opening, if a second pair meets at generation 0 too.
//! So a completion counts only if it is the least of all that give its collision.

use super::openings::{Motion, Opening, Pair, views_of};
use super::window::{CollisionLimits, Window};
use crate::analysis::objects::{Approach, Approaches, Arrangement, Contact, Forms, Placed};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// All that decides which collisions there are.
pub struct Space {
    pub forms: Arc<Forms>,
    /// Each object as its forms. Equal ones are next to each other.
    pub objects: Vec<Range<u32>>,
    pub openings: BTreeMap<Pair, Opening>,
    pub limits: CollisionLimits,
}

impl Space {
    /// The objects that are not in an opening.
    pub fn others_than(&self, opening: &Opening) -> Vec<Range<u32>> {
        let mut others = self.objects.clone();
        for placed in opening.pair {
            others
                .iter()
                .position(|forms| forms.contains(&placed.form))
                .map(|index| others.remove(index));
        }
        others
    }

    pub fn window_of(&self, opening: &Opening) -> Window<'_> {
        Window::new(&self.forms, opening, self.limits)
    }
}

/// What the pairs of a collision have in common so far.
#[derive(Clone, Copy)]
struct Pairs {
    first_near: i32,
    /// How many meet at generation 0, and how many stay near for ever.
    meeting: usize,
    staying_near: usize,
}

impl Pairs {
    const NONE: Self = Self { first_near: 0, meeting: 0, staying_near: 0 };

    fn with(self, approach: Approach) -> Self {
        self.and(Self {
            first_near: approach.first_near,
            meeting: (approach.now == Contact::Acting).into(),
            staying_near: approach.stay_near.into(),
        })
    }

    fn and(self, other: Self) -> Self {
        Self {
            first_near: self.first_near.min(other.first_near),
            meeting: self.meeting + other.meeting,
            staying_near: self.staying_near + other.staying_near,
        }
    }
}

/// The places of one further object, each with its pairs with the first two.
type Places = Arc<[(Placed, Pairs)]>;

/// The collisions of some openings, each at an even generation at which all of its ships are still apart.
pub fn collisions_of<'a>(
    space: &'a Space,
    mut openings: impl Iterator<Item = &'a Opening>,
) -> impl Iterator<Item = Arrangement> {
    let (mut approaches, mut current) = (Approaches::default(), None::<Completions>);
    std::iter::from_fn(move || {
        loop {
            match current.as_mut().and_then(|it| it.next(&mut approaches)) {
                Some(collision) => return Some(collision),
                None => current = Some(Completions::new(space, openings.next()?, &mut approaches)),
            }
        }
    })
}

struct Completions<'a> {
    space: &'a Space,
    opening: &'a Opening,
    places: Vec<Places>,
    /// The index of each further object's place in the choice that comes next, if there is one.
    choice: Option<Vec<usize>>,
}

impl<'a> Completions<'a> {
    fn new(space: &'a Space, opening: &'a Opening, approaches: &mut Approaches) -> Self {
        let (forms, window, others) =
            (&space.forms, space.window_of(opening), space.others_than(opening));
        let is_odd = forms.get(opening.pair[0].form).is_odd();
        let mut with_its_pairs = |placed: Placed| {
            let mut pairs = forms
                .get(placed.form)
                .fits_at(placed.x, placed.y, forms.rule())
                .then_some(Pairs::NONE)?;
            for first in opening.pair {
                pairs = pairs.with(approaches.of(forms, [first, placed])?);
            }
            Some((placed, pairs))
        };
        let mut places: Vec<Places> = Vec::new();
        for equal in others.chunk_by(|one, other| one == other) {
            let mut found = Vec::new();
            for form in equal[0].clone().filter(|&form| forms.get(form).is_odd() == is_odd) {
                window.places_of(form).for_each(|placed| found.extend(with_its_pairs(placed)));
            }
            places.extend(std::iter::repeat_n(found.into(), equal.len()));
        }
        let choice = places.iter().all(|it| !it.is_empty()).then(|| vec![0; places.len()]);
        Self { space, opening, places, choice }
    }

    fn next(&mut self, approaches: &mut Approaches) -> Option<Arrangement> {
        loop {
            let collision = self.collision_of(self.choice.as_ref()?, approaches);
            self.advance();
            if collision.is_some() {
                return collision;
            }
        }
    }

    /// Counts on like an odometer. Equal objects take their places in order, since exchanging them changes nothing.
    fn advance(&mut self) {
        let (Some(choice), places) = (&mut self.choice, &self.places) else { return };
        let Some(turning) = (0..choice.len()).rfind(|&at| choice[at] + 1 < places[at].len()) else {
            self.choice = None;
            return;
        };
        choice[turning] += 1;
        for at in turning + 1..choice.len() {
            choice[at] = if Arc::ptr_eq(&places[at], &places[at - 1]) { choice[at - 1] } else { 0 };
        }
    }

    fn collision_of(&self, choice: &[usize], approaches: &mut Approaches) -> Option<Arrangement> {
        let forms = &self.space.forms;
        let (mut objects, mut pairs) =
            (Arrangement::from_slice(&self.opening.pair), Pairs::NONE.with(self.opening.approach));
        for (places, &index) in self.places.iter().zip(choice) {
            let (placed, with_the_first_two) = places[index];
            pairs = pairs.and(with_the_first_two);
            for &earlier in &objects[2..] {
                pairs = pairs.with(approaches.of(forms, [earlier, placed])?);
            }
            objects.push(placed);
        }
        let may_recur = self.opening.symmetries.len() > 1 || pairs.meeting > 1;
        if may_recur && !self.is_the_least(&objects, pairs.meeting)
            || pairs.staying_near > 1 && !self.keeps_formations(&objects)
        {
            return None;
        }
        let mut start = pairs.first_near - 1;
        start -= i32::from(forms.get(forms.later(objects[0], start).form).is_odd());
        Some(objects.iter().map(|&placed| forms.later(placed, start)).collect())
    }

    /// `pairs_meeting` counts the opening's own pair too.
    fn is_the_least(&self, objects: &[Placed], pairs_meeting: usize) -> bool {
        let (Space { forms, openings, .. }, mut own) =
            (self.space, Arrangement::from(&objects[2..]));
        own.sort_unstable();
        let is_less = |opening: &Opening, motion: Motion, pair: [usize; 2]| {
            let others = (0..objects.len()).filter(|at| !pair.contains(at));
            let mut others: Arrangement = others.map(|at| motion.of(forms, objects[at])).collect();
            others.sort_unstable();
            (opening.pair, &others) < (self.opening.pair, &own)
                && others.iter().all(|&it| self.space.window_of(opening).contains(it))
        };
        if pairs_meeting == 1 {
            return !self
                .opening
                .symmetries
                .iter()
                .any(|&motion| is_less(self.opening, motion, [0, 1]));
        }
        let mut pairs =
            (1..objects.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        !pairs.any(|pair| {
            let mut views = views_of(forms, pair.map(|at| objects[at]));
            views.any(|(view, motion)| {
                openings.get(&view).is_some_and(|it| is_less(it, motion, pair))
            })
        })
    }

    fn keeps_formations(&self, objects: &[Placed]) -> bool {
        let forms = &self.space.forms;
        objects.iter().all(|&leader| {
            let moves_alike = |&it: &Placed| forms.move_alike([leader, it]);
            forms.keep_formation(
                &objects.iter().copied().filter(moves_alike).collect::<Arrangement>(),
            )
        })
    }
}
