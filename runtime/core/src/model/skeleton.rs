//! A model's tree of nodes. A pose gives it one flat list of values, in which each node has a
//! translation, a rotation, a scale and its morph weights, in that order.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3, Vec4};

/// Where each begins among a node's values.
pub const ROTATION: usize = 3;
pub const SCALE: usize = 7;
pub const WEIGHTS: usize = 10;

pub struct Skeleton {
    pub nodes: Vec<Node>,
    /// Every node, after its parent.
    pub order: Vec<usize>,
    /// The values as they were saved.
    pub rest: Vec<f32>,
}

pub struct Node {
    pub parent: Option<usize>,
    /// Which of a pose's values are its own.
    pub values: Range<usize>,
    /// Stands in for its translation, rotation and scale, which cannot hold a shear.
    pub matrix: Option<Affine3A>,
}

impl Skeleton {
    /// From each node's space to the model's. Each is finite.
    pub fn places(&self, values: &[f32]) -> Vec<Affine3A> {
        let mut places = vec![Affine3A::IDENTITY; self.nodes.len()];
        for &n in &self.order {
            let node = &self.nodes[n];
            let own = &values[node.values.clone()];
            let local = node.matrix.unwrap_or_else(|| {
                let (scale, translation) = (Vec3::from_slice(&own[SCALE..]), Vec3::from_slice(own));
                let rotation = rotation(&own[ROTATION..]);
                Affine3A::from_scale_rotation_translation(scale, rotation, translation)
            });
            let place = node.parent.map_or(local, |parent| places[parent] * local);
            places[n] = if place.is_finite() { place } else { Affine3A::ZERO };
        }
        places
    }

    /// A node's morph weights.
    pub fn weights<'a>(&self, node: usize, values: &'a [f32]) -> &'a [f32] {
        &values[self.nodes[node].values.clone()][WEIGHTS..]
    }

    /// The values that are a share of the way between two poses.
    pub fn blend(&self, from: &[f32], to: &[f32], share: f32) -> Vec<f32> {
        let mut values = vec![0.0; from.len()];
        lerp(from, to, share, &mut values);
        for at in self.nodes.iter().map(|node| node.values.start + ROTATION) {
            slerp(&from[at..], &to[at..], share, &mut values[at..]);
        }
        values
    }
}

pub fn lerp(from: &[f32], to: &[f32], share: f32, out: &mut [f32]) {
    for (out, (from, to)) in out.iter_mut().zip(from.iter().zip(to)) {
        *out = from + (to - from) * share;
    }
}

/// Turns at an even pace, by the shorter way.
pub fn slerp(from: &[f32], to: &[f32], share: f32, out: &mut [f32]) {
    rotation(from).slerp(rotation(to), share).write_to_slice(out);
}

/// Neither a spline nor a rounded key is of unit length.
fn rotation(values: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(values).normalize_or(Vec4::W))
}
