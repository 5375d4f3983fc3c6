//! Things on their way in or out.

use glam::Affine3A;
use slotmap::SecondaryMap;
use sonorama_core::{Id, Scope, Scopes};
use sonorama_dsl::tree::Clock;
use sonorama_dsl::{Shape, Time};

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
        match shape.own_fade().map(f64::from).or(scope.fade).unwrap_or(USUAL) {
            0.0 => Span::OVER,
            seconds => Span { start, end: start + seconds },
        }
    }

    #[inline]
    pub fn is_over(self, time: Time) -> bool {
        time >= self.end
    }

    /// The share of it that has passed, from 0 to 1.
    pub fn share(self, time: Time) -> f32 {
        if self.is_over(time) {
            return 1.0;
        }
        let passed = time.samples().saturating_sub(self.start.samples());
        passed as f32 / (self.end.samples() - self.start.samples()).max(1) as f32
    }
}

/// What a shape becomes on the stage.
pub(crate) trait Carried {
    /// Puts it where `place` says.
    fn put(&mut self, place: &Affine3A);

    fn place(&self) -> Affine3A;
}

/// An item at one moment.
pub(crate) struct Seen<'a, T> {
    pub group: Id,
    pub item: &'a T,
    pub opacity: f32,
    pub is_leaving: bool,
}

/// All of one sort that were in mid-fade at the last update.
pub(crate) struct Fades<T> {
    arriving: Vec<Arriving<T>>,
    leaving: Vec<Leaving<T>>,
    /// The update that last visited a group, if that left it with arrivals. Any other arrivals of
    /// the group are stale.
    listed: SecondaryMap<Id, u64>,
}

impl<T> Default for Fades<T> {
    fn default() -> Fades<T> {
        Fades { arriving: Vec::new(), leaving: Vec::new(), listed: SecondaryMap::new() }
    }
}

struct Fade<T> {
    item: T,
    group: Id,
    clock: Clock,
    span: Span,
}

struct Arriving<T> {
    fade: Fade<T>,
    round: u64,
}

struct Leaving<T> {
    fade: Fade<T>,
    /// Its opacity when its name went.
    from: f32,
    /// Its place in its group.
    own: Affine3A,
}

impl<T> Fade<T> {
    fn share(&self, time: Time) -> f32 {
        self.span.share(self.clock.local(time))
    }

    fn is_over(&self, time: Time) -> bool {
        self.span.is_over(self.clock.local(time))
    }
}

impl<T: Carried> Fades<T> {
    /// Drops a group's arrivals, before a visit lists those that it still has.
    #[inline]
    pub fn unlist(&mut self, group: Id) {
        self.listed.remove(group);
    }

    /// Lists one that is still fading in.
    pub fn arriving(&mut self, item: T, scope: &Scope, span: Span, round: u64) {
        self.listed.insert(scope.id, round);
        let fade = Fade { item, group: scope.id, clock: scope.clock, span };
        self.arriving.push(Arriving { fade, round });
    }

    /// Starts to fade one out from an opacity. It is placed within its group, and not yet in the world.
    pub fn leave(&mut self, mut item: T, scope: &Scope, span: Span, from: f32) {
        let own = item.place();
        item.put(&(scope.world * own));
        let fade = Fade { item, group: scope.id, clock: scope.clock, span };
        self.leaving.push(Leaving { fade, from, own });
    }

    /// Ends an update: moves what is leaving with its group, and drops finished fades. One that has
    /// finished arriving in a group which was not visited is handed to `arrived`. Says whether there
    /// was any fade.
    pub fn settle(&mut self, scopes: &Scopes, time: Time, mut arrived: impl FnMut(Id, T)) -> bool {
        let any = !(self.arriving.is_empty() && self.leaving.is_empty());
        self.arriving.retain(|it| self.listed.get(it.fade.group) == Some(&it.round));
        for Arriving { fade, .. } in self.arriving.extract_if(.., |it| it.fade.is_over(time)) {
            arrived(fade.group, fade.item);
        }
        self.leaving.retain_mut(|Leaving { fade, own, .. }| {
            match scopes.get(fade.group) {
                Some(scope) => {
                    fade.item.put(&(scope.world * *own));
                    fade.clock = scope.clock;
                }
                // With its group gone, nothing else could end a pause.
                None => fade.clock.set(time, false, fade.clock.tempo()),
            }
            !fade.is_over(time)
        });
        any
    }

    fn all(&self) -> impl Iterator<Item = &Fade<T>> {
        self.arriving.iter().map(|it| &it.fade).chain(self.leaving.iter().map(|it| &it.fade))
    }

    /// Whether each is over or paused.
    pub fn are_over(&self, time: Time) -> bool {
        self.all().all(|fade| fade.clock.is_paused() || fade.is_over(time))
    }

    /// Each as it is at `time`, in an order that only an update changes.
    pub fn seen(&self, time: Time) -> impl Iterator<Item = Seen<'_, T>> {
        let leaving = self.leaving.iter().map(|it| (&it.fade, Some(it.from)));
        leaving.chain(self.arriving.iter().map(|it| (&it.fade, None))).map(move |(fade, from)| {
            let opacity = from.map_or(fade.share(time), |from| from * (1.0 - fade.share(time)));
            Seen { group: fade.group, item: &fade.item, opacity, is_leaving: from.is_some() }
        })
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.all().next().is_none() && self.listed.is_empty()
    }
}
