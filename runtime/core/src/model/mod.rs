//! glTF models.

use std::sync::Arc;

use glam::Affine3A;
use sonorama_dsl::{Animation, Asset};

use crate::{Load, Read, Surface, Triangles, Unusable};

/// The default scene of a glTF file.
pub struct Model {}

/// Some of a model, with one material.
#[derive(Clone)]
pub struct Limb {
    /// Those of a limb that is not skinned or morphed are the very same in every pose.
    pub triangles: Arc<Triangles>,
    /// From their space to the model's. It may mirror, and their fronts then wind the other way.
    pub place: Affine3A,
    /// The very same in every pose.
    pub surface: Arc<Surface>,
}

impl Model {
    /// Its limbs in a pose, or as it was saved. An equal pose that was asked for lately gives the
    /// very same limbs.
    ///
    /// # Errors
    /// If it has no such clip.
    pub fn limbs(&self, _pose: Option<&Animation>) -> Result<Arc<[Limb]>, Unusable> {
        todo!()
    }

    /// What was wrong with its file, but did not stop it from loading, such as a missing texture.
    pub fn flaws(&self) -> &[Unusable] {
        &[]
    }
}

impl Load for Model {
    fn load(_: &Asset, _: Read) -> Result<Model, Unusable> {
        todo!()
    }

    fn bytes(&self) -> usize {
        0
    }
}
