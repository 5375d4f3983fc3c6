//! Tables between sRGB bytes and linear light.

use std::array::from_fn;
use std::sync::LazyLock;

use glam::Vec4;
use sonorama_dsl::Color;

/// So fine that the darkest two bytes are five steps apart.
const STEPS: usize = 1 << 14;

/// How bytes stand for numbers from 0 to 1.
pub struct Coding {
    numbers: [f32; 256],
    bytes: [u8; STEPS],
}

/// Colours.
pub static SRGB: LazyLock<Coding> =
    LazyLock::new(|| Coding::new(|x| Color::rgb(x, x, x).linear().x));

/// Plain numbers.
pub static PLAIN: LazyLock<Coding> = LazyLock::new(|| Coding::new(|x| x));

impl Coding {
    fn new(decode: fn(f32) -> f32) -> Coding {
        let borders: [f32; 255] = from_fn(|byte| decode((byte as f32 + 0.5) / 255.0));
        let byte = |step| borders.partition_point(|&it| it <= step as f32 / (STEPS - 1) as f32);
        Coding {
            numbers: from_fn(|byte| decode(byte as f32 / 255.0)),
            bytes: from_fn(|step| byte(step) as u8),
        }
    }

    /// A pixel's colour, and 1.
    #[inline]
    pub fn color(&self, [r, g, b, _]: [u8; 4]) -> Vec4 {
        let number = |byte| self.numbers[usize::from(byte)];
        Vec4::new(number(r), number(g), number(b), 1.0)
    }

    /// The pixel nearest to a colour and its alpha.
    #[inline]
    pub fn pixel(&self, color: Vec4) -> [u8; 4] {
        let last = (STEPS - 1) as f32;
        let steps = (color * Vec4::new(last, last, last, 255.0) + 0.5).as_ivec4();
        let byte = |step: i32| self.bytes[step.clamp(0, STEPS as i32 - 1) as usize];
        [byte(steps.x), byte(steps.y), byte(steps.z), steps.w.clamp(0, 255) as u8]
    }
}
