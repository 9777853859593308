//! Chooses the way to a tail: a closed form, a short sum, conditioning, convolution or inversion.

use super::hypergeometric::Hypergeometric;
use super::{Budget, Class, Law, OverBudget, Solver, Tails, Urn, convolution, fourier};

/// The logarithm of a probability of 0.
pub const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// The far tail of a law, above its mean.
pub struct FarTail {
    /// ln P(S ≥ s).
    pub ln_tail: f64,
    /// P(S > s) / P(S ≥ s).
    pub share_beyond: f64,
}

/// ln P(S ≥ from) and ln P(S ≤ upto), where `upto` is `from` or one less.
pub fn tails(
    solver: &Solver,
    mut law: Law,
    from: i64,
    upto: i64,
    budget: &mut Budget,
) -> Result<Tails, OverBudget> {
    budget.spend(500.0 + 20.0 * law.classes() as f64)?;
    let (offset, step) = law.reduce();
    let (from, upto) = (-(offset - from).div_euclid(step), (upto - offset).div_euclid(step));
    let (smallest, largest) = law.support();
    if from > largest {
        return Ok(Tails { upper: IMPOSSIBLE, lower: 0.0 });
    }
    if upto < smallest {
        return Ok(Tails { upper: 0.0, lower: IMPOSSIBLE });
    }
    if smallest == largest {
        return Ok(Tails { upper: 0.0, lower: 0.0 });
    }
    // Only the tail away from the mean is computed, because the other follows without loss.
    if (from + upto) as f64 >= 2.0 * law.mean() {
        return above_mean(solver, &law, from, upto, budget);
    }
    law.negate();
    let offset = law.reduce().0;
    let mirrored = above_mean(solver, &law, -upto - offset, -from - offset, budget)?;
    Ok(Tails { upper: mirrored.lower, lower: mirrored.upper })
}

fn above_mean(
    solver: &Solver,
    law: &Law,
    from: i64,
    upto: i64,
    budget: &mut Budget,
) -> Result<Tails, OverBudget> {
    let with_complement = |far: FarTail| {
        let beyond = far.ln_tail.exp() * if upto == from { far.share_beyond } else { 1.0 };
        Tails { upper: far.ln_tail.min(0.0), lower: (-beyond).ln_1p() }
    };
    if from == law.support().1 {
        let ln_tail = law.0.iter().map(|urn| urn.ln_largest_sum(urn.drawn)).sum();
        return Ok(with_complement(FarTail { ln_tail, share_beyond: 0.0 }));
    }
    if let [Urn { classes, drawn }] = &law.0[..]
        && let [zeros, ones] = classes[..]
    {
        let draw =
            Hypergeometric { units: zeros.units + ones.units, marked: ones.units, drawn: *drawn };
        let beyond = draw.beyond(from);
        budget.spend(100.0 * beyond)?;
        let ln_tail = draw.ln_probability(from) + beyond.ln_1p();
        return Ok(with_complement(FarTail { ln_tail, share_beyond: beyond / (1.0 + beyond) }));
    }
    let (urn, class, is_worthwhile) = outlying_class(law);
    let far = if is_worthwhile {
        None
    } else if convolution::is_worthwhile(law) {
        convolution::far_tail(law, from, budget)?
    } else {
        fourier::far_tail(solver, law, from, budget)?
    };
    // A small complement would magnify the far tail's error.
    if let Some(tails) = far.map(with_complement).filter(|tails| tails.lower > 0.05_f64.ln()) {
        return Ok(tails);
    }
    condition(solver, law, (urn, class), from, upto, budget)
}

/// The (urn, class) at an end of the widest urn that is best conditioned on, and whether the
/// branches cost less than the range of sums that they spare the inversion.
fn outlying_class(law: &Law) -> (usize, usize, bool) {
    /// An inversion over a narrower range costs less than any set of branches.
    const NARROW: f64 = 16.0;
    let (index, urn) = law.0.iter().enumerate().max_by_key(|(_, urn)| urn.span()).expect("an urn");
    let (classes, top) = (&urn.classes, urn.classes.len() - 1);
    let others = law.0.iter().enumerate().filter(|&(other, _)| other != index);
    let least_span = others.map(|(_, urn)| urn.span() as f64).fold(NARROW, f64::max);
    let most_drawn = urn.drawn.min(urn.units() - urn.drawn);
    // The least cost of removing some classes from one end: branches times the span that is left.
    let cheapest = |class_at: &dyn Fn(usize) -> Class| {
        let (mut branches, mut least) = (1.0, f64::INFINITY);
        for i in 0..top.min(24) {
            branches *= (class_at(i).units.min(most_drawn) + 1) as f64;
            let span = class_at(i + 1).value.abs_diff(class_at(top).value);
            least = least.min(branches * (span as f64).max(least_span));
        }
        least
    };
    let (from_top, from_bottom) = (cheapest(&|i| classes[top - i]), cheapest(&|i| classes[i]));
    let class = if from_top <= from_bottom { top } else { 0 };
    (index, class, from_top.min(from_bottom) < urn.span() as f64)
}

/// Sums the tails over each number of units that one class may give.
fn condition(
    solver: &Solver,
    law: &Law,
    (urn, class): (usize, usize),
    from: i64,
    upto: i64,
    budget: &mut Budget,
) -> Result<Tails, OverBudget> {
    /// A branch this many factors of e below both tails cannot change them.
    const NEGLIGIBLE: f64 = 45.0;
    /// Each level of conditioning takes stack, so a law of many classes may not go deep.
    const WORK_PER_SQUARED_CLASS: f64 = 20.0;
    let mut rest = law.clone();
    let Class { value, units: marked } = rest.0[urn].classes.remove(class);
    let draw = Hypergeometric { units: law.0[urn].units(), marked, drawn: law.0[urn].drawn };
    let branches = (draw.support().end() - draw.support().start() + 1) as f64;
    budget.spend(200.0 * branches + WORK_PER_SQUARED_CLASS * (law.classes() as f64).powi(2))?;

    let mut sum = Tails { upper: IMPOSSIBLE, lower: IMPOSSIBLE };
    for taken in draw.support() {
        let weight = draw.ln_probability(taken);
        if weight > sum.upper.min(sum.lower) - NEGLIGIBLE {
            rest.0[urn].drawn = draw.drawn - taken;
            let given =
                tails(solver, rest.clone(), from - taken * value, upto - taken * value, budget)?;
            sum.upper = ln_add(sum.upper, weight + given.upper);
            sum.lower = ln_add(sum.lower, weight + given.lower);
        }
    }
    Ok(Tails { upper: sum.upper.min(0.0), lower: sum.lower.min(0.0) })
}

/// ln(e^a + e^b).
pub fn ln_add(a: f64, b: f64) -> f64 {
    let (larger, smaller) = (a.max(b), a.min(b));
    if smaller == IMPOSSIBLE { larger } else { larger + (smaller - larger).exp().ln_1p() }
}
