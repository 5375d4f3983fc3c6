//! WAV files at 48 kHz, with the channels of an [`Output`].

use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use sonorama_dsl::{Output, Time};

use crate::draft::Cause;

/// The most samples in one file, of all channels together: its header counts bytes in 32 bits.
const MOST_SAMPLES: u64 = 6 * 3600 * Time::RATE as u64;

/// Where a header that has a mask of speakers keeps it.
const MASK: u64 = 40;

/// How samples are stored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Exactly, in 32 bits.
    Float,
    /// In 16 bits, with rounding errors at −101 dB.
    Short,
}

pub(crate) fn check_length(frames: u64, channels: usize) -> Result<(), Cause> {
    let most = MOST_SAMPLES / channels as u64;
    let hours = Time::from_samples(most).seconds() / 3600.0;
    match frames <= most {
        true => Ok(()),
        false => Err(format!(
            "at most {} hours of sound fit in one file of {channels} channels",
            (hours * 100.0).floor() / 100.0
        )
        .into()),
    }
}

/// Writes samples as they come. The first ones settle how many channels there are.
pub(crate) struct Writer<'a> {
    file: &'a std::fs::File,
    depth: Depth,
    wav: Option<WavWriter<BufWriter<&'a std::fs::File>>>,
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a std::fs::File, depth: Depth) -> Self {
        Writer { file, depth, wav: None }
    }

    pub fn write<'b>(
        &mut self,
        channels: impl ExactSizeIterator<Item = &'b [f32]> + Clone,
    ) -> Result<(), Cause> {
        let (bits_per_sample, sample_format) = match self.depth {
            Depth::Float => (32, SampleFormat::Float),
            Depth::Short => (16, SampleFormat::Int),
        };
        let (count, sample_rate) = (channels.len() as u16, Time::RATE);
        let spec = WavSpec { channels: count, sample_rate, bits_per_sample, sample_format };
        let wav = match &mut self.wav {
            Some(wav) => wav,
            none => none.insert(WavWriter::new(BufWriter::new(self.file), spec)?),
        };
        let frames = channels.clone().next().map_or(0, <[f32]>::len);
        check_length(u64::from(wav.duration()) + frames as u64, channels.len())?;
        let mut samples = (0..frames).flat_map(|n| channels.clone().map(move |channel| channel[n]));
        Ok(match self.depth {
            Depth::Float => samples.try_for_each(|x| wav.write_sample(x)),
            Depth::Short => {
                samples.try_for_each(|x| wav.write_sample((x * 32_768.0).round() as i16))
            }
        }?)
    }

    pub fn finish(mut self) -> Result<(), Cause> {
        if self.wav.is_none() {
            self.write([&[][..]; 2].into_iter())?;
        }
        let Some(wav) = self.wav else { return Ok(()) };
        // hound names the first speakers of the standard, which suits only stereo and 5.1.
        let mask: Option<u32> = match Output::of_channels(wav.spec().channels.into()) {
            Some(Output::Mono) if self.depth == Depth::Float => Some(0x4),
            Some(Output::Surround71) => Some(0x63f),
            Some(Output::Ambix(_)) => Some(0),
            _ => None,
        };
        wav.finalize()?;
        if let Some(mask) = mask {
            self.file.seek(SeekFrom::Start(MASK))?;
            self.file.write_all(&mask.to_le_bytes())?;
        }
        Ok(())
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<Vec<f32>>, Cause> {
    let reader = WavReader::open(path)?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    let count = usize::from(channels);
    if sample_rate != Time::RATE || Output::of_channels(count).is_none() {
        let wanted = "1, 2, 4, 6, 8, 9 or 16 at 48000";
        return Err(format!("it has {channels} channels at {sample_rate} Hz, not {wanted}").into());
    }
    let full_scale = f32::from(bits_per_sample - 1).exp2();
    let samples: Vec<f32> = match sample_format {
        SampleFormat::Float => reader.into_samples().collect::<Result<_, _>>()?,
        SampleFormat::Int => {
            let scaled =
                reader.into_samples::<i32>().map(|read| read.map(|x| x as f32 / full_scale));
            scaled.collect::<Result<_, _>>()?
        }
    };
    Ok((0..count)
        .map(|index| samples.chunks_exact(count).map(|frame| frame[index]).collect())
        .collect())
}
