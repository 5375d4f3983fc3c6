//! The kinds of shape, and the constructors of the solids.

use glam::{Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::{Color, Shape};

/// A kind of shape with its sizes, as its constructor describes them. What else it is made of is
/// the shape's [`Content`](crate::tree::Content).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Form {
    Cuboid {
        size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Cone {
        bottom: f32,
        top: f32,
        height: f32,
    },
    Roof {
        size: Vec3,
    },
    Ground {
        width: f32,
        depth: f32,
    },
    Line {
        from: Vec3,
        to: Vec3,
        width: f32,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Torus {
        radius: f32,
        tube: f32,
    },
    Path {
        width: f32,
    },
    Mesh,
    Model,
    Sprite {
        size: Vec2,
    },
    Label {
        height: f32,
    },
    Point {
        width: f32,
    },

    Rect {
        size: Vec2,
    },
    Circle {
        radius: f32,
    },
    Polygon,
    Stroke {
        width: f32,
    },
    Text {
        height: f32,
    },
    Image {
        size: Vec2,
    },
    Inset {
        size: Vec2,
    },

    /// `cone` is the whole angle of a spot light.
    Light {
        strength: f32,
        range: Option<f32>,
        cone: Option<f32>,
    },
}

/// A box, in metres along X, Y and Z, centred on its origin.
#[inline]
pub fn cuboid(width: f32, height: f32, depth: f32) -> Shape {
    Shape::new(Form::Cuboid { size: vec3(width, height, depth) })
}

/// A ball, centred on its origin.
#[inline]
pub fn sphere(radius: f32) -> Shape {
    Shape::new(Form::Sphere { radius })
}

/// An upright cylinder, centred on its origin.
#[inline]
pub fn cylinder(radius: f32, height: f32) -> Shape {
    Shape::new(Form::Cylinder { radius, height })
}

/// An upright cone with a radius at each end, its origin half way up. A `top` of 0 is a point.
#[inline]
pub fn cone(bottom: f32, top: f32, height: f32) -> Shape {
    Shape::new(Form::Cone { bottom, top, height })
}

/// A gabled roof that fills the [`cuboid`] of the same sizes, with its ridge along Z.
#[inline]
pub fn roof(width: f32, height: f32, depth: f32) -> Shape {
    Shape::new(Form::Roof { size: vec3(width, height, depth) })
}

/// A level rectangle, in metres along X and Z, centred on its origin.
#[inline]
pub fn ground(width: f32, depth: f32) -> Shape {
    Shape::new(Form::Ground { width, depth })
}

/// A round rod between two points, `width` metres thick.
#[inline]
pub fn line(from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32) -> Shape {
    Shape::new(Form::Line { from: from.into(), to: to.into(), width })
}

/// An upright cylinder with round ends, centred on its origin. `height` is from tip to tip, and
/// counts as at least twice the radius.
#[inline]
pub fn capsule(radius: f32, height: f32) -> Shape {
    Shape::new(Form::Capsule { radius, height })
}

/// A level ring, centred on its origin. `radius` is to the middle of its tube, and `tube` is the
/// tube's own radius.
#[inline]
pub fn torus(radius: f32, tube: f32) -> Shape {
    Shape::new(Form::Torus { radius, tube })
}

impl Form {
    /// The constructor's name.
    pub fn word(&self) -> &'static str {
        match self {
            Form::Cuboid { .. } => "cuboid",
            Form::Sphere { .. } => "sphere",
            Form::Cylinder { .. } => "cylinder",
            Form::Cone { .. } => "cone",
            Form::Roof { .. } => "roof",
            Form::Ground { .. } => "ground",
            Form::Line { .. } => "line",
            Form::Capsule { .. } => "capsule",
            Form::Torus { .. } => "torus",
            Form::Path { .. } => "path",
            Form::Mesh => "mesh",
            Form::Model => "model",
            Form::Sprite { .. } => "sprite",
            Form::Label { .. } => "label",
            Form::Point { .. } => "points",
            Form::Rect { .. } => "rect",
            Form::Circle { .. } => "circle",
            Form::Polygon => "polygon",
            Form::Stroke { .. } => "stroke",
            Form::Text { .. } => "text",
            Form::Image { .. } => "image",
            Form::Inset { .. } => "inset",
            Form::Light { cone: None, .. } => "point_light",
            Form::Light { cone: Some(_), .. } => "spot_light",
        }
    }

    /// Whether it is drawn on the window, and not in the world.
    #[inline]
    pub fn is_flat(&self) -> bool {
        use Form::*;
        matches!(
            self,
            Rect { .. }
                | Circle { .. }
                | Polygon
                | Stroke { .. }
                | Text { .. }
                | Image { .. }
                | Inset { .. }
        )
    }

    /// Whether it is convex, and its sizes say all about it.
    #[inline]
    pub fn is_solid(&self) -> bool {
        use Form::*;
        matches!(
            self,
            Cuboid { .. }
                | Sphere { .. }
                | Cylinder { .. }
                | Cone { .. }
                | Roof { .. }
                | Ground { .. }
                | Line { .. }
                | Capsule { .. }
        )
    }

    /// Whether it is a card that turns to face the camera, unless it is `fixed`.
    pub fn is_card(&self) -> bool {
        matches!(self, Form::Sprite { .. } | Form::Label { .. } | Form::Point { .. })
    }

    /// The paint of one that is given none.
    #[inline]
    pub(super) fn paint(&self) -> Color {
        use Form::*;
        match self {
            Model | Sprite { .. } | Label { .. } | Light { .. } => Color::WHITE,
            Text { .. } | Image { .. } | Inset { .. } => Color::WHITE,
            _ => Shape::PAINT,
        }
    }
}
