use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ExtendedColorType, GrayImage, ImageBuffer, ImageEncoder, ImageFormat};

use super::*;
use crate::{Load, Unusable};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

fn texture(width: u32, pixels: &[[u8; 4]], srgb: bool) -> Texture {
    let size = [width, pixels.len() as u32 / width];
    Texture::new(Level { size, pixels: pixels.to_vec() }, srgb)
}

fn load(bytes: &[u8]) -> Result<Texture, Unusable> {
    Texture::load(&"misnamed.gif".into(), &|_| Ok(bytes.to_vec()))
}

pub fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// 16 by 8, black on the left and white on the right, and marked to be turned clockwise.
pub fn turned_jpeg() -> Vec<u8> {
    let image = GrayImage::from_fn(16, 8, |x, _| [if x < 8 { 0 } else { 255 }].into());
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&image, 16, 8, ExtendedColorType::L8).unwrap();
    bytes
}

#[test]
fn each_level_is_half_the_last_down_to_one_pixel() {
    let levels = texture(11, &[RED; 33], true).levels;
    let sizes = Vec::from_iter(levels.iter().map(|it| (it.size, it.pixels.len())));
    assert_eq!(sizes, [([11, 3], 33), ([5, 1], 5), ([2, 1], 2), ([1, 1], 1)]);
    assert_eq!(texture(3, &[], true).levels[0].pixels, [CLEAR]);
}

#[test]
fn a_flat_colour_is_the_same_at_every_level() {
    for (byte, srgb) in (0..=255).flat_map(|byte| [(byte, true), (byte, false)]) {
        let pixel = [byte, 255 - byte, 7, byte.max(1)];
        let levels = texture(7, &[pixel; 42], srgb).levels;
        assert!(levels.iter().flat_map(|it| &it.pixels).all(|it| *it == pixel), "{pixel:?}");
    }
}

#[test]
fn colours_are_averaged_as_light_and_numbers_as_they_are() {
    let pixels = [grey(0), grey(254)];
    assert_eq!(texture(2, &pixels, true).levels[1].pixels, [grey(187)]);
    assert_eq!(texture(1, &pixels, false).levels[1].pixels, [grey(127)]);
}

#[test]
fn an_odd_side_shares_its_middle_pixel_and_drops_none() {
    for width in [1, 5] {
        let halved = texture(width, &[0, 0, 100, 0, 200].map(grey), false);
        assert_eq!(halved.levels[1].pixels, [grey(20), grey(100)]);
    }
}

#[test]
fn a_pixel_counts_by_its_alpha() {
    let pixels = [[200, 0, 0, 150], [0, 200, 0, 50], [0, 0, 200, 0], CLEAR];
    assert_eq!(texture(2, &pixels, false).levels[1].pixels, [[150, 50, 0, 50]]);
}

#[test]
fn transparent_pixels_take_the_nearest_visible_colour() {
    let row = [RED, CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, BLUE];
    let (red, blue) = ([255, 0, 0, 0], [0, 0, 255, 0]);
    for width in [1, 8] {
        let levels = texture(width, &row, true).levels;
        assert_eq!(levels[0].pixels, [RED, red, red, red, blue, blue, blue, BLUE]);
        assert_eq!(levels[1].pixels[1..3], [red, blue]);
    }
}

#[test]
fn alpha_is_told_apart_as_none_holes_or_soft() {
    let alpha = |alpha| texture(2, &[RED, [0, 0, 0, alpha]], true).alpha;
    assert_eq!([255, 0, 1, 254].map(alpha), [Alpha::None, Alpha::Holes, Alpha::Soft, Alpha::Soft]);
}

#[test]
fn grey_deep_and_palette_images_are_read_by_their_content() {
    let pixels = |bytes: &[u8]| load(bytes).unwrap().levels.remove(0).pixels;
    assert_eq!(pixels(&png(GrayImage::from_pixel(1, 1, [9].into()))), [grey(9)]);
    let deep = ImageBuffer::from_pixel(1, 1, image::Rgba([0xffff_u16, 0x8080, 0, 0x4040]));
    assert_eq!(pixels(&png(deep)), [[255, 128, 0, 64]]);
    // Two pixels of one bit each: red, and a blue whose alpha is 128.
    let palette = b"\x89PNG\x0d\x0a\x1a\x0a\
        \0\0\0\x0dIHDR\0\0\0\x02\0\0\0\x01\x01\x03\0\0\0\xce\xec\xed\xc9\
        \0\0\0\x06PLTE\xff\0\0\0\0\xffl\xa1\xfd\x8e\
        \0\0\0\x02tRNS\xff\x80\x08\x0f\xb3j\
        \0\0\0\x0aIDATx\x9ccp\0\0\0B\0A\x29\x37\xf4\xef\
        \0\0\0\0IEND\xaeB\x60\x82";
    assert_eq!(pixels(palette), [RED, [0, 0, 255, 128]]);
}

#[test]
fn a_photograph_is_turned_as_its_exif_data_says() {
    let whole = load(&turned_jpeg()).unwrap().levels.remove(0);
    assert_eq!((whole.size, whole.pixels[7], whole.pixels[120]), ([8, 16], grey(0), grey(255)));
}

#[test]
fn an_image_past_a_limit_is_refused_by_its_header() {
    assert!(load(&png(GrayImage::new(16_384, 1))).is_ok());
    assert_eq!(load(&png(GrayImage::new(16_385, 1))).unwrap_err().cause, "is too large an image");
    let mut jpeg = turned_jpeg();
    let frame = jpeg.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[0x20, 0x01, 0x20, 0x00]);
    assert_eq!(load(&jpeg).unwrap_err().cause, "is too large an image");
}

#[test]
fn a_file_that_is_no_image_or_is_cut_short_says_so() {
    for other in [&b""[..], b"GIF89a", b"words"] {
        assert_eq!(load(other).unwrap_err().cause, "is not a PNG or JPEG image");
    }
    let whole = png(GrayImage::new(9, 9));
    assert!(load(&whole[..45]).unwrap_err().cause.starts_with("cannot be decoded"));
}
