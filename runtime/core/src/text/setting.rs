//! From letters to glyphs in lines.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{
    Attrs, AttrsList, Family, FeatureTag, FontFeatures, FontSystem, Hinting, LayoutLine, ShapeLine,
    Shaping, Wrap,
};
use glam::vec2;
use sonorama_dsl::Align;

use super::font::WEIGHT;
use super::{Flaw, Font, Glyph, Paragraph};

/// Each of these starts a line. They include all that end a paragraph of bidirectional text.
const BREAKS: [char; 10] =
    ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];
/// The most letters that are shaped as one word. Borrowing letters costs the square of this.
const LONGEST_WORD: usize = 500;
/// The spaces from one tab stop to the next.
const TAB: u16 = 8;
/// The names of a case's fonts, since two files may give the same name.
const FAMILIES: [&str; 2] = ["first", "second"];

/// A font, with the built-in one behind it and no other, so that no machine's own fonts count.
pub(super) struct Case {
    system: FontSystem,
    fonts: [Arc<Font>; 2],
    first: ID,
    style: AttrsList,
}

impl Case {
    pub fn new(font: &Arc<Font>) -> Case {
        let mut fonts = [font, Font::built_in()].map(Arc::clone);
        // A font of pictures has spaces and digits as wide as its emoji, so it goes behind.
        if !font.has_outlines {
            fonts.reverse();
        }
        let mut faces = Database::new();
        let mut add = |index: usize| {
            faces.push_face_info(FaceInfo {
                id: ID::dummy(),
                source: Source::Binary(fonts[index].clone()),
                index: 0,
                families: vec![(FAMILIES[index].to_owned(), Language::English_UnitedStates)],
                post_script_name: String::new(),
                style: Default::default(),
                weight: WEIGHT,
                stretch: Default::default(),
                monospaced: false,
            })
        };
        let first = add(0);
        let mut features = FontFeatures::new();
        // Digits of one width keep a changing score still.
        features.enable(FeatureTag::new(b"tnum"));
        if Arc::ptr_eq(&fonts[0], Font::built_in()) {
            // With these Inter would show "0x10" as "0×10".
            features.disable(FeatureTag::CONTEXTUAL_ALTERNATES);
        }
        if !Arc::ptr_eq(font, Font::built_in()) {
            add(1);
        }
        let style = Attrs::new().family(Family::Name(FAMILIES[0])).font_features(features);
        let system = FontSystem::new_with_locale_and_db("en-US".to_owned(), faces);
        Case { system, fonts, first, style: AttrsList::new(&style.weight(WEIGHT)) }
    }

    /// Sets a text in lines of at most `wrap` ems.
    pub fn set(&mut self, text: &str, wrap: Option<f32>, align: Align) -> Paragraph {
        // The shaper trusts some fields of a damaged font, and panics on them.
        if let Ok(lines) = catch_unwind(AssertUnwindSafe(|| self.lines(text, wrap))) {
            return self.stack(&lines, align);
        }
        let mut spare = Case::new(Font::built_in());
        let lines = catch_unwind(AssertUnwindSafe(|| spare.lines(text, wrap))).unwrap_or_default();
        Paragraph { flaw: Some(Flaw::DamagedFont), ..spare.stack(&lines, align) }
    }

    fn lines(&mut self, text: &str, wrap: Option<f32>) -> Vec<LayoutLine> {
        let breaking = if wrap.is_some() { Wrap::WordOrGlyph } else { Wrap::None };
        let set = |line| {
            let line = &tidied(line);
            let shaped =
                ShapeLine::new(&mut self.system, line, &self.style, Shaping::Advanced, TAB);
            let left = Some(cosmic_text::Align::Left);
            shaped.layout(1.0, wrap, breaking, left, None, Hinting::Disabled)
        };
        text.replace("\r\n", "\n").split(BREAKS).flat_map(set).collect()
    }

    fn stack(&self, lines: &[LayoutLine], align: Align) -> Paragraph {
        let Font { leading, baseline, .. } = *self.fonts[0];
        let width = lines.iter().map(|line| line.w).fold(0.0, f32::max);
        let share = f32::from(align as u8) / 2.0;
        let mut glyphs = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            let left = line.glyphs.iter().map(|it| it.x).fold(f32::MAX, f32::min);
            let start = vec2((width - line.w) * share - left, baseline + leading * row as f32);
            glyphs.extend(line.glyphs.iter().map(|it| Glyph {
                at: start + vec2(it.x + it.x_offset, it.y - it.y_offset),
                id: it.glyph_id,
                is_borrowed: it.font_id != self.first,
            }));
        }
        Paragraph {
            size: vec2(width, leading * lines.len() as f32),
            flaw: glyphs.iter().any(|glyph| glyph.id == 0).then_some(Flaw::MissingLetters),
            glyphs,
            fonts: self.fonts.clone(),
            card: Default::default(),
        }
    }
}

/// A line without its control codes, and with a space of no width in any word that is too long.
fn tidied(line: &str) -> String {
    let mut tidy = String::with_capacity(line.len());
    let mut run = 0;
    for letter in line.chars().filter(|letter| *letter == '\t' || !letter.is_control()) {
        run = if letter == ' ' { 0 } else { run + 1 };
        if run > LONGEST_WORD {
            tidy.push('\u{200b}');
            run = 1;
        }
        tidy.push(letter);
    }
    tidy
}
