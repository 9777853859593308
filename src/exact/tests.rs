//! The exact engine against counting with big integers.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::sparse::{Scratch, Sparse};
use super::*;
use crate::base::testing::Dice;
use crate::base::workers::Workers;
use crate::model::design::Design;
use crate::model::problem::Statistic;
use crate::model::scores::Column;

/// The number of arrangements with each sum.
fn arrangements(law: &Law) -> BTreeMap<i64, BigUint> {
    let mut by_sum = BTreeMap::from([(0, BigUint::from(1_u8))]);
    for urn in &law.0 {
        let mut ways: BTreeMap<_, _> = by_sum.into_iter().map(|(s, w)| ((0, s), w)).collect();
        let mut later = urn.units();
        for class in &urn.classes {
            later -= class.units;
            let mut choose = vec![BigUint::from(1_u8)];
            for x in 0..class.units.min(urn.drawn) {
                choose.push(&choose[x as usize] * (class.units - x) as u64 / (x + 1) as u64);
            }
            let mut next = BTreeMap::<_, BigUint>::new();
            for ((drawn, sum), count) in ways {
                for x in (urn.drawn - drawn - later).max(0)..=class.units.min(urn.drawn - drawn) {
                    *next.entry((drawn + x, sum + x * class.value)).or_default() +=
                        &count * &choose[x as usize];
                }
            }
            ways = next;
        }
        by_sum = ways.into_iter().map(|((_, sum), count)| (sum, count)).collect();
    }
    by_sum
}

fn ln(number: &BigUint) -> f64 {
    let shift = number.bits().saturating_sub(64);
    (u64::try_from(number >> shift).unwrap() as f64).ln() + shift as f64 * std::f64::consts::LN_2
}

/// Tiny, very unequal, bursty and gapped urns.
fn random_urn(dice: &mut Dice) -> Urn {
    let (gaps, most) = (
        dice.pick(&[&[1][..], &[1, 1, 2], &[1, 7, 40], &[3, 6], &[1, 1, 900]]),
        dice.pick(&[1, 3, 14]),
    );
    let mut classes =
        vec![Class { value: dice.pick(&[0, 0, 500]), units: dice.pick(&[1, 4, 30, 400, 3000]) }];
    for _ in 0..dice.below(if most < 4 { 7 } else { 5 }) {
        let value = classes[classes.len() - 1].value + dice.pick(gaps);
        classes.push(Class { value, units: 1 + dice.below(most) as i64 });
    }
    classes.reverse();
    let values: Vec<i64> = classes.iter().map(|class| class.value).collect();
    // The large class goes last for the oracle's speed; `check` sorts a copy for the engine.
    if dice.below(4) == 0 {
        classes.iter_mut().zip(values.iter().rev()).for_each(|(class, &value)| class.value = value);
    }
    let units: i64 = classes.iter().map(|class| class.units).sum();
    let anywhere = dice.below(units as usize + 1) as i64;
    Urn { classes, drawn: dice.pick(&[1, 2.min(units), units / 2, anywhere, units - 1]) }
}

fn check(mut law: Law, dice: &mut Dice) {
    let ways = arrangements(&law);
    law.0.iter_mut().for_each(|urn| urn.classes.sort_by_key(|class| class.value));
    let sparse = (law.0.len() == 1).then(|| sparse_of(&law.0[0]));
    let sums: Vec<i64> = ways.keys().copied().collect();
    let last = sums.len() - 1;
    let middle = sums.partition_point(|&sum| (sum as f64) < law.mean()).min(last);
    let places = [0, 1, middle.saturating_sub(1), middle, last.saturating_sub(1), last];
    for place in places.into_iter().chain([(); 4].map(|()| dice.below(last + 1))) {
        let sum = sums[place.min(last)];
        let all = ln(&ways.values().sum());
        let upper = ln(&ways.range(sum..).map(|x| x.1).sum()) - all;
        let lower = ln(&ways.range(..=sum).map(|x| x.1).sum()) - all;
        if place == 0 || place == last {
            let ends = law.ends();
            assert!(place > 0 || (ends.lower - lower).abs() < 1e-9, "{law:?}");
            assert!(place < last || (ends.upper - upper).abs() < 1e-9, "{law:?}");
        }
        let check = |way: &str, tails: Tails| {
            let error = distance(tails, Tails { upper, lower });
            assert!(error < 1e-9, "{way}: {law:?} at {sum}: {tails:?}, not {upper} {lower}");
        };
        for is_graded in [false, true] {
            let tails = on_every_level(|level| {
                Solver { is_graded, ..Solver::new(level, 1e9) }.tails(&law, sum)
            });
            check("solver", tails.unwrap_or_else(|| panic!("{law:?} at {sum} is refused")));
        }
        if let Some(sparse) = &sparse {
            let quick = sparse.tails(&law, sum, 0, &mut Scratch::default());
            quick.inspect(|&tails| check("quick", tails));
            assert!(distance(sparse.ends(&law), law.ends()) == 0.0);
        }
    }
}

