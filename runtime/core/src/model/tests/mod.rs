//! Small glTF files, written here and read back.

mod clips;
mod corpus;
mod damage;
mod forms;
mod materials;
mod meshes;

use glam::Vec3;
use serde_json::{Value, json};
use sonorama_dsl::Animation;

use crate::{Limb, Load, Model, Unusable};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// The types of number.
const I8: u32 = 5120;
const U8: u32 = 5121;
const U16: u32 = 5123;
const F32: u32 = 5126;

/// `cars/it.gltf`, with one buffer and any other files.
#[derive(Clone)]
struct File {
    json: Value,
    buffer: Vec<u8>,
    others: Vec<(&'static str, Vec<u8>)>,
}

impl File {
    /// One node, with no scene, whose mesh has these positions and no indices.
    fn of(positions: &[[f32; 3]]) -> File {
        let json = json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "uri": "it.bin" }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut file = File { json, buffer: Vec::new(), others: Vec::new() };
        file.floats(positions);
        file
    }

    fn triangle() -> File {
        File::of(&CORNERS)
    }

    /// Sets a key of the object at a path.
    fn set(&mut self, path: &str, key: &str, value: impl Into<Value>) -> &mut File {
        self.json.pointer_mut(path).unwrap()[key] = value.into();
        self
    }

    /// Adds to a list, and gives the index.
    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        let list = list.as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.set("/buffers/0", "byteLength", self.buffer.len());
        let view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() });
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod, const N: usize>(&mut self, kind: u32, rows: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(rows));
        let name = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let accessor =
            json!({ "bufferView": view, "componentType": kind, "count": rows.len(), "type": name });
        self.push("accessors", accessor)
    }

    fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        self.accessor(F32, rows)
    }

    fn normalised<T: bytemuck::Pod, const N: usize>(
        &mut self,
        kind: u32,
        rows: &[[T; N]],
    ) -> usize {
        let accessor = self.accessor(kind, rows);
        self.json["accessors"][accessor]["normalized"] = true.into();
        accessor
    }

    fn attribute(&mut self, name: &str, accessor: usize) {
        self.set(&format!("{PRIMITIVE}/attributes"), name, accessor);
    }

    /// Adds a clip of one channel of node 0.
    fn clip<const N: usize>(&mut self, path: &str, how: &str, times: &[f32], keys: &[[f32; N]]) {
        let (input, output) = (self.floats(times.as_chunks::<1>().0), self.floats(keys));
        let clip = json!({
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }],
            "samplers": [{ "input": input, "output": output, "interpolation": how }],
        });
        self.push("animations", clip);
    }

    /// Loads these bytes in place of its JSON.
    fn load_as(&self, bytes: &[u8]) -> Result<Model, Unusable> {
        let own = [("cars/it.gltf", bytes), ("cars/it.bin", &self.buffer)];
        Model::load(&"cars/it.gltf".into(), &|file| {
            let others = self.others.iter().map(|(name, bytes)| (*name, &bytes[..]));
            let path = std::path::Path::new(file.path());
            let found = own.into_iter().chain(others).find(|(name, _)| path == *name);
            found.map(|it| it.1.to_vec()).ok_or_else(|| Unusable::new("was not found", "Find it"))
        })
    }

    fn load(&self) -> Result<Model, Unusable> {
        self.load_as(self.json.to_string().as_bytes())
    }

    fn limb(&self, pose: impl Into<Option<Animation>>) -> Limb {
        self.load().unwrap().limbs(pose.into().as_ref()).unwrap()[0].clone()
    }

    fn refusal(&self) -> String {
        self.load().err().unwrap().cause
    }

    fn flaws(&self) -> Vec<String> {
        self.load().unwrap().flaws().iter().map(|flaw| flaw.cause.clone()).collect()
    }
}

/// In the model's space.
fn positions(limb: &Limb) -> Vec<Vec3> {
    limb.triangles.vertices.iter().map(|it| limb.place.transform_point3(it.position)).collect()
}

#[track_caller]
fn assert_near(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} for {expected}");
}

/// The quaternion of a turn about Z.
fn turn(degrees: f32) -> [f32; 4] {
    glam::Quat::from_rotation_z(degrees.to_radians()).to_array()
}
