//! Which units are the target's, and which of them may trade places.

use crate::model::scores::Column;

/// Units that are shuffled among themselves.
#[derive(Default)]
pub struct Stratum {
    /// Its units, in rising order.
    pub units: Vec<u32>,
    /// How many of them belong to the target.
    pub targets: usize,
}

/// The observed labels and the shuffles that the null hypothesis allows.
pub struct Design<'a> {
    /// Each unit's observed label.
    pub is_target: &'a [bool],
    /// Each unit's index into `strata`.
    pub stratum_of: &'a [u32],
    /// One stratum when any unit may take any label.
    pub strata: Vec<Stratum>,
}

impl<'a> Design<'a> {
    /// Groups the units by `stratum_of`, which numbers the strata from 0 without gaps.
    pub fn new(is_target: &'a [bool], stratum_of: &'a [u32]) -> Self {
        assert_eq!(is_target.len(), stratum_of.len());
        let mut strata = Vec::new();
        strata
            .resize_with(stratum_of.iter().max().map_or(0, |&s| s as usize + 1), Stratum::default);
        for (unit, (&in_target, &stratum)) in (0..).zip(is_target.iter().zip(stratum_of)) {
            strata[stratum as usize].units.push(unit);
            strata[stratum as usize].targets += usize::from(in_target);
        }
        Self { is_target, stratum_of, strata }
    }

    /// The target's sum under the observed labels.
    pub fn observed(&self, column: &Column) -> u64 {
        column.sum_where(|unit| self.is_target[unit])
    }

    /// The number of units in the target.
    pub fn targets(&self) -> usize {
        self.strata.iter().map(|stratum| stratum.targets).sum()
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.is_target.len()
    }
}
