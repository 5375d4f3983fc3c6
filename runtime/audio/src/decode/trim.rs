//! What each container says of the encoder's delay and padding.
//!
//! Symphonia passes on neither MP4's edit list nor Matroska's padding, so they are found here.

use std::ops::Range;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::formats::well_known::*;
use symphonia::core::formats::{FormatReader, Track};
use symphonia::core::meta::RawValue;
use symphonia::core::packet::Packet;

use super::opus;
use super::packets::FAR;
use super::source::{Source, big};

/// Turns the ticks that timestamps count into frames: `frames` of them last as long as `ticks`.
#[derive(Clone, Copy)]
pub struct Clock {
    rate: u32,
    frames: i128,
    ticks: i128,
}

impl Clock {
    pub fn new(track: &Track, rate: u32) -> Clock {
        let base = track.time_base.map(|base| (base.numer.get(), base.denom.get()));
        let (seconds, ticks) = base.unwrap_or((1, rate));
        Clock { rate, frames: i128::from(seconds) * i128::from(rate), ticks: ticks.into() }
    }

    /// The same frames against another tick, of which there are `per_second`.
    fn with_ticks(self, per_second: u64) -> Clock {
        Clock { frames: self.rate.into(), ticks: per_second.max(1).into(), ..self }
    }

    /// To the nearest frame.
    pub fn frames(self, ticks: i64) -> i64 {
        let frames = (i128::from(ticks) * self.frames + self.ticks / 2).div_euclid(self.ticks);
        frames.clamp((-FAR).into(), FAR.into()) as i64
    }

    /// Rounded down.
    pub fn ticks(self, frames: i64) -> i64 {
        (i128::from(frames) * self.ticks / self.frames).min(FAR.into()) as i64
    }
}

/// Which of a track's frames are its sound.
#[derive(Default)]
pub struct Trim {
    /// The timestamp of the first frame of sound, in frames.
    pub delay: i64,
    /// The length of the sound, if the container is sure enough of it to cut there.
    pub end: Option<i64>,
    /// How many frames follow the sound, in MP3 and Matroska.
    pub padding: i64,
    /// The length of the sound, sure or not.
    pub length: Option<u64>,
}

impl Trim {
    pub fn new(
        file: &mut dyn FormatReader,
        source: &Source,
        track: &Track,
        codec: &AudioCodecParameters,
        clock: Clock,
        first: Option<&Packet>,
    ) -> Trim {
        let mut trim = Trim { delay: opus::pre_skip(codec), ..Trim::default() };
        let mut whole = track.duration.map(|ticks| clock.frames(ticks.get() as i64));
        match file.format_info().format {
            // Without LAME's figures the length is a guess. With them, frame 0 is at timestamp 0.
            FORMAT_ID_MP3 if track.delay.is_some() => {
                (trim.end, trim.padding) = (whole, track.padding.unwrap_or(0).into());
            }
            // A stream that was joined part of the way through does not count from 0.
            FORMAT_ID_OGG | FORMAT_ID_FLAC => {
                let start = first.map(|first| first.pts.saturating_add(first.trim_start).get());
                trim.delay += clock.frames(start.unwrap_or(0)).max(0);
            }
            FORMAT_ID_ISOMP4 => {
                let edit = edit(source, track.id, clock, whole.unwrap_or(0));
                // Where they agree on the delay, the tag is exact and the edit list is rounded.
                let tag = itunes(file).filter(|tag| edit.is_none_or(|edit| edit.0 == tag.0));
                (trim.delay, trim.end) = tag.or(edit).unwrap_or((trim.delay, None));
            }
            FORMAT_ID_MKV => {
                trim.padding = clock.with_ticks(1_000_000_000).frames(discard_padding(source));
                whole = file.media_info().duration.map(|ticks| clock.frames(ticks.get() as i64));
            }
            _ => {}
        }
        let length = trim.end.or(whole.map(|whole| whole - trim.delay));
        trim.length = length.filter(|&length| length > 0).map(|length| length as u64);
        trim
    }
}

