//! Decoding and watching files and running tasks, away from the logic thread.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use sonorama_audio::Request;
use sonorama_core::Library;
use sonorama_dsl::tree::Effect;
use sonorama_engine::Job;

use super::logic::Letter;
use super::pool::Pool;
use crate::Error;
use crate::assets::Assets;

/// How long the end of a run waits for each kind of action.
const PATIENCE: Duration = Duration::from_secs(5);

/// How often files are looked at. One that has changed is loaded once it has stayed the same for this
/// long, so that it is not caught half written.
const GLANCE: Duration = Duration::from_millis(200);

/// Each kind of work has threads of its own, so that none queues behind another.
pub(super) struct Workers {
    pub library: Library,
    assets: Assets,
    logic: Sender<Letter>,
    loads: Pool,
    computations: Pool,
    actions: Pool,
    files: Pool,
    /// Dropping this ends the thread that watches files.
    _watching: Sender<()>,
}

impl Workers {
    pub fn new(assets: Assets, logic: Sender<Letter>) -> Workers {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Enough loads that a short effect does not wait for a few long pieces of music. Actions
        // mostly wait, so there can be many.
        let [loads, computations, actions, files] = [4, cores.max(2), 64, 1].map(Pool::new);
        let ((_watching, stop), watched, letters) =
            (mpsc::channel(), assets.clone(), logic.clone());
        Pool::new(1).add(move || {
            while stop.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                watched
                    .changed(true)
                    .into_iter()
                    .for_each(|it| drop(letters.send(Letter::Changed(it))));
            }
        });
        let (decodings, letters) = (Pool::new(cores.min(4)), logic.clone());
        let library = assets.library(move |work| {
            let letters = letters.clone();
            decodings.add(move || {
                work();
                drop(letters.send(Letter::Decoded));
            });
        });
        Workers { library, assets, logic, loads, computations, actions, files, _watching }
    }

    pub fn load(&self, request: Request) {
        let (assets, logic) = (self.assets.clone(), self.logic.clone());
        self.loads.add(move || {
            let reply = request.run(&|asset| assets.open(asset));
            // If the run is over, nobody needs to know.
            let _ = logic.send(Letter::Loaded(Box::new(reply)));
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
