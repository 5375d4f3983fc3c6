//! Stereo 48 kHz WAV files.

use std::io::{Seek, Write};
use std::path::Path;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use sonorama_dsl::Time;

use crate::draft::Cause;

const SPEC: WavSpec = WavSpec {
    channels: 2,
    sample_rate: Time::RATE,
    bits_per_sample: 32,
    sample_format: SampleFormat::Float,
};

/// The most that is written to one file: its header counts bytes in 32 bits.
pub(crate) const LONGEST_SECONDS: u32 = 3 * 3600;

/// Writes 32-bit floats as they come.
pub(crate) struct Writer<W: Write + Seek>(WavWriter<W>);

impl<W: Write + Seek> Writer<W> {
    pub fn new(file: W) -> Result<Self, Cause> {
        Ok(Writer(WavWriter::new(file, SPEC)?))
    }

    pub fn write(&mut self, frames: impl ExactSizeIterator<Item = [f32; 2]>) -> Result<(), Cause> {
        if self.0.duration() as usize + frames.len() > (LONGEST_SECONDS * Time::RATE) as usize {
            return Err("a WAV file holds at most 3 hours".into());
        }
        Ok(frames.flatten().try_for_each(|sample| self.0.write_sample(sample))?)
    }

    pub fn finish(self) -> Result<(), Cause> {
        Ok(self.0.finalize()?)
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<[f32; 2]>, Cause> {
    let reader = WavReader::open(path)?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    if (channels, sample_rate) != (SPEC.channels, SPEC.sample_rate) {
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
