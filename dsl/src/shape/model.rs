//! Shapes from glTF files, and their animations.

use serde::{Deserialize, Serialize};

use super::Content;
use super::form::Form;
use crate::{Asset, Name, Shape};

/// A glTF 2.0 file (`.glb`, or `.gltf` with its data inside or beside it), at the size and about
/// the origin that it was saved with.
///
/// It loads in the background, and again when it changes. One that cannot be read is a problem,
/// and is shown as a magenta box.
pub fn model(file: impl Into<Asset>) -> Shape {
    Shape::holding(Form::Model, Content::Model(file.into(), None))
}

/// A moment of one of a model's clips, or a blend of two. Make one with [`clip`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Animation {
    #[doc(hidden)]
    pub first: Moment,
    /// With its share of the blend.
    #[doc(hidden)]
    pub second: Option<(Moment, f32)>,
}

/// A time in one clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Moment {
    pub clip: Clip,
    pub seconds: f64,
    /// Whether it holds its ends, instead of looping.
    pub once: bool,
}

/// Which of a model's clips. A string converts to one, and so does a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Clip {
    /// The one with this name.
    Named(Name),
    /// By its place in the file, from 0.
    Numbered(usize),
    /// All at once, as in a file that has a clip for each moving part.
    All,
}

impl From<&'static str> for Clip {
    fn from(name: &'static str) -> Clip {
        Clip::Named(name.into())
    }
}

impl From<String> for Clip {
    fn from(name: String) -> Clip {
        Clip::Named(name.into())
    }
}

impl From<usize> for Clip {
    fn from(number: usize) -> Clip {
        Clip::Numbered(number)
    }
}

/// A clip as it is this many seconds from its start. It loops.
pub fn clip(clip: impl Into<Clip>, seconds: f64) -> Animation {
    Animation { first: Moment { clip: clip.into(), seconds, once: false }, second: None }
}

impl Animation {
    /// Makes it hold its last pose after its end, instead of looping.
    pub fn once(mut self) -> Animation {
        self.first.once = true;
        self
    }

    /// The pose that is a share of the way, 0 to 1, from this clip to another. If either is a blend
    /// already, only its first clip counts.
    pub fn mix(self, other: Animation, share: f32) -> Animation {
        Animation { first: self.first, second: Some((other.first, share)) }
    }
}

impl Shape {
    /// Poses a model. Without this it is as it was saved.
    ///
    /// ```
    /// # use sonorama_dsl::*;
    /// # let (time, haste) = (1.5, 0.3);
    /// let fox = model("fox.glb").pose(clip("Walk", time).mix(clip("Run", time), haste));
    /// ```
    pub fn pose(self, animation: Animation) -> Shape {
        self.set_if("`pose`", "on a model", |extras| {
            let Content::Model(_, pose) = &mut extras.content else { return None };
            *pose = Some(Box::new(animation));
            Some(())
        })
    }
}
