//! Shapes in the world, as a line of sight meets them.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A, vec2};
use sonorama_core::{Cover, Limb, Solid, Triangles};
use sonorama_dsl::tree::{AnyColumn, Content, Form, Scales};
use sonorama_dsl::{Ray, Shape};

/// How many triangles of a mesh are tried as places to point at.
const TRIED: usize = 32;

/// One copy of a shape, in its own space.
pub(super) enum Body {
    Solid(Form),
    /// With the matrix from their space to its own.
    Triangles(Arc<Triangles>, Affine3A, bool),
    Limbs(Arc<[Limb]>),
    Card {
        low: Vec2,
        high: Vec2,
        is_round: bool,
        is_fixed: bool,
        rolls: bool,
    },
}

/// A line of sight, as far as it is still worth following.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub ray: Ray,
    /// Metres.
    pub limit: f32,
    /// The camera's.
    pub turn: Quat,
    /// Whether it passes through the glass of a model.
    pub sees_through: bool,
}

/// Where a line of sight meets a shape.
pub(super) struct Contact {
    pub distance: f32,
    pub index: usize,
    /// From the space of the copy that was met to the world's.
    pub world: Affine3A,
}

impl Sight {
    /// Whether it can meet what is within `radius` of a point. It cannot if either is NaN.
    #[inline]
    pub fn nears(&self, centre: Vec3A, radius: f32) -> bool {
        let (off, along) = (centre - Vec3A::from(self.ray.from), Vec3A::from(self.ray.along));
        let ahead = off.dot(along);
        // With room for rounding.
        let radius = 1.001 * radius + 1e-5 * ahead.abs();
        off.cross(along).length_squared() <= radius * radius
            && -radius <= ahead
            && ahead - radius <= self.limit
    }
}

/// At least the most by which a matrix lengthens anything, and just that if it has no shear.
pub(super) fn stretch(world: &Affine3A) -> f32 {
    let squares = (world.matrix3.transpose() * world.matrix3).abs();
    (squares * Vec3A::ONE).max_element().sqrt()
}

/// How far a form reaches from its origin, if its sizes say.
#[inline]
pub(super) fn reach(form: &Form) -> Option<f32> {
    Some(match *form {
        Form::Cuboid { size } | Form::Roof { size } => size.length() / 2.0,
        Form::Sphere { radius } => radius,
        Form::Cylinder { radius, height } => vec2(radius, height / 2.0).length(),
        Form::Cone { bottom, top, height } => vec2(bottom.max(top), height / 2.0).length(),
        Form::Ground { width, depth } => vec2(width, depth).length() / 2.0,
        Form::Line { from, to, width } => from.length().max(to.length()) + width / 2.0,
        Form::Capsule { radius, height } => radius.max(height / 2.0),
        Form::Torus { radius, tube } => radius + tube,
        _ => return None,
    })
}

/// How far a path or a mesh reaches at most, without its triangles.
pub(super) fn knotted_reach(shape: &Shape) -> Option<f32> {
    let Content::Knots(knots) = &shape.extras().content else { return None };
    let most = |column: AnyColumn| column.span().map(|[low, high]| high.max(-low) as f32);
    let widest = knots.scales.as_ref().and_then(|scales| most(scales.erased())).unwrap_or(1.0);
    let width = if let Form::Path { width } = shape.form { width * widest } else { 0.0 };
    // The corner of a cube, and as much again for a spline that swings wide.
    Some(3.5 * most(knots.positions.erased())? + width)
}

impl Body {
    /// A card of this size, with a shape's pivot on its origin.
    pub fn card(shape: &Shape, size: Vec2) -> Body {
        let share = shape.extras().sheet.pivot().share();
        let low = vec2(-share.x, share.y - 1.0) * size;
        let is_round =
            matches!(shape.form, Form::Point { .. }) && shape.extras().look.texture.is_none();
        Body::Card {
            low,
            high: low + size,
            is_round,
            is_fixed: shape.extras().look.fixed,
            rolls: shape.words().is_none(),
        }
    }

    /// Each mesh, with its place and whether it can be seen through, and from behind.
    fn meshes(&self) -> impl Iterator<Item = (&Triangles, Affine3A, [bool; 2])> {
        let (own, limbs) = match self {
            Body::Triangles(triangles, place, backs) => {
                (Some((&**triangles, *place, [false, *backs])), &[][..])
            }
            Body::Limbs(limbs) => (None, &limbs[..]),
            _ => (None, &[][..]),
        };
        let limbs = limbs.iter().map(|it| {
            (&*it.triangles, it.place, [it.surface.cover == Cover::Blend, it.surface.two_sided])
        });
        own.into_iter().chain(limbs)
    }

    /// How far it reaches from its origin.
    pub fn reach(&self) -> f32 {
        let farthest = |(triangles, place, _): (&Triangles, Affine3A, _)| {
            let [low, high] = triangles.bounds;
            place.transform_point3(low.midpoint(high)).length()
                + stretch(&place) * low.distance(high) / 2.0
        };
        match self {
            Body::Solid(form) => reach(form).unwrap_or_default(),
            Body::Card { low, high, .. } => low.abs().max(high.abs()).length(),
            _ => self.meshes().map(farthest).fold(0.0, f32::max),
        }
    }

