//! Proving that the two sides of a pair never act on each other.
//!
//! After t generations, a node's cells are known only from t inside its edges. Those, for all t, are its *pyramid*, and
//! its future lies within that. A node is a *stream* if all that is known after one period is what was there before,
//! moved one way. That is so if it is so for every square of four leaves in it, since these overlap by more than a
//! period. Each further period then moves the cells in the same way: a move is no longer than a period, so what
//! they depend on lies within the part that has just been seen to move.
//!
//! So every live cell of a stream's pyramid is in a *lane* that the node's first period has used. If two nodes are streams
//! along one axis and share no lane, no block of 3x3 in their pyramids holds cells of both. By induction over the
//! generations, the future of both together is then the union of their futures, which have no cell in common.

use super::motion::{AXES, Motion, TRACK_FACTORS, TRACKS_PER_LANE};
use crate::engine::hashlife::base::Base;
use crate::pattern::tree::{EMPTY, Id, Quad, Writer, quad_within};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAX_SEAMS_REMEMBERED: usize = 1 << 14;

/// The lanes that a stream may use, counted from its node's corner.
#[derive(Clone, Copy)]
struct Lanes {
    /// A bit for each, where they come round after 32. This tells streams apart that lie between each other.
    cycle: u32,
    /// The first and the last. This tells wide bundles of streams apart.
    first: i64,
    last: i64,
}

impl Lanes {
    const NONE: Self = Self { cycle: 0, first: 0, last: 0 };
    /// A label holds a lane in so many bits. The most that it can hold stands for any beyond.
    const BITS: u32 = 30;
    const FAR: i64 = (1 << (Self::BITS - 1)) - 1;

    /// The lanes from `lowest` on that have a bit.
    fn of_bits(bits: u32, lowest: i32) -> Self {
        let [first, last] = [bits.trailing_zeros(), bits.max(1).ilog2()].map(i64::from);
        Self { cycle: bits, first, last }.moved(lowest.into())
    }

    fn moved(self, lanes: i64) -> Self {
        let [first, last] = [self.first, self.last].map(|lane| lane.saturating_add(lanes));
        let cycle = self.cycle.rotate_left(lanes as u32);
        if [self.first, self.last, first, last]
            .iter()
            .all(|lane| lane.unsigned_abs() < Self::FAR as u64)
        {
            return Self { cycle, first, last };
        }
        Self { cycle, first: -Self::FAR, last: Self::FAR }
    }

    /// Those of a smaller square, within a node of this level. Its place counts quarters of the node's side.
    fn placed(self, [column, row]: [usize; 2], level: u8, direction: usize) -> Self {
        let [of_x, of_y] = TRACK_FACTORS[direction % AXES].map(i64::from);
        // Any larger quarter is as much too far, and is as many whole cycles.
        let quarter = 1 << (u32::from(level) - 2 - TRACKS_PER_LANE.ilog2()).min(Self::BITS + 1);
        match self.cycle {
            0 => Self::NONE,
            _ => self.moved((of_x * column as i64 + of_y * row as i64) * quarter),
        }
    }

    fn union(self, other: Self) -> Self {
        match [self.cycle, other.cycle] {
            [0, _] => other,
            [_, 0] => self,
            [a, b] => Self {
                cycle: a | b,
                first: self.first.min(other.first),
                last: self.last.max(other.last),
            },
        }
    }

    fn may_share_one(self, other: Self) -> bool {
        self.cycle & other.cycle != 0 && self.first <= other.last && other.first <= self.last
    }
}

/// The lanes of a stream. For any other node, a bit for this direction and for others that it does not have.
type Finding = Result<Lanes, u8>;

/// What is known of one node. Any thread that works it out for a direction finds the same. Two threads may ask for
/// different ones, so each word has one more than its direction in its highest bits.
#[derive(Default)]
pub struct Label {
    /// The cycle of lanes, and above it the wrong directions.
    cycle_and_wrong: AtomicU64,
    first_and_last: AtomicU64,
}

impl Label {
    const DIRECTION_SHIFT: u32 = 2 * Lanes::BITS;
    const WRONG: u64 = 0xFF << u32::BITS;

    fn get(&self, direction: usize) -> Option<Finding> {
        let words @ [word, ends] =
            [&self.cycle_and_wrong, &self.first_and_last].map(|it| it.load(Relaxed));
        let wrong = (word >> u32::BITS) as u8;
        if wrong >> direction & 1 == 1 {
            return Some(Err(wrong));
        }
        let [first, last] =
            [ends >> Lanes::BITS, ends].map(|lane| (lane % (1 << Lanes::BITS)) as i64 - Lanes::FAR);
        let is_known =
            words.iter().all(|word| word >> Self::DIRECTION_SHIFT == direction as u64 + 1);
        is_known.then_some(Ok(Lanes { cycle: word as u32, first, last }))
    }

