//! For statistics that also depend on the target's size, which changes with each shuffle.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Block;
use super::bits::{Bits, LANES, Row, count_lanes, each_lane, exceeds, lanes_equal, values};
use super::plan::{self, Plan};
use crate::base::search::last_between;
use crate::model::design::Design;
use crate::model::scores::Column;

/// The units' sizes, in documents or in tokens.
pub struct Sizes {
    pub total: u64,
    /// The target's size under the observed labels.
    pub observed: u64,
    plan: [Plan; 1],
}

/// The target's size in each lane of a block.
pub struct LaneSizes {
    planes: Vec<Row>,
    pub values: [u64; LANES],
}

/// With a given sum, the largest target sizes at which a statistic reaches and passes the observed one.
pub struct Stair {
    pub reaches: u64,
    pub passes: u64,
}

impl Stair {
    /// `order` sets the statistic at a size against the observed one, and falls with the size.
    pub fn among(sizes: RangeInclusive<u64>, order: impl Fn(u64) -> Ordering) -> Self {
        let last_where = |holds: fn(Ordering) -> bool| {
            let (before, after) = (*sizes.start() as i64 - 1, *sizes.end() as i64 + 1);
            let last = last_between(before, after, |size| holds(order(size as u64)));
            if last == before { 0 } else { last as u64 }
        };
        let reaches = last_where(Ordering::is_ge);
        let is_tied = reaches > 0 && order(reaches).is_eq();
        let passes = if is_tied { last_where(Ordering::is_gt) } else { reaches };
        debug_assert!(passes <= reaches, "the statistic falls with the size");
        Self { reaches, passes }
    }
}

impl LaneSizes {
    /// The lanes whose size is at most `bound`, which is below the total.
    #[inline(always)]
    pub fn at_most<S: Simd>(&self, simd: S, bound: u64) -> Bits<S> {
        let planes = self.planes.iter().map(
            #[inline(always)]
            |plane| plane.bits(simd),
        );
        !exceeds(simd, planes, bound, false)
    }
}

impl Sizes {
    pub fn new(design: &Design, column: Column) -> Self {
        Self {
            total: column.total(),
            observed: design.observed(&column),
            plan: [Plan::new(&[column], design.units())],
        }
    }

    pub fn in_lanes(&self, level: Level, block: &Block) -> LaneSizes {
        let mut sizes = LaneSizes { planes: Vec::new(), values: [0; LANES] };
        dispatch!(level, simd => plan::sum(simd, &self.plan, &block.labels, #[inline(always)] |_, sum| {
            sizes.planes = sum.iter().map(|plane| Row(plane.to_array())).collect();
            for (half, planes) in sum.chunks(32).enumerate() {
                for (size, part) in sizes.values.iter_mut().zip(values(simd, planes)) {
                    *size |= u64::from(part) << (32 * half);
                }
            }
        }));
        sizes
    }
}

/// Counts the live lanes above and below the observed statistic. `screen` tells whether a lane is
/// surely above and whether it is surely below, in code that vectorizes; `settle` decides the rest.
#[inline(always)]
pub fn screen_lanes<S: Simd>(
    simd: S,
    block: &Block,
    screen: impl Fn(usize) -> (bool, bool),
    settle: impl Fn(usize) -> Ordering,
) -> [u64; 2] {
    let mut verdicts = [0; LANES];
    for (lane, verdict) in verdicts.iter_mut().enumerate() {
        let (above, below) = screen(lane);
        debug_assert!(
            above == below || !block.live.has(lane) || settle(lane) == above.cmp(&below),
            "the screen's bound on its error does not hold"
        );
        *verdict = u8::from(above) | u8::from(below) << 1;
    }
    let live = block.live.bits(simd);
    let (above, below) = (lanes_equal(simd, &verdicts, 1), lanes_equal(simd, &verdicts, 2));
    let mut counts = count_lanes(live & above, live & below);
    each_lane(live & !(above | below), |lane| {
        let order = settle(lane);
        counts = [counts[0] + u64::from(order.is_gt()), counts[1] + u64::from(order.is_lt())];
    });
    counts
}

/// Orders two statistics, as equal if they are within `tolerance`.
pub fn order_within(tolerance: f64, statistic: f64, observed: f64) -> Ordering {
    if (statistic - observed).abs() <= tolerance {
        Ordering::Equal
    } else {
        statistic.total_cmp(&observed)
    }
}
