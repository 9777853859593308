//! Solves all words of a test, on all threads.
//!
//! Most words take well under a microsecond, and a few take a million times as long. So a first
//! pass goes through the rarer words in long tasks, and tries only the quick ways. A second gives
//! all other words every way and the whole budget, in tasks so short that Ctrl-C is soon obeyed.

use std::sync::Mutex;

use fearless_simd::Level;
use foldhash::HashMap;

use super::sparse::{Scratch, Sparse};
use super::{Alternative, Class, Law, Solution, Solver, WORDS_PER_TASK, handful, subsets};
use crate::base::workers::{Interrupted, Workers};
use crate::counts::matrix::Counts;
use crate::model::problem::{Problem, Statistic, side};
use crate::model::scores::Column;

const QUICK_WORDS_PER_TASK: usize = 256;
/// A word in more units waits for the second pass, since its scores take too long to make twice.
const MOST_QUICK_ENTRIES: usize = 400;

/// What is known of each word without a shuffle.
pub struct Outcomes {
    /// The side that it favours: 1 for the target, -1, or 0 for neither.
    pub sides: Vec<i8>,
    /// Its ln p, or NaN past the budget.
    pub ln_p: Vec<f64>,
    /// The least ln p that any labels could give it, or minus infinity if that is unknown.
    pub ln_least: Vec<f64>,
}

/// How words are to be tested.
#[derive(Clone, Copy)]
pub struct Test {
    /// The instruction set.
    pub level: Level,
    /// The direction of the test.
    pub alternative: Alternative,
    /// The work that each tail may take. With none, only the sides are found.
    pub budget: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Quick,
    Thorough,
}

/// What one thread keeps from word to word.
#[derive(Default)]
struct Desk {
    column: Column,
    /// That of the current word.
    law: Law,
    scratch: Scratch,
    /// By the units with a score of 1, 2 and 3, and the sum. Most words have no higher score.
    /// A tuple hashes faster than an array.
    solved: HashMap<((i64, i64, i64), i64), Solution>,
}

/// The ways to a word's solution.
struct Ways {
    solver: Solver,
    /// None if there are strata.
    sparse: Option<Sparse>,
}

impl Test {
    /// Tests the words of a problem.
    pub fn of_problem(self, problem: &Problem, workers: &Workers) -> Result<Outcomes, Interrupted> {
        let (design, features) = (&problem.design, problem.features);
        let sparse =
            || Sparse::new(self.level, design.units(), design.targets(), features.is_graded());
        let ways = Ways {
            solver: Solver::of(problem, self.level, self.budget),
            sparse: (design.strata.len() == 1).then(sparse),
        };
        let is_wanted = self.budget > 0.0 && matches!(problem.statistic, Statistic::Sum);
        let may_be_quick = !is_wanted || ways.sparse.is_some();
        let expectation = problem.expectation();
        self.sweep(features.count(), workers, |desk, word, pass| {
            if pass == Pass::Quick
                && !(may_be_quick && features.entries(word) <= MOST_QUICK_ENTRIES)
            {
                return None;
            }
            features.fill(word, &mut desk.column);
            let sum = design.observed(&desk.column);
            let side = expectation.side(&desk.column, sum);
            if !is_wanted {
                return Some((side, Solution::default()));
            }
            desk.law.fill(&desk.column, design);
            let slack = desk.column.slack as i64;
            Some((side, ways.solve(desk, sum as i64, slack, pass)?))
        })
    }

    /// Tests words of which only the target's `sums` are known, and how many pages have each count.
    /// The target and the reference have so many `pages`.
    pub fn of_histograms(
        self,
        histograms: Counts,
        sums: &[i64],
        pages: [usize; 2],
        workers: &Workers,
    ) -> Result<Outcomes, Interrupted> {
        let (units, drawn) = (pages[0] + pages[1], pages[0]);
        let ways = Ways {
            solver: Solver::new(self.level, self.budget),
            sparse: Some(Sparse::new(self.level, units, drawn, false)),
        };
        self.sweep(sums.len(), workers, |desk, word, pass| {
            let classes = histograms.of(word).filter(|&(_, pages)| pages > 0);
            let classes =
                classes.map(|(count, pages)| Class { value: count.into(), units: pages.into() });
            desk.law.fill_one_urn(units, drawn, |positive| positive.extend(classes));
            let side = side(sums[word] as u64, desk.law.mean(), 0, 2);
            Some((side, ways.solve(desk, sums[word], 0, pass)?))
        })
    }

