//! A shape on the window, ready to draw.

use std::sync::Arc;

use foldhash::HashMap;
use glam::Affine3A;
use sonorama_core::{Id, Paragraph, Problem, Scopes, Texture};
use sonorama_dsl::{Anchor, Path, Shape, Time};

use super::dresser::Dresser;
use super::fades::Carried;
use super::troupe::{Member, Troupe};
use super::visit::Surroundings;

/// A good flat shape, with what it needs of its files.
#[derive(Clone)]
pub(crate) struct Flat {
    pub shape: Shape,
    /// Its own transform, within those of its groups.
    pub world: Affine3A,
    /// Its own, or the nearest of its groups'.
    pub anchor: Option<Anchor>,
    /// There is one if it is a text.
    pub paragraph: Option<Arc<Paragraph>>,
    /// There is one if it is an image, or names a texture.
    pub texture: Option<Arc<Texture>>,
}

impl PartialEq for Flat {
    fn eq(&self, other: &Flat) -> bool {
        let files = |it: &Flat| {
            (it.paragraph.as_ref().map(Arc::as_ptr), it.texture.as_ref().map(Arc::as_ptr))
        };
        (self.world, self.anchor, files(self)) == (other.world, other.anchor, files(other))
            && self.shape == other.shape
    }
}

/// A flat shape, after its place among its group's.
pub(crate) type Ranked = (u32, Flat);

impl Member for Ranked {
    fn new(
        dresser: &mut Dresser,
        (shape, index): (&Shape, u32),
        world: Affine3A,
        around: &mut Surroundings,
    ) -> Option<Ranked> {
        if world.translation.y != 0.0 {
            let cause = "this flat shape is in a group that has a place in the world";
            let remedy = "Place the group by two numbers, or use a `label` or a `sprite`";
            around.problems.report(Problem::new(around.path(shape), cause, remedy));
        }
        let paragraph = match shape.words() {
            Some(_) => Some(dresser.paragraph(shape, around)?),
            None => None,
        };
        let texture = match &shape.extras().look.texture {
            Some(file) => Some(dresser.texture(file, shape, around)?),
            None => None,
        };
        let anchor = shape.extras().sheet.anchor.or(around.scope.anchor);
        Some((index, Flat { shape: shape.clone(), world, anchor, paragraph, texture }))
    }
}

impl Carried for Ranked {
    fn put(&mut self, place: &Affine3A) {
        self.1.world = *place;
    }

    fn place(&self) -> Affine3A {
        self.1.world
    }
}

/// The order of drawing: a group's flat shapes as they were added, with its groups among them.
#[derive(Default, PartialEq)]
pub(crate) struct Order {
    /// For each group that has flat shapes, the ranks from the top of the scene down to it. One that
    /// has gone keeps those that it had.
    ranks: HashMap<Id, Vec<[u32; 2]>>,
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
        let mut next = Order::default();
        for group in flats.groups() {
            next.ranks.entry(group).or_insert_with(|| {
                let Some(scope) = scopes.get(group) else {
                    return self.ranks.get(&group).cloned().unwrap_or_default();
                };
                let outwards =
                    std::iter::successors(scope.rank, |(outer, _)| scopes.get(*outer)?.rank);
                let mut ranks = Vec::from_iter(outwards.map(|(_, rank)| rank));
                ranks.reverse();
                ranks
            });
        }
        let pointed = pointed.and_then(|(path, pressed)| Some((scopes.find(path)?, *pressed)));
        next.pointed = pointed.filter(|(group, _)| next.ranks.contains_key(group));
        std::mem::replace(self, next) != *self
    }

    /// Those that can be seen at `time`, from the bottom up. Each has its opacity, and how far it is
    /// lightened, or if negative darkened.
    pub fn arrange<'a>(&self, flats: &'a Troupe<Ranked>, time: Time) -> Vec<(&'a Flat, f32, f32)> {
        let mut seen = Vec::from_iter(flats.seen(time));
        let key = |&(group, (index, _), _): &(Id, &Ranked, f32)| {
            self.ranks[&group].iter().copied().chain([[*index, u32::MAX]])
        };
        seen.sort_by(|a, b| if a.0 == b.0 { a.1.0.cmp(&b.1.0) } else { key(a).cmp(key(b)) });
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
        seen.into_iter()
            .map(|(group, (_, flat), opacity)| (flat, opacity, light(group, flat)))
            .collect()
    }
}
