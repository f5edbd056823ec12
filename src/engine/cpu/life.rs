//! Life on as many cells at once as a vector has bits. A vector takes eight gates of three inputs with
//! AVX-512, and twelve of two inputs elsewhere. A computer search found both formulas.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use std::ops::Not;

/// A vector of any width.
pub trait Gates<S: Simd>: SimdInt<S, Element: Pod> + Not<Output = Self> {}

impl<S: Simd, V: SimdInt<S, Element: Pod> + Not<Output = V>> Gates<S> for V {}

/// The two bits of a sum of three cells.
#[derive(Clone, Copy)]
pub struct Sum<V> {
    pub low: V,
    pub high: V,
}

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
#[inline(always)]
pub fn add3<S: Simd, V: Gates<S>>(simd: S, a: V, b: V, c: V) -> Sum<V> {
    #[cfg(target_arch = "x86_64")]
    if let Some(gates) = Ternary::of(simd) {
        return Sum { low: gates.gate::<0x96, V>(a, b, c), high: gates.gate::<0xE8, V>(a, b, c) };
    }
    // `high` is `c` where the others differ, and `a` elsewhere. Arm does that in one `bsl`.
    let odd = a ^ b;
    Sum { low: odd ^ c, high: a ^ (odd & (a ^ c)) }
}

/// A cell's 3x3 block is three sums of three cells. Two neighbouring cells have two of those in
/// common, their own among them, and share this work. Only [`finish`] may read the result.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
#[inline(always)]
pub fn share<S: Simd, V: Gates<S>>(simd: S, a: Sum<V>, b: Sum<V>) -> [V; 3] {
    #[cfg(target_arch = "x86_64")]
    if Ternary::of(simd).is_some() {
        let twos = add3(simd, a.high, b.high, a.low & b.low);
        return [a.low ^ b.low, twos.low, twos.high];
    }
    let (ones, carry) = (a.low ^ b.low, a.low & b.low);
    let (a_high, b_high) = (a.high ^ carry, b.high ^ carry);
    // The last two results describe the three bits of weight two: whether an odd number of them are
    // set, and whether they differ.
    [ones, a_high ^ b.high, a_high | b_high]
}

/// The next state of `cells`, from what [`share`] gave and the third sum of their block.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
#[inline(always)]
pub fn finish<S: Simd, V: Gates<S>>(simd: S, shared: [V; 3], third: Sum<V>, cells: V) -> V {
    #[cfg(target_arch = "x86_64")]
    if let Some(gates) = Ternary::of(simd) {
        let [ones, twos, fours] = shared;
        let g = gates.gate::<0xBC, V>(ones, third.low, cells);
        let h = gates.gate::<0x16, V>(twos, fours, third.high);
        return gates.gate::<0x0E, V>(gates.gate::<0xD6, V>(fours, g, h), cells, g);
    }
    let [ones, odd_twos, mixed_twos] = shared;
    let any_ones = ones | third.low;
    let parity = any_ones ^ odd_twos;
    let odd_or_alive = (ones ^ third.low) | cells;
    !(parity ^ third.high) & (odd_or_alive & ((any_ones & parity) ^ mixed_twos))
}

/// A SIMD level that has `vpternlogq`.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
struct Ternary<S>(S);

#[cfg(target_arch = "x86_64")]
impl<S: Simd> Ternary<S> {
    /// The answer is known when the code for a level is compiled, so it costs no branch.
    #[inline(always)]
    fn of(simd: S) -> Option<Self> {
        (S::u64s::LEN == 8 && simd.level().as_avx512().is_some()).then_some(Self(simd))
    }

    /// `TABLE` is a truth table, as in a [`Gate`](crate::rule::circuit::Gate). A vector has 256 bits or 512.
    #[inline(always)]
    #[expect(unsafe_code)]
    fn gate<const TABLE: i32, V: Gates<S>>(self, a: V, b: V, c: V) -> V {
        use std::arch::x86_64::{_mm256_ternarylogic_epi64, _mm512_ternarylogic_epi64};
        #[inline(always)]
        fn native<T: Pod>(lanes: &[impl Pod]) -> T {
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(lanes))
        }
        let (a, b, c) = (a.as_slice(), b.as_slice(), c.as_slice());
        if size_of_val(a) == 32 {
            // SAFETY: `of` saw that the processor has AVX-512, and the level includes its short vectors.
            let result =
                unsafe { _mm256_ternarylogic_epi64::<TABLE>(native(a), native(b), native(c)) };
            return V::from_slice(self.0, bytemuck::cast_slice(&[result]));
        }
        // SAFETY: `of` saw that the processor has AVX-512.
        let result = unsafe { _mm512_ternarylogic_epi64::<TABLE>(native(a), native(b), native(c)) };
        V::from_slice(self.0, bytemuck::cast_slice(&[result]))
    }
}

#[test]
fn every_block_gets_its_next_state() {
    fn next<S: Simd>(simd: S, block: u32, cell: u32) -> u64 {
        let bit = |index: u32| S::u64s::splat(simd, u64::from(block >> index & 1));
        let [a, b, third] =
            [0, 3, 6].map(|first| add3(simd, bit(first), bit(first + 1), bit(first + 2)));
        finish(simd, share(simd, a, b), third, bit(cell)).as_slice()[0]
    }
    for (name, level) in super::simd_levels() {
        // The cell is the middle of either shared sum.
        for (block, cell) in (0..512_u32).flat_map(|block| [(block, 1), (block, 4)]) {
            let wanted =
                block.count_ones() == 3 || (block.count_ones(), block >> cell & 1) == (4, 1);
            let found = fearless_simd::dispatch!(level, simd => next(simd, block, cell));
            assert_eq!(found, u64::from(wanted), "{name} {block:09b}");
        }
    }
}