fn sparse_of(urn: &Urn) -> Sparse {
    Sparse::new(Level::new(), urn.units() as usize, urn.drawn as usize, true)
}

fn distance(a: Tails, b: Tails) -> f64 {
    assert!(!(a.upper + a.lower + b.upper + b.lower).is_nan());
    (a.upper - b.upper).abs().max((a.lower - b.lower).abs())
}

/// The tails, which must have the same bits on every instruction set.
fn on_every_level(tails: impl Fn(Level) -> Option<Tails>) -> Option<Tails> {
    let all: Vec<_> = crate::base::simd::available().iter().map(|set| tails(set.1)).collect();
    let bits =
        |tails: &Option<Tails>| tails.map(|tails| [tails.upper, tails.lower].map(f64::to_bits));
    assert!(all.iter().all(|tails| bits(tails) == bits(&all[0])), "{all:?}");
    all[0]
}

#[test]
fn one_urn_matches_big_integers() {
    let mut dice = Dice::new(1);
    for _ in 0..1500 {
        check(Law(vec![random_urn(&mut dice)]), &mut dice);
    }
}

#[test]
fn strata_match_big_integers() {
    let mut dice = Dice::new(2);
    for _ in 0..120 {
        check(Law(vec![random_urn(&mut dice), random_urn(&mut dice)]), &mut dice);
    }
    for urns in [3, 8, 25] {
        let small = |_| {
            let class = |value| Class { value, units: 1 + dice.below(4) as i64 };
            Urn { classes: [0, 1, 3].map(class).into(), drawn: 2 }
        };
        check(Law((0..urns).map(small).collect()), &mut dice);
    }
    for pairs in [3, 20, 200, 1200] {
        let pair = |_| {
            let classes = [0, 1 + dice.below(5) as i64].map(|value| Class { value, units: 1 });
            Urn { classes: classes.into(), drawn: 1 }
        };
        check(Law((0..pairs).map(pair).collect()), &mut dice);
    }
}

/// Grades like those of a word in some of the urn's units.
fn graded_urn(dice: &mut Dice, held: usize) -> Urn {
    let grades: Vec<u64> =
        (0..held).map(|_| 1 + (dice.below(31) * dice.below(32) / 31) as u64).collect();
    let units = held + dice.pick(&[0, 1, 20, 3000]);
    let drawn = dice.pick(&[1, units / 10, units / 2, units - units / 3, units]);
    let mut urn = Urn::with_zeros(law::histogram(grades.into_iter()), units, drawn);
    urn.classes.reverse();
    urn
}

#[test]
fn grades_match_big_integers() {
    let mut dice = Dice::new(3);
    for held in [1, 2, 5, 13, 14, 20, 33].repeat(8).into_iter().chain([60, 90]) {
        check(Law(vec![graded_urn(&mut dice, held)]), &mut dice);
    }
    for urns in [2, 3, 6].repeat(6) {
        check(Law((0..urns).map(|urn| graded_urn(&mut dice, 1 + 2 * urn)).collect()), &mut dice);
    }
}

#[test]
fn counting_and_inversion_agree_on_many_grades() {
    let (mut dice, level) = (Dice::new(4), Level::new());
    let mut counted = 0;
    for (held, urns) in
        [(100, 1), (130, 1), (250, 1), (2000, 1), (60, 3), (8, 40), (2, 300)].repeat(6)
    {
        let mut law = Law((0..urns).map(|_| graded_urn(&mut dice, held)).collect());
        law.0.iter_mut().for_each(|urn| urn.classes.reverse());
        let (smallest, largest) = law.support();
        for deviations in [-12.0, -3.0, 0.0, 1.0, 6.0] {
            let sum =
                ((law.mean() + deviations * law.variance().sqrt()) as i64).clamp(smallest, largest);
            counted += usize::from(counting::tails(level, &law, sum, 1e9).is_some());
            let [plain, graded] = [false, true].map(|is_graded| {
                Solver { is_graded, ..Solver::new(level, 1e10) }.tails(&law, sum).unwrap()
            });
            let error = (plain.upper - graded.upper).abs().max((plain.lower - graded.lower).abs());
            assert!(error < 2e-9, "{law:?} at {sum}: {graded:?}, not {plain:?}");
        }
    }
    assert!((50..190).contains(&counted), "{counted} of 210 were counted");
}

