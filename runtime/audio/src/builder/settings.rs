//! What a scene asks for as a whole: its output, its head, and the files that it keeps loaded.

use std::sync::Arc;

use sonorama_core::Notice;
use sonorama_dsl::tree::Hearing;
use sonorama_dsl::{Asset, Output, Path};

use super::Bench;
use super::deck::{Deck, Readiness};
use super::loading::{Content, Kind};
use crate::hrtf::Hrtf;
use crate::message::{self, Order};

#[derive(Default)]
pub struct Settings {
    pub hearing: Hearing,
    /// Every head that the mixer may still hold, so that it never frees one. The last is its own.
    heads: Vec<Arc<Hrtf>>,
    /// Each with whether it is ready or has failed.
    preloads: Vec<(Path, Deck, bool)>,
}

impl Settings {
    pub fn hear(&mut self, hearing: Hearing, bench: &mut Bench) {
        self.hearing = hearing;
        self.find_head(bench);
        self.send(bench);
    }

    pub fn preload(&mut self, files: Vec<(Path, Asset)>, bench: &mut Bench) {
        self.preloads =
            files.into_iter().map(|(path, file)| (path, Deck::of(file), false)).collect();
        self.load(bench);
    }

    pub fn outdate(&mut self, file: &Asset) {
        for (_, deck, is_settled) in
            self.preloads.iter_mut().filter(|it| it.1.playlist.files[0] == *file)
        {
            deck.outdate();
            *is_settled = false;
        }
    }

    /// Takes what has loaded.
    pub fn load(&mut self, bench: &mut Bench) {
        if self.find_head(bench) {
            self.send(bench);
        }
        for (path, deck, is_settled) in
            self.preloads.iter_mut().filter(|(.., is_settled)| !is_settled)
        {
            *is_settled = !matches!(
                deck.prepare(Some(0.0), path, bench.library, bench.problems),
                Readiness::Loading
            );
            let asset = &deck.playlist.files[0];
            let result = match bench.library.ask(Kind::Recording, asset, path, bench.problems) {
                Some(Ok(Content::Recording(file))) if *is_settled => Ok(file.seconds()),
                Some(Err(why)) => Err(format!("{asset} {}", why.cause)),
                _ => continue,
            };
            bench.notices.push(Notice::Loaded(asset.clone(), result));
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
