//! Carries out plans under one block of shuffles.

use fearless_simd::prelude::*;

use super::{Plan, RUN_PLANES, Step, TILES};
use crate::base::simd::{has_masks, prefetch};
use crate::sample::bits::{Bits, Half, Plane, Row, accumulate, add_2, fill, sum_3, sum_7, sum_15};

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
                Step::Whole { rows: rows @ ..=63, words } => {
                    take_each!(words, &next_run(rows).sum_long()[..6]);
                }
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
    fn labels<const N: usize>(self, start: usize) -> impl Fn(usize) -> Bits<S> + Copy {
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

    /// The labels of `N` rows in the first half of the lanes, or in the second.
    #[inline(always)]
    fn half<const N: usize>(self, start: usize, half: usize) -> impl Fn(usize) -> Half<S> + Copy {
        let labels = self.labels::<N>(start);
        #[inline(always)]
        move |i| <[_; 2]>::from(labels(i).split())[half]
    }

    #[inline(always)]
    fn sum_15(self) -> [Bits<S>; 4] {
        if has_masks(self.simd.level()) {
            return sum_15(self.labels::<15>(0));
        }
        joined(sum_15(self.half::<15>(0, 0)), sum_15(self.half::<15>(0, 1)))
    }

    /// The sum of 15 rows and any further sixteens. Only AVX-512 has the registers for all lanes
    /// at once.
    #[inline(always)]
    fn sum_long(self) -> [Bits<S>; RUN_PLANES] {
        let (rows, none) = (self.rows.len(), fill(self.simd, false));
        if has_masks(self.simd.level()) {
            return sum_long(
                rows,
                none,
                self.labels::<15>(0),
                #[inline(always)]
                |start| self.labels::<16>(start),
            );
        }
        let none = none.split().0;
        joined(
            sum_long(
                rows,
                none,
                self.half::<15>(0, 0),
                #[inline(always)]
                |start| self.half::<16>(start, 0),
            ),
            sum_long(
                rows,
                none,
                self.half::<15>(0, 1),
                #[inline(always)]
                |start| self.half::<16>(start, 1),
            ),
        )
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

/// The sum of so many `rows`: the `first` 15, and the `sixteen` from each further start.
#[inline(always)]
fn sum_long<P: Plane, Rows: Fn(usize) -> P + Copy>(
    rows: usize,
    none: P,
    first: impl Fn(usize) -> P + Copy,
    sixteen: impl Fn(usize) -> Rows,
) -> [P; RUN_PLANES] {
    let (mut sum, mut next) = ([none; RUN_PLANES], 15);
    sum[..4].copy_from_slice(&sum_15(first));
    while next < rows {
        let first = P::add_16(&mut sum, sixteen(next));
        let second = if next + 16 < rows { P::add_16(&mut sum, sixteen(next + 16)) } else { none };
        add_2(&mut sum[4..], first, second);
        next += 32;
    }
    sum
}

/// A number in all lanes, from its two halves.
#[inline(always)]
fn joined<S: Simd, const N: usize>(low: [Half<S>; N], high: [Half<S>; N]) -> [Bits<S>; N] {
    let mut whole = [fill(low[0].simd, false); N];
    for plane in 0..N {
        whole[plane] = low[plane].combine(high[plane]);
    }
    whole
}
