//! The forms of a file, and its scenes and nodes.

use super::*;

#[test]
fn the_three_forms_give_one_triangle() {
    let mut file = File::triangle();
    let beside = file.load();
    let base64 = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    let uri = format!("data:application/octet-stream;base64,{base64}");
    let embedded = file.set("/buffers/0", "uri", uri).load();
    let json = file.set("/buffers/0", "uri", ()).json.to_string().into_bytes().into();
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = gltf::Glb { header, json, bin: Some((&file.buffer).into()) }.to_vec().unwrap();
    for model in [beside, embedded, file.load_as(&glb)] {
        let limbs = model.unwrap().limbs(None).unwrap();
        assert_eq!(positions(&limbs[0]), CORNERS.map(Vec3::from));
        assert_eq!(limbs[0].triangles.indices, [[0, 1, 2]]);
    }
    assert!((0..glb.len()).all(|length| file.load_as(&glb[..length]).is_err()));
    assert!(file.load_as(b"glTF\x02\0\0\0\x04\0\0\0").is_err());
}

#[test]
fn a_uri_may_be_percent_encoded_or_raw() {
    let mut file = File::triangle();
    file.others.push(("cars/data/é 100%.bin", file.buffer.clone()));
    for uri in ["data/%C3%A9%20100%25.bin", "data/é 100%.bin"] {
        assert!(file.set("/buffers/0", "uri", uri).flaws().is_empty());
    }
    let refusal = file.set("/buffers/0", "uri", "gone.bin").refusal();
    assert!(refusal.ends_with("gone.bin\", which was not found"), "{refusal}");
}

#[test]
fn a_byte_order_mark_and_what_other_programs_add_are_passed_over() {
    let mut file = File::triangle();
    file.attribute("_BATCHID", 0);
    file.attribute("UNHEARD_OF", 99);
    file.set("/nodes/0", "extras", "a note").set("", "extensionsUsed", ["KHR_materials_sheen"]);
    file.set("", "scenes", json!([{ "nodes": [0] }, { "name": "empty" }]));
    file.clip("pointer", "LINEAR", &[0.0], &[[0.0]]);
    file.set("/animations/0/channels/0", "target", json!({ "path": "pointer" }));
    let model = file.load_as(format!("\u{feff}{}", file.json).as_bytes()).unwrap();
    assert_eq!((model.limbs(None).unwrap().len(), model.flaws()), (1, &[][..]));
}

#[test]
fn an_integer_may_be_written_with_a_point() {
    let mut file = File::triangle();
    file.set("/accessors/0", "count", 3.0).set("/nodes/0", "mesh", 0.0);
    assert_eq!(positions(&file.limb(None)), CORNERS.map(Vec3::from));
    assert!(file.set("/accessors/0", "count", 3.5).load().is_err());
}

#[test]
fn the_default_scene_is_shown_or_else_the_first_or_else_every_node() {
    let mut file = File::triangle();
    let node = |x: u8| json!({ "mesh": 0, "translation": [x, 0, 0] });
    file.set("", "nodes", [node(1), node(2), node(4)]).set("/nodes/2", "children", [1]);
    let xs = |file: &File| {
        let limbs = file.load().unwrap().limbs(None).unwrap();
        Vec::from_iter(limbs.iter().map(|limb| limb.place.translation.x))
    };
    assert_eq!(xs(&file), [1.0, 4.0, 6.0]);
    assert_eq!(xs(file.set("", "scenes", json!([{ "nodes": [0] }, { "nodes": [2] }, {}]))), [1.0]);
    assert_eq!(xs(file.set("", "scene", 1)), [4.0, 6.0]);
    assert_eq!(file.set("", "scene", 2).flaws(), ["has no triangles in its scene"]);
}

#[test]
fn a_node_scales_turns_and_moves_inside_its_parent_whose_matrix_may_shear() {
    let mut file = File::triangle();
    file.set("/nodes/0", "scale", [2, 1, 1]).set("/nodes/0", "rotation", turn(90.0));
    file.set("/nodes/0", "translation", [0, 1, 0]);
    let matrix = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1];
    file.push("nodes", json!({ "children": [0], "matrix": matrix }));
    assert_near(positions(&file.limb(None))[1], [3.0, 3.0, 5.0]);
}

#[test]
fn a_required_extension_that_is_not_supported_is_refused_by_name() {
    let mut file = File::triangle();
    assert!(file.set("", "extensionsRequired", ["KHR_texture_transform"]).load().is_ok());
    let refusal = file.set("", "extensionsRequired", ["KHR_draco_mesh_compression"]).load().err();
    let cause = "needs the extension KHR_draco_mesh_compression, which is not supported";
    assert_eq!(refusal, Some(Unusable::new(cause, "Export it again with no mesh compression")));
}

#[test]
fn another_format_or_version_is_told_apart_from_damage() {
    let cause = |bytes: &[u8]| File::triangle().load_as(bytes).err().unwrap().cause;
    for other in [&b""[..], b"v 0 0 0", b"[1]", b"{}"] {
        assert!(cause(other).starts_with("is not a glTF file"));
    }
    for old in [&br#"{ "asset": { "version": "1.0" }, "nodes": {} }"#[..], b"glTF\x01\0\0\0"] {
        assert_eq!(cause(old), "is not of version 2 of glTF");
    }
}
