//! Writes a draw without replacement as a mixture of a few tosses of independent coins.
//!
//! If `k` of `n` units are drawn, the chance to get just `j` given ones of a word's `m` units is
//! the mean of `p^j (1 - p)^(m - j)` under the beta law with the parameters `-k` and `k - n`. With
//! negative parameters that is no law of real numbers, but it has moments, and so it has Gauss's
//! rules of quadrature. Their nodes are complex, and depend on the design alone. A rule with `r`
//! nodes is exact while `m < 2r`, and after that its error is about `(m / 2n)^r`.
//!
//! Throughout, `p` is measured from `k / n`, in units of its standard error among `n` tosses.

use num_complex::Complex64;

/// The moments that the error is summed over, at most.
const MOMENTS: usize = 96;
/// The least number of units, which keeps all those moments finite.
pub const LEAST_UNITS: usize = MOMENTS + 32;
/// Terms of the squared error below this no longer matter.
const NEGLIGIBLE: f64 = 1e-32;

/// A coin of the mixture.
pub struct Node {
    /// The chance that a unit joins the target.
    pub chance: Complex64,
    pub weight: Complex64,
}

pub struct Rule {
    pub nodes: Vec<Node>,
    /// For each order from 1: 1 / (order × units), and the squared error of the rule's moment.
    defects: Vec<(f64, f64)>,
}

impl Rule {
    /// The rule of an even number of `nodes`, where the target gets `drawn` of the `units`.
    pub fn new(units: f64, drawn: f64, nodes: usize) -> Self {
        let share = drawn / units;
        let deviation = (share * (1.0 - share) / units).sqrt();
        let jacobi = Jacobi::new(-drawn, drawn - units, deviation, nodes);
        let roots: Vec<_> = jacobi.roots().into_iter().map(|at| (at, jacobi.weight(at))).collect();

        let skew = (1.0 - 2.0 * share) / (deviation * units);
        let (mut moments, mut powers) = ([1.0, 0.0], roots.clone());
        let defects = (1..=MOMENTS).map(|order| {
            for (root, power) in &mut powers {
                *power *= *root;
            }
            let defect = powers.iter().map(|(_, power)| power).sum::<Complex64>() - moments[1];
            let order = order as f64;
            let next = -order * (moments[0] + skew * moments[1]) * units / (units - order);
            moments = [moments[1], next];
            (1.0 / (order * units), defect.norm_sqr())
        });
        let node = |&(root, weight)| Node { chance: share + deviation * root, weight };
        Self { nodes: roots.iter().map(node).collect(), defects: defects.collect() }
    }

    /// The most by which the rule errs on any event about the labels of `held` units.
    ///
    /// The labels' law has an orthogonal expansion about that of independent tosses, with the
    /// moments as its coefficients. So the defects add up to a χ² distance, and half of its root
    /// bounds the error, by the inequality of Cauchy and Schwarz. That includes faults of the nodes.
    pub fn error(&self, held: usize) -> f64 {
        let (mut subsets, mut distance, mut previous) = (1.0, 0.0, f64::INFINITY);
        for (lower, &(scale, defect)) in self.defects.iter().enumerate() {
            subsets *= (held - lower) as f64 * scale;
            let term = subsets * defect;
            distance += term;
            // Every other term is 0 if the groups are equally large.
            let is_spent = term + previous < NEGLIGIBLE.max(1e-6 * distance);
            if lower + 1 >= held || (lower > 2 * self.nodes.len() && is_spent) {
                return distance.sqrt() / 2.0;
            }
            previous = term;
        }
        f64::INFINITY
    }
}

/// The monic polynomials that are orthogonal under a beta law. With each pair `(a, b)`, the next is
/// `x - a` times the last, less `b` times the one before.
struct Jacobi(Vec<(f64, f64)>);

impl Jacobi {
    fn new(alpha: f64, beta: f64, deviation: f64, degree: usize) -> Self {
        let both = alpha + beta;
        let step = |n: usize| {
            let (n, t) = (n as f64, (2 * n) as f64 + both);
            let a = 2.0 * (beta - alpha) * n * (n + both - 1.0) / (both * (t - 2.0) * t);
            let b = n * (n + alpha - 1.0) * (n + beta - 1.0) * (n + both - 2.0)
                / ((t - 2.0) * (t - 2.0) * (t - 1.0) * (t - 3.0));
            (a / deviation, b / (deviation * deviation))
        };
        Self((0..degree).map(step).collect())
    }

    /// The polynomials at `x`, from that of degree 1.
    fn at(&self, x: Complex64) -> impl Iterator<Item = Complex64> {
        self.0.iter().scan((Complex64::ZERO, Complex64::ONE), move |(before, last), &(a, b)| {
            (*before, *last) = (*last, (x - a) * *last - b * *before);
            Some(*last)
        })
    }

    /// The roots of the last polynomial, by the iteration of Durand and Kerner.
    fn roots(&self) -> Vec<Complex64> {
        let degree = self.0.len() as f64;
        // They lie near those of Hermite's polynomial, turned onto the imaginary axis.
        let guess = |n| Complex64::new(0.1, (n as f64 + 0.5 - degree / 2.0) * 3.3 / degree.sqrt());
        let mut roots: Vec<_> = (0..self.0.len()).map(guess).collect();
        for _ in 0..60 {
            let mut moved = 0.0;
            for at in 0..roots.len() {
                let others = roots.iter().enumerate().filter(|&(other, _)| other != at);
                let slope: Complex64 = others.map(|(_, other)| roots[at] - other).product();
                let step = self.at(roots[at]).last().expect("a degree above 0") / slope;
                roots[at] -= step;
                moved += step.norm_sqr();
            }
            if moved < 1e-26 {
                break;
            }
        }
        roots
    }

    /// Christoffel's number of a root.
    fn weight(&self, root: Complex64) -> Complex64 {
        let (mut norm, mut sum) = (1.0, Complex64::ONE);
        for (value, &(_, b)) in self.at(root).zip(&self.0[1..]) {
            norm *= b;
            sum += value * value / norm;
        }
        sum.inv()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::hypergeometric::Hypergeometric;

    #[test]
    fn the_bound_holds_the_error_on_the_worst_event_and_is_near_it() {
        for (units, drawn) in [(128, 32), (185, 92), (1000, 40), (5000, 2500), (90_000, 700)] {
            for nodes in [4, 8, 12, 16] {
                let rule = Rule::new(units as f64, drawn as f64, nodes);
                assert!(rule.error(2 * nodes - 1) < 1e-14, "{units} {drawn} {nodes}");
                for held in [9, 17, 30, 60, 120, 400].into_iter().filter(|&held| 3 * held < units) {
                    let draw = Hypergeometric { units, marked: held, drawn };
                    let (mut worst, mut subsets) = (0.0, 1.0);
                    for (size, chance) in (0..).zip(draw.subset_chances()) {
                        let toss = |Node { chance, weight }: &Node| {
                            weight * chance.powi(size) * (1.0 - chance).powi(held as i32 - size)
                        };
                        let mixed: Complex64 = rule.nodes.iter().map(toss).sum();
                        worst += subsets * (mixed - chance).norm() / 2.0;
                        subsets *= f64::from(held as i32 - size) / f64::from(size + 1);
                    }
                    let bound = rule.error(held as usize);
                    let case = format!("{units} {drawn} {nodes} {held}: {worst:e}, {bound:e}");
                    assert!(worst < bound + 1e-13 && bound < 1e4 * worst + 1e-14, "{case}");
                }
            }
        }
    }
}
