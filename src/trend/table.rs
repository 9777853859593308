//! All that a word's null distribution depends on: in each stratum, the margins of the table that
//! counts its units by score and by value.

use crate::exact::{Class, Law, Tails, Urn, gcd, histogram};
use crate::model::design::Design;
use crate::model::scores::Column;

/// The units' values, which are shuffled within the design's strata.
pub struct Variable<'a> {
    /// The strata. Its labels play no part.
    pub design: &'a Design<'a>,
    /// Each unit's value, less the mean of its stratum.
    pub centred: Vec<f64>,
    /// Each stratum's values from 0, then their mirror image.
    levels: Vec<[Vec<Class>; 2]>,
    /// The largest value.
    top: f64,
    /// Sums of values this close count as tied.
    slack: f64,
    ln_factorials: Vec<f64>,
}

impl<'a> Variable<'a> {
    /// The variable with these values, of which sums within `slack` are tied.
    pub fn new(design: &'a Design<'a>, values: &[u64], slack: u64) -> Self {
        let (mut centred, mut levels) = (vec![0.0; values.len()], Vec::new());
        for stratum in &design.strata {
            let own = || stratum.units.iter().map(|&unit| values[unit as usize]);
            let (least, most) = (own().min().unwrap_or(0), own().max().unwrap_or(0));
            let rising = histogram(own().map(|value| value - least));
            let mean = mean(&rising);
            for (&unit, value) in stratum.units.iter().zip(own()) {
                centred[unit as usize] = (value - least) as f64 - mean;
            }
            levels.push([rising, histogram(own().map(|value| most - value))]);
        }
        let top = values.iter().max().map_or(0.0, |&top| top as f64);
        let ln_factorials = (0..=values.len()).map(|n| libm::lgamma(n as f64 + 1.0)).collect();
        Self { design, centred, levels, top, slack: slack as f64, ln_factorials }
    }

    /// How far a word's sum is above its mean.
    pub fn excess(&self, column: &Column) -> f64 {
        column.entries().map(|(unit, score)| score as i64 as f64 * self.centred[unit]).sum()
    }

    /// Two of a word's sums count as tied when they are this close.
    pub fn tie(&self, column: &Column) -> f64 {
        let largest = column.scores.iter().max().map_or(0.0, |&score| score as f64);
        let roundings = (2 * column.units.len() + 8) as f64 * f64::EPSILON;
        (column.slack as f64 + roundings * column.total() as f64) * self.top + self.slack * largest
    }
}

/// The margins of one stratum's table. Each has at least two classes, which rise from 0.
#[derive(Clone)]
pub struct Table<'a> {
    pub stratum: u32,
    pub scores: Vec<Class>,
    pub values: &'a [Class],
}

/// The tables of the strata in which a word's sum can vary.
#[derive(Clone)]
pub struct Tables<'a> {
    pub strata: Vec<Table<'a>>,
    /// The observed sum less its mean.
    pub excess: f64,
    /// Sums this close count as tied.
    pub tie: f64,
    pub ln_factorials: &'a [f64],
}

pub fn units(classes: &[Class]) -> f64 {
    classes.iter().map(|class| class.units).sum::<i64>() as f64
}

pub fn mean(classes: &[Class]) -> f64 {
    classes.iter().map(|class| class.value as f64 * class.units as f64).sum::<f64>()
        / units(classes)
}

/// The sum of squares about the mean.
pub fn squares(classes: &[Class]) -> f64 {
    let mean = mean(classes);
    classes.iter().map(|class| class.units as f64 * (class.value as f64 - mean).powi(2)).sum()
}

fn step(classes: &[Class]) -> i64 {
    classes.iter().fold(0, |step, class| if step == 1 { 1 } else { gcd(class.value, step) })
}

impl<'a> Tables<'a> {
    pub fn of(column: &Column, variable: &'a Variable) -> Self {
        let design = variable.design;
        let mut held = vec![0];
        if design.strata.len() > 1 {
            held = column.entries().map(|(unit, _)| design.stratum_of[unit]).collect();
            held.sort_unstable();
            held.dedup();
        }
        let table = |(stratum, Urn { classes: mut scores, .. }): (u32, Urn)| {
            let (values, least) = (&variable.levels[stratum as usize][0], scores[0].value);
            for class in &mut scores {
                class.value -= least;
            }
            (scores.len() > 1 && values.len() > 1).then_some(Table { stratum, scores, values })
        };
        Self {
            strata: held.into_iter().zip(Law::of(column, design).0).filter_map(table).collect(),
            excess: variable.excess(column),
            tie: variable.tie(column),
            ln_factorials: &variable.ln_factorials,
        }
    }

