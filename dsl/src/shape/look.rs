//! What a shape's surface is like.

use glam::{Vec2, Vec4, vec2};
use serde::{Deserialize, Serialize};

use super::form::Form;
use crate::{Asset, Color, Material, Shape};

/// The surface of a shape. [`Shape`]'s methods describe each value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Look {
    pub opacity: f32,
    pub metal: Option<f32>,
    pub rough: Option<f32>,
    pub glow: f32,
    /// `None` leaves it to the form.
    pub unlit: Option<bool>,
    pub fixed: bool,
    pub finish: Option<Finish>,
    pub texture: Option<Asset>,
    /// The left, top, width and height of the part of the texture that is shown.
    pub crop: Vec4,
    pub pixelated: bool,
    pub material: Option<Box<Material>>,
}

impl Default for Look {
    fn default() -> Look {
        Look {
            opacity: 1.0,
            metal: None,
            rough: None,
            glow: 0.0,
            unlit: None,
            fixed: false,
            finish: None,
            texture: None,
            crop: Look::WHOLE,
            pixelated: false,
            material: None,
        }
    }
}

impl Look {
    /// The crop that shows a texture once.
    pub const WHOLE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);
}

/// A pattern that needs no file. It is measured in metres, and moves with its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Finish {
    /// Blades and patches.
    Grass,
    /// Grit and wear.
    Asphalt,
    /// Courses of 7.5 cm, with pale mortar.
    Brick,
    /// Planks 15 cm wide, with a grain.
    Wood,
    /// Squares of 1 m, of which every other is darker.
    Checker,
}

impl Finish {
    fn paint(self) -> Color {
        Color::hex(match self {
            Finish::Grass => 0x62a044,
            Finish::Asphalt => 0x4b4e54,
            Finish::Brick => 0xb0543a,
            Finish::Wood => 0xb9834e,
            Finish::Checker => 0xe6e6e6,
        })
    }
}

/// An image in the world, in metres, centred on its origin. It faces the camera and takes no light,
/// unless it is [`fixed`](Shape::fixed) or [`lit`](Shape::lit). The file is a PNG or a JPEG.
pub fn sprite(file: impl Into<Asset>, width: f32, height: f32) -> Shape {
    Shape::new(Form::Sprite { size: vec2(width, height) }).texture(file)
}

impl Shape {
    /// How much of what is behind it is hidden: 0 to 1, by default 1.
    pub fn opacity(self, share: f32) -> Shape {
        self.set(|extras| extras.look.opacity = share)
    }

    /// How much of a metal it is: 0 to 1. The default is 0, or a model's own. A metal mirrors the
    /// sky and the lights in its paint.
    pub fn metal(self, share: f32) -> Shape {
        self.set(|extras| extras.look.metal = Some(share))
    }

    /// How blurred its highlights are: from 0, polished, to 1, matt. The default is 1, or 0.3 for a
    /// metal, or a model's own.
    pub fn rough(self, share: f32) -> Shape {
        self.set(|extras| extras.look.rough = Some(share))
    }

    /// Makes it give off this multiple of its paint, whatever light falls on it: 0 to 100, by default
    /// 0. That lights nothing else: add a [`point_light`](crate::point_light) for that.
    pub fn glow(self, multiple: f32) -> Shape {
        self.set(|extras| extras.look.glow = multiple)
    }

    /// Shows it in exactly its paint, with no light, shadow or tone mapping.
    pub fn unlit(self) -> Shape {
        self.set(|extras| extras.look.unlit = Some(true))
    }

    /// Makes a sprite, a label or points take light and shadow, as other shapes do.
    pub fn lit(self) -> Shape {
        self.set(|extras| extras.look.unlit = Some(false))
    }

    /// Makes a sprite or a label stay upright in its own X and Y, facing +Z, instead of turning to
    /// the camera. It is seen from both sides.
    pub fn fixed(self) -> Shape {
        let is_card = self.form.is_card();
        self.set_if("`fixed`", "on a sprite, a label or points", |extras| {
            is_card.then(|| extras.look.fixed = true)
        })
    }

    /// Gives it a pattern, and the colour of that if it has no paint.
    pub fn finish(self, finish: Finish) -> Shape {
        self.paint_by_default(finish.paint()).set(|extras| extras.look.finish = Some(finish))
    }

    /// Covers it with a PNG or a JPEG, whose transparency it takes. Each flat face shows the image
    /// once, and a round shape is wrapped in it.
    pub fn texture(self, file: impl Into<Asset>) -> Shape {
        self.paint_by_default(Color::WHITE).set(|extras| extras.look.texture = Some(file.into()))
    }

    /// Shows only part of its texture, by the part's top left and size as shares of the whole: a
    /// frame of a sprite sheet. A size over 1 repeats the texture that many times.
    pub fn crop(self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Shape {
        self.set(|extras| extras.look.crop = (corner.into(), size.into()).into())
    }

    /// Enlarges its texture as sharp squares, for pixel art.
    pub fn pixelated(self) -> Shape {
        self.set(|extras| extras.look.pixelated = true)
    }

    /// Lets a shader of your own decide its surface.
    pub fn material(self, material: Material) -> Shape {
        self.set(|extras| extras.look.material = Some(Box::new(material)))
    }
}
