//! A paragraph as a texture.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2};

use super::{Ink, Paragraph};
use crate::{Level, Texture};

/// Pixels to the em, where there is room.
const EM: f32 = 64.0;
/// The most pixels along a side.
const LONGEST: f32 = 2048.0;
/// Ems on each side, for the ink that leaves the box and for the blur of the mipmaps.
const MARGIN: f32 = 0.25;
/// The places within a pixel, across and down, at which a glyph is drawn.
const PHASES: i32 = 4;

/// A paragraph drawn in white, for a label.
pub struct Card {
    /// With a clear margin round the paragraph's box.
    pub texture: Arc<Texture>,
    /// The whole texture's size in ems. Its centre is that of the paragraph's box.
    pub size: Vec2,
}

impl Card {
    pub(super) fn new(paragraph: &Paragraph) -> Card {
        let least = paragraph.size + 2.0 * MARGIN;
        let em = EM.min(LONGEST / least.max_element());
        let size = (least * em).ceil().clamp(Vec2::ONE, Vec2::splat(LONGEST));
        let top_left = (size - paragraph.size * em) / 2.0;
        let sides = size.as_ivec2();
        let mut pixels = vec![[0; 4]; sides.element_product() as usize];
        let mut inks = HashMap::default();
        for glyph in &paragraph.glyphs {
            let steps = ((top_left + glyph.at * em) * PHASES as f32).round().as_ivec2();
            let phase = steps.rem_euclid(IVec2::splat(PHASES));
            let ink = inks.entry((glyph.is_borrowed, glyph.id, phase)).or_insert_with(|| {
                let shift = phase.as_vec2() / PHASES as f32;
                paragraph.font(glyph).ink(glyph.id, Vec2::splat(em), shift)
            });
            if let Some(ink) = ink {
                stamp(ink, steps.div_euclid(IVec2::splat(PHASES)), &mut pixels, sides);
            }
        }
        let pixels = pixels.into_iter().map(divided).collect();
        let whole = Level { size: size.as_uvec2().into(), pixels };
        Card { texture: Arc::new(Texture::new(whole, true)), size: size / em }
    }
}

/// Adds a glyph to a picture. A sum leaves no seam where two letters join.
fn stamp(ink: &Ink, origin: IVec2, pixels: &mut [[u8; 4]], sides: IVec2) {
    let corner = origin.saturating_add(ink.corner);
    for (row, y) in ink.pixels.chunks(ink.size.x as usize).zip(i64::from(corner.y)..) {
        for (added, x) in row.iter().zip(i64::from(corner.x)..) {
            if (0..sides.x.into()).contains(&x) && (0..sides.y.into()).contains(&y) {
                let pixel = &mut pixels[(y * i64::from(sides.x) + x) as usize];
                *pixel = std::array::from_fn(|n| pixel[n].saturating_add(added[n]));
            }
        }
    }
}

/// Takes the alpha back out of a pixel. A clear one is white, so that no dark rim is filtered in.
fn divided([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let whole = |part: u8| (255 * u16::from(part)).checked_div(alpha.into()).unwrap_or(255);
    let [red, green, blue] = [red, green, blue].map(|part| whole(part).min(255) as u8);
    [red, green, blue, alpha]
}
