//! The recordings that a scene keeps loaded.

use std::collections::BTreeSet;

use foldhash::HashMap;
use sonorama_core::Notice;
use sonorama_dsl::{Asset, Path};

use super::Bench;
use super::deck::{Deck, Readiness};
use super::loading::{Content, Kind};

#[derive(Default)]
pub struct Preloads {
    /// Each holds the start of its file.
    decks: Vec<((Path, Asset), Deck)>,
    /// The places of those that are neither ready nor have failed.
    unsettled: BTreeSet<usize>,
}

impl Preloads {
    pub fn set(&mut self, files: Vec<(Path, Asset)>, bench: &mut Bench) {
        let mut old: HashMap<_, _> = self.decks.drain(..).collect();
        let keep = |key: (Path, Asset)| {
            let deck = old.remove(&key).unwrap_or_else(|| Deck::of(key.1.clone()));
            (key, deck)
        };
        self.decks = files.into_iter().map(keep).collect();
        // A source that is new has still to hear of them all.
        self.unsettled = (0..self.decks.len()).collect();
        self.load(bench);
    }

    pub fn outdate(&mut self, changed: &Asset) {
        for (place, (_, deck)) in
            self.decks.iter_mut().enumerate().filter(|(_, ((_, file), _))| file == changed)
        {
            deck.outdate();
            self.unsettled.insert(place);
        }
    }

    /// Takes what has loaded, and tells of it.
    pub fn load(&mut self, bench: &mut Bench) {
        self.unsettled.retain(|place| {
            let ((path, asset), deck) = &mut self.decks[*place];
            if let Readiness::Loading = deck.prepare(Some(0.0), path, bench.library, bench.problems)
            {
                return true;
            }
            let result = match bench.library.ask(Kind::Recording, asset, path, bench.problems) {
                Some(Ok(Content::Recording(file))) => Ok(file.seconds()),
                Some(Err(why)) => Err(format!("{asset} {}", why.cause)),
                _ => return true,
            };
            bench.notices.push(Notice::Loaded(asset.clone(), result));
            false
        });
    }
}
