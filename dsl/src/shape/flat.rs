//! Shapes on the window: a HUD, or the whole of a 2D program.
//!
//! They share the transform of all shapes by lying in the plane Y = 0, seen from above: the window's
//! x is X and its y is Z. So a yaw turns them in the window, and groups carry them unchanged.

use glam::{Affine2, Affine3A, Vec2, Vec3Swizzles, vec2};
use serde::{Deserialize, Serialize};

use super::Content;
use super::bulk::Knots;
use super::form::Form;
use crate::{Asset, Camera, Column, Shape};

/// A corner, the middle of an edge, or the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Centre,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// How far across and down it is, as shares of a width and a height.
    pub fn share(self) -> Vec2 {
        vec2(f32::from(self as u8 % 3), f32::from(self as u8 / 3)) / 2.0
    }
}

/// The values that only a flat shape has, but for a pivot. [`Shape`]'s methods describe each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Sheet {
    pub anchor: Option<Anchor>,
    pub pivot: Option<Anchor>,
    pub round: f32,
    pub outline: Option<f32>,
    /// It is part of a widget, and lightens while the pointer is on its group.
    pub lively: bool,
}

impl Sheet {
    /// The point of the shape's box that lies on its origin.
    pub fn pivot(&self) -> Anchor {
        self.pivot.or(self.anchor).unwrap_or(Anchor::Centre)
    }
}

/// The window as flat shapes and sounds are placed on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Page {
    /// The window's size, in whatever pixels the results are to be in.
    pub size: Vec2,
    /// Those pixels to one of the scene's.
    pub scale: f32,
    /// Where the scene's (0, 0) is.
    pub origin: Vec2,
}

impl Page {
    /// A window of `size`, with `scale` of those pixels to a logical one, and the scene's canvas.
    pub fn new(size: Vec2, scale: f32, canvas: Option<Vec2>) -> Page {
        let Some(canvas) = canvas else { return Page { size, scale, origin: Vec2::ZERO } };
        let scale = (size / canvas).min_element();
        Page { size, scale, origin: (size - canvas * scale) / 2.0 }
    }

    /// From a node's own pixels to the window's, given its transform in the scene and the nearest
    /// anchor around it.
    pub fn place(&self, world: &Affine3A, anchor: Option<Anchor>) -> Affine2 {
        let origin = anchor.map_or(self.origin, |anchor| anchor.share() * self.size);
        let [x, y, at] = [world.x_axis, world.z_axis, world.translation].map(|it| it.xz());
        Affine2::from_cols(x * self.scale, y * self.scale, origin + at * self.scale)
    }

    /// From a pixel of the window to the scene's own.
    pub fn within(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) / self.scale
    }
}

/// A rectangle on the window, in pixels, centred on its origin.
#[inline]
pub fn rect(width: f32, height: f32) -> Shape {
    Shape::new(Form::Rect { size: vec2(width, height) })
}

/// A disc on the window, in pixels, centred on its origin.
#[inline]
pub fn circle(radius: f32) -> Shape {
    Shape::new(Form::Circle { radius })
}

/// A PNG or a JPEG on the window, at this size in pixels, centred on its origin.
pub fn image(file: impl Into<Asset>, width: f32, height: f32) -> Shape {
    Shape::new(Form::Image { size: vec2(width, height) }).texture(file)
}

/// The world as another camera sees it, on the window, at this size in pixels. It costs as much
/// again as a picture of that size. `scale([-1.0, 1.0])` makes it a mirror.
pub fn inset(camera: impl Into<Camera>, width: f32, height: f32) -> Shape {
    Shape::holding(Form::Inset { size: vec2(width, height) }, Content::Camera(camera.into()))
}

/// The inside of an outline on the window, whose corners are in pixels from its origin.
pub fn polygon(corners: impl Into<Column<Vec2>>) -> Shape {
    knotted(Form::Polygon, corners.into())
}

/// A line on the window through some points, `width` pixels wide, with round ends and joins. It is
/// the flat [`path`](crate::path), and takes the same attributes.
pub fn stroke(points: impl Into<Column<Vec2>>, width: f32) -> Shape {
    knotted(Form::Stroke { width }, points.into())
}

fn knotted(form: Form, pixels: Column<Vec2>) -> Shape {
    Shape::holding(form, Content::Knots(Box::new(Knots { pixels, ..Knots::default() })))
}

impl Shape {
    /// Measures a flat shape's place from this point of the window, and puts the same point of the
    /// shape there. The default is its group's anchor, or the top left, with the shape centred.
    /// A polygon or a stroke has no box, and has its origin there.
    ///
    /// ```
    /// # use sonorama_dsl::*;
    /// let score = text("1200", 24.0).anchor(Anchor::TopRight).at([-16.0, 16.0]);
    /// ```
    pub fn anchor(self, anchor: Anchor) -> Shape {
        let is_flat = self.form.is_flat();
        self.set_if("`anchor`", "on a flat shape, such as a `text` or a `rect`", |extras| {
            is_flat.then(|| extras.sheet.anchor = Some(anchor))
        })
    }

    /// Puts this point of its box on its origin. The default is its own anchor, or its centre.
    pub fn pivot(self, pivot: Anchor) -> Shape {
        let is_boxed = self.form.is_card()
            || self.form.is_flat() && !matches!(self.form, Form::Polygon | Form::Stroke { .. });
        self.set_if("`pivot`", "on a text, label, sprite, rect, circle, image or inset", |extras| {
            is_boxed.then(|| extras.sheet.pivot = Some(pivot))
        })
    }

    /// Rounds the corners of a rect, an image or an inset, by this radius in pixels.
    pub fn round(self, radius: f32) -> Shape {
        let fits = matches!(self.form, Form::Rect { .. } | Form::Image { .. } | Form::Inset { .. });
        self.set_if("`round`", "on a rect, an image or an inset", |extras| {
            fits.then(|| extras.sheet.round = radius)
        })
    }

    /// Draws only the rim of a rect or a circle, this many pixels in from its edge.
    pub fn outline(self, width: f32) -> Shape {
        let fits = matches!(self.form, Form::Rect { .. } | Form::Circle { .. });
        self.set_if("`outline`", "on a rect or a circle", |extras| {
            fits.then(|| extras.sheet.outline = Some(width))
        })
    }

    /// Makes it lighten while the pointer is on its group.
    pub(crate) fn lively(self) -> Shape {
        self.set(|extras| extras.sheet.lively = true)
    }
}
