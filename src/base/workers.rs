//! Spreads numbered tasks over threads while the calling thread reports progress.

use std::cmp::Ordering;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::slice::ParallelSliceMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The caller asked for the work to stop.
#[derive(Debug, PartialEq, Eq)]
pub struct Interrupted;

/// How one call may use the machine.
pub struct Workers<'a> {
    /// The most threads to use, the calling one included.
    pub threads: usize,
    /// Given the share of the work that is done, on the calling thread only.
    pub poll: &'a dyn Fn(f64) -> Result<(), Interrupted>,
}

impl Workers<'_> {
    /// Workers that nobody watches.
    pub fn unwatched(threads: usize) -> Workers<'static> {
        Workers { threads, poll: &|_| Ok(()) }
    }

    /// Runs `step` once for each task in `0..tasks` and returns every thread's state.
    /// An interruption waits for the running tasks, so each should be short.
    pub fn fold<S: Send>(
        &self,
        tasks: usize,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S, usize) + Sync,
    ) -> Result<Vec<S>, Interrupted> {
        self.crew(tasks).fold(tasks, self.poll, start, step)
    }

    /// Threads for a series of steps, none of which has more than so many tasks.
    pub fn crew(&self, tasks: usize) -> Crew {
        // The pool is the call's own because rayon's global one hangs in a forked child.
        // If the system has no threads to give, the calling thread does everything.
        let helpers = self.threads.min(tasks).saturating_sub(1);
        let pool = (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build());
        Crew { helpers: pool.and_then(Result::ok) }
    }

    /// `f` of each number in `0..items`, in order. A task is `batch` neighbouring items.
    pub fn map<T: Send>(
        &self,
        items: usize,
        batch: usize,
        f: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, Interrupted> {
        let states = self.fold(items.div_ceil(batch), Vec::new, |done, task| {
            let range = task * batch..items.min((task + 1) * batch);
            done.push((task, range.map(&f).collect::<Vec<T>>()));
        })?;
        let mut batches: Vec<_> = states.into_iter().flatten().collect();
        batches.sort_unstable_by_key(|&(task, _)| task);
        let mut all = Vec::with_capacity(items);
        all.extend(batches.into_iter().flat_map(|(_, results)| results));
        Ok(all)
    }

    /// Gives `f` each of `items` with its number, such as the parts of an array to fill.
    pub fn each<T: Send>(
        &self,
        items: impl Iterator<Item = T>,
        f: impl Fn(usize, T) + Sync,
    ) -> Result<(), Interrupted> {
        let items: Vec<_> = items.enumerate().collect();
        self.crew(items.len()).each_polled(items, self.poll, |(n, item)| f(n, item)).map(drop)
    }

    /// Sorts by an order in which only identical items are equal. It cannot be interrupted.
    pub fn sort<T: Send>(&self, items: &mut [T], order: impl Fn(&T, &T) -> Ordering + Sync) {
        const ITEMS_PER_THREAD: usize = if cfg!(test) { 100 } else { 1 << 14 };
        let threads = self.threads.min(items.len() / ITEMS_PER_THREAD);
        match (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()) {
            Some(Ok(pool)) => pool.install(|| items.par_sort_unstable_by(&order)),
            _ => items.sort_unstable_by(order),
        }
    }
}

/// The calling thread with its helpers. By default it has none.
#[derive(Default)]
pub struct Crew {
    helpers: Option<ThreadPool>,
}

impl Crew {
    /// The threads, the calling one included.
    pub fn size(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// `f` of each item, in order, for work that is too short to need interrupting.
    pub fn each<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        f: impl Fn(I) -> T + Sync,
    ) -> Vec<T> {
        self.each_polled(items, &|_| Ok(()), f).expect("nobody watches")
    }

    /// `f` of each item, in order.
    pub fn each_polled<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        poll: &dyn Fn(f64) -> Result<(), Interrupted>,
        f: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>, Interrupted> {
        let cells: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
        let step = |task: usize| {
            let (item, result) = &mut *cells[task].lock().expect("a cell has one task");
            *result = item.take().map(&f);
        };
        let step: &(dyn Fn(usize) + Sync) = &step;
        self.fold(cells.len(), poll, || (), |(), task| step(task))?;
        Ok(cells.into_iter().filter_map(|cell| cell.into_inner().ok()?.1).collect())
    }

    fn fold<S: Send>(
        &self,
        tasks: usize,
        poll: &dyn Fn(f64) -> Result<(), Interrupted>,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S, usize) + Sync,
    ) -> Result<Vec<S>, Interrupted> {
        let next = AtomicUsize::new(0);
        let states = Mutex::new(Vec::new());
        let work = |poll: &dyn Fn(f64) -> Result<(), Interrupted>| {
            let (mut state, mut polled) = (start(), Instant::now());
            while let task = next.fetch_add(1, Relaxed)
                && task < tasks
            {
                step(&mut state, task);
                if polled.elapsed() >= POLL_INTERVAL {
                    polled = Instant::now();
                    poll(task as f64 / tasks as f64).inspect_err(|_| next.store(tasks, Relaxed))?;
                }
            }
            states.lock().expect("no thread panics with the lock").push(state);
            Ok(())
        };
        match &self.helpers {
            Some(helpers) if tasks > 1 => helpers.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| _ = work(&|_| Ok(())));
                work(poll)
            }),
            _ => work(poll),
        }?;
        Ok(states.into_inner().expect("no thread panics with the lock"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn map_keeps_order_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let squares = Workers::unwatched(threads).map(1000, 7, |i| i * i).unwrap();
            assert!(squares.into_iter().eq((0..1000).map(|i| i * i)));
        }
    }

    #[test]
    fn an_interruption_stops_every_thread() {
        let workers = Workers { threads: 3, poll: &|_| Err(Interrupted) };
        let endless = workers.fold(usize::MAX / 2, || (), |(), _| {});
        assert_eq!(endless, Err(Interrupted));
    }
}
