//! The SIMD levels that this processor has.

use fearless_simd::Level;

/// Returns each level with its name, the fastest first.
pub fn simd_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_avx512().map(|simd| ("avx512", Level::Avx512(simd))),
        best.as_avx2().map(|simd| ("avx2", Level::Avx2(simd))),
        best.as_sse4_2().map(|simd| ("sse4.2", Level::Sse4_2(simd))),
        best.as_sse2().map(|simd| ("sse2", Level::Sse2(simd))),
    ];
    #[cfg(target_arch = "aarch64")]
    let levels = [best.as_neon().map(|simd| ("neon", Level::Neon(simd)))];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let levels = [Some(("native", best))];
    levels.into_iter().flatten().chain([("portable", Level::fallback())]).collect()
}
