//! The nodes of a glTF file, its skins, and the meshes that its scene shows.

use std::iter::repeat;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat};
use gltf::json::{self, Root};

use super::data::Data;
use super::materials::Materials;
use super::{damaged, item, meshes};
use crate::Unusable;
use crate::model::Part;
use crate::model::deform::{Mesh, Shift, Skin};
use crate::model::skeleton::{Node, Skeleton, WEIGHTS};

/// The most limbs in a model.
const LIMBS: usize = 1 << 18;

pub fn skeleton(data: &Data) -> Result<Skeleton, Unusable> {
    let root = data.root;
    let targets = |mesh: &json::Mesh| {
        mesh.primitives.iter().filter_map(|it| it.targets.as_ref().map(Vec::len)).max()
    };
    let targets = Vec::from_iter(root.meshes.iter().map(targets));
    let (mut nodes, mut rest) = (Vec::new(), Vec::new());
    for node in &root.nodes {
        let mesh = node.mesh.map(|mesh| item(&root.meshes, mesh, "mesh")).transpose()?;
        let count = node.mesh.and_then(|mesh| targets[mesh.value()]).unwrap_or(0);
        data.budget.spend(WEIGHTS + count, size_of::<f32>())?;
        let matrix = node.matrix.map(|it| Affine3A::from_mat4(Mat4::from_cols_array(&it)));
        let start = rest.len();
        // These count only once a clip moves the node.
        let parts = matrix.filter(|it| it.matrix3.determinant().is_normal());
        let (scale, rotation, _) = parts.unwrap_or_default().to_scale_rotation_translation();
        rest.extend(node.translation.unwrap_or(matrix.unwrap_or_default().translation.into()));
        rest.extend(node.rotation.map_or(rotation, |it| Quat::from_array(it.0)).to_array());
        rest.extend(node.scale.unwrap_or(scale.into()));
        let weights = node.weights.as_ref().or(mesh.and_then(|mesh| mesh.weights.as_ref()));
        rest.extend(weights.into_iter().flatten().copied().chain(repeat(0.0)).take(count));
        nodes.push(Node { parent: None, values: start..rest.len(), matrix });
    }
    for (n, node) in root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            item(&root.nodes, child, "node")?;
            if nodes[child.value()].parent.replace(n).is_some() {
                return Err(damaged(format!("node {child} has two parents")));
            }
        }
    }
    let mut order = Vec::new();
    let mut waiting = Vec::from_iter((0..nodes.len()).rev().filter(|&n| nodes[n].parent.is_none()));
    while let Some(n) = waiting.pop() {
        order.push(n);
        waiting.extend(root.nodes[n].children.iter().flatten().rev().map(|child| child.value()));
    }
    match order.len() == nodes.len() {
        true => Ok(Skeleton { nodes, order, rest }),
        false => Err(damaged("a node is inside itself")),
    }
}

pub fn skins(data: &Data) -> Result<Vec<Skin>, Unusable> {
    let skin = |skin: &json::Skin| {
        let given = skin.inverse_bind_matrices.map(|it| data.floats(it, 16)).transpose()?;
        let mut unbinds = given.iter().flat_map(|it| it.as_chunks().0).map(Mat4::from_cols_array);
        data.budget.spend(skin.joints.len(), size_of::<(usize, Affine3A)>())?;
        let joints = skin.joints.iter().map(|&joint| {
            item(&data.root.nodes, joint, "node")?;
            let unbind = if given.is_some() { unbinds.next() } else { Some(Mat4::IDENTITY) };
            let unbind = unbind.ok_or_else(|| damaged("a skin has more joints than matrices"))?;
            Ok((joint.value(), Affine3A::from_mat4(unbind)))
        });
        joints.collect::<Result<_, _>>().map(Skin)
    };
    data.root.skins.iter().map(skin).collect()
}

/// Each primitive of each node in the scene.
pub fn parts(
    data: &Data,
    skeleton: &Skeleton,
    materials: &mut Materials,
) -> Result<Vec<Part>, Unusable> {
    let root = data.root;
    let mut read: Vec<Option<Vec<Arc<Mesh>>>> = vec![None; root.meshes.len()];
    let mut parts = Vec::new();
    for n in shown(root, skeleton)? {
        let node = &root.nodes[n];
        let Some(index) = node.mesh.map(|mesh| mesh.value()) else { continue };
        if read[index].is_none() {
            let mut all = Vec::new();
            for primitive in &root.meshes[index].primitives {
                all.extend(meshes::read(data, primitive, materials)?.map(Arc::new));
            }
            read[index] = Some(all);
        }
        for mesh in read[index].iter().flatten() {
            let skin = node.skin.filter(|_| mesh.joints > 0);
            if let Some(skin) = skin
                && item(&root.skins, skin, "skin")?.joints.len() < mesh.joints
            {
                return Err(damaged(format!("a vertex uses a joint that skin {skin} lacks")));
            }
            let part = Part { node: n, skin: skin.map(|it| it.value()), mesh: mesh.clone() };
            // Paying for the shifts at each use bounds the work of a pose.
            let shifts = mesh.targets.iter().map(|shifts| shifts.len() + 1).sum();
            data.budget.spend(shifts, size_of::<Shift>())?;
            data.budget.spend(part.bytes(), 1)?;
            parts.push(part);
        }
        if parts.len() > LIMBS {
            let remedy = "Join its meshes, or split it into several files";
            return Err(Unusable::new("shows over 262,144 meshes", remedy));
        }
    }
    Ok(parts)
}

/// The nodes of the default scene, or else of the first, or else all of them.
fn shown(root: &Root, skeleton: &Skeleton) -> Result<Vec<usize>, Unusable> {
    let scene = root.scene.map(|scene| item(&root.scenes, scene, "scene")).transpose()?;
    let Some(scene) = scene.or(root.scenes.first()) else { return Ok(skeleton.order.clone()) };
    let mut shown = vec![false; root.nodes.len()];
    for &node in &scene.nodes {
        item(&root.nodes, node, "node")?;
        shown[node.value()] = true;
    }
    let is_shown = |&n: &usize| {
        shown[n] |= skeleton.nodes[n].parent.is_some_and(|parent| shown[parent]);
        shown[n]
    };
    Ok(skeleton.order.iter().copied().filter(is_shown).collect())
}
