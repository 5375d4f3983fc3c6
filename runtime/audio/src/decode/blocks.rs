//! Packets decoded, trimmed and put in their places.

use std::ops::Range;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

use super::Bytes;
use super::codec::{self, Decoded, Decoder};
use super::packets::{self, FAR, Packets, Placed};
use super::source::Source;
use super::unplayable::{Unusable, check_rate, convert, guarded, silent};

/// A longer hole between blocks is a damaged timestamp, and ends the sound: 6 minutes at 48 kHz.
const LONGEST_HOLE: i64 = 1 << 24;

/// The frames of one packet that are sound. It has at least one.
pub struct Block {
    pub start: u64,
    planes: Vec<Vec<f32>>,
}

impl Block {
    pub fn end(&self) -> u64 {
        self.start + self.planes[0].len() as u64
    }

    /// Adds `frames` to `planes`. Those before the block are zeros, and none may be after it.
    pub fn append(&self, frames: Range<u64>, planes: &mut [Vec<f32>]) {
        let zeros = self.start.min(frames.end).saturating_sub(frames.start) as usize;
        let [from, to] =
            [frames.start, frames.end].map(|at| at.saturating_sub(self.start) as usize);
        for (plane, own) in planes.iter_mut().zip(&self.planes) {
            plane.resize(plane.len() + zeros, 0.0);
            plane.extend_from_slice(&own[from..to]);
        }
    }
}

/// The blocks of a sound, in order and never overlapping. Damage leaves holes between them.
pub struct Blocks {
    packets: Box<dyn Packets>,
    /// With what it was made from. `None` after a seek or a panic.
    decoder: Option<(Decoder, Arc<AudioCodecParameters>)>,
    /// The rate and the number of planes of the first block, which every block must share.
    shape: Option<(u32, usize)>,
    pre_roll: i64,
    /// Packets that end before this frame are not worth decoding.
    wanted: i64,
    /// The frames of the last packet, if it decoded or its place can only be counted.
    last: Option<Range<i64>>,
    /// The end of the last block since the last seek.
    given: Option<i64>,
    /// The start of the last packet, decoded or not.
    reached: i64,
    /// Why the last bad packet was bad.
    failure: Option<Unusable>,
}

impl Blocks {
    /// Gives the first block too.
    pub fn open(bytes: Box<dyn Bytes>) -> Result<(Blocks, Block), Unusable> {
        let source = Source::new(bytes).map_err(|error| {
            Unusable::new(format!("cannot be read ({error})"), "Use an ordinary file")
        })?;
        let mut blocks = Blocks {
            packets: guarded(|| packets::open(source))??,
            decoder: None,
            shape: None,
            pre_roll: 0,
            wanted: -FAR,
            last: None,
            given: Some(0),
            reached: 0,
            failure: None,
        };
        let first = blocks.next().ok_or_else(|| blocks.failure.take().unwrap_or_else(silent))?;
        check_rate(blocks.rate())?;
        Ok((blocks, first))
    }

    pub fn rate(&self) -> u32 {
        self.shape.map_or(0, |shape| shape.0)
    }

    pub fn width(&self) -> usize {
        self.shape.map_or(0, |shape| shape.1)
    }

    pub fn stated_length(&self) -> Option<u64> {
        self.packets.stated_length()
    }

    /// A frame near the last packet that was met.
    pub fn reached(&self) -> u64 {
        self.reached.max(0) as u64
    }

    /// Makes the blocks to come right from `frame` on. They may start earlier, and be wrong there.
    pub fn seek(&mut self, frame: u64) {
        self.wanted = frame as i64 - self.pre_roll;
        if self.wanted <= 0 {
            self.wanted = -FAR;
        }
        (self.decoder, self.last, self.given) = (None, None, None);
        _ = guarded(|| self.packets.seek(self.wanted));
    }

    pub fn next(&mut self) -> Option<Block> {
        loop {
            let placed = guarded(|| self.packets.next()).ok()??;
            if let Some(start) = placed.start {
                self.reached = start;
                if start + placed.frames <= self.wanted && placed.frames > 0 {
                    continue;
                }
            }
            if self.decoder.as_ref().is_none_or(|made| !Arc::ptr_eq(&made.1, &placed.codec)) {
                let decoder = guarded(|| Decoder::new(&placed.codec)).flatten();
                let decoder = decoder.map_err(|failure| self.failure = Some(failure)).ok()?;
                self.decoder = Some((decoder, placed.codec.clone()));
                self.pre_roll = codec::pre_roll(&placed.codec);
                self.last.take_if(|_| placed.start.is_some());
            }
            let Some(block) = self.decode(placed) else { continue };
            if self.given.is_some_and(|given| block.start as i64 - given > LONGEST_HOLE) {
                return None;
            }
            self.given = Some(block.end() as i64);
            return Some(block);
        }
    }

    fn decode(&mut self, placed: Placed) -> Option<Block> {
        let Placed { packet, start, keep, padding, .. } = placed;
        let last = self.last.take();
        let Decoded { rate, mut planes } = match self.attempt(packet) {
            Ok(decoded) => decoded,
            Err(failure) => {
                // With no timestamps, the best guess is that it was as long as the one before.
                let lost = last.filter(|_| start.is_none());
                self.last = lost.map(|last| last.end..2 * last.end - last.start);
                self.failure = Some(failure);
                return None;
            }
        };

        let frames = planes[0].len() as i64;
        let start = match (start, last) {
            // Some writers' timestamps wander, and to follow them would click.
            (Some(start), Some(last)) if 2 * (start - last.end).abs() < frames => last.end,
            (Some(start), _) => start,
            (None, last) => last.map_or(0, |last| last.end),
        };
        self.last = (frames > 0).then_some(start..start + frames);

        let from = start.max(keep.start).max(self.given.unwrap_or(0));
        let to = keep.end.min(start + frames - padding);
        if from >= to {
            return None;
        }
        for plane in &mut planes {
            plane.truncate((to - start) as usize);
            plane.drain(..(from - start) as usize);
        }
        self.shape = Some((rate, planes.len()));
        Some(Block { start: from as u64, planes })
    }

    fn attempt(&mut self, packet: Packet) -> Result<Decoded, Unusable> {
        // Taken out, so that a panic leaves no broken decoder behind.
        let (mut decoder, codec) = self.decoder.take().ok_or_else(silent)?;
        let decoded = guarded(|| decoder.decode(packet))?;
        self.decoder = Some((decoder, codec));
        match (decoded?, self.shape) {
            (decoded, Some(shape)) if shape != (decoded.rate, decoded.planes.len()) => {
                Err(convert("changes its format part of the way through"))
            }
            (decoded, _) => Ok(decoded),
        }
    }
}
