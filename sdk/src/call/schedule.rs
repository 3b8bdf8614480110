//! The one scheduler: it overlaps jobs, and gives their results in the order of the jobs.
//!
//! `batch`, `--each`, piped commands and the look-ahead for pages all run on it. Jobs share the
//! task that polls it, so there is no thread and no channel for each.

use std::collections::VecDeque;
use std::task::Poll;

use futures_util::stream::{self, FuturesUnordered};
use futures_util::{FutureExt, Stream, StreamExt};

/// How many reads overlap unless the caller says. A browser opens about as many connections.
pub(crate) const USUAL_CONCURRENCY: usize = 8;

/// Behind a slow job, this many times the concurrency may be started, and then no more.
const BACKLOG: usize = 4;

pub(crate) struct Job<F> {
    pub(crate) is_write: bool,
    pub(crate) work: F,
}

/// Runs `jobs`, up to `concurrency` at a time. Without that, reads overlap, and a write waits for
/// all before it and holds up all after it.
///
/// A job is taken from `jobs` only when there is room for it. As soon as a result `is_fatal`, no
/// further job starts, and those that are running are seen through.
pub(crate) fn schedule<T, F: Future<Output = T>>(
    jobs: impl Stream<Item = Job<F>> + Unpin,
    concurrency: Option<usize>,
    is_fatal: fn(&T) -> bool,
) -> impl Stream<Item = T> + Unpin {
    let most_running = concurrency.unwrap_or(USUAL_CONCURRENCY);
    let mut jobs = Some(jobs);
    let mut next_job: Option<Job<F>> = None;
    let mut running = FuturesUnordered::new();
    let mut last_runs_alone = false;
    // A place for each job that has started, from the first whose result has not been given.
    let mut results = VecDeque::<Option<T>>::new();
    let mut given = 0_usize;

    stream::poll_fn(move |task| {
        loop {
            while let Poll::Ready(Some((number, result))) = running.poll_next_unpin(task) {
                if is_fatal(&result) {
                    jobs = None;
                    next_job = None;
                }
                results[number - given] = Some(result);
            }
            if let Some(result) = results.front_mut().and_then(Option::take) {
                results.pop_front();
                given += 1;
                return Poll::Ready(Some(result));
            }

            let has_room = running.len() < most_running && results.len() < most_running * BACKLOG;
            if has_room
                && next_job.is_none()
                && let Some(Poll::Ready(job)) = jobs.as_mut().map(|it| it.poll_next_unpin(task))
            {
                next_job = job;
                if next_job.is_none() {
                    jobs = None;
                }
            }
            let runs_alone =
                concurrency.is_none() && next_job.as_ref().is_some_and(|it| it.is_write);
            let may_start = running.is_empty() || !(runs_alone || last_runs_alone);
            let Some(job) = next_job.take_if(|_| may_start) else {
                let has_ended = jobs.is_none() && results.is_empty();
                return if has_ended { Poll::Ready(None) } else { Poll::Pending };
            };
            last_runs_alone = runs_alone;
            let number = given + results.len();
            results.push_back(None);
            running.push(job.work.map(move |result| (number, result)));
        }
    })
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::future::poll_fn;

    use super::*;

    /// Jobs that end when a test says so. A result is fatal if it is 99.
    #[derive(Default)]
    struct Jobs {
        started: RefCell<Vec<usize>>,
        released: RefCell<Vec<usize>>,
        wakers: RefCell<Vec<std::task::Waker>>,
    }

    impl Jobs {
        fn run(
            &self,
            jobs: impl Iterator<Item = (usize, bool)>,
            concurrency: Option<usize>,
        ) -> impl Stream<Item = usize> + Unpin {
            let job = move |(id, is_write)| {
                let work = async move {
                    self.started.borrow_mut().push(id);
                    let released = poll_fn(|task| {
                        self.wakers.borrow_mut().push(task.waker().clone());
                        let is_released = self.released.borrow().contains(&id);
                        if is_released { Poll::Ready(id) } else { Poll::Pending }
                    });
                    released.await
                };
                Job { is_write, work }
            };
            schedule(stream::iter(jobs.map(job)), concurrency, |id| *id == 99)
        }

        /// The results that are ready once the jobs `ids` may end.
        fn release(
            &self,
            ids: impl IntoIterator<Item = usize>,
            results: &mut (impl Stream<Item = usize> + Unpin),
        ) -> Vec<usize> {
            self.released.borrow_mut().extend(ids);
            self.wakers.take().into_iter().for_each(std::task::Waker::wake);
            std::iter::from_fn(|| results.next().now_or_never().flatten()).collect()
        }
    }

    #[test]
    fn a_slow_job_holds_back_results_and_then_further_jobs() {
        let jobs = Jobs::default();
        let mut results = jobs.run((0..50).map(|id| (id, false)), Some(2));
        assert!(jobs.release([], &mut results).is_empty());
        assert_eq!(*jobs.started.borrow(), [0, 1]);
        assert!(jobs.release(1..50, &mut results).is_empty());
        assert_eq!(jobs.started.borrow().len(), 2 * BACKLOG);
        assert_eq!(jobs.release([0], &mut results), Vec::from_iter(0..50));
    }

    #[test]
    fn a_write_runs_alone_unless_concurrency_is_asked_for() {
        let mixed = || (0..5).map(|id| (id, id == 2));
        let jobs = Jobs::default();
        let mut results = jobs.run(mixed(), None);
        for (ended, started) in [(1, 2), (0, 3), (2, 5)] {
            jobs.release([ended], &mut results);
            assert_eq!(jobs.started.borrow().len(), started);
        }

        let jobs = Jobs::default();
        jobs.release([], &mut jobs.run(mixed(), Some(8)));
        assert_eq!(jobs.started.borrow().len(), 5);
    }

    #[test]
    fn after_a_fatal_result_only_the_running_jobs_finish() {
        let jobs = Jobs::default();
        let mut results = jobs.run([0, 99, 2, 3].into_iter().map(|id| (id, true)), Some(3));
        jobs.release([], &mut results);
        assert!(jobs.release([99], &mut results).is_empty());
        assert_eq!(jobs.release([0, 2, 3], &mut results), [0, 99, 2]);
        assert_eq!(results.next().now_or_never(), Some(None));
    }
}
