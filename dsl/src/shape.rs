//! Things to see.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::check::{COLOR, FAR, Fault, Rule, SHARE, SIZE, TURN, VECTOR, checks, near};
use crate::text::Line;
use crate::transform::{Transform, placing};
use crate::{Color, Name};

/// A solid to draw. Make one with [`cuboid`], [`sphere`], [`cylinder`], [`cone`], [`roof`],
/// [`ground`] or [`line()`].
///
/// It is plain data and allocates nothing, so `view` can make tens of thousands at every frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Shape {
    #[doc(hidden)]
    pub name: Option<Name>,
    #[doc(hidden)]
    pub form: Form,
    #[doc(hidden)]
    pub transform: Transform,
    #[doc(hidden)]
    pub paint: Color,
    // Seconds, in 32 bits since scenes hold many thousands of shapes.
    #[doc(hidden)]
    pub fade: Option<f32>,
    #[doc(hidden)]
    pub glide: Option<f32>,
    #[doc(hidden)]
    pub lasting: Option<f32>,
    #[doc(hidden)]
    pub blocks: f32,
    #[doc(hidden)]
    pub hidden: bool,
}

/// A kind of shape with its sizes, as its constructor describes them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Form {
    Cuboid { size: Vec3 },
    Sphere { radius: f32 },
    Cylinder { radius: f32, height: f32 },
    Cone { bottom: f32, top: f32, height: f32 },
    Roof { size: Vec3 },
    Ground { width: f32, depth: f32 },
    Line { from: Vec3, to: Vec3, width: f32 },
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

impl Shape {
    const PAINT: Color = Color::hex(0xe8a04c);

    #[inline]
    fn new(form: Form) -> Shape {
        let (transform, paint) = (Transform::IDENTITY, Shape::PAINT);
        let (fade, glide, lasting) = (None, None, None);
        Shape {
            name: None,
            form,
            transform,
            paint,
            fade,
            glide,
            lasting,
            blocks: 0.0,
            hidden: false,
        }
    }

    placing!(transform);

    /// Gives it a name, so that it fades in when the name arrives and out when it goes. A shape
    /// with no name appears and vanishes at once.
    #[inline]
    pub fn named(mut self, name: impl Into<Name>) -> Shape {
        self.name = Some(name.into());
        self
    }

    /// Colours it. The default is amber, `#e8a04c`.
    #[inline]
    pub fn paint(mut self, color: Color) -> Shape {
        self.paint = color;
        self
    }

    /// How many seconds a named shape takes to fade in or out. The default is its group's, or 0.1.
    #[inline]
    pub fn fade(mut self, seconds: f64) -> Shape {
        self.fade = Some(seconds as f32);
        self
    }

    /// Makes a named shape take this many seconds to ease to each new place, turn, scale or paint.
    #[inline]
    pub fn glide(mut self, seconds: f64) -> Shape {
        self.glide = Some(seconds as f32);
        self
    }

    /// Makes a named shape live for this many seconds from its arrival, whether its name goes
    /// sooner or stays. Then it fades, and costs nothing.
    #[inline]
    pub fn lasting(mut self, seconds: f64) -> Shape {
        self.lasting = Some(seconds as f32);
        self
    }

    /// Makes it muffle the sounds behind it, from 0 (not at all, the default) to 1 (nothing gets
    /// through). A curtain is about 0.2, a door 0.7 and a brick wall 0.95.
    #[inline]
    pub fn blocks(mut self, share: f32) -> Shape {
        self.blocks = share;
        self
    }

    /// Leaves it out of the picture. It still [`blocks`](Self::blocks) sound.
    #[inline]
    pub fn hidden(mut self) -> Shape {
        self.hidden = true;
        self
    }

    #[inline]
    fn lacks_a_name(&self) -> Option<Fault> {
        let wanted = self.name.is_none() && (self.glide.is_some() || self.lasting.is_some());
        wanted
            .then_some(Fault { attribute: "glide or lasting", need: "given a name, with `named`" })
    }

    pub(crate) fn describe(&self) -> Line {
        let mut line = Line::new(self.form.word(), self.name.as_ref());
        match self.form {
            Form::Cuboid { size } | Form::Roof { size } => line.add("size", size),
            Form::Sphere { radius } => line.add("radius", radius),
            Form::Cylinder { radius, height } => line.add("radius", radius).add("height", height),
            Form::Cone { bottom, top, height } => {
                line.add("radii", [bottom, top]).add("height", height)
            }
            Form::Ground { width, depth } => line.add("size", [width, depth]),
            Form::Line { from, to, width } => {
                line.add("from", from).add("to", to).add("width", width)
            }
        };
        self.transform.describe(&mut line);
        line.unless("paint", self.paint, Shape::PAINT).some("fade", self.fade);
        line.some("glide", self.glide).some("lasting", self.lasting);
        line.unless("blocks", self.blocks, 0.0).flag("hidden", self.hidden);
        line
    }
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
        }
    }

    #[inline]
    fn is_good(&self) -> bool {
        let sizes = match *self {
            Form::Cuboid { size } | Form::Roof { size } => size,
            Form::Sphere { radius } => Vec3::splat(radius),
            Form::Cylinder { radius, height } => vec3(radius, radius, height),
            Form::Cone { bottom, top, height } => vec3(bottom, top, height),
            Form::Ground { width, depth } => vec3(width, 0.0, depth),
            Form::Line { from, to, width } if near(&from) && near(&to) => Vec3::splat(width),
            Form::Line { .. } => return false,
        };
        (SIZE.holds)(&sizes)
    }
}

const FORM: Rule<Form> = Rule { holds: Form::is_good, need: SIZE.need };
const SECONDS: Rule<Option<f32>> =
    Rule { holds: |it| it.is_none_or(|it| (0.0..=FAR).contains(&it)), need: "0 to 1e9 seconds" };

checks!(Shape {
    form as "size": FORM,
    transform.at as "at": VECTOR,
    transform.turn as "turn": TURN,
    transform.scale as "scale": VECTOR,
    paint as "paint": COLOR,
    fade as "fade": SECONDS,
    glide as "glide": SECONDS,
    lasting as "lasting": SECONDS,
    blocks as "share for `blocks`": SHARE,
} name: Shape::lacks_a_name);
