//! A shape on the window, ready to draw.

use std::sync::Arc;

use glam::Affine3A;
use sonorama_core::{Paragraph, Texture};
use sonorama_dsl::{Anchor, Shape};

/// A good flat shape, with what it needs of its files.
#[derive(Clone)]
pub(crate) struct Flat {
    pub shape: Shape,
    /// Its own transform, within those of its groups.
    pub world: Affine3A,
    /// Its own, or the nearest of its groups'.
    pub anchor: Option<Anchor>,
    /// There is one if it is a text.
    pub paragraph: Option<Arc<Paragraph>>,
    /// There is one if it is an image, or names a texture.
    pub texture: Option<Arc<Texture>>,
}
