//! What the tests of solids and of walls share.

mod solids;
mod walls;

use glam::{Affine3A, Quat, Vec3, vec3};
use sonorama_dsl::Rng;
use sonorama_dsl::tree::Form;

use super::Solid;

/// A point of the cube that reaches `half` each way from the origin.
fn point(rng: &mut Rng, half: f32) -> Vec3 {
    vec3(rng.range(-half..half), rng.range(-half..half), rng.range(-half..half))
}

fn turn(rng: &mut Rng) -> Affine3A {
    Affine3A::from_quat(Quat::from_scaled_axis(point(rng, 3.0)))
}

/// One of each form, with sizes from 0.5 to 3 m.
fn forms(rng: &mut Rng) -> [Form; 8] {
    let size = point(rng, 1.25) + 1.75;
    [
        Form::Cuboid { size },
        Form::Roof { size },
        Form::Sphere { radius: size.x },
        Form::Cylinder { radius: size.x, height: size.y },
        Form::Cone { bottom: size.x, top: size.z, height: size.y },
        Form::Cone { bottom: size.x, top: 0.0, height: size.y },
        Form::Line { from: point(rng, 2.0), to: point(rng, 2.0), width: size.x },
        Form::Ground { width: size.x, depth: size.z },
    ]
}

fn placed(form: Form, at: Vec3) -> Solid {
    Solid::new(&form, Affine3A::from_translation(at)).unwrap()
}

#[track_caller]
fn assert_near(got: f32, wanted: f32, within: f32) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}
