//! The user's columns, on the GPU. Each is sent once, and after that only the rows that were written.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use sonorama_dsl::tree::AnyColumn;
use wgpu::BufferUsages;

use super::device::Gpu;
use super::parcel::{Arena, Parcel, roomy};
use crate::shader::COLUMN_WIDTH;

/// The most copies that are made into one column. Past that, words are scattered by a shader.
const COPIES: usize = 16;
/// Threads in a workgroup of `scatter.wgsl`.
const WORKGROUP: usize = 256;
const TEXTURE_ROW: u64 = 4 * COLUMN_WIDTH as u64;

#[derive(Default)]
pub(super) struct Mirrors {
    by_stamp: HashMap<u64, Mirror>,
    /// Each buffer that has words to take, with their place and size in the arena.
    scatters: Vec<(wgpu::Buffer, u32, usize)>,
    scatter: OnceCell<wgpu::ComputePipeline>,
}

struct Mirror {
    buffer: wgpu::Buffer,
    /// A material reads it as a texture, since WebGL2 has no other way.
    texture: Option<wgpu::TextureView>,
    /// The texture is behind the buffer.
    is_stale: bool,
}

impl Mirrors {
    /// Mirrors these columns and no others, each with whether a material reads it. Gives the bytes
    /// that are sent for that.
    pub fn follow<'a>(
        &mut self,
        gpu: &Gpu,
        columns: impl Iterator<Item = (&'a AnyColumn, bool)>,
        parcel: &mut Parcel<'a>,
    ) -> usize {
        let columns = Vec::from_iter(columns);
        // Those that stay are set aside first, so that none of them is taken for another.
        let stays = HashSet::from_iter(columns.iter().map(|(column, _)| column.stamp()));
        let mut old =
            HashMap::from_iter(self.by_stamp.extract_if(|stamp, _| !stays.contains(stamp)));
        let (size, mut sent) = (|column: &AnyColumn| 4 * column.words().len() as u64, 0);
        for (column, _) in &columns {
            let fits =
                |stamp: &u64| old.get(stamp).is_some_and(|it| it.buffer.size() >= size(column));
            if !self.by_stamp.contains_key(&column.stamp())
                && let Some(stamp) = column.earlier().into_iter().find(fits)
                && let Some((runs, mirror)) = column.changes_since(stamp).zip(old.remove(&stamp))
            {
                sent += self.patch(gpu, mirror, column, runs, parcel);
            }
        }
        // Any other is sent whole, into a buffer that is going spare if one is about its size.
        let mut spare = Vec::from_iter(old.into_values());
        spare.sort_unstable_by_key(|it| it.buffer.size());
        for (column, _) in &columns {
            if !self.by_stamp.contains_key(&column.stamp()) {
                let at = spare.partition_point(|it| it.buffer.size() < size(column));
                let fits = spare
                    .get(at)
                    .is_some_and(|it| it.buffer.size() <= 2 * size(column) + TEXTURE_ROW);
                let mirror = if fits { spare.remove(at) } else { Mirror::new(gpu, size(column)) };
                sent += self.patch(
                    gpu,
                    mirror,
                    column,
                    std::iter::once(0..column.rows()).collect(),
                    parcel,
                );
            }
        }
        for (column, _) in columns.iter().filter(|(_, is_read)| *is_read) {
            self.by_stamp.entry(column.stamp()).and_modify(|mirror| mirror.add_texture(gpu));
        }
        sent
    }

