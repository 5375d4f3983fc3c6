//! Meshes, on the GPU.

use std::ops::Range;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use sonorama_core::Triangles;
use wgpu::BufferUsages;

use super::device::Gpu;
use super::parcel::roomy;
use super::solids::{Detail, Vertex, triangles};
use crate::stage::{Geometry, Mesh, PerMesh};

pub(super) struct Meshes {
    /// Every solid at each detail.
    solids: Buffers,
    ranges: [PerMesh<Range<u32>>; 2],
    /// Any other is sent when it is first drawn, and stays for as long as it exists. They are by
    /// address, which the weak pointer keeps from being used again.
    own: HashMap<usize, (Weak<Triangles>, Buffers)>,
    /// Those of meshes that have just gone, for the ones that take their place.
    spare: Vec<Buffers>,
    /// The bytes sent since the last sweep.
    pub sent: usize,
}

/// Vertices, then indices.
type Buffers = [wgpu::Buffer; 2];

impl Meshes {
    pub const SOLID: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32, 5 => Float32x4,
        ],
    };
    pub const OWN: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<sonorama_core::Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm8x4,
        ],
    };

    pub fn new(gpu: &Gpu) -> Meshes {
        let (mut vertices, mut indices) = (Vec::<Vertex>::new(), Vec::<u32>::new());
        let mut known = HashMap::default();
        let mut add = |mesh, detail| {
            let start = indices.len() as u32;
            // Indices count from the start of the buffer, since WebGL2 has no base vertex.
            for vertex in triangles(mesh, detail).into_iter().flatten() {
                let key = (mesh as u8, detail as u8, bytemuck::bytes_of(&vertex).to_vec());
                indices.push(*known.entry(key).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                }));
            }
            start..indices.len() as u32
        };
        let ranges =
            [Detail::Fine, Detail::Coarse].map(|detail| Mesh::ALL.map(|mesh| add(mesh, detail)));
        let bytes = [bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&indices)];
        let (own, spare) = Default::default();
        Meshes { solids: upload(gpu, bytes, &mut Vec::new()), ranges, own, spare, sent: 0 }
    }

    /// Binds one, and gives its indices.
    pub fn bind(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        geometry: &Geometry,
        detail: Detail,
    ) -> Range<u32> {
        let ([vertices, indices], range) = match geometry {
            Geometry::Solid(mesh) => {
                (&self.solids, self.ranges[detail as usize][*mesh as usize].clone())
            }
            Geometry::Own(mesh) => {
                let (_, buffers) = self.own.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| {
                    let bytes =
                        [bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&mesh.indices)];
                    self.sent += bytes[0].len() + bytes[1].len();
                    (Arc::downgrade(mesh), upload(gpu, bytes, &mut self.spare))
                });
                (&*buffers, 0..3 * mesh.indices.len() as u32)
            }
        };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        range
    }

    /// Begins a picture.
    pub fn sweep(&mut self) {
        let gone = self.own.extract_if(|_, (mesh, _)| mesh.strong_count() == 0);
        (self.spare, self.sent) = (gone.map(|(_, (_, buffers))| buffers).collect(), 0);
    }
}

fn upload(gpu: &Gpu, bytes: [&[u8]; 2], spare: &mut Vec<Buffers>) -> Buffers {
    let sizes = bytes.map(|bytes| bytes.len() as u64);
    let fits =
        |it: &Buffers| (0..2).all(|at| (sizes[at]..=2 * roomy(sizes[at])).contains(&it[at].size()));
    let buffers =
        spare.iter().position(fits).map(|at| spare.swap_remove(at)).unwrap_or_else(|| {
            let usages = [BufferUsages::VERTEX, BufferUsages::INDEX];
            [0, 1].map(|at| gpu.buffer("mesh", roomy(sizes[at]), usages[at]))
        });
    buffers.iter().zip(bytes).for_each(|(buffer, bytes)| gpu.queue.write_buffer(buffer, 0, bytes));
    buffers
}
