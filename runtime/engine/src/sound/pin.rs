//! A sound's place on the window.

use glam::Affine3A;
use sonorama_dsl::tree::Page;
use sonorama_dsl::{Anchor, Vec3};

/// The mixer knows such a sound as a placeless one with a pan.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    /// In the scene's pixels, from the anchor.
    pub at: Vec3,
    pub anchor: Option<Anchor>,
    /// The sound's own, which comes before its place.
    pub pan: Option<f32>,
}

impl Pin {
    /// From −1 at the left edge of the canvas, or else of the window, to 1 at the right.
    pub fn side(&self, page: &Page) -> f32 {
        let x = page.place(&Affine3A::from_translation(self.at), self.anchor).translation.x;
        let middle = page.size.x / 2.0;
        let side = (x - middle) / (middle - page.origin.x);
        self.pan.unwrap_or(if side.is_nan() { 0.0 } else { side.clamp(-1.0, 1.0) })
    }
}
