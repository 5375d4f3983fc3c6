//! Stereo 48 kHz WAV files.

use std::io::{Seek, Write};
use std::path::Path;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use sonorama_dsl::Time;

use crate::draft::Cause;

/// The most that is written to one file: its header counts bytes in 32 bits.
pub(crate) const LONGEST_SECONDS: u32 = 3 * 3600;
pub(crate) const TOO_LONG: &str = "at most 3 hours of sound fit in one file";

/// How samples are stored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Exactly, in 32 bits.
    Float,
    /// In 16 bits, with rounding errors at −101 dB.
    Short,
}

/// Writes samples as they come.
pub(crate) struct Writer<W: Write + Seek>(WavWriter<W>, Depth);

impl<W: Write + Seek> Writer<W> {
    pub fn new(file: W, depth: Depth) -> Result<Self, Cause> {
        let (bits_per_sample, sample_format) = match depth {
            Depth::Float => (32, SampleFormat::Float),
            Depth::Short => (16, SampleFormat::Int),
        };
        let spec = WavSpec { channels: 2, sample_rate: Time::RATE, bits_per_sample, sample_format };
        Ok(Writer(WavWriter::new(file, spec)?, depth))
    }

    pub fn write(&mut self, frames: impl ExactSizeIterator<Item = [f32; 2]>) -> Result<(), Cause> {
        if self.0.duration() as usize + frames.len() > (LONGEST_SECONDS * Time::RATE) as usize {
            return Err(TOO_LONG.into());
        }
        let mut samples = frames.flatten();
        Ok(match self.1 {
            Depth::Float => samples.try_for_each(|x| self.0.write_sample(x)),
            Depth::Short => {
                samples.try_for_each(|x| self.0.write_sample((x * 32_768.0).round() as i16))
            }
        }?)
    }

    pub fn finish(self) -> Result<(), Cause> {
        Ok(self.0.finalize()?)
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<[f32; 2]>, Cause> {
    let reader = WavReader::open(path)?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    if (channels, sample_rate) != (2, Time::RATE) {
        return Err(
            format!("it has {channels} channels at {sample_rate} Hz, not 2 at 48000").into()
        );
    }
    let full_scale = f32::from(bits_per_sample - 1).exp2();
    let samples: Result<Vec<f32>, _> = match sample_format {
        SampleFormat::Float => reader.into_samples().collect(),
        SampleFormat::Int => {
            reader.into_samples::<i32>().map(|read| read.map(|x| x as f32 / full_scale)).collect()
        }
    };
    Ok(samples?.as_chunks().0.to_vec())
}
