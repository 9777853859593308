//! A far tail of many small urns, by convolving their own distributions.
//!
//! All terms are positive, so nothing cancels. Each distribution is first tilted by e^(slope sum),
//! which keeps the terms that matter within the range of floats.

use super::hypergeometric::Hypergeometric;
use super::tail::{FarTail, ln_add};
use super::{Budget, Class, Law, OverBudget, Urn};

/// Tilted probabilities below this are dropped.
const NEGLIGIBLE: f64 = 1e-28;

/// An urn's (sum, ln probability) pairs, by rising sum.
type Distribution = Vec<(i64, f64)>;

/// Whether the urns have so few outcomes that this beats inversion, whose cost grows with the
/// square of their number.
pub fn is_worthwhile(law: &Law) -> bool {
    let outcomes = |urn: &Urn| {
        let choices = |class: &Class| (class.units.min(urn.drawn) + 1) as f64;
        let largest = urn.classes.iter().map(choices).fold(1.0, f64::max);
        urn.classes.iter().map(choices).product::<f64>() / largest
    };
    let urns = law.0.len() as f64;
    urns > 1.0 && law.0.iter().map(outcomes).sum::<f64>() <= urns * (10.0 + urns)
}

/// P(S ≥ sum) for a sum above the mean and below the largest. `None` if it cannot be vouched for.
pub fn far_tail(law: &Law, sum: i64, budget: &mut Budget) -> Result<Option<FarTail>, OverBudget> {
    let urns: Vec<Distribution> =
        law.0.iter().map(|urn| distribution(urn, budget)).collect::<Result<_, _>>()?;
    let slope = slope_for(&urns, sum, budget)?;

    // The tilted probabilities of the sums from `least` on.
    let (mut sums, mut least, mut ln_scale) = (vec![1.0], 0, -slope * sum as f64);
    for urn in &urns {
        let (ln_total, tilted) = tilt(urn, slope);
        let terms: Vec<_> = tilted.filter(|&(_, weight)| weight > NEGLIGIBLE).collect();
        let (first, width) = (terms[0].0, (terms[terms.len() - 1].0 - terms[0].0) as usize);
        budget.spend((sums.len() * terms.len()) as f64 / 2.0 + 8.0 * width as f64)?;
        let mut next = vec![0.0; sums.len() + width];
        for (value, weight) in terms {
            let shifted = next[(value - first) as usize..].iter_mut();
            shifted.zip(&sums).for_each(|(next, earlier)| *next += weight * earlier);
        }
        let dropped = next.iter().take_while(|&&weight| weight < NEGLIGIBLE).count();
        next.truncate(
            next.iter().rposition(|&weight| weight >= NEGLIGIBLE).map_or(0, |last| last + 1),
        );
        sums = next.split_off(dropped);
        least += first + dropped as i64;
        ln_scale += ln_total;
    }

    let in_tail = (least..).zip(sums).filter(|&(value, _)| value >= sum);
    let (mut point, mut beyond) = (0.0, 0.0);
    for (value, weight) in in_tail {
        *(if value == sum { &mut point } else { &mut beyond }) +=
            weight * (slope * (sum - value) as f64).exp();
    }
    // The budget allows fewer than 1e9 dropped terms.
    let tail: f64 = point + beyond;
    Ok((tail > 1e19 * NEGLIGIBLE)
        .then(|| FarTail { ln_tail: tail.ln() + ln_scale, share_beyond: beyond / tail }))
}

/// Draws from one class after another, the largest last, since it takes what is left.
fn distribution(urn: &Urn, budget: &mut Budget) -> Result<Distribution, OverBudget> {
    let mut classes = urn.classes.clone();
    classes.sort_by_key(|class| class.units);
    let (last, others) = classes.split_last().expect("an urn has classes");
    // (draws left, sum, ln probability)
    let (mut outcomes, mut units) = (vec![(urn.drawn, 0, 0.0)], urn.units());
    for class in others {
        budget.spend(150.0 * outcomes.len() as f64 * (class.units.min(urn.drawn) + 1) as f64)?;
        let branches = |&(drawn, sum, ln_p): &(i64, i64, f64)| {
            let draw = Hypergeometric { units, marked: class.units, drawn };
            draw.support()
                .map(move |x| (drawn - x, sum + x * class.value, ln_p + draw.ln_probability(x)))
        };
        outcomes = outcomes.iter().flat_map(branches).collect();
        units -= class.units;
    }
    let mut sums: Distribution =
        outcomes.into_iter().map(|(left, sum, ln_p)| (sum + left * last.value, ln_p)).collect();
    sums.sort_unstable_by_key(|&(sum, _)| sum);
    sums.dedup_by(|later, kept| {
        let is_same = later.0 == kept.0;
        if is_same {
            kept.1 = ln_add(kept.1, later.1);
        }
        is_same
    });
    Ok(sums)
}

/// ln E e^(slope sum), and the (sum, probability) pairs once they are tilted by that factor.
fn tilt(urn: &Distribution, slope: f64) -> (f64, impl Iterator<Item = (i64, f64)>) {
    let exponents = urn.iter().map(move |&(sum, ln_p)| (sum, ln_p + slope * sum as f64));
    let peak = exponents.clone().fold(f64::NEG_INFINITY, |peak, x| peak.max(x.1));
    let ln_total = peak + exponents.clone().map(|x| (x.1 - peak).exp()).sum::<f64>().ln();
    (ln_total, exponents.map(move |(sum, exponent)| (sum, (exponent - ln_total).exp())))
}

/// A slope at which `sum` is near the tilted mean, by Newton's method within a bracket.
fn slope_for(urns: &[Distribution], sum: i64, budget: &mut Budget) -> Result<f64, OverBudget> {
    let (mut low, mut slope, mut high) = (0.0, 0.0, f64::INFINITY);
    for _ in 0..100 {
        budget.spend(60.0 * urns.iter().map(Vec::len).sum::<usize>() as f64)?;
        let (mut shortfall, mut variance) = (sum as f64, 0.0);
        for urn in urns {
            let moments =
                tilt(urn, slope).1.map(|(value, p)| (value as f64 * p, (value as f64).powi(2) * p));
            let (mean, square) = moments.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            (shortfall, variance) = (shortfall - mean, variance + (square - mean * mean).max(0.0));
        }
        if shortfall * shortfall <= variance {
            break;
        }
        *(if shortfall > 0.0 { &mut low } else { &mut high }) = slope;
        let newton = (slope + shortfall / variance).min(slope + 8.0);
        slope = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
    Ok(slope)
}
