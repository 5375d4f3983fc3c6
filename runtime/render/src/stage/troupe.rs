//! Flat shapes and lights, which are few enough to be kept group by group.

use std::collections::BTreeMap;

use glam::Affine3A;
use sonorama_core::{Id, Scope, Scopes};
use sonorama_dsl::{Shape, Time};

use super::dresser::Dresser;
use super::fades::{Carried, Fades, Seen};
use super::rewritten::Rewritten;
use super::visit::{Sort, Surroundings};

/// What one shape can become.
pub(crate) trait Member: Carried + PartialEq + Sized {
    /// `index` is its place among its group's. Gives `None` if there is nothing to draw.
    fn new(
        dresser: &mut Dresser,
        shape: (&Shape, u32),
        place: Affine3A,
        around: &mut Surroundings,
    ) -> Option<Self>;
}

pub(crate) struct Troupe<T> {
    /// Those that are not fading, for each group that has any.
    standing: BTreeMap<Id, Rewritten<T>>,
    fades: Fades<T>,
    changed: bool,
}

impl<T> Default for Troupe<T> {
    fn default() -> Troupe<T> {
        Troupe { standing: BTreeMap::new(), fades: Fades::default(), changed: false }
    }
}

impl<T: Member> Troupe<T> {
    /// A group is about to be given all its members again.
    #[inline]
    pub fn begin(&mut self, group: Id) {
        self.fades.unlist(group);
    }

    /// It has been given them.
    #[inline]
    pub fn end(&mut self, group: Id) {
        let Some(members) = self.standing.get_mut(&group) else { return };
        self.changed |= members.finish();
        if members.is_empty() {
            self.standing.remove(&group);
        }
    }

    /// Ends an update, and says whether the picture may have changed.
    pub fn settle(&mut self, scopes: &Scopes, time: Time) -> bool {
        let arrived = |group, member| self.standing.entry(group).or_default().append(member);
        self.fades.settle(scopes, time, arrived) | std::mem::take(&mut self.changed)
    }

    /// Each as it is at `time`, in an order that only an update changes.
    pub fn all(&self, time: Time) -> impl Iterator<Item = Seen<'_, T>> {
        let standing = self.standing.iter().flat_map(|(&group, members)| {
            members.iter().map(move |item| Seen { group, item, opacity: 1.0, is_leaving: false })
        });
        self.fades.seen(time).chain(standing)
    }

    pub fn is_changing(&self, time: Time) -> bool {
        !self.fades.are_over(time)
    }
}

impl<T: Member> Sort for Troupe<T> {
    type Item = T;

    fn dress(
        &mut self,
        dresser: &mut Dresser,
        shape: (&Shape, u32),
        place: Affine3A,
        around: &mut Surroundings,
        mut show: impl FnMut(&mut Self, T),
    ) {
        T::new(dresser, shape, place, around).into_iter().for_each(|member| show(self, member));
    }

    fn stand(&mut self, scope: &Scope, member: T) {
        self.standing.entry(scope.id).or_default().push(member);
    }

    fn fades(&mut self) -> &mut Fades<T> {
        &mut self.fades
    }
}
