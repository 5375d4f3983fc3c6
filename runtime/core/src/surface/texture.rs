//! A decoded image.

use sonorama_dsl::Asset;

use crate::{Load, Read, Unusable};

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
#[derive(Debug)]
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
    /// Makes the mipmaps of an image.
    pub fn new(whole: Level, srgb: bool) -> Texture {
        Texture { levels: vec![whole], srgb, alpha: Alpha::Soft }
    }
}

impl Load for Texture {
    fn load(_: &Asset, _: Read) -> Result<Texture, Unusable> {
        todo!()
    }

    fn bytes(&self) -> usize {
        self.levels.iter().map(|level| 4 * level.pixels.len()).sum()
    }
}
