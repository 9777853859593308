//! The sampled engine against plain loops over the same labels, and the shuffles' uniformity.

use std::collections::HashMap;

use super::*;
use crate::base::testing::Dice;

/// Each draw's labels.
fn labellings(design: &Design, draws: &Draws) -> Vec<Vec<bool>> {
    let (mut block, mut all) = (Block::new(design), Vec::new());
    for index in 0..draws.blocks() {
        draws.fill(Level::baseline(), design, index, &mut block);
        for lane in (0..LANES).filter(|&lane| block.live.has(lane)) {
            all.push(block.labels[..design.units()].iter().map(|row| row.has(lane)).collect());
        }
    }
    all
}

fn naive_hits(problem: &Problem, column: &Column, labellings: &[Vec<bool>]) -> [u64; 2] {
    let size = |sizes: &[u64], labels: &[bool]| -> [u64; 2] {
        [true, false]
            .map(|side| sizes.iter().zip(labels).filter(|x| *x.1 == side).map(|x| x.0).sum())
    };
    let sums = |labels: &[bool]| [true, false].map(|side| column.sum_where(|u| labels[u] == side));
    let order = |labels: &[bool], observed: &[bool]| match problem.statistic {
        Statistic::Sum => {
            let (sum, observed) = (sums(labels)[0], sums(observed)[0]);
            (sum > observed + column.slack).cmp(&(sum + column.slack < observed))
        }
        Statistic::MeanDifference(documents) => {
            let fraction = |labels| {
                let ([a, b], [m, n]) =
                    (sums(labels).map(i128::from), size(documents, labels).map(i128::from));
                (a * n - b * m, m * n)
            };
            let (this, that) = (fraction(labels), fraction(observed));
            (this.0 * that.1).cmp(&(that.0 * this.1))
        }
        Statistic::G2(tokens) => {
            let g2 = |labels| {
                let ([a, b], [m, n]) = (sums(labels), size(tokens, labels));
                crate::model::g2::signed(a as f64, m as f64, b as f64, n as f64)
            };
            sizes::order_within(1e-13 * g2(observed).abs(), g2(labels), g2(observed))
        }
    };
    let orders: Vec<_> = labellings.iter().map(|x| order(x, problem.design.is_target)).collect();
    [
        orders.iter().filter(|x| x.is_ge()).count() as u64,
        orders.iter().filter(|x| x.is_le()).count() as u64,
    ]
}

fn random_column(dice: &mut Dice, units: usize, largest: &[usize]) -> Column {
    let (entries, largest) = (dice.pick(&[0, 1, 2, 5, 12, 40, 300, units]), dice.pick(largest));
    let mut scores = vec![0; units];
    for _ in 0..entries {
        scores[dice.below(units)] = 1 + dice.below(largest) as u64;
    }
    Column::dense(&scores, 0)
}

fn assert_matches_naive(problem: &Problem, draws: &Draws) {
    let labellings = labellings(&problem.design, draws);
    let expected: Vec<_> = (0..problem.features.count())
        .map(|word| naive_hits(problem, &problem.features.column(word), &labellings))
        .collect();
    for ((name, level), threads) in crate::base::simd::available().into_iter().zip([3, 1, 2, 8]) {
        for threads in [1, threads] {
            let hits = hits(problem, draws, level, &Workers::unwatched(threads)).unwrap();
            assert_eq!(
                hits,
                expected,
                "{name} on {threads} threads, {} units",
                problem.design.units()
            );
        }
    }
}

#[test]
fn every_statistic_instruction_set_and_thread_count_matches_plain_loops() {
    let mut dice = Dice::new(3);
    for case in 0..90 {
        let units = dice.pick(&[2, 3, 7, 17, 52, 333, 1500]);
        let odds = dice.pick(&[2, 2, 5, 100]);
        let is_target: Vec<bool> =
            (0..units).map(|u| u == 0 || (u > 1 && dice.below(odds) == 0)).collect();
        let strata = dice.pick(&[1, 1, 2, units / 2]).min(units);
        let stratum_of: Vec<u32> = (0..units).map(|unit| (unit % strata) as u32).collect();
        let largest: &[usize] =
            [&[1, 3, 40, 5000, 1 << 45][..], &[1, 4, 1 << 40], &[1, 3, 200, 90_000]][case % 3];
        let mut columns: Vec<_> =
            (0..25).map(|_| random_column(&mut dice, units, largest)).collect();
        let spread = dice.pick(&[3, 30, if case % 3 == 1 { 1000 } else { 1_000_000 }]);
        let mut sizes: Vec<u64> = (0..units).map(|_| 1 + dice.below(spread) as u64).collect();
        let statistic = match case % 3 {
            0 => {
                // With a slack these go the direct way, where the instruction set has masks.
                columns[0].slack = 2 * (case as u64 % 2);
                Statistic::Sum
            }
            1 => Statistic::MeanDifference(&sizes),
            _ => {
                columns.iter().flat_map(Column::entries).for_each(|(unit, x)| sizes[unit] += x);
                Statistic::G2(&sizes)
            }
        };
        let problem =
            Problem { features: &columns, design: Design::new(&is_target, &stratum_of), statistic };
        let start = dice.pick(&[0, 700]);
        assert_matches_naive(
            &problem,
            &Draws { seed: Some(case as u64), numbers: start..start + dice.pick(&[300, 1100]) },
        );
    }
}

