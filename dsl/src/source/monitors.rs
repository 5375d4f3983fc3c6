//! Sources that tell a program what its sound is doing.

use serde::{Deserialize, Serialize};

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::text::Line;
use crate::{Asset, Name};

/// The kind of an [`on_end`].
#[derive(Clone, Debug, PartialEq)]
pub struct OnEnd(#[doc(hidden)] pub Name);

/// The kind of an [`on_meter`] or an [`on_bus_meter`].
#[derive(Clone, Debug, PartialEq)]
pub struct OnMeter {
    #[doc(hidden)]
    pub name: Name,
    #[doc(hidden)]
    pub bus: bool,
    #[doc(hidden)]
    pub bands: usize,
}

/// The kind of an [`on_load`].
#[derive(Clone, Debug, PartialEq)]
pub struct OnLoad(#[doc(hidden)] pub Vec<Asset>);

/// What a sound or a bus has played since the last frame. Amplitudes are 1 at full scale.
///
/// A sound is measured with its volume and fades, and without what its place does to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Meter {
    /// The root mean square of its samples.
    pub rms: f32,
    /// The largest of them.
    pub peak: f32,
    /// The root mean square in each band of the last 43 ms, from 40 Hz to 16 kHz in equal musical
    /// steps. It is empty unless a [`spectrum`](Source::spectrum) was asked for.
    pub spectrum: Vec<f32>,
    /// Seconds into the present recording, or for which a made voice has played.
    pub position: f64,
    /// That recording's length in seconds, if it is known.
    pub length: Option<f64>,
    /// That recording's place in its queue, from 0.
    pub track: usize,
    /// False for a sound that is absent, loading, paused or over.
    pub playing: bool,
}

impl Meter {
    /// Its [`rms`](Self::rms) in decibels. Silence is −∞.
    pub fn level(&self) -> f32 {
        20.0 * self.rms.log10()
    }
}

/// News of one of the files of an [`on_load`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loading {
    /// The file.
    pub file: Asset,
    /// A recording's length in seconds if that is known, or why the file cannot be used.
    pub result: Result<Option<f64>, String>,
    /// The share of the files that have loaded or failed: 1 when all have.
    pub progress: f32,
}

#[doc(hidden)]
impl Loading {
    pub fn new(file: Asset, result: Result<Option<f64>, String>, progress: f32) -> Loading {
        Loading { file, result, progress }
    }
}

/// Sends a sound's name when it has played to its end, a few milliseconds afterwards. One that is
/// faded out sends nothing.
///
/// The sound is in the same group. A name with no numbers stands for any, so `"hit"` hears of every
/// `("hit", n)`.
pub fn on_end<Msg: 'static>(
    sound: impl Into<Name>,
    message: impl Fn(Name) -> Msg + Send + Sync + 'static,
) -> Source<Msg, OnEnd> {
    sending(OnEnd(sound.into()), message)
}

/// Sends the position and the level of a sound in the same group, at each frame.
pub fn on_meter<Msg: 'static>(
    sound: impl Into<Name>,
    message: impl Fn(Meter) -> Msg + Send + Sync + 'static,
) -> Source<Msg, OnMeter> {
    sending(OnMeter { name: sound.into(), bus: false, bands: 0 }, message)
}

/// Sends the level of what leaves the nearest bus of this name, at each frame. There is always a
/// `"master"`.
pub fn on_bus_meter<Msg: 'static>(
    bus: impl Into<Name>,
    message: impl Fn(Meter) -> Msg + Send + Sync + 'static,
) -> Source<Msg, OnMeter> {
    sending(OnMeter { name: bus.into(), bus: true, bands: 0 }, message)
}

/// [`preload`](crate::preload)s files, and sends a message as each loads or fails, and again if
/// that changes.
pub fn on_load<Msg: 'static, File: Into<Asset>>(
    files: impl IntoIterator<Item = File>,
    message: impl Fn(Loading) -> Msg + Send + Sync + 'static,
) -> Source<Msg, OnLoad> {
    sending(OnLoad(files.into_iter().map(Into::into).collect()), message)
}

fn sending<T: 'static, Msg: 'static, K>(
    kind: K,
    message: impl Fn(T) -> Msg + Send + Sync + 'static,
) -> Source<Msg, K> {
    Source::new(None, kind, Handler::new(move |value| Some(message(value))))
}

impl<Msg> Source<Msg, OnMeter> {
    /// Also measures this many bands of frequency, up to 512.
    pub fn spectrum(mut self, bands: usize) -> Self {
        self.kind.bands = bands;
        self
    }
}

impl Kind for OnEnd {
    fn word(&self) -> &'static str {
        "on_end"
    }

    fn describe(&self, line: &mut Line) {
        line.word(&self.0);
    }
}

impl Kind for OnMeter {
    fn word(&self) -> &'static str {
        if self.bus { "on_bus_meter" } else { "on_meter" }
    }

    fn describe(&self, line: &mut Line) {
        line.word(&self.name).unless("spectrum", self.bands as u64, 0);
    }

    fn fault(&self) -> Option<Fault> {
        (self.bands > 512).then_some(Fault { attribute: "spectrum", need: "at most 512 bands" })
    }
}

impl Kind for OnLoad {
    fn word(&self) -> &'static str {
        "on_load"
    }

    fn describe(&self, line: &mut Line) {
        self.0.iter().for_each(|file| _ = line.word(file));
    }
}
