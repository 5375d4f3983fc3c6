//! Things to see.

pub mod bulk;
pub mod flat;
pub mod form;
pub mod light;
pub mod list;
pub mod look;
pub mod model;
pub mod words;

mod check;
mod describe;

use std::num::NonZeroU32;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use self::bulk::{Copies, Knots};
use self::flat::Sheet;
use self::form::Form;
use self::look::Look;
use self::model::Animation;
use self::words::Words;
use crate::transform::{Transform, placing};
use crate::{Asset, Camera, Color, Name};

/// Something to draw: in the world, such as a [`cuboid`](crate::cuboid) or a
/// [`model`](crate::model), or flat on the window, such as a [`rect`](crate::rect) or a
/// [`text`](crate::text).
///
/// It is plain data. One with only a name, a place, a paint and a fade allocates nothing, so `view`
/// can make tens of thousands at every frame.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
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
    #[doc(hidden)]
    pub fade: Option<Seconds>,
    #[doc(hidden)]
    pub extras: Option<Box<Extras>>,
}

impl Clone for Shape {
    #[inline]
    fn clone(&self) -> Shape {
        Shape { name: self.name.clone(), extras: self.extras.clone(), ..*self }
    }

    /// This is done for every named shape at every frame, when mostly only its place is new.
    #[inline(always)]
    fn clone_from(&mut self, newer: &Shape) {
        let Shape { name, form, transform, paint, fade, extras } = newer;
        (self.form, self.transform, self.paint, self.fade) = (*form, *transform, *paint, *fade);
        if self.name != *name {
            self.name.clone_from(name);
        }
        if self.extras.is_some() || extras.is_some() {
            self.extras.clone_from(extras);
        }
    }
}

/// An `f32` of which an `Option` is no larger, since scenes hold many thousands of shapes. It keeps the
/// inverse of the bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "f32", into = "f32")]
pub struct Seconds(NonZeroU32);

impl From<f32> for Seconds {
    #[inline]
    fn from(seconds: f32) -> Seconds {
        // The one number that does not fit is a NaN, and becomes another.
        Seconds(NonZeroU32::new(!seconds.to_bits()).unwrap_or(NonZeroU32::MIN))
    }
}

impl From<Seconds> for f32 {
    #[inline]
    fn from(seconds: Seconds) -> f32 {
        f32::from_bits(!seconds.0.get())
    }
}

/// What most shapes do without. [`Shape`]'s methods describe each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Extras {
    pub glide: Option<f32>,
    pub lasting: Option<f32>,
    pub blocks: f32,
    pub hidden: bool,
    pub look: Look,
    pub sheet: Sheet,
    pub content: Content,
    pub copies: Option<Box<Copies>>,
    /// The first method that was called on a form which has no use for it.
    #[serde(skip)]
    misused: Option<crate::check::Fault>,
}

/// The part of a form that is more than a few numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// The form says all.
    #[default]
    None,
    /// For a label or a text.
    Words(Words),
    /// For a model.
    Model(Asset, Option<Box<Animation>>),
    /// For a mesh, a path, a stroke or a polygon.
    Knots(Box<Knots>),
    /// For an inset.
    Camera(Camera),
}

impl Shape {
    pub(crate) const PAINT: Color = Color::hex(0xe8a04c);

    #[inline]
    fn new(form: Form) -> Shape {
        let (transform, paint) = (Transform::IDENTITY, form.paint());
        Shape { name: None, form, transform, paint, fade: None, extras: None }
    }

    fn holding(form: Form, content: Content) -> Shape {
        Shape::new(form).set(|extras| extras.content = content)
    }

    /// Its extras, or those of a shape that sets none.
    #[doc(hidden)]
    #[inline]
    pub fn extras(&self) -> &Extras {
        static USUAL: LazyLock<Extras> = LazyLock::new(Extras::default);
        self.extras.as_deref().unwrap_or_else(|| &USUAL)
    }

    /// Whether it is a solid with no extras, as most are.
    #[doc(hidden)]
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.extras.is_none() && self.form.is_solid()
    }

    /// Its own fade in seconds, if it has one.
    #[doc(hidden)]
    #[inline]
    pub fn own_fade(&self) -> Option<f32> {
        self.fade.map(f32::from)
    }

    fn set(mut self, change: impl FnOnce(&mut Extras)) -> Shape {
        change(self.extras.get_or_insert_default());
        self
    }

    /// As [`set`](Self::set), for an attribute of some forms only. `change` gives `None` on any
    /// other, and the shape then has a fault.
    fn set_if(
        self,
        attribute: &'static str,
        need: &'static str,
        change: impl FnOnce(&mut Extras) -> Option<()>,
    ) -> Shape {
        self.set(|extras| {
            if change(extras).is_none() {
                extras.misused.get_or_insert(crate::check::Fault { attribute, need });
            }
        })
    }

    /// Replaces the amber that it has for want of a paint.
    fn paint_by_default(self, color: Color) -> Shape {
        if self.paint == Shape::PAINT { self.paint(color) } else { self }
    }

    placing!(transform);

    #[inline(always)]
    fn placed(self, is_flat: bool) -> Shape {
        let need =
            "three numbers, in metres. Only flat shapes, such as `text` and `image`, take two";
        if is_flat && !self.form.is_flat() { self.set_if("at", need, |_| None) } else { self }
    }

    /// Gives it a name, so that it fades in when the name arrives and out when it goes. A shape
    /// with no name appears and vanishes at once.
    #[inline]
    pub fn named(mut self, name: impl Into<Name>) -> Shape {
        self.name = Some(name.into());
        self
    }

    /// Colours it. The default is amber, `#e8a04c`. Text is white by default, and so is whatever
    /// has colours of its own, which the paint then tints.
    #[inline]
    pub fn paint(mut self, color: Color) -> Shape {
        self.paint = color;
        self
    }

    /// How many seconds a named shape takes to fade in or out. The default is its group's, or 0.1.
    #[inline]
    pub fn fade(mut self, seconds: f64) -> Shape {
        self.fade = Some((seconds as f32).into());
        self
    }

    /// Makes a named shape take this many seconds to ease to each new place, turn, scale or paint.
    pub fn glide(self, seconds: f64) -> Shape {
        self.set(|extras| extras.glide = Some(seconds as f32))
    }

    /// Makes a named shape live for this many seconds from its arrival, whether its name goes
    /// sooner or stays. Then it fades, and costs nothing.
    pub fn lasting(self, seconds: f64) -> Shape {
        self.set(|extras| extras.lasting = Some(seconds as f32))
    }

    /// Makes a solid muffle the sounds behind it, from 0 (not at all, the default) to 1 (nothing
    /// gets through). A curtain is about 0.2, a door 0.7 and a brick wall 0.95.
    pub fn blocks(self, share: f32) -> Shape {
        self.set(|extras| extras.blocks = share)
    }

    /// Leaves it out of the picture. It still [`blocks`](Self::blocks) sound, and takes clicks if
    /// it asks for them.
    pub fn hidden(self) -> Shape {
        self.set(|extras| extras.hidden = true)
    }
}
