//! A sound's signals: its voice, its pitch and its volume.

mod layer;
mod layers;

use std::sync::Arc;

use sonorama_core::{Machine, Problems, Start};
use sonorama_dsl::tree::Signals;
use sonorama_dsl::{Path, Rng, Signal};

pub use self::layers::Layers;
use crate::samples;

/// Seconds in which a changed number reaches its new value, unless the sound says otherwise.
const GLIDE: f64 = 0.02;

/// What the builder knows of the signals of one voice.
pub struct Score {
    signals: Option<Arc<Signals>>,
    path: Path,
    struck: bool,
    rng: Rng,
}

/// New signals for a voice, in a form that the mixer can take without allocating.
pub struct Retuning {
    signals: Arc<Signals>,
    /// Samples.
    glide: u64,
    /// For each layer whose structure has changed, its new machine if it has one. The mixer leaves
    /// an old one in its place.
    machines: [Option<Option<Box<Machine>>>; 3],
}

impl Score {
    /// With what the mixer needs to play it.
    pub fn new(start: &Start, problems: &mut Problems) -> (Score, Layers) {
        let (path, struck, rng) = (start.path.clone(), start.struck, Rng::new(start.seed));
        let mut score = Score { signals: start.signals.clone(), path, struck, rng };
        let signals = start.signals.as_deref().map(Signals::each).unwrap_or_default();
        let layers = Layers::new(signals.map(|signal| score.compile(signal, problems)), struck);
        (score, layers)
    }

    pub fn revise(&mut self, signals: Arc<Signals>, problems: &mut Problems) -> Box<Retuning> {
        let old = self.signals.replace(signals.clone());
        let (old, new) = (old.as_deref().map(Signals::each).unwrap_or_default(), signals.each());
        let machines = std::array::from_fn(|layer| match (old[layer], new[layer]) {
            (None, None) => None,
            (Some(old), Some(new)) if old.has_structure_of(new) => None,
            (_, new) => Some(self.compile(new, problems)),
        });
        Box::new(Retuning { glide: samples(signals.glide.unwrap_or(GLIDE)), signals, machines })
    }

    fn compile(
        &mut self,
        signal: Option<&Signal>,
        problems: &mut Problems,
    ) -> Option<Box<Machine>> {
        let report = |problem| problems.report(problem);
        Some(Box::new(Machine::new(signal?, &self.path, self.rng.bits(), self.struck, report)))
    }
}
