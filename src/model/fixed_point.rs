//! Turns real numbers into scores that have the same permutation test.

/// The scores' sum stays below this, so that no engine overflows.
pub const TOTAL: u64 = 1 << 60;

/// Scores that start at 0, and the slack within which two of their sums tie. Each of the finite
/// `values` may be off by a rounding or two of relative size `epsilon`, and two arrangements
/// differ in at most `moved` of them.
pub fn scores(values: &[f64], epsilon: f64, moved: usize) -> (Vec<u64>, u64) {
    let size = values.iter().fold(0.0, |size, value| value.abs().max(size));
    let is_whole = size <= 2.0 / f64::EPSILON && values.iter().all(|value| value.fract() == 0.0);
    // A power of two brings any size near 1 without rounding.
    let unit = f64::from_bits(size.max(f64::MIN_POSITIVE).to_bits() & f64::INFINITY.to_bits());
    let least = values.iter().fold(f64::INFINITY, |least, value| least.min(value / unit));
    let shifted: Vec<f64> = values.iter().map(|value| value / unit - least).collect();
    let sum: f64 = shifted.iter().sum();

    if is_whole && sum * unit < TOTAL as f64 {
        let least = (least * unit) as i64;
        return (values.iter().map(|&value| (value as i64 - least) as u64).collect(), 0);
    }
    if let Some(steps) = on_grid(&shifted, 2.0 * epsilon * size / unit, moved) {
        return (steps, 0);
    }
    let sizes: f64 = values.iter().map(|value| (value / unit).abs()).sum();
    let blur = (epsilon / 2.0).max(2.0 * f64::EPSILON) * sizes.min(moved as f64 * size / unit);
    let scale = TOTAL as f64 / (sum + blur);
    let scores = shifted.iter().map(|value| (value * scale) as u64).collect();
    (scores, (blur * scale) as u64 + moved as u64)
}

/// Each value's number of equal steps from 0, if all are within `blur` of such a grid.
fn on_grid(values: &[f64], blur: f64, moved: usize) -> Option<Vec<u64>> {
    const MOST_STEPS: f64 = 1e5;
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let span = *sorted.last()?;
    let gaps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    let gap = gaps.filter(|&gap| gap > 0.0).min_by(f64::total_cmp)?;
    // Only a step far above the rounding of all values together tells ties from differences.
    if gap < (span / MOST_STEPS).max(4.0 * blur * moved as f64) {
        return None;
    }
    let step = span / (span / gap).round();
    let steps = |value: &f64| {
        let steps = (value / step).round();
        ((value - steps * step).abs() <= blur).then_some(steps as u64)
    };
    values.iter().map(steps).collect()
}
