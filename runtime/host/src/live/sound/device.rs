//! The machine's audio outputs, through cpal.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig,
};
use serde::{Deserialize, Serialize};
use sonorama_dsl::Time;

use super::{Edge, Opened, Plug, Wish};

/// An audio output of this machine, as [`devices`] lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Device {
    /// What a person knows it by.
    pub name: String,
    /// What no other has, and it keeps from run to run. Give it to
    /// [`Scene::device`](crate::Scene::device).
    pub id: String,
    /// Whether it is the one that the system uses.
    pub is_default: bool,
}

/// The audio outputs of this machine. It asks the system, so call it from an
/// [`action`](crate::action), or before the program runs.
pub fn devices() -> Vec<Device> {
    outputs().into_iter().map(|(device, _)| device).collect()
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\t{}{}", self.id, self.name, if self.is_default { " (default)" } else { "" })
    }
}

/// ALSA writes a dozen lines to stderr at each attempt. This sends this thread's to a buffer.
fn hush_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

fn outputs() -> Vec<(Device, cpal::Device)> {
    hush_alsa();
    let host = cpal::default_host();
    let default = host.default_output_device().and_then(|device| device.id().ok());
    let described = host.output_devices().into_iter().flatten().filter_map(|device| {
        let (id, name) = (device.id().ok()?, device.description().ok()?.name().to_owned());
        Some((Device { name, id: id.to_string(), is_default: Some(id) == default }, device))
    });
    described.collect()
}

/// The output with this id or name, or else the first whose name contains it.
fn find(wanted: &str) -> Option<cpal::Device> {
    let (mut all, part) = (outputs(), wanted.to_lowercase());
    let exact = all.iter().position(|(it, _)| it.id == wanted || it.name == wanted);
    let found =
        exact.or_else(|| all.iter().position(|(it, _)| it.name.to_lowercase().contains(&part)));
    found.map(|index| all.swap_remove(index).1)
}

/// Opens the output that comes nearest to a wish, and starts it.
pub(in crate::live) fn open(plug: Plug, wish: &Wish) -> Result<Opened, String> {
    hush_alsa();
    let mut caveats = Vec::new();
    let Some(name) = wish.device.clone() else { return open_default(plug, wish, caveats) };
    let Some(device) = find(&name) else {
        caveats.push(format!(
            "there is no audio device {name:?}, so the default is used until there is"
        ));
        let is_superseded = Box::new(move || find(&name).is_some());
        return Ok(Opened { is_superseded, ..open_default(plug, wish, caveats)? });
    };
    start(&device, plug.clone(), wish, Vec::new()).or_else(|cause| {
        caveats.push(format!(
            "the audio device {name:?} cannot be opened ({cause}), so the default is used"
        ));
        open_default(plug, wish, caveats)
    })
}

/// Each system moves such a stream when its default changes, or says that it has to be opened anew.
fn open_default(plug: Plug, wish: &Wish, caveats: Vec<String>) -> Result<Opened, String> {
    let device = cpal::default_host().default_output_device().ok_or("the system lists none")?;
    start(&device, plug, wish, caveats)
}

fn start(
    device: &cpal::Device,
    plug: Plug,
    wish: &Wish,
    mut caveats: Vec<String>,
) -> Result<Opened, String> {
    let usual = device.default_output_config().map_err(|cause| cause.to_string())?;
    let wider = widen(device, &usual, wish.channels);
    let wanted = wider.as_ref().unwrap_or(&usual);
    let buffer = wish.buffer.map(|frames| match *wanted.buffer_size() {
        SupportedBufferSize::Range { min, max } => frames.max(min).min(max),
        SupportedBufferSize::Unknown => frames,
    });
    let (mut channels, mut stream) = (wanted.channels(), play(device, wanted, buffer, &plug));
    if let Some(cause) = stream.as_ref().err().filter(|_| wider.is_some() || buffer.is_some()) {
        caveats.push(format!(
            "the audio device refuses the scene's buffer or channels ({cause}), so it has its own"
        ));
        (channels, stream) = (usual.channels(), play(device, &usual, None, &plug));
    }
    if wish.channels > usize::from(channels).max(2) {
        caveats.push(format!(
            "the audio device has {channels} channels, so the scene's output is fitted to those"
        ));
    }
    Ok(Opened { _stream: Box::new(stream?), caveats, is_superseded: Box::new(|| false) })
}

/// A setup like the usual one but with more channels, if more are wanted and the device has them.
fn widen(
    device: &cpal::Device,
    usual: &SupportedStreamConfig,
    wanted: usize,
) -> Option<SupportedStreamConfig> {
    let usable = |channels: u16| if channels < 6 { 0 } else { usize::from(channels).min(wanted) };
    if wanted <= usize::from(usual.channels()).max(2) {
        return None;
    }
    let all = device
        .supported_output_configs()
        .ok()?
        .filter(|it| usable(it.channels()) > usable(usual.channels()));
    let at_a_rate = all.filter_map(|it| {
        it.try_with_sample_rate(Time::RATE).or(it.try_with_sample_rate(usual.sample_rate()))
    });
    at_a_rate.max_by_key(|it| {
        let format =
            (it.sample_format() == usual.sample_format(), it.sample_format().sample_size());
        (usable(it.channels()), std::cmp::Reverse(it.channels()), format)
    })
}

fn play(
    device: &cpal::Device,
    setup: &SupportedStreamConfig,
    buffer: Option<u32>,
    plug: &Plug,
) -> Result<cpal::Stream, String> {
    let build = match setup.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        SampleFormat::I8 => build::<i8>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::I64 => build::<i64>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::U24 => build::<cpal::U24>,
        SampleFormat::U32 => build::<u32>,
        SampleFormat::U64 => build::<u64>,
        other => return Err(format!("it takes only {other} samples")),
    };
    let edge = Edge::new(plug.clone(), setup.sample_rate(), setup.channels().into())?;
    let config = StreamConfig {
        buffer_size: buffer.map_or(BufferSize::Default, BufferSize::Fixed),
        ..setup.config()
    };
    let stream = build(device, config, edge, plug.clone()).map_err(|cause| cause.to_string())?;
    stream.play().map_err(|cause| cause.to_string())?;
    Ok(stream)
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
        ErrorKind::DeviceNotAvailable => plug.health.gone.store(true, Relaxed),
        ErrorKind::StreamInvalidated => plug.health.outdated.store(true, Relaxed),
        ErrorKind::Xrun => drop(plug.player.underruns.fetch_add(1, Relaxed)),
        _ => {}
    };
    device.build_output_stream(config, fill, fail, None)
}
