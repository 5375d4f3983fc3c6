//! From the bytes of a sound file to its samples: any stretch of them, in any order.
//!
//! A container gives [`packets::Packets`], each with its place in the sound. [`blocks`] are those
//! packets decoded, trimmed and laid out in planes, and a [`Reader`] cuts them to the frame.
//! Nothing here touches a file, a thread or a clock.

mod blocks;
mod codec;
mod container;
mod layout;
mod opus;
mod packets;
mod riff;
mod source;
#[cfg(test)]
mod tests;
mod trim;
mod unplayable;

use std::io::{Read, Seek};

use blocks::{Block, Blocks};
pub use unplayable::Unusable;

/// The contents of a sound file, wherever they are kept. A read that fails is taken for their end.
pub trait Bytes: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Bytes for T {}

/// Up to this many frames ahead, decoding on is about as cheap as a seek and its pre-roll.
const NEAR: u64 = 32_768;

/// Reads a sound file a stretch at a time. Frame 0 is the first frame after the encoder's delay.
///
/// Every call may decode or wait for its bytes, so none belongs on the audio thread.
pub struct Reader {
    blocks: Blocks,
    /// The block decoded last, or `None` just after a seek.
    block: Option<Block>,
    /// From this frame to the start of `block` is silence, which stands for lost packets.
    covered: u64,
    position: u64,
    length: Option<u64>,
}

impl Reader {
    /// Tells the format from the contents, and decodes the first frames to prove that there are
    /// some.
    pub fn open(bytes: Box<dyn Bytes>) -> Result<Reader, Unusable> {
        let (blocks, first) = Blocks::open(bytes)?;
        Ok(Reader { blocks, block: Some(first), covered: 0, position: 0, length: None })
    }

    /// Frames a second, from 1 to 768,000.
    pub fn rate(&self) -> u32 {
        self.blocks.rate()
    }

    /// The length in frames by the header, or by an estimate. It may be wrong either way.
    pub fn stated_length(&self) -> Option<u64> {
        self.blocks.stated_length()
    }

    /// The true length in frames, once a read has asked for a frame past the last.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// The frame that can be read next with no seek.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Gives `frames` frames starting at `from`, or fewer at the end, as one plane a channel.
    ///
    /// A file always gives the same number of planes: 1 (mono, or the first channel of an
    /// ambisonic set), 2 (left, right) or 8 (FL FR C LFE BL BR SL SR, with zeros in those it does
    /// not use). Every sample is finite, at most 16 in size, and either zero or at least 1e-15.
    pub fn read(&mut self, from: u64, frames: usize) -> Vec<Vec<f32>> {
        let mut planes = vec![Vec::new(); self.blocks.width()];
        if frames == 0 || self.length.is_some_and(|length| from >= length) {
            return planes;
        }
        let from = from.min(packets::FAR as u64);
        let decoded = self.block.as_ref().map_or(self.covered, Block::end);
        if from < self.covered || from > decoded.saturating_add(NEAR) {
            self.seek(from);
        }

        let (mut at, end) = (from, from.saturating_add(frames as u64));
        while at < end {
            if let Some(block) = self.block.as_ref().filter(|block| at < block.end()) {
                let until = end.min(block.end());
                block.append(at..until, &mut planes);
                at = until;
            } else if !self.advance() {
                break;
            }
        }
        self.position = self.length.map_or(at, |length| at.min(length));
        planes
    }

    fn seek(&mut self, frame: u64) {
        self.blocks.seek(frame);
        (self.block, self.covered) = (None, frame);
    }

    /// Moves on to the next block. If there is none it learns the length, and gives `false`.
    fn advance(&mut self) -> bool {
        if let Some(next) = self.blocks.next() {
            if let Some(last) = self.block.replace(next) {
                self.covered = self.covered.max(last.end());
            }
            return true;
        }
        // Only a decoded block tells where the sound ends, and a seek may have passed them all.
        let mut step = NEAR;
        while self.block.is_none() && self.covered > 0 && self.length.is_none() {
            self.seek(self.covered.min(self.blocks.reached()).saturating_sub(step));
            while let Some(block) = self.blocks.next() {
                self.covered = self.covered.max(block.start);
                self.block = Some(block);
            }
            step = step.saturating_mul(4);
        }
        self.length = self.length.or(Some(self.block.as_ref().map_or(0, Block::end)));
        false
    }
}
