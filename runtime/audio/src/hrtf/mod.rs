//! Sound for headphones: what a head does to sound from each direction.
//!
//! An [`Hrtf`] is made off the audio thread: [`sofa`] reads the measurements, [`survey`] moves them
//! onto the [`grid`], [`design`] makes a short filter of each, and [`fit`] matches the Ambisonic
//! bus to those. [`Binaural`] and [`Decoder`] play it, and never allocate, free, lock or panic.

mod binaural;
mod decoder;
mod design;
mod fit;
mod grid;
mod history;
mod response;
mod sofa;
mod spectrum;
mod survey;
mod table;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

pub use binaural::Binaural;
pub use decoder::Decoder;
use fit::BusFilters;
use response::{Response, Shifts};
pub use sofa::MOST_BYTES;
use sofa::Measurements;

use crate::block::BLOCK;
use crate::decode::Unusable;

/// Samples for which a renderer still sounds after its input has gone silent.
pub const TAIL: usize = 2 * BLOCK;

/// One head's responses to sound from every direction. Averaged over directions, the two ears'
/// powers sum to 1 at every frequency.
pub struct Hrtf {
    /// Tells one set from another. An address would not, as a new set may reuse it.
    id: u64,
    /// One for each point of the grid.
    responses: Vec<Response>,
    shifts: Shifts,
    bus: Box<BusFilters>,
    order_shares: [f32; 4],
}

impl Hrtf {
    /// The KEMAR dummy head, as measured by Bill Gardner and Keith Martin at the MIT Media Lab.
    pub fn built_in() -> Arc<Hrtf> {
        static KEMAR: OnceLock<Arc<Hrtf>> = OnceLock::new();
        KEMAR.get_or_init(|| Arc::new(table::read(include_bytes!("kemar.bin")))).clone()
    }

    /// Prepares the impulse responses of a SOFA file of up to 256 MiB, which takes 0.1 to a few
    /// seconds. Any rate from 8 to 384 kHz and any grid will do. Of several distances, the farthest
    /// that is well covered is used.
    pub fn from_sofa(bytes: &[u8]) -> Result<Hrtf, Unusable> {
        Hrtf::from_measurements(&sofa::read(bytes)?)
    }

    /// The share of a point source's power that each order of the bus carries through a
    /// `Decoder`, for pink noise from 50 Hz to 16 kHz, averaged over directions. They sum to 1.
    pub fn order_shares(&self) -> [f32; 4] {
        self.order_shares
    }

    /// The bytes that [`Hrtf::built_in`] reads, for a head that is symmetric.
    #[doc(hidden)]
    pub fn table(&self) -> Vec<u8> {
        table::write(self)
    }

    fn from_measurements(measurements: &Measurements) -> Result<Hrtf, Unusable> {
        let responses = design::responses(survey::survey(measurements)?);
        let bus = fit::bus_filters(&responses);
        Ok(Hrtf::new(responses, bus))
    }

    fn new(responses: Vec<Response>, bus: Box<BusFilters>) -> Hrtf {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        Hrtf { id, responses, shifts: Shifts::new(), order_shares: fit::order_shares(&bus), bus }
    }
}
