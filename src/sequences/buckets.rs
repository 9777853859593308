//! A counting sort, which groups pairs by their first member without hashing them.

use crate::base::workers::{Interrupted, Workers};

const STEPS_PER_POLL: usize = 1 << 20;

/// Visits `0..steps` in order on the calling thread, and polls now and then.
pub fn each(
    steps: usize,
    workers: &Workers,
    mut visit: impl FnMut(usize),
) -> Result<(), Interrupted> {
    for start in (0..steps).step_by(STEPS_PER_POLL) {
        (workers.poll)(start as f64 / steps as f64)?;
        (start..steps.min(start + STEPS_PER_POLL)).for_each(&mut visit);
    }
    Ok(())
}

/// Items grouped by key, and in their first order within each group.
pub struct Buckets {
    ends: Vec<u32>,
    pub items: Vec<u32>,
}

impl Buckets {
    /// Sorts the (key, item) that `entry` may give for each of `0..entries`.
    pub fn sort(
        keys: usize,
        entries: usize,
        entry: impl Fn(usize) -> Option<(u32, u32)>,
        workers: &Workers,
    ) -> Result<Self, Interrupted> {
        let mut ends = vec![0; keys];
        each(entries, workers, |at| {
            if let Some((key, _)) = entry(at) {
                ends[key as usize] += 1;
            }
        })?;
        let total = ends.iter_mut().fold(0, |sum, size| sum + std::mem::replace(size, sum));
        let mut items = vec![0; total as usize];
        each(entries, workers, |at| {
            if let Some((key, item)) = entry(at) {
                items[ends[key as usize] as usize] = item;
                ends[key as usize] += 1;
            }
        })?;
        Ok(Self { ends, items })
    }

    /// Visits each key and its items.
    pub fn each(
        &self,
        workers: &Workers,
        mut visit: impl FnMut(u32, &[u32]),
    ) -> Result<(), Interrupted> {
        let mut start = 0;
        for (key, &end) in (0..).zip(&self.ends) {
            let end = end as usize;
            if start / STEPS_PER_POLL != end / STEPS_PER_POLL {
                (workers.poll)(start as f64 / self.items.len() as f64)?;
            }
            visit(key, &self.items[start..end]);
            start = end;
        }
        Ok(())
    }
}
