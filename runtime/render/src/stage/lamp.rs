//! A light, ready to shine.

use glam::{Affine3A, Vec3};
use sonorama_dsl::Shape;
use sonorama_dsl::tree::Form;

use super::dresser::Dresser;
use super::fades::Carried;
use super::troupe::Member;
use super::visit::Surroundings;

/// The share of daylight at which a light with no range of its own would end.
const FAINT: f32 = 1.0 / 400.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lamp {
    /// It shines along −Z.
    pub place: Affine3A,
    /// In linear light, at 1 m.
    pub light: Vec3,
    pub range: f32,
    /// The whole angle of a spot light.
    pub cone: Option<f32>,
}

impl Member for Lamp {
    fn new(
        _: &mut Dresser,
        (shape, _): (&Shape, u32),
        place: Affine3A,
        _: &mut Surroundings,
    ) -> Option<Lamp> {
        let Form::Light { strength, range, cone } = shape.form else { return None };
        let range = range.unwrap_or((strength / FAINT).sqrt());
        (strength > 0.0).then(|| Lamp {
            place,
            light: shape.paint.linear() * strength,
            range,
            cone,
        })
    }
}

impl Carried for Lamp {
    fn put(&mut self, place: &Affine3A) {
        self.place = *place;
    }

    fn place(&self) -> Affine3A {
        self.place
    }
}
