//! A scene's settings, as `frame.wgsl` lays them out and describes them.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::perspective_infinite_reverse;
use glam::{Mat3, Mat4, Vec3, Vec4, vec3};
use sonorama_dsl::tree::Settings;
use sonorama_dsl::{Color, Sky};

use super::shadows::SunView;

/// Metres from the eye to the nearest thing that is drawn.
const NEAR: f32 = 0.02;

/// The share of the sun's paint that falls on a face square to it. With the ambient light, the
/// default sun shows a level face in its own paint.
const SUN: f32 = 0.84;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    clip: Mat4,
    rays: [Vec4; 3],
    eye: Vec3,
    fog: f32,
    ramp: [Vec4; 4],
    grain: Vec4,
    to_sun: Vec4,
    sun: Vec4,
    ambient: [Vec4; 4],
    shadows: SunView,
}

impl Frame {
    pub fn new(settings: &Settings, shadows: SunView, [width, height]: [u32; 2]) -> Frame {
        let (width, height) = (width as f32, height as f32);
        let camera = settings.camera();
        let lens = perspective_infinite_reverse(settings.lens, width / height, NEAR);
        let pixel = 2.0 * (settings.lens / 2.0).tan() / height;
        let corner = vec3(-width / 2.0 * pixel, height / 2.0 * pixel, -1.0);
        let rays = [Vec3::X * pixel, Vec3::NEG_Y * pixel, corner].map(|ray| camera.turn * ray);
        let (sky, sun) = (settings.background, settings.sun);
        let to_sun = sun.direction.normalize();
        Frame {
            clip: lens * Mat4::from_mat3(Mat3::from_quat(camera.turn.inverse())),
            rays: rays.map(padded),
            eye: camera.at,
            fog: settings.fog.map_or(0.0, f32::recip),
            ramp: ramp(sky).map(padded),
            grain: Vec4::splat(if flat(sky).is_some() { 0.0 } else { 0.9 }),
            to_sun: padded(to_sun),
            sun: padded(sun.paint.linear() * sun.strength * SUN),
            ambient: ambient(sky, to_sun).map(padded),
            shadows,
        }
    }
}

fn padded(vector: Vec3) -> Vec4 {
    vector.extend(0.0)
}

/// The colour of a background that has only one, rounded to bytes so that no driver rounds it its
/// own way.
pub(super) fn flat(sky: Sky) -> Option<Color> {
    let [r, g, b] = sky.horizon.bytes().map(|byte| f32::from(byte) / 255.0);
    (sky.zenith == sky.horizon).then_some(Color::rgb(r, g, b))
}

/// A straight line in Oklab is a cubic in linear light, so four colours on it give its terms.
fn ramp(sky: Sky) -> [Vec3; 4] {
    if let Some(color) = flat(sky) {
        return [color.linear(), Vec3::ZERO, Vec3::ZERO, Vec3::ZERO];
    }
    let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|i| sky.horizon.mix(sky.zenith, i / 3.0).linear());
    let (first, second, third) = (b - a, c - 2.0 * b + a, d - 3.0 * (c - b) - a);
    [a, 3.0 * first - 1.5 * second + third, 4.5 * (second - third), 4.5 * third]
}

/// Light from above, tinted by the sky, and a dimmer, warmer light from below. Most of it is there
/// whatever the background.
fn ambient(sky: Sky, to_sun: Vec3) -> [Vec3; 4] {
    let above = Vec3::splat(0.29) + 0.1 * (sky.zenith.linear() + sky.horizon.linear());
    let below = vec3(0.25, 0.225, 0.19);
    let middle = above.midpoint(below);
    // A little more from one side, across the sun's bearing, tells two shaded walls apart.
    let side = 0.16 * vec3(to_sun.z, 0.0, -to_sun.x).normalize_or(Vec3::X);
    [middle * side.x, above - middle, middle * side.z, middle]
}
