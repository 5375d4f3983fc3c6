//! What covers some triangles.

mod mipmaps;
pub(crate) mod srgb;
#[cfg(test)]
pub(crate) mod tests;
mod texture;

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

pub use self::texture::{Alpha, Level, Texture};

/// A material, in glTF's terms. Colours are in linear light.
#[derive(Clone, Debug)]
pub struct Surface {
    /// With its opacity.
    pub paint: Vec4,
    /// 0 to 1.
    pub metal: f32,
    /// 0 to 1.
    pub rough: f32,
    /// It may pass 1.
    pub emission: Vec3,
    /// Paint, metal with roughness, normal, occlusion and emission.
    pub maps: [Option<Map>; 5],
    /// A multiple of the normal map's tilt.
    pub bump: f32,
    /// How much of the occlusion map counts.
    pub occlusion: f32,
    /// What its opacity means.
    pub cover: Cover,
    /// Whether the backs of its triangles are seen.
    pub two_sided: bool,
    /// Whether it takes no light.
    pub unlit: bool,
}

impl Default for Surface {
    /// Matt white.
    fn default() -> Surface {
        Surface {
            paint: Vec4::ONE,
            metal: 0.0,
            rough: 1.0,
            emission: Vec3::ZERO,
            maps: Default::default(),
            bump: 1.0,
            occlusion: 1.0,
            cover: Cover::Opaque,
            two_sided: false,
            unlit: false,
        }
    }
}

/// What a surface's opacity means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    /// Nothing.
    Opaque,
    /// It is cut away where that is under this.
    Cut(f32),
    /// It is blended with what is behind.
    Blend,
}

/// A texture, and how it is laid on.
#[derive(Clone, Debug)]
pub struct Map {
    /// The image.
    pub texture: Arc<Texture>,
    /// How it is read.
    pub sampling: Sampling,
    /// Whether it uses a vertex's second pair of coordinates.
    pub second: bool,
    /// Applies to those coordinates.
    pub transform: Affine2,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// Whether it is enlarged as sharp squares.
    pub pixelated: bool,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}
