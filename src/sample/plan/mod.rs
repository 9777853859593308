//! Turns columns into a list of steps, which then sums them under any block of shuffles.
//!
//! The plain algorithm adds `score * label[unit]` over a word's entries. For speed:
//!
//! 1. Scores are split into binary planes, so that a step only adds rows of labels.
//! 2. A step adds a run of at most 255 rows in registers, padded with a row of zeros to one of a
//!    few lengths. A rare word is a single run that never touches memory.
//! 3. Words of the same shape are neighbours, so that the processor predicts their branches.
//! 4. Frequent words advance together through tiles of units whose labels fit a cache, and
//!    plans take turns, so that a block's labels come from main memory only once.
//!
//! Padding a word's planes to one length, to add them up in registers, gained at most 15% on rates
//! and lost 5% on ranks.

mod run;

pub use self::run::sum;
use super::bits::Row;
use super::bits::bit_length;
use crate::model::scores::Column;

/// Plans address a row by its first word, which saves the processor a shift for each.
const ROW_WORDS: u32 = (size_of::<Row>() / size_of::<u64>()) as u32;
const LONGEST_RUN: usize = 255;
/// The planes that a run's sum may have, and so may touch past the end of its counter.
const RUN_PLANES: usize = 8;
/// A plane with so few rows is cheaper added twice to the plane below than as a run of its own.
const SPARSE_PLANE: usize = 7;
/// Tile sizes for the three levels of cache, each with the rows that make a run worth its cost.
const TILES: [(usize, usize); 3] = [(512, 96), (8192, 16), (131_072, 16)];

#[derive(Clone, Copy)]
enum Step {
    /// Each of the next runs is a whole word.
    Whole { rows: u8, words: u32 },
    /// Adds the next run to `planes` planes of the counters, from `start`.
    Add { rows: u8, planes: u8, start: u32 },
    /// The next steps work on a tile that starts at this unit.
    Tile { start: u32 },
    /// These planes of the counters hold a finished word.
    Finish { planes: u8, start: u32 },
}

/// The steps that sum some words.
pub struct Plan {
    /// The index of each column, in the order in which their sums appear.
    pub order: Vec<usize>,
    steps: Vec<Step>,
    /// The runs' rows, end to end, each times `ROW_WORDS`. None is above `zero_row`.
    rows: Vec<u32>,
    zero_row: u32,
    counter_planes: usize,
}

/// A word whose sum builds up in the counters.
struct Counted {
    index: usize,
    planes: Vec<Vec<u32>>,
    total: u64,
}

impl Plan {
    /// Plans `columns`, best of similar frequency, over `units` units.
    pub fn new(columns: &[Column], units: usize) -> Self {
        assert!(units < (u32::MAX / ROW_WORDS) as usize, "too many units");
        let mut plan = Self {
            order: Vec::new(),
            steps: Vec::new(),
            rows: Vec::with_capacity(columns.iter().map(rows_needed).sum()),
            zero_row: units as u32,
            counter_planes: 0,
        };
        let (mut whole, mut counted) = (Vec::new(), Vec::new());
        for (index, column) in columns.iter().enumerate() {
            assert!(
                column.units.iter().fold(0, |last, &unit| unit.max(last)) < plan.zero_row,
                "a unit has no label"
            );
            let (total, entries) = (column.total(), column.units.len() as u64);
            if total <= (LONGEST_RUN as u64).min(entries + entries / 4 + 16) {
                whole.push((total, index));
            } else {
                counted.push(Counted { index, planes: split_into_planes(column), total });
            }
        }
        whole.sort_unstable();
        for (total, index) in whole {
            for (unit, score) in columns[index].entries() {
                (0..score).for_each(|_| plan.rows.push(unit as u32));
            }
            let rows = plan.pad(total as usize);
            match plan.steps.last_mut() {
                Some(Step::Whole { rows: same, words }) if *same == rows => *words += 1,
                _ => plan.steps.push(Step::Whole { rows, words: 1 }),
            }
            plan.order.push(index);
        }

        let entries: usize = counted.iter().map(|word| columns[word.index].units.len()).sum();
        let pays = |&(tile, run): &(usize, usize)| {
            2 * tile < units && entries * tile >= run * units * counted.len()
        };
        match TILES.into_iter().find(pays) {
            Some((tile, _)) => plan.count_together(&counted, tile),
            None => counted.chunks(1).for_each(|word| plan.count_together(word, units)),
        }
        plan.rows.iter_mut().for_each(|row| *row *= ROW_WORDS);
        plan
    }

