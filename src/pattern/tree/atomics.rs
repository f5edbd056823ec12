//! Seeing a store's arrays as atomics, for as long as threads share them.

use super::node::Node;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// The words of a [`Node`], in its order.
pub type Unit = [AtomicU32; 8];

/// Plain data, and the atomic integers that make up the same bytes. Both must be valid for any bits.
pub(super) trait Plain: bytemuck::Pod {
    type Atomic;
}

impl Plain for Node {
    type Atomic = Unit;
}

impl Plain for u64 {
    type Atomic = AtomicU64;
}

#[expect(unsafe_code)]
pub(super) fn as_atomics<T: Plain>(values: &mut [T]) -> &[T::Atomic] {
    let start = values.as_mut_ptr().cast::<T::Atomic>();
    assert!(size_of::<T>() == size_of::<T::Atomic>() && start.is_aligned());
    // SAFETY: both types are valid for any bits, and their sizes and the alignment have been checked. The
    // exclusive borrow lasts as long as the result, so the memory is accessed only through the atomics.
    unsafe { std::slice::from_raw_parts(start, values.len()) }
}
