//! An open GPU, whose failures are values and not panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use super::error::{Cause, GpuError};

pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// Whether it has compute shaders.
    pub computes: bool,
    /// Whether it draws as fast from memory that the CPU writes.
    pub shares_memory: bool,
    errors: mpsc::Receiver<String>,
    lost: Arc<OnceLock<String>>,
}

/// Calls `open` with an instance for each set of backends, until one works. OpenGL's drivers take time
/// and memory to load, so they are left alone while another will do.
pub(super) async fn with_a_backend<T>(
    wanted: impl Fn() -> wgpu::InstanceDescriptor,
    open: impl AsyncFn(wgpu::Instance) -> Result<T, GpuError>,
) -> Result<T, GpuError> {
    let wanted = || {
        let mut wanted = wanted();
        // Nothing is drawn indirectly.
        wanted.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        wanted
    };
    if wgpu::Backends::from_env().is_none() {
        let primary = wgpu::InstanceDescriptor { backends: wgpu::Backends::PRIMARY, ..wanted() };
        if let Ok(opened) = open(wgpu::Instance::new(primary)).await {
            return Ok(opened);
        }
    }
    open(wgpu::Instance::new(wanted())).await
}

impl Gpu {
    /// Opens the adapter that wgpu's environment variables ask for, or else its usual one.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Gpu, GpuError> {
        let adapter = adapter(instance, surface).await.map_err(Cause::NoAdapter)?;
        let offered = adapter.limits();
        let computes = wgpu::Limits::downlevel_defaults().check_limits(&offered);
        let least = match computes {
            true => wgpu::Limits::downlevel_defaults(),
            false => wgpu::Limits::downlevel_webgl2_defaults(),
        };
        let required_limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            ..least.using_resolution(offered)
        };
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let mappable = wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        let kind = adapter.get_info().device_type;
        let shares_memory = adapter.features().contains(mappable)
            && matches!(kind, wgpu::DeviceType::IntegratedGpu | wgpu::DeviceType::Cpu);
        let required_features = if shares_memory { mappable } else { wgpu::Features::empty() };
        let wanted = wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            memory_hints,
            ..Default::default()
        };
        let opened = adapter.request_device(&wanted).await;
        let (device, queue) = opened.map_err(|error| Cause::NoDevice(error.to_string()))?;

        let (report, errors) = mpsc::channel();
        device.on_uncaptured_error(Arc::new(move |error| _ = report.send(error.to_string())));
        let lost = Arc::new(OnceLock::new());
        let loss = lost.clone();
        device.set_device_lost_callback(move |reason, detail| {
            _ = loss.set(format!("{reason:?} {detail}").trim().to_owned());
        });
        Ok(Gpu {
            adapter,
            limits: device.limits(),
            computes,
            shares_memory,
            device,
            queue,
            errors,
            lost,
        })
    }

    /// The first of the errors since the last check. A lost device fails every check.
    pub fn check(&self) -> Result<(), GpuError> {
        let first = self.errors.try_iter().reduce(|first, _| first);
        self.alive()?;
        first.map_or(Ok(()), |error| Err(Cause::Refused(error.trim().to_owned()).into()))
    }

    pub fn alive(&self) -> Result<(), GpuError> {
        self.lost.get().map_or(Ok(()), |detail| Err(Cause::Lost(detail.clone()).into()))
    }

    /// Waits for all submitted work, and says whether it finished in time.
    pub fn wait(&self, timeout: Option<Duration>) -> Result<bool, GpuError> {
        self.alive()?;
        let until = wgpu::PollType::Wait { submission_index: None, timeout };
        // This call alone reports a device that fails during it by panicking.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(until))) {
            Ok(status) => self.alive().map(|()| status.is_ok()),
            Err(_) => {
                _ = self.lost.set("it stopped answering".to_owned());
                self.alive().map(|()| false)
            }
        }
    }

    /// The most pixels along one side of a picture.
    pub fn longest_side(&self) -> u32 {
        self.limits.max_texture_dimension_2d
    }

    /// A buffer that the queue or a copy can write to.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A texture to draw in, of a width, a height and some layers.
    pub fn target(
        &self,
        label: &str,
        [width, height, depth_or_array_layers]: [u32; 3],
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        })
    }

    pub fn shader(&self, label: &str, wgsl: &str) -> wgpu::ShaderModule {
        let (label, source) = (Some(label), wgpu::ShaderSource::Wgsl(wgsl.into()));
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
    }

    /// A bind group of these resources, numbered from 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &(0..).zip(resources).map(entry).collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}

/// wgpu has a helper for this, but it panics at a name that matches nothing.
async fn adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, String> {
    if let Ok(name) = std::env::var("WGPU_ADAPTER_NAME") {
        let fits = |adapter: &wgpu::Adapter| {
            adapter.get_info().name.to_lowercase().contains(&name.to_lowercase())
                && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        };
        let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        return adapters.into_iter().find(fits).ok_or_else(|| format!("none is named {name:?}"));
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        compatible_surface: surface,
        ..Default::default()
    };
    instance.request_adapter(&options).await.map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_reported_once_and_a_lost_device_for_good() {
        let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let gpu = pollster::block_on(Gpu::open(&wgpu::Instance::new(instance), None)).unwrap();
        gpu.buffer("too large", u64::MAX - 3, wgpu::BufferUsages::VERTEX);
        assert!(gpu.check().unwrap_err().to_string().contains("too large"));
        gpu.check().unwrap();

        gpu.device.destroy();
        assert!(gpu.wait(None).unwrap_err().to_string().starts_with("the GPU was lost"));
        assert!(gpu.check().is_err() && gpu.check().is_err());
    }
}
