//! The WGSL of Sonorama's renderer.
