//! A read head on a reel.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd};

use super::reel::Sighting;
use super::{FRAME, Piece, Place, Reel, step};
use crate::RATE;
use crate::block::{BLOCK, Block, Vectors, put};

/// Samples in which a stream fades out before a page that has not come, and in again: 20 ms.
const TURN: usize = 960;

/// Safe on the audio thread. It must be dropped elsewhere.
pub struct Player {
    /// While `position` is below `calm`, this is the only piece that sounds.
    piece: Option<Arc<Piece>>,
    /// From the start of that piece.
    position: i64,
    calm: i64,
    /// For the pitch that it last had.
    step: i64,
    rate: u32,
    is_paged: bool,
    is_over: bool,
    /// The place at which `position` is zero.
    origin: Place,
    /// Below 1 only round a gap.
    level: f32,
    /// The largest sample of the pieces that it has come to.
    pub peak: f32,
    reel: Arc<Reel>,
}

impl Player {
    pub fn new(reel: Arc<Reel>, origin: Place) -> Player {
        let (piece, position, calm, level) = (None, 0, 0, 1.0);
        let (rate, is_paged) = (reel.rate(origin), reel.is_paged);
        let mut player = Player {
            piece,
            position,
            calm,
            step: 0,
            rate,
            is_paged,
            is_over: false,
            origin,
            level,
            peak: 0.0,
            reel,
        };
        player.go_to(origin);
        player
    }

    pub fn planes(&self) -> usize {
        self.reel.planes()
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Its number in the playlist, the seconds into that, and its length.
    pub fn progress(&self) -> (usize, f64, Option<f64>) {
        let (file, track, seconds) = self.reel.describe(self.place());
        (track, seconds, file.seconds())
    }

    /// Goes on from where another is, if it has that file.
    pub fn take_over(&mut self, old: &Player) {
        self.go_to(self.reel.carry(&old.reel, old.place()));
    }

    pub fn skip(&mut self, samples: u64, pitch: f32) {
        let mut place = self.place();
        self.steer(pitch);
        place.position += i128::from(self.step) * i128::from(samples);
        self.go_to(self.reel.settle(place));
    }

    /// Sets the pitch for [`read_quickly`](Self::read_quickly).
    #[inline(always)]
    pub fn steer(&mut self, pitch: f32) {
        self.step = step(self.rate, pitch);
    }

    #[inline(always)]
    pub fn warm<S: Simd>(&self, simd: S) {
        self.piece.iter().for_each(|piece| piece.warm(simd, self.position));
    }

    /// A block of which a span is the first plane, unless that is at a join.
    #[inline(always)]
    pub fn read_quickly<S: Simd>(&mut self, simd: S, span: &Range<usize>) -> Option<Vectors<S>> {
        let first = self.position - self.step * span.start as i64;
        let end = first + self.step * span.end as i64;
        let piece = self.piece.as_ref().filter(|_| end < self.calm)?;
        self.position = end;
        Some(piece.read(simd, 0, first, self.step))
    }

    /// Writes a span of a block for each of the first planes. What comes before it is left alone.
    pub fn read(&mut self, simd: Level, pitch: f32, span: Range<usize>, out: &mut [Block]) {
        let step = step(self.rate, pitch);
        let end = self.position + step * span.len() as i64;
        let Some(piece) = self.piece.as_ref().filter(|_| end < self.calm) else {
            return self.read_a_join(simd, pitch, span, out);
        };
        let first = self.position - step * span.start as i64;
        for (plane, out) in out.iter_mut().enumerate() {
            put(&piece.block(simd, plane, first, step), span.clone(), out);
        }
        self.position = end;
    }

    /// Adds up every piece that sounds in the span.
    fn read_a_join(&mut self, simd: Level, pitch: f32, span: Range<usize>, out: &mut [Block]) {
        out.iter_mut().for_each(|out| out[span.clone()].fill(0.0));
        if self.is_over {
            return;
        }
        let (place, reel) = (self.place(), &self.reel);
        let seconds = |samples: usize| f64::from(pitch / RATE) * samples as f64;
        for Sighting { file, cut, position, length, is_last, .. } in
            reel.sight(place, seconds(span.len()))
        {
            let Some(piece) = reel.piece(cut) else { continue };
            let step = step(file.rate, pitch);
            let first = position as i64 - step * span.start as i64;
            let is_inside = |i: &usize| !is_last || i128::from(first + step * *i as i64) < length;
            let end = span.start + span.clone().take_while(is_inside).count();
            for (plane, out) in out.iter_mut().enumerate() {
                let block = piece.block(simd, plane, first, step);
                (span.start..end).for_each(|i| out[i] += block[i]);
                // A very short last piece ends while the one before it still rings.
                out[end..span.end].fill(0.0);
            }
        }
        if self.is_paged {
            let mut coming = reel.sight(place, seconds(TURN + BLOCK));
            let turn = if coming.all(|it| reel.piece(it.cut).is_some()) { 1.0 } else { -1.0 };
            for i in span.clone() {
                self.level = (self.level + turn / TURN as f32).clamp(0.0, 1.0);
                out.iter_mut().for_each(|out| out[i] *= self.level);
            }
        }
        self.skip(span.len() as u64, pitch);
    }

    fn place(&self) -> Place {
        let mut place = self.origin;
        place.position += i128::from(self.position);
        place
    }

    /// Takes a settled place, and finds for how long one piece will do from there.
    fn go_to(&mut self, place: Place) {
        let reel = &self.reel;
        (self.origin, self.position, self.calm) = (place, 0, 0);
        (self.rate, self.is_over) = (reel.rate(place), reel.is_over(place));
        reel.publish(place);
        if let Some(Sighting { cut, position, length, reach, file, .. }) =
            reel.sight(place, 0.0).next()
            && position >= 0
            && file.rate == self.rate
            && self.level == 1.0
        {
            if self.piece.as_ref().is_none_or(|piece| piece.cut != cut) {
                self.piece = reel.piece(cut);
                self.peak = self.piece.as_ref().map_or(0.0, |piece| piece.peak).max(self.peak);
            }
            self.origin.position -= position;
            self.position = position as i64;
            self.calm = (length - reach) as i64;
            if self.is_paged {
                // It has to say where it is, and to see a gap coming.
                let stride = i64::from(self.rate / 10) * FRAME as i64;
                let margin = self.step.max(step(self.rate, 1.0)) * (TURN + 8 * BLOCK) as i64;
                self.calm = (self.calm - margin).min(self.position + stride);
            }
        }
    }
}
