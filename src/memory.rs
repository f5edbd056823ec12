//! The host's memory: refusing work that it cannot hold, before the system kills the process for
//! it, and waiting for it less.

use crate::error::{Error, Result};
use indicatif::HumanBytes;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

/// Requests below this are not worth a question to the operating system.
const TRIVIAL_BYTES: u128 = 64 << 20;

/// The processes on this machine that are about to ask for as much as this one.
pub static SHARERS: AtomicU64 = AtomicU64::new(1);

/// Fails unless `bytes` more can be allocated for `purpose`.
pub fn require(bytes: u128, purpose: impl Display) -> Result<()> {
    if bytes < TRIVIAL_BYTES {
        return Ok(());
    }
    let available = available();
    if bytes <= available.into() {
        return Ok(());
    }
    Err(Error::too_large(format_args!(
        "{purpose} is too large: it needs {} of memory, and {} is free",
        describe(bytes),
        HumanBytes(available)
    )))
}

/// A number of bytes for people, such as `1.50 GiB`.
pub fn describe(bytes: u128) -> HumanBytes {
    HumanBytes(bytes.try_into().unwrap_or(u64::MAX))
}

pub fn available() -> u64 {
    const UNKNOWN: u64 = isize::MAX as u64;
    let Ok(mut system) = sysinfo::System::new() else { return UNKNOWN };
    system.refresh_memory();
    let host = match system.available_memory() {
        0 => UNKNOWN,
        bytes => bytes,
    };
    // A control group's own figure for free memory counts the page cache as taken.
    let group = system.cgroup_limits();
    let free = group.map_or(host, |group| host.min(group.total_memory.saturating_sub(group.rss)));
    free / SHARERS.load(Ordering::Relaxed)
}

/// Watches a collection of unknown final size, and checks the memory each time that it has doubled.
#[derive(Clone, Debug, Default)]
pub struct Growth {
    approved_bytes: u128,
}

impl Growth {
    /// Fails if the collection cannot safely grow to `bytes`.
    pub fn allow(&mut self, bytes: u128, purpose: impl Display) -> Result<()> {
        if bytes > self.approved_bytes {
            require(2 * bytes - self.approved_bytes, purpose)?;
            self.approved_bytes = 2 * bytes;
        }
        Ok(())
    }
}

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

/// An empty vector on huge pages where the system has them, so that a jump to any part of it seldom
/// has to walk the page tables first.
pub fn for_random_access<T>(capacity: usize) -> Vec<T> {
    let vector = Vec::<T>::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = vector.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = (capacity * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        #[expect(unsafe_code)]
        if bytes > 0 {
            // SAFETY: the range lies within the vector's allocation, and this advice changes no contents.
            unsafe {
                libc::madvise(start.add(skipped).cast_mut().cast(), bytes, libc::MADV_HUGEPAGE)
            };
        }
    }
    vector
}
