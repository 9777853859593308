//! Carries out plans under one block of shuffles.

use fearless_simd::prelude::*;

use super::{Plan, RUN_PLANES, Step, TILES};
use crate::base::simd::prefetch;
use crate::sample::bits::{Bits, Row, accumulate, add_2, add_16, fill, sum_3, sum_7, sum_15};

/// How far ahead a plan's rows are fetched. The processor's own guess is lost among the labels.
const ROWS_AHEAD: usize = 512;

/// How far a plan has come.
struct Cursor<'a, S: Simd> {
    steps: &'a [Step],
    rows: &'a [u32],
    counters: Vec<Bits<S>>,
    place: usize,
}

/// Gives `take` each word's sum under every shuffle of the block, and its place in the plans'
/// orders laid end to end. `labels` has a row for each unit and then a row of zeros.
#[inline(always)]
pub fn sum<S: Simd>(
    simd: S,
    plans: &[Plan],
    labels: &[Row],
    mut take: impl FnMut(usize, &[Bits<S>]),
) {
    let mut words = 0;
    let start = |plan: &'_ Plan| {
        assert_eq!(labels.len(), plan.zero_row as usize + 1);
        words += plan.order.len();
        words - plan.order.len()
    };
    let mut cursors: Vec<_> = (plans.iter().map(start).zip(plans))
        .map(|(place, plan)| Cursor {
            steps: &plan.steps,
            rows: &plan.rows,
            counters: Vec::new(),
            place,
        })
        .collect();

    let turn = TILES[1].0;
    for turn_end in (turn..labels.len() + turn).step_by(turn) {
        for (cursor, plan) in cursors.iter_mut().zip(plans) {
            cursor.counters.resize(plan.counter_planes, fill(simd, false));
            cursor.advance(simd, labels, turn_end, &mut take);
        }
    }
}

impl<S: Simd> Cursor<'_, S> {
    /// Takes steps up to the first tile that starts at `end` or later.
    #[inline(always)]
    fn advance(
        &mut self,
        simd: S,
        labels: &[Row],
        end: usize,
        take: &mut impl FnMut(usize, &[Bits<S>]),
    ) {
        let (mut steps, mut rows, mut place) = (self.steps, self.rows, self.place);
        let counters = &mut self.counters[..];
        let mut next_run = |length: u8| Run {
            simd,
            labels,
            rows: rows.split_off(..usize::from(length)).expect("planned rows"),
        };
        while let Some(&step) = steps.first() {
            // Each call of `take` is compiled for its own number of planes, held in registers.
            macro_rules! take_each {
                ($words:expr, $sum:expr) => {
                    for _ in 0..$words {
                        take(place, $sum);
                        place += 1;
                    }
                };
            }
            match step {
                Step::Whole { rows: 3, words } => take_each!(words, &next_run(3).sum_3()),
                Step::Whole { rows: 7, words } => take_each!(words, &next_run(7).sum_7()),
                Step::Whole { rows: 15, words } => take_each!(words, &next_run(15).sum_15()),
                Step::Whole { rows: 31, words } => take_each!(words, &next_run(31).sum_long()[..5]),
                Step::Whole { rows, words } => take_each!(words, &next_run(rows).sum_long()),
                Step::Add { rows, planes, start } => {
                    next_run(rows).add_to(&mut counters[start as usize..], planes.into());
                }
                Step::Tile { start } if start as usize >= end => break,
                Step::Tile { .. } => {}
                Step::Finish { planes, start } => {
                    let sum = &mut counters[start as usize..][..usize::from(planes)];
                    take_each!(1, sum);
                    sum.fill(fill(simd, false));
                }
            }
            steps = &steps[1..];
        }
        (self.steps, self.rows, self.place) = (steps, rows, place);
    }
}

/// Rows of a plan, and labels that have them all.
#[derive(Clone, Copy)]
struct Run<'a, S> {
    simd: S,
    labels: &'a [Row],
    rows: &'a [u32],
}

impl<S: Simd> Run<'_, S> {
    /// The labels of `N` rows, from the one at `start`.
    #[inline(always)]
    fn labels<const N: usize>(self, start: usize) -> impl Fn(usize) -> Bits<S> {
        let rows: &[u32; N] = self.rows[start..].first_chunk().expect("a padded run");
        prefetch(rows.as_ptr().wrapping_add(ROWS_AHEAD));
        #[inline(always)]
        move |i| {
            // SAFETY: a reference is valid to read. Being volatile, the reads are not merged into
            // one vector, whose lanes would be slower to take out than to load.
            let word = unsafe { std::ptr::read_volatile(&raw const rows[i]) } as usize;
            // SAFETY: runs are made only under `sum`, which has checked that `labels` reaches the plan's
            // `zero_row`, and `Plan::new` has checked that no row is above that. So `word` is the
            // first word of one of `labels`.
            unsafe { &*self.labels.as_ptr().byte_add(word * size_of::<u64>()) }.bits(self.simd)
        }
    }

    #[inline(always)]
    fn sum_3(self) -> [Bits<S>; 2] {
        sum_3(self.labels::<3>(0))
    }

    #[inline(always)]
    fn sum_7(self) -> [Bits<S>; 3] {
        sum_7(self.labels::<7>(0))
    }

    #[inline(always)]
    fn sum_15(self) -> [Bits<S>; 4] {
        sum_15(self.labels::<15>(0))
    }

    /// The sum of 15 rows and any further sixteens.
    #[inline(always)]
    fn sum_long(self) -> [Bits<S>; RUN_PLANES] {
        let mut sum = [fill(self.simd, false); RUN_PLANES];
        sum[..4].copy_from_slice(&self.sum_15());
        let (mut next, none) = (15, fill(self.simd, false));
        while next < self.rows.len() {
            let first = add_16(&mut sum, self.labels::<16>(next));
            let has_second = next + 16 < self.rows.len();
            let second =
                if has_second { add_16(&mut sum, self.labels::<16>(next + 16)) } else { none };
            add_2(&mut sum[4..], first, second);
            next += 32;
        }
        sum
    }

    /// Adds the run to a counter of `planes` planes. Any past those gain only zeros.
    #[inline(always)]
    fn add_to(self, counters: &mut [Bits<S>], planes: usize) {
        match self.rows.len() {
            3 => accumulate(&mut counters[..planes.max(2)], &self.sum_3()),
            7 => accumulate(&mut counters[..planes.max(3)], &self.sum_7()),
            15 => accumulate(&mut counters[..planes.max(4)], &self.sum_15()),
            _ => accumulate(&mut counters[..planes.max(RUN_PLANES)], &self.sum_long()),
        }
    }
}
