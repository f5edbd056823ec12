//! Listing every distinct collision of some objects.
//!
//! A collision is known by the generation at which two of its objects first act on each other, which does away with
//! shifts in time. The places of those two are one of a few `openings`, in a fixed orientation. The other objects
//! lie in a `window` around them, and `completions` lists the ways in which they can.

mod completions;
mod openings;
mod window;

pub use window::CollisionLimits;

use super::entry::Entry;
use crate::analysis::objects::{Cell, Fate, Forms, Limits, ObjectCache, Shape};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::simulation::{Options, Setup};
use crate::space::Grid;
use completions::{Space, collisions_of};
use openings::{openings_of, work_for};
use std::collections::BTreeMap;
use std::ops::Range;

const MAX_OBJECTS: usize = 8;
/// A core takes days for so many.
const MAX_COLLISIONS: f64 = 1e10;
/// The places that one further object may have around an opening, all of which are kept in memory.
const MAX_PLACES: f64 = (1 << 24) as f64;
/// The places that may be tried in the search for openings, which takes some minutes.
const MAX_OPENING_WORK: f64 = (1_u64 << 32) as f64;
const LONGEST_PERIOD: usize = 1 << 12;
/// The cells within the bounds of all phases of an object.
const MAX_OBJECT_AREA: usize = 1 << 22;
const CHECK_EVERY: usize = 1 << 16;

/// Every distinct collision of some ships, still lifes and oscillators, once for all of its turns, reflections
/// and shifts in time. Each ship can have come from afar.
///
/// ```
/// use cellwright::{CollisionLimits, Collisions, Findings, ListSearch, Options, Pattern};
///
/// let gliders = [Pattern::named("glider")?, Pattern::named("glider")?];
/// let collisions = Collisions::new(&gliders, CollisionLimits::default(), &Options::new())?;
/// let mut findings = Findings::default();
/// ListSearch::new(Options::new()).census(collisions.entries().map(Ok), &mut findings, |_| ())?;
/// assert_eq!((collisions.count()?, findings.fates.died), (71, 28));
/// # Ok::<(), cellwright::Error>(())
/// ```
pub struct Collisions {
    space: Space,
    setup: Setup,
}

impl Collisions {
    /// The rule is that of the options, or else of the objects. Fails for over 10^10 collisions, and unless there
    /// are 2 to 8 objects, each with a period of up to 4,096.
    pub fn new(objects: &[Pattern], limits: CollisionLimits, options: &Options) -> Result<Self> {
        if !(2..=MAX_OBJECTS).contains(&objects.len()) {
            return Err(Error::bad_input(format_args!(
                "a collision takes 2 to {MAX_OBJECTS} objects"
            )));
        }
        let setup = Setup::new(options.clone());
        let (mut forms, mut kinds) = (Forms::new(common_rule(objects, options)?), Vec::new());
        for (number, object) in (1..).zip(objects) {
            let added = add_object(&mut forms, object, &kinds, &setup);
            kinds.push(added.map_err(|error| error.at(format_args!("object {number}")))?);
        }
        if kinds.iter().all(|kind| forms.get(kind.start).velocity == [0.0; 2]) {
            return Err(Error::bad_input("none of the objects moves, so they cannot collide"));
        }
        kinds.sort_by_key(|kind| kind.start);
        let mut pairs: Vec<_> = (1..kinds.len())
            .flat_map(|second| (0..second).map(move |first| [first, second]))
            .map(|pair| pair.map(|at| &kinds[at]))
            .collect();
        pairs.sort_by_key(|pair| pair.map(|kind| kind.start));
        pairs.dedup();
        if pairs.iter().map(|[one, other]| work_for(&forms, one, other)).sum::<f64>()
            > MAX_OPENING_WORK
        {
            return Err(Error::past_a_limit(
                "the objects are too large, or their periods too long: the limit is 2^32 ways for two to touch",
            ));
        }
        let mut openings = BTreeMap::new();
        for pair in pairs {
            openings_of(&forms, pair, &options.progress, &mut openings)?;
        }
        let collisions =
            Self { space: Space { forms: forms.into(), objects: kinds, openings, limits }, setup };
        collisions.check_size().map(|()| collisions)
    }

