//! The 32-bit mixer that soups and digests are built on. `shaders/hash.wgsl` does the same on the
//! GPU.

/// A bijection in which every input bit affects every output bit.
/// The constants are those of Chris Wellons's `lowbias32`.
#[inline(always)]
pub fn mix(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x7FEB_352D);
    x = (x ^ x >> 15).wrapping_mul(0x846C_A68B);
    x ^ x >> 16
}

/// 2^32 divided by the golden ratio: a step that visits every value and spreads them evenly.
pub const GOLDEN: u32 = 0x9E37_79B9;
