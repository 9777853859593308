//! How far a sum can stray from its mean.

/// By Bernstein's inequality, a sum of independent terms, each within `step` of its mean, strays
/// further than this to either side with probability below e^-depth.
pub fn reach(variance: f64, step: f64, depth: f64) -> f64 {
    let linear = step * depth / 3.0;
    linear + (linear * linear + 2.0 * depth * variance).sqrt()
}
