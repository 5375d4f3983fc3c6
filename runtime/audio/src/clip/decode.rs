//! From the bytes of a file to a clip.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;

use symphonia::core::audio::{Channels, Position};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::{Clip, Unplayable};

/// The most frames in a clip: 20 minutes at 48 kHz, which take 461 MB in stereo.
const MOST_FRAMES: usize = 57_600_000;

/// A float file can hold any number. Beyond this size it is clipped.
const LOUDEST: f32 = 16.0;
/// Below this size a sample is zero, which keeps its products out of the denormal numbers.
const FAINTEST: f32 = 1e-15;

const CONVERT: &str = "Save it again as WAV, AIFF, FLAC, MP3, Ogg Vorbis, AAC or ALAC";

/// Decodes a whole file, whose format is told from its bytes. A file that is cut short gives what
/// it has. This takes too long for the logic thread of a live run.
pub fn decode(bytes: Vec<u8>) -> Result<Clip, Unplayable> {
    // The decoders trust some fields of a damaged header, and panic on them.
    std::panic::catch_unwind(|| read(bytes, MOST_FRAMES))
        .unwrap_or_else(|_| Err(unplayable("cannot be decoded", CONVERT)))
}

fn read(bytes: Vec<u8>, most_frames: usize) -> Result<Clip, Unplayable> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut file = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(refused)?;
    let track = file.default_track(TrackType::Audio).ok_or_else(silent)?;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(silent)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(codec, &Default::default())
        .map_err(refused)?;
    if track.num_frames.is_some_and(|frames| frames > most_frames as u64) {
        return Err(too_long());
    }

    let track = track.id;
    let (mut mid, mut side, mut planes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut rate, mut failure) = (0, None);
    while let Some(packet) = file.next_packet().unwrap_or_else(|error| {
        failure = Some(error);
        None
    }) {
        if packet.track_id != track {
            continue;
        }
        let sound = match decoder.decode(&packet) {
            Ok(sound) => sound,
            // One bad packet need not cost the rest.
            Err(error) => {
                failure = Some(error);
                continue;
            }
        };
        let (start, end) = (mid.len(), mid.len() + sound.frames());
        if end > most_frames {
            return Err(too_long());
        }
        rate = sound.spec().rate();
        sound.copy_to_vecs_planar::<f32>(&mut planes);
        mid.resize(end, 0.0);
        side.resize(end, 0.0);
        for (plane, [left, right]) in planes.iter().zip(downmix(sound.spec().channels())) {
            for ((mid, side), &sample) in mid[start..].iter_mut().zip(&mut side[start..]).zip(plane)
            {
                let usable = sample.is_finite() && sample.abs() >= FAINTEST;
                let sample = if usable { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 };
                *mid += sample * (0.5 * (left + right));
                *side += sample * (0.5 * (left - right));
            }
        }
    }
    if mid.is_empty() || rate == 0 {
        return Err(failure.map_or_else(silent, refused));
    }
    Ok(Clip::new(rate, mid, side))
}

/// The gains of each channel into left and right.
fn downmix(channels: &Channels) -> Vec<[f32; 2]> {
    const LEFT: Position = Position::REAR_LEFT
        .union(Position::SIDE_LEFT)
        .union(Position::FRONT_LEFT_CENTER)
        .union(Position::TOP_FRONT_LEFT)
        .union(Position::TOP_REAR_LEFT);
    const RIGHT: Position = Position::REAR_RIGHT
        .union(Position::SIDE_RIGHT)
        .union(Position::FRONT_RIGHT_CENTER)
        .union(Position::TOP_FRONT_RIGHT)
        .union(Position::TOP_REAR_RIGHT);
    let speaker = |position| match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 | Position::LFE2 => [0.0, 0.0],
        _ if LEFT.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    match (channels, channels.count()) {
        // The first channel of an ambisonic set hears all round.
        (_, 1) | (Channels::Ambisonic(_), _) => vec![[1.0, 1.0]],
        (Channels::Positioned(positions), _) => positions.iter().map(speaker).collect(),
        (_, count) => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(count).collect(),
    }
}

fn unplayable(cause: impl Into<String>, remedy: &str) -> Unplayable {
    Unplayable { cause: cause.into(), remedy: remedy.into() }
}

fn silent() -> Unplayable {
    unplayable("holds no sound", "Use a file with at least one sample")
}

fn too_long() -> Unplayable {
    let cause = format!("is longer than {MOST_FRAMES} frames (20 minutes at 48 kHz)");
    unplayable(cause, "Shorten it, or split it into several files")
}

fn refused(error: Error) -> Unplayable {
    let cause = match error {
        Error::Unsupported(_) => "is in no format that can be played".into(),
        Error::IoError(_) => "ends before its sound begins".into(),
        error => format!("cannot be decoded ({error})"),
    };
    unplayable(cause, CONVERT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_does_not_state_its_length_is_stopped_at_the_limit() {
        let (sample_rate, sample_format) = (8000, hound::SampleFormat::Int);
        let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format };
        let mut bytes = spec.into_header_for_infinite_file();
        bytes.extend([1; 2 * 5000]);
        assert_eq!(read(bytes.clone(), 5000).unwrap().0.mid.len(), 5000);
        assert!(read(bytes, 4999).unwrap_err().cause.starts_with("is longer than"));
    }
}
