//! One-off happenings, kept in the state for as long as `view` should show them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Name, Time};

/// A list that gives each pushed item a fresh name, and forgets it with age.
///
/// ```
/// # use sonorama_dsl::*;
/// let mut bangs: Cues<Vec3> = Cues::new("bang", 1.0);
/// // In `update`:
/// bangs.push(Time::ZERO, vec3(2.0, 0.0, -5.0));
/// // In `view`:
/// # let scene: Scene<()> =
/// scene().with_all(bangs.iter().map(|bang| sound(bang.name(), Voice::Impact).at(bang.item)));
/// ```
///
/// A state has no clock, so old cues go at the next [`push`](Cues::push) or
/// [`forget`](Cues::forget). Struck sounds need only the first. Call the second on each frame if
/// cues are drawn or sustained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cues<T = ()> {
    name: Name,
    lifetime: f64,
    pushed: u64,
    cues: VecDeque<Cue<T>>,
}

/// An item of [`Cues`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue<T = ()> {
    name: Name,
    /// When it was pushed.
    pub time: Time,
    /// What was pushed.
    pub item: T,
}

impl<T> Cues<T> {
    /// An empty list, whose cues are named `(text, 0)`, `(text, 1)`… and last `lifetime` seconds.
    pub fn new(text: &'static str, lifetime: f64) -> Cues<T> {
        Cues { name: text.into(), lifetime, pushed: 0, cues: VecDeque::new() }
    }

    /// Adds a cue at `now`, and forgets those that are too old by then.
    pub fn push(&mut self, now: Time, item: T) {
        self.forget(now);
        self.cues.push_back(Cue { name: self.name.numbered(self.pushed.into()), time: now, item });
        self.pushed += 1;
    }

    /// Drops the cues that have had their lifetime at `now`. One pushed at `now` always stays, so
    /// that `view` sees it.
    pub fn forget(&mut self, now: Time) {
        while self.cues.front().is_some_and(|cue| cue.time < now && cue.time + self.lifetime <= now)
        {
            self.cues.pop_front();
        }
    }

    /// The cues, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Cue<T>> + ExactSizeIterator {
        self.cues.iter()
    }
}

impl<T> Cue<T> {
    /// A name that no other cue of its list has had.
    pub fn name(&self) -> Name {
        self.name.clone()
    }

    /// Seconds from its push to `now`.
    pub fn age(&self, now: Time) -> f64 {
        now.since(self.time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(cues: &Cues) -> Vec<String> {
        cues.iter().map(|cue| cue.name().to_string()).collect()
    }

    #[test]
    fn old_cues_are_forgotten_and_their_names_are_not_used_again() {
        let mut cues = Cues::new("hit", 1.0);
        for seconds in [0.0, 0.5, 1.0] {
            cues.push(Time::from_seconds(seconds), ());
        }
        assert_eq!(names(&cues), ["hit:1", "hit:2"]);
        cues.forget(Time::from_seconds(9.0));
        cues.push(Time::from_seconds(9.0), ());
        assert_eq!(names(&cues), ["hit:3"]);
    }

    #[test]
    fn cues_of_one_instant_all_reach_the_view_even_with_no_lifetime() {
        let mut cues = Cues::new("hit", 0.0);
        cues.push(Time::ZERO, ());
        cues.push(Time::ZERO, ());
        assert_eq!(names(&cues), ["hit:0", "hit:1"]);
    }
}
