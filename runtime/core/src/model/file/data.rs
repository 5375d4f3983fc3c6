//! The bytes of a glTF file, and the numbers in them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use data_url::DataUrl;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index, Root};
use percent_encoding::percent_decode_str;
use sonorama_dsl::Asset;

use super::{Bytes, damaged, item, known};
use crate::{Read, Unusable};

/// The bytes that one budget allows.
const LIMIT: usize = 1 << 30;

/// The most flaws that are told.
const FLAWS: usize = 16;

/// Counts memory before it is taken, since a small file can ask for any amount.
pub struct Budget {
    spent: Cell<usize>,
    refusal: Unusable,
}

impl Budget {
    pub fn new(refusal: Unusable) -> Budget {
        Budget { spent: Cell::new(0), refusal }
    }

    /// Pays for a number of things of a size.
    pub fn spend(&self, count: usize, bytes: usize) -> Result<(), Unusable> {
        let total = self.spent().saturating_add(count.saturating_mul(bytes));
        (total <= LIMIT).then(|| self.spent.set(total)).ok_or_else(|| self.refusal.clone())
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }
}

/// A file that is being read.
pub struct Data<'a> {
    pub root: &'a Root,
    /// For all but the textures.
    pub budget: Budget,
    pub flaws: RefCell<Vec<Unusable>>,
    file: &'a Asset,
    read: Read<'a>,
    buffers: Vec<Bytes<'a>>,
    /// By accessor. Many meshes or channels may share one.
    floats: RefCell<BTreeMap<usize, Arc<[f32]>>>,
}

