//! What every pass needs to know of the camera, to place a shape.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use sonorama_dsl::Camera;
use sonorama_dsl::tree::Lens;

/// A round shape under this many pixels across is drawn coarsely, which moves its outline by about
/// half a pixel.
const SMALL: f32 = 28.0;

/// `eye.wgsl` describes this.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Eye {
    at: Vec3,
    small: f32,
    right: Vec3,
    least: f32,
    up: Vec3,
    parallel: f32,
}

impl Eye {
    /// For a picture that is `height` pixels high.
    pub fn new(camera: &Camera, height: u32) -> Eye {
        let (turn, width) = (camera.pose().turn, SMALL * camera.opening() / height as f32);
        let parallel = f32::from(matches!(camera.lens, Lens::Parallel(_)));
        let (small, least) = (width * (1.0 - parallel), width * parallel);
        Eye { at: camera.eye, small, right: turn * Vec3::X, least, up: turn * Vec3::Y, parallel }
    }
}

/// The height of the picture's sky, in metres at a metre ahead. A parallel lens has the usual sky,
/// since its own would be of one colour.
pub(super) fn sky_opening(camera: &Camera) -> f32 {
    let is_parallel = matches!(camera.lens, Lens::Parallel(_));
    if is_parallel { sonorama_dsl::camera().opening() } else { camera.opening() }
}
