//! Lists every arrangement of the labels, 512 to a block.

use super::bits::{LANES, Row};
use crate::model::design::Design;

/// Overwrites each unit's row with its labels in arrangements `512 block` onwards.
/// Past the last arrangement the list starts again.
pub fn enumerate(design: &Design, block: u64, labels: &mut [Row]) {
    let mut rank = block * LANES as u64;
    // Each stratum is a wheel of an odometer, which shows the places of its smaller side.
    let mut wheels = Vec::new();
    for stratum in &design.strata {
        let size = stratum.units.len();
        let smaller_side = stratum.targets.min(size - stratum.targets);
        let background = Row([if smaller_side == stratum.targets { 0 } else { u64::MAX }; 8]);
        for &unit in &stratum.units {
            labels[unit as usize] = background;
        }
        if smaller_side > 0 {
            let subsets = choose(size, smaller_side);
            wheels.push((&stratum.units, subset_at(rank % subsets, size, smaller_side)));
            rank /= subsets;
        }
    }
    for lane in 0..LANES {
        let mut carry = true;
        for (units, places) in &mut wheels {
            for &place in &*places {
                labels[units[place] as usize].flip(lane);
            }
            carry = carry && advance(places, units.len());
        }
    }
}

fn choose(n: usize, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways, i| ways * (n as u64).saturating_sub(i) / (i + 1))
}

/// The subset of `k` places out of `n` with this rank in colexicographic order.
fn subset_at(mut rank: u64, n: usize, k: usize) -> Vec<usize> {
    let (mut places, mut place) = (vec![0; k], n);
    for i in (0..k).rev() {
        while choose(place, i + 1) > rank {
            place -= 1;
        }
        rank -= choose(place, i + 1);
        places[i] = place;
    }
    places
}

/// Steps to the next subset, and says whether that was the first one again.
fn advance(places: &mut [usize], n: usize) -> bool {
    for i in 0..places.len() {
        if places[i] + 1 < places.get(i + 1).copied().unwrap_or(n) {
            places[i] += 1;
            return false;
        }
        places[i] = i;
    }
    true
}
