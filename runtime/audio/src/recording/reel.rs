//! A voice's playlist, as the builder and the mixer share it.
//!
//! The mixer says where it is, and the builder keeps the pieces that come next within its reach.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use sonorama_dsl::tree::Loop;

use super::{Cut, FRAME, File, Piece, spline};

/// How far ahead a stream is decoded, in seconds of the file. At the highest pitch that is 60 ms.
const LEAD: f64 = 2.0;
/// How much of that a voice waits for.
const READY: f64 = 0.3;
/// The most pieces that a voice holds.
const HAND: usize = 32;
/// The bits of a playhead that hold its frame. The rest hold its part.
const FRAME_BITS: u32 = 44;

pub struct Reel {
    parts: Vec<Part>,
    /// The part that follows the last.
    again: Option<usize>,
    /// Whether any file streams, so that it holds only the pieces that come next.
    pub is_paged: bool,
    /// Nobody waits for these. The builder takes one only to put in a piece that is not yet due.
    hand: Box<[Mutex<Option<Arc<Piece>>>]>,
    playhead: AtomicU64,
}

/// A stretch of a file that is played from end to end.
#[derive(Clone)]
struct Part {
    file: Arc<File>,
    /// Its place in the playlist.
    track: usize,
    from: u64,
    to: u64,
    /// How far beyond its ends a piece sounds, as a position.
    reach: i128,
}

/// A part, and a position in its file, which may lie outside it.
#[derive(Clone, Copy, Default)]
pub struct Place {
    part: usize,
    pub position: i128,
}

/// A piece as seen from a [`Place`].
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub file: &'a Arc<File>,
    pub cut: Cut,
    /// The place, as a position from the piece's start.
    pub position: i128,
    /// The piece's length, and how far beyond its ends it sounds, likewise.
    pub length: i128,
    pub reach: i128,
    /// Nothing follows it.
    pub is_last: bool,
}

fn fixed(frame: u64) -> i128 {
    i128::from(frame) * FRAME
}

impl Part {
    fn new(track: usize, file: &Arc<File>, from: u64, to: u64) -> Part {
        Part { file: file.clone(), track, from, to, reach: fixed(spline::reach(file.rate) as u64) }
    }

    fn end(&self) -> u64 {
        self.to.min(self.file.length.load(Relaxed)).max(self.from)
    }

    /// A distance in this part's file, as one of the same duration in another's.
    fn convert(&self, distance: i128, other: &Part) -> i128 {
        let (from, to) = (self.file.rate, other.file.rate);
        if from == to { distance } else { distance * i128::from(to) / i128::from(from) }
    }
}

impl Reel {
    /// From at least one file, each with its place in the playlist.
    pub fn new(files: &[(usize, Arc<File>)], loops: Option<Loop>) -> Reel {
        let mut parts: Vec<Part> =
            files.iter().map(|(track, file)| Part::new(*track, file, 0, u64::MAX)).collect();
        if let (Some(Loop::Region(from, to)), Some((track, file))) = (loops, files.last()) {
            let frame = |seconds: f64| (seconds * f64::from(file.rate)).round() as u64;
            let (from, to) = (frame(from), to.map_or(u64::MAX, frame));
            parts.pop();
            parts.extend((from > 0).then(|| Part::new(*track, file, 0, from)));
            parts.push(Part::new(*track, file, from, to.max(from + 1)));
        }
        // A file of a low rate rings for longest, and may be heard across a very short one.
        if let Some(lowest) = parts.iter().min_by_key(|part| part.file.rate).cloned() {
            parts
                .iter_mut()
                .for_each(|part| part.reach = lowest.convert(lowest.reach, part).max(part.reach));
        }
        let again = loops.map(|loops| if loops == Loop::All { 0 } else { parts.len() - 1 });
        let is_paged = parts.iter().any(|part| part.file.streams);
        let hand = (0..if is_paged { HAND } else { parts.len() }).map(|_| Mutex::default());
        let hand: Box<[Mutex<_>]> = hand.collect();
        // Some systems make a lock when it is first taken, which must not be by the mixer.
        hand.iter().for_each(|slot| drop(slot.lock()));
        Reel { hand, parts, again, is_paged, playhead: AtomicU64::new(0) }
    }

    pub fn planes(&self) -> usize {
        self.parts.iter().map(|part| part.file.planes).max().unwrap_or(1)
    }

    /// Whether it is to loop, and what is to loop lies past the end of its file.
    pub fn has_empty_loop(&self) -> bool {
        self.again.is_some() && self.following(self.parts.len() - 1).is_none()
    }

    /// The place that is so many seconds from its start.
    pub fn place(&self, seconds: f64) -> Place {
        // The error of a sum in floats must not put a whole frame between two samples.
        let frames = seconds * f64::from(self.parts[0].file.rate);
        self.settle(Place { part: 0, position: (frames * 4096.0).round() as i128 * (FRAME / 4096) })
    }

    pub fn rate(&self, place: Place) -> u32 {
        self.parts[place.part].file.rate
    }

    /// The same place, in the first part that can still be heard there.
    pub fn settle(&self, place: Place) -> Place {
        self.wind(place, true)
    }

    fn wind(&self, mut place: Place, lingers: bool) -> Place {
        loop {
            let part = &self.parts[place.part];
            let margin = if lingers { part.reach } else { 0 };
            let end = fixed(part.end()) + margin;
            if place.position < end {
                return place;
            }
            let Some(mut next) = self.cross(place) else { return Place { position: end, ..place } };
            if next.part <= place.part {
                let (first, round) = (&self.parts[next.part], &self.parts[next.part..]);
                let each = round.iter().map(|it| it.convert(fixed(it.end() - it.from), first));
                let round = each.fold(0, i128::saturating_add).max(1);
                let over = next.position - fixed(first.from) - first.reach;
                next.position -= over.max(0) / round * round;
            }
            place = next;
        }
    }

