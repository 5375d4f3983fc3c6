//! Threads that are started as work comes, up to a limit, and end when there is none.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

type Work = Box<dyn FnOnce() + Send>;

/// Work begins in the order in which it was given, and is done even if the pool is dropped.
pub(super) struct Pool {
    limit: usize,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    idle: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Work>,
    threads: usize,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// More work for a thread, which is counted out if there is none.
    fn next(&self) -> Option<Work> {
        let mut state = self.lock();
        let work = state.queue.pop_front();
        if work.is_none() {
            state.threads -= 1;
            self.idle.notify_all();
        }
        work
    }
}

impl Pool {
    pub fn new(limit: usize) -> Pool {
        Pool { limit, shared: Arc::default() }
    }

    pub fn add(&self, work: impl FnOnce() + Send + 'static) {
        let mut state = self.shared.lock();
        state.queue.push_back(Box::new(work));
        if state.threads < self.limit {
            let shared = self.shared.clone();
            let drain = move || std::iter::from_fn(|| shared.next()).for_each(|work| work());
            // If the system has no thread to give, the work waits for one that comes later.
            let thread =
                std::thread::Builder::new().name("sonorama worker".into()).stack_size(8 << 20);
            state.threads += usize::from(thread.spawn(drain).is_ok());
        }
    }

    /// Waits until all work is done, and says whether that came in time.
    pub fn finish(&self, patience: Duration) -> bool {
        let waited = self
            .shared
            .idle
            .wait_timeout_while(self.shared.lock(), patience, |state| state.threads > 0);
        waited.is_ok_and(|(state, _)| state.threads == 0 && state.queue.is_empty())
    }
}
