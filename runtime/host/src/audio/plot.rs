//! Sound as a picture: its waveform over its spectrogram.

use std::ops::Range;

use image::{Rgba, RgbaImage};
use sonorama_audio::Spectrum;
use sonorama_dsl::{Color, Time};

use super::Audio;
use crate::Image;

/// The sides of the parts, in pixels.
const MARGIN: u32 = 48;
const COLUMNS: u32 = 960;
const TITLE: u32 = 20;
const WAVE: u32 = 56;
const SPECTROGRAM: u32 = 220;
const AXIS: u32 = 20;
const PANEL: u32 = TITLE + 2 * WAVE + SPECTROGRAM + AXIS;

const HERTZ: Range<f32> = 30.0..24_000.0;
/// Samples in each column's spectrum.
const WINDOW: usize = 2048;

const PAPER: Rgba<u8> = Rgba([24, 26, 32, 255]);
const INK: Rgba<u8> = Rgba([225, 228, 235, 255]);
const TRACE: Rgba<u8> = Rgba([110, 190, 255, 255]);
const MARK: Rgba<u8> = Rgba([255, 70, 70, 255]);

impl Audio {
    /// A picture of the left and right waveforms over a spectrogram, from 30 Hz to 24 kHz and from
    /// −110 dB (black) to −20 dB (white). It needs no GPU.
    pub fn plot(&self) -> Image {
        plot(&[("", self)], &[])
    }
}

/// Titled sounds, one above another on the same scales, with these ranges of samples marked.
pub(crate) fn plot(sounds: &[(&str, &Audio)], marks: &[Range<usize>]) -> Image {
    let length = sounds.iter().map(|(_, audio)| audio.len()).max().unwrap_or(0).max(1);
    let peak = sounds.iter().map(|(_, audio)| audio.peak()).fold(-100.0, f32::max);
    let mut pixels = RgbaImage::from_pixel(MARGIN + COLUMNS, PANEL * sounds.len() as u32, PAPER);
    for (top, (title, audio)) in (0..).step_by(PANEL as usize).zip(sounds) {
        let mut panel = Panel { pixels: &mut pixels, top, length };
        let figures = format!("level {:.2} dB, peak {:.2} dB", audio.level(), audio.peak());
        panel.write(MARGIN, 4, format!("{title}  {:.3} s, {figures}", audio.seconds()).trim());
        let stereo = Audio::new(audio.frames());
        panel.waves(&stereo, 10_f32.powf(peak / 20.0));
        panel.spectrogram(&stereo);
        panel.axis(sounds[sounds.len() - 1].1.start());
        for column in 0..COLUMNS {
            let Range { start, end } = panel.samples(column);
            if marks.iter().any(|mark| mark.start < end && start < mark.end) {
                (TITLE - 4..TITLE - 1).for_each(|y| panel.put(MARGIN + column, y, MARK));
            }
        }
    }
    Image { pixels }
}

struct Panel<'a> {
    pixels: &'a mut RgbaImage,
    top: u32,
    /// Samples across the whole width.
    length: usize,
}

impl Panel<'_> {
    fn put(&mut self, x: u32, y: u32, color: Rgba<u8>) {
        if let Some(pixel) = self.pixels.get_pixel_mut_checked(x, self.top + y) {
            *pixel = color;
        }
    }

    fn write(&mut self, x: u32, y: u32, text: &str) {
        for (left, letter) in (x..).step_by(8).zip(text.bytes()) {
            for (row, bits) in (y..).zip(font8x8::legacy::BASIC_LEGACY[usize::from(letter & 127)]) {
                (0..8)
                    .filter(|bit| bits >> bit & 1 == 1)
                    .for_each(|bit| self.put(left + bit, row, INK));
            }
        }
    }

    /// The samples in a column: at least one.
    fn samples(&self, column: u32) -> Range<usize> {
        let [start, end] =
            [column, column + 1].map(|x| x as usize * self.length / COLUMNS as usize);
        start..end.max(start + 1)
    }

    fn waves(&mut self, audio: &Audio, peak: f32) {
        for (channel, label) in ["left", "right"].into_iter().enumerate() {
            let middle = TITLE + WAVE * channel as u32 + WAVE / 2;
            self.write(2, middle - 4, label);
            let y = |sample: f32| {
                (middle as f32 - (sample / peak).clamp(-1.0, 1.0) * 0.47 * WAVE as f32).round()
                    as u32
            };
            for column in 0..COLUMNS {
                let Range { start, end } = self.samples(column);
                // With one sample of the next column, so that the line has no gaps.
                let rows = audio.channel(channel).iter().take(end + 1).skip(start).map(|x| y(*x));
                for row in rows.clone().min().unwrap_or(1)..=rows.max().unwrap_or(0) {
                    self.put(MARGIN + column, row, TRACE);
                }
            }
        }
    }

    fn spectrogram(&mut self, audio: &Audio) {
        let (spectrum, top) = (Spectrum::new(WINDOW, 2 * WINDOW), TITLE + 2 * WAVE);
        let octaves = (HERTZ.end / HERTZ.start).log2();
        let bin = |row: u32| {
            let hertz = HERTZ.end * (-octaves * row as f32 / SPECTROGRAM as f32).exp2();
            (hertz / spectrum.spacing()).round() as usize
        };
        let heat = heat();
        for column in 0..COLUMNS {
            let Range { start, end } = self.samples(column);
            if start >= audio.len() {
                break;
            }
            let mut power = vec![0.0_f32; WINDOW + 1];
            // Every sample of a wide column counts, so that no click falls between two.
            for middle in (start..end).step_by(WINDOW / 2) {
                for channel in [audio.channel(0), audio.channel(1)] {
                    let at =
                        |n: usize| channel.get(n.wrapping_sub(WINDOW / 2)).copied().unwrap_or(0.0);
                    let more = spectrum.power((middle..middle + WINDOW).map(at));
                    power.iter_mut().zip(more).for_each(|(most, bin)| *most = most.max(bin));
                }
            }
            for row in 0..SPECTROGRAM {
                let most = power[bin(row + 1)..=bin(row)].iter().fold(0.0_f32, |a, b| a.max(*b));
                let share = (10.0 * most.log10() + 110.0) / 90.0;
                self.put(MARGIN + column, top + row, heat[usize::from((share * 255.0) as u8)]);
            }
        }
        for (hertz, label) in [(100.0, "100"), (1000.0, "1k"), (10_000.0, "10k")] {
            let y = top + ((HERTZ.end / hertz).log2() / octaves * SPECTROGRAM as f32) as u32;
            self.write(2, y - 4, label);
            (MARGIN - 6..MARGIN).for_each(|x| self.put(x, y, INK));
        }
    }

    /// Seconds of program time.
    fn axis(&mut self, start: Time) {
        for column in (0..COLUMNS).step_by(COLUMNS as usize / 8) {
            let time = Time::from_samples(start.samples() + self.samples(column).start as u64);
            (0..12).for_each(|y| self.put(MARGIN + column, PANEL - AXIS + y, INK));
            self.write(MARGIN + column + 4, PANEL - AXIS + 4, &format!("{:.3}", time.seconds()));
        }
    }
}

/// Colours that grow evenly lighter, from black through purple and orange to white.
fn heat() -> [Rgba<u8>; 256] {
    std::array::from_fn(|step| {
        let share = step as f32 / 255.0;
        let chroma = 0.17 * (share * std::f32::consts::PI).sin();
        let [r, g, b] = Color::oklch(share, chroma, 4.2 + 3.8 * share).bytes();
        Rgba([r, g, b, 255])
    })
}
