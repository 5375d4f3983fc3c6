//! The rule of names for all that is drawn: what arrives fades in, and what goes fades out.

use glam::{Affine3A, vec3};
use sonorama_core::{Family, Glide, Id, Problems, Scope, When};
use sonorama_dsl::tree::Transform;
use sonorama_dsl::{Color, Path, Shape, Time};

use super::dresser::Dresser;
use super::fades::{Carried, Fades, Span};

/// One sort of thing on the stage: shapes in the world, flat ones, or lights.
pub(crate) trait Sort {
    type Item: Carried;

    /// Shows each item of a shape that has this index in its group, and is at `place`.
    fn dress(
        &mut self,
        dresser: &mut Dresser,
        shape: (&Shape, u32),
        place: Affine3A,
        around: &mut Surroundings,
        show: impl FnMut(&mut Self, Self::Item),
    );

    /// Takes an item that is not fading.
    fn stand(&mut self, scope: &Scope, item: Self::Item);

    fn fades(&mut self) -> &mut Fades<Self::Item>;
}

/// A shape's group, and where its problems go.
pub(crate) struct Surroundings<'a> {
    pub scope: &'a Scope,
    pub problems: &'a mut Problems,
}

impl Surroundings<'_> {
    pub fn path(&self, shape: &Shape) -> Path {
        self.scope.path_of(shape)
    }
}

/// The update that is under way.
pub(crate) struct Round {
    /// From 1.
    pub number: u64,
    pub when: When,
    /// Whether a shape is on its way somewhere.
    pub gliding: bool,
}

/// What is kept for a name. Its times are those of its group's clock.
pub(crate) struct Held {
    arrival: Span,
    glide: Option<Box<Glide<(Transform, Color)>>>,
}

/// Where a shape is in the world, given its group's [`carrier`](Scope::carrier).
#[inline(always)]
pub(crate) fn placed(shape: &Shape, world: Option<&Affine3A>) -> Affine3A {
    let own = shape.transform.affine();
    world.map_or(own, |world| world * own)
}

/// Makes the items of one sort in one group.
pub(crate) struct Visit<'a, S> {
    pub sort: &'a mut S,
    pub dresser: &'a mut Dresser,
    pub around: Surroundings<'a>,
    pub round: &'a mut Round,
    /// The scene's stamp, by the group's clock.
    pub stamp: Time,
    /// The group's [`carrier`](Scope::carrier).
    pub world: Option<&'a Affine3A>,
    /// How many at the start of the list have been shown already.
    pub shown: usize,
    /// How many have stayed or have no name, and are not fading.
    pub settled: usize,
}

impl<S: Sort> Visit<'_, S> {
    #[inline(always)]
    fn show(&mut self, index: u32, shape: &Shape, arrival: Span) {
        let Visit { sort, dresser, around, round, stamp, world, .. } = self;
        let (scope, is_here) = (around.scope, arrival.is_over(*stamp));
        let place = placed(shape, *world);
        sort.dress(
            dresser,
            (shape, index),
            place,
            around,
            #[inline(always)]
            |sort, item| match is_here {
                true => sort.stand(scope, item),
                false => sort.fades().arriving(item, scope, arrival, round.number),
            },
        );
    }

    #[inline(never)]
    fn show_gliding(
        &mut self,
        index: u32,
        held: &mut Held,
        last: &Shape,
        shape: &Shape,
        seconds: f32,
    ) {
        let glide =
            held.glide.get_or_insert_with(|| Glide::resting((last.transform, last.paint)).into());
        glide.aim((shape.transform, shape.paint), seconds.into(), self.stamp);
        let clock = &self.around.scope.clock;
        let shown = clock.local(self.round.when.shown);
        self.round.gliding |= !glide.is_over(shown) && !clock.is_paused();
        let (transform, paint) = glide.at(shown);
        self.show(index, &Shape { transform, paint, ..shape.clone() }, held.arrival);
    }
}

impl<S: Sort> Family<Shape> for Visit<'_, S> {
    type Held = Held;

    fn arrive(&mut self, _: Id, index: usize, shape: &Shape) -> Held {
        let (is_first, index) = (self.round.number == 1, index as u32);
        let arrival =
            if is_first { Span::OVER } else { Span::new(shape, self.around.scope, self.stamp) };
        self.show(index, shape, arrival);
        Held { arrival, glide: None }
    }

    #[inline(always)]
    fn stay(&mut self, _: Id, index: usize, held: &mut Held, last: &Shape, shape: &Shape) {
        self.settled += usize::from(held.arrival.is_over(self.stamp));
        match shape.extras.as_ref().and_then(|extras| extras.glide) {
            _ if index < self.shown => {}
            Some(seconds) => self.show_gliding(index as u32, held, last, shape, seconds),
            None => {
                held.glide = None;
                self.show(index as u32, shape, held.arrival);
            }
        }
    }

    fn go(&mut self, _: Id, held: Held, mut last: Shape) {
        let Visit { sort, dresser, around, stamp, .. } = self;
        let scope = around.scope;
        // It leaves from as far as its arrival had come.
        let (span, from) = (Span::new(&last, scope, *stamp), held.arrival.share(*stamp));
        if span.is_over(*stamp) || from == 0.0 {
            return;
        }
        if let Some(glide) = held.glide {
            (last.transform, last.paint) = glide.at(*stamp);
        }
        // Which way a mesh winds is settled as it is dressed, so it is mirrored for that if its group is.
        let flip = Affine3A::from_scale(vec3(scope.world.matrix3.determinant().signum(), 1.0, 1.0));
        sort.dress(
            dresser,
            (&last, 0),
            flip * last.transform.affine(),
            around,
            |sort, mut item| {
                item.put(&(flip * item.place()));
                sort.fades().leave(item, scope, span, from)
            },
        );
    }

    #[inline(always)]
    fn pass(&mut self, index: usize, shape: &Shape) {
        self.settled += 1;
        if index >= self.shown {
            self.show(index as u32, shape, Span::OVER);
        }
    }
}
