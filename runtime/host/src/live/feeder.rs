//! The logic thread's dealings with the audio side: commands and wishes out, and news back.

use std::sync::mpsc::Sender;

use sonorama_audio::{Builder, Reply};
use sonorama_dsl::{Asset, Time};
use sonorama_engine::Engine;

use super::Wish;
use super::workers::Workers;

pub(super) struct Feeder {
    builder: Builder,
    /// Requests that the workers have not yet answered.
    loading: usize,
    /// To the keeper of the device.
    wishes: Sender<Option<Wish>>,
    wish: Wish,
    /// What the command line has chosen.
    chosen: Wish,
}

impl Feeder {
    pub fn new(builder: Builder, wishes: Sender<Option<Wish>>, chosen: Wish) -> Feeder {
        Feeder { builder, loading: 0, wishes, wish: Wish::default(), chosen }
    }

    pub fn is_loading(&self) -> bool {
        self.loading > 0
    }

    /// Whether it has to be [tended](Self::tend) often, for streams or for the ends of sounds.
    pub fn is_busy(&self, engine: &Engine) -> bool {
        self.builder.has_streams() || engine.wants_ends()
    }

    /// Passes commands to the mixer, and gives the time of the first that has to wait for room.
    pub fn feed(&mut self, engine: &mut Engine, workers: &Workers) -> Option<Time> {
        let (commands, problems) = engine.commands();
        commands.for_each(|command| self.builder.apply(command, problems));
        while let Some(request) = self.builder.next_request() {
            self.loading += 1;
            workers.load(request);
        }
        self.builder.flush()
    }

    /// Does the upkeep, and gives the engine the news. Says whether any of that was wanted.
    pub fn tend(&mut self, engine: &mut Engine, is_frame: bool) -> bool {
        self.wish(engine);
        self.builder.collect(|voice| engine.forget(voice));
        self.builder.tend(engine.now(), engine.problems_mut());
        let meters = is_frame.then(|| self.builder.meters()).flatten();
        self.builder.notices().chain(meters).fold(false, |any, notice| engine.notice(notice) | any)
    }

    pub fn loaded(&mut self, reply: Reply, engine: &mut Engine) {
        self.loading -= 1;
        self.builder.loaded(reply, engine.now(), engine.problems_mut());
    }

    pub fn reload(&mut self, file: &Asset) {
        self.builder.reload(file);
    }

    /// Tells the keeper if the scene wants something else of the device.
    pub fn wish(&mut self, engine: &Engine) {
        let wish = self.wish.next(engine.hearing(), &self.chosen);
        if wish != self.wish {
            // With no keeper there is no device to have wishes about.
            let _ = self.wishes.send(Some(wish.clone()));
            self.wish = wish;
        }
    }
}
