//! How a step of any length divides among the levels of the tree.
//!
//! A node of level `n` can see 2^(n - 2) generations ahead, and does so in two halves. In a step of
//! `g` generations, it is asked either for that *whole* span, or for the *rest*, which is `g`
//! modulo the whole span. So a node needs room for just two futures. The rest differs from one step
//! to the next, so it is stored with a *tag* that stands for its length.

use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// Which of a node's two futures is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Whole,
    Rest,
}

#[derive(Clone, Copy, Default)]
pub struct Rest {
    /// The tag is equal for rests of equal length, and is never 0.
    pub tag: u32,
    pub has_whole_half: bool,
    pub has_smaller_rest: bool,
}

/// Gives each length of step that has been seen a number that fits in a node.
#[derive(Default)]
pub struct Tags(FxHashMap<(u128, bool), u32>, u32);

impl Tags {
    /// Keeps the table small, and says whether the numbers start again, so that every node's tag
    /// must be erased.
    pub fn make_room(&mut self) -> bool {
        const MAX_REMEMBERED: usize = 1 << 12;
        let starts_again = self.1 > u32::MAX / 2;
        if starts_again || self.0.len() > MAX_REMEMBERED {
            *self = Self(FxHashMap::default(), if starts_again { 0 } else { self.1 });
        }
        starts_again
    }

    fn of(&mut self, generations: u128, starts_odd: bool) -> u32 {
        *self.0.entry((generations, starts_odd)).or_insert_with(|| {
            self.1 += 1;
            self.1
        })
    }
}

#[derive(Default)]
pub struct StepPlan {
    pub generations: u128,
    /// Whether the step starts from an odd generation of a rule that alternates. Such a step is
    /// only one generation long, so that all others start from an even one.
    pub starts_odd: bool,
    /// The level of a node whose children are leaves.
    pub base_level: u8,
    /// The rest at each level of the tree.
    rests: Vec<Rest>,
}

impl StepPlan {
    pub fn new(
        generations: u128,
        starts_odd: bool,
        levels: RangeInclusive<u8>,
        tags: &mut Tags,
    ) -> Self {
        let (base_level, top_level) = levels.into_inner();
        let rest = |level: u8| {
            let bits = u32::from(level.max(base_level)) - 2;
            let below = |bits| generations & !u128::MAX.unbounded_shl(bits);
            Rest {
                tag: tags.of(below(bits), starts_odd),
                has_whole_half: below(bits) != below(bits - 1),
                has_smaller_rest: below(bits - 1) != 0,
            }
        };
        Self { generations, starts_odd, base_level, rests: (0..=top_level).map(rest).collect() }
    }

    #[inline(always)]
    pub fn tag(&self, level: u8) -> u32 {
        self.rests[usize::from(level)].tag
    }

    /// The spans that a node of this level asks of the level below, in its first half and in its
    /// second.
    #[inline(always)]
    pub fn halves(&self, level: u8, span: Span) -> (Span, Option<Span>) {
        let rest = self.rests[usize::from(level)];
        match span {
            Span::Whole => (Span::Whole, Some(Span::Whole)),
            Span::Rest if !rest.has_whole_half => (Span::Rest, None),
            Span::Rest => (Span::Whole, rest.has_smaller_rest.then_some(Span::Rest)),
        }
    }

    #[inline(always)]
    pub fn generations_at_the_base(&self, span: Span) -> usize {
        let whole = 1 << (self.base_level - 2);
        match span {
            Span::Whole => whole,
            Span::Rest => self.generations as usize & (whole - 1),
        }
    }
}
