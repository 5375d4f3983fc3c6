use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::{FirstPerson, Fly, Orbit};
use crate::{Button, Camera, Frame, Key};

/// The frames of one second in which these keys are held.
fn second(rate: usize, keys: &[Key]) -> Vec<Frame> {
    let keys = keys.iter().copied().collect();
    vec![Frame { dt: 1.0 / rate as f32, keys, ..Frame::default() }; rate]
}

fn drag(buttons: &[Button], x: f32, y: f32) -> Frame {
    Frame { buttons: buttons.iter().copied().collect(), look: vec2(x, y), ..Frame::default() }
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    assert!(found.abs_diff_eq(expected.into(), within), "{found}");
}

fn flown(mut fly: Fly, rate: usize, keys: &[Key]) -> Vec3 {
    second(rate, keys).iter().for_each(|frame| fly.update(frame));
    fly.eye
}

/// Where a second of walking forwards from the origin ends.
fn walked(yaw: f32, rate: usize, is_free: impl Fn(Vec3) -> bool) -> Vec3 {
    let mut person = FirstPerson { yaw, ..FirstPerson::new(Vec3::ZERO) };
    second(rate, &[Key::W]).iter().for_each(|frame| person.update_within(frame, &is_free));
    person.feet
}

#[test]
fn a_second_of_flying_goes_five_metres_at_any_frame_rate_and_twenty_in_haste() {
    let fly = Fly::new(Vec3::ZERO);
    for rate in [10, 60, 240] {
        assert_near(flown(fly, rate, &[Key::W]), [0.0, 0.0, -5.0], 1e-3);
        assert_near(flown(fly, rate, &[Key::Right, Key::D]), [5.0, 0.0, 0.0], 1e-3);
        assert_near(flown(fly, rate, &[Key::Q, Key::ShiftRight]), [0.0, -20.0, 0.0], 1e-3);
        assert_near(flown(fly, rate, &[Key::W, Key::Down]), Vec3::ZERO, 0.0);
    }
}

#[test]
fn flying_follows_the_line_of_sight_and_rising_is_straight_up() {
    let fly = Fly { yaw: FRAC_PI_2, pitch: 0.6_f32.asin(), ..Fly::new(Vec3::ZERO) };
    assert_near(flown(fly, 60, &[Key::Up]), [-4.0, 3.0, 0.0], 1e-3);
    assert_near(flown(fly, 60, &[Key::Space]), [0.0, 5.0, 0.0], 1e-3);
    assert!((flown(fly, 60, &[Key::W, Key::D, Key::E]).length() - 5.0).abs() < 1e-3);
}

#[test]
fn the_pointer_looks_around_only_while_it_is_locked_or_dragged() {
    let looked = |frame: Frame| {
        let (mut fly, mut person) = (Fly::new(Vec3::Y * 1.7), FirstPerson::new(Vec3::ZERO));
        fly.update(&frame);
        person.update(&frame);
        assert_eq!(Camera::from(fly), Camera::from(person));
        vec3(fly.yaw, fly.pitch, 0.0)
    };
    let (moved, right_and_up) = (drag(&[], 100.0, -50.0), [-0.3, 0.15, 0.0]);
    assert_eq!(looked(moved), Vec3::ZERO);
    assert_near(looked(Frame { locked: true, ..moved }), right_and_up, 1e-6);
    assert_near(looked(drag(&[Button::Right], 100.0, -50.0)), right_and_up, 1e-6);
}

#[test]
fn no_controller_goes_over_a_pole() {
    for (pixels, pole) in [(-9e3, Vec3::Y), (9e3, Vec3::NEG_Y)] {
        let (mut fly, mut person) = (Fly::new(Vec3::ZERO), FirstPerson::new(Vec3::ZERO));
        let mut orbit = Orbit { pitch_limits: [-9.0, 9.0], ..Orbit::new(Vec3::ZERO, 1.0) };
        let frame = drag(&[Button::Left], 0.0, pixels);
        fly.update(&frame);
        person.update(&frame);
        orbit.update(&frame);
        for camera in [Camera::from(fly), person.into(), orbit.into()] {
            assert_near(camera.pose().turn * Vec3::NEG_Z, pole, 1e-6);
            assert_near(camera.pose().turn * Vec3::X, Vec3::X, 1e-6);
        }
    }
}

#[test]
fn walking_is_level_and_as_fast_on_a_diagonal_wherever_the_eyes_point() {
    let mut person =
        FirstPerson { yaw: FRAC_PI_4, pitch: -1.2, ..FirstPerson::new([1.0, 2.0, 0.0]) };
    second(30, &[Key::W, Key::D, Key::Space]).iter().for_each(|frame| person.update(frame));
    assert_near(Camera::from(person).eye, [1.0, 3.7, -3.0], 1e-3);
    assert_eq!(person.feet.y, 2.0);
}

#[test]
fn a_thin_wall_stops_a_walk_at_its_face_at_any_frame_rate() {
    for rate in [10, 60, 240] {
        let feet = walked(0.0, rate, |feet| !(-1.07..-1.01).contains(&feet.z));
        assert_near(feet, [0.0, 0.0, -1.01], 2e-3);
    }
}

