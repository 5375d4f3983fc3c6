//! Decoding files and running tasks, away from the logic thread.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use sonorama_dsl::Asset;
use sonorama_dsl::tree::Effect;
use sonorama_engine::Job;

use super::logic::Letter;
use super::pool::Pool;
use crate::Error;
use crate::assets::Assets;

/// How long the end of a run waits for each kind of action.
const PATIENCE: Duration = Duration::from_secs(5);

/// Each kind of work has threads of its own, so that none queues behind another.
pub(super) struct Workers {
    assets: Assets,
    logic: Sender<Letter>,
    loads: Pool,
    computations: Pool,
    actions: Pool,
    files: Pool,
}

impl Workers {
    pub fn new(assets: Assets, logic: Sender<Letter>) -> Workers {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Enough loads that a short effect does not wait for a few long pieces of music. Actions
        // mostly wait, so there can be many.
        let [loads, computations, actions, files] = [4, cores.max(2), 64, 1].map(Pool::new);
        Workers { assets, logic, loads, computations, actions, files }
    }

    pub fn load(&self, asset: Asset) {
        let (assets, logic) = (self.assets.clone(), self.logic.clone());
        self.loads.add(move || {
            let clip = assets.clip(&asset);
            // If the run is over, nobody needs to know.
            let _ = logic.send(Letter::Loaded(asset, clip));
        });
    }

    pub fn run(&self, job: Arc<Job>) {
        let pool = match job.effect {
            Effect::Pure => &self.computations,
            Effect::Outside => &self.actions,
            Effect::Files => &self.files,
        };
        let logic = self.logic.clone();
        pool.add(move || {
            job.run();
            let _ = logic.send(Letter::Done(job));
        });
    }

    /// Waits for the actions that are under way, so that a save just before a `quit` is not lost.
    pub fn finish_actions(&self) -> Result<(), Error> {
        match self.files.finish(PATIENCE) & self.actions.finish(PATIENCE) {
            true => Ok(()),
            false => Err(Error::new("an action was still running 5 s after the program ended")),
        }
    }
}
