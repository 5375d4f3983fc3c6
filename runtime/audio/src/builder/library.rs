//! The files of a run: which are wanted, which have come, and which are kept.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::{HashMap, HashSet};
use sonorama_core::{Problem, Problems};
use sonorama_dsl::{Asset, Path, Time};

use super::loading::{Content, Kind, Outcome, Reply, Request, Work};
use crate::decode::{Reader, Unusable};
use crate::recording::{Cut, File, Piece};

/// Seconds after which the decoder of a stream that nobody reads is closed.
const IDLE: f64 = 3.0;

#[derive(Default)]
pub struct Library {
    /// With `None` until the first reply.
    files: HashMap<(Kind, Asset), Option<Result<Content, Unusable>>>,
    /// It holds every piece that anything else does, so the mixer never frees one.
    pieces: HashMap<Cut, Kept>,
    coming: HashSet<Cut>,
    /// Each with the id of its file, and when it was last used. The oldest is first.
    readers: Vec<(u64, Box<Reader>, Time)>,
    pub requests: VecDeque<Request>,
    /// Counts the files opened and the pieces fetched.
    serial: u64,
}

struct Kept {
    piece: Arc<Piece>,
    /// When it was last fetched, or `None` if it is not worth keeping once it has played.
    used: Option<u64>,
}

impl Library {
    /// Looks a file up for the node at `path`, which gets a problem if it has failed. It is `None`
    /// while it loads.
    pub(super) fn ask(
        &mut self,
        kind: Kind,
        asset: &Asset,
        path: &Path,
        problems: &mut Problems,
    ) -> Option<Result<Content, &Unusable>> {
        let key = (kind, asset.clone());
        if !self.files.contains_key(&key) {
            self.open(key.clone());
        }
        let found = self.files.entry(key).or_default().as_ref()?.as_ref().cloned();
        if let Err(Unusable { cause, remedy }) = found {
            problems.report(Problem::new(path.clone(), format!("{asset} {cause}"), remedy));
        }
        Some(found)
    }

    fn open(&mut self, (kind, asset): (Kind, Asset)) {
        self.serial += 1;
        self.requests.push_back(Request(Work::Open(kind, asset, self.serial)));
    }

    /// Loads a file again, as whatever it has been wanted as.
    pub fn reload(&mut self, asset: &Asset) {
        for key in [Kind::Recording, Kind::Stream, Kind::Response, Kind::Head]
            .map(|kind| (kind, asset.clone()))
        {
            if self.files.contains_key(&key) {
                self.open(key);
            }
        }
    }

    /// A piece if it is here. If not, it is sent for.
    pub fn fetch(&mut self, file: &Arc<File>, cut: Cut) -> Option<Arc<Piece>> {
        self.serial += 1;
        if let Some(Kept { piece, used }) = self.pieces.get_mut(&cut) {
            *used = used.and(Some(self.serial));
            return Some(piece.clone());
        }
        if self.coming.insert(cut) {
            let is_there = |(id, reader, _): &(u64, Box<Reader>, Time)| {
                (*id, reader.position()) == (cut.file, cut.from)
            };
            let reader = self.readers.iter().position(is_there).map(|at| self.readers.remove(at).1);
            self.requests.push_back(Request(Work::Cut(file.clone(), cut, reader)));
        }
        None
    }

    /// Takes a reply. Returns the file, if it is now something else than it was.
    pub fn store(
        &mut self,
        Reply { outcome, piece, reader }: Reply,
        now: Time,
        problems: &mut Problems,
    ) -> Option<Asset> {
        if let Some(piece) = piece {
            let used = reader.is_none().then_some(self.serial);
            self.pieces.entry(piece.cut).or_insert(Kept { piece: Arc::new(piece), used });
        }
        self.readers.extend(reader.map(|(id, reader)| (id, reader, now)));
        let (key, content) = match outcome {
            Outcome::Cut(_, cut, Ok(())) => {
                self.coming.remove(&cut);
                return None;
            }
            // The piece stays among those that are coming, so that it is not sent for again.
            Outcome::Cut(file, cut, Err(why)) => {
                // So a strike that is playing it comes to an end.
                file.length.fetch_min(cut.from, Relaxed);
                let is_current = |key: &(Kind, Asset)| match self.files.get(key) {
                    Some(Some(Ok(Content::Recording(current)))) => current.id == file.id,
                    _ => false,
                };
                let keys = [Kind::Recording, Kind::Stream].map(|kind| (kind, file.asset.clone()));
                (keys.into_iter().find(is_current)?, Err(why))
            }
            Outcome::Opened(kind, asset, Err(Unusable { cause, remedy }))
                if self.holds_whole(kind, &asset) =>
            {
                let cause = format!("{asset} {cause}, so its last good version is used");
                problems.report(Problem::new(Path::default(), cause, remedy));
                return None;
            }
            Outcome::Opened(kind, asset, content) => ((kind, asset), content),
        };
        let old = self.files.insert(key.clone(), Some(content)).flatten()?;
        if let Ok(Content::Recording(file)) = old {
            let outdated = self.pieces.iter_mut().filter(|(cut, _)| cut.file == file.id);
            outdated.for_each(|(_, kept)| kept.used = None);
        }
        Some(key.1)
    }

    /// Whether it has a version of a file that can do without the disk.
    fn holds_whole(&self, kind: Kind, asset: &Asset) -> bool {
        match self.files.get(&(kind, asset.clone())) {
            Some(Some(Ok(Content::Recording(file)))) => !file.streams,
            found => matches!(found, Some(Some(Ok(_)))),
        }
    }

    /// Closes the decoders that so many streams are unlikely to come back to, since each holds a file open.
    pub fn close_readers(&mut self, streams: usize, now: Time) {
        self.readers.drain(..self.readers.len().saturating_sub(2 * streams + 8));
        self.readers.retain(|(.., used)| now.since(*used) < IDLE);
    }

    /// Frees the pieces that nothing holds, but for the most recently used of short files that fit in
    /// `limit` bytes.
    pub fn trim(&mut self, limit: u64) {
        let is_idle = |kept: &Kept| Arc::strong_count(&kept.piece) == 1;
        self.pieces.retain(|_, kept| kept.used.is_some() || !is_idle(kept));
        let idle = || self.pieces.iter().filter(|(_, kept)| is_idle(kept));
        let mut bytes: u64 = idle().map(|(_, kept)| kept.piece.bytes() as u64).sum();
        if bytes > limit {
            let mut oldest_last: Vec<_> = idle().map(|(cut, kept)| (kept.used, *cut)).collect();
            oldest_last.sort_by_key(|(used, _)| std::cmp::Reverse(*used));
            while let Some((_, cut)) = oldest_last.pop().filter(|_| bytes > limit) {
                let freed = self.pieces.remove(&cut).map_or(0, |kept| kept.piece.bytes());
                bytes = bytes.saturating_sub(freed as u64);
            }
        }
    }

    /// The bytes of all its pieces.
    pub fn bytes(&self) -> usize {
        self.pieces.values().map(|kept| kept.piece.bytes()).sum()
    }
}
