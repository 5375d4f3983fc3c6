//! The containers that symphonia parses: FLAC, Ogg, MP4, Matroska, and bare MP3 and AAC.

use std::sync::Arc;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_OPUS};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::*;
use symphonia::core::formats::{FormatId, FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::packets::{FAR, Packets, Placed};
use super::source::Source;
use super::trim::{Clock, Trim, boxes};
use super::unplayable::{Unusable, check_rate, guarded, refused, silent};
use super::{codec, opus};

/// A parser that fails this often with no packet between is not getting anywhere.
const MOST_FAILURES: usize = 1000;

/// Symphonia misplaces the packets of the last Ogg page if a seek lands on it, so seeks stay this
/// many frames from the end. It is the most that a page holds: 255 Opus packets of 120 ms.
const LAST_PAGE: i64 = 255 * 5760;

/// The packets of a container. It is a chain of links, though only Ogg has more than one.
pub struct Container {
    source: Source,
    stated_length: Option<u64>,
    /// `None` after a failure that only starting again can mend.
    link: Option<Link>,
    /// The frame that the last seek asked for, which may lie in a later link.
    goal: i64,
}

/// A stretch of the file with its own headers and timestamps.
struct Link {
    file: Box<dyn FormatReader>,
    format: FormatId,
    track: Track,
    codec: Arc<AudioCodecParameters>,
    clock: Clock,
    trim: Trim,
    /// The frame of the sound at which the link begins.
    base: i64,
    /// The frame after the packet given last, or `i64::MAX` if only decoding can tell.
    reached: i64,
    /// Read one early, so that the last packet is known to be the last.
    ahead: Result<Packet, Stop>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Link,
    File,
}

pub fn parse(source: Box<dyn MediaSource>) -> Result<Box<dyn FormatReader>, Unusable> {
    let stream = MediaSourceStream::new(source, Default::default());
    symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(refused)
}

pub fn sound_track(file: &dyn FormatReader) -> Result<(Track, AudioCodecParameters), Unusable> {
    let track = file.default_track(TrackType::Audio).or(file.first_track(TrackType::Audio));
    let track = track.ok_or_else(silent)?;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(silent)?;
    Ok((track.clone(), codec.clone()))
}

impl Container {
    pub fn open(mut source: Source) -> Result<Container, Unusable> {
        opus::check_ogg(&source)?;
        // In a file that is cut short, symphonia would pass over MP4's unfinished box of samples,
        // and would fail to find Matroska's index, which is of no use here.
        if source.array(4) == Some(*b"ftyp") {
            let samples = boxes(&source, 0..source.len(), b"mdat").next();
            source.claimed_end = samples.map(|samples| samples.end.max(source.len()));
        }
        source.seekable = source.array(0) != Some(*b"\x1a\x45\xdf\xa3");
        let link = Link::first(&source)?;
        Ok(Container { source, stated_length: link.trim.length, link: Some(link), goal: 0 })
    }

    /// Makes the next packet one that starts at or before `frame`, or fails.
    fn try_seek(&mut self, frame: i64) -> bool {
        let mut link = self.link.take();
        if let Some(mut link) = link.take_if(|link| link.base <= frame && link.can_jump(frame)) {
            self.link = guarded(|| link.jump(frame)).unwrap_or(false).then_some(link);
            return self.link.is_some();
        }
        // With no way to jump, the packets from here to `frame` are the quickest way there.
        self.link = link.filter(|link| link.reached.max(link.base + 1) <= frame);
        if self.link.is_some() {
            return true;
        }
        self.link = guarded(|| Link::first(&self.source)).flatten().ok();
        !self.link.as_ref().is_some_and(|link| link.can_jump(frame)) || self.try_seek(frame)
    }
}

impl Packets for Container {
    fn next(&mut self) -> Option<Placed> {
        loop {
            // Taken out, so that a panic leaves no broken parser behind.
            let mut link = self.link.take()?;
            if link.ahead.as_ref().err() != Some(&Stop::Link) {
                let placed = link.next();
                self.link = Some(link);
                return placed;
            }
            let mut next = Link::new(link.file, &self.source, link.reached).ok()?;
            let shape = |codec: &AudioCodecParameters| {
                (codec.codec, codec.sample_rate, codec.channels.clone())
            };
            if shape(&next.codec) != shape(&link.codec) {
                return None;
            }
            if next.can_jump(self.goal) && !next.jump(self.goal) {
                // Come to this link again, and walk it from its start.
                self.seek(next.base);
            } else {
                self.link = Some(next);
            }
        }
    }

    fn seek(&mut self, frame: i64) {
        self.goal = frame;
        // A jump fails near damage and past the end. One to frame 0 or before only opens the file.
        let (mut frame, mut step) = (frame, 1 << 16);
        while !self.try_seek(frame) {
            frame = (frame - step).max(frame / 2);
            step = FAR.min(2 * step);
        }
    }

    fn stated_length(&self) -> Option<u64> {
        self.stated_length
    }
}

impl Link {
    fn first(source: &Source) -> Result<Link, Unusable> {
        Link::new(parse(Box::new(source.clone()))?, source, 0)
    }

    fn new(mut file: Box<dyn FormatReader>, source: &Source, base: i64) -> Result<Link, Unusable> {
        let (track, codec) = sound_track(&*file)?;
        let clock = Clock::new(&track, check_rate(codec::rate(&codec)?)?);
        let ahead = pull(&mut *file, track.id);
        let trim = Trim::new(&mut *file, source, &track, &codec, clock, ahead.as_ref().ok());
        let (format, codec) = (file.format_info().format, Arc::new(codec));
        let reached = if format == FORMAT_ID_MKV { -trim.delay } else { base };
        Ok(Link { file, format, track, codec, clock, trim, base, reached, ahead })
    }

    fn next(&mut self) -> Option<Placed> {
        self.ahead.as_ref().ok()?;
        let next = pull(&mut *self.file, self.track.id);
        let packet = std::mem::replace(&mut self.ahead, next).ok()?;
        let last = self.ahead.is_err();

        let mut start = self.place(&packet);
        let mut frames = self.clock.frames(packet.block_dur().get() as i64);
        let mut end = self.trim.end.map_or(FAR, |end| self.base + end);
        let (mut placed, mut padding) = (true, 0);
        match self.format {
            FORMAT_ID_OGG => {
                let cut = start + frames - packet.trim_end.get() as i64;
                let stated = self.trim.length.map(|length| self.base + length as i64);
                if cut < start + frames && (last || stated.is_some_and(|stated| cut >= stated)) {
                    end = stated.filter(|&stated| stated == self.reached).unwrap_or(cut);
                }
            }
            FORMAT_ID_ISOMP4 if last && frames > 0 => end = end.min(start + frames),
            // Its timestamps are rounded to the millisecond, so frames are counted instead.
            FORMAT_ID_MKV => {
                (placed, frames) = match self.codec.codec {
                    CODEC_ID_OPUS => (true, opus::frames(&packet.data)),
                    CODEC_ID_AAC => (true, 1024),
                    _ => (false, 0),
                };
                start = self.reached;
                padding = if last { self.trim.padding } else { 0 };
            }
            // Files were joined end to end, and the header tells only of the first.
            FORMAT_ID_MP3 if start >= end + self.trim.padding => {
                (start, end) = (start - self.trim.padding, FAR);
            }
            _ => {}
        }
        self.reached = if placed { end.min(start + frames) } else { i64::MAX };
        let (start, codec) = (placed.then_some(start), self.codec.clone());
        Some(Placed { packet, start, frames, keep: self.base..end, padding, codec })
    }

    /// The frame at which the timestamp of `packet` puts it.
    fn place(&self, packet: &Packet) -> i64 {
        (self.base + self.clock.frames(packet.pts.get()) - self.trim.delay).min(FAR)
    }

    /// The timestamp to jump to for `frame`, if a jump is exact and gains anything.
    fn jump_target(&self, frame: i64) -> Option<Timestamp> {
        let length = self.trim.length.map(|length| length as i64);
        let last = match self.format {
            FORMAT_ID_FLAC | FORMAT_ID_ISOMP4 => length.map_or(FAR, |length| length - 1),
            // With a second track, symphonia's seek may never return.
            FORMAT_ID_OGG if self.file.tracks().len() == 1 => length.unwrap_or(FAR) - LAST_PAGE,
            // The rest have no index, or no exact one.
            _ => return None,
        };
        let frame = (frame - self.base).min(last);
        (frame > 0).then(|| Timestamp::new(self.clock.ticks(frame + self.trim.delay)))
    }

    fn can_jump(&self, frame: i64) -> bool {
        self.jump_target(frame).is_some()
    }

    /// After a `false`, the link is of no more use.
    fn jump(&mut self, frame: i64) -> bool {
        let to =
            self.jump_target(frame).map(|ts| SeekTo::Timestamp { ts, track_id: self.track.id });
        if to.is_none_or(|to| self.file.seek(SeekMode::Accurate, to).is_err()) {
            return false;
        }
        self.ahead = pull(&mut *self.file, self.track.id);
        self.reached = self.ahead.as_ref().map_or(FAR, |packet| self.place(packet));
        self.reached <= frame
    }
}

/// The next packet of a track.
fn pull(file: &mut dyn FormatReader, track: u32) -> Result<Packet, Stop> {
    let mut failures = 0;
    while failures < MOST_FAILURES {
        match file.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => return Ok(packet),
            Ok(Some(_)) => {}
            Ok(None) | Err(Error::IoError(_)) => break,
            Err(Error::ResetRequired) => return Err(Stop::Link),
            Err(_) => failures += 1,
        }
    }
    Err(Stop::File)
}
