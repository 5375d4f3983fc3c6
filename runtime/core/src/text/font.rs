//! A font file.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use cosmic_text::skrifa::instance::{Location, Size};
use cosmic_text::skrifa::{FontRef, MetadataProvider};
use sonorama_dsl::Asset;

use crate::{Load, Read, Unusable};

/// The weight at which a variable font is set and drawn.
pub(super) const WEIGHT: cosmic_text::Weight = cosmic_text::Weight::NORMAL;

/// A TrueType or OpenType font, or the first of a collection.
pub struct Font {
    bytes: Cow<'static, [u8]>,
    id: u64,
    /// Where [`WEIGHT`] is among its variations.
    pub(super) location: Location,
    /// Ems from one line to the next.
    pub(super) leading: f32,
    /// Ems from the top of a line to its baseline.
    pub(super) baseline: f32,
    /// If not, its glyphs are pictures.
    pub(super) has_outlines: bool,
    reach: f32,
}

impl Font {
    /// The most ems from a glyph's origin to any of its ink. A glyph that passes it is left out.
    pub(super) const REACH: f32 = 16.0;

    pub(super) fn built_in() -> &'static Arc<Font> {
        static INTER: LazyLock<Arc<Font>> = LazyLock::new(|| {
            let bytes = include_bytes!("inter/Inter-Medium.otf");
            Arc::new(Font::new(Cow::Borrowed(bytes)).expect("the built-in font is sound"))
        });
        &INTER
    }

    fn new(bytes: Cow<'static, [u8]>) -> Option<Font> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let face = FontRef::from_index(&bytes, 0).ok()?;
        let location = face.axes().location([("wght", f32::from(WEIGHT.0))]);
        let metrics = face.metrics(Size::unscaled(), &location);
        let has_outlines = face.outline_glyphs().format().is_some();
        let can_draw = has_outlines || !face.bitmap_strikes().is_empty();
        if metrics.units_per_em < 16 || !can_draw || !face.charmap().has_map() {
            return None;
        }
        let ems = |units: f32| units / f32::from(metrics.units_per_em);
        let leading = ems(metrics.ascent - metrics.descent + metrics.leading).clamp(1.0, 4.0);
        let baseline = (leading + ems(metrics.ascent + metrics.descent)) / 2.0;
        let sides = metrics.bounds.iter().flat_map(|it| [it.x_min, it.y_min, it.x_max, it.y_max]);
        let reach = sides.map(|side| ems(side.abs())).fold(2.0, f32::max).min(Font::REACH);
        let id = COUNT.fetch_add(1, Ordering::Relaxed);
        Some(Font { bytes, id, location, leading, baseline, has_outlines, reach })
    }

    /// A number that no other font has, nor another version of this one.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The most ems across or down from the origin of any of its glyphs to that glyph's ink.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    pub(super) fn face(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("it was read when the font was made")
    }
}

/// The file.
impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Load for Font {
    fn load(file: &Asset, read: Read) -> Result<Font, Unusable> {
        let remedy = "Use a whole .ttf or .otf file, and convert a .woff to one";
        let refusal = || Unusable::new("is not a TrueType or OpenType font", remedy);
        Font::new(read(file)?.into()).ok_or_else(refusal)
    }

    fn bytes(&self) -> usize {
        self.bytes.len()
    }
}
