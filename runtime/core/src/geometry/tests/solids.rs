//! Where lines hit solids, and which boxes the hierarchy finds.

use glam::Vec3Swizzles;

use super::*;
use crate::geometry::hierarchy::Hierarchy;

#[track_caller]
fn assert_hits(solid: &Solid, from: [f32; 3], along: [f32; 3], wanted: [f32; 2]) {
    let [enter, leave] = solid.hit(from.into(), along.into()).expect("it missed");
    assert_near(enter, wanted[0], 1e-5);
    assert_near(leave, wanted[1], 1e-5);
}

#[test]
fn each_form_is_hit_where_it_is_drawn() {
    let size = vec3(2.0, 4.0, 6.0);
    let cone = Form::Cone { bottom: 2.0, top: 0.0, height: 2.0 };
    let cylinder = Form::Cylinder { radius: 5.0, height: 4.0 };
    let line = Form::Line { from: Vec3::X, to: 4.0 * Vec3::X, width: 1.0 };
    let [x, y, z] = Vec3::AXES.map(Into::into);
    for (form, from, along, wanted) in [
        (Form::Cuboid { size }, [-5.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 3.0]),
        (Form::Cuboid { size }, [1.0, 2.0, 1.0], z, [-4.0, 2.0]),
        (Form::Sphere { radius: 5.0 }, [-9.0, 3.0, 0.0], x, [5.0, 13.0]),
        (cylinder, [0.0, 1.0, 3.0], x, [-4.0, 4.0]),
        (cylinder, [3.0, 5.0, 3.0], y, [-7.0, -3.0]),
        (cone, [0.0, 0.5, 0.0], x, [-0.5, 0.5]),
        (cone, [0.5, 0.0, 0.0], y, [-1.0, 0.5]),
        (cone, [0.0, 3.0, 0.0], [0.0, -1.0, 0.0], [2.0, 4.0]),
        (cone, [0.0, -1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0]),
        (Form::Cone { bottom: 1.0, top: 3.0, height: 2.0 }, [0.0, 0.5, 0.0], z, [-2.5, 2.5]),
        (Form::Roof { size }, [0.0, 0.0, 2.0], x, [-0.5, 0.5]),
        (Form::Roof { size }, [0.25, 0.0, 0.0], y, [-2.0, 1.0]),
        (Form::Roof { size }, [0.0, 1.9, 0.0], z, [-3.0, 3.0]),
        (Form::Ground { width: 2.0, depth: 6.0 }, [0.0, 2.0, 0.0], [0.0, -1.0, 1.0], [2.0, 2.0]),
        (line, [0.0, 0.4, 0.0], x, [1.0, 4.0]),
        (line, [2.0, 0.3, 0.0], z, [-0.4, 0.4]),
    ] {
        assert_hits(&placed(form, Vec3::ZERO), from, along, wanted);
    }
    assert_eq!(placed(cone, Vec3::ZERO).hit(vec3(0.0, 1.5, 0.0), Vec3::X), None);
}

#[test]
fn a_flat_thing_is_hit_from_both_sides() {
    let squash = Affine3A::from_scale(vec3(1.0, 0.0, 1.0));
    // Turned before it is squashed, this cube is √2 times as wide, and no axis of it is zero.
    let askew = squash * Affine3A::from_rotation_z(std::f32::consts::FRAC_PI_4);
    for (form, world, edge) in [
        (Form::Ground { width: 2.0, depth: 2.0 }, Affine3A::IDENTITY, 1.0),
        (Form::Cuboid { size: vec3(2.0, 0.0, 2.0) }, Affine3A::IDENTITY, 1.0),
        (Form::Cuboid { size: Vec3::splat(2.0) }, askew, std::f32::consts::SQRT_2),
        (Form::Sphere { radius: 1.0 }, squash, 1.0),
        (Form::Cone { bottom: 0.0, top: 1.0, height: 0.0 }, Affine3A::IDENTITY, 1.0),
    ] {
        let solid = Solid::new(&form, world).unwrap();
        for side in [1.0, -1.0] {
            assert_hits(&solid, [edge - 1e-4, 3.0 * side, 0.0], [0.0, -side, 0.0], [3.0, 3.0]);
            assert_eq!(solid.hit(vec3(edge + 1e-4, side, 0.0), Vec3::Y), None);
        }
    }
}

#[test]
fn a_thing_with_no_area_is_no_solid() {
    for form in [
        Form::Cuboid { size: Vec3::X },
        Form::Sphere { radius: 0.0 },
        Form::Cone { bottom: 0.0, top: 0.0, height: 1.0 },
        Form::Ground { width: 0.0, depth: 1.0 },
        Form::Line { from: Vec3::ONE, to: Vec3::ONE, width: 1.0 },
        Form::Line { from: Vec3::ZERO, to: Vec3::ONE, width: 0.0 },
    ] {
        assert_eq!(Solid::new(&form, Affine3A::IDENTITY), None, "{form:?}");
    }
    assert_eq!(Solid::new(&Form::Sphere { radius: 1.0 }, Affine3A::from_scale(Vec3::X)), None);
}

/// Negative inside a form and positive outside it, in roughly metres.
fn outside(form: Form, at: Vec3) -> f32 {
    let rod = |out: f32, along: f32, length: f32| out.max(along.abs() - length / 2.0);
    match form {
        Form::Cuboid { size } => (at.abs() - size / 2.0).max_element(),
        Form::Roof { size } => {
            let half_width = size.x / 2.0 * (0.5 - at.y / size.y);
            outside(Form::Cuboid { size }, at).max(at.x.abs() - half_width)
        }
        Form::Sphere { radius } => at.length() - radius,
        Form::Cylinder { radius, height } => rod(at.xz().length() - radius, at.y, height),
        Form::Cone { bottom, top, height } => {
            rod(at.xz().length() - bottom - (top - bottom) * (0.5 + at.y / height), at.y, height)
        }
        Form::Ground { width, depth } => {
            outside(Form::Cuboid { size: vec3(width, 0.0, depth) }, at)
        }
        Form::Line { from, to, width } => {
            let (at, (axis, length)) = (at - from.midpoint(to), (to - from).normalize_and_length());
            rod(at.reject_from(axis).length() - width / 2.0, at.dot(axis), length)
        }
        _ => unreachable!("the tests make only these"),
    }
}

