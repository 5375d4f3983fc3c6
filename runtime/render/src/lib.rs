//! Sonorama's shape table and wgpu renderer.
