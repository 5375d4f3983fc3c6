//! Clips, their blends, and the poses that are kept.

use std::sync::Arc;

use glam::Vec2;
use sonorama_dsl::{Clip, clip};

use super::meshes::{morphing, skinned};
use super::*;

fn along_x<const N: usize>(xs: [f32; N]) -> [[f32; 3]; N] {
    xs.map(|x| [x, 0.0, 0.0])
}

fn x(file: &File, pose: Animation) -> f32 {
    file.limb(pose).place.translation.x
}

/// Where a triangle's second corner goes when it is turned about Z.
fn at_angle(degrees: f32) -> Vec3 {
    Vec2::from_angle(degrees.to_radians()).extend(0.0)
}

#[test]
fn keys_are_held_or_joined_by_lines_and_the_first_holds_until_its_time() {
    let mut file = File::triangle();
    for how in ["STEP", "LINEAR"] {
        file.clip("translation", how, &[1.0, 2.0, 4.0], &along_x([10.0, 20.0, 0.0]));
    }
    let times = [0.5, 1.5, 2.0, 3.5];
    assert_eq!(times.map(|time| x(&file, clip(0, time))), [10.0, 10.0, 20.0, 20.0]);
    assert_eq!(times.map(|time| x(&file, clip(1, time))), [10.0, 15.0, 20.0, 5.0]);
}

#[test]
fn a_spline_follows_its_slopes_per_second() {
    let mut file = File::triangle();
    // The values and slopes of t³ at 1 and at 3.
    let keys = along_x([99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    file.clip("translation", "CUBICSPLINE", &[1.0, 3.0], &keys);
    let xs = [0.0, 1.5, 2.0, 9.0].map(|time| x(&file, clip(0, time).once()));
    assert_eq!(xs, [1.0, 3.375, 8.0, 27.0]);
}

#[test]
fn a_rotation_turns_evenly_by_the_shorter_way_and_never_scales() {
    let (mut file, flat) = (File::triangle(), [0.0; 4]);
    file.clip("rotation", "LINEAR", &[0.0, 1.0], &[turn(0.0), turn(160.0).map(|it| -it)]);
    assert_near(positions(&file.limb(clip(0, 0.25)))[1], at_angle(40.0));
    let keys = [flat, turn(0.0), flat, flat, turn(160.0), flat];
    file.clip("rotation", "CUBICSPLINE", &[0.0, 1.0], &keys);
    assert_near(positions(&file.limb(clip(1, 0.5)))[1], at_angle(80.0));
}

#[test]
fn a_clip_loops_both_ways_unless_it_is_played_once() {
    let mut file = File::triangle();
    file.clip("translation", "LINEAR", &[0.0, 2.0], &along_x([0.0, 2.0]));
    let times = [-0.5, 2.0, 2.5, 1e8 + 0.25];
    assert_eq!(times.map(|time| x(&file, clip(0, time))), [1.5, 0.0, 0.5, 0.25]);
    assert_eq!(times.map(|time| x(&file, clip(0, time).once())), [0.0, 2.0, 2.0, 2.0]);
}

#[test]
fn all_clips_loop_together_over_the_longest() {
    let mut file = File::triangle();
    assert_eq!(x(&file, clip(Clip::All, 1.0)), 0.0);
    file.clip("translation", "LINEAR", &[0.0, 1.0], &along_x([0.0, 10.0]));
    file.clip("scale", "LINEAR", &[0.0, 4.0], &along_x([0.0, 4.0]));
    let xs = [0.5, 2.5, 4.5].map(|time| positions(&file.limb(clip(Clip::All, time)))[1].x);
    assert_eq!(xs, [5.5, 12.5, 5.5]);
}

#[test]
fn a_mix_blends_each_property_with_the_saved_one_where_a_clip_lacks_it() {
    let mut file = morphing();
    file.set("/nodes/0", "translation", [0, 0, 8]);
    file.clip("rotation", "STEP", &[0.0], &[turn(120.0)]);
    file.clip("translation", "STEP", &[0.0], &[[0.0; 3]]);
    file.clip("weights", "STEP", &[0.0], &[[4.0], [0.0]]);
    let corner = |to, share| positions(&file.limb(clip(0, 0.0).mix(clip(to, 0.0), share)))[1];
    assert_near(corner(1, 0.0), at_angle(120.0).with_z(8.0));
    assert_near(corner(1, 0.25), at_angle(90.0).with_z(6.0));
    assert_near(corner(1, 1.0), Vec3::X);
    assert_near(corner(2, 0.25), [0.0, 2.0, 8.0]);
}

#[test]
fn a_clip_moves_a_node_that_was_saved_as_a_matrix() {
    let mut file = File::triangle();
    file.set("/nodes/0", "matrix", [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 7, 0, 0, 1]);
    file.clip("translation", "STEP", &[0.0], &along_x([3.0]));
    assert_near(positions(&file.limb(None))[1], [7.0, 2.0, 0.0]);
    assert_near(positions(&file.limb(clip(0, 0.0)))[1], [3.0, 2.0, 0.0]);
}

#[test]
fn a_clip_is_found_by_name_and_an_unknown_one_lists_those_that_there_are() {
    let mut file = File::triangle();
    let refusal = |file: &File, pose| file.load().unwrap().limbs(Some(&pose)).err().unwrap();
    assert_eq!(refusal(&file, clip(0, 0.0)).cause, "has no clips");
    file.clip("translation", "STEP", &[0.0], &along_x([1.0]));
    file.clip("translation", "STEP", &[0.0], &along_x([2.0]));
    assert_eq!(x(file.set("/animations/1", "name", "Run"), clip("Run", 0.0)), 2.0);
    let remedy = "Use one of its clips: 0, \"Run\" (1)";
    let mixed = clip(0, 0.0).mix(clip("run", 0.0), 0.0);
    assert_eq!(refusal(&file, mixed), Unusable::new("has no clip named \"run\"", remedy));
    assert_eq!(refusal(&file, clip(2, 0.0)), Unusable::new("has no clip of that number", remedy));
}

#[test]
fn a_limb_that_only_moves_keeps_its_triangles_and_its_surface() {
    let mut file = morphing();
    file.set("/meshes/0", "weights", [1, 1]);
    file.clip("translation", "LINEAR", &[0.0, 1.0], &along_x([0.0, 1.0]));
    let model = file.load().unwrap();
    let [rest, moved] = [None, Some(&clip(0, 0.5))].map(|it| model.limbs(it).unwrap()[0].clone());
    assert!(Arc::ptr_eq(&rest.triangles, &moved.triangles));
    assert!(Arc::ptr_eq(&rest.surface, &moved.surface));
}

#[test]
fn a_still_crowd_gets_the_very_same_limbs_at_each_frame_and_so_does_a_clip_that_has_ended() {
    let mut file = skinned();
    file.clip("translation", "LINEAR", &[0.0, 1000.0], &along_x([0.0, 1.0]));
    let model = file.load().unwrap();
    let limbs = |seconds: u32| model.limbs(Some(&clip(0, seconds.into()).once())).unwrap();
    let frame = || Vec::from_iter((0..600).map(limbs));
    assert!(frame().iter().zip(&frame()).all(|(a, b)| Arc::ptr_eq(a, b)));
    assert!(Arc::ptr_eq(&limbs(1001), &limbs(1002)) && !Arc::ptr_eq(&limbs(1), &limbs(2)));
}
