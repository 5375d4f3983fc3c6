//! Files are made by ffmpeg or by hand, from a sound that no shift maps onto itself.

mod damage;
mod formats;
mod places;

use std::io::Cursor;
use std::process::Command;

use super::{Reader, Unusable};

type Planes = Vec<Vec<f32>>;

/// Each format as a file name and ffmpeg's options for it.
const LOSSLESS: [(&str, &str); 5] =
    [("a.wav", ""), ("a.aiff", ""), ("a.flac", ""), ("a.oga", "-c:a flac"), ("a.m4a", "-c:a alac")];
/// AAC's noise substitution is off: no two decodings of it need be the same.
const GAPLESS: [(&str, &str); 6] = [
    ("a.mp3", "-q:a 2"),
    ("a.m4a", "-c:a aac -aac_pns 0 -aac_coder fast -b:a 192k"),
    ("a.ogg", "-c:a libvorbis"),
    ("a.opus", "-c:a libopus"),
    ("a.webm", "-c:a libopus"),
    ("a.mp4", "-c:a libopus -strict -2"),
];

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}

/// A different warble in each channel, on the 16-bit grid.
fn sound(channels: usize, frames: usize) -> Planes {
    let sample = |channel: usize, frame: usize| {
        let time = frame as f64 / 48_000.0;
        let phase = (2000.0 + 900.0 * channel as f64) * time + 90.0 * (7.3 * time).sin();
        (9000.0 * phase.sin()).round() as f32 / 32_768.0
    };
    (0..channels).map(|channel| (0..frames).map(|at| sample(channel, at)).collect()).collect()
}

/// `input` and `output` are options for before and after the input, which is 48 kHz.
fn encode_from(input: &str, planes: &Planes, (name, output): (&str, &str)) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let samples = (0..planes[0].len()).flat_map(|at| planes.iter().map(move |plane| plane[at]));
    let bytes: Vec<u8> = samples.flat_map(|x| ((x * 32_768.0) as i16).to_le_bytes()).collect();
    std::fs::write(folder.path().join("in"), bytes).unwrap();
    let count = planes.len();
    let line = format!("-v error -f s16le -ar 48000 -ac {count} {input} -i in {output} {name}");
    let run = Command::new("ffmpeg").args(line.split_whitespace()).current_dir(&folder).status();
    assert!(run.expect("these tests need ffmpeg").success(), "ffmpeg {line}");
    std::fs::read(folder.path().join(name)).unwrap()
}

fn encode(planes: &Planes, format: (&str, &str)) -> Vec<u8> {
    encode_from("", planes, format)
}

/// A WAV file with a plain header, whatever the figures.
fn wave(tag: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let size = data.len() as u32;
    let mut file = [&b"RIFF"[..], &(36 + size).to_le_bytes(), b"WAVEfmt \x10\0\0\0"].concat();
    file.extend([tag, channels].map(u16::to_le_bytes).concat());
    file.extend([rate, 0].map(u32::to_le_bytes).concat());
    file.extend([channels * bits.div_ceil(8), bits].map(u16::to_le_bytes).concat());
    [&file, &b"data"[..], &size.to_le_bytes(), data].concat()
}

fn try_open(file: &[u8]) -> Result<Reader, Unusable> {
    Reader::open(Box::new(Cursor::new(file.to_vec())))
}

fn open(file: &[u8]) -> Reader {
    try_open(file).unwrap()
}

fn whole(file: &[u8]) -> Planes {
    open(file).read(0, usize::MAX)
}

fn part(planes: &Planes, from: usize, frames: usize) -> Planes {
    planes.iter().map(|plane| plane.iter().skip(from).take(frames).copied().collect()).collect()
}

/// The size of each difference between two sounds of one shape.
#[track_caller]
fn errors(a: &Planes, b: &Planes) -> Vec<f32> {
    assert_eq!((a.len(), a[0].len()), (b.len(), b[0].len()), "planes and frames");
    a.iter().flatten().zip(b.iter().flatten()).map(|(a, b)| (a - b).abs()).collect()
}

#[track_caller]
fn peak_error(a: &Planes, b: &Planes) -> f32 {
    errors(a, b).into_iter().fold(0.0, f32::max)
}

#[track_caller]
fn mean_error(a: &Planes, b: &Planes) -> f32 {
    errors(a, b).iter().sum::<f32>() / (a.len() * a[0].len()) as f32
}

fn find(file: &[u8], text: &[u8]) -> usize {
    file.windows(text.len()).position(|window| window == text).unwrap()
}
