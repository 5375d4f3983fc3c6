//! One interface to the decoders of every codec.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::layout;
use super::opus::{self, Opus};
use super::unplayable::{Unusable, convert, refused, silent};

pub enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<Opus>),
}

/// A whole packet, with its delay and padding.
pub struct Decoded {
    /// Hertz.
    pub rate: u32,
    /// As [`layout::arrange`] gives them.
    pub planes: Vec<Vec<f32>>,
}

impl Decoder {
    pub fn new(codec: &AudioCodecParameters) -> Result<Decoder, Unusable> {
        if codec.codec == CODEC_ID_OPUS {
            return Ok(Decoder::Opus(Box::new(Opus::new(codec)?)));
        }
        match symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()) {
            Ok(decoder) => Ok(Decoder::Symphonia(decoder)),
            Err(Error::Unsupported(_)) if codec.codec == CODEC_ID_AAC => {
                Err(convert("is AAC of a kind other than mono or stereo AAC-LC"))
            }
            Err(error) => Err(refused(error)),
        }
    }

    /// The first Vorbis packet that a decoder is given has no frames.
    pub fn decode(&mut self, mut packet: Packet) -> Result<Decoded, Unusable> {
        match self {
            Decoder::Symphonia(decoder) => {
                // Symphonia would cut an MP3 at a length that it has only guessed.
                packet.dur = packet.block_dur();
                (packet.trim_start, packet.trim_end) = (Duration::ZERO, Duration::ZERO);
                let sound = decoder.decode(&packet).map_err(refused)?;
                let mut channels = Vec::new();
                sound.copy_to_vecs_planar::<f32>(&mut channels);
                if channels.is_empty() {
                    return Err(silent());
                }
                let planes = layout::arrange(channels, sound.spec().channels());
                Ok(Decoded { rate: sound.spec().rate(), planes })
            }
            Decoder::Opus(decoder) => {
                let channels = decoder.decode(&packet.data);
                let channels = channels.ok_or_else(|| convert("cannot be decoded"))?;
                let labels = Channels::Discrete(channels.len() as u16);
                Ok(Decoded { rate: opus::RATE, planes: layout::arrange(channels, &labels) })
            }
        }
    }
}

/// The rate in hertz that packets decode at.
pub fn rate(codec: &AudioCodecParameters) -> Result<u32, Unusable> {
    let rate = match codec.codec {
        CODEC_ID_OPUS => Some(opus::RATE),
        // MP4's own field stops at 65,535 Hz, and the codec's header has the truth.
        CODEC_ID_AAC | CODEC_ID_ALAC => match Decoder::new(codec)? {
            Decoder::Symphonia(decoder) => Some(decoder.last_decoded().spec().rate()),
            Decoder::Opus(_) => None,
        },
        _ => codec.sample_rate,
    };
    Ok(rate.unwrap_or(0))
}

/// How many frames a new decoder must be given before it agrees with one that began at the start.
pub fn pre_roll(codec: &AudioCodecParameters) -> i64 {
    match codec.codec {
        // A packet borrows up to 511 bytes from those before: many packets at a low bit rate.
        CODEC_ID_MP3 => 24 * 1152,
        CODEC_ID_MP1 | CODEC_ID_MP2 | CODEC_ID_AAC => 2048,
        // One block of the greatest size.
        CODEC_ID_VORBIS => 8192,
        // Each band's energy is predicted from the last, so an error only fades.
        CODEC_ID_OPUS => 24_000,
        _ => 0,
    }
}
