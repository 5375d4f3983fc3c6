//! All that one picture sends to the GPU, gathered into one write.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::device::Gpu;
use crate::stage::Row;

/// Any GPU can bind a uniform at a multiple of this.
const ALIGNMENT: usize = 256;
/// The most that is bound as one uniform. A binding may reach this far past what was written.
const SLACK: u64 = 16 << 10;

/// Small values are copied into it, and large ones only lent.
#[derive(Default)]
pub(super) struct Parcel<'a> {
    /// These two are for the arena, one after the other.
    uniforms: Vec<u8>,
    rows: Vec<Cow<'a, [Row]>>,
    count: u32,
    /// Each with the buffer that it is for, and its offset there.
    others: Vec<(wgpu::Buffer, u64, &'a [u8])>,
}

impl<'a> Parcel<'a> {
    /// Adds some bytes that will be bound, and gives their offset in the arena.
    pub fn uniform<T: Pod>(&mut self, values: &[T]) -> u32 {
        let (at, room) = self.room(size_of_val(values));
        room.copy_from_slice(bytemuck::cast_slice(values));
        at
    }

    /// The same for bytes that the caller writes in place.
    pub fn room(&mut self, size: usize) -> (u32, &mut [u8]) {
        let at = self.uniforms.len();
        self.uniforms.resize((at + size).next_multiple_of(ALIGNMENT), 0);
        (at as u32, &mut self.uniforms[at..at + size])
    }

    /// Adds some rows, and gives their places among all of its rows.
    pub fn rows(&mut self, rows: impl Into<Cow<'a, [Row]>>) -> std::ops::Range<u32> {
        let (start, rows) = (self.count, rows.into());
        self.count += rows.len() as u32;
        self.rows.push(rows);
        start..self.count
    }

    pub fn write(&mut self, buffer: &wgpu::Buffer, offset: u64, bytes: &'a [u8]) {
        if !bytes.is_empty() {
            self.others.push((buffer.clone(), offset, bytes));
        }
    }
}

/// The buffer that a picture's uniforms and rows are in.
pub(super) struct Arena {
    pub buffer: wgpu::Buffer,
    /// The offset of the first row.
    pub rows: u64,
}

/// Keeps the memory that parcels go through, since new memory costs more than the copy.
#[derive(Default)]
pub(super) struct Courier {
    /// With whether it is mapped again.
    staging: Option<(wgpu::Buffer, Arc<AtomicBool>)>,
    /// A GPU that shares memory has none, and reads the staging buffer itself.
    arena: Option<wgpu::Buffer>,
    /// For how many pictures each has been far too large.
    idle: [u32; 2],
}

impl Courier {
    /// Records the copies of a parcel, which must be submitted before the next is sent.
    pub fn send(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, parcel: Parcel) -> Arena {
        let rows = parcel.uniforms.len() as u64;
        let own = rows + u64::from(parcel.count) * size_of::<Row>() as u64;
        let whole = own + parcel.others.iter().map(|(.., bytes)| bytes.len() as u64).sum::<u64>();

        let storage = if gpu.computes { BufferUsages::STORAGE } else { BufferUsages::empty() };
        let read = BufferUsages::VERTEX | BufferUsages::UNIFORM | storage;
        self.arena.take_if(|arena| !suits(arena, own + SLACK, &mut self.idle[0]));
        if !gpu.shares_memory {
            self.arena.get_or_insert_with(|| gpu.buffer("arena", roomy(own + SLACK), read));
        }
        self.staging.take_if(|(staging, is_mapped)| {
            !(suits(staging, whole + SLACK, &mut self.idle[1])
                && is_mapped.swap(false, Ordering::Acquire))
        });
        let (staging, is_mapped) = self.staging.get_or_insert_with(|| {
            let (size, mut usage) =
                (roomy(whole + SLACK), BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC);
            usage.set(read, gpu.shares_memory);
            let label = Some("staging");
            let wanted = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: true };
            (gpu.device.create_buffer(&wanted), Arc::default())
        });

        // If the GPU has refused the buffer, that is reported as its error.
        if let Ok(mut mapped) = staging.get_mapped_range_mut(..whole) {
            let mut at = 0;
            let mut write = |bytes: &[u8]| {
                mapped.slice(at..at + bytes.len()).copy_from_slice(bytes);
                at += bytes.len();
                (at - bytes.len()) as u64
            };
            write(&parcel.uniforms);
            parcel.rows.iter().for_each(|rows| _ = write(bytemuck::cast_slice(rows)));
            if let Some(arena) = &self.arena {
                encoder.copy_buffer_to_buffer(staging, 0, arena, 0, own);
            }
            for (buffer, offset, bytes) in &parcel.others {
                encoder.copy_buffer_to_buffer(
                    staging,
                    write(bytes),
                    buffer,
                    *offset,
                    bytes.len() as u64,
                );
            }
        }
        staging.unmap();
        let is_mapped = is_mapped.clone();
        encoder.map_buffer_on_submit(staging, wgpu::MapMode::Write, .., move |result| {
            is_mapped.store(result.is_ok(), Ordering::Release);
        });
        Arena { buffer: self.arena.as_ref().unwrap_or(staging).clone(), rows }
    }
}

/// A size that leaves some room to grow.
pub(super) fn roomy(size: u64) -> u64 {
    (size + size / 4).next_multiple_of(ALIGNMENT as u64).max(ALIGNMENT as u64)
}

/// Whether a buffer is large enough, and has not long been far too large.
fn suits(buffer: &wgpu::Buffer, size: u64, idle: &mut u32) -> bool {
    *idle = if buffer.size() > 4 * size + (1 << 20) { *idle + 1 } else { 0 };
    buffer.size() >= size && *idle < 120
}
