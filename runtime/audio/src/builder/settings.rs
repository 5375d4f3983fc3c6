//! What a scene asks for as a whole: its output, its head, its volume and its budget.

use std::sync::Arc;

use sonorama_dsl::tree::Hearing;
use sonorama_dsl::{Asset, Output, Path};

use super::Bench;
use super::loading::{Content, Kind};
use crate::hrtf::Hrtf;
use crate::message::{self, Order};

#[derive(Default)]
pub struct Settings {
    pub hearing: Hearing,
    /// Every head that the mixer may still hold, so that it never frees one. The last is its own.
    heads: Vec<Arc<Hrtf>>,
}

impl Settings {
    pub fn hear(&mut self, hearing: Hearing, bench: &mut Bench) {
        self.hearing = hearing;
        self.find_head(bench);
        self.send(bench);
    }

    /// Takes a head that has loaded.
    pub fn load(&mut self, bench: &mut Bench) {
        if self.find_head(bench) {
            self.send(bench);
        }
    }

    /// Says whether there is a new one. The built-in head stands in for a file that has failed.
    fn find_head(&mut self, Bench { library, problems, .. }: &mut Bench) -> bool {
        let mut ask = |kind, file: &Asset| {
            library.ask(kind, file, &Path::default(), problems).map(Result::ok)
        };
        let found =
            match self.hearing.hrtf.as_ref().map_or(Some(None), |file| ask(Kind::Head, file)) {
                Some(None) if self.hearing.output == Output::Headphones => {
                    ask(Kind::BuiltInHead, &"".into())
                }
                found => found,
            };
        let Some(Some(Content::Head(head))) = found else { return false };
        let is_new = self.heads.last().is_none_or(|last| !Arc::ptr_eq(last, &head));
        self.heads.retain(|other| Arc::strong_count(other) > 1 && !Arc::ptr_eq(other, &head));
        self.heads.push(head);
        is_new
    }

    fn send(&self, bench: &mut Bench) {
        let (Hearing { output, volume, budget, .. }, hrtf) =
            (&self.hearing, self.heads.last().cloned());
        bench.outbox.allow(bench.now, *budget);
        let settings =
            message::Settings { output: *output, hrtf, volume: *volume, budget: *budget };
        bench.send(Order::Hear(Box::new(settings)));
    }
}