    /// Pads the last `rows` rows to the length of a run, and returns that length.
    fn pad(&mut self, rows: usize) -> u8 {
        let padded = padded_length(rows);
        self.rows.extend(std::iter::repeat_n(self.zero_row, padded - rows));
        padded as u8
    }

    /// Gives each word a counter, and adds to all of them one tile of units at a time.
    fn count_together(&mut self, words: &[Counted], tile: usize) {
        // Each plane's (word, bit, rows still to add), and each word's (start, largest sum so far).
        let (mut pending, mut counters, mut planes) = (Vec::new(), Vec::new(), 0);
        for (at, word) in words.iter().enumerate() {
            pending.extend(word.planes.iter().enumerate().map(|(bit, rows)| (at, bit, &rows[..])));
            counters.push((planes, 0));
            planes += bit_length(word.total);
        }
        self.counter_planes = self.counter_planes.max(planes + RUN_PLANES);

        let (units, mut runs) = (self.zero_row as usize, Vec::new());
        for tile_end in (tile..units + tile).step_by(tile) {
            if tile_end > tile {
                self.steps.push(Step::Tile { start: (tile_end - tile) as u32 });
            }
            for (at, bit, rows) in &mut pending {
                let is_last = tile_end >= units;
                let mut ready = rows.iter().take_while(|&&unit| (unit as usize) < tile_end).count();
                // Rows that would need padding wait for the next tile.
                while ready >= if is_last { 1 } else { 15 } {
                    let length = if is_last { ready } else { (ready - 15) | 15 };
                    let run = rows.split_off(..length.min(LONGEST_RUN)).expect("ready rows");
                    runs.push((*at, *bit, run));
                    ready -= run.len();
                }
            }
            if words.len() > 1 {
                runs.sort_by_key(|(_, bit, run)| (padded_length(run.len()), *bit));
            }
            for (at, bit, run) in runs.drain(..) {
                let (start, largest) = &mut counters[at];
                *largest += (run.len() as u64) << bit;
                self.rows.extend(run);
                let (rows, planes) = (self.pad(run.len()), (bit_length(*largest) - bit) as u8);
                self.steps.push(Step::Add { rows, planes, start: (*start + bit) as u32 });
            }
        }
        for (word, (start, _)) in words.iter().zip(counters) {
            let planes = bit_length(word.total) as u8;
            self.steps.push(Step::Finish { planes, start: start as u32 });
            self.order.push(word.index);
        }
    }
}

fn padded_length(rows: usize) -> usize {
    match rows {
        ..=3 => 3,
        4..=7 => 7,
        _ => rows | 15,
    }
}

/// A little more than the rows that a column's runs usually take.
fn rows_needed(column: &Column) -> usize {
    let bits = column.scores.iter().map(|score| score.count_ones() as usize).sum::<usize>();
    bits + bits / 8 + 16
}

/// For each bit of the scores, the rows to add at that bit's weight, in rising order.
fn split_into_planes(column: &Column) -> Vec<Vec<u32>> {
    let bits = bit_length(column.scores.iter().fold(0, |all, score| all | score));
    let mut planes: Vec<Vec<u32>> = (0..bits)
        .map(|bit| {
            // Writing every unit and advancing past the wanted ones avoids a random branch.
            let wanted = column.scores.iter().map(|score| (score >> bit & 1) as usize);
            let (mut rows, mut length) = (vec![0; wanted.clone().sum::<usize>() + 1], 0);
            for (&unit, is_wanted) in column.units.iter().zip(wanted) {
                rows[length] = unit;
                length += is_wanted;
            }
            rows.truncate(length);
            rows
        })
        .collect();
    for bit in (1..bits).rev() {
        if planes[bit].len() <= SPARSE_PLANE {
            for unit in std::mem::take(&mut planes[bit]) {
                let at = planes[bit - 1].partition_point(|&other| other < unit);
                planes[bit - 1].splice(at..at, [unit; 2]);
            }
        }
    }
    planes
}
