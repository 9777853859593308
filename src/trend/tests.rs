//! Every way to a tail against a list of all the shuffles.

use super::scores::Means;
use super::*;
use crate::base::simd;
use crate::base::testing::Dice;
use crate::base::workers::Workers;
use crate::model::design::Design;

const SEARCH: Ways = Ways { engine: 0.0, search: 1e9, saddlepoint: false };
const ENGINE: Ways = Ways { engine: 1e9, search: 0.0, saddlepoint: false };
const SADDLEPOINT: Ways = Ways { engine: 0.0, search: 0.0, saddlepoint: true };

struct Case {
    scores: Vec<u64>,
    values: Vec<u64>,
    strata: Vec<u32>,
}

impl Case {
    fn new(dice: &mut Dice, units: usize, scores: &[u64], values: &[u64]) -> Self {
        let strata = dice.pick(&[1, 1, 2, 3]);
        Self {
            scores: (0..units).map(|_| dice.pick(scores)).collect(),
            values: (0..units).map(|_| dice.pick(values)).collect(),
            strata: (0..units as u32).map(|unit| unit % strata).collect(),
        }
    }

    fn with<T>(&self, f: impl FnOnce(&Variable, Column) -> T) -> T {
        let labels = vec![false; self.scores.len()];
        let design = Design::new(&labels, &self.strata);
        f(&Variable::new(&design, &self.values, 0), Column::dense(&self.scores, 0))
    }

    fn observe(&self, level: Level, ways: Ways) -> Outcome {
        self.with(|variable, column| Solver::new(variable, level, ways).observe(&column))
    }

    fn sum(&self, values: &[u64]) -> u64 {
        self.scores.iter().zip(values).map(|(score, value)| score * value).sum()
    }

    fn shuffled(&self, values: &mut [u64], next: usize, sums: &mut Vec<u64>) {
        if next == values.len() {
            return sums.push(self.sum(values));
        }
        for other in (next..values.len()).filter(|&own| self.strata[own] == self.strata[next]) {
            values.swap(next, other);
            self.shuffled(values, next + 1, sums);
            values.swap(next, other);
        }
    }

    /// The shares of the shuffles at least and at most as high, then the highest and the lowest.
    fn listed(&self) -> [f64; 4] {
        let (mut sums, observed) = (Vec::new(), self.sum(&self.values));
        self.shuffled(&mut self.values.clone(), 0, &mut sums);
        let (least, most) = (*sums.iter().min().unwrap(), *sums.iter().max().unwrap());
        [observed..=most, least..=observed, most..=most, least..=least].map(|range| {
            sums.iter().filter(|sum| range.contains(sum)).count() as f64 / sums.len() as f64
        })
    }
}

fn assert_listed(case: &Case, ways: Ways) {
    let Outcome { tails, least, .. } = case.observe(Level::new(), ways);
    let found = [tails.unwrap().upper, tails.unwrap().lower, least.upper, least.lower];
    for (found, listed) in found.into_iter().zip(case.listed()) {
        assert!((found.exp() / listed - 1.0).abs() < 1e-9, "{:?} {:?}", case.scores, case.values);
    }
}

#[test]
fn the_search_agrees_with_a_list_of_all_shuffles() {
    let mut dice = Dice::new(1);
    for _ in 0..400 {
        let scores = dice.pick(&[&[0, 0, 1, 2, 2][..], &[3, 5, 8, 31], &[0, 0, 0, 7, 30, 31]]);
        let values = dice.pick(&[&[0, 1, 2][..], &[4, 5, 9, 11, 20, 1000]]);
        assert_listed(&Case::new(&mut dice, 7, scores, values), SEARCH);
    }
}

#[test]
fn the_engine_takes_two_scores_or_two_values() {
    let mut dice = Dice::new(2);
    for _ in 0..100 {
        assert_listed(&Case::new(&mut dice, 7, &[2, 5], &[0, 1, 4, 9]), ENGINE);
        assert_listed(&Case::new(&mut dice, 7, &[0, 1, 4, 9], &[3, 7]), ENGINE);
    }
}

#[test]
fn the_saddlepoint_is_near_the_exact_tail_and_alike_on_all_instruction_sets() {
    let (mut dice, values) = (Dice::new(3), (0..32).collect::<Vec<_>>());
    for bias in 0..40 {
        let mut case = Case::new(&mut dice, 300, &[0, 0, 0, 1], &values);
        for unit in 0..5 * bias {
            case.scores[unit] = u64::from(case.values[unit] > 22);
        }
        let exact = case.observe(Level::new(), ENGINE).tails.unwrap();
        let first = case.observe(Level::new(), SADDLEPOINT).tails.unwrap();
        assert!((first.upper - exact.upper).abs() < 0.05, "{first:?} {exact:?}");
        assert!((first.lower - exact.lower).abs() < 0.05, "{first:?} {exact:?}");
        for (_, level) in simd::available() {
            let own = case.observe(level, SADDLEPOINT).tails.unwrap();
            assert_eq!(own.upper.to_bits(), first.upper.to_bits());
        }
    }
}

#[test]
fn shuffles_agree_with_the_list_on_any_threads_and_instruction_set() {
    const DRAWS: u64 = 20_001;
    let mut dice = Dice::new(4);
    for seed in 0..20 {
        let case = Case::new(&mut dice, 7, &[0, 0, 1, 3, 1 << 40], &[0, 1, 2, 9]);
        case.with(|variable, column| {
            let hits = |words: Vec<Column>, draws, level, threads| {
                let features = Means { sums: &words, units: 7, documents: None, is_graded: false };
                let workers = Workers::unwatched(threads);
                sample::hits(&features, variable, (seed, draws), level, &workers).unwrap()[0]
            };
            let whole = hits(vec![column.clone()], 0..DRAWS, Level::new(), 1);
            for (hits, listed) in whole.into_iter().zip(case.listed()) {
                assert!((hits as f64 / DRAWS as f64 - listed).abs() < 0.016);
            }
            // Nor do the other words matter, or how the draws are split.
            let words = vec![column, Column::dense(&[1; 7], 0)];
            for (_, level) in simd::available() {
                let [a, b] = [0..77, 77..DRAWS].map(|draws| hits(words.clone(), draws, level, 3));
                assert_eq!([a[0] + b[0], a[1] + b[1]], whole);
            }
        });
    }
}
