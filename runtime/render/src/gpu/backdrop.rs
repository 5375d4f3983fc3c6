//! What lies behind the shapes, and what they melt into in fog.

use glam::Vec3;
use sonorama_dsl::tree::Settings;
use sonorama_dsl::{Color, Sky};

use super::eye::sky_opening;

/// A background as one colour to clear to, and a gradient over the part that is above the horizon.
pub(super) struct Backdrop {
    /// The colour at the horizon and below, in whole bytes so that no driver rounds it its own way.
    pub clear: Color,
    /// How many rows of pixels, from the top, the gradient takes in.
    pub rows: u32,
    /// The terms of a cubic that goes from `clear` at 0 to the zenith's colour at 1.
    pub ramp: [Vec3; 4],
    /// The depth of its dither, in steps of a byte. Under 1, it leaves whole bytes as they are.
    pub grain: f32,
}

impl Backdrop {
    /// For a picture that is `height` pixels high.
    pub fn new(settings: &Settings, height: u32) -> Backdrop {
        let Sky { zenith, horizon } = settings.background;
        let [r, g, b] = horizon.bytes().map(|byte| f32::from(byte) / 255.0);
        let clear = Color::rgb(r, g, b);
        if zenith == horizon {
            let ramp = [clear.linear(), Vec3::ZERO, Vec3::ZERO, Vec3::ZERO];
            return Backdrop { clear, rows: 0, ramp, grain: 0.0 };
        }
        let rows = (above_horizon(settings) * height as f32).ceil() as u32;
        Backdrop { clear, rows, ramp: ramp(clear, zenith), grain: 0.9 }
    }
}

/// The share of the picture, from its top, that holds all that is above the horizon. The camera
/// never rolls, so the horizon runs straight across.
fn above_horizon(settings: &Settings) -> f32 {
    let up = settings.camera.pose().turn.inverse() * Vec3::Y;
    // Pitched past the vertical, the picture is upside down.
    if up.y <= 0.0 {
        return 1.0;
    }
    (0.5 - up.z / up.y / sky_opening(&settings.camera)).clamp(0.0, 1.0)
}

/// A straight line in Oklab is a cubic in linear light, so four colours on it give its terms.
fn ramp(from: Color, to: Color) -> [Vec3; 4] {
    let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|third| from.mix(to, third / 3.0).linear());
    let (first, second, third) = (b - a, c - 2.0 * b + a, d - 3.0 * (c - b) - a);
    [a, 3.0 * first - 1.5 * second + third, 4.5 * (second - third), 4.5 * third]
}
