//! Asking the processor for memory ahead of its use. On a board beyond the caches, a visit would
//! otherwise spend much of its time waiting for its slabs.

/// Starts to load the cache line of `words[index]`. An index out of range does no harm.
#[inline(always)]
pub fn prefetch(words: &[u64], index: usize) {
    let _address = words.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
}
