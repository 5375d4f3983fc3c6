//! A shape's form, placed in the world.

use std::cmp::Ordering;

use glam::{Affine3A, DMat3, DVec3, Vec3, Vec3A};
use sonorama_dsl::tree::Form;

use super::hierarchy::Bounds;
use super::unit::Unit;

/// The metres of thickness that a flat solid is lent, so that its map has an inverse.
const FILM: f64 = 1e-3;
/// Axes whose volume is less than this share of the most that they could hold lie in one plane,
/// as nearly as 32 bits can say.
const FLAT: f64 = 1e-6;

/// A form in its place in the world, for lines to hit. It allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub(super) unit: Unit,
    centre: DVec3,
    /// Takes an offset from the centre into the unit's space. It has 64 bits because a size times
    /// a scale, cubed, does not fit in 32.
    pub(super) inverse: DMat3,
    /// Half the size of the box round it.
    extent: Vec3,
    /// The normal of its plane, if it is flat.
    flat: Option<DVec3>,
}

impl Solid {
    /// `form` where `world` puts it: the group's matrix times the shape's own transform, which may
    /// shear, mirror or flatten. Sizes are 0 to 1e9, and the elements of `world` within ±1e18.
    ///
    /// A flat thing can be hit from both sides. One with no area either gives `None`, and so does a
    /// form that is not a solid. A capsule counts as its cylinder.
    pub fn new(form: &Form, world: Affine3A) -> Option<Solid> {
        let (unit, own, middle) = unit_of(form)?;
        let linear = world.matrix3.as_dmat3();
        let centre = world.translation.as_dvec3() + linear * middle;
        let mut map = linear * own;

        let [x, y, z] = [map.x_axis, map.y_axis, map.z_axis];
        let normals = [y.cross(z), z.cross(x), x.cross(y)];
        let volume = x.dot(normals[0]);
        let mut flat = None;
        if volume.abs() <= FLAT * x.length() * y.length() * z.length() {
            let thinnest = DVec3::from(normals.map(DVec3::length_squared)).max_position();
            let normal = normals[thinnest].try_normalize()?;
            // Seen along the normal, this changes nothing.
            *map.col_mut(thinnest) += normal * FILM.copysign(volume);
            flat = Some(normal);
        }
        let extent = ((map.x_axis.abs() + map.y_axis.abs() + map.z_axis.abs()) / 2.0).as_vec3();
        let inverse = map.try_inverse()?;
        let is_finite = inverse.is_finite() && centre.is_finite() && extent.is_finite();
        is_finite.then_some(Solid { unit, centre, inverse, extent, flat })
    }

    /// The `t` at which the line `from + t * along` enters it and leaves it, in that order. Either
    /// may be negative, and both are finite. For a flat thing they are equal.
    ///
    /// A line that only touches the surface hits. One that lies in a flat thing's plane does not,
    /// nor one with an `along` of zero. Round forms are truly round, where meshes have facets.
    pub fn hit(&self, from: Vec3, along: Vec3) -> Option<[f32; 2]> {
        if !(from.is_finite() && along.is_finite()) {
            return None;
        }
        let (from, along) = (from.as_dvec3(), along.as_dvec3());
        let crossing = match self.flat {
            None => self.cross(from, along)?,
            Some(normal) => {
                let t = normal.dot(self.centre - from) / normal.dot(along);
                let point = t.is_finite().then(|| from + t * along)?;
                self.cross(point, normal).map(|_| [t, t])?
            }
        };
        Some(crossing.map(|t| (t as f32).clamp(f32::MIN, f32::MAX)))
    }

    /// As [`Solid::hit`] for a finite line, but a flat thing is [`FILM`] thick.
    #[inline]
    pub(super) fn cross(&self, from: DVec3, along: DVec3) -> Option<[f64; 2]> {
        self.unit.cross(self.local(from), self.inverse * along)
    }

    /// A point of the world, in the unit's space.
    #[inline]
    pub(super) fn local(&self, point: DVec3) -> DVec3 {
        self.inverse * (point - self.centre)
    }

    /// It, grown by a little more than the rounding of its place, so that no line slips between
    /// two solids that were meant to touch.
    pub(super) fn sealed(self) -> Solid {
        let metres = 1e-5 + 5e-7 * self.centre.abs().max_element();
        let Solid { inverse: DMat3 { x_axis: x, y_axis: y, z_axis: z }, .. } = self;
        let per_metre = (x * x + y * y + z * z).map(f64::sqrt);
        // The limit is for a thin wedge, whose edge moves much further than its faces.
        let growth = 1.0 + 1e-6 + (2.0 * metres * per_metre).min(DVec3::splat(2e-3));
        let inverse = DMat3::from_diagonal(growth.recip()) * self.inverse;
        Solid { inverse, extent: self.extent * growth.max_element() as f32, ..self }
    }

    /// A box that holds it in spite of rounding.
    pub(super) fn bounds(&self) -> Bounds {
        let (centre, extent) = (self.centre.as_vec3a(), Vec3A::from(self.extent));
        let extent = extent + (extent + centre.abs()) * 1e-6;
        Bounds { low: centre - extent, high: centre + extent }
    }

    /// An order in which only solids of the same form in the same place are equal.
    pub(super) fn order(&self, other: &Solid) -> Ordering {
        let key = |it: &Solid| (it.centre.to_array(), it.inverse.to_cols_array(), it.unit);
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

/// The unit that stands for a form, with the axes and the centre that make it that form.
fn unit_of(form: &Form) -> Option<(Unit, DMat3, DVec3)> {
    const CYLINDER: Unit = Unit::Rod { waist: 0.5, flare: 0.0 };
    let upright = |radius: f32, height: f32| Vec3::new(2.0 * radius, height, 2.0 * radius);
    let (unit, size) = match *form {
        Form::Cuboid { size } => (Unit::Cube, size),
        Form::Ground { width, depth } => (Unit::Cube, Vec3::new(width, 0.0, depth)),
        Form::Roof { size } => (Unit::Roof, size),
        Form::Sphere { radius } => (Unit::Ball, Vec3::splat(2.0 * radius)),
        Form::Cylinder { radius, height } => (CYLINDER, upright(radius, height)),
        Form::Capsule { radius, height } => (CYLINDER, upright(radius, height.max(2.0 * radius))),
        Form::Cone { bottom, top, height } => {
            let radius = bottom.max(top);
            let [bottom, top] = [bottom, top].map(|it| f64::from(it) / f64::from(2.0 * radius));
            (
                Unit::Rod { waist: bottom.midpoint(top), flare: top - bottom },
                upright(radius, height),
            )
        }
        Form::Line { from, to, width } => {
            let (from, to, width) = (from.as_dvec3(), to.as_dvec3(), f64::from(width));
            let (x, z) = (to - from).try_normalize()?.any_orthonormal_pair();
            let axes = DMat3::from_cols(x * width, to - from, z * width);
            return Some((CYLINDER, axes, from.midpoint(to)));
        }
        _ => return None,
    };
    Some((unit, DMat3::from_diagonal(size.as_dvec3()), DVec3::ZERO))
}
