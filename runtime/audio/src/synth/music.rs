//! A loop of eight bars in C major: a tune, broken chords, a bass, a soft drum and a shaker.

use fundsp::prelude32::{AudioNode, BandpassMode, FixedSvf, Noise, bandpass_hz, midi_hz, noise};
use sonorama_dsl::Rng;

use super::modes::{Modes, mode};
use super::{Synth, TICK, at_rate};
use crate::HIGHEST_HZ;
use crate::block::{BLOCK, MidSide, Ramp};

/// Blocks in a quaver: 0.3 s, so 100 beats a minute and 19.2 s for the loop.
const QUAVER: u64 = 225;

/// For each bar, the bass and the chord, as MIDI notes: C, Am, F, G, C, Em, F, G.
const HARMONY: [(u8, [u8; 3]); 8] = [
    (48, [55, 60, 64]),
    (45, [57, 60, 64]),
    (41, [57, 60, 65]),
    (43, [55, 59, 62]),
    (48, [55, 60, 64]),
    (40, [55, 59, 64]),
    (41, [57, 60, 65]),
    (43, [55, 59, 62]),
];

/// For each quaver, the note that the tune strikes, or 0 to hold the last.
const TUNE: [[u8; 8]; 8] = [
    [76, 0, 0, 79, 76, 0, 74, 72],
    [76, 0, 0, 0, 72, 0, 69, 0],
    [69, 0, 72, 0, 77, 0, 76, 72],
    [74, 0, 0, 0, 0, 0, 67, 74],
    [76, 0, 0, 79, 84, 0, 83, 81],
    [79, 0, 0, 0, 76, 0, 79, 0],
    [81, 0, 79, 77, 0, 76, 72, 0],
    [74, 0, 0, 0, 71, 0, 74, 0],
];

/// For each quaver, the note of the chord that is plucked.
const PICKING: [usize; 8] = [0, 1, 2, 1, 0, 1, 2, 1];

/// A struck or plucked instrument.
struct Instrument {
    /// The size of each harmonic.
    harmonics: [f32; 8],
    /// For the first to fall by 60 dB. The eighth takes a third as long.
    seconds: f32,
    /// From −1 for the left to 1 for the right.
    side: f32,
}

const KEYS: Instrument = Instrument {
    harmonics: [0.07, 0.02, 0.008, 0.01, 0.002, 0.001, 0.001, 0.0],
    seconds: 2.6,
    side: 0.2,
};
const HARP: Instrument = Instrument {
    harmonics: [0.034, 0.02, 0.011, 0.005, 0.003, 0.002, 0.001, 0.001],
    seconds: 1.8,
    side: -0.4,
};
const BASS: Instrument = Instrument {
    harmonics: [0.075, 0.04, 0.016, 0.007, 0.003, 0.001, 0.0, 0.0],
    seconds: 3.0,
    side: 0.0,
};
const DRUM: Instrument =
    Instrument { harmonics: [0.08, 0.03, 0.01, 0.0, 0.0, 0.0, 0.0, 0.0], seconds: 0.28, side: 0.0 };

/// The blocks that a note takes to speak, and to be damped.
const ATTACK: u64 = 3;
const RELEASE: u64 = 60;

struct Note {
    modes: Modes,
    side: f32,
    /// Blocks.
    start: u64,
    end: u64,
}

pub struct Music {
    /// Enough for the most notes that overlap.
    notes: [Option<Note>; 8],
    noise: Noise,
    shaker: FixedSvf<f32, BandpassMode<f32>>,
    rng: Rng,
}

impl Music {
    pub fn new(mut rng: Rng) -> Music {
        let (noise, shaker) = (noise().seed(rng.bits()), bandpass_hz(7000.0, 1.5));
        Music { notes: Default::default(), noise: at_rate(noise), shaker: at_rate(shaker), rng }
    }

    fn strike_quaver(&mut self, now: u64) {
        let (bar, quaver) = ((now / QUAVER / 8 % 8) as usize, (now / QUAVER % 8) as usize);
        let (root, chord) = HARMONY[bar];
        self.strike(now, &HARP, chord[PICKING[quaver]], if quaver == 7 { 1 } else { 2 });
        let tune = &TUNE[bar][quaver..];
        if tune[0] != 0 {
            let held = tune[1..].iter().take_while(|&&note| note == 0).count();
            self.strike(now, &KEYS, tune[0], 1 + held as u64);
        }
        match quaver {
            0 | 3 => self.strike(now, &BASS, root, 3),
            6 => self.strike(now, &BASS, root + 7, 2),
            _ => {}
        }
        if quaver % 4 == 0 {
            self.strike(now, &DRUM, 36, 1);
        }
    }

    fn strike(&mut self, now: u64, instrument: &Instrument, note: u8, quavers: u64) {
        // As from a player's hand, no two notes are quite alike.
        let hz = midi_hz(f32::from(note) + self.rng.range(-0.03..0.03));
        let touch = self.rng.range(0.88..1.12);
        let modes = std::array::from_fn(|n| {
            let seconds = instrument.seconds / (1.0 + n as f32 * 2.0 / 7.0);
            mode(hz * (n + 1) as f32, instrument.harmonics[n] * touch, seconds)
        });
        let modes = Modes::with_phases(modes, std::array::from_fn(|_| self.rng.unit()));
        if let Some(free) = self.notes.iter_mut().find(|note| note.is_none()) {
            // It is damped as the next begins, so the line is unbroken.
            let end = now + quavers * QUAVER + RELEASE / 2;
            *free = Some(Note { modes, side: instrument.side, start: now, end });
        }
    }
}

impl Synth for Music {
    fn seconds(&self) -> Option<f32> {
        None
    }

    fn skip(&mut self, _: u64) {
        self.notes = Default::default();
    }

    fn play(&mut self, index: u64, pitch: f32, [mid, side]: &mut MidSide) {
        if index.is_multiple_of(QUAVER) {
            self.strike_quaver(index);
        }
        for slot in &mut self.notes {
            let Some(note) = slot else { continue };
            let level = |index: u64| {
                let rising = (index - note.start) as f32 / ATTACK as f32;
                rising.min((note.end - index) as f32 / RELEASE as f32).min(1.0)
            };
            let ramp = Ramp::across(level(index), level(index + 1));
            for (i, sample) in note.modes.ring(pitch).into_iter().enumerate() {
                mid[i] += sample * ramp.at(i);
                side[i] -= sample * ramp.at(i) * note.side;
            }
            slot.take_if(|note| note.end == index + 1);
        }

        // The shaker leans on the off-beats, and is done in a third of a quaver.
        let accent = if (index / QUAVER).is_multiple_of(2) { 0.008 } else { 0.016 };
        let shake = |blocks: u64| {
            let age = blocks as f32 * TICK;
            accent * (age / 0.008).min(1.0) * (1.0 - age / 0.1).max(0.0).powi(3)
        };
        let ramp = Ramp::across(shake(index % QUAVER), shake(index % QUAVER + 1));
        if ramp.base != 0.0 || ramp.slope != 0.0 {
            self.shaker.set_center((7000.0 * pitch).min(HIGHEST_HZ));
            for i in 0..BLOCK {
                let sample = self.shaker.filter_mono(self.noise.get_mono()) * ramp.at(i);
                mid[i] += sample;
                side[i] -= 0.5 * sample;
            }
        }
    }
}