    /// Makes a mirror that of a column by sending some runs of rows, and gives the bytes that takes.
    fn patch<'a>(
        &mut self,
        gpu: &Gpu,
        mirror: Mirror,
        column: &'a AnyColumn,
        mut runs: Vec<Range<usize>>,
        parcel: &mut Parcel<'a>,
    ) -> usize {
        let buffer = &mirror.buffer.clone();
        self.by_stamp.insert(column.stamp(), Mirror { is_stale: true, ..mirror });
        let (words, width) = (column.words(), column.width());
        runs.iter_mut().for_each(|run| *run = run.start * width..run.end * width);
        let count: usize = runs.iter().map(Range::len).sum();
        let can_scatter =
            gpu.computes && buffer.size() <= gpu.limits.max_storage_buffer_binding_size;
        if runs.len() > COPIES && can_scatter && count < (words.len() / 4).min(WORKGROUP << 15) {
            let (at, room) = parcel.room(8 * count);
            for (pair, word) in room.as_chunks_mut().0.iter_mut().zip(runs.into_iter().flatten()) {
                *pair = bytemuck::cast::<_, [u8; 8]>([word as u32, words[word]]);
            }
            self.scatters.push((buffer.clone(), at, count));
            return 8 * count;
        }
        let runs = bridged(runs, words.len());
        for run in &runs {
            parcel.write(buffer, 4 * run.start as u64, bytemuck::cast_slice(&words[run.clone()]));
        }
        runs.iter().map(|run| 4 * run.len()).sum()
    }

    /// Records what is left to do once the parcel has arrived.
    pub fn finish(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, arena: &Arena) {
        for (buffer, at, count) in self.scatters.drain(..) {
            let pipeline = self.scatter.get_or_init(|| scatter(gpu));
            let size = wgpu::BufferSize::new(8 * count as u64);
            let pairs = wgpu::BufferBinding { buffer: &arena.buffer, offset: at.into(), size };
            let resources = [wgpu::BindingResource::Buffer(pairs), buffer.as_entire_binding()];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
            pass.dispatch_workgroups(count.div_ceil(WORKGROUP) as u32, 1, 1);
        }
        for Mirror { buffer, texture, is_stale } in self.by_stamp.values_mut() {
            if let Some(view) = texture
                && std::mem::take(is_stale)
            {
                let bytes_per_row = Some(TEXTURE_ROW as u32);
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
                let (from, to) = (wgpu::TexelCopyBufferInfo { buffer, layout }, view.texture());
                encoder.copy_buffer_to_texture(from, to.as_image_copy(), to.size());
            }
        }
    }

    pub fn buffer(&self, column: &AnyColumn) -> &wgpu::Buffer {
        &self.by_stamp[&column.stamp()].buffer
    }

    pub fn texture(&self, column: &AnyColumn) -> Option<&wgpu::TextureView> {
        self.by_stamp[&column.stamp()].texture.as_ref()
    }
}

impl Mirror {
    fn new(gpu: &Gpu, size: u64) -> Mirror {
        let storage = if gpu.computes { BufferUsages::STORAGE } else { BufferUsages::empty() };
        let usage = BufferUsages::VERTEX | BufferUsages::COPY_SRC | storage;
        let buffer = gpu.buffer("column", roomy(size).next_multiple_of(TEXTURE_ROW), usage);
        Mirror { buffer, texture: None, is_stale: true }
    }

    fn add_texture(&mut self, gpu: &Gpu) {
        let height = (self.buffer.size() / TEXTURE_ROW).min(gpu.longest_side().into());
        self.texture.get_or_insert_with(|| words(gpu, [COLUMN_WIDTH, height as u32]));
    }
}

/// A texture of words, which are zero.
pub(super) fn words(gpu: &Gpu, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.target("words", [width, height, 1], wgpu::TextureFormat::R32Uint, 1, usage);
    texture.create_view(&Default::default())
}

/// Runs that cover these, in order. Where there are many, those that are near each other are joined.
fn bridged(mut runs: Vec<Range<usize>>, length: usize) -> Vec<Range<usize>> {
    let gap = if runs.len() > COPIES { length / (16 * COPIES) } else { 0 };
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, last| {
        let joins = next.start <= last.end + gap;
        last.end = if joins { last.end.max(next.end) } else { last.end };
        joins
    });
    runs
}

fn scatter(gpu: &Gpu) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("scatter"),
        layout: None,
        module: &gpu.shader("scatter", sonorama_shaders::SCATTER),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_runs_are_joined_only_where_they_touch_and_many_across_small_gaps() {
        assert_eq!(bridged(vec![8..9, 0..4, 2..3, 4..6], 1 << 20), [0..6, 8..9]);
        let many = (0..100).map(|n| 10 * n..10 * n + 1).chain(std::iter::once(90_000..90_001));
        assert_eq!(bridged(many.collect(), 100_000), [0..991, 90_000..90_001]);
    }
}
