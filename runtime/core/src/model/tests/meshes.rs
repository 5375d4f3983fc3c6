//! Accessors, primitives, morph targets and skins.

use glam::{Mat4, Vec2, vec3};
use sonorama_dsl::clip;

use super::*;

#[test]
fn strips_and_fans_keep_one_winding() {
    let mut file = File::of(&[[0.0; 3]; 5]);
    let indices = |file: &File| file.limb(None).triangles.indices.clone();
    assert_eq!(indices(&file), [[0, 1, 2]]);
    assert_eq!(indices(file.set(PRIMITIVE, "mode", 5)), [[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
    let listed = file.accessor(U16, &[[4_u16], [0], [1], [2]]);
    file.set(PRIMITIVE, "mode", 6).set(PRIMITIVE, "indices", listed);
    assert_eq!(indices(&file), [[0, 1, 4], [1, 2, 4]]);
}

#[test]
fn a_primitive_takes_only_its_own_stretch_of_shared_vertices() {
    let mut file = File::of(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, 0.0, 0.0]));
    let listed = file.accessor(U8, &[[3_u8], [1], [2]]);
    let triangles = file.set(PRIMITIVE, "indices", listed).limb(None).triangles;
    assert_eq!(
        (&triangles.indices[..], triangles.bounds.map(|it| it.x)),
        (&[[2, 0, 1]][..], [1.0, 3.0])
    );
}

#[test]
fn points_and_lines_are_left_out_and_are_a_flaw() {
    let mut file = File::triangle();
    let primitives = [0, 1, 4].map(|mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    file.set("/meshes/0", "primitives", primitives);
    assert_eq!(file.flaws(), ["has points or lines, which are left out"]);
    assert_eq!(file.load().unwrap().limbs(None).unwrap().len(), 1);
}

#[test]
fn interleaved_rows_are_read_by_their_stride() {
    let mut file = File::of(&CORNERS.map(|corner| [corner, [0.0, 0.0, 2.0]]).concat());
    file.set("/bufferViews/0", "byteStride", 24).set("/accessors/0", "count", 3);
    let normals = file.push("accessors", file.json["accessors"][0].clone());
    file.set("/accessors/1", "byteOffset", 12).attribute("NORMAL", normals);
    let limb = file.limb(None);
    assert_eq!(positions(&limb), CORNERS.map(Vec3::from));
    assert!(limb.triangles.vertices.iter().all(|it| it.normal == Vec3::Z));
}

#[test]
fn a_sparse_accessor_changes_some_rows_of_its_data_or_of_zeros() {
    let mut file = File::triangle();
    let (places, values) = (file.view(&[2]), file.view(bytemuck::bytes_of(&Vec3::Z)));
    let indices = json!({ "bufferView": places, "componentType": U8 });
    let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": values } });
    file.set("/accessors/0", "sparse", sparse);
    assert_eq!(positions(&file.limb(None)), [Vec3::ZERO, Vec3::X, Vec3::Z]);
    file.set("/accessors/0", "bufferView", ());
    assert_eq!(positions(&file.limb(None)), [Vec3::ZERO, Vec3::ZERO, Vec3::Z]);
}

#[test]
fn a_bare_vertex_is_flat_and_white_and_a_full_one_is_normalised_and_in_srgb() {
    let mut file = File::triangle();
    let vertex = |file: &File| file.limb(None).triangles.vertices[2];
    assert_eq!((vertex(&file).normal, vertex(&file).paint), (Vec3::ZERO, [255; 4]));
    let attributes = [
        ("NORMAL", file.normalised(I8, &[[-128_i8, 0, 0]; 3])),
        ("TEXCOORD_0", file.normalised(U8, &[[51_u8, 255]; 3])),
        ("TEXCOORD_1", file.floats(&[[3.0, 4.0]; 3])),
        ("COLOR_0", file.normalised(U16, &[[65_535_u16, 13_107, 0, 13_107]; 3])),
    ];
    attributes.into_iter().for_each(|(name, accessor)| file.attribute(name, accessor));
    assert_eq!(vertex(&file).uvs, [Vec2::new(0.2, 1.0), Vec2::new(3.0, 4.0)]);
    assert_eq!((vertex(&file).normal, vertex(&file).paint), (Vec3::NEG_X, [255, 124, 0, 51]));
    let colors = file.floats(&[[0.2, 9.0, -1.0]; 3]);
    file.attribute("COLOR_0", colors);
    assert_eq!(vertex(&file).paint, [124, 255, 0, 255]);
}

/// Its first target adds X to each position and normal, and its second adds Z to the last position.
pub fn morphing() -> File {
    let mut file = File::triangle();
    let (x, z) = (file.floats(&[[1.0, 0.0, 0.0]; 3]), file.floats(&[[0.0, 0.0, 1.0]; 3]));
    let last = file.floats(&[[0.0; 3], [0.0; 3], [0.0, 0.0, 1.0]]);
    file.attribute("NORMAL", z);
    file.set(PRIMITIVE, "targets", json!([{ "POSITION": x, "NORMAL": x }, { "POSITION": last }]));
    file
}

#[test]
fn morph_weights_come_from_a_clip_or_else_the_node_or_else_the_mesh() {
    let mut file = morphing();
    assert_near(positions(&file.limb(None))[2], [0.0, 1.0, 0.0]);
    let limb = file.set("/meshes/0", "weights", [0.75, 2.0]).limb(None);
    assert_near(positions(&limb)[2], [0.75, 1.0, 2.0]);
    assert_near(limb.triangles.vertices[2].normal, [0.6, 0.0, 0.8]);
    assert_near(limb.triangles.bounds[1], [1.75, 1.0, 2.0]);
    assert_near(positions(&file.set("/nodes/0", "weights", [0, 3]).limb(None))[2], [0.0, 1.0, 3.0]);
    file.clip("weights", "LINEAR", &[0.0, 1.0], &[[0.0], [4.0], [2.0], [0.0]]);
    assert_near(positions(&file.limb(clip(0, 0.25)))[2], [0.5, 1.0, 3.0]);
}

/// Node 0 is a joint at (1, 0, 0), and node 1 is one at the origin. The corners follow the first,
/// both alike and the second. Each normal is (0.6, 0.8, 0).
pub fn skinned() -> File {
    let mut file = File::triangle();
    let attributes = [
        ("NORMAL", file.floats(&[[0.6, 0.8, 0.0]; 3])),
        ("JOINTS_0", file.accessor(U8, &[[0_u8, 1, 200, 200]; 3])),
        ("WEIGHTS_0", file.normalised(U8, &[[255_u8, 0, 0, 0], [9, 9, 0, 0], [0, 255, 0, 0]])),
    ];
    attributes.into_iter().for_each(|(name, accessor)| file.attribute(name, accessor));
    let unbinds = [Mat4::from_translation(Vec3::NEG_X), Mat4::IDENTITY];
    let unbinds = file.floats(&unbinds.map(|it| it.to_cols_array()));
    file.push("skins", json!({ "joints": [0, 1], "inverseBindMatrices": unbinds }));
    let mesh = json!({ "mesh": 0, "skin": 0, "translation": [9, 9, 9] });
    file.set("", "nodes", json!([{ "translation": [1, 0, 0] }, {}, mesh]));
    file
}

#[test]
fn joints_alone_place_a_skinned_mesh_each_by_its_weight() {
    let mut file = skinned();
    assert_eq!(positions(&file.limb(None)), CORNERS.map(Vec3::from));
    file.clip("rotation", "STEP", &[0.0], &[turn(90.0)]);
    file.set("/nodes/1", "translation", [0, 0, 2]);
    let limb = file.limb(clip(0, 0.0));
    assert_near(positions(&limb)[0], [1.0, -1.0, 0.0]);
    assert_near(positions(&limb)[1], [1.0, 0.0, 1.0]);
    assert_near(positions(&limb)[2], [0.0, 1.0, 2.0]);
    assert_near(limb.triangles.vertices[0].normal, [-0.8, 0.6, 0.0]);
}

#[test]
fn a_second_set_of_joints_counts_and_morphing_comes_before_skinning() {
    let mut file = skinned();
    let (joints, weights) = (file.accessor(U8, &[[1_u8; 4]; 3]), file.floats(&[[0.75; 4]; 3]));
    file.attribute("JOINTS_1", joints);
    file.attribute("WEIGHTS_1", weights);
    let up = file.floats(&[[0.0, 0.0, 1.0]; 3]);
    file.set(PRIMITIVE, "targets", json!([{ "POSITION": up }])).set("/meshes/0", "weights", [1]);
    file.set("/nodes/1", "scale", [1, 1, 5]);
    assert_near(positions(&file.limb(None))[0], [0.0, 0.0, 0.25 + 0.75 * 5.0]);
}

#[test]
fn a_skin_that_stretches_and_mirrors_keeps_its_normals_square_and_its_fronts_outside() {
    let mut file = skinned();
    file.push("nodes", json!({ "children": [0, 1], "scale": [-0.75, 1, 1] }));
    let triangles = file.limb(None).triangles;
    assert_near(triangles.vertices[1].normal, vec3(-1.0, 1.0, 0.0).normalize());
    assert_eq!(triangles.indices, [[0, 2, 1]]);
}
