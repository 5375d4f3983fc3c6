//! Meshes, on the GPU.

use std::ops::Range;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use sonorama_core::Triangles;
use wgpu::BufferUsages;

use super::device::Gpu;
use super::parcel::Parcel;
use super::solids::{Detail, Vertex, triangles};
use crate::stage::{Geometry, Mesh, PerMesh};

pub(super) struct Meshes {
    /// Every solid at each detail.
    solids: Buffers,
    ranges: [PerMesh<Range<u32>>; 2],
    /// Any other stays for as long as it exists. They are by address, which the weak pointer keeps from
    /// being used again.
    own: HashMap<usize, (Weak<Triangles>, Buffers)>,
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
        let solids = buffers(gpu, bytes);
        solids
            .iter()
            .zip(bytes)
            .for_each(|(buffer, bytes)| gpu.queue.write_buffer(buffer, 0, bytes));
        Meshes { solids, ranges, own: HashMap::default() }
    }

    /// Sends those of some meshes that are new, and gives the bytes which that takes. They go in the
    /// buffers of the ones that have gone, where those fit.
    pub fn follow<'a>(
        &mut self,
        gpu: &Gpu,
        meshes: impl Iterator<Item = &'a Arc<Triangles>>,
        parcel: &mut Parcel<'a>,
    ) -> usize {
        let (mut spare, mut sent) = (HashMap::<_, Vec<Buffers>>::default(), 0);
        for (_, (_, gone)) in self.own.extract_if(|_, (mesh, _)| mesh.strong_count() == 0) {
            spare.entry(gone.each_ref().map(wgpu::Buffer::size)).or_default().push(gone);
        }
        for mesh in meshes {
            self.own.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| {
                let bytes =
                    [bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&mesh.indices)];
                let spare = spare.get_mut(&bytes.map(room)).and_then(Vec::pop);
                let own = spare.unwrap_or_else(|| buffers(gpu, bytes));
                own.iter().zip(bytes).for_each(|(buffer, bytes)| parcel.write(buffer, 0, bytes));
                sent += bytes[0].len() + bytes[1].len();
                (Arc::downgrade(mesh), own)
            });
        }
        sent
    }

    /// Binds one, and gives its indices.
    pub fn bind(
        &self,
        pass: &mut wgpu::RenderPass,
        geometry: &Geometry,
        detail: Detail,
    ) -> Range<u32> {
        let ([vertices, indices], range) = match geometry {
            Geometry::Solid(mesh) => {
                (&self.solids, self.ranges[detail as usize][*mesh as usize].clone())
            }
            Geometry::Own(mesh) => {
                (&self.own[&Arc::as_ptr(mesh).addr()].1, 0..3 * mesh.indices.len() as u32)
            }
        };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        range
    }
}

/// The size of the buffer for some bytes: one of four in each doubling, so that a mesh which has changed a
/// little fits that of the last.
fn room(bytes: &[u8]) -> u64 {
    let size = bytes.len().max(256);
    size.next_multiple_of(size.next_power_of_two() / 8) as u64
}

fn buffers(gpu: &Gpu, [vertices, indices]: [&[u8]; 2]) -> Buffers {
    [(vertices, BufferUsages::VERTEX), (indices, BufferUsages::INDEX)]
        .map(|(bytes, usage)| gpu.buffer("mesh", room(bytes), usage))
}
