//! What the kernel can be asked to play.
//!
//! ```text
//! pulses ──┬──────────────── dry ──┐
//!   │ rasp ├──▶ three bands ──────(+)──▶ level
//! noise ───┘
//! ```
//!
//! Every frequency of the sound is multiplied by the voice's pitch. Three random wanders, which
//! keep their own pace, move the level and the frequencies.

pub const BANDS: usize = 3;
pub const WANDERS: usize = 3;

/// A voice as numbers. With a row in place of each number, it is a whole bank's.
#[derive(Clone, Copy, Default)]
pub struct Recipe<T = f32> {
    /// Pulses a second.
    pub hz: T,
    /// The size of each harmonic of the pulses over the one before, from 0 up to about 0.95.
    pub bright: T,
    /// How much the pulses in each round of four differ, from 0 to 1.
    pub uneven: T,
    /// The gain of the pulses, unfiltered.
    pub dry: T,
    /// Above this the noise falls away.
    pub noise_hz: T,
    /// How many times over the noise grows at each pulse.
    pub rasp: T,
    pub bands: [Band<T>; BANDS],
    pub wanders: [Wander<T>; WANDERS],
}

/// A band-pass filter, with the gains at its centre of the two things that it is fed.
#[derive(Clone, Copy, Default)]
pub struct Band<T = f32> {
    pub hz: T,
    /// The bandwidth over the centre frequency: 1/Q.
    pub width: T,
    pub pulses: T,
    pub noise: T,
}

/// A smooth random value from −1 to 1, and the share by which it moves each thing at its fullest.
#[derive(Clone, Copy, Default)]
pub struct Wander<T = f32> {
    /// New values a second.
    pub hz: T,
    pub level: T,
    pub pulses: T,
    pub bands: [T; BANDS],
}

impl<T> Recipe<T> {
    /// Every field, in one order whatever `T` is.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut T> {
        let Recipe { hz, bright, uneven, dry, noise_hz, rasp, bands, wanders } = self;
        let bands = bands.iter_mut().flat_map(|band| {
            let Band { hz, width, pulses, noise } = band;
            [hz, width, pulses, noise]
        });
        let wanders = wanders.iter_mut().flat_map(|wander| {
            let Wander { hz, level, pulses, bands } = wander;
            [hz, level, pulses].into_iter().chain(bands)
        });
        [hz, bright, uneven, dry, noise_hz, rasp].into_iter().chain(bands).chain(wanders)
    }
}
