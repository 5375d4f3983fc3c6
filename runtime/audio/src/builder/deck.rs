//! The builder's side of a voice's recordings: getting a reel ready, and keeping it fed.

use std::sync::Arc;

use sonorama_core::{Problem, Problems};
use sonorama_dsl::tree::Playlist;
use sonorama_dsl::{Asset, Path};

use super::library::Library;
use super::loading::{Content, Kind};
use crate::recording::{Cut, Player, Reel};
use crate::voice::Source;

/// In a playlist of more files than this they all stream, so that none is decoded before it is needed.
const MOST_KEPT: usize = 8;

pub struct Deck {
    pub playlist: Playlist,
    /// The reel that the mixer has, and the one that is being got ready.
    current: Option<Stocked>,
    next: Option<Stocked>,
    /// The first file that was still loading at the last look.
    awaited: Option<usize>,
}

/// A reel, and what has been put in it.
struct Stocked(Arc<Reel>, Vec<Option<Cut>>);

pub enum Readiness {
    Loading,
    /// None of the files can be played.
    Failed,
    Ready(Source),
}

impl Deck {
    pub fn new(playlist: Playlist) -> Deck {
        Deck { playlist, current: None, next: None, awaited: None }
    }

    pub fn of(file: Asset) -> Deck {
        Deck::new(Playlist { files: vec![file], loops: None })
    }

    /// Call it when its playlist has changed, or a file in that.
    pub fn outdate(&mut self) {
        (self.next, self.awaited) = (None, None);
    }

    /// Works towards a source that begins so many seconds in, or else goes on from the last one.
    pub fn prepare(
        &mut self,
        from: Option<f64>,
        path: &Path,
        library: &mut Library,
        problems: &mut Problems,
    ) -> Readiness {
        if self.next.is_none() {
            let (all, mut files) = (&self.playlist.files, Vec::new());
            let kind = if all.len() > MOST_KEPT { Kind::Stream } else { Kind::Recording };
            if let Some(first) = self.awaited {
                self.awaited = (first..all.len())
                    .find(|at| library.ask(kind, &all[*at], path, problems).is_none());
                if self.awaited.is_some() {
                    return Readiness::Loading;
                }
            }
            for (track, asset) in all.iter().enumerate() {
                match library.ask(kind, asset, path, problems) {
                    Some(Ok(Content::Recording(file))) => files.push((track, file)),
                    Some(_) => {}
                    None => self.awaited = self.awaited.or(Some(track)),
                }
            }
            if self.awaited.is_some() {
                return Readiness::Loading;
            }
            if files.is_empty() {
                self.current = None;
                return if self.playlist.files.is_empty() {
                    Readiness::Ready(Source::Silence)
                } else {
                    Readiness::Failed
                };
            }
            self.next = Some(Stocked(Arc::new(Reel::new(&files, self.playlist.loops)), Vec::new()));
        }
        let Some(Stocked(reel, held)) = &mut self.next else { return Readiness::Loading };
        let place = match (from, &self.current) {
            (None, Some(Stocked(old, _))) => reel.carry(old, old.playhead()),
            _ => reel.place(from.unwrap_or(0.0)),
        };
        if !reel.stock(place, held, |file, cut| library.fetch(file, cut)) {
            return Readiness::Loading;
        }
        let player = Player::new(reel.clone(), place);
        self.current = self.next.take();
        self.feed(path, library, problems);
        Readiness::Ready(Source::Recording(player))
    }

    /// Whether the mixer has a reel of it.
    pub fn is_playing(&self) -> bool {
        self.current.is_some()
    }

    pub fn is_paged(&self) -> bool {
        self.current.as_ref().is_some_and(|Stocked(reel, _)| reel.is_paged)
    }

    /// Provides the pieces that come next.
    pub fn feed(&mut self, path: &Path, library: &mut Library, problems: &mut Problems) {
        let Some(Stocked(reel, held)) = &mut self.current else { return };
        if reel.is_paged {
            reel.stock(reel.playhead(), held, |file, cut| library.fetch(file, cut));
        }
        if reel.has_empty_loop() {
            let cause = "its loop begins after its recording has ended, so it is played once";
            problems.report(Problem::new(
                path.clone(),
                cause,
                "Give `looping` seconds within the file",
            ));
        }
    }
}
