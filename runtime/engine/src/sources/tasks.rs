//! `task` and `action`.

use std::sync::Arc;

use sonorama_dsl::kinds::Task;
use sonorama_dsl::tree::{Effect, Handler, Message, Moment, Outcome, SourceKind};
use sonorama_dsl::{TaskError, Time};

use super::{Interest, Origin, Running, Turn};
use crate::Job;
use crate::trace::Detail;

pub(super) struct Working {
    job: Arc<Job>,
    /// By its group's clock.
    arrived: Time,
    deadline: Option<f64>,
    stage: Stage,
}

enum Stage {
    Waiting,
    /// With an action's result. A computation's is in its job.
    Finished(Option<Result<String, TaskError>>),
    Sent,
}

impl Working {
    pub fn start(task: &Task, now: &Moment, origin: &mut Origin) -> Working {
        let job = Job::new(task, origin.path.clone(), now.time);
        origin.out.new_jobs.push(job.clone());
        Working { job, arrived: now.local(), deadline: task.deadline, stage: Stage::Waiting }
    }
}

impl Running for Working {
    fn change(&mut self, kind: &SourceKind, _: &Moment, _: &mut Origin) -> bool {
        let SourceKind::Task(task) = kind else { return false };
        self.deadline = task.deadline;
        task.effect == self.job.effect
    }

    fn due(&self, now: &Moment) -> Option<Time> {
        match self.stage {
            Stage::Waiting => now.clock.when(self.arrived + self.deadline?),
            Stage::Finished(_) => Some(now.time),
            Stage::Sent => None,
        }
    }

    fn fire(&mut self, turn: &mut Turn) {
        let outcome: Outcome = match std::mem::replace(&mut self.stage, Stage::Sent) {
            Stage::Finished(_) if self.job.effect == Effect::Pure => self.job.take(),
            Stage::Finished(Some(result)) => result.map(|json| Box::new(json) as _),
            Stage::Finished(None) => Err(TaskError::Interrupted),
            Stage::Waiting | Stage::Sent => Err(TaskError::TimedOut),
        };
        self.job.abandon();
        let word = if outcome.is_ok() { "done" } else { "failed" };
        turn.send(0, outcome, Some(Detail::Word(word)));
    }

    fn interest(&self) -> Option<Interest> {
        matches!(self.stage, Stage::Waiting).then_some(Interest::Work)
    }

    fn finish(&mut self, result: Option<&Result<String, TaskError>>) {
        self.stage = Stage::Finished(result.cloned());
    }

    fn is_busy(&self) -> bool {
        !matches!(self.stage, Stage::Sent)
    }

    fn stop(&mut self, _: &Handler, _: &Moment) -> Vec<Message> {
        self.job.abandon();
        Vec::new()
    }
}
