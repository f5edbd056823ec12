//! The ways in which two objects can first act on each other. Each is an *opening*.

use crate::analysis::objects::{Approach, Contact, Forms, Placed};
use crate::error::Result;
use crate::runtime::Progress;
use std::collections::BTreeMap;
use std::ops::Range;

pub type Pair = [Placed; 2];

/// Turns the plane and then moves it.
#[derive(Clone, Copy)]
pub struct Motion {
    orientation: usize,
    distance: [i32; 2],
}

impl Motion {
    pub fn of(self, forms: &Forms, placed: Placed) -> Placed {
        let (turned, [dx, dy]) = (forms.turned(placed, self.orientation), self.distance);
        Placed { x: turned.x + dx, y: turned.y + dy, ..turned }
    }
}

/// Each way to turn a pair and put one of the two at the origin, with what the pair then is. The least of those
/// stands for all.
pub fn views_of(forms: &Forms, [one, other]: Pair) -> impl Iterator<Item = (Pair, Motion)> {
    let orders = [[one, other], [other, one]].into_iter();
    orders.flat_map(move |pair| {
        (0..forms.orientations.len()).map(move |orientation| {
            let distance = forms.move_to_the_origin(forms.turned(pair[0], orientation));
            let motion = Motion { orientation, distance };
            (pair.map(|it| motion.of(forms, it)), motion)
        })
    })
}

pub struct Opening {
    /// The two at generation 0, the last one before they differ from what they would be alone.
    pub pair: Pair,
    pub approach: Approach,
    /// The middle of the cells between them.
    pub site: [f64; 2],
    /// The motions that leave the pair the same, or only exchange the two. One of them does nothing.
    pub symmetries: Vec<Motion>,
}

/// The places that [`openings_of`] tries.
pub fn work_for(forms: &Forms, one: &Range<u32>, other: &Range<u32>) -> f64 {
    let side = |form: u32| 2.0 * forms.get(form).radius.into_iter().fold(0.0, f64::max);
    let reach =
        side(one.start) + side(other.start) + 4.0 * f64::from(forms.rule().transition().range());
    (forms.get(one.start).cycle.len() * other.len()) as f64 * reach * reach
}

/// Adds the openings of two objects, each of which is given as its forms.
pub fn openings_of(
    forms: &Forms,
    [one, other]: [&Range<u32>; 2],
    progress: &Progress,
    openings: &mut BTreeMap<Pair, Opening>,
) -> Result<()> {
    let reach = 2 * forms.rule().transition().range() as i32;
    // Any other orientation of the first object only turns the whole.
    for form in forms.get(one.start).cycle.clone() {
        let at_the_origin = Placed { form, x: 0, y: 0 };
        let first = Placed { x: forms.move_to_the_origin(at_the_origin)[0], ..at_the_origin };
        for form in other.clone() {
            progress.check()?;
            let (own, others) = (forms.get(first.form), forms.get(form));
            if own.velocity == others.velocity || own.is_odd() != others.is_odd() {
                continue;
            }
            for y in -reach - others.bounds.height as i32..reach + own.bounds.height as i32 {
                for x in -reach - others.bounds.width as i32..=reach + own.bounds.width as i32 {
                    if others.fits_at(x, y, forms.rule()) {
                        openings.extend(
                            opening_of(forms, [first, Placed { form, x, y }])
                                .map(|it| (it.pair, it)),
                        );
                    }
                }
            }
        }
    }
    Ok(())
}

fn opening_of(forms: &Forms, pair: Pair) -> Option<Opening> {
    if forms.contact(&pair, forms.between(pair)?) != Contact::Acting {
        return None;
    }
    let approach = forms.approach(pair)?;
    let least = views_of(forms, pair).map(|(view, _)| view).min()?;
    let between = forms.between(least)?;
    Some(Opening {
        pair: least,
        approach,
        site: [between.x + between.right(), between.y + between.bottom()]
            .map(|sum| sum as f64 / 2.0),
        symmetries: views_of(forms, least)
            .filter(|&(view, _)| view == least)
            .map(|(_, motion)| motion)
            .collect(),
    })
}