#[test]
fn a_walk_slides_along_a_wall_that_runs_any_way() {
    for (wall, rate) in [(0.0, 10), (0.7, 60), (-2.0, 240)] {
        let turn = Quat::from_rotation_y(wall);
        let is_free = |feet: Vec3| (turn.inverse() * feet).z > -0.5;
        // Three fifths of the 3 m are along the wall.
        let feet = turn.inverse() * walked(wall + 0.6_f32.asin(), rate, is_free);
        assert_near(feet, [-1.8, 0.0, -0.5], 0.01);
    }
}

#[test]
fn a_corner_holds_the_feet_and_a_wall_that_they_start_in_does_not() {
    let corner = walked(0.5, 60, |feet| feet.x > -0.5 && feet.z > -0.5);
    assert_near(corner, [-0.5, 0.0, -0.5], 0.03);
    assert_near(walked(0.0, 60, |feet| feet.length() > 1.0), [0.0, 0.0, -3.0], 1e-3);
}

#[test]
fn an_orbit_keeps_its_target_in_the_middle_as_it_is_dragged_round() {
    let mut orbit = Orbit { pitch: 0.0, ..Orbit::new([1.0, 2.0, 3.0], 10.0) };
    assert_near(orbit.eye(), [1.0, 2.0, 13.0], 1e-5);
    // The world follows the pointer, so the eye goes to the left and up.
    orbit.update(&drag(&[Button::Left], FRAC_PI_2 / 0.005, 0.6_f32.asin() / 0.005));
    assert_near(orbit.eye(), [-7.0, 8.0, 3.0], 1e-4);
    let middle = Camera::from(orbit).pixel(orbit.target, [800.0, 600.0]).unwrap();
    assert!(middle.abs_diff_eq(vec2(400.0, 300.0), 0.01));
    let before = orbit;
    orbit.update(&drag(&[], 50.0, 50.0));
    assert_eq!(orbit, before);
}

#[test]
fn a_pan_carries_the_world_with_the_pointer() {
    for button in [Button::Right, Button::Middle] {
        let mut orbit = Orbit { yaw: 1.0, ..Orbit::new(Vec3::ZERO, 7.0) };
        orbit.update(&drag(&[button], 30.0, -20.0));
        let origin = Camera::from(orbit).pixel(Vec3::ZERO, [1280.0, 720.0]).unwrap();
        assert!(origin.abs_diff_eq(vec2(670.0, 340.0), 0.01), "{origin}");
    }
}

#[test]
fn arrows_go_round_the_target_at_any_frame_rate_and_stop_at_the_limits() {
    for rate in [10, 144] {
        let mut orbit = Orbit { pitch_limits: [-1.0, 0.0], ..Orbit::new(Vec3::ZERO, 1.0) };
        let frames = [second(rate, &[Key::Right]), second(rate, &[Key::Up])].concat();
        frames.iter().for_each(|frame| orbit.update(frame));
        assert_near(vec3(orbit.yaw, orbit.pitch, 0.0), [1.5, -1.0, 0.0], 1e-4);
        assert!(orbit.eye().x > 0.0 && orbit.eye().y > 0.0);
    }
}

#[test]
fn the_wheel_zooms_the_same_however_its_notches_are_divided_and_within_limits() {
    let zoomed = |notches: &[f32]| {
        let mut orbit = Orbit::new(Vec3::ZERO, 10.0);
        let turn = |y: &f32| Frame { wheel: Vec2::Y * *y, ..Frame::default() };
        notches.iter().for_each(|notches| orbit.update(&turn(notches)));
        orbit.distance
    };
    assert!((zoomed(&[2.0]) - 10.0 / 1.3225).abs() < 1e-4);
    assert!((zoomed(&[0.5, 3.0, -1.5]) - 10.0 / 1.3225).abs() < 1e-4);
    assert_eq!([zoomed(&[1e9]), zoomed(&[-1e9])], [0.2, 500.0]);
}

#[test]
fn senseless_fields_neither_panic_nor_hang() {
    let (frame, mut asked) = (second(10, &[Key::W])[0], 0);
    let limits = [[f32::NAN; 2], [1.0, -1.0]];
    let [distance_limits, pitch_limits] = limits;
    let mut orbit = Orbit { distance_limits, pitch_limits, ..Orbit::new(Vec3::ZERO, 3.0) };
    orbit.update(&frame);
    assert_eq!((orbit.distance, orbit.pitch), (3.0, -1.0));
    for speed in [f32::NAN, 1e12] {
        FirstPerson { speed, ..FirstPerson::new(Vec3::ZERO) }.update_within(&frame, |_| {
            asked += 1;
            true
        });
    }
    assert_eq!(asked, 200);
}

#[test]
fn a_controller_is_saved_and_restored() {
    let all = (Fly::new(Vec3::X), Orbit::new(Vec3::Y, 2.0), FirstPerson::new(Vec3::Z));
    assert_eq!(all, serde_json::from_str(&serde_json::to_string(&all).unwrap()).unwrap());
}
