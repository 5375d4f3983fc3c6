//! The work of one task, as a driver gets it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sonorama_dsl::tree::{Effect, Outcome};
use sonorama_dsl::{Path, TaskError, Time};

/// Work for any thread. [`run`](Self::run) it, and then give it to
/// [`Engine::finish`](crate::Engine::finish).
pub struct Job {
    /// What it may touch.
    pub effect: Effect,
    /// When its task arrived.
    pub arrived: Time,
    pub(crate) path: Path,
    wanted: AtomicBool,
    state: Mutex<State>,
}

enum State {
    Waiting(Arc<dyn Fn() -> Outcome + Send + Sync>),
    Done(Outcome),
    Taken,
}

impl Job {
    pub(crate) fn new(task: &sonorama_dsl::kinds::Task, path: Path, arrived: Time) -> Arc<Job> {
        let (wanted, state) =
            (AtomicBool::new(true), Mutex::new(State::Waiting(task.work.clone())));
        Arc::new(Job { effect: task.effect, arrived, path, wanted, state })
    }

    /// Does the work, unless it is done or is a computation that nobody waits for.
    pub fn run(&self) {
        if self.effect != Effect::Pure || self.is_wanted() {
            drop(self.done());
        }
    }

    /// Whether its task is still waiting for it.
    pub(crate) fn is_wanted(&self) -> bool {
        self.wanted.load(Relaxed)
    }

    pub(crate) fn abandon(&self) {
        self.wanted.store(false, Relaxed);
    }

    /// Sees to it that the work is never done.
    pub(crate) fn forbid(&self) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) =
            State::Done(Err(TaskError::Interrupted));
    }

    /// Its outcome. If another thread has begun the work, this waits, and if none has, it does it.
    pub(crate) fn take(&self) -> Outcome {
        match std::mem::replace(&mut *self.done(), State::Taken) {
            State::Done(outcome) => outcome,
            _ => Err(TaskError::Interrupted),
        }
    }

    fn done(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let State::Waiting(work) = &*state {
            let outcome = catch_unwind(AssertUnwindSafe(&**work));
            *state = State::Done(
                outcome.unwrap_or_else(|panic| Err(TaskError::Panicked(words(&*panic)))),
            );
        }
        state
    }
}

fn words(panic: &(dyn Any + Send)) -> String {
    let literal = || panic.downcast_ref::<&str>().map(|words| (*words).to_owned());
    panic.downcast_ref::<String>().cloned().or_else(literal).unwrap_or_default()
}
