//! Shapes on their way in or out.

use slotmap::SecondaryMap;
use sonorama_core::{Id, Scope, Scopes};
use sonorama_dsl::tree::Clock;
use sonorama_dsl::{Shape, Time};

use super::row::Piece;

/// Seconds, where neither a shape nor a group around it gives a fade.
const USUAL: f64 = 0.1;

/// The time that a fade takes, by its group's clock. It is fixed when the fade starts.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    start: Time,
    end: Time,
}

impl Span {
    /// One that is over at any time.
    pub const OVER: Span = Span { start: Time::ZERO, end: Time::ZERO };

    /// The fade of `shape`, if it starts now.
    #[inline]
    pub fn new(shape: &Shape, scope: &Scope, start: Time) -> Span {
        match shape.fade.map(f64::from).or(scope.fade).unwrap_or(USUAL) {
            0.0 => Span::OVER,
            seconds => Span { start, end: start + seconds },
        }
    }

    #[inline]
    pub fn is_over(self, time: Time) -> bool {
        time >= self.end
    }

    /// The share of it that has passed, from 0 to 1.
    fn share(self, time: Time) -> f32 {
        if self.is_over(time) {
            return 1.0;
        }
        let passed = time.samples().saturating_sub(self.start.samples());
        passed as f32 / (self.end.samples() - self.start.samples()).max(1) as f32
    }
}

/// Every shape that was in mid-fade at the last update.
#[derive(Default)]
pub(crate) struct Fades {
    arriving: Vec<Arriving>,
    leaving: Vec<Leaving>,
    /// The update that last visited a group, if that left it with arrivals. Any other arrivals of
    /// the group are stale.
    listed: SecondaryMap<Id, u64>,
}

struct Arriving {
    piece: Piece,
    group: Id,
    clock: Clock,
    span: Span,
    round: u64,
}

struct Leaving {
    piece: Piece,
    group: Id,
    clock: Clock,
    span: Span,
    /// Its opacity when its name went.
    from: f32,
    shape: Shape,
}

impl Fades {
    /// Drops a group's arrivals, before a visit lists those that it still has.
    #[inline]
    pub fn unlist(&mut self, group: Id) {
        self.listed.remove(group);
    }

    /// Lists a shape that is still fading in.
    pub fn arriving(&mut self, piece: Piece, scope: &Scope, span: Span, round: u64) {
        self.listed.insert(scope.id, round);
        self.arriving.push(Arriving { piece, group: scope.id, clock: scope.clock, span, round });
    }

    /// Starts to fade out a shape whose name has gone, from as far as its `arrival` had come.
    pub fn leave(&mut self, shape: Shape, scope: &Scope, arrival: Span, time: Time) {
        let (span, from) = (Span::new(&shape, scope, time), arrival.share(time));
        if !span.is_over(time) && from > 0.0 {
            let piece = Piece::new(&shape, &scope.world);
            self.leaving.push(Leaving {
                piece,
                group: scope.id,
                clock: scope.clock,
                span,
                from,
                shape,
            });
        }
    }

    /// Ends an update: moves what is leaving with its group, and drops finished fades. A shape that
    /// has finished arriving in a group which was not visited is handed to `arrived`.
    pub fn settle(&mut self, scopes: &Scopes, time: Time, mut arrived: impl FnMut(Id, Piece)) {
        self.arriving.retain(|&Arriving { piece, group, clock, span, round }| {
            let time = clock.local(time);
            let is_listed = self.listed.get(group) == Some(&round);
            if is_listed && span.is_over(time) {
                arrived(group, piece);
            }
            is_listed && !span.is_over(time)
        });
        self.leaving.retain_mut(|leaving| {
            match scopes.get(leaving.group) {
                Some(scope) => {
                    leaving.piece = Piece::new(&leaving.shape, &scope.world);
                    leaving.clock = scope.clock;
                }
                // With its group gone, nothing else could end a pause.
                None => leaving.clock.set(time, false, leaving.clock.tempo()),
            }
            !leaving.span.is_over(leaving.clock.local(time))
        });
    }

    /// Whether each is over or paused.
    pub fn are_over(&self, time: Time) -> bool {
        let rests =
            |clock: &Clock, span: Span| clock.is_paused() || span.is_over(clock.local(time));
        self.arriving.iter().all(|it| rests(&it.clock, it.span))
            && self.leaving.iter().all(|it| rests(&it.clock, it.span))
    }

    /// Those that can be seen at `time`, each with its opacity.
    pub fn pieces(&self, time: Time) -> impl Iterator<Item = Piece> {
        let arriving =
            self.arriving.iter().map(move |it| (it.piece, it.span.share(it.clock.local(time))));
        let leaving = self
            .leaving
            .iter()
            .map(move |it| (it.piece, it.from * (1.0 - it.span.share(it.clock.local(time)))));
        arriving.chain(leaving).filter_map(|(mut piece, opacity)| {
            piece.row.paint[3] = (opacity * 255.0 + 0.5) as u8;
            (piece.row.paint[3] > 0).then_some(piece)
        })
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.arriving.is_empty() && self.leaving.is_empty() && self.listed.is_empty()
    }
}