    /// Goes by an estimate, since an exact count takes time in proportion.
    fn check_size(&self) -> Result<()> {
        let (mut collisions, mut most_places) = (0.0, 0_f64);
        for opening in self.space.openings.values() {
            let (window, mut ways) = (self.space.window_of(opening), 1.0);
            for equal in self.space.others_than(opening).chunk_by(|one, other| one == other) {
                let places = window.size_for(&equal[0]);
                most_places = most_places.max(places);
                ways *= (1..=equal.len()).map(|nth| places / nth as f64).product::<f64>();
            }
            collisions += ways;
        }
        let limit = if collisions > MAX_COLLISIONS {
            "the limit is 10^10"
        } else if most_places > MAX_PLACES {
            "the limit is 2^24 places for one object"
        } else {
            return Ok(());
        };
        Err(Error::past_a_limit(format_args!(
            "that is about {collisions:.1e} collisions, and {limit}; allow fewer lanes or less delay"
        )))
    }

    /// The rule in which they collide.
    pub fn rule(&self) -> &Rule {
        self.space.forms.rule()
    }

    /// A hash that is the same for two of these only if they give the same collisions in the same order.
    #[cfg(feature = "cli")]
    pub(crate) fn fingerprint(&self) -> u64 {
        let Space { forms, objects, .. } = &self.space;
        let cells_of = |form| {
            Vec::from_iter(forms.cells_of(&[crate::analysis::objects::Placed { form, x: 0, y: 0 }]))
        };
        crate::runtime::cache::stable_hash(Vec::from_iter(
            objects.iter().cloned().flatten().map(cells_of),
        ))
    }

    /// How many there are. This goes through them all, but runs none.
    pub fn count(&self) -> Result<u64> {
        let threads = self.setup.thread_limit();
        let count = |thread| {
            let mut count = 0;
            for _ in collisions_of(
                &self.space,
                self.space.openings.values().skip(thread).step_by(threads),
            ) {
                count += 1;
                if count % CHECK_EVERY == 0 {
                    self.setup.options.progress.check()?;
                }
            }
            self.setup.options.progress.check().map(|()| count as u64)
        };
        self.setup.context.pool(threads)?.map((0..threads).collect(), count).into_iter().sum()
    }

    /// Each collision, shortly before any two of its objects meet. The order is always the same.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Send {
        let all = collisions_of(&self.space, self.space.openings.values());
        all.map(|arrangement| Entry::of_collision(&self.space.forms, arrangement))
    }
}

/// A name or an apgcode comes with Life, so any other rule among the objects is the one that is meant.
fn common_rule(objects: &[Pattern], options: &Options) -> Result<Rule> {
    let mut rules = objects
        .iter()
        .map(|it| it.rule().plain().with_grid(Grid::PLANE))
        .filter(|it| !it.transition().is_life());
    let own = rules.next().unwrap_or_default();
    if let Some(other) = rules.find(|it| options.given_rule().is_none() && !it.evolves_like(&own)) {
        return Err(Error::bad_input(format_args!(
            "the objects are in two rules, {own} and {other}"
        )));
    }
    let rule = options.resolve(&own)?.plain();
    if rule.grid() != Grid::PLANE {
        return Err(Error::bad_input("collisions run on the plane, and not on a board"));
    }
    Ok(rule)
}

fn add_object(
    forms: &mut Forms,
    object: &Pattern,
    known: &[Range<u32>],
    setup: &Setup,
) -> Result<Range<u32>> {
    let rule = forms.rule().clone();
    let too_large =
        || Error::past_a_limit("it is too large: all its phases together may cover 2^22 cells");
    let area = object.bounds().map_or(0, |bounds| bounds.area());
    if area > MAX_OBJECT_AREA as u128 {
        return Err(too_large());
    }
    let (object, _) = object.live_cells()?.converted_to(rule.clone())?;
    let (shape, corner) = Shape::of(object.cells_with_states().map(Cell::new));
    let limits =
        Limits { cells_in_all_phases: MAX_OBJECT_AREA, ..Limits::quick(LONGEST_PERIOD, &shape) };
    match ObjectCache::new(rule.transition(), setup).fate(
        &shape,
        corner,
        object.generation(),
        limits,
    )? {
        Fate::Periodic(orbit) if area > 0 => {
            if orbit.phases.iter().map(|(phase, _)| phase.bounds().area()).sum::<u128>()
                > MAX_OBJECT_AREA as u128
            {
                return Err(too_large());
            }
            Ok(forms.add(&orbit, corner, object.generation(), known))
        }
        _ => Err(Error::bad_input(format_args!(
            "in {rule} it is no still life, oscillator or spaceship with a period of up to {LONGEST_PERIOD}"
        ))),
    }
}
