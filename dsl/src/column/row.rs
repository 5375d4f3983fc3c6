//! What a column can hold.

use bytemuck::Pod;
use glam::{IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::Color;

/// The kinds of number that a shader has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Scalar {
    F32,
    U32,
    I32,
}

impl Scalar {
    /// The number that has these bits.
    pub fn read(self, word: u32) -> f64 {
        match self {
            Scalar::F32 => f32::from_bits(word).into(),
            Scalar::U32 => word.into(),
            Scalar::I32 => word.cast_signed().into(),
        }
    }
}

/// A row of a [`Column`](crate::Column): an `f32`, a `u32` or an `i32`, or a vector, a quaternion, a
/// colour or an array of them.
pub trait Row: Pod + Send + Sync {
    #[doc(hidden)]
    const SCALAR: Scalar;
}

macro_rules! rows {
    ($($scalar:ident: $($row:ty)*;)*) => {
        $($(impl Row for $row {
            const SCALAR: Scalar = Scalar::$scalar;
        })*)*
    };
}

rows! {
    F32: f32 Vec2 Vec3 Vec4 Quat Color;
    U32: u32 UVec2 UVec3 UVec4;
    I32: i32 IVec2 IVec3 IVec4;
}

impl<T: Row, const N: usize> Row for [T; N] {
    const SCALAR: Scalar = T::SCALAR;
}
