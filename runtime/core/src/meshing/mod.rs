//! Shapes as triangles, for drawing and for picking.

mod hit;
mod mesh;
mod rings;
mod round;
#[cfg(test)]
mod tests;
mod triangles;
mod tube;

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use glam::Affine3A;
use sonorama_dsl::Shape;
use sonorama_dsl::tree::{Content, Form, Knots};

use self::round::Round;
pub use self::triangles::{Triangles, Vertex};

/// Makes the triangles of capsules, tori, paths and meshes, and keeps those in use.
#[derive(Default)]
pub struct Mesher {
    rounds: HashMap<Round, Kept>,
    /// With the bits of their width.
    paths: HashMap<(Knots, u32), Kept>,
    meshes: HashMap<Knots, Kept>,
}

struct Kept {
    triangles: Arc<Triangles>,
    /// Since the last sweep.
    is_asked: bool,
}

impl Mesher {
    /// The triangles of a good shape of one of those forms, and the matrix from their space to the
    /// shape's own. Equal shapes give the very same triangles, and so do capsules and tori of nearly
    /// the same proportions. One that has nothing to show gives `None`.
    pub fn triangles(&mut self, shape: &Shape) -> Option<(Arc<Triangles>, Affine3A)> {
        let (round, scale) = match (shape.form, &shape.extras().content) {
            (Form::Capsule { radius, height }, _) => Round::capsule(radius, height)?,
            (Form::Torus { radius, tube }, _) => Round::torus(radius, tube)?,
            (Form::Path { width }, Content::Knots(knots)) if width > 0.0 => {
                let key = (Knots::clone(knots), width.to_bits());
                let tube = ask(&mut self.paths, key, || tube::tube(knots, width));
                return Some((tube?, Affine3A::IDENTITY));
            }
            (Form::Mesh, Content::Knots(knots)) => {
                let mesh = ask(&mut self.meshes, Knots::clone(knots), || mesh::mesh(knots));
                return Some((mesh?, Affine3A::IDENTITY));
            }
            _ => return None,
        };
        Some((ask(&mut self.rounds, round, || round.triangles())?, Affine3A::from_scale(scale)))
    }

    /// Lets go of the triangles that have not been asked for since the last call, and that nothing else
    /// holds.
    ///
    /// Call it after each round of asking. Until then this holds the old columns of a changing path
    /// or mesh, which their owner would otherwise write again in place.
    pub fn sweep(&mut self) {
        let is_used = |it: &mut Kept| {
            std::mem::take(&mut it.is_asked) || Arc::strong_count(&it.triangles) > 1
        };
        self.rounds.retain(|_, kept| is_used(kept));
        self.paths.retain(|_, kept| is_used(kept));
        self.meshes.retain(|_, kept| is_used(kept));
    }
}

fn ask<K: Hash + Eq>(
    all: &mut HashMap<K, Kept>,
    key: K,
    make: impl FnOnce() -> Triangles,
) -> Option<Arc<Triangles>> {
    let kept = all.entry(key).or_insert_with(|| Kept { triangles: make().into(), is_asked: true });
    kept.is_asked = true;
    (!kept.triangles.indices.is_empty()).then(|| kept.triangles.clone())
}
