//! Draws a [`Stage`](crate::Stage) with wgpu, within the limits of WebGL2. A compute shader, where there
//! is one, only makes some uploads faster.
//!
//! [`Offscreen`] and [`Screen`] each own a device and a renderer, and differ only in where the
//! picture goes.

mod backdrop;
mod bindings;
mod blending;
mod columns;
mod cull;
mod device;
mod draw;
mod error;
mod eye;
mod frame;
mod hud;
mod meshes;
mod offscreen;
mod painter;
mod parcel;
mod pipelines;
mod plan;
mod recipe;
mod renderer;
mod screen;
mod shadows;
mod shelves;
mod solids;
mod targets;
mod textures;
mod view;

pub use error::GpuError;
pub use offscreen::Offscreen;
pub use renderer::Work;
pub use screen::Screen;
