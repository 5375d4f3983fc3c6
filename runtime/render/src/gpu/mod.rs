//! Draws a [`Stage`](crate::Stage) with wgpu, within the limits of WebGL2.
//!
//! [`Offscreen`] and [`Screen`] each own a device and a renderer, and differ only in where the
//! picture goes.

mod backdrop;
mod device;
mod error;
mod eye;
mod frame;
mod hud;
mod instances;
mod meshes;
mod offscreen;
mod pipelines;
mod renderer;
mod screen;
mod shadows;
mod solids;
mod textures;

pub use error::GpuError;
pub use offscreen::Offscreen;
pub use screen::Screen;
