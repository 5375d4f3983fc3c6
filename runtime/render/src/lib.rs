//! Sonorama's shape table and wgpu renderer.
//!
//! A [`Stage`] reconciles the shapes of each new scene into rows, and needs no GPU. With the
//! feature `gpu`, `Offscreen` draws a stage into bytes and `Screen` draws it in a window, through
//! the same passes: three shadow maps, then opaque shapes, the sky, blended shapes and flat ones.

#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "gpu")]
mod shader;
// Only the renderer reads the rows.
#[cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]
mod stage;

#[cfg(feature = "gpu")]
pub use gpu::{GpuError, Offscreen, Screen, Work};
pub use stage::{Showing, Stage};
