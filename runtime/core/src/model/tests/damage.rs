//! Files that are wrong.

use sonorama_dsl::{Clip, clip};

use super::materials::painted;
use super::meshes::{morphing, skinned};
use super::*;

#[test]
fn nodes_that_are_not_a_tree_are_refused() {
    let mut file = File::triangle();
    file.set("", "nodes", json!([{ "children": [1] }, { "children": [0] }, {}]));
    assert_eq!(file.refusal(), "is damaged (a node is inside itself)");
    assert_eq!(
        file.set("/nodes/2", "children", [1]).refusal(),
        "is damaged (node 1 has two parents)"
    );
}

#[test]
fn a_very_deep_tree_needs_no_deep_stack() {
    let mut file = File::triangle();
    for child in 0..50_000 {
        file.push("nodes", json!({ "children": [child], "translation": [1, 0, 0] }));
    }
    assert_eq!(file.limb(None).place.translation.x, 50_000.0);
}

#[test]
fn a_huge_count_is_refused_before_it_takes_memory() {
    let mut file = File::triangle();
    file.set("/accessors/0", "count", 1_u64 << 40);
    assert_eq!(file.refusal(), "is damaged (accessor 0 runs past the end of its data)");
    file.set("/accessors/0", "bufferView", ());
    assert_eq!(file.refusal(), "has over 1 GiB of meshes and clips");
    let mut file = File::triangle();
    file.set("/meshes/0", "primitives", vec![json!({ "attributes": { "POSITION": 0 } }); 513]);
    file.set("", "nodes", vec![json!({ "mesh": 0 }); 512]);
    assert_eq!(file.refusal(), "shows over 262,144 meshes");
}

#[test]
fn an_index_or_a_time_that_is_out_of_place_is_named() {
    let mut file = File::triangle();
    let listed = file.accessor(U8, &[[0_u8], [1], [3]]);
    let refusal = file.set(PRIMITIVE, "indices", listed).refusal();
    assert_eq!(refusal, "is damaged (a triangle uses a vertex that its mesh lacks)");
    let refusal = skinned().set("/skins/0", "joints", [0]).refusal();
    assert_eq!(refusal, "is damaged (a vertex uses a joint that skin 0 lacks)");
    let mut file = File::triangle();
    file.clip("scale", "STEP", &[1.0, 0.0], &[[0.0; 3]; 2]);
    assert_eq!(file.refusal(), "is damaged (the times of a clip go backwards)");
}

#[test]
fn a_number_that_is_not_finite_is_a_flaw_and_is_taken_as_zero() {
    let file = File::of(&[[f32::NAN, 1.0, f32::INFINITY]; 3]);
    assert_eq!(file.flaws(), ["has numbers that are not finite, which are taken as 0"]);
    assert_eq!(positions(&file.limb(None)), [Vec3::Y; 3]);
}

/// The path of everything inside a value.
fn paths(json: &Value, path: &str) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match json {
        Value::Array(list) => list.iter().enumerate().map(|(n, it)| (n.to_string(), it)).collect(),
        Value::Object(map) => map.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let inside = inside.into_iter().flat_map(|(key, it)| paths(it, &format!("{path}/{key}")));
    inside.chain([path.to_owned()]).collect()
}

fn assert_is_sound_or_refused(file: &File) {
    let Ok(model) = file.load() else { return };
    for pose in [None, Some(&clip(Clip::All, 0.3).mix(clip(Clip::All, 0.6), 0.5))] {
        for Limb { triangles, place, .. } in &*model.limbs(pose).unwrap() {
            let (vertices, indices) = (&triangles.vertices, triangles.indices.as_flattened());
            assert!(vertices.iter().all(|it| it.position.is_finite() && it.normal.is_finite()));
            assert!(place.is_finite() && indices.iter().all(|&it| (it as usize) < vertices.len()));
        }
    }
}

#[test]
fn no_change_to_one_value_or_one_byte_panics_or_gives_unsound_limbs() {
    let (mut morphing, mut skinned) = (morphing(), skinned());
    morphing.clip("weights", "CUBICSPLINE", &[0.0, 1.0], &[[1.0]; 12]);
    let part = json!({ "bufferView": 0, "byteOffset": 0, "componentType": U8 });
    morphing.set("/accessors/1", "sparse", json!({ "count": 1, "indices": part, "values": part }));
    morphing.set("/bufferViews/0", "byteStride", 12);
    skinned.clip("rotation", "LINEAR", &[0.0, 1.0], &[turn(0.0), turn(90.0)]);
    skinned.push("nodes", json!({ "children": [0, 2], "matrix": glam::Mat4::IDENTITY }));
    skinned.set("", "scenes", json!([{ "nodes": [3] }])).set("", "scene", 0);
    let textures = json!({ "normalTexture": { "index": 0 }, "emissiveTexture": { "index": 1 } });
    let odd =
        json!([null, 0, 1, 2, 3, -1, 3e38, 1e39, U8, F32, u32::MAX, u64::MAX, "", "VEC4", [], {}]);
    for whole in [morphing, skinned, painted([textures])] {
        assert_eq!(whole.flaws(), [""; 0]);
        for path in paths(&whole.json, "") {
            for value in odd.as_array().unwrap() {
                let mut file = whole.clone();
                *file.json.pointer_mut(&path).unwrap() = value.clone();
                assert_is_sound_or_refused(&file);
            }
        }
        for (at, byte) in (0..whole.buffer.len()).flat_map(|at| [(at, 0x7e), (at, 0xff)]) {
            let mut file = whole.clone();
            file.buffer[at] = byte;
            assert_is_sound_or_refused(&file);
        }
    }
}
