//! A decoded image.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use sonorama_dsl::Asset;

use super::mipmaps;
use crate::{Load, Read, Unusable};

/// The most pixels along a side of an image file, and the most in all.
const SIDE: u32 = 16_384;
const AREA: usize = 8192 * 8192;

/// An image with its mipmaps.
#[derive(Debug)]
pub struct Texture {
    /// From the whole image down to one pixel, each half the last, rounded down.
    pub levels: Vec<Level>,
    /// Whether its colours are sRGB, and not plain numbers.
    pub srgb: bool,
    /// What its alpha holds.
    pub alpha: Alpha,
}

/// One size of an image.
#[derive(Clone, Debug)]
pub struct Level {
    /// Pixels across and down.
    pub size: [u32; 2],
    /// Red, green, blue and alpha, in rows from the top. The alpha is not multiplied in.
    pub pixels: Vec<[u8; 4]>,
}

/// What an image's alpha holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// Only 255.
    None,
    /// Only 0 and 255.
    Holes,
    /// Values between.
    Soft,
}

impl Texture {
    /// Makes the mipmaps of an image. Each wholly transparent pixel takes the colour of the visible
    /// ones nearest to it, so that filtering leaves no fringe. An image with no pixels becomes one
    /// transparent pixel.
    pub fn new(mut whole: Level, srgb: bool) -> Texture {
        if whole.pixels.is_empty() {
            whole = Level { size: [1, 1], pixels: vec![[0; 4]] };
        }
        let alpha = whole.alpha();
        let smaller = |level: &Level| (level.size != [1, 1]).then(|| mipmaps::halve(level, srgb));
        let mut levels = Vec::from_iter(std::iter::successors(Some(whole), smaller));
        if alpha != Alpha::None {
            mipmaps::bleed(&mut levels);
        }
        Texture { levels, srgb, alpha }
    }
}

impl Level {
    /// Decodes a PNG or a JPEG, and turns it as its EXIF data says if it is to be `upright`.
    /// `allow` is told the number of pixels before any is decoded.
    pub(crate) fn decode(
        bytes: &[u8],
        upright: bool,
        allow: impl FnOnce(usize) -> Result<(), Unusable>,
    ) -> Result<Level, Unusable> {
        let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes) else {
            return Err(Unusable::new("is not a PNG or JPEG image", "Save it as one of those"));
        };
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut decoder = reader.into_decoder().map_err(refusal)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > SIDE || width as usize * height as usize > AREA {
            return Err(too_large());
        }
        allow(width as usize * height as usize)?;
        let orientation = decoder.orientation().ok().filter(|_| upright);
        let mut image = DynamicImage::from_decoder(decoder).map_err(refusal)?;
        orientation.into_iter().for_each(|it| image.apply_orientation(it));
        let image = image.into_rgba8();
        Ok(Level { size: image.dimensions().into(), pixels: image.as_chunks().0.to_vec() })
    }

    /// What its alpha holds.
    pub(crate) fn alpha(&self) -> Alpha {
        // Adding one takes 255 to 0 and 0 to 1, and every other value higher.
        match self.pixels.iter().fold(0, |most, pixel| pixel[3].wrapping_add(1).max(most)) {
            0 => Alpha::None,
            1 => Alpha::Holes,
            _ => Alpha::Soft,
        }
    }
}

fn too_large() -> Unusable {
    let remedy =
        "Scale it down to at most 16,384 pixels a side, and as many in all as 8,192 by 8,192";
    Unusable::new("is too large an image", remedy)
}

fn refusal(error: ImageError) -> Unusable {
    match error {
        ImageError::Limits(_) => too_large(),
        _ => {
            let cause = format!("cannot be decoded ({})", error.to_string().trim_end());
            Unusable::new(cause, "Save it again as a PNG or JPEG image")
        }
    }
}

impl Load for Texture {
    fn load(file: &Asset, read: Read) -> Result<Texture, Unusable> {
        let whole = Level::decode(&read(file)?, true, |_| Ok(()))?;
        Ok(Texture::new(whole, true))
    }

    fn bytes(&self) -> usize {
        self.levels.iter().map(|level| 4 * level.pixels.len()).sum()
    }
}
