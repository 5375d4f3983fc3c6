//! A short babble: a buzz through three formants, with a consonant before each vowel.

use fundsp::prelude32::{
    AudioNode, BandpassMode, FixedSvf, Noise, U1, WaveSynth, bandpass_hz, lerp, noise, saw, smooth3,
};
use sonorama_dsl::Rng;

use super::{Synth, TICK, at_rate};
use crate::HIGHEST_HZ;
use crate::block::{MidSide, Ramp};

const SECONDS: f32 = 1.2;
const SYLLABLES: usize = 6;
/// The middle of the voice's range.
const HZ: f32 = 140.0;

/// The formants of a, e, i, o and u.
const VOWELS: [[f32; 3]; 5] = [
    [740.0, 1220.0, 2550.0],
    [480.0, 1900.0, 2600.0],
    [310.0, 2250.0, 2950.0],
    [490.0, 880.0, 2500.0],
    [330.0, 800.0, 2350.0],
];
/// The Q and the gain of each formant. The signs keep neighbours from cancelling between peaks.
const FORMANTS: [(f32, f32); 3] = [(5.0, 0.09), (10.0, -0.06), (14.0, 0.042)];

/// The closing of the mouth that begins a syllable.
#[derive(Clone, Copy)]
struct Consonant {
    /// The formants that the vowel opens out from.
    formants: [f32; 3],
    /// How much of the voice goes on through it.
    voiced: f32,
    hiss: f32,
    hiss_hz: f32,
}

/// Like b, m, l, d, s and sh.
const CONSONANTS: [Consonant; 6] = [
    Consonant { formants: [220.0, 800.0, 2200.0], voiced: 0.02, hiss: 0.0, hiss_hz: 1000.0 },
    Consonant { formants: [250.0, 1000.0, 2300.0], voiced: 0.3, hiss: 0.0, hiss_hz: 1000.0 },
    Consonant { formants: [340.0, 1300.0, 2800.0], voiced: 0.4, hiss: 0.0, hiss_hz: 1000.0 },
    Consonant { formants: [240.0, 1700.0, 2700.0], voiced: 0.02, hiss: 0.008, hiss_hz: 3600.0 },
    Consonant { formants: [300.0, 1600.0, 2700.0], voiced: 0.0, hiss: 0.025, hiss_hz: 6000.0 },
    Consonant { formants: [300.0, 1900.0, 2600.0], voiced: 0.0, hiss: 0.025, hiss_hz: 3000.0 },
];

struct Syllable {
    /// Seconds from the start of the voice.
    start: f32,
    end: f32,
    consonant: Consonant,
    vowel: [f32; 3],
    /// A multiple of the pitch, which also makes it louder.
    stress: f32,
}

type Band = FixedSvf<f32, BandpassMode<f32>>;

pub struct Talk {
    syllables: [Syllable; SYLLABLES],
    buzz: WaveSynth<U1>,
    noise: Noise,
    formants: [Band; 3],
    teeth: Band,
    /// Where the mouth and the voice have got to. Each follows the syllables with a lag.
    shape: [f32; 3],
    stress: f32,
    gains: [f32; 2],
}

impl Talk {
    pub fn new(mut rng: Rng) -> Talk {
        let (mut end, mut vowel) = (0.0, rng.below(VOWELS.len()));
        let syllables = std::array::from_fn(|n| {
            let start = end;
            // The last is drawn out, and no vowel comes twice running.
            let even = (n + 1) as f32 * SECONDS / (SYLLABLES as f32 + 0.6);
            end = if n + 1 == SYLLABLES { SECONDS } else { even + rng.range(-0.03..0.03) };
            vowel = (vowel + 1 + rng.below(VOWELS.len() - 1)) % VOWELS.len();
            // It opens on a voiced sound, so that it is heard at once.
            let consonant = CONSONANTS[if n == 0 { 1 } else { rng.below(CONSONANTS.len()) }];
            Syllable { start, end, consonant, vowel: VOWELS[vowel], stress: rng.range(0.88..1.18) }
        });
        Talk {
            shape: syllables[0].consonant.formants,
            syllables,
            buzz: at_rate(saw().phase(rng.unit())),
            noise: at_rate(noise().seed(rng.bits())),
            formants: FORMANTS.map(|(q, _)| at_rate(bandpass_hz(1000.0, q))),
            teeth: at_rate(bandpass_hz(1000.0, 3.0)),
            stress: 1.0,
            gains: [0.0; 2],
        }
    }
}

impl Synth for Talk {
    fn seconds(&self) -> Option<f32> {
        Some(SECONDS)
    }

    fn play(&mut self, index: u64, pitch: f32, [mid, _]: &mut MidSide) {
        let age = index as f32 * TICK;
        let Some(syllable) = self.syllables.iter().find(|syllable| age < syllable.end) else {
            return;
        };
        let Syllable { start, end, consonant, vowel, stress } = *syllable;
        let open = smooth3(((age - start - 0.04) / 0.03).clamp(0.0, 1.0));
        let breath = smooth3(((SECONDS - age) / 0.15).min(1.0));
        let sag = 1.0 - 0.3 * (age - start) / (end - start);

        let tuned = |hz: f32| (hz * pitch).min(HIGHEST_HZ);
        for (n, (shape, formant)) in self.shape.iter_mut().zip(&mut self.formants).enumerate() {
            *shape = lerp(*shape, lerp(consonant.formants[n], vowel[n], open), 0.07);
            formant.set_center(tuned(*shape));
        }
        self.teeth.set_center(tuned(consonant.hiss_hz));
        self.stress = lerp(self.stress, stress, 0.025);
        // A phrase falls as it goes.
        let hz = HZ * pitch * self.stress * (1.12 - 0.26 * age / SECONDS);

        let voiced = lerp(consonant.voiced, 1.0, open) * sag * self.stress * breath;
        let targets = [voiced, consonant.hiss * (1.0 - open)];
        let [voice, hiss] = [0, 1].map(|n| {
            // The offset keeps a gain that is left at zero out of the denormal numbers.
            let gain = lerp(self.gains[n], targets[n] + 1e-9, 0.2);
            Ramp::across(std::mem::replace(&mut self.gains[n], gain), gain)
        });
        for (i, sample) in mid.iter_mut().enumerate() {
            let air = self.noise.get_mono();
            let source = self.buzz.filter_mono(hz) + 0.04 * air;
            let formants = self.formants.iter_mut().zip(FORMANTS);
            let vowel: f32 =
                formants.map(|(band, (_, gain))| band.filter_mono(source) * gain).sum();
            *sample = vowel * voice.at(i) + self.teeth.filter_mono(air) * hiss.at(i);
        }
    }
}
