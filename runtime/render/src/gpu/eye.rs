//! What every pass needs to know of the camera, to place a shape.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use sonorama_dsl::tree::Settings;

/// A round shape under this many pixels across is drawn coarsely, which moves its outline by about
/// half a pixel.
const SMALL: f32 = 28.0;

/// `eye.wgsl` describes this.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Eye {
    at: Vec3,
    small: f32,
}

impl Eye {
    /// For a picture that is `height` pixels high.
    pub fn new(settings: &Settings, height: u32) -> Eye {
        Eye { at: settings.camera.eye, small: SMALL * pixel(settings, height) }
    }
}

/// The size of a pixel, in metres at a metre ahead of the camera.
pub(super) fn pixel(settings: &Settings, height: u32) -> f32 {
    settings.camera.opening() / height as f32
}