#[test]
fn sums_far_from_the_mean_or_in_lumps_match_plain_loops() {
    let mut dice = Dice::new(5);
    for (units, odds, strata) in [(40, 2, 1), (300, 2, 1), (300, 9, 3), (1200, 30, 1)] {
        let is_target: Vec<bool> = (0..units).map(|unit| unit % odds == 0).collect();
        let stratum_of: Vec<u32> = (0..units).map(|unit| (unit * strata / units) as u32).collect();
        let column = |_| {
            // The chances that a unit of the reference has the word, and one of the target.
            let percent = [(); 2].map(|()| dice.pick(&[0, 10, 15, 30, 45, 70, 100]));
            let (least, jitter) = (dice.pick(&[20, 7001, 1 << 45]), dice.pick(&[1, 3, 300]));
            let mut score = |&is_target: &bool| {
                let rate = least * dice.pick(&[1, 1, 1, 2, 5]) + dice.below(jitter);
                if dice.below(100) < percent[usize::from(is_target)] { rate as u64 } else { 0 }
            };
            let scores: Vec<u64> = is_target.iter().map(&mut score).collect();
            Column::dense(&scores, dice.pick(&[0, 0, 2]))
        };
        let columns: Vec<_> = (0..120).map(column).collect();
        let design = Design::new(&is_target, &stratum_of);
        let problem = Problem { features: &columns, design, statistic: Statistic::Sum };
        assert_matches_naive(&problem, &Draws { seed: Some(1), numbers: 0..11_000 });
    }
}

#[test]
fn trimmed_counts_match_plain_loops() {
    let (mut dice, mut trimmed) = (Dice::new(6), 0);
    for (units, odds, strata) in [(150, 2, 1), (400, 5, 1), (400, 2, 3)] {
        let is_target: Vec<bool> = (0..units).map(|unit| unit % odds == 0).collect();
        let stratum_of: Vec<u32> = (0..units).map(|unit| (unit * strata / units) as u32).collect();
        let design = Design::new(&is_target, &stratum_of);
        let column = |_| {
            let percent = [(); 2].map(|()| dice.pick(&[0, 5, 20, 45, 70, 100]));
            let counts: &[u64] = dice.pick(&[&[1][..], &[1, 1, 1, 2, 3], &[2, 5, 6, 9]]);
            let mut score = |&is_target: &bool| {
                u64::from(dice.below(100) < percent[usize::from(is_target)]) * dice.pick(counts)
            };
            Column::dense(&is_target.iter().map(&mut score).collect::<Vec<_>>(), 0)
        };
        let columns: Vec<_> = (0..60).map(column).collect();
        let problem = Problem { features: &columns, design, statistic: Statistic::Sum };
        let judge = sum::SumJudge::new(&problem);
        // Shuffles hardly ever come near a trimmed word's sum, so these labels do it on purpose.
        let near: Vec<Vec<bool>> = (0..LANES)
            .map(|lane| is_target.iter().map(|&x| x != (dice.below(4000) < lane)).collect())
            .collect();
        let labels = (0..units).map(|unit| Row::from_fn(|lane| near[lane][unit])).collect();
        let block = Block { labels, live: Row::from_fn(|_| true) };
        for (mut column, whole) in columns.iter().cloned().zip(&columns) {
            let word = judge.prepare(&mut column);
            trimmed += usize::from(column.total() < whole.total());
            let sums: Vec<_> = near.iter().map(|x| column.sum_where(|unit| x[unit])).collect();
            let plane = |bit: u32| Row::from_fn(|lane| sums[lane] >> bit & 1 == 1);
            let [above, below] = dispatch!(Level::baseline(), simd => {
                let planes: Vec<_> = (0..16).map(|bit| plane(bit).bits(simd)).collect();
                judge.judge(simd, &word, &planes, &block, &())
            });
            assert_eq!([512 - below, 512 - above], naive_hits(&problem, whole, &near));
        }
        assert_matches_naive(&problem, &Draws { seed: Some(2), numbers: 0..11_000 });
    }
    assert!(trimmed > 60, "only {trimmed} of 180 were trimmed");
}

