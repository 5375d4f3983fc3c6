//! Whether two pictures show the same thing.
//!
//! A score for the whole picture, such as SSIM, is moved less by a small missing shape than by
//! another driver's edges. So each pixel is held against those around it in the other picture.

use std::path::Path;

use image::{Rgba, RgbaImage};
use sonorama_dsl::{Vec3, vec3};

use super::Subject;
use crate::{Error, Image};

/// How far a pixel may lie outside the colours around it, in luma and two chromas, out of 255.
const TOLERANCE: Vec3 = vec3(12.0, 10.0, 10.0);
/// How many such pixels, within 3 of one of them, make a difference. Fewer are a driver's specks.
const CLUSTER: usize = 3;
/// How far the mean colour of the whole may move, likewise.
const DRIFT: f32 = 3.0;

impl Image {
    /// Holds it against `snapshots/<name>.png`, beside the file of the test that calls this.
    ///
    /// With `INSTA_UPDATE=always` in the environment it becomes that reference instead.
    ///
    /// # Panics
    /// If there is no reference, or it has a [`difference`](Self::difference). The new picture and
    /// one of the difference are then written beside the reference.
    #[track_caller]
    pub fn assert_snapshot(&self, name: &str) {
        super::assert_snapshot(self, name);
    }

    /// How it differs from `reference` in a way that a person would see, or `None`.
    ///
    /// Edges may move by a pixel, shades may differ by about 5%, and lone pixels by any amount. A
    /// shape of two pixels by two, a hairline or a tint over the whole is a difference.
    pub fn difference(&self, reference: &Image) -> Option<String> {
        if self.pixels.dimensions() != reference.pixels.dimensions() {
            return Some(format!("it is {self:?}, and the reference is {reference:?}"));
        }
        let (new, old) = (Colours::of(self), Colours::of(reference));
        let differing = new.differing(&old);
        if let Some((x, y)) = differing.first() {
            return Some(format!("{} pixels differ, from ({x}, {y}) on", differing.len()));
        }
        let drift = (new.mean() - old.mean()).abs().max_element();
        (drift > DRIFT).then(|| format!("its colour as a whole has moved by {drift:.1} of 255"))
    }
}

impl Subject for Image {
    const EXTENSION: &str = "png";

    fn load(path: &Path) -> Result<Image, Error> {
        Image::load(path)
    }

    fn store(&self, path: &Path) -> Result<(), Error> {
        self.save(path)
    }

    fn difference(&self, reference: &Image) -> Option<String> {
        Image::difference(self, reference)
    }

    /// The reference, the new picture, and the new one paled with what differs in red.
    fn illustrate(&self, reference: &Image) -> Image {
        let (new, old) = (Colours::of(self), Colours::of(reference));
        let mut marked = RgbaImage::from_fn(self.width(), self.height(), |x, y| {
            let pale = (170.0 + new.at((x, y)).x / 3.0) as u8;
            Rgba([pale, pale, pale, 255])
        });
        if self.pixels.dimensions() == reference.pixels.dimensions() {
            for (x, y) in new.differing(&old) {
                marked.put_pixel(x, y, Rgba([255, 0, 0, 255]));
            }
        }
        let step = self.width().max(reference.width()) + 4;
        let height = self.height().max(reference.height());
        let mut pixels = RgbaImage::from_pixel(3 * step - 4, height, Rgba([0, 0, 0, 255]));
        for (place, part) in (0..).zip([&reference.pixels, &self.pixels, &marked]) {
            image::imageops::replace(&mut pixels, part, (place * step).into(), 0);
        }
        Image { pixels }
    }
}

type Place = (u32, u32);

/// A picture as BT.601 luma and chromas, which follow what the eye notices.
struct Colours {
    width: u32,
    height: u32,
    pixels: Vec<Vec3>,
}

impl Colours {
    fn of(image: &Image) -> Colours {
        let convert = |pixel: &[u8; 4]| {
            let [r, g, b, _] = pixel.map(f32::from);
            let luma = 0.299 * r + 0.587 * g + 0.114 * b;
            vec3(luma, 0.564 * (b - luma), 0.713 * (r - luma))
        };
        let pixels = image.pixels().iter().map(convert).collect();
        Colours { width: image.width(), height: image.height(), pixels }
    }

    fn at(&self, (x, y): Place) -> Vec3 {
        self.pixels[(y * self.width + x) as usize]
    }

    fn mean(&self) -> Vec3 {
        let sum = self.pixels.iter().map(|colour| colour.as_dvec3()).reduce(|a, b| a + b);
        (sum.unwrap_or_default() / self.pixels.len().max(1) as f64).as_vec3()
    }

    fn around(&self, (x, y): Place, reach: u32) -> impl Iterator<Item = Place> + use<> {
        let span = |at: u32, size: u32| at.saturating_sub(reach)..size.min(at + reach + 1);
        let across = span(x, self.width);
        span(y, self.height).flat_map(move |y| across.clone().map(move |x| (x, y)))
    }

    /// Whether `colour` could be a blend of the pixels at and next to `place`.
    fn explains(&self, colour: Vec3, place: Place) -> bool {
        let (least, most) = (self.around(place, 1).map(|near| self.at(near)))
            .fold((Vec3::MAX, Vec3::MIN), |(least, most), near| (least.min(near), most.max(near)));
        (colour.cmpge(least - TOLERANCE) & colour.cmple(most + TOLERANCE)).all()
    }

    /// The pixels that one picture has and the other cannot explain, where they cluster.
    fn differing(&self, other: &Colours) -> Vec<Place> {
        let places = || (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        let odd: Vec<bool> = places()
            .map(|place| {
                let (mine, theirs) = (self.at(place), other.at(place));
                mine != theirs && !(other.explains(mine, place) && self.explains(theirs, place))
            })
            .collect();
        let is_odd = |(x, y): &Place| odd[(y * self.width + x) as usize];
        let clustered = |place: &Place| self.around(*place, 3).filter(is_odd).count() >= CLUSTER;
        places().filter(is_odd).filter(clustered).collect()
    }
}
