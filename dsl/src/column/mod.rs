//! Arrays that the state owns and the renderer reads in place.

mod any;
mod row;
#[cfg(test)]
mod tests;
mod version;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Bound, Deref, Index, IndexMut, RangeBounds};
use std::slice::SliceIndex;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use triomphe::Arc;

pub use self::any::AnyColumn;
pub use self::row::{Row, Scalar};
pub use self::version::Rows;
use self::version::Version;
use crate::text::Value;

/// One version may be in the engine's scene, one on its way to the renderer and one being drawn.
const SPARES: usize = 3;

/// An array to keep in the state and give to [`instances`](crate::instances),
/// [`points`](crate::points), a [`path`](crate::path) or a [`mesh`](crate::mesh).
///
/// It reads as a slice. A scene takes it by reference in O(1), and sees it as it was then. It notes
/// which rows are written, so that the cost of a frame follows those and not its length. While it is
/// being drawn and written it takes two to four times the memory of its rows.
///
/// ```
/// # use sonorama_dsl::*;
/// let mut heights: Column<f32> = vec![0.0; 1000].into();
/// heights[7] = 2.0;
/// heights.rows_mut(500..510).fill(1.0);
/// assert_eq!(heights.iter().sum::<f32>(), 12.0);
/// ```
pub struct Column<T> {
    version: Arc<Version<T>>,
    /// Earlier versions, oldest first. The next write uses one that the scenes have let go of.
    spares: Vec<Arc<Version<T>>>,
}

impl<T: Row> Column<T> {
    /// Some rows, to read and write. Only these count as written.
    ///
    /// # Panics
    /// If they are not all there.
    #[inline]
    #[track_caller]
    pub fn rows_mut(&mut self, rows: impl RangeBounds<usize>) -> &mut [T] {
        let bounds = (rows.start_bound().cloned(), rows.end_bound().cloned());
        let count = self[bounds].len();
        let start = match bounds.0 {
            Bound::Included(start) => start,
            Bound::Excluded(before) => before + 1,
            Bound::Unbounded => 0,
        };
        let version = self.open();
        version.note(start..start + count);
        &mut version.rows[bounds]
    }

    /// Every row, to read and write. All count as written.
    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.rows_mut(..).iter_mut()
    }

    /// Replaces every row. This is the fastest way to, since the old rows are not kept up to date.
    pub fn replace(&mut self, rows: impl IntoIterator<Item = T>) {
        let own = Arc::get_mut(&mut self.version).map(|it| std::mem::take(&mut it.rows));
        let is_shared = own.is_none();
        let mut room = own.or_else(|| self.spare().map(|it| it.rows)).unwrap_or_default();
        room.clear();
        room.extend(rows);
        let last = std::mem::replace(&mut self.version, Arc::new(Version::new(room)));
        self.spares.extend(is_shared.then_some(last));
    }

    /// Adds a row at the end.
    pub fn push(&mut self, row: T) {
        let version = self.open();
        version.rows.push(row);
        version.note(version.rows.len() - 1..version.rows.len());
    }

    /// Takes a row out, and puts the last in its place.
    ///
    /// # Panics
    /// If there is no such row.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> T {
        let (gone, last) = (self[index], self.len() - 1);
        self[index] = self[last];
        self.truncate(last);
        gone
    }

    /// Keeps at most the first `count` rows.
    pub fn truncate(&mut self, count: usize) {
        if count < self.len() {
            self.open().rows.truncate(count);
        }
    }

    /// Its rows as they are now, without their type.
    #[doc(hidden)]
    pub fn erased(&self) -> AnyColumn {
        AnyColumn {
            version: std::sync::Arc::new(self.version.clone()),
            scalar: T::SCALAR,
            width: self.version.width(),
        }
    }

    pub(crate) fn span(&self) -> Option<[f64; 2]> {
        self.version.span()
    }

    /// A version that nothing else has seen.
    #[inline]
    fn open(&mut self) -> &mut Version<T> {
        if Arc::strong_count(&self.version) > 1 || self.version.is_seen() {
            self.move_on();
        }
        Arc::get_mut(&mut self.version).expect("only this column could share it")
    }

    #[cold]
    fn move_on(&mut self) {
        match Arc::get_mut(&mut self.version) {
            Some(own) => own.succeed_itself(),
            None => {
                let spare = self.spare();
                let next = Arc::new(self.version.copied(spare));
                self.spares.push(std::mem::replace(&mut self.version, next));
            }
        }
    }

    /// The newest spare that is free. If there is none, this makes room for one more.
    fn spare(&mut self) -> Option<Version<T>> {
        let free = self.spares.iter().rposition(|spare| Arc::strong_count(spare) == 1);
        let at = free.or((self.spares.len() == SPARES).then_some(0))?;
        Arc::try_unwrap(self.spares.remove(at)).ok()
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.version.rows
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Column<T> {
    type Output = I::Output;

    #[inline]
    fn index(&self, index: I) -> &I::Output {
        &self.version.rows[index]
    }
}

impl<T: Row> IndexMut<usize> for Column<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.rows_mut(index..=index)[0]
    }
}

impl<T> Clone for Column<T> {
    fn clone(&self) -> Column<T> {
        Column { version: self.version.clone(), spares: Vec::new() }
    }
}

impl<T: Row> Default for Column<T> {
    fn default() -> Column<T> {
        Vec::new().into()
    }
}

impl<T: Row> From<Vec<T>> for Column<T> {
    fn from(rows: Vec<T>) -> Column<T> {
        Column { version: Arc::new(Version::new(rows)), spares: Vec::new() }
    }
}

impl<T: Row> From<&[T]> for Column<T> {
    fn from(rows: &[T]) -> Column<T> {
        rows.to_vec().into()
    }
}

impl<T: Row, const N: usize> From<[T; N]> for Column<T> {
    fn from(rows: [T; N]) -> Column<T> {
        rows.to_vec().into()
    }
}

impl<T> From<&Column<T>> for Column<T> {
    fn from(column: &Column<T>) -> Column<T> {
        column.clone()
    }
}

impl<T: Row> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Column<T> {
        Vec::from_iter(rows).into()
    }
}

impl<'a, T> IntoIterator for &'a Column<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Row> IntoIterator for &'a mut Column<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// By the bits of the rows.
impl<T: Row> PartialEq for Column<T> {
    fn eq(&self, other: &Column<T>) -> bool {
        Arc::ptr_eq(&self.version, &other.version) || self.version.words() == other.version.words()
    }
}

impl<T: Row> Eq for Column<T> {}

impl<T: Row> Hash for Column<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.version.digest());
    }
}

impl<T: fmt::Debug> fmt::Debug for Column<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.version.rows.fmt(f)
    }
}

impl<T: Serialize> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.version.rows.serialize(serializer)
    }
}

impl<'de, T: Row + Deserialize<'de>> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Column<T>, D::Error> {
        Vec::deserialize(deserializer).map(Column::from)
    }
}

/// How many rows, and the range of their numbers: `1000[-8..8]`.
impl Value for &AnyColumn {
    fn text(&self) -> String {
        let numbers = || self.words().iter().map(|word| self.scalar().read(*word) as f32);
        match (numbers().reduce(f32::min), numbers().reduce(f32::max)) {
            (Some(least), Some(most)) => {
                format!("{}[{}..{}]", self.rows(), least.text(), most.text())
            }
            _ => "0".to_owned(),
        }
    }
}

impl<T: Row> Value for &Column<T> {
    fn text(&self) -> String {
        (&self.erased()).text()
    }
}
