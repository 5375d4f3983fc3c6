//! Fonts, and the setting of text.

mod card;
mod font;
mod ink;
mod setting;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use glam::Vec2;
use sonorama_dsl::tree::Form;
use sonorama_dsl::{Align, Path, Shape};

pub use self::card::Card;
pub use self::font::Font;
pub use self::ink::{Ink, PenStep};
use self::setting::Case;
use crate::{Library, Problem, Problems, Unusable};

/// Sets texts and labels, and keeps those in use.
#[derive(Default)]
pub struct Typesetter {
    /// Each with whether it was asked for since the last sweep.
    paragraphs: HashMap<Order, (Arc<Paragraph>, bool)>,
    /// By [`Font::id`].
    cases: HashMap<u64, Case>,
}

/// All that decides a paragraph.
#[derive(PartialEq, Eq, Hash)]
struct Order {
    text: Arc<str>,
    font: u64,
    /// The bits of a width in ems.
    wrap: Option<u32>,
    align: Align,
}

/// A text that has been set. Its measures are in ems.
pub struct Paragraph {
    /// Of its box: the widest line, and all the lines.
    pub size: Vec2,
    /// Line by line.
    pub glyphs: Vec<Glyph>,
    /// The one that it is set in, then the one that it borrows from.
    fonts: [Arc<Font>; 2],
    flaw: Option<Flaw>,
    card: OnceLock<Arc<Card>>,
}

/// One of a font's drawings, in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its origin on the baseline, to the right of and down from the top left of the box.
    pub at: Vec2,
    /// Its number in [its font](Paragraph::font).
    pub id: u16,
    is_borrowed: bool,
}

#[derive(Clone, Copy)]
enum Flaw {
    MissingLetters,
    DamagedFont,
}

impl Paragraph {
    /// The font of one of its glyphs.
    pub fn font(&self, glyph: &Glyph) -> &Font {
        &self.fonts[usize::from(glyph.is_borrowed)]
    }
}

impl Typesetter {
    /// Sets a good text or label. Gives `None` for another form, or while its font is loading. Equal
    /// words give the very same paragraph. `path` is that of the shape, for its problems.
    pub fn set(
        &mut self,
        shape: &Shape,
        library: &Library,
        path: &dyn Fn() -> Path,
        problems: &mut Problems,
    ) -> Option<Arc<Paragraph>> {
        let (Form::Text { height } | Form::Label { height }) = shape.form else { return None };
        let (words, align) = shape.words()?;
        let loaded = words.font.as_ref().map(|it| library.get(it).reported(it, path, problems));
        let font = match &loaded {
            Some(loaded) if loaded.trouble.is_none() => loaded.value.as_ref()?,
            Some(loaded) => loaded.value.as_ref().unwrap_or(Font::built_in()),
            None => Font::built_in(),
        };
        let wrap = words.wrap.map(|width| width / height).filter(|ems| ems.is_finite());
        let text = words.text.clone();
        let order = Order { text, font: font.id(), wrap: wrap.map(f32::to_bits), align };
        let (paragraph, is_used) = self.paragraphs.entry(order).or_insert_with(|| {
            let case = self.cases.entry(font.id()).or_insert_with(|| Case::new(font));
            (Arc::new(case.set(&words.text, wrap, align)), true)
        });
        *is_used = true;
        match (paragraph.flaw, &words.font) {
            (Some(Flaw::MissingLetters), _) => problems.report(Problem::new(
                path(),
                format!("{} has letters that its font lacks", shape.form.word()),
                "Give it a TrueType or OpenType file that has them, with `font`",
            )),
            (Some(Flaw::DamagedFont), Some(file)) => {
                problems.report(Unusable::new("is damaged", "Save it again").of(file, path()));
            }
            _ => {}
        }
        Some(paragraph.clone())
    }

    /// A paragraph as a texture, which is made once.
    pub fn card(&mut self, paragraph: &Arc<Paragraph>) -> Arc<Card> {
        paragraph.card.get_or_init(|| Arc::new(Card::new(paragraph))).clone()
    }

    /// Lets go of what has not been asked for since the last call, and that nothing else holds.
    pub fn sweep(&mut self) {
        let is_held = |paragraph: &Arc<Paragraph>| {
            let card = paragraph.card.get();
            Arc::strong_count(paragraph) > 1
                || card
                    .is_some_and(|it| Arc::strong_count(it).max(Arc::strong_count(&it.texture)) > 1)
        };
        self.paragraphs.retain(|_, (it, is_used)| std::mem::take(is_used) || is_held(it));
        if !self.cases.is_empty() {
            let fonts = HashSet::from_iter(self.paragraphs.keys().map(|order| order.font));
            self.cases.retain(|font, _| fonts.contains(font));
        }
    }
}
