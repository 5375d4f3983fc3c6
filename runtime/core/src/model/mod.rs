//! glTF models: `file` reads one, and the rest poses it.
#![cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only `file` makes a model"))]

mod clip;
mod deform;
#[cfg(feature = "gltf")]
mod file;
mod recent;
mod skeleton;
#[cfg(all(test, feature = "gltf"))]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Affine3A;
use sonorama_dsl::{Animation, Asset};

use self::clip::{Clips, Pose};
use self::deform::{Mesh, Skin};
use self::recent::Recent;
use self::skeleton::Skeleton;
use crate::{Load, Read, Surface, Triangles, Unusable};

/// The default scene of a glTF file.
pub struct Model {
    rig: Rig,
    /// As it was saved.
    rest: Arc<[Limb]>,
    recent: Mutex<Recent<Pose, [Limb]>>,
    flaws: Vec<Unusable>,
    bytes: usize,
}

/// Some of a model, with one material.
#[derive(Clone)]
pub struct Limb {
    /// Those of a limb that is not skinned or morphed are the very same in every pose.
    pub triangles: Arc<Triangles>,
    /// From their space to the model's. It may mirror, and their fronts then wind the other way.
    /// It is finite, but may have no inverse: a clip hides a limb by scaling it to nothing.
    pub place: Affine3A,
    /// The very same in every pose.
    pub surface: Arc<Surface>,
}

/// All that a pose is made from.
struct Rig {
    skeleton: Skeleton,
    skins: Vec<Skin>,
    parts: Vec<Part>,
    clips: Clips,
}

/// What becomes one limb.
struct Part {
    node: usize,
    /// Only if the mesh has joints, all of which the skin has too.
    skin: Option<usize>,
    mesh: Arc<Mesh>,
}

impl Model {
    fn new(rig: Rig, flaws: Vec<Unusable>, bytes: usize) -> Model {
        let rest = rig.limbs(&rig.skeleton.rest, None);
        let recent = Mutex::new(Recent::new(rig.parts.iter().map(Part::bytes).sum()));
        Model { rig, rest, recent, flaws, bytes }
    }

    /// Its limbs in a pose, or as it was saved. They are as many in every pose, and in one order.
    ///
    /// An equal pose gives the very same limbs if it was asked for lately, or if they are still held.
    ///
    /// # Errors
    /// If it has no such clip.
    pub fn limbs(&self, pose: Option<&Animation>) -> Result<Arc<[Limb]>, Unusable> {
        let Some(animation) = pose else { return Ok(self.rest.clone()) };
        let Rig { skeleton, clips, .. } = &self.rig;
        let pose = clips.pose(animation)?;
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(limbs) = recent().get(&pose) {
            return Ok(limbs);
        }
        // The lock is free meanwhile, so that drawing and picking never wait for each other.
        let limbs = self.rig.limbs(&clips.values(&pose, skeleton), Some(&self.rest));
        Ok(recent().keep(pose, limbs))
    }

    /// What was wrong with its file, but did not stop it from loading, such as a missing texture.
    pub fn flaws(&self) -> &[Unusable] {
        &self.flaws
    }
}

impl Rig {
    fn limbs(&self, values: &[f32], rest: Option<&[Limb]>) -> Arc<[Limb]> {
        let Rig { skeleton, skins, parts, .. } = self;
        let places = skeleton.places(values);
        let mut palettes = vec![None; skins.len()];
        let limb = |(n, &Part { node, skin, ref mesh }): (usize, &Part)| {
            let weights = skeleton.weights(node, values);
            let triangles = match (skin, rest) {
                (Some(skin), _) => {
                    let palette =
                        palettes[skin].get_or_insert_with(|| skins[skin].palette(&places));
                    mesh.deformed(weights, Some(palette))
                }
                (None, Some(rest)) if weights == skeleton.weights(node, &skeleton.rest) => {
                    rest[n].triangles.clone()
                }
                (None, _) => mesh.deformed(weights, None),
            };
            // Joints alone place a skinned mesh.
            let place = if skin.is_some() { Affine3A::IDENTITY } else { places[node] };
            Limb { triangles, place, surface: mesh.surface.clone() }
        };
        parts.iter().enumerate().map(limb).collect()
    }
}

impl Part {
    /// What it adds to each pose, at most.
    fn bytes(&self) -> usize {
        let Triangles { vertices, indices, .. } = &*self.mesh.triangles;
        let deforms = self.skin.is_some() || !self.mesh.targets.is_empty();
        let own = size_of_val(&vertices[..]) + size_of_val(&indices[..]);
        size_of::<Limb>() + if deforms { own } else { 0 }
    }
}

impl Load for Model {
    #[cfg(feature = "gltf")]
    fn load(file: &Asset, read: Read) -> Result<Model, Unusable> {
        file::load(file, read)
    }

    #[cfg(not(feature = "gltf"))]
    fn load(_: &Asset, _: Read) -> Result<Model, Unusable> {
        let remedy = "Turn on the `gltf` feature of `sonorama` in Cargo.toml";
        Err(Unusable::new("cannot be read, since this build has no glTF", remedy))
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
