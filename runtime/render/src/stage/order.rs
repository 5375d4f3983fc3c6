//! The order in which flat shapes are drawn.

use std::hash::BuildHasher;

use foldhash::HashMap;
use sonorama_core::{Id, Scopes};
use sonorama_dsl::{Path, Time};

use super::fades::Seen;
use super::flat::{Flat, Ranked};
use super::troupe::Troupe;

/// What tells a flat shape from one scene to the next: its group, its name or else its form and paint,
/// and whether it is leaving. Those that share a mark are told apart by their order.
type Mark = (Id, u64, bool);

/// A group's flat shapes go as they were added, with its groups among them. One that is leaving has no
/// place in the scene, so it stays just over the nearest thing that it was over.
#[derive(Default)]
pub(crate) struct Order {
    /// From the bottom up: the place of each in its troupe, and its mark.
    places: Vec<usize>,
    marks: Vec<Mark>,
    /// The group that the pointer is on, and whether it is pressed.
    pointed: Option<(Id, bool)>,
}

impl Order {
    /// Follows an update, and says whether anything has changed.
    pub fn follow(
        &mut self,
        flats: &Troupe<Ranked>,
        scopes: &Scopes,
        pointed: Option<&(Path, bool)>,
    ) -> bool {
        let all = Vec::from_iter(flats.all(Time::ZERO));
        if all.is_empty() && self.places.is_empty() {
            return false;
        }
        let (leaving, mut places): (Vec<_>, Vec<_>) =
            (0..all.len()).partition(|at| all[*at].is_leaving);
        let mut ranks = HashMap::default();
        for group in
            places.chunk_by(|a, b| all[*a].group == all[*b].group).map(|run| all[run[0]].group)
        {
            ranks.entry(group).or_insert_with(|| self::ranks(group, scopes));
        }
        let key =
            |it: &Seen<Ranked>| ranks[&it.group].iter().copied().chain([[it.item.0, u32::MAX]]);
        places.sort_by(|a, b| match (&all[*a], &all[*b]) {
            (a, b) if a.group == b.group => a.item.0.cmp(&b.item.0),
            (a, b) => key(a).cmp(key(b)),
        });
        let marks = Vec::from_iter(all.iter().map(mark));
        if !leaving.is_empty() {
            places = self.with_leaving(&places, &leaving, &marks);
        }
        let pointed = pointed.and_then(|(path, pressed)| Some((scopes.find(path)?, *pressed)));
        let pointed = pointed.filter(|(group, _)| ranks.contains_key(group));
        let changed = (&places, pointed) != (&self.places, self.pointed);
        *self = Order { marks: places.iter().map(|at| marks[*at]).collect(), places, pointed };
        changed
    }

    /// Puts those that are leaving among the rest, by the last order.
    fn with_leaving(&self, staying: &[usize], leaving: &[usize], marks: &[Mark]) -> Vec<usize> {
        // For each mark, where it is now, with the lowest last.
        let mut now = HashMap::<_, Vec<_>>::default();
        staying
            .iter()
            .enumerate()
            .rev()
            .for_each(|(rank, at)| now.entry(marks[*at]).or_default().push(rank));
        // For each that was there: how many that stay are under it, and its own old rank.
        let (mut was, mut under) = (HashMap::default(), 0);
        for (old, mark) in self.marks.iter().enumerate() {
            under = now.get_mut(mark).and_then(Vec::pop).map_or(under, |rank| rank + 1);
            was.insert(*mark, (under, old));
        }
        let rank = |mark @ (group, own, _): Mark| was.get(&mark).or(was.get(&(group, own, false)));
        let leaving = leaving.iter().map(|at| (rank(marks[*at]).copied().unwrap_or_default(), *at));
        let staying = staying.iter().enumerate().map(|(rank, at)| ((rank, usize::MAX), *at));
        let mut all = Vec::from_iter(staying.chain(leaving));
        all.sort_unstable();
        all.into_iter().map(|(_, at)| at).collect()
    }

    /// Those that can be seen at `time`, from the bottom up. Each has its opacity, and how far it is
    /// lightened, or if negative darkened.
    pub fn arrange<'a>(&self, flats: &'a Troupe<Ranked>, time: Time) -> Vec<(&'a Flat, f32, f32)> {
        let all = Vec::from_iter(flats.all(time));
        let light = |group, flat: &Flat| match self.pointed {
            Some((pointed, pressed)) if pointed == group && flat.shape.extras().sheet.lively => {
                if pressed {
                    -0.15
                } else {
                    0.15
                }
            }
            _ => 0.0,
        };
        let seen = self.places.iter().map(|at| &all[*at]).filter(|it| it.opacity > 0.0);
        seen.map(|&Seen { group, item: (_, flat), opacity, .. }| {
            (flat, opacity, light(group, flat))
        })
        .collect()
    }
}

/// The ranks from the top of the scene down to a group.
fn ranks(group: Id, scopes: &Scopes) -> Vec<[u32; 2]> {
    let rank = |group| scopes.get(group)?.rank;
    let mut ranks = Vec::from_iter(
        std::iter::successors(rank(group), |(outer, _)| rank(*outer)).map(|it| it.1),
    );
    ranks.reverse();
    ranks
}

fn mark(&Seen { group, item: (_, Flat { shape, .. }), is_leaving, .. }: &Seen<Ranked>) -> Mark {
    let look =
        shape.name.is_none().then(|| (std::mem::discriminant(&shape.form), shape.paint.bytes()));
    (group, foldhash::fast::FixedState::default().hash_one((&shape.name, look)), is_leaving)
}
