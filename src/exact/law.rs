//! All that a word's null distribution depends on: a histogram of scores in each stratum.

use super::Tails;
use super::hypergeometric::Hypergeometric;
use crate::model::design::Design;
use crate::model::scores::Column;

/// The units that share a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// The score.
    pub value: i64,
    /// How many units have it.
    pub units: i64,
}

/// One stratum: units, of which some are drawn without replacement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Urn {
    /// By rising value; none is empty.
    pub classes: Vec<Class>,
    /// How many units the target gets.
    pub drawn: i64,
}

/// The distribution of S, the sum of the values drawn from independent urns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Law(pub Vec<Urn>);

impl Urn {
    /// The urn of `units` units, which are those of `positive` and otherwise 0.
    pub fn with_zeros(mut positive: Vec<Class>, units: usize, drawn: usize) -> Self {
        let zeros = units as i64 - positive.iter().map(|class| class.units).sum::<i64>();
        if zeros > 0 {
            positive.insert(0, Class { value: 0, units: zeros });
        }
        Self { classes: positive, drawn: drawn as i64 }
    }

    pub(super) fn units(&self) -> i64 {
        self.classes.iter().map(|class| class.units).sum()
    }

    fn total(&self) -> i64 {
        self.classes.iter().map(|class| class.units * class.value).sum()
    }

    /// The largest value less the smallest.
    pub(super) fn span(&self) -> i64 {
        self.classes[self.classes.len() - 1].value - self.classes[0].value
    }

    /// The sum when the draws take the classes in this order.
    fn sum_in_order<'a>(&self, classes: impl Iterator<Item = &'a Class>) -> i64 {
        let mut left = self.drawn;
        classes
            .map(|class| {
                let taken = left.min(class.units);
                left -= taken;
                taken * class.value
            })
            .sum()
    }

    /// The class in which the largest sum's draws end, and how many units lie above it.
    pub(super) fn pivot(&self) -> (Class, i64) {
        self.pivot_of(self.drawn)
    }

    fn pivot_of(&self, drawn: i64) -> (Class, i64) {
        let mut above = 0;
        for &class in self.classes.iter().rev() {
            if above + class.units >= drawn {
                return (class, above);
            }
            above += class.units;
        }
        unreachable!("an urn holds at least as many units as are drawn")
    }

    /// ln P(so many draws give their largest sum): all above the pivot, and the rest from it.
    pub(super) fn ln_largest_sum(&self, drawn: i64) -> f64 {
        let ((pivot, above), units) = (self.pivot_of(drawn), self.units());
        let ln_above = Hypergeometric { units, marked: above, drawn }.ln_probability(above);
        if above + pivot.units == units {
            return ln_above;
        }
        let rest =
            Hypergeometric { units: units - above, marked: pivot.units, drawn: drawn - above };
        ln_above + rest.ln_probability(drawn - above)
    }
}

impl Law {
    /// The law of one word's sum. Strata without the word add nothing, and are left out.
    pub fn of(column: &Column, design: &Design) -> Self {
        let mut law = Self::default();
        law.fill(column, design);
        law
    }

    /// Becomes the law of one word's sum. Without strata, that needs no new memory.
    pub(super) fn fill(&mut self, column: &Column, design: &Design) {
        if let [stratum] = &design.strata[..] {
            let positive = |classes: &mut _| add_classes(column.scores.iter().copied(), classes);
            return self.fill_one_urn(stratum.units.len(), stratum.targets, positive);
        }
        let urn = |stratum: u32, classes| {
            let stratum = &design.strata[stratum as usize];
            Urn::with_zeros(classes, stratum.units.len(), stratum.targets)
        };
        let mut entries: Vec<_> =
            column.entries().map(|(unit, score)| (design.stratum_of[unit], score)).collect();
        entries.sort_by_key(|&(stratum, _)| stratum);
        let strata = entries.chunk_by(|a, b| a.0 == b.0);
        let scores = |stratum: &[(u32, u64)]| histogram(stratum.iter().map(|entry| entry.1));
        self.0 = strata.map(|stratum| urn(stratum[0].0, scores(stratum))).collect();
    }

    /// Becomes the law of one urn, as [`Urn::with_zeros`] makes it from what `positive` lists.
    pub(super) fn fill_one_urn(
        &mut self,
        units: usize,
        drawn: usize,
        positive: impl FnOnce(&mut Vec<Class>),
    ) {
        let mut classes = self.0.pop().map(|urn| urn.classes).unwrap_or_default();
        classes.clear();
        positive(&mut classes);
        self.0.clear();
        self.0.push(Urn::with_zeros(classes, units, drawn));
    }

