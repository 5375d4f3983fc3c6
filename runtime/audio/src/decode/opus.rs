//! Opus, for which symphonia has containers and no decoder. RFC 7845 defines the header.

use ropus::OpusMSDecoder;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;

use super::source::{Source, big, little};
use super::unplayable::{Unusable, convert};

/// Hertz. Opus decodes at this rate whatever it was made from.
pub const RATE: u32 = 48_000;
/// The most frames in a packet: 120 ms.
const LONGEST: usize = 5760;

/// For each count of channels, where Opus keeps each channel of the usual layout.
const ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

pub struct Opus {
    decoder: OpusMSDecoder,
    /// From a 16-bit sample to a float, with the header's output gain.
    scale: f32,
    /// Interleaved, with room for the longest packet.
    samples: Vec<i16>,
}

impl Opus {
    pub fn new(codec: &AudioCodecParameters) -> Result<Opus, Unusable> {
        let damaged = || convert("cannot be decoded (its Opus header is damaged)");
        let head = head(codec).ok_or_else(damaged)?;
        check_family(head[18])?;
        let count = head[9];
        let order = ORDERS.get(usize::from(count).wrapping_sub(1)).ok_or_else(damaged)?;
        let implied = [1, count - 1, 0, 1];
        let table = if head[18] == 0 { &implied } else { &head[19..] };
        let mapping: Option<Vec<u8>> = order.iter().map(|at| table.get(2 + at).copied()).collect();
        let mapping = mapping.ok_or_else(damaged)?;
        let (streams, pairs) = (table[0].into(), table[1].into());
        let decoder = OpusMSDecoder::new(RATE as i32, count.into(), streams, pairs, &mapping);
        let decibels = f32::from(field(head, 16) as i16) / 256.0;
        Ok(Opus {
            decoder: decoder.map_err(|_| damaged())?,
            scale: 10f32.powf(decibels / 20.0) / 32_768.0,
            samples: vec![0; LONGEST * order.len()],
        })
    }

    /// The channels of a packet, in the order of the usual layout for their count.
    pub fn decode(&mut self, packet: &[u8]) -> Option<Vec<Vec<f32>>> {
        // The decoder would take an empty packet for a lost one of the greatest length.
        let size = i32::try_from(packet.len()).ok().filter(|&size| size > 0)?;
        let Opus { decoder, scale, samples } = self;
        let frames = decoder.decode(Some(packet), size, samples, LONGEST as i32, false).ok()?;
        let count = samples.len() / LONGEST;
        let channel = |index| {
            let frames = samples.chunks(count).take(frames as usize);
            frames.map(|frame: &[i16]| f32::from(frame[index]) * *scale).collect()
        };
        Some((0..count).map(channel).collect())
    }
}

fn head(codec: &AudioCodecParameters) -> Option<&[u8]> {
    codec.extra_data.as_deref().filter(|head| codec.codec == CODEC_ID_OPUS && head.len() >= 19)
}

/// A 16-bit field of the header. MP4 keeps a version 0 of it, with the high bytes first.
fn field(head: &[u8], at: usize) -> u16 {
    (if head[8] == 0 { big } else { little })(&head[at..at + 2]) as u16
}

/// The encoder's delay in frames, or 0 if the codec is not Opus.
pub fn pre_skip(codec: &AudioCodecParameters) -> i64 {
    head(codec).map_or(0, |head| field(head, 10).into())
}

/// How many frames a packet decodes to, or 0 if it is damaged.
pub fn frames(packet: &[u8]) -> i64 {
    if packet.is_empty() {
        return 0;
    }
    ropus::opus::decoder::opus_packet_get_nb_samples(packet, RATE as i32).map_or(0, i64::from)
}

/// Names the Ogg Opus streams that symphonia would search to their end and not recognise.
pub fn check_ogg(source: &Source) -> Result<(), Unusable> {
    match source.array::<47>(0) {
        Some(page) if page[28..].starts_with(b"OpusHead") => check_family(page[46]),
        _ => Ok(()),
    }
}

fn check_family(family: u8) -> Result<(), Unusable> {
    match family {
        0 | 1 => Ok(()),
        _ => Err(convert("is Opus with ambisonic or unlabelled channels")),
    }
}