impl<'a> Data<'a> {
    pub fn new(
        file: &'a Asset,
        read: Read<'a>,
        root: &'a Root,
        mut blob: Option<Bytes<'a>>,
    ) -> Result<Data<'a>, Unusable> {
        let cause = "has over 1 GiB of meshes and clips";
        let budget =
            Budget::new(Unusable::new(cause, "Simplify it, or split it into several files"));
        let (flaws, buffers, floats) = Default::default();
        let mut data = Data { root, budget, flaws, file, read, buffers, floats };
        for (n, buffer) in root.buffers.iter().enumerate() {
            let bytes = match &buffer.uri {
                Some(uri) => {
                    Bytes::from(data.fetch(uri).map_err(|Unusable { cause, remedy }| {
                        let name = data.name(Some(uri), "buffer", n);
                        Unusable::new(format!("needs {name}, which {cause}"), remedy)
                    })?)
                }
                None => blob.take().unwrap_or_default(),
            };
            data.budget.spend(bytes.len(), 1)?;
            data.buffers.push(bytes);
        }
        Ok(data)
    }

    /// Notes something wrong that does not stop the loading.
    pub fn flaw(&self, cause: impl Into<String>, remedy: impl Into<String>) {
        let (flaw, mut flaws) = (Unusable::new(cause, remedy), self.flaws.borrow_mut());
        if flaws.len() < FLAWS && !flaws.contains(&flaw) {
            flaws.push(flaw);
        }
    }

    /// The bytes that a URI holds or names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, Unusable> {
        let Ok(url) = DataUrl::process(uri) else { return (self.read)(&self.beside(uri)) };
        url.decode_to_vec().map(|(bytes, _)| bytes).map_err(|_| damaged("its base64 is wrong"))
    }

    /// What a message calls a buffer or an image.
    pub fn name(&self, uri: Option<&str>, kind: &str, n: usize) -> String {
        let file = uri.filter(|uri| DataUrl::process(uri).is_err());
        file.map_or_else(|| format!("its {kind} {n}"), |uri| self.beside(uri).to_string())
    }

    fn beside(&self, uri: &str) -> Asset {
        self.file.beside(&percent_decode_str(uri).decode_utf8_lossy())
    }

    /// The bytes of a buffer view, and their stride if they have one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Unusable> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;
        let bytes = self.buffers[view.buffer.value()].get(size(view.byte_offset)..);
        let bytes = bytes.and_then(|bytes| bytes.get(..size(view.byte_length)));
        let cut = || damaged(format!("buffer view {index} runs past the end of its buffer"));
        Ok((bytes.ok_or_else(cut)?, view.byte_stride.map(|it| it.0).filter(|&it| it > 0)))
    }

    /// How many numbers each row of an accessor has.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize, Unusable> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        Ok(known(accessor.type_, "type of accessor")?.multiplicity())
    }

    /// The rows of an accessor, which must be of this width, one after another. All are finite.
    pub fn floats(&self, index: Index<Accessor>, width: usize) -> Result<Arc<[f32]>, Unusable> {
        let accessor = self.accessor(index, width)?;
        if let Some(floats) = self.floats.borrow().get(&index.value()) {
            return Ok(floats.clone());
        }
        let mut floats = self.numbers(index, width, |kind, bytes| {
            let (number, one) = number(kind, bytes);
            (if accessor.normalized { (number / one).max(-1.0) } else { number }) as f32
        })?;
        if floats.iter().any(|it| !it.is_finite()) {
            self.flaw("has numbers that are not finite, which are taken as 0", "Export it again");
            floats.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = 0.0);
        }
        Ok(self.floats.borrow_mut().entry(index.value()).or_insert(floats.into()).clone())
    }

    /// The whole numbers of an accessor.
    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, Unusable> {
        self.numbers(index, 1, |kind, bytes| number(kind, bytes).0 as u32)
    }

    fn accessor(&self, index: Index<Accessor>, width: usize) -> Result<&'a Accessor, Unusable> {
        match self.width(index)? == width {
            true => Ok(&self.root.accessors[index.value()]),
            false => Err(damaged(format!("accessor {index} is of the wrong type"))),
        }
    }

    fn numbers<T: Clone + Default>(
        &self,
        index: Index<Accessor>,
        width: usize,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<T>, Unusable> {
        let accessor = self.accessor(index, width)?;
        let kind = known(accessor.component_type, "type of number")?.0;
        let (count, row_bytes) = (size(accessor.count), width * kind.size());
        let rows = |view, offset, count: usize, row_bytes: usize| {
            let (bytes, stride) = self.view(view)?;
            let stride = stride.unwrap_or(row_bytes);
            let rows = bytes.get(offset..).unwrap_or_default().windows(row_bytes).step_by(stride);
            match rows.len() >= count {
                true => Ok(rows.take(count)),
                false => Err(damaged(format!("accessor {index} runs past the end of its data"))),
            }
        };
        let write = |row: &[u8], out: &mut [T]| {
            let numbers = row.chunks_exact(kind.size()).map(|bytes| convert(kind, bytes));
            out.iter_mut().zip(numbers).for_each(|(out, number)| *out = number);
        };
        let offset = size(accessor.byte_offset);
        let dense =
            accessor.buffer_view.map(|it| rows(it, offset, count, row_bytes)).transpose()?;
        self.budget.spend(count, width * size_of::<T>())?;
        let mut numbers = vec![T::default(); count * width];
        for (row, out) in dense.into_iter().flatten().zip(numbers.chunks_exact_mut(width)) {
            write(row, out);
        }
        if let Some(sparse) = &accessor.sparse {
            let (places, values) = (&sparse.indices, &sparse.values);
            let (changes, kind) =
                (size(sparse.count), known(places.component_type, "type of index")?.0);
            self.budget.spend(changes, kind.size())?;
            let places = rows(places.buffer_view, size(places.byte_offset), changes, kind.size())?;
            let values = rows(values.buffer_view, size(values.byte_offset), changes, row_bytes)?;
            for (place, row) in places.zip(values) {
                let out = numbers.chunks_exact_mut(width).nth(number(kind, place).0 as usize);
                let beyond = || damaged(format!("accessor {index} changes a row that it lacks"));
                write(row, out.ok_or_else(beyond)?);
            }
        }
        Ok(numbers)
    }
}

/// A number, and what would stand for 1 if it were normalised.
#[inline]
fn number(kind: ComponentType, bytes: &[u8]) -> (f64, f64) {
    let two = || [bytes[0], bytes[1]];
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    match kind {
        ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
        ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes(two()).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes(two()).into(), u16::MAX.into()),
        ComponentType::U32 => (u32::from_le_bytes(four()).into(), u32::MAX.into()),
        ComponentType::F32 => (f32::from_le_bytes(four()).into(), 1.0),
    }
}

fn size(number: impl Into<Option<USize64>>) -> usize {
    number.into().map_or(0, |it| it.0.try_into().unwrap_or(usize::MAX))
}
