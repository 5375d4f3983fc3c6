//! The unit meshes, on the GPU.

use std::collections::HashMap;
use std::ops::Range;

use super::device::Gpu;
use super::solids::{Detail, Vertex, triangles};
use crate::stage::{Mesh, PerMesh};

/// Every mesh at each detail, in one pair of buffers.
pub(super) struct Meshes {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    ranges: [PerMesh<Range<u32>>; 2],
}

impl Meshes {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32,
        ],
    };

    pub fn new(gpu: &Gpu) -> Meshes {
        let (mut vertices, mut indices) = (Vec::<Vertex>::new(), Vec::<u16>::new());
        let mut known = HashMap::new();
        let mut add = |mesh, detail| {
            let start = indices.len() as u32;
            // Indices count from the start of the buffer, since WebGL2 has no base vertex.
            for vertex in triangles(mesh, detail).into_iter().flatten() {
                let key = (mesh as u8, detail as u8, bytemuck::bytes_of(&vertex).to_vec());
                indices.push(*known.entry(key).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u16 - 1
                }));
            }
            start..indices.len() as u32
        };
        let ranges =
            [Detail::Fine, Detail::Coarse].map(|detail| Mesh::ALL.map(|mesh| add(mesh, detail)));
        // Copies go in fours of bytes.
        indices.resize(indices.len().next_multiple_of(2), 0);
        let upload = |label, bytes: &[u8], usage| {
            let buffer = gpu.buffer(label, bytes.len() as u64, usage);
            gpu.queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        Meshes {
            vertices: upload("meshes", bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            indices: upload("indices", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            ranges,
        }
    }

    /// Binds them, and gives the indices of each.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, detail: Detail) -> &PerMesh<Range<u32>> {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        &self.ranges[detail as usize]
    }
}
