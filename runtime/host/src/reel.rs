//! An offline run of a set length.

use sonorama_audio::Stretch;
use sonorama_dsl::Time;
use sonorama_engine::{App, Engine};

use crate::Error;
use crate::sim::offline::{Ear, Offline};

/// Is shown the engine after each step, of at most 50 ms.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(&Engine);

/// Takes sound, and can fail to store it.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&Stretch) -> Result<(), Error>;

/// A run that stops at a set time, or once the program has quit and its sound has faded.
pub(crate) struct Reel<'a> {
    pub offline: &'a mut Offline,
    pub app: &'a mut dyn App,
    pub watch: Watcher<'a>,
    pub end: Time,
}

impl Reel<'_> {
    /// Runs up to `time`, unless it ends first.
    pub fn run_to(&mut self, time: Time, sink: Sink) -> Result<(), Error> {
        while self.offline.now() < time.min(self.end) {
            // No longer than the last fade, so that a quit within a step is not overrun.
            self.step(time.min(self.end).min(self.offline.now() + Engine::LAST_FADE), sink)?;
        }
        Ok(())
    }

    pub fn step(&mut self, to: Time, sink: Sink) -> Result<(), Error> {
        let mut stored = Ok(());
        let ear: Ear = &mut |stretch| stored = stored.clone().and_then(|()| sink(stretch));
        self.offline.advance(to, self.app, ear);
        if let Some(quit) = self.offline.engine.ended_at() {
            self.end = self.end.min(quit + Engine::LAST_FADE);
        }
        (self.watch)(&self.offline.engine);
        stored
    }
}
