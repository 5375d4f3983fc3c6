//! WGSL that users write: checking it, typing its parameters, and joining it to the renderer's own.
//!
//! Nothing here calls wgpu. Only `material` and `columns` know what the WGSL is for.

mod check;
mod columns;
mod layout;
mod material;
mod pack;
mod parameters;
mod refusal;
mod source;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use self::columns::COLUMN_WIDTH;
pub(crate) use self::material::Custom;
