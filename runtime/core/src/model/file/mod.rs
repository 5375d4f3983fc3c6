//! Reads a glTF 2.0 file.
//!
//! The `gltf` crate only parses. Its checks refuse a whole file for one bad texture or an unknown
//! attribute, and its readers panic on bad offsets, so each thing is checked here as it is used.

mod clips;
mod data;
mod materials;
mod meshes;
mod nodes;

use std::borrow::Cow;
use std::fmt::Display;

use gltf::Glb;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, Value, deserialize};
use sonorama_dsl::Asset;

use self::data::Data;
use self::materials::Materials;
use super::{Model, Rig};
use crate::{Read, Unusable};

/// Those that a file may require.
const EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub fn load(file: &Asset, read: Read) -> Result<Model, Unusable> {
    let bytes = read(file)?;
    let (json, blob) = unpack(&bytes)?;
    let root = parse(&json)?;
    let data = Data::new(file, read, &root, blob)?;
    let mut materials = Materials::new(&data);
    let mut skeleton = nodes::skeleton(&data)?;
    let skins = nodes::skins(&data)?;
    let parts = nodes::parts(&data, &skeleton, &mut materials)?;
    let clips = clips::read(&data, &mut skeleton)?;
    if parts.is_empty() {
        data.flaw("has no triangles in its scene", "Export it again with its meshes selected");
    }
    let bytes = data.budget.spent() + materials.budget.spent();
    Ok(Model::new(Rig { skeleton, skins, parts, clips }, data.flaws.take(), bytes))
}

type Bytes<'a> = Cow<'a, [u8]>;

/// The JSON, and the buffer that a `.glb` holds.
fn unpack(bytes: &[u8]) -> Result<(Bytes<'_>, Option<Bytes<'_>>), Unusable> {
    match *bytes {
        [b'g', b'l', b'T', b'F', 1, ..] => Err(wrong_version()),
        // `Glb` takes the 12 bytes of the header from this length without a check.
        [b'g', b'l', b'T', b'F', _, _, _, _, ..12, 0, 0, 0, ..] => {
            Err(damaged("its length is wrong"))
        }
        [b'g', b'l', b'T', b'F', ..] => {
            Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(damaged)
        }
        _ => Ok((bytes.into(), None)),
    }
}

fn parse(json: &[u8]) -> Result<Root, Unusable> {
    let not_gltf = |why: &dyn Display| {
        Unusable::new(format!("is not a glTF file ({why})"), "Export it as glTF 2.0, in UTF-8")
    };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let mut json: Value = deserialize::from_slice(json).map_err(|error| not_gltf(&error))?;
    let version = json["asset"]["version"].as_str();
    if version.ok_or_else(|| not_gltf(&"it has no version"))?.split('.').next() != Some("2") {
        return Err(wrong_version());
    }
    let mut required = list(&mut json, "extensionsRequired").filter_map(|it| it.as_str());
    if let Some(name) = required.find(|name| !EXTENSIONS.contains(name)) {
        let cause = format!("needs the extension {}, which is not supported", name.escape_debug());
        let remedy = match name {
            "KHR_draco_mesh_compression"
            | "EXT_meshopt_compression"
            | "KHR_meshopt_compression" => "Export it again with no mesh compression",
            "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => {
                "Export it again with PNG or JPEG textures"
            }
            "KHR_lights_punctual" => "Export it again with no lights, and put those in the scene",
            _ => "Export it again without that extension",
        };
        return Err(Unusable::new(cause, remedy));
    }
    drop(required);
    // The format allows an empty scene and a channel with no node, and the parser does not.
    for scene in list(&mut json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for clip in list(&mut json, "animations") {
        if let Some(Value::Array(channels)) = clip.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    drop_points(&mut json);
    deserialize::from_value(json).map_err(damaged)
}

/// The format allows an integer to be written as `3.0`, and the parser does not.
fn drop_points(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_points),
        Value::Object(fields) => fields.values_mut().for_each(drop_points),
        _ => {
            if let Some(whole) = json.as_f64().filter(|&it| it == f64::from(it as u32)) {
                *json = (whole as u32).into();
            }
        }
    }
}

fn list<'a>(json: &'a mut Value, key: &str) -> std::slice::IterMut<'a, Value> {
    json.get_mut(key).and_then(Value::as_array_mut).map(|it| it.iter_mut()).unwrap_or_default()
}

fn wrong_version() -> Unusable {
    Unusable::new("is not of version 2 of glTF", "Export it as glTF 2.0")
}

fn damaged(why: impl Display) -> Unusable {
    Unusable::new(format!("is damaged ({why})"), "Export it again")
}

/// The item at an index, or a refusal that names its kind.
fn item<'a, T>(items: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, Unusable> {
    items.get(index.value()).ok_or_else(|| damaged(format!("there is no {kind} {index}")))
}

/// A value that must be one of those that the format lists.
fn known<T>(value: Checked<T>, kind: &str) -> Result<T, Unusable> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(damaged(format!("it has an unknown {kind}"))),
    }
}
