//! The instruction sets that this processor offers.

use fearless_simd::Level;

/// Each usable instruction set with its name, the fastest first.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let sets = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("baseline", Some(Level::baseline())),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let sets = [(if cfg!(target_arch = "aarch64") { "neon" } else { "baseline" }, Some(best))];
    sets.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
