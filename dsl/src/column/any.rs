//! A column whose type of row is known only when the program runs.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::row::{Row, Scalar};
use super::version::{Rows, Version};

/// A [`Column`](crate::Column) as it was at one moment, as words.
#[derive(Clone)]
pub struct AnyColumn {
    pub(super) version: Arc<dyn Holder>,
    /// These are the version's own, unless it was read by serde as single words.
    pub(super) scalar: Scalar,
    pub(super) width: usize,
}

pub(super) trait Holder: Send + Sync {
    fn rows(&self) -> &(dyn Rows + 'static);
}

impl<T: Row> Holder for triomphe::Arc<Version<T>> {
    fn rows(&self) -> &(dyn Rows + 'static) {
        &**self
    }
}

impl AnyColumn {
    /// The kind of number in each word.
    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    /// How many words make a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.words().len().checked_div(self.width).unwrap_or(0)
    }
}

impl Deref for AnyColumn {
    type Target = dyn Rows;

    fn deref(&self) -> &(dyn Rows + 'static) {
        self.version.rows()
    }
}

impl PartialEq for AnyColumn {
    fn eq(&self, other: &AnyColumn) -> bool {
        (self.scalar, self.width) == (other.scalar, other.width)
            && (self.stamp() == other.stamp() || self.words() == other.words())
    }
}

impl fmt::Debug for AnyColumn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Column({} rows of {} {:?})", self.rows(), self.width, self.scalar)
    }
}

impl Serialize for AnyColumn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.scalar, self.width, self.words()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnyColumn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AnyColumn, D::Error> {
        let (scalar, width, words) = <(Scalar, usize, Vec<u32>)>::deserialize(deserializer)?;
        if !words.len().is_multiple_of(width) {
            return Err(de::Error::custom("a column has whole rows"));
        }
        Ok(AnyColumn { version: Arc::new(triomphe::Arc::new(Version::new(words))), scalar, width })
    }
}