#[test]
fn a_hit_spans_just_the_points_inside_under_any_shear_or_mirror() {
    let (rng, mut hits) = (&mut Rng::new(1), [0; 8]);
    for _ in 0..400 {
        for (form, hits) in forms(rng).into_iter().zip(&mut hits) {
            let scale = Affine3A::from_scale(point(rng, 3.0).map(|it| it + 0.2 * it.signum()));
            let world = Affine3A::from_translation(point(rng, 9.0)) * turn(rng) * scale * turn(rng);
            let (from, along) = (point(rng, 1.5), point(rng, 1.0).normalize());
            let solid = Solid::new(&form, world).unwrap();
            let hit = solid.hit(world.transform_point3(from), world.transform_vector3(along));
            *hits += usize::from(hit.is_some());
            let outside = |t: f32| outside(form, from + t * along);
            hit.into_iter().flatten().for_each(|t| assert_near(outside(t), 0.0, 1e-3));
            for t in (-60..60).map(|step| step as f32 / 10.0).filter(|&t| outside(t).abs() > 1e-3) {
                let is_spanned = hit.is_some_and(|[enter, leave]| (enter..=leave).contains(&t));
                assert_eq!(is_spanned, outside(t) < 0.0, "{form:?} at {t}");
            }
        }
    }
    assert!(hits.iter().all(|&it| it > 50), "{hits:?}");
}

#[test]
fn a_small_thing_far_away_is_hit_exactly() {
    for form in [Form::Sphere { radius: 1e-3 }, Form::Cylinder { radius: 1e-3, height: 1.0 }] {
        let solid = placed(form, vec3(0.0, 0.0, 1e7));
        assert!(solid.hit(vec3(0.99e-3, 0.0, 0.0), Vec3::Z).is_some());
        assert!(solid.hit(vec3(1.01e-3, 0.0, 0.0), Vec3::Z).is_none());
    }
}

#[test]
fn no_size_or_scale_gives_a_number_that_is_not_finite() {
    let rng = &mut Rng::new(2);
    let wild = |rng: &mut Rng, most: f32| {
        point(rng, 1.0).map(f32::signum)
            * Vec3::from([0; 3].map(|_| *rng.pick(&[0.0, 1e-40, 1e-9, 1.0, 2.0, most]).unwrap()))
    };
    for _ in 0..3000 {
        let size = wild(rng, 1e9).abs();
        let solids = [
            Form::Cuboid { size },
            Form::Roof { size },
            Form::Sphere { radius: size.x },
            Form::Cone { bottom: size.x, top: size.z, height: size.y },
            Form::Line { from: wild(rng, 1e9), to: wild(rng, 1e9), width: size.x },
        ]
        .map(|form| {
            let [x, y, z, at] = [0; 4].map(|_| wild(rng, 1e18).into());
            Solid::new(&form, Affine3A::from_cols(x, y, z, at))
        });
        let (a, b) = (wild(rng, 1e18), wild(rng, f32::MAX));
        for [enter, leave] in solids.iter().flatten().filter_map(|solid| solid.hit(a, b)) {
            assert!(enter.is_finite() && leave.is_finite() && enter <= leave);
        }
        let walls = crate::geometry::Walls::new(solids.into_iter().flatten().map(|it| (it, 0.5)));
        for source in [a, b, Vec3::NAN] {
            assert!((0.0..=1.0).contains(&walls.clearness(a, source)));
        }
    }
    let ball = placed(Form::Sphere { radius: 1.0 }, Vec3::ZERO);
    assert_eq!([Vec3::ZERO, Vec3::NAN].map(|along| ball.hit(Vec3::ZERO, along)), [None; 2]);
}

#[test]
fn the_hierarchy_finds_what_a_plain_scan_does() {
    let rng = &mut Rng::new(3);
    for count in [0, 1, 2, 5, 17, 300] {
        let solids = Vec::from_iter((0..count).map(|index| {
            let world = Affine3A::from_translation(point(rng, 15.0)) * turn(rng);
            Solid::new(&forms(rng)[index % 8], world).unwrap()
        }));
        let boxes = Vec::from_iter(solids.iter().map(Solid::bounds));
        let hierarchy = Hierarchy::new(&boxes, |a, b| a.cmp(&b));
        for _ in 0..100 {
            // Rounding makes many lines run along an axis.
            let (from, along) = (point(rng, 15.0), point(rng, 1.4).round() * 9.0);
            let margin = *rng.pick(&[0.0, 1.5]).unwrap();
            let meets =
                |it: &Solid| it.hit(from, along).is_some_and(|t| t[0] <= 1.0 && t[1] >= 0.0);
            let mut found = vec![0; count];
            hierarchy.near([from, from + along], margin, |index| found[index] += 1);
            for ((solid, it), found) in solids.iter().zip(&boxes).zip(found) {
                let size = (it.high - it.low + 2.0 * margin).into();
                let grown = placed(Form::Cuboid { size }, it.low.midpoint(it.high).into());
                assert!(found == 1 || !meets(solid));
                assert!(found == usize::from(meets(&grown)) || along == Vec3::ZERO);
            }
        }
    }
}