/// The delay and the length in an iTunSMPB tag, whose fields are hexadecimal.
fn itunes(file: &mut dyn FormatReader) -> Option<(i64, Option<i64>)> {
    let mut metadata = file.metadata();
    let tags = &metadata.skip_to_latest()?.media.tags;
    let tag = tags.iter().find(|tag| tag.raw.key.ends_with("iTunSMPB"))?;
    let RawValue::String(text) = &tag.raw.value else { return None };
    let field = |index| {
        let number = i64::from_str_radix(text.split_whitespace().nth(index)?, 16).ok();
        number.filter(|number| (0..FAR).contains(number))
    };
    Some((field(1)?, field(3).filter(|&length| length > 0)))
}

/// The contents of each MP4 box of this name within a range of bytes.
pub fn boxes(
    source: &Source,
    within: Range<u64>,
    name: &[u8; 4],
) -> impl Iterator<Item = Range<u64>> {
    let mut offset = within.start;
    let next = move || {
        let header = source.array::<8>(offset).filter(|_| offset < within.end)?;
        let (start, size) = match big(&header[..4]) {
            0 => (offset + 8, within.end - offset),
            1 => (offset + 16, big(&source.array::<8>(offset + 8)?)),
            size => (offset + 8, size),
        };
        offset = offset.checked_add(size).filter(|&end| end >= start)?;
        Some((header[4..] == *name).then_some(start..offset))
    };
    std::iter::from_fn(next).flatten()
}

/// The delay and the length in the edit list of a track that is `whole` frames long. Empty edits
/// only hold a track back against the others, and are passed over.
fn edit(source: &Source, track: u32, clock: Clock, whole: i64) -> Option<(i64, Option<i64>)> {
    let child = |within: &Range<u64>, name| boxes(source, within.clone(), name).next();
    // The field after a header's two dates, which are twice as wide in version 1.
    let after_dates = |header: Range<u64>| {
        let header = source.array::<24>(header.start)?;
        Some(big(&header[if header[0] == 1 { 20..24 } else { 12..16 }]))
    };
    let movie = child(&(0..source.len()), b"moov")?;
    let movie_clock = clock.with_ticks(after_dates(child(&movie, b"mvhd")?)?);
    let track = boxes(source, movie, b"trak")
        .find(|trak| child(trak, b"tkhd").and_then(after_dates) == Some(track.into()))?;
    let list = child(&child(&track, b"edts")?, b"elst")?;
    let list = source.slice(list.start, (list.end - list.start).min(1024));

    let width = if *list.first()? == 1 { 8 } else { 4 };
    let mut edits = list.get(8..)?.chunks_exact(2 * width + 4).filter(|edit| edit[width] < 0x80);
    let edit = edits.next()?;
    let delay = clock.frames(big(&edit[width..2 * width]) as i64);
    let length = movie_clock.frames(big(&edit[..width]) as i64);
    // The length is rounded to the movie's tick, so within a tick the track's own end is better.
    let cuts = length > 0 && delay + length + movie_clock.frames(1) < whole;
    Some((delay, (cuts && edits.next().is_none()).then_some(length)))
}

/// The nanoseconds of padding in the last block of a Matroska file. The element that holds them
/// ends the last cluster, so it is known by what follows: the index, the tags or nothing.
fn discard_padding(source: &Source) -> i64 {
    const TAIL: u64 = 128 * 1024;
    const FOLLOWERS: [&[u8]; 2] = [b"\x1c\x53\xbb\x6b", b"\x12\x54\xc3\x67"];
    let tail = source.slice(source.len().saturating_sub(TAIL), TAIL);
    let padding = (0..tail.len()).rev().find_map(|at| {
        let [0x75, 0xa2, size @ 0x81..=0x88, rest @ ..] = &tail[at..] else { return None };
        let (value, rest) = rest.split_at_checked(usize::from(size & 0x0f))?;
        let last = rest.is_empty() || FOLLOWERS.iter().any(|id| rest.starts_with(id));
        (last && value[0] < 0x80).then(|| big(value) as i64)
    });
    padding.unwrap_or(0)
}
