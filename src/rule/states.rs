//! Sets of cell states.

/// Any subset of the 256 states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut words = [0; 4];
        for state in states {
            words[usize::from(state / 64)] |= 1 << (state % 64);
        }
        Self(words)
    }

    #[inline]
    pub fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    /// The states in rising order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let (Self(mut words), mut index) = (self, 0);
        std::iter::from_fn(move || {
            index += words[index..].iter().position(|&word| word != 0)?;
            let state = 64 * index as u32 + words[index].trailing_zeros();
            words[index] &= words[index] - 1;
            Some(state as u8)
        })
    }

    /// The states that are in `other` and those that are not, unless either part is empty.
    pub fn split_by(self, other: Self) -> Option<[Self; 2]> {
        let parts = [0, u64::MAX]
            .map(|flip| Self(std::array::from_fn(|at| self.0[at] & (other.0[at] ^ flip))));
        (!parts.contains(&self)).then_some(parts)
    }
}
