//! Ranks 2 × 2 tables by G², and gives each Fisher's exact p.

use fearless_simd::Level;
use foldhash::{HashMap, HashMapExt};

use super::buckets::{self, Buckets};
use crate::base::workers::{Interrupted, Workers};
use crate::exact::{Alternative, Class, Law, Solver, Urn};
use crate::model::g2;

const TABLES_PER_TASK: usize = 4096;

/// Rows from the most attracted to the most repelled. Ties keep their order.
pub struct Ranked {
    /// The row at each rank.
    pub order: Vec<u32>,
    /// By rank: G², negative for a count below its expectation.
    pub g2: Vec<f64>,
    /// By rank: the logarithm of the chance of at least this count, given the margins.
    pub ln_p: Vec<f64>,
}

/// Ranks the rows of a count and its two margins, out of `total`.
pub fn rank(
    [counts, firsts, seconds]: [&[u32]; 3],
    total: u32,
    workers: &Workers,
) -> Result<Ranked, Interrupted> {
    // Rare words make many rows alike, and a table scores as its transpose does.
    let (mut numbers, mut tables) = (HashMap::with_capacity(counts.len() / 4), Vec::new());
    let mut table_of = Vec::with_capacity(counts.len());
    buckets::each(counts.len(), workers, |row| {
        let table = (counts[row], firsts[row].min(seconds[row]), firsts[row].max(seconds[row]));
        table_of.push(*numbers.entry(table).or_insert_with(|| {
            tables.push(table);
            tables.len() as u32 - 1
        }));
    })?;
    drop(numbers);

    let solver = Solver::new(Level::new(), f64::INFINITY);
    let mut scores = workers.map(tables.len(), TABLES_PER_TASK, |table| {
        let (count, less, more) = tables[table];
        let [a, m, b, n] = [count, less, more - count, total - less].map(f64::from);
        let marked = vec![Class { value: 1, units: more.into() }];
        let law = Law(vec![Urn::with_zeros(marked, total as usize, less as usize)]);
        let tails = solver.tails(&law, count.into()).expect("the budget has no end");
        (g2::signed(a, m, b, n), tails.ln_p(Alternative::Greater), table as u32)
    })?;
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));

    let (mut place_of, mut level_of) = (vec![0; tables.len()], vec![0; tables.len()]);
    let mut place = 0;
    for (level, tied) in (0..).zip(scores.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq())) {
        for &(_, _, table) in tied {
            (place_of[table as usize], level_of[table as usize]) = (place, level);
            place += 1;
        }
    }
    let level = |row: usize| Some((level_of[table_of[row] as usize], row as u32));
    let order = Buckets::sort(tables.len(), counts.len(), level, workers)?.items;
    let score = |&row: &u32| scores[place_of[table_of[row as usize] as usize]];
    let (g2, ln_p) = order.iter().map(score).map(|(g2, ln_p, _)| (g2, ln_p)).unzip();
    Ok(Ranked { order, g2, ln_p })
}
