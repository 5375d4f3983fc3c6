//! Text, in the world and on the window.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Content;
use super::form::Form;
use crate::{Asset, Shape};

/// A text and how it is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Words {
    pub text: Arc<str>,
    pub font: Option<Asset>,
    /// In the units of the form's height.
    pub wrap: Option<f32>,
    pub align: Option<Align>,
}

impl Words {
    /// The most bytes in one text.
    pub const LIMIT: usize = 100_000;
}

/// How the lines of a text line up with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// Text on the window, in a font that is `height` pixels to the em. `\n` starts a line.
pub fn text(text: impl AsRef<str>, height: f32) -> Shape {
    written(Form::Text { height }, text.as_ref())
}

/// Text in the world, in a font that is `height` metres to the em, centred on its origin. It faces
/// the camera and takes no light, unless it is [`fixed`](Shape::fixed) or [`lit`](Shape::lit).
pub fn label(text: impl AsRef<str>, height: f32) -> Shape {
    written(Form::Label { height }, text.as_ref())
}

fn written(form: Form, text: &str) -> Shape {
    let words = Words { text: text.into(), font: None, wrap: None, align: None };
    Shape::holding(form, Content::Words(words))
}

impl Shape {
    fn set_words(self, attribute: &'static str, change: impl FnOnce(&mut Words)) -> Shape {
        self.set_if(attribute, "on a text or a label", |extras| {
            let Content::Words(words) = &mut extras.content else { return None };
            change(words);
            Some(())
        })
    }

    /// Sets a text or a label in a TrueType or OpenType file. Letters which that lacks come from the
    /// built-in font.
    pub fn font(self, file: impl Into<Asset>) -> Shape {
        self.set_words("`font`", |words| words.font = Some(file.into()))
    }

    /// Breaks the lines of a text or a label so that they are at most this many pixels or metres wide.
    pub fn wrap(self, width: f32) -> Shape {
        self.set_words("`wrap`", |words| words.wrap = Some(width))
    }

    /// Lines up the lines of a text or a label. By default they follow its [`pivot`](Self::pivot).
    pub fn align(self, align: Align) -> Shape {
        self.set_words("`align`", |words| words.align = Some(align))
    }

    /// Its words, if it is a text or a label, and how their lines line up.
    #[doc(hidden)]
    pub fn words(&self) -> Option<(&Words, Align)> {
        let Content::Words(words) = &self.extras().content else { return None };
        let by_pivot = [Align::Left, Align::Centre, Align::Right];
        let side = 2.0 * self.extras().sheet.pivot().share().x;
        Some((words, words.align.unwrap_or(by_pivot[side as usize])))
    }
}
