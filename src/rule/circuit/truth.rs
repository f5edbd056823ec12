//! A signal's value in every case of a problem, and finding the gate that computes a wanted one.

use super::{Gate, Signal};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A signal's truth table, as a bit for each of up to `64 * W` cases. It also serves as the set of
/// the cases in which the signal is 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Truth<const W: usize>([u64; W]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<const W: usize> $name for Truth<W> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const W: usize> Not for Truth<W> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; W])
    }
}

impl<const W: usize> Truth<W> {
    pub const NONE: Self = Self([0; W]);

    pub fn new(values: impl Iterator<Item = bool>) -> Self {
        let mut truth = Self::NONE;
        values
            .enumerate()
            .for_each(|(case, value)| truth.0[case / 64] |= u64::from(value) << (case % 64));
        truth
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline]
    fn bit(&self, case: usize) -> u64 {
        self.0[case / 64 % W] >> (case % 64) & 1
    }

    fn cases(self) -> Vec<usize> {
        (0..64 * W).filter(|&case| self.bit(case) == 1).collect()
    }
}

/// The cases in which a signal must be 1, and those in which it must be 0. Others are free.
#[derive(Clone, Copy)]
pub struct Goal<const W: usize> {
    pub ones: Truth<W>,
    pub zeros: Truth<W>,
}

impl<const W: usize> Goal<W> {
    pub fn new(values: Truth<W>, cases: Truth<W>) -> Self {
        Self { ones: cases & values, zeros: cases & !values }
    }

    #[inline]
    pub fn within(self, cases: Truth<W>) -> Self {
        Self { ones: self.ones & cases, zeros: self.zeros & cases }
    }

    /// The rows of a gate's table that must be 1, and those that must be 0.
    fn rows(self, [a, b, c]: [Truth<W>; 3]) -> (u8, u8) {
        let literal = |truth: Truth<W>, wanted: u8| if wanted == 0 { !truth } else { truth };
        (0..8).fold((0, 0), |(ones, zeros), row| {
            let here = self.within(literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1));
            (ones | u8::from(here.ones.any()) << row, zeros | u8::from(here.zeros.any()) << row)
        })
    }

    /// One of the gates on `usable` signals that meet the goal, if there are any. With `simplest`, its
    /// table has the fewest operators that its inputs allow.
    pub fn find_gate(
        self,
        usable: &[Signal],
        signals: &[Truth<W>],
        simplest: bool,
        random: &mut impl RngExt,
    ) -> Option<Gate> {
        let mut triples = self.plausible_triples(usable, signals, random);
        while !triples.is_empty() {
            let inputs = triples.swap_remove(random.random_range(..triples.len()));
            let (ones, zeros) = self.rows(inputs.map(|input| signals[input]));
            if ones & zeros == 0 {
                let tables = (0..=255).filter(|table| table & (ones | zeros) == ones);
                let simplest = simplest
                    .then(|| tables.min_by_key(|&table| super::expression::operators(table)));
                let table = simplest.flatten().unwrap_or(ones | random.random::<u8>() & !zeros);
                return Some(Gate { table, inputs });
            }
        }
        None
    }

    /// The triples of signals that might be a gate's inputs. Between any case that wants a 1 and
    /// any that wants a 0, one of the three must differ. A sample of 64 such pairs rules out nearly
    /// every triple, with two operations each.
    fn plausible_triples(
        self,
        usable: &[Signal],
        signals: &[Truth<W>],
        random: &mut impl RngExt,
    ) -> Vec<[Signal; 3]> {
        let (ones, zeros) = (self.ones.cases(), self.zeros.cases());
        let pairs = (0..64).map_while(|_| Some((*ones.choose(random)?, *zeros.choose(random)?)));
        let pairs: Vec<_> = pairs.collect();
        let agreements = |&signal: &Signal| {
            let truth = &signals[signal];
            pairs
                .iter()
                .fold(0, |all, &(one, zero)| all << 1 | (truth.bit(one) ^ truth.bit(zero) ^ 1))
        };
        let agreements: Vec<u64> = usable.iter().map(agreements).collect();
        let mut triples = Vec::new();
        for (i, &a) in agreements.iter().enumerate() {
            for (j, &b) in agreements[..=i].iter().enumerate() {
                let telling_apart =
                    agreements[..=j].iter().enumerate().filter(|&(_, c)| a & b & c == 0);
                triples.extend(telling_apart.map(|(k, _)| [usable[i], usable[j], usable[k]]));
            }
        }
        triples
    }
}
