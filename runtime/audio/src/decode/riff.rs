//! WAV and AIFF, whose sound is one run of equal units.
//!
//! Symphonia is shown only a tidied copy of the format chunk, and the run is cut into packets
//! here. Its own readers refuse RF64, depths that do not fill a byte and an AIFF that is cut
//! short, seek to the wrong place in ADPCM, and give unlabelled channels positions.

use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use symphonia::core::audio::{ChannelLabel, Channels, Position};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::container::{parse, sound_track};
use super::packets::{FAR, Packets, Placed};
use super::source::{Source, big, little};
use super::unplayable::{Unusable, check_rate, convert, cut_short, silent};

/// The size of a packet, unless one unit is larger.
const PACKET_BYTES: u64 = 16_384;
/// No format chunk needs more.
const FORMAT_BYTES: u64 = 256;

/// A run of units, each of which decodes alone: frames of PCM, or blocks of ADPCM.
pub struct Run {
    source: Source,
    codec: Arc<AudioCodecParameters>,
    /// Where the first unit is, in bytes.
    offset: u64,
    unit_bytes: u64,
    unit_frames: u64,
    /// The units that are still to be read.
    left: Range<u64>,
}

impl Run {
    fn new(source: Source, mut codec: AudioCodecParameters, data: Range<u64>, unit: u64) -> Run {
        let unit_frames = codec.frames_per_block.unwrap_or(1).max(1);
        codec.max_frames_per_packet = Some(PACKET_BYTES.div_ceil(unit) * unit_frames);
        let left = 0..data.end.min(source.len()).saturating_sub(data.start) / unit;
        let codec = Arc::new(codec);
        Run { source, codec, offset: data.start, unit_bytes: unit, unit_frames, left }
    }
}

impl Packets for Run {
    fn next(&mut self) -> Option<Placed> {
        let Range { start: first, end } = self.left;
        let wanted = PACKET_BYTES.div_ceil(self.unit_bytes).min(end - first) * self.unit_bytes;
        let data = self.source.slice(self.offset + first * self.unit_bytes, wanted);
        let units = data.len() as u64 / self.unit_bytes;
        self.left.start += units;
        (units > 0).then(|| Placed {
            packet: Packet::new(0, Timestamp::ZERO, Duration::new(units * self.unit_frames), data),
            start: Some((first * self.unit_frames) as i64),
            frames: (units * self.unit_frames) as i64,
            keep: 0..FAR,
            padding: 0,
            codec: self.codec.clone(),
        })
    }

    fn seek(&mut self, frame: i64) {
        let last = self.left.end.saturating_sub(1);
        self.left.start = (frame.max(0) as u64 / self.unit_frames).min(last);
    }

    fn stated_length(&self) -> Option<u64> {
        Some(self.left.end * self.unit_frames)
    }
}

/// The name of each chunk and where it claims that its contents are. `number` gives byte order.
fn chunks(
    source: &Source,
    number: fn(&[u8]) -> u64,
) -> impl Iterator<Item = ([u8; 4], Range<u64>)> {
    let mut offset = 12;
    std::iter::from_fn(move || {
        let [a, b, c, d, size @ ..] = source.array::<8>(offset)?;
        let (start, size) = (offset + 8, number(&size));
        offset = start + size.next_multiple_of(2);
        // Zeros are no chunk, and a long run of them would be slow to step through.
        (a != 0).then_some(([a, b, c, d], start..start + size))
    })
}

fn format_chunk(source: &Source, at: Range<u64>, least: usize) -> Result<Vec<u8>, Unusable> {
    let format = source.slice(at.start, FORMAT_BYTES.min(at.end - at.start));
    if format.len() < least { Err(cut_short()) } else { Ok(format) }
}

/// What symphonia makes of a file with these contents.
fn codec_of(header: &[&[u8]]) -> Result<AudioCodecParameters, Unusable> {
    let file = parse(Box::new(Cursor::new(header.concat())))?;
    Ok(sound_track(&*file)?.1)
}