    /// The number of classes in all urns.
    pub fn classes(&self) -> usize {
        self.0.iter().map(|urn| urn.classes.len()).sum()
    }

    /// The smallest and the largest sum.
    pub fn support(&self) -> (i64, i64) {
        let smallest = self.0.iter().map(|urn| urn.sum_in_order(urn.classes.iter())).sum();
        let largest = self.0.iter().map(|urn| urn.sum_in_order(urn.classes.iter().rev())).sum();
        (smallest, largest)
    }

    /// ln P(S is the largest sum) and ln P(S is the smallest).
    pub fn ends(&self) -> Tails {
        // The target's sum is smallest where the reference's is largest.
        let lowest = |urn: &Urn| urn.ln_largest_sum(urn.units() - urn.drawn);
        Tails {
            upper: self.0.iter().map(|urn| urn.ln_largest_sum(urn.drawn)).sum(),
            lower: self.0.iter().map(lowest).sum(),
        }
    }

    /// The expected sum.
    pub fn mean(&self) -> f64 {
        self.0.iter().map(|urn| urn.total() as f64 * urn.drawn as f64 / urn.units() as f64).sum()
    }

    /// The variance of the sum.
    pub fn variance(&self) -> f64 {
        let of_urn = |urn: &Urn| {
            let (n, k) = (urn.units() as f64, urn.drawn as f64);
            let mean = urn.total() as f64 / n;
            let square = |class: &Class| class.units as f64 * (class.value as f64 - mean).powi(2);
            urn.classes.iter().map(square).sum::<f64>() * k * (n - k) / (n * (n - 1.0).max(1.0))
        };
        self.0.iter().map(of_urn).sum()
    }

    /// Becomes the law of -S.
    pub(super) fn negate(&mut self) {
        for urn in &mut self.0 {
            urn.classes.reverse();
            urn.classes.iter_mut().for_each(|class| class.value = -class.value);
        }
    }

    /// Becomes the law of (S - offset) / step, and returns those two. Each urn that is left then
    /// has a random sum and values from 0, and no factor is common to all values.
    pub(super) fn reduce(&mut self) -> (i64, i64) {
        let (mut offset, mut step) = (0, 0);
        self.0.retain_mut(|urn| {
            if urn.drawn == 0 || urn.drawn == urn.units() || urn.classes.len() == 1 {
                offset += urn.sum_in_order(urn.classes.iter());
                return false;
            }
            let least = urn.classes[0].value;
            offset += urn.drawn * least;
            for class in &mut urn.classes {
                class.value -= least;
                step = if step == 1 { 1 } else { gcd(class.value, step) };
            }
            true
        });
        if step > 1 {
            let classes = self.0.iter_mut().flat_map(|urn| &mut urn.classes);
            classes.for_each(|class| class.value /= step);
        }
        (offset, step.max(1))
    }
}

/// The greatest common divisor.
pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The classes of some scores, by rising value.
pub fn histogram(scores: impl Iterator<Item = u64>) -> Vec<Class> {
    let mut classes = Vec::new();
    add_classes(scores, &mut classes);
    classes
}

/// Lists them in an empty vector.
fn add_classes(scores: impl Iterator<Item = u64>, classes: &mut Vec<Class>) {
    const SMALL: usize = 32;
    // Neighbours are tallied apart, so that a run of equal scores need not wait on one counter.
    let (mut small, mut seen) = ([[0_u32; 4]; SMALL], 0_u32);
    for (at, score) in scores.enumerate() {
        if score < SMALL as u64 {
            small[score as usize][at % 4] += 1;
            seen |= 1 << score;
        } else {
            classes.push(Class { value: score as i64, units: 1 });
        }
    }
    classes.sort_unstable_by_key(|class| class.value);
    classes.dedup_by(|later, kept| {
        kept.units += i64::from(later.value == kept.value);
        later.value == kept.value
    });
    let large = classes.len();
    classes.extend((0..seen.count_ones()).map(|_| {
        let value = seen.trailing_zeros();
        seen &= seen - 1;
        Class { value: value.into(), units: small[value as usize].iter().sum::<u32>().into() }
    }));
    classes.rotate_left(large);
}