/// Scores like a word's counts on pages, its grades, or grades that lie on a coarse grid.
fn random_scores(dice: &mut Dice, held: usize) -> Vec<u64> {
    let kind = dice.below(5);
    let score = |_| match kind {
        0 => 1 + usize::from(dice.below(9) == 0) * (1 + dice.below(3) * dice.below(2)),
        1 => dice.pick(&[10, 20, 20, 30]),
        2 => dice.pick(&[15, 15, 15, 16, 31]),
        _ => 1 + dice.below(31) * dice.below(32) / 31,
    };
    (0..held).map(score).map(|score| score as u64).collect()
}

#[test]
fn the_quick_ways_agree_with_the_others() {
    let (mut dice, mut found) = (Dice::new(5), 0);
    let solver = Solver { is_graded: true, ..Solver::new(Level::new(), 1e10) };
    for (units, drawn) in [(128, 32), (900, 800), (5000, 2500), (5000, 60), (3_000_000, 1_000_000)]
    {
        let levels = crate::base::simd::available().into_iter();
        let designs: Vec<_> = levels.map(|set| Sparse::new(set.1, units, drawn, true)).collect();
        let mut scratch = Scratch::default();
        for held in [3, 12, 13, 15, 16, 17, 23, 24, 25, 31, 32, 33, 50, 110, 390, 1200].repeat(5) {
            let scores = random_scores(&mut dice, held.min(units - 1));
            let law = Law(vec![Urn::with_zeros(histogram(scores.into_iter()), units, drawn)]);
            let (smallest, largest) = law.support();
            for deviations in [-9.0, -3.5, -1.0, 0.0, 2.0, 3.5] {
                let sum = (law.mean() + deviations * law.variance().sqrt()) as i64;
                let sum = sum.clamp(smallest, largest);
                let quick: Vec<_> =
                    designs.iter().map(|design| design.tails(&law, sum, 0, &mut scratch)).collect();
                // In so few units, no scores are too high for the subsets to be counted.
                assert!(quick[0].is_some() || held > 16 || deviations < -4.0, "{law:?} at {sum}");
                let Some(tails) = quick[0] else { continue };
                assert!(quick.iter().all(|other| distance(other.unwrap(), tails) == 0.0));
                let other = solver.tails(&law, sum).unwrap();
                assert!(distance(tails, other) < 1e-9, "{law:?} at {sum}: {tails:?}, {other:?}");
                found += 1;
            }
        }
    }
    assert!(found > 1500, "only {found} of 2,400 were quick");
}

#[test]
fn both_passes_give_each_word_its_own_tails_on_any_number_of_threads() {
    let (mut dice, units) = (Dice::new(6), 2500);
    let column = |_| {
        let held = dice.pick(&[0, 1, 2, 2, 3, 5, 12, 20, 90, 500, 2300, units]);
        let mut scores = random_scores(&mut dice, held);
        scores.resize(units, 0);
        scores.rotate_right(dice.below(units));
        Column::dense(&scores, 0)
    };
    let columns: Vec<Column> = (0..700).map(column).collect();
    let (is_target, stratum_of) =
        ([true, false, true, true, false].repeat(units / 5), vec![0; units]);
    let design = Design::new(&is_target, &stratum_of);
    let problem = Problem { features: &columns, design, statistic: Statistic::Sum };
    let test = Test { level: Level::new(), alternative: Alternative::TwoSided, budget: 1e9 };
    let [one, three] = [1, 3].map(|n| test.of_problem(&problem, &Workers::unwatched(n)).unwrap());
    assert!(one.ln_p == three.ln_p && one.ln_least == three.ln_least && one.sides == three.sides);
    for (word, column) in columns.iter().enumerate() {
        let (law, sum) = (Law::of(column, &problem.design), problem.design.observed(column));
        let tails = Solver::new(test.level, test.budget).tails(&law, sum as i64).unwrap();
        assert!((one.ln_p[word] - tails.ln_p(test.alternative)).abs() < 1e-9, "{law:?} at {sum}");
        assert!((one.ln_least[word] - law.ends().ln_p(test.alternative)).abs() < 1e-12);
    }
}

#[test]
fn a_tail_past_the_budget_is_refused() {
    let classes = (0..200).map(|i| Class { value: i * i * 1_000_003 + i % 7, units: 1 }).collect();
    let law = Law(vec![Urn { classes, drawn: 100 }]);
    assert!(Solver::new(Level::new(), 1e8).tails(&law, law.mean() as i64).is_none());
}
