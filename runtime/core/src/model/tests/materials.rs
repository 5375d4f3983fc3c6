//! Materials and their textures.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Vec2, Vec4};
use image::RgbaImage;

use super::*;
use crate::surface::tests::{png, turned_jpeg};
use crate::{Alpha, Cover, Map, Sampling, Wrap};

const HIDDEN_RED: [u8; 4] = [255, 0, 0, 0];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A primitive for each material. Texture 0 is a file of those two pixels, and texture 1 is a JPEG
/// in the buffer.
pub fn painted<const N: usize>(materials: [Value; N]) -> File {
    let mut file = File::triangle();
    let image = RgbaImage::from_vec(2, 1, [HIDDEN_RED, BLUE].concat()).unwrap();
    file.others.push(("cars/paint.png", png(image)));
    let view = file.view(&turned_jpeg());
    file.set("", "images", json!([{ "uri": "paint.png" }, { "bufferView": view }]));
    file.set("", "textures", json!([{ "source": 0 }, { "source": 1 }]));
    let primitive = |n| json!({ "attributes": { "POSITION": 0 }, "material": n });
    file.set("/meshes/0", "primitives", Vec::from_iter((0..N).map(primitive)));
    file.set("", "materials", materials);
    file
}

fn with_paint(texture: usize, mode: &str) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } }, "alphaMode": mode })
}

fn map(file: &File, n: usize) -> Map {
    file.limb(None).surface.maps[n].clone().unwrap()
}

#[test]
fn the_default_material_is_rough_white_metal() {
    for file in [File::triangle(), painted([json!({})])] {
        let it = file.limb(None).surface;
        assert_eq!((it.paint, it.metal, it.rough, it.emission), (Vec4::ONE, 1.0, 1.0, Vec3::ZERO));
        assert_eq!((it.cover, it.two_sided, it.unlit), (Cover::Opaque, false, false));
    }
}

#[test]
fn every_factor_of_a_material_is_read() {
    let pbr = json!({
        "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6,
    });
    let strength = json!({ "emissiveStrength": 4 });
    let mut file = painted([json!({
        "pbrMetallicRoughness": pbr,
        "normalTexture": { "index": 1, "scale": 2 },
        "occlusionTexture": { "index": 1, "strength": 0.7 },
        "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK",
        "doubleSided": true,
        "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": strength },
    })]);
    let it = file.limb(None).surface;
    assert_eq!((it.paint.to_array(), it.metal, it.rough), ([0.1, 0.2, 0.3, 0.4], 0.5, 0.6));
    assert_eq!((it.emission.to_array(), it.bump, it.occlusion), ([4.0, 2.0, 0.0], 2.0, 0.7));
    assert_eq!((it.cover, it.two_sided, it.unlit), (Cover::Cut(0.5), true, true));
    let cover = |file: &File| file.limb(None).surface.cover;
    assert_eq!(cover(file.set("/materials/0", "alphaCutoff", 0.25)), Cover::Cut(0.25));
    assert_eq!(cover(file.set("/materials/0", "alphaMode", "BLEND")), Cover::Blend);
}

#[test]
fn only_colours_are_srgb_and_only_paint_that_is_not_opaque_keeps_its_alpha() {
    let texture = json!({ "index": 0 });
    let mut file = painted([with_paint(0, "OPAQUE")]);
    file.set("/materials/0/pbrMetallicRoughness", "metallicRoughnessTexture", texture.clone());
    for name in ["normalTexture", "occlusionTexture", "emissiveTexture"] {
        file.set("/materials/0", name, texture.clone());
    }
    let textures = [0, 1, 2, 3, 4].map(|n| map(&file, n).texture);
    assert_eq!(textures.each_ref().map(|it| it.srgb), [true, false, false, false, true]);
    assert!(textures.iter().all(|it| it.levels[0].pixels == [[255, 0, 0, 255], BLUE]));
    let blended = map(file.set("/materials/0", "alphaMode", "BLEND"), 0).texture;
    assert_eq!((blended.alpha, blended.levels[0].pixels[0]), (Alpha::Holes, [0, 0, 255, 0]));
}

#[test]
fn materials_share_an_image_which_is_not_turned_by_its_exif_data() {
    let mut file = painted([with_paint(1, "OPAQUE"), with_paint(2, "BLEND")]);
    file.push("images", file.json["images"][1].clone());
    file.push("textures", json!({ "source": 2 }));
    let limbs = file.load().unwrap().limbs(None).unwrap();
    let [a, b] = [0, 1].map(|n| limbs[n].surface.maps[0].clone().unwrap().texture);
    assert!(Arc::ptr_eq(&a, &b));
    assert_eq!(a.levels[0].size, [16, 8]);
}

#[test]
fn a_texture_repeats_smoothly_unless_its_sampler_says_otherwise() {
    let mut file = painted([with_paint(0, "OPAQUE")]);
    assert_eq!(map(&file, 0).sampling, Sampling { wrap: [Wrap::Repeat; 2], pixelated: false });
    file.push("samplers", json!({ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }));
    let sampling = map(file.set("/textures/0", "sampler", 0), 0).sampling;
    assert_eq!(sampling, Sampling { wrap: [Wrap::Clamp, Wrap::Mirror], pixelated: true });
}

#[test]
fn a_transform_scales_turns_and_shifts_and_may_choose_the_coordinates() {
    let it = json!({ "scale": [2, 3], "rotation": FRAC_PI_2, "offset": [10, 20], "texCoord": 1 });
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": it } });
    let material = json!({ "normalTexture": texture, "occlusionTexture": texture, "emissiveTexture": texture });
    let file = painted([material]);
    for map in [2, 3, 4].map(|n| map(&file, n)) {
        assert!(map.second);
        assert_near(map.transform.transform_point2(Vec2::ONE).extend(0.0), [13.0, 18.0, 0.0]);
    }
}

#[test]
fn a_missing_or_bad_texture_is_one_flaw_and_the_model_loads_without_it() {
    let glowing = json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } });
    let mut file = painted([glowing, with_paint(0, "OPAQUE"), with_paint(1, "OPAQUE")]);
    file.others.clear();
    file.set("/images/1", "bufferView", 0);
    let flaws = file.flaws();
    assert!(flaws[0].ends_with("paint.png\", which was not found"), "{flaws:?}");
    assert_eq!(flaws[1..], ["is drawn without its image 1, which is not a PNG or JPEG image"]);
    let surface = file.limb(None).surface;
    assert!(surface.maps[4].is_none() && surface.emission == Vec3::ZERO);
}
