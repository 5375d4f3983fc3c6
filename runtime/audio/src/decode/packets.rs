//! What every container gives: coded packets, each with its place in the sound.

use std::ops::Range;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

use super::container::Container;
use super::riff;
use super::source::Source;
use super::unplayable::{Unusable, convert};

/// No place lies further than this from frame 0, so that sums of places cannot overflow.
pub const FAR: i64 = 1 << 56;

/// A packet and its place. Places are frames of the sound, and the encoder's delay lies before 0.
pub struct Placed {
    pub packet: Packet,
    /// Where its first decoded frame goes. `None` is straight after the packet before.
    pub start: Option<i64>,
    /// How many frames it decodes to, or 0 if only decoding can tell.
    pub frames: i64,
    /// Frames outside this range are delay or padding.
    pub keep: Range<i64>,
    /// How many of its last frames are padding, where the container counts from that end.
    pub padding: i64,
    /// A different `Arc` from that of the packet before calls for a new decoder.
    pub codec: Arc<AudioCodecParameters>,
}

/// The packets of a file's one sound. A panic in either method is mended by a `seek`.
pub trait Packets: Send {
    /// The next packet, or `None` from the end on.
    fn next(&mut self) -> Option<Placed>;

    /// Makes the next packet one that starts at or before `frame`, however long before.
    fn seek(&mut self, frame: i64);

    /// Frames, without delay and padding.
    fn stated_length(&self) -> Option<u64>;
}

pub fn open(source: Source) -> Result<Box<dyn Packets>, Unusable> {
    let head = source.array::<12>(0).unwrap_or_default();
    Ok(match (&head[..4], &head[8..]) {
        (b"RIFF" | b"RF64" | b"BW64", b"WAVE") => Box::new(riff::wave(source)?),
        (b"RIFX", b"WAVE") => return Err(convert("is a big-endian WAV (RIFX) file")),
        (b"FORM", b"AIFF" | b"AIFC") => Box::new(riff::aiff(source, &head[8..])?),
        _ => Box::new(Container::open(source)?),
    })
}