    /// Becomes the tables of the negated values.
    pub fn mirror(&mut self, variable: &'a Variable) {
        self.excess = -self.excess;
        for table in &mut self.strata {
            table.values = &variable.levels[table.stratum as usize][1];
        }
    }

    /// The observed sum.
    pub fn sum(&self) -> f64 {
        let of_table = |own: &Table| units(&own.scores) * mean(&own.scores) * mean(own.values);
        self.excess + self.strata.iter().map(of_table).sum::<f64>()
    }

    /// How far the largest sum is above the mean.
    pub fn largest_excess(&self) -> f64 {
        let cells = self.strata.iter().flat_map(|own| sorted_cells(&own.scores, own.values.iter()));
        let terms = cells.map(|(score, value, units)| score as f64 * value as f64 * units as f64);
        terms.sum::<f64>() - (self.sum() - self.excess)
    }

    pub fn variance(&self) -> f64 {
        let of_table =
            |own: &Table| squares(&own.scores) * squares(own.values) / (units(own.values) - 1.0);
        self.strata.iter().map(of_table).sum()
    }

    /// Whether sums are whole numbers that floats hold exactly.
    pub fn is_whole(&self) -> bool {
        self.tie < 0.25
    }

    /// All sums differ by multiples of this.
    pub fn step(&self) -> f64 {
        self.strata.iter().fold(0, |all, own| gcd(step(&own.scores) * step(own.values), all)) as f64
    }

    /// At least the number of ways to give values to the units with a positive score.
    pub fn placements(&self) -> f64 {
        let of_table = |own: &Table| (own.values.len() as f64).powf(units(&own.scores[1..]));
        self.strata.iter().map(of_table).product()
    }

    /// The chances of the largest sum and of the smallest. Each has only one table.
    pub fn least_tails(&self) -> Tails {
        let ln_factorial = |n: i64| self.ln_factorials[n as usize];
        let mut tails = Tails { upper: 0.0, lower: 0.0 };
        for Table { scores, values, .. } in &self.strata {
            let margins = scores.iter().chain(*values).map(|class| ln_factorial(class.units));
            let ways = margins.sum::<f64>() - ln_factorial(units(values) as i64);
            let of_cell = |(.., units): (i64, i64, i64)| ln_factorial(units);
            tails.upper += ways - sorted_cells(scores, values.iter()).map(of_cell).sum::<f64>();
            tails.lower +=
                ways - sorted_cells(scores, values.iter().rev()).map(of_cell).sum::<f64>();
        }
        tails
    }

    /// The law and the sum of the scores at the higher value, if no stratum has a third value.
    pub fn law_of_scores(&self) -> Option<(Law, i64)> {
        let urn = |table: &Table| {
            let &[_, higher] = table.values else { return None };
            let scaled = |class: &Class| Class { value: class.value * higher.value, ..*class };
            Some(Urn { classes: table.scores.iter().map(scaled).collect(), drawn: higher.units })
        };
        Some((Law(self.strata.iter().map(urn).collect::<Option<_>>()?), self.sum().round() as i64))
    }

    /// The law and the sum of the values at the positive score, if there is only one such score.
    pub fn law_of_values(&self) -> Option<(Law, i64)> {
        let score = self.strata.first()?.scores[1].value;
        if self.strata.iter().any(|own| own.scores.len() > 2 || own.scores[1].value != score) {
            return None;
        }
        let urn = |own: &Table| Urn { classes: own.values.to_vec(), drawn: own.scores[1].units };
        Some((Law(self.strata.iter().map(urn).collect()), self.sum().round() as i64 / score))
    }
}

/// The (score, value, units) cells of the table in which the rows take the columns' units in order.
fn sorted_cells<'a>(
    rows: &'a [Class],
    mut columns: impl Iterator<Item = &'a Class>,
) -> impl Iterator<Item = (i64, i64, i64)> {
    let (mut rows, [mut row, mut column]) = (rows.iter(), [Class { value: 0, units: 0 }; 2]);
    std::iter::from_fn(move || {
        if row.units == 0 {
            row = *rows.next()?;
        }
        if column.units == 0 {
            column = *columns.next()?;
        }
        let units = row.units.min(column.units);
        (row.units, column.units) = (row.units - units, column.units - units);
        Some((row.value, column.value, units))
    })
}
