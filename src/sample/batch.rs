//! Shares out the words among plans, which are built side by side and carried out together.

use super::plan::Plan;
use crate::base::workers::{Interrupted, Workers};
use crate::model::problem::Problem;
use crate::model::scores::Column;

/// Words of similar frequency, which get one plan.
pub type Share = Vec<usize>;

/// The words in shares, and the shares in rounds. Each round deals the same shuffles again,
/// which bounds the memory that plans take.
pub fn rounds(problem: &Problem) -> Vec<Vec<Share>> {
    // In rows of a plan. A share reuses each label of a tile, and a round repays its dealing.
    let units = problem.design.units();
    let share_rows = (20 * units).clamp(1 << 17, 1 << 24);
    let round_rows = (160 * units).clamp(1 << 23, 1 << 27);

    let rows_per_entry = if problem.features.has_long_scores() { 8 } else { 1 };
    let mut words: Vec<_> = (0..problem.features.count())
        .map(|word| (rows_per_entry * problem.features.entries(word), word))
        .collect();
    words.sort_by_key(|&(rows, _)| rows);
    let (mut shares, mut filled) = (Vec::<Share>::new(), share_rows);
    for (rows, word) in words {
        if filled >= share_rows {
            shares.push(Vec::new());
            filled = 0;
        }
        shares.last_mut().expect("a share is open").push(word);
        filled += rows + 1;
    }
    shares.chunks(round_rows / share_rows).map(<[Share]>::to_vec).collect()
}

/// Some shares, planned.
pub struct Batch<W> {
    pub plans: Vec<Plan>,
    /// The words' numbers in the problem, in the order in which the plans give their sums.
    pub order: Vec<usize>,
    /// What `prepare` kept of each, in that order.
    pub words: Vec<W>,
}

impl<W: Send> Batch<W> {
    /// `prepare` sees each word's number and column, and may change the scores to be summed.
    pub fn new(
        problem: &Problem,
        shares: &[Share],
        workers: &Workers,
        prepare: impl Fn(usize, &mut Column) -> W + Sync,
    ) -> Result<Self, Interrupted> {
        let plan = |share: usize| {
            let share = &shares[share];
            let mut columns: Vec<_> =
                share.iter().map(|&word| problem.features.column(word)).collect();
            let mut prepared: Vec<_> = share
                .iter()
                .zip(&mut columns)
                .map(|(&word, x)| Some((word, prepare(word, x))))
                .collect();
            let plan = Plan::new(&columns, problem.design.units());
            let words: Vec<_> =
                plan.order.iter().filter_map(|&index| prepared[index].take()).collect();
            (plan, words)
        };
        let poll = |_| (workers.poll)(0.0);
        let planned =
            Workers { threads: workers.threads, poll: &poll }.map(shares.len(), 1, plan)?;
        let (plans, words): (Vec<_>, Vec<_>) = planned.into_iter().unzip();
        let (order, words) = words.into_iter().flatten().unzip();
        Ok(Self { plans, order, words })
    }
}
