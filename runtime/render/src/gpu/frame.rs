//! A scene's settings and lights, as `frame.wgsl` lays them out and describes them.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use glam::{Mat3, Mat4, Vec3, Vec3A, Vec4, vec3, vec4};
use sonorama_dsl::tree::{Lens, Settings};
use sonorama_dsl::{Camera, Sky};

use super::backdrop::Backdrop;
use super::cull::Sight;
use super::eye::{Eye, sky_opening};
use super::shadows::SunView;
use crate::stage::{Bounds, Lamp};

/// Metres from the eye to the nearest thing that is drawn.
const NEAR: f32 = 0.02;
/// Metres to the farthest, with a parallel lens: this, and 100 times the picture's height.
const FAR: f32 = 1000.0;

/// The share of the sun's paint that falls on a face square to it. With the ambient light, the
/// default sun shows a level face in its own paint.
const SUN: f32 = 0.8;

/// The most lights in a picture.
const LAMPS: usize = 64;

/// All of a frame but its lights, which follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    clip: Mat4,
    rays: [Vec4; 3],
    eye: Eye,
    fog_lift_and_exposure: Vec4,
    ramp: [Vec4; 4],
    grain_and_mirrored: Vec4,
    to_sun: Vec3,
    lamps: u32,
    sun: Vec4,
    ambient: [Vec4; 4],
    shadows: SunView,
}

/// How many bytes a shader binds.
pub(super) const FRAME: usize = size_of::<Head>() + LAMPS * size_of::<[Vec4; 3]>();

/// The frame of a picture of this size, up to its last light.
pub(super) fn frame(
    settings: &Settings,
    backdrop: &Backdrop,
    shadows: SunView,
    lamps: Vec<[Vec4; 3]>,
    [width, height]: [u32; 2],
) -> Vec<Vec4> {
    let Settings { camera, background, sun, .. } = settings;
    let (eye, turn, aspect) =
        (Eye::new(camera, height), camera.pose().turn, width as f32 / height as f32);
    // White gains on black by 1.5 mm in 100 m, or with a parallel lens by the least that tells greys apart.
    let (lens, lift) = match camera.lens {
        Lens::Angle(angle) => (perspective_infinite_reverse(angle, aspect, NEAR), 1.0 / 65536.0),
        Lens::Parallel(metres) => {
            let (x, y) = (metres * aspect / 2.0, metres / 2.0);
            (orthographic(-x, x, -y, y, FAR + 100.0 * metres, 0.0), 8.0 * f32::EPSILON)
        }
    };
    let pixel = sky_opening(camera) / height as f32;
    let corner = vec3(-(width as f32) / 2.0 * pixel, height as f32 / 2.0 * pixel, -1.0);
    let head = Head {
        clip: lens * Mat4::from_mat3(Mat3::from_quat(turn.inverse())),
        rays: [Vec3::X * pixel, Vec3::NEG_Y * pixel, corner].map(|ray| padded(turn * ray)),
        eye,
        fog_lift_and_exposure: vec4(
            settings.fog.map_or(0.0, f32::recip),
            lift,
            settings.exposure,
            0.0,
        ),
        ramp: backdrop.ramp.map(padded),
        grain_and_mirrored: vec4(backdrop.grain, settings.ambient.min(1.0), 0.0, 0.0),
        to_sun: sun.direction.normalize(),
        lamps: lamps.len() as u32,
        sun: padded(sun.paint.linear() * sun.strength * SUN),
        ambient: ambient(*background).map(|light| padded(light * settings.ambient)),
        shadows,
    };
    [bytemuck::cast_slice(&[head]), lamps.as_flattened()].concat()
}

/// The lights that reach into a picture, or the brightest of those at the eye if there are too many.
pub(super) fn lamps<'a>(
    lamps: impl Iterator<Item = (&'a Lamp, f32)>,
    camera: &Camera,
    sight: &Sight,
) -> Vec<[Vec4; 3]> {
    let reaches = |it: &Lamp| {
        sight.meets(Bounds { centre: it.place.translation, half: Vec3A::splat(it.range) })
    };
    let laid_out = |(lamp, share): (&Lamp, f32)| {
        let at = Vec3::from(lamp.place.translation) - camera.eye;
        let (axis, edge) = lamp.cone.map_or((Vec3::ZERO, 1.0), |angle| {
            let [inner, outer] = [0.375, 0.5].map(|share| (share * angle).cos());
            let steepness = (inner - outer).max(1e-7).recip();
            (Vec3::from(lamp.place.z_axis).normalize_or_zero() * steepness, -outer * steepness)
        });
        [at.extend(lamp.range.powi(-2).min(1e30)), (lamp.light * share).extend(edge), padded(axis)]
    };
    let mut lamps = Vec::from_iter(lamps.filter(|(lamp, _)| reaches(lamp)).map(laid_out));
    let worth = |[at, light, _]: &[Vec4; 3]| {
        light.truncate().element_sum() / (1.0 + at.truncate().length_squared())
    };
    let bits = |lamp: &[Vec4; 3]| bytemuck::cast::<_, [u32; 12]>(*lamp);
    lamps
        .sort_unstable_by(|a, b| worth(b).total_cmp(&worth(a)).then_with(|| bits(a).cmp(&bits(b))));
    lamps.truncate(LAMPS);
    lamps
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