#[test]
fn tiles_and_rounds_match_plain_loops() {
    let mut dice = Dice::new(4);
    for (units, words, entries) in [
        (20_000, 30, 100),
        (20_000, 5, 9000),
        (1100, 11_000, 1500),
        (140_000, 4, 70),
        (300_000, 4, 120),
    ] {
        let (is_target, stratum_of) =
            ((0..units).map(|u| u % 3 == 0).collect::<Vec<_>>(), vec![0; units]);
        let column = |_| {
            let mut scores = vec![0; units];
            (0..entries).for_each(|_| scores[dice.below(units)] += dice.pick(&[1, 1, 5]));
            Column::dense(&scores, 0)
        };
        let columns: Vec<_> = (0..words).map(column).collect();
        let design = Design::new(&is_target, &stratum_of);
        let problem = Problem { features: &columns, design, statistic: Statistic::Sum };
        assert_matches_naive(&problem, &Draws { seed: Some(0), numbers: 500..530 });
    }
}

/// How many standard deviations Pearson's statistic lies from its mean, for equal cells.
fn excess_of_chi_squared(counts: &[usize]) -> f64 {
    let expected = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    let statistic: f64 = counts.iter().map(|&x| (x as f64 - expected).powi(2) / expected).sum();
    let freedom = counts.len() as f64 - 1.0;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn all_arrangements_are_equally_likely_and_each_is_listed_once() {
    // The sizes of the strata, the targets in each, and the arrangements.
    let cases: [(&[usize], usize, u64); 6] = [
        (&[7], 3, 35),
        (&[16], 2, 120),
        (&[18], 3, 816),
        (&[19], 17, 171),
        (&[40], 1, 40),
        (&[2, 3, 17], 1, 102),
    ];
    for (sizes, targets, arrangements) in cases {
        let is_target: Vec<bool> =
            sizes.iter().flat_map(|&n| (0..n).map(|i| i < targets)).collect();
        let stratum_of: Vec<u32> = (0..).zip(sizes).flat_map(|(s, &n)| vec![s; n]).collect();
        let design = Design::new(&is_target, &stratum_of);
        let mut seen: HashMap<_, usize> = HashMap::new();
        for labels in labellings(&design, &Draws { seed: None, numbers: 0..arrangements }) {
            let count = |stratum: &crate::model::design::Stratum| {
                stratum.units.iter().filter(|&&u| labels[u as usize]).count()
            };
            assert!(design.strata.iter().all(|stratum| count(stratum) == targets));
            assert!(seen.insert(labels, 0).is_none());
        }
        for labels in labellings(&design, &Draws { seed: Some(5), numbers: 0..200_000 }) {
            *seen.get_mut(&labels).unwrap() += 1;
        }
        let excess = excess_of_chi_squared(&seen.into_values().collect::<Vec<_>>());
        assert!(excess.abs() < 4.0, "{sizes:?}: {excess}");
    }
}

#[test]
fn many_pages_are_uniform_one_by_one_in_pairs_and_between_draws() {
    let (n, k, draws) = (1001, 377, 40_960);
    let (is_target, stratum_of) = ((0..n).map(|i| i < k).collect::<Vec<_>>(), vec![0; n]);
    let all = labellings(
        &Design::new(&is_target, &stratum_of),
        &Draws { seed: Some(6), numbers: 0..draws },
    );
    assert!(all.iter().all(|labels| labels.iter().filter(|&&x| x).count() == k));
    let share = k as f64 / n as f64;
    let assert_rate = |rate: f64, event: &dyn Fn(usize, usize) -> bool| {
        let z = |page| {
            let count = (0..all.len()).filter(|&draw| event(draw, page)).count() as f64;
            (count - rate * draws as f64) / (draws as f64 * rate * (1.0 - rate)).sqrt()
        };
        let scores: Vec<f64> = (0..n).map(z).collect();
        let mean_square = scores.iter().map(|z| z * z).sum::<f64>() / n as f64;
        assert!(scores.iter().all(|z| z.abs() < 6.0) && mean_square < 2.0, "{mean_square}");
        mean_square
    };
    assert!((assert_rate(share, &|draw, page| all[draw][page]) - 1.0).abs() < 0.2);
    for apart in [1, 15, 500] {
        let both = share * (k - 1) as f64 / (n - 1) as f64;
        assert!(
            (assert_rate(both, &|draw, page| all[draw][page] && all[draw][(page + apart) % n])
                - 1.0)
                .abs()
                < 0.2
        );
    }
    // A page in two draws: overlapping pairs raise the variance by at most 2 share / (1 + share).
    for apart in [1, 64, 512] {
        assert_rate(share * share, &|draw, page| {
            all[draw][page] && all[(draw + apart) % all.len()][page]
        });
    }
}