    /// Some points that are in it or on it.
    pub fn points(&self) -> Vec<Vec3> {
        match *self {
            Body::Solid(Form::Line { from, to, .. }) => vec![from.midpoint(to)],
            Body::Solid(_) => vec![Vec3::ZERO],
            Body::Card { low, high, .. } => vec![low.midpoint(high).extend(0.0)],
            _ => Vec::from_iter(self.meshes().flat_map(|(mesh, place, _)| {
                mesh.indices.iter().step_by(mesh.indices.len() / TRIED + 1).map(move |corners| {
                    let corners = corners.iter().map(|at| mesh.vertices[*at as usize].position);
                    place.transform_point3(corners.sum::<Vec3>() / 3.0)
                })
            })),
        }
    }

    /// Gives each copy of `shape` whose centre and reach pass a test, with its index and its matrix.
    /// `whole` is the shape's matrix, and `turn` the camera's.
    pub fn copies(
        &self,
        shape: &Shape,
        (whole, turn): (Affine3A, Quat),
        wanted: impl Fn(Vec3A, f32) -> bool,
        mut take: impl FnMut(usize, Affine3A),
    ) {
        let Some(copies) = &shape.extras().copies else {
            if wanted(whole.translation, self.reach() * stretch(&whole)) {
                take(0, self.facing(whole, turn));
            }
            return;
        };
        let each = copies.each.affine();
        let own = each.translation.length() + self.reach() * stretch(&each);
        let reach = own * stretch(&whole);
        let (even, by_axis) = match &copies.scales {
            Some(Scales::Even(scales)) => (&scales[..], &[][..]),
            Some(Scales::ByAxis(scales)) => (&[][..], &scales[..]),
            None => (&[][..], &[][..]),
        };
        for (index, at) in copies.positions.iter().enumerate() {
            let most = by_axis.get(index).map(|scale| scale.abs().max_element());
            let scale = even.get(index).map(|scale| scale.abs()).or(most).unwrap_or(1.0);
            if wanted(whole.transform_point3a((*at).into()), reach * scale) {
                take(index, self.facing(whole * copies.transform(index).affine() * each, turn));
            }
        }
    }

    /// Turns a card to the camera's plane, unless it is fixed.
    fn facing(&self, world: Affine3A, turn: Quat) -> Affine3A {
        let Body::Card { is_fixed, rolls, .. } = self else { return world };
        let [x, y] = [world.x_axis, world.y_axis];
        let hand = if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        // As `mesh.wgsl` has it.
        let rise = vec2(y.normalize_or_zero().y, hand * x.normalize_or_zero().y);
        let roll = if *rolls && rise.length() > 1e-3 { rise.to_angle() } else { 0.0 };
        let turn = turn * Quat::from_rotation_z(roll);
        let [x, y] = match is_fixed {
            true => [x, y],
            false => [turn * Vec3A::X * x.length() * hand, turn * Vec3A::Y * y.length()],
        };
        Affine3A { matrix3: Mat3A::from_cols(x, y, x.cross(y).normalize()), ..world }
    }

    /// Where a line of sight first meets any copy of `shape`, whose matrix is `whole`.
    pub fn meet(&self, shape: &Shape, whole: Affine3A, sight: &Sight) -> Option<Contact> {
        let mut nearest: Option<Contact> = None;
        let nears = |centre, reach| sight.nears(centre, reach);
        self.copies(shape, (whole, sight.turn), nears, |index, world| {
            let limit = nearest.as_ref().map_or(sight.limit, |it| it.distance.next_down());
            if let Some(distance) =
                self.distance(world, sight).filter(|it| (0.0..=limit).contains(it))
            {
                nearest = Some(Contact { distance, index, world });
            }
        });
        nearest
    }

    fn distance(&self, world: Affine3A, sight: &Sight) -> Option<f32> {
        let Ray { from, along } = sight.ray;
        let within = |world: Affine3A| {
            let inverse = Some(world.inverse()).filter(Affine3A::is_finite)?;
            Some((
                inverse.transform_vector3(from - Vec3::from(world.translation)),
                inverse.transform_vector3(along),
            ))
        };
        match *self {
            _ if !world.is_finite() => None,
            Body::Solid(form) => Solid::new(&form, world)?.hit(from, along).map(|[enter, _]| enter),
            Body::Card { low, high, is_round, .. } => {
                let (from, along) = within(world)?;
                let distance = -from.z / along.z;
                let off = ((from + distance * along).truncate() - low) / (high - low) * 2.0 - 1.0;
                let is_on =
                    if is_round { off.length() <= 1.0 } else { off.abs().cmple(Vec2::ONE).all() };
                is_on.then_some(distance)
            }
            _ => {
                let meshes =
                    self.meshes().filter(|(.., [is_glass, _])| !(*is_glass && sight.sees_through));
                let distances = meshes.filter_map(|(triangles, place, [_, backs])| {
                    let (from, along) = within(world * place)?;
                    triangles.hit_sides(from, along, backs).map(|(distance, _)| distance)
                });
                distances.reduce(f32::min)
            }
        }
    }
}