    fn following(&self, part: usize) -> Option<usize> {
        let has_sound = |again: &usize| self.parts[*again..].iter().any(|it| it.end() > it.from);
        if part + 1 < self.parts.len() { Some(part + 1) } else { self.again.filter(has_sound) }
    }

    /// The same place, as the next part has it.
    fn cross(&self, place: Place) -> Option<Place> {
        let part = self.following(place.part)?;
        let (this, next) = (&self.parts[place.part], &self.parts[part]);
        let position = fixed(next.from) + this.convert(place.position - fixed(this.end()), next);
        Some(Place { part, position })
    }

    /// The file that is playing at a place, its number in the playlist, and the seconds into it.
    pub fn describe(&self, place: Place) -> (&File, usize, f64) {
        let Place { part, position } = self.wind(place, false);
        let Part { file, track, .. } = &self.parts[part];
        (file, *track, position as f64 / FRAME as f64 / f64::from(file.rate))
    }

    /// Whether nothing is left to play from a place.
    pub fn is_over(&self, place: Place) -> bool {
        let Place { part, position } = self.wind(place, false);
        position >= fixed(self.parts[part].end())
    }

    /// The place that goes on from one in another reel: in the same file, or else at the start.
    pub fn carry(&self, old: &Reel, place: Place) -> Place {
        let Place { part, position } = old.wind(place, false);
        let was = &old.parts[part];
        let same = self
            .parts
            .iter()
            .enumerate()
            .filter(|(_, it)| it.from == 0 && it.file.asset == was.file.asset);
        // A list mostly loses tracks at its front, so of two alike the nearest earlier one is it.
        let found = same.min_by_key(|(_, it)| (it.track > was.track, it.track.abs_diff(was.track)));
        found.map_or(Place::default(), |(part, new)| {
            self.settle(Place { part, position: was.convert(position, new) })
        })
    }

    /// The pieces that sound from a settled place until so many seconds of the files later.
    pub fn sight(&self, place: Place, seconds: f64) -> impl Iterator<Item = Sighting<'_>> {
        let part = &self.parts[place.part];
        let behind = ((place.position - part.reach - fixed(part.from)).max(0) / FRAME) as u64;
        let mut next = Some((place, part.from + behind - behind % part.file.page()));
        std::iter::from_fn(move || {
            loop {
                let (place, from) = next?;
                let (part, position) = (&self.parts[place.part], place.position - fixed(from));
                let Part { file, reach, .. } = part;
                if (-position - reach) as f64 > seconds * f64::from(file.rate) * FRAME as f64 {
                    return None;
                }
                let (to, end) = (from.saturating_add(file.page()).min(part.to), part.end());
                next = match to < end {
                    true => Some((place, to)),
                    false => self.cross(place).map(|it| (it, self.parts[it.part].from)),
                };
                if from < end {
                    let (cut, length) =
                        (Cut { file: file.id, from, to }, fixed(to.min(end) - from));
                    let is_last =
                        to >= end && self.is_over(Place { position: fixed(end), ..place });
                    return Some(Sighting { file, cut, position, length, reach: *reach, is_last });
                }
            }
        })
    }

    /// A piece, if the builder has provided it. The builder has another hold on it.
    pub fn piece(&self, cut: Cut) -> Option<Arc<Piece>> {
        self.hand
            .iter()
            .find_map(|slot| slot.try_lock().ok()?.as_ref().filter(|it| it.cut == cut).cloned())
    }

    pub fn publish(&self, place: Place) {
        let frame = (place.position / FRAME).clamp(0, (1 << FRAME_BITS) - 1) as u64;
        self.playhead.store((place.part as u64) << FRAME_BITS | frame, Relaxed);
    }

    pub fn playhead(&self) -> Place {
        let bits = self.playhead.load(Relaxed);
        let part = ((bits >> FRAME_BITS) as usize).min(self.parts.len() - 1);
        self.settle(Place { part, position: fixed(bits % (1 << FRAME_BITS)) })
    }

    /// For the builder: puts in the pieces that will be needed from a place, as far as `fetch` has
    /// them. `held` is its record of what it has put where. Returns whether there is enough to begin.
    pub fn stock(
        &self,
        place: Place,
        held: &mut Vec<Option<Cut>>,
        mut fetch: impl FnMut(&Arc<File>, Cut) -> Option<Arc<Piece>>,
    ) -> bool {
        let (from, lead) = if self.is_paged { (place, LEAD) } else { (Place::default(), f64::MAX) };
        let mut wanted: Vec<Sighting> = Vec::new();
        // A short loop brings the same few pieces round many times.
        for sighting in self.sight(from, lead).take(self.parts.len() + 2 * HAND) {
            if wanted.len() < self.hand.len()
                && wanted.iter().all(|other| other.cut != sighting.cut)
            {
                wanted.push(sighting);
            }
        }
        held.resize(self.hand.len(), None);
        for Sighting { file, cut, position, .. } in &wanted {
            let is_spare = |it: &Option<Cut>| wanted.iter().all(|other| Some(other.cut) != *it);
            let Some(slot) = held.iter().position(is_spare).filter(|_| !held.contains(&Some(*cut)))
            else {
                continue;
            };
            // One at a time, so that a stream is read in order by one decoder.
            let Some(piece) = fetch(file, *cut) else {
                return self.is_paged
                    && -*position as f64 > READY * f64::from(file.rate) * FRAME as f64;
            };
            held[slot] = Some(*cut);
            self.hand[slot].lock().into_iter().for_each(|mut slot| *slot = Some(piece.clone()));
        }
        true
    }
}
