//! The smaller sizes of an image, and the colours of its transparent pixels.

use glam::{UVec4, Vec4};

use super::Level;
use super::srgb::{PLAIN, SRGB};

/// The next size down. Each pixel is the mean of the area that it covers, weighted by alpha.
pub fn halve(level: &Level, srgb: bool) -> Level {
    let coding = if srgb { &*SRGB } else { &*PLAIN };
    let size = level.size.map(|side| (side / 2).max(1));
    let [width, height] = level.size.map(|side| side as usize);
    let across = Vec::from_iter((0..size[0] as usize).map(|x| shares(x, width)));
    let mut pixels = Vec::with_capacity(across.len() * size[1] as usize);
    // The two spare sums are for shares of nothing beyond the edge.
    let mut sums = vec![Vec4::ZERO; width + 2];
    for y in 0..size[1] as usize {
        sums.fill(Vec4::ZERO);
        let rows = level.pixels[2 * y * width..].chunks_exact(width);
        for (row, share) in rows.zip(shares(y, height)).filter(|(_, share)| *share > 0.0) {
            let share = share / 255.0;
            for (sum, &pixel) in sums.iter_mut().zip(row).filter(|(_, pixel)| pixel[3] > 0) {
                *sum += coding.color(pixel) * (share * f32::from(pixel[3]));
            }
        }
        pixels.extend(across.iter().zip(sums.windows(3).step_by(2)).map(|([a, b, c], sums)| {
            let sum = sums[0] * a + sums[1] * b + sums[2] * c;
            if sum.w > 0.0 { coding.pixel((sum / sum.w).with_w(sum.w)) } else { [0; 4] }
        }));
    }
    Level { size, pixels }
}

/// How much pixel `n` of a halved side takes from pixels `2n`, `2n + 1` and `2n + 2`.
fn shares(n: usize, side: usize) -> [f32; 3] {
    match side {
        1 => [1.0, 0.0, 0.0],
        _ if side.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [side / 2 - n, side / 2, n + 1].map(|part| part as f32 / side as f32),
    }
}

/// Gives each wholly transparent pixel the colour of its visible neighbours, or with none, that of
/// the next level at its place. A filter that reads two levels reaches beyond the neighbours.
pub fn bleed(mut levels: &mut [Level]) {
    while let [.., level, smaller] = levels {
        fill(level, smaller);
        let count = levels.len() - 1;
        levels = &mut levels[..count];
    }
}

fn fill(level: &mut Level, smaller: &Level) {
    let [width, height] = level.size.map(|side| side as usize);
    let [half_width, half_height] = smaller.size.map(|side| side as usize);
    let around = |n: usize, side: usize| n.saturating_sub(1)..side.min(n + 2);
    // Whether anything is visible in each column of three rows, with a margin at each end.
    let mut seen = vec![0; width + 2];
    for y in 0..height {
        seen.fill(0);
        for row in around(y, height) {
            let row = &level.pixels[row * width..][..width];
            seen[1..].iter_mut().zip(row).for_each(|(seen, pixel)| *seen |= pixel[3]);
        }
        let coarse = &smaller.pixels[(y / 2).min(half_height - 1) * half_width..];
        for (x, seen) in seen.windows(3).enumerate() {
            if level.pixels[y * width + x][3] > 0 {
                continue;
            }
            let [r, g, b, _] = if seen[0] | seen[1] | seen[2] == 0 {
                coarse[(x / 2).min(half_width - 1)]
            } else {
                let rows = around(y, height).map(|row| &level.pixels[row * width..]);
                mean(rows.flat_map(|row| &row[around(x, width)]))
            };
            level.pixels[y * width + x] = [r, g, b, 0];
        }
    }
}

/// Weighted by alpha, of which there must be some.
fn mean<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let weighted = |pixel: &[u8; 4]| UVec4::from(pixel.map(u32::from)).with_w(1) * pixel[3] as u32;
    let sum = pixels.map(weighted).sum::<UVec4>().as_vec4();
    (sum / sum.w + 0.5).to_array().map(|channel| channel as u8)
}