    /// Runs both passes. `solve` gives a word's side and solution, which it may leave to the second.
    fn sweep(
        self,
        words: usize,
        workers: &Workers,
        solve: impl Fn(&mut Desk, usize, Pass) -> Option<(i8, Solution)> + Sync,
    ) -> Result<Outcomes, Interrupted> {
        let outcome = |desk: &mut Desk, word, pass| {
            let (side, Solution { tails, ends }) = solve(desk, word, pass)?;
            let ln_p = tails.map_or(f64::NAN, |tails| tails.ln_p(self.alternative));
            Some((side, ln_p, ends.map_or(f64::NEG_INFINITY, |ends| ends.ln_p(self.alternative))))
        };
        let (mut sides, mut ln_p, mut ln_least) =
            (vec![0; words], vec![0.0; words], vec![0.0; words]);

        let tasks = (sides.chunks_mut(QUICK_WORDS_PER_TASK))
            .zip(ln_p.chunks_mut(QUICK_WORDS_PER_TASK))
            .zip(ln_least.chunks_mut(QUICK_WORDS_PER_TASK));
        let (count, tasks) = (tasks.len(), Mutex::new(tasks.enumerate()));
        let poll = |done| (workers.poll)(done / 2.0);
        let first = Workers { poll: &poll, ..*workers };
        let threads = first.fold(count, <(Desk, Vec<_>)>::default, |(desk, left), _| {
            let task = tasks.lock().expect("no thread panics with the lock").next();
            let (task, ((sides, ln_p), ln_least)) = task.expect("a chunk for each task");
            for (at, word) in (task * QUICK_WORDS_PER_TASK..).take(sides.len()).enumerate() {
                match outcome(desk, word, Pass::Quick) {
                    Some(found) => (sides[at], ln_p[at], ln_least[at]) = found,
                    None => left.push(word),
                }
            }
        })?;

        let left: Vec<usize> = threads.into_iter().flat_map(|(_, left)| left).collect();
        let tasks: Vec<_> = left.chunks(WORDS_PER_TASK).collect();
        let poll = |done: f64| (workers.poll)(done.midpoint(1.0));
        let second = Workers { poll: &poll, ..*workers };
        let threads =
            second.fold(tasks.len(), <(Desk, Vec<_>)>::default, |(desk, done), task| {
                done.extend(
                    tasks[task].iter().map(|&word| (word, outcome(desk, word, Pass::Thorough))),
                );
            })?;
        for (word, found) in threads.into_iter().flat_map(|(_, done)| done) {
            (sides[word], ln_p[word], ln_least[word]) = found.expect("the second pass leaves none");
        }
        Ok(Outcomes { sides, ln_p, ln_least })
    }
}

impl Ways {
    /// Solves the desk's law at `sum`, with which sums within `slack` tie.
    fn solve(&self, desk: &mut Desk, sum: i64, slack: i64, pass: Pass) -> Option<Solution> {
        let Desk { law, scratch, solved, .. } = desk;
        let Some(sparse) = &self.sparse else { return Some(self.thorough(law, sum, slack)) };
        let key = low_scores(law).filter(|_| slack == 0).map(|units| (units, sum));
        if let Some(&solution) = key.and_then(|key| solved.get(&key)) {
            return Some(solution);
        }
        let solution = match sparse.tails(law, sum, slack, scratch) {
            None if pass == Pass::Quick && law.classes() > 2 => return None,
            None => self.thorough(law, sum, slack),
            tails => Solution { tails, ends: Some(sparse.ends(law)) },
        };
        solved.extend(key.map(|key| (key, solution)));
        Some(solution)
    }

    fn thorough(&self, law: &Law, sum: i64, slack: i64) -> Solution {
        if slack == 0 {
            return self.solver.solve(law.clone(), sum);
        }
        let tails = subsets::tails(law, sum, slack).or_else(|| handful::tails(law, sum, slack));
        Solution { tails, ends: Some(law.ends()) }
    }
}

/// The units of a single urn with a score of 1, 2 and 3, if none has more.
fn low_scores(law: &Law) -> Option<(i64, i64, i64)> {
    let mut units = [0; 4];
    for class in law.0[0].classes.iter().rev() {
        *units.get_mut(class.value as usize)? = class.units;
    }
    Some((units[1], units[2], units[3]))
}