pub fn wave(source: Source) -> Result<Run, Unusable> {
    let find = |name| chunks(&source, little).find(|chunk| &chunk.0 == name).map(|chunk| chunk.1);
    let mut format = format_chunk(&source, find(b"fmt ").ok_or_else(cut_short)?, 16)?;
    let mut data = find(b"data").ok_or_else(cut_short)?;
    let whole = 8 + little(&source.slice(4, 4));
    // A writer that could not go back to its header leaves one of these sizes there.
    if data.end - data.start == u64::from(u32::MAX) || (data.is_empty() && whole <= data.start) {
        let size = find(b"ds64").map(|at| little(&source.slice(at.start + 8, 8)));
        data.end = data.start.saturating_add(size.filter(|&size| size > 0).unwrap_or(u64::MAX));
    }

    let [tag, count, mut unit, bits] = [0, 2, 12, 14].map(|at| little(&format[at..at + 2]));
    check_rate(little(&format[4..8]) as u32)?;
    if count == 0 {
        return Err(silent());
    }
    let mut channels = Channels::Discrete(count as u16);
    let extensible = tag == 0xfffe && format.len() >= 40;
    // The plain tags are those of integers, floats, A-law and mu-law.
    if extensible || matches!(tag, 1 | 3 | 6 | 7) {
        // Samples fill their bytes from the top, so the bytes can be read whole.
        let least = bits.div_ceil(8).clamp(1, 8);
        let width = Some(unit / count).filter(|width| (least..=4).contains(width)).unwrap_or(least);
        let bits = (8 * width as u16).to_le_bytes();
        unit = width * count;
        format[2..4].copy_from_slice(&1u16.to_le_bytes());
        format[14..16].copy_from_slice(&bits);
        if extensible {
            channels = labelled(&format, count as u16).unwrap_or(channels);
            format.truncate(40);
            format[16..24].copy_from_slice(&[22, 0, bits[0], bits[1], 1, 0, 0, 0]);
        } else {
            format.truncate(16);
            format.extend([0, 0]);
        }
    }
    let size = (format.len() as u32).to_le_bytes();
    let mut codec = codec_of(&[b"RIFF\xff\xff\xff\xffWAVEfmt ", &size, &format, b"data\0\0\0\0"])?;
    codec.channels = Some(channels);
    Ok(Run::new(source, codec, data, unit.max(1)))
}

/// The channels that an extensible format chunk names, if it names them all.
fn labelled(format: &[u8], count: u16) -> Option<Channels> {
    // This part of the sub-format's GUID marks ambisonic B-format.
    if format[28..32] == [0x21, 0x07, 0xd3, 0x11] {
        return Some(Channels::Custom((0..count).map(ChannelLabel::Ambisonic).collect()));
    }
    let positions = Position::from_wave_channel_mask(little(&format[20..24]) as u32)?;
    Some(Channels::Positioned(positions)).filter(|channels| channels.count() == usize::from(count))
}

/// `form` is "AIFF" or "AIFC".
pub fn aiff(source: Source, form: &[u8]) -> Result<Run, Unusable> {
    let find = |name| chunks(&source, big).find(|chunk| &chunk.0 == name).map(|chunk| chunk.1);
    let mut format = format_chunk(&source, find(b"COMM").ok_or_else(cut_short)?, 18)?;
    let mut data = find(b"SSND").ok_or_else(silent)?;
    // A writer that could not go back to its header leaves no size there.
    if data.is_empty() {
        data.end = u64::MAX;
    }
    data.start += 8 + big(&source.slice(data.start, 4));

    // The rate is an 80-bit float: a biased exponent, then 64 bits with the point after the first.
    let scale = 2f64.powi(big(&format[8..10]) as i32 - 16_383 - 63);
    check_rate((big(&format[10..18]) as f64 * scale) as u32)?;
    let (count, width) = (big(&format[..2]), big(&format[6..8]).div_ceil(8).clamp(1, 8));
    if count == 0 {
        return Err(silent());
    }
    format[6..8].copy_from_slice(&(8 * width as u16).to_be_bytes());
    format.resize(format.len().next_multiple_of(2), 0);
    let [size, whole] = [0, 28].map(|rest| (format.len() as u32 + rest).to_be_bytes());
    let empty = b"SSND\0\0\0\x08\0\0\0\0\0\0\0\0";
    let codec = codec_of(&[b"FORM", &whole, form, b"COMM", &size, &format, empty])?;
    let width = match codec.codec {
        _ if codec.frames_per_block.is_some_and(|frames| frames > 1) => {
            return Err(convert("is a compressed AIFF file"));
        }
        CODEC_ID_PCM_ALAW | CODEC_ID_PCM_MULAW => 1,
        CODEC_ID_PCM_F32BE => 4,
        CODEC_ID_PCM_F64BE => 8,
        _ => width,
    };
    Ok(Run::new(source, codec, data, width * count))
}