    fn set(&self, direction: usize, finding: Finding) {
        let (old, mark) =
            (self.cycle_and_wrong.load(Relaxed), (direction as u64 + 1) << Self::DIRECTION_SHIFT);
        let word = match finding {
            Ok(Lanes { cycle, first, last }) => {
                let [first, last] = [first, last].map(|lane| (lane + Lanes::FAR) as u64);
                self.first_and_last.store(mark | first << Lanes::BITS | last, Relaxed);
                mark | old & Self::WRONG | u64::from(cycle)
            }
            Err(wrong) => old | u64::from(wrong) << u32::BITS,
        };
        self.cycle_and_wrong.store(word, Relaxed);
    }
}

/// The lines between the children of a quad. The squares that lie across them are in no child.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seams {
    Both,
    Upright,
    Level,
    /// Only the one square around the point where they cross.
    Crossing,
}

/// The lanes of some seams, for one thread. A stream that runs along a seam would take far too long without it.
#[derive(Clone, Default)]
pub struct SeamCache(FxHashMap<(Quad, Seams, u8), Finding>);

pub struct Labeller<'a> {
    pub store: &'a Writer<'a>,
    pub base: &'a Base,
    pub labels: &'a [Label],
    pub seams: &'a mut SeamCache,
}

impl Labeller<'_> {
    pub fn are_independent(&mut self, [first, second]: [Id; 2], level: u8) -> bool {
        (0..AXES).any(|axis| {
            let Ok(own) = self.of_node(second, level, axis) else { return false };
            self.of_node(first, level, axis + AXES).is_ok_and(|others| !own.may_share_one(others))
        })
    }

    /// The direction in which a node is a stream, if it is one.
    pub fn direction_of(&mut self, node: Id, level: u8) -> Option<usize> {
        let mut wrong = 0_u8;
        while let direction @ ..8 = wrong.trailing_ones() as usize {
            match self.of_node(node, level, direction) {
                Ok(_) => return Some(direction),
                Err(more) => wrong |= more,
            }
        }
        None
    }

    fn of_node(&mut self, node: Id, level: u8, direction: usize) -> Finding {
        if node == EMPTY {
            return Ok(Lanes::NONE);
        }
        let label = &self.labels[node as usize];
        label.get(direction).unwrap_or_else(|| {
            let lanes = self.of_quad(self.store.children(node), level, direction);
            label.set(direction, lanes);
            lanes
        })
    }

    fn of_quad(&mut self, quad: Quad, level: u8, direction: usize) -> Finding {
        if level == self.base.form().level() + 1 {
            return self.of_leaves(quad, direction);
        }
        let mut lanes = Lanes::NONE;
        for (child, place) in quad.into_iter().zip([[0, 0], [2, 0], [0, 2], [2, 2]]) {
            lanes = lanes
                .union(self.of_node(child, level - 1, direction)?.placed(place, level, direction));
        }
        Ok(lanes.union(self.of_seams(quad, Seams::Both, level, direction)?))
    }

    fn of_leaves(&self, quad: Quad, direction: usize) -> Finding {
        let motion = Motion::of(self.store, self.base, quad);
        match motion.wrong_directions() {
            wrong if wrong >> direction & 1 == 1 => Err(wrong),
            _ => {
                let (bits, lowest) = motion.lanes(direction % AXES);
                Ok(Lanes::of_bits(bits, lowest))
            }
        }
    }

    /// It adds no node to the store, and so needs no room there.
    fn of_seams(&mut self, quad: Quad, seams: Seams, level: u8, direction: usize) -> Finding {
        if quad == [EMPTY; 4] {
            return Ok(Lanes::NONE);
        }
        let is_of_leaves = level == self.base.form().level() + 1;
        let key = (quad, if is_of_leaves { Seams::Crossing } else { seams }, direction as u8);
        let is_remembered = is_of_leaves || matches!(seams, Seams::Upright | Seams::Level);
        if is_remembered && let Some(&known) = self.seams.0.get(&key) {
            return known;
        }
        let lanes = match is_of_leaves {
            true => self.of_leaves(quad, direction),
            false => self.of_smaller_seams(quad, seams, level, direction),
        };
        if is_remembered {
            if self.seams.0.len() >= MAX_SEAMS_REMEMBERED {
                self.seams.0.clear();
            }
            self.seams.0.insert(key, lanes);
        }
        lanes
    }

    fn of_smaller_seams(
        &mut self,
        quad: Quad,
        seams: Seams,
        level: u8,
        direction: usize,
    ) -> Finding {
        const ALL: [([usize; 2], Seams); 5] = [
            ([1, 0], Seams::Upright),
            ([1, 2], Seams::Upright),
            ([0, 1], Seams::Level),
            ([2, 1], Seams::Level),
            ([1, 1], Seams::Crossing),
        ];
        let (quads, mut lanes) = (self.store.children_of_each(quad), Lanes::NONE);
        for (place @ [column, row], smaller) in ALL {
            if seams == Seams::Both || smaller == seams || smaller == Seams::Crossing {
                let own =
                    self.of_seams(quad_within(&quads, column, row), smaller, level - 1, direction)?;
                lanes = lanes.union(own.placed(place, level, direction));
            }
        }
        Ok(lanes)
    }
}
