//! The host's memory: refusing work that it cannot hold, before the system kills the process for
//! it, and waiting for it less.

use crate::error::{Cause, Error, Result};
use indicatif::HumanBytes;
use std::fmt::Display;
#[cfg(not(target_arch = "wasm32"))]
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(target_arch = "wasm32")]
pub use super::browser::free_memory as available;

/// Requests below this are not worth a question to the operating system.
const TRIVIAL_BYTES: u128 = 64 << 20;

/// The number of processes on this machine that are about to ask for as much memory as this one.
#[cfg(not(target_arch = "wasm32"))]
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
    let (needed, free) = (describe(bytes), HumanBytes(available));
    let message =
        format_args!("{purpose} is too large: it needs {needed} of memory, and {free} is free");
    Err(Error::new(Cause::HostMemory, message))
}

/// A number of bytes for people, such as `1.50 GiB`.
pub fn describe(bytes: u128) -> HumanBytes {
    HumanBytes(bytes.try_into().unwrap_or(u64::MAX))
}

/// The bytes that this process can still take, within the machine's memory and its own limits.
#[cfg(not(target_arch = "wasm32"))]
pub fn available() -> u64 {
    const UNKNOWN: u64 = isize::MAX as u64;
    let Ok(mut system) = sysinfo::System::new() else { return UNKNOWN };
    system.refresh_memory();
    // On macOS, what sysinfo calls available includes the pages that other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let host =
        if system.total_memory() == 0 { UNKNOWN } else { system.available_memory().min(unused) };
    #[cfg(target_os = "linux")]
    let host = host.min(left_to_this_process(&mut system).unwrap_or(UNKNOWN));
    host / SHARERS.load(Ordering::Relaxed)
}

/// What is left under the limits that Slurm, systemd, a container or `ulimit` has set.
#[cfg(target_os = "linux")]
fn left_to_this_process(system: &mut sysinfo::System) -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let id = sysinfo::get_current_pid().ok()?;
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
    let process = system.process(id)?;
    // A control group's own figure for free memory counts the page cache as taken.
    let group = process.cgroup_limits().or_else(|| system.cgroup_limits());
    let in_group = group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));

    let limits =
        [(libc::RLIMIT_AS, process.virtual_memory()), (libc::RLIMIT_DATA, process.memory())];
    let left = limits.into_iter().filter_map(|(resource, used)| {
        let limit = soft_limit(resource as _)?;
        // Past these limits a small allocation aborts the process. So room is kept for the requests
        // that are not checked, for the threads' stacks, and for what an estimate leaves out.
        Some(limit.saturating_sub(used + TRIVIAL_BYTES as u64 + limit / 8))
    });
    Some(left.fold(in_group, u64::min))
}

/// What `ulimit` has set for a resource, if anything.
#[cfg(target_os = "linux")]
fn soft_limit(resource: u32) -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    #[expect(unsafe_code)]
    // SAFETY: the call only writes to `limit`, and leaves it alone if it fails.
    unsafe {
        libc::getrlimit(resource as _, &mut limit)
    };
    #[allow(clippy::unnecessary_cast, reason = "a limit has 32 bits on some systems")]
    (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as u64)
}

/// Under `ulimit -v`, makes all threads allocate from one arena. glibc otherwise reserves 64 MiB of
/// address space for each, which no estimate foresees. Call it before any thread starts.
#[cfg(feature = "cli")]
pub fn save_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    if soft_limit(libc::RLIMIT_AS).is_some() {
        // SAFETY: this only sets a parameter of the allocator.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Watches a collection of unknown final size, and checks the memory each time that it has doubled.
#[derive(Clone, Debug, Default)]
pub struct MemoryWatch {
    approved_bytes: u128,
}

impl MemoryWatch {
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
pub fn prefetch<T>(words: &[T], index: usize) {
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
