//! The rows of frozen groups, on the GPU.

use foldhash::HashMap;

use super::device::Gpu;
use super::parcel::{Parcel, roomy};
use crate::stage::{KindId, PAGE, Row, Rows};

const ROW: u64 = size_of::<Row>() as u64;

/// Whether a kind's frozen rows stay on the GPU. A few are cheaper to send with the loose ones, and
/// those that are blended are sorted for each picture.
pub(super) fn is_shelved(rows: &Rows, id: KindId) -> bool {
    let kind = &rows.kinds[id];
    rows.shelf.rows(id).len() > 8 * PAGE && !kind.style.blended && kind.columns.is_none()
}

#[derive(Default)]
pub(super) struct Shelves {
    buffers: HashMap<KindId, wgpu::Buffer>,
    /// The update that they hold.
    round: u64,
}

impl Shelves {
    /// Sends what may have changed since the last call.
    pub fn follow<'a>(&mut self, gpu: &Gpu, rows: &'a Rows, round: u64, parcel: &mut Parcel<'a>) {
        let (known, mut old) =
            (std::mem::replace(&mut self.round, round), std::mem::take(&mut self.buffers));
        for (id, _) in rows.kinds.iter().filter(|(id, _)| is_shelved(rows, *id)) {
            let list = rows.shelf.rows(id);
            let kept = old.remove(&id).filter(|buffer| buffer.size() >= size_of_val(list) as u64);
            let since = if kept.is_some() { known } else { 0 };
            let size = roomy(size_of_val(list) as u64);
            let buffer =
                kept.unwrap_or_else(|| gpu.buffer("shelf", size, wgpu::BufferUsages::VERTEX));
            for run in rows.shelf.changes(id, since) {
                parcel.write(&buffer, run.start as u64 * ROW, bytemuck::cast_slice(&list[run]));
            }
            self.buffers.insert(id, buffer);
        }
    }

    pub fn buffer(&self, kind: KindId) -> &wgpu::Buffer {
        &self.buffers[&kind]
    }
}
