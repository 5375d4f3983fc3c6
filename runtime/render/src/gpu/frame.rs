//! A scene's settings, as `frame.wgsl` lays them out and describes them.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::perspective_infinite_reverse;
use glam::{Mat3, Mat4, Vec3, Vec4, vec3};
use sonorama_dsl::Sky;
use sonorama_dsl::tree::Settings;

use super::backdrop::Backdrop;
use super::eye::{Eye, pixel};
use super::shadows::SunView;

/// Metres from the eye to the nearest thing that is drawn.
const NEAR: f32 = 0.02;

/// The share of the sun's paint that falls on a face square to it. With the ambient light, the
/// default sun shows a level face in its own paint.
const SUN: f32 = 0.8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    clip: Mat4,
    rays: [Vec4; 3],
    eye: Eye,
    fog: Vec4,
    ramp: [Vec4; 4],
    grain: Vec4,
    to_sun: Vec4,
    sun: Vec4,
    ambient: [Vec4; 4],
    shadows: SunView,
}

impl Frame {
    pub fn new(
        settings: &Settings,
        backdrop: &Backdrop,
        shadows: SunView,
        [width, height]: [u32; 2],
    ) -> Frame {
        let (eye, pixel) = (Eye::new(settings, height), pixel(settings, height));
        let (width, height) = (width as f32, height as f32);
        let camera = settings.camera.pose();
        let lens = perspective_infinite_reverse(
            2.0 * (settings.camera.opening() / 2.0).atan(),
            width / height,
            NEAR,
        );
        let corner = vec3(-width / 2.0 * pixel, height / 2.0 * pixel, -1.0);
        let rays = [Vec3::X * pixel, Vec3::NEG_Y * pixel, corner].map(|ray| camera.turn * ray);
        let (sky, sun) = (settings.background, settings.sun);
        Frame {
            clip: lens * Mat4::from_mat3(Mat3::from_quat(camera.turn.inverse())),
            rays: rays.map(padded),
            eye,
            fog: Vec4::splat(settings.fog.map_or(0.0, f32::recip)),
            ramp: backdrop.ramp.map(padded),
            grain: Vec4::splat(backdrop.grain),
            to_sun: padded(sun.direction.normalize()),
            sun: padded(sun.paint.linear() * sun.strength * SUN),
            ambient: ambient(sky).map(padded),
            shadows,
        }
    }
}

fn padded(vector: Vec3) -> Vec4 {
    vector.extend(0.0)
}

/// Light from above, tinted by the sky, and a dimmer, warmer light from below. Most of it is there
/// whatever the background.
fn ambient(sky: Sky) -> [Vec3; 4] {
    let above = vec3(0.32, 0.34, 0.37) + 0.09 * (sky.zenith.linear() + sky.horizon.linear());
    let below = vec3(0.23, 0.2, 0.165);
    let middle = above.midpoint(below);
    // A little more from the left tells two shaded walls apart.
    [-0.13 * middle, above - middle, Vec3::ZERO, middle]
}
