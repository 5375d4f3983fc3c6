//! The machine's default output, through cpal.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample, StreamConfig};

use super::{Edge, Plug};

/// Opens the default output as it is set up, and starts it.
pub(in crate::live) fn open_default(plug: Plug) -> Result<Box<dyn Any>, String> {
    // ALSA writes a dozen lines to stderr at each attempt. This sends this thread's to a buffer.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device().ok_or("the system lists none")?;
    let config = device.default_output_config().map_err(|cause| cause.to_string())?;
    let build = match config.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        SampleFormat::I8 => build::<i8>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::U24 => build::<cpal::U24>,
        SampleFormat::U32 => build::<u32>,
        other => return Err(format!("it takes only {other} samples")),
    };
    let edge = Edge::new(plug.clone(), config.sample_rate(), config.channels().into())?;
    let stream = build(&device, config.config(), edge, plug).map_err(|cause| cause.to_string())?;
    stream.play().map_err(|cause| cause.to_string())?;
    Ok(Box::new(stream))
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut edge: Edge,
    plug: Plug,
) -> Result<cpal::Stream, cpal::Error> {
    let fill = move |out: &mut [T], info: &OutputCallbackInfo| {
        let times = info.timestamp();
        edge.fill(out, times.playback.saturating_duration_since(times.callback).as_secs_f64());
    };
    // A dead server causes hundreds of thousands of errors a second, so this must be cheap.
    let fail = move |error: cpal::Error| match error.kind() {
        ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => {
            plug.health.gone.store(true, Relaxed)
        }
        ErrorKind::Xrun => drop(plug.player.underruns.fetch_add(1, Relaxed)),
        _ => {}
    };
    device.build_output_stream(config, fill, fail, None)
}
