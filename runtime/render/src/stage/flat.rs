//! A shape on the window, ready to draw.

use std::sync::Arc;

use glam::Affine3A;
use sonorama_core::{Paragraph, Problem, Texture};
use sonorama_dsl::{Anchor, Shape};

use super::dresser::Dresser;
use super::fades::Carried;
use super::troupe::Member;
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
