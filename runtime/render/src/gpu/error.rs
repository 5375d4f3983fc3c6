//! Why there is no picture.

use std::fmt;

/// A failure to start the GPU or to draw with it. It prints what went wrong and what to do.
#[derive(Debug)]
pub struct GpuError(Cause);

#[derive(Debug)]
pub(super) enum Cause {
    NoAdapter(String),
    NoDevice(String),
    NoSurface(String),
    Size { width: u32, height: u32, side: u32, area: u64 },
    Lost(String),
    Refused(String),
}

impl From<Cause> for GpuError {
    fn from(cause: Cause) -> GpuError {
        GpuError(cause)
    }
}

impl fmt::Display for GpuError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Cause::NoAdapter(detail) => write!(
                f,
                "there is no GPU adapter to draw with ({detail}). Install a graphics driver: on \
                 Linux, the packages mesa-vulkan-drivers and libvulkan1 work even with no GPU. If \
                 WGPU_BACKEND or WGPU_ADAPTER_NAME is set, check it"
            ),
            Cause::NoDevice(detail) => write!(
                f,
                "the GPU could not be opened ({detail}). Update its driver, or choose another \
                 with WGPU_BACKEND or WGPU_ADAPTER_NAME"
            ),
            Cause::NoSurface(detail) => write!(
                f,
                "the GPU cannot draw in this window ({detail}). Install or update a graphics \
                 driver (on Linux, mesa-vulkan-drivers), or choose another with WGPU_BACKEND"
            ),
            Cause::Size { width, height, side, area } => write!(
                f,
                "a picture cannot be {width} by {height}. Make each side 1 to {side} pixels, and \
                 the whole at most {area}"
            ),
            Cause::Lost(detail) => {
                write!(f, "the GPU was lost ({detail}). Start the program again")
            }
            Cause::Refused(detail) => write!(
                f,
                "the GPU could not draw the scene ({detail}). Try a smaller picture or fewer \
                 shapes, or another driver with WGPU_BACKEND"
            ),
        }
    }
}

impl std::error::Error for GpuError {}
