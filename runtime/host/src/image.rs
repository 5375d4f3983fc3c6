//! A picture in memory.

use std::fmt;
use std::path::Path;

use crate::Error;
use crate::draft::Draft;

/// A picture, as sRGB bytes with alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) pixels: image::RgbaImage,
}

impl Image {
    /// A picture from the red, green, blue and alpha of each pixel, in rows from the top.
    ///
    /// # Panics
    /// If there are not four bytes for each pixel.
    pub fn new(width: u32, height: u32, bytes: Vec<u8>) -> Image {
        assert_eq!(bytes.len(), width as usize * height as usize * 4, "a pixel is four bytes");
        Image { pixels: image::RgbaImage::from_raw(width, height, bytes).expect("it has its size") }
    }

    /// Reads a PNG file.
    pub fn load(path: impl AsRef<Path>) -> Result<Image, Error> {
        let path = path.as_ref();
        let read = image::open(path).map_err(|cause| Error::file("read", path, cause))?;
        Ok(Image { pixels: read.into_rgba8() })
    }

    /// Writes a PNG file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Draft::write(path.as_ref(), |file| {
            Ok(self.pixels.write_to(file, image::ImageFormat::Png)?)
        })
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.pixels.width()
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.pixels.height()
    }

    /// The red, green, blue and alpha of a pixel, counted from the top left.
    ///
    /// # Panics
    /// If that is outside the picture.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels.get_pixel(x, y).0
    }

    /// Every pixel, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixels.as_raw().as_chunks().0
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}x{})", self.width(), self.height())
    }
}
