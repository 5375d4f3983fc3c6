//! Colours: written in sRGB, lit in linear light, blended in Oklab.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3, Vec3A, vec3};
use serde::{Deserialize, Serialize};

/// A colour in sRGB, each channel from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
}

// Oklab is linear light, to cone responses, through a cube root, to lightness and two hue axes.
// The figures are from Björn Ottosson's definition.
const CONES: Mat3 = Mat3::from_cols(
    vec3(0.412_221_47, 0.211_903_5, 0.088_302_46),
    vec3(0.536_332_55, 0.680_699_5, 0.281_718_85),
    vec3(0.051_445_995, 0.107_396_96, 0.629_978_7),
);
const OKLAB: Mat3 = Mat3::from_cols(
    vec3(0.210_454_26, 1.977_998_5, 0.025_904_037),
    vec3(0.793_617_8, -2.428_592_2, 0.782_771_77),
    vec3(-0.004_072_047, 0.450_593_7, -0.808_675_77),
);

impl Color {
    /// `#000000`.
    pub const BLACK: Color = Color::hex(0x000000);
    /// `#ffffff`.
    pub const WHITE: Color = Color::hex(0xffffff);

    /// A colour from its channels, each from 0 to 1.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Color {
        Color { r, g, b }
    }

    /// A colour written as `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Color {
        let [_, r, g, b] = rgb.to_be_bytes();
        Color::rgb(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
    }

    /// A colour from perceived lightness (0 to 1), chroma (0 to about 0.3) and hue (radians).
    /// Channels that sRGB cannot show are clipped.
    pub fn oklch(lightness: f32, chroma: f32, hue: f32) -> Color {
        Color::from_oklab(vec3(lightness, chroma * hue.cos(), chroma * hue.sin()))
    }

    /// The colour a share `t` of the way to `other`, in Oklab. `t` is held between 0 and 1.
    pub fn mix(self, other: Color, t: f32) -> Color {
        match t {
            ..=0.0 => self,
            1.0.. => other,
            _ => Color::from_oklab(self.oklab().lerp(other.oklab(), t)),
        }
    }

    /// The three channels in linear light.
    pub fn linear(self) -> Vec3 {
        self.channels()
            .map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
    }

    /// The three channels as bytes.
    #[inline]
    pub fn bytes(self) -> [u8; 3] {
        // Adding 2²³ leaves the nearest whole number in the low bits, far faster than a cast does.
        let scaled = Vec3A::from(self.channels()).clamp(Vec3A::ZERO, Vec3A::ONE) * 255.0 + 0.001;
        (scaled + 8_388_608.0).to_array().map(|sum| sum.to_bits() as u8)
    }

    #[inline]
    pub(crate) fn channels(self) -> Vec3 {
        vec3(self.r, self.g, self.b)
    }

    fn oklab(self) -> Vec3 {
        OKLAB * (CONES * self.linear()).map(f32::cbrt)
    }

    fn from_oklab(lab: Vec3) -> Color {
        let linear = CONES.inverse() * (OKLAB.inverse() * lab).map(|root| root.powi(3));
        let [r, g, b] = linear.to_array().map(|c| match c.clamp(0.0, 1.0) {
            dark @ ..=0.003_130_8 => dark * 12.92,
            light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        });
        Color { r, g, b }
    }
}

/// `#rrggbb`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [r, g, b] = self.bytes();
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_way_from_black_to_white_is_the_grey_of_an_eighth_of_the_light() {
        let grey = Color::BLACK.mix(Color::WHITE, 0.5);
        assert!(grey.linear().abs_diff_eq(Vec3::splat(0.125), 1e-4), "{grey}");
    }

    #[test]
    fn red_has_its_published_oklch() {
        assert_eq!(Color::oklch(0.62796, 0.25768, 29.234_f32.to_radians()).to_string(), "#ff0000");
    }
}
