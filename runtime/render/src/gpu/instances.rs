//! A stage's rows, on the GPU.

use std::ops::Range;
use std::sync::Arc;

use sonorama_dsl::Time;

use super::device::Gpu;
use super::pipelines::Pair;
use crate::Stage;
use crate::stage::{Mesh, PerMesh, Piece, Row};

const ROW: u64 = size_of::<Row>() as u64;

/// Two batches for each mesh, whatever the number of shapes and groups.
#[derive(Default)]
pub(super) struct Instances {
    /// The shelf's rows, then the loose ones.
    opaque: PerMesh<Batch>,
    fading: PerMesh<Batch>,
    /// The stage, and the update of it, that `opaque` holds.
    stage: Arc<()>,
    round: u64,
    /// Kept for their capacity.
    faded: PerMesh<Vec<Row>>,
}

/// The rows of one draw call.
#[derive(Default)]
struct Batch {
    buffer: Option<wgpu::Buffer>,
    count: usize,
}

impl Instances {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: ROW,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x3,
            9 => Unorm8x4, 10 => Float32,
        ],
    };

    /// Uploads what may have changed since the last call.
    pub fn upload(&mut self, gpu: &Gpu, stage: &Stage, time: Time) {
        if !Arc::ptr_eq(&self.stage, stage.identity()) {
            *self = Instances { stage: stage.identity().clone(), ..Instances::default() };
        }
        let rows = stage.rows();
        if self.round != rows.round {
            for (mesh, batch) in Mesh::ALL.into_iter().zip(&mut self.opaque) {
                let (kept, loose) = (rows.shelf.rows(mesh), &rows.loose[mesh as usize]);
                let is_new = batch.resize(gpu, kept.len() + loose.len());
                for run in rows.shelf.changes(mesh, if is_new { 0 } else { self.round }) {
                    batch.write(gpu, run.start, &kept[run]);
                }
                batch.write(gpu, kept.len(), loose);
            }
            self.round = rows.round;
        }

        for Piece { mesh, row } in rows.fades.pieces(time) {
            self.faded[mesh as usize].push(row);
        }
        for (batch, faded) in self.fading.iter_mut().zip(&mut self.faded) {
            batch.resize(gpu, faded.len());
            batch.write(gpu, 0, faded);
            faded.clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.opaque.iter().chain(&self.fading).all(|batch| batch.count == 0)
    }

    /// Draws every row with these `indices` of the bound meshes, and counts the draw calls.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &Pair,
        indices: &PerMesh<Range<u32>>,
    ) -> u32 {
        let mut calls = 0;
        for (batches, pipeline) in
            [(&self.opaque, &pipelines.opaque), (&self.fading, &pipelines.fading)]
        {
            for (batch, indices) in batches.iter().zip(indices) {
                let Batch { buffer: Some(buffer), count: count @ 1.. } = batch else { continue };
                pass.set_pipeline(pipeline);
                pass.set_vertex_buffer(1, buffer.slice(..));
                pass.draw_indexed(indices.clone(), 0, 0..*count as u32);
                calls += 1;
            }
        }
        calls
    }
}

impl Batch {
    /// Makes room for `count` rows, and says whether that lost the old ones.
    fn resize(&mut self, gpu: &Gpu, count: usize) -> bool {
        self.count = count;
        let size = count as u64 * ROW;
        let grows = size > self.buffer.as_ref().map_or(0, wgpu::Buffer::size);
        if grows {
            self.buffer = Some(gpu.buffer("rows", size + size / 2, wgpu::BufferUsages::VERTEX));
        }
        grows
    }

    fn write(&self, gpu: &Gpu, at: usize, rows: &[Row]) {
        if let (Some(buffer), [_, ..]) = (&self.buffer, rows) {
            gpu.queue.write_buffer(buffer, at as u64 * ROW, bytemuck::cast_slice(rows));
        }
    }
}
