use glam::vec2;
use sonorama_dsl::{Anchor, Asset, cuboid, label, text};

use super::*;
use crate::Files;

/// The built-in font's line: an ascent of 2728 units and a descent of 680, in an em of 2816.
const LEADING: f32 = 3408.0 / 2816.0;

/// Has `wide.otf`, which is the built-in font at twice the size, with only the letters of ASCII.
/// `broken-N` is the built-in font with bytes overwritten, by the seed N.
struct Folder {
    is_prompt: bool,
}

impl Files for Folder {
    fn read(&self, file: &Asset) -> Result<Vec<u8>, Unusable> {
        let mut font = (**Font::built_in()).as_ref().to_vec();
        match file.path() {
            "wide.otf" => {
                let [head, cmap] = [b"head", b"cmap"].map(|tag| table(&font, tag).start);
                font[head + 18..][..2].copy_from_slice(&1408_u16.to_be_bytes());
                // A map of one subtable, in format 12, with a group for each letter.
                let letters = (' '..='~').map(|letter| [letter as u32, letter as u32, id(letter)]);
                let words = [1, 0x0003_000a, 12, 12 << 16, 16 + 12 * 95, 0, 95].into_iter();
                let map = Vec::from_iter(words.chain(letters.flatten()).flat_map(u32::to_be_bytes));
                font[cmap..][..map.len()].copy_from_slice(&map);
            }
            "notes.txt" => font = b"not a font".to_vec(),
            path => {
                let seed =
                    path.strip_prefix("broken-").ok_or(Unusable::new("is gone", "Find it"))?;
                let mut state: u64 = seed.parse().unwrap();
                let tags = [b"CFF ", b"GSUB", b"GPOS", b"GDEF", b"cmap", b"hmtx", b"hhea", b"head"];
                let bytes = table(&font, tags[state as usize % tags.len()]);
                for _ in 0..1 + bytes.len() / 40 {
                    state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
                    font[bytes.start + (state >> 33) as usize % bytes.len()] = (state >> 24) as u8;
                }
            }
        }
        Ok(font)
    }

    fn run(&self, work: Box<dyn FnOnce() + Send>) {
        if self.is_prompt {
            work();
        }
    }
}

/// Where a table is in a font's file.
fn table(font: &[u8], tag: &[u8; 4]) -> std::ops::Range<usize> {
    let record = font[12..].chunks(16).find(|record| record.starts_with(tag)).unwrap();
    let [start, length] = [2, 3].map(|n| u32::from_be_bytes(record.as_chunks().0[n]) as usize);
    start..start + length
}

/// A letter's glyph in the built-in font.
fn id(letter: char) -> u32 {
    use cosmic_text::skrifa::MetadataProvider;
    Font::built_in().face().charmap().map(letter).unwrap().to_u32()
}

struct Shop {
    typesetter: Typesetter,
    library: Library,
    problems: Problems,
}

impl Shop {
    fn new(is_prompt: bool) -> Shop {
        let library = Library::new(Folder { is_prompt });
        Shop { typesetter: Typesetter::default(), library, problems: Problems::default() }
    }

    fn set(&mut self, shape: Shape) -> Option<Arc<Paragraph>> {
        self.typesetter.set(&shape, &self.library, &Path::default, &mut self.problems)
    }

    fn problems(&self) -> Vec<String> {
        self.problems.list().iter().map(|it| format!("{}. {}", it.cause(), it.remedy())).collect()
    }
}

/// Sets a text that has no problem.
fn set(shape: Shape) -> Arc<Paragraph> {
    let mut shop = Shop::new(true);
    let paragraph = shop.set(shape).unwrap();
    assert_eq!(shop.problems(), [""; 0]);
    paragraph
}

fn lines(paragraph: &Paragraph) -> f32 {
    (paragraph.size.y / LEADING * 1000.0).round() / 1000.0
}

#[test]
fn a_box_is_as_wide_as_its_widest_line_and_as_tall_as_all_of_them() {
    let three = set(text("a\r\nwidest\n", 20.0));
    assert_eq!((three.size.x, lines(&three)), (set(text("widest", 9.0)).size.x, 3.0));
    assert_eq!(set(text("", 20.0)).size, vec2(0.0, LEADING));
    assert!((three.glyphs[1].at.y - (2728.0 / 2816.0 + LEADING)).abs() < 1e-5);
}

#[test]
fn lines_follow_the_pivot_unless_they_are_aligned() {
    let digit = set(text("0", 10.0)).size.x;
    let indent = |shape: Shape| (set(shape).glyphs[0].at.x / digit * 100.0).round() / 100.0;
    let steps = || text("0\n000", 10.0);
    assert_eq!(indent(steps()), 1.0);
    assert_eq!(indent(steps().anchor(Anchor::TopRight)), 2.0);
    assert_eq!(indent(steps().anchor(Anchor::TopRight).align(Align::Left)), 0.0);
    assert_eq!(indent(text("0 000", 10.0).wrap(35.0 * digit).align(Align::Right)), 2.0);
}

#[test]
fn lines_break_between_words_and_within_one_that_is_too_long() {
    let digit = 10.0 * set(text("0", 10.0)).size.x;
    let wrapped = |words, digits: f32| set(text(words, 10.0).wrap(digits * digit));
    let words = wrapped("000 000 00", 5.2);
    assert_eq!(lines(&words), 3.0);
    assert!((10.0 * words.size.x - 3.0 * digit).abs() < 1e-4);
    assert_eq!(lines(&wrapped("0000000000", 4.5)), 3.0);
    assert_eq!(lines(&wrapped("0000", 0.0)), 4.0);
    assert_eq!(lines(&set(text("000 000", 0.0).wrap(0.0))), 1.0);
}

#[test]
fn every_score_of_one_length_has_its_digits_in_the_same_places() {
    let mut shop = Shop::new(true);
    let mut places = |score: u32| {
        let paragraph = shop.set(text(format!("Score {score:02}.{score:02}"), 9.0)).unwrap();
        Vec::from_iter(paragraph.glyphs.iter().map(|it| it.at.x).chain([paragraph.size.x]))
    };
    let first = places(0);
    for score in 1..100 {
        // The font's own 4 is two units narrower than the rest.
        assert!(places(score).iter().zip(&first).all(|(a, b)| (a - b).abs() < 0.003), "{score}");
    }
}

#[test]
fn letters_are_kerned_composed_and_put_in_their_direction() {
    let width = |words| set(text(words, 9.0)).size.x;
    assert!(width("AV") < width("A") + width("V") - 0.02);
    assert_eq!(set(text("e\u{301}", 9.0)).glyphs, set(text("é", 9.0)).glyphs);
    assert_eq!(u32::from(set(text("0x1", 9.0)).glyphs[1].id), id('x'));

    let mixed = set(text("a\u{202e}bc\u{202c}d", 9.0));
    let x = |letter| mixed.glyphs.iter().find(|it| u32::from(it.id) == id(letter)).unwrap().at.x;
    assert!(['a', 'c', 'b', 'd'].map(x).is_sorted());
}

#[test]
fn the_built_in_font_has_three_alphabets_and_a_games_signs() {
    let paragraph = set(text("Żółć Ωμέγα Привет ←↑→↓ ★☆♥♡ ✓✗ ▶■●…€°×\t\0", 9.0));
    assert!(paragraph.glyphs.iter().all(|glyph| glyph.id != 0));
}

#[test]
fn letters_that_no_font_has_are_one_problem() {
    let mut shop = Shop::new(true);
    for words in ["日本", "語", "שלום\nhello"] {
        assert!(shop.set(label(words, 1.0)).unwrap().size.x > 0.5);
    }
    let remedy = "Give it a TrueType or OpenType file that has them, with `font`";
    assert_eq!(shop.problems(), [format!("label has letters that its font lacks. {remedy}")]);
}

#[test]
fn a_font_of_the_users_borrows_the_letters_that_it_lacks() {
    let width = |words| set(text(words, 9.0)).size.x;
    let mixed = set(text("HЖ", 9.0).font("wide.otf"));
    assert!((mixed.size.x - 2.0 * width("H") - width("Ж")).abs() < 1e-5);
    assert_eq!(lines(&mixed), 2.0);
    let is_built_in = |glyph| mixed.font(glyph).id() == Font::built_in().id();
    assert_eq!(Vec::from_iter(mixed.glyphs.iter().map(is_built_in)), [false, true]);
}

#[test]
fn a_font_that_fails_is_a_problem_and_one_that_is_loading_is_waited_for() {
    let mut shop = Shop::new(true);
    let plain = shop.set(text("hello", 9.0)).unwrap();
    for file in ["absent.ttf", "notes.txt"] {
        assert!(Arc::ptr_eq(&shop.set(text("hello", 9.0).font(file)).unwrap(), &plain));
    }
    let problems = shop.problems();
    assert_eq!(problems[0], "\"absent.ttf\" is gone. Find it");
    assert!(problems[1].starts_with("\"notes.txt\" is not a TrueType or OpenType font. Use"));

    assert!(Shop::new(false).set(text("hello", 9.0).font("wide.otf")).is_none());
    assert!(shop.set(cuboid(1.0, 1.0, 1.0)).is_none());
}

#[test]
fn a_damaged_font_still_gives_a_paragraph_and_a_card() {
    let mut shop = Shop::new(true);
    for seed in 0..48 {
        let shape = label("Affine 120 é Ж\tQ", 1.0).wrap(5.0).font(format!("broken-{seed}"));
        let paragraph = shop.set(shape).unwrap();
        assert!(shop.typesetter.card(&paragraph).size.is_finite(), "{seed}");
    }
}

#[test]
fn the_longest_texts_are_set_whole() {
    for (letter, font) in [("Ж", "wide.otf"), ("\u{301}", "wide.otf"), ("\n", "absent")] {
        let mut shop = Shop::new(true);
        let paragraph = shop.set(text(letter.repeat(50_000), 9.0).font(font).wrap(900.0)).unwrap();
        assert!(paragraph.glyphs.len() >= 50_000 || lines(&paragraph).round() == 50_001.0);
    }
}

#[test]
fn a_paragraph_is_kept_for_as_long_as_it_is_asked_for_or_held() {
    let mut shop = Shop::new(true);
    let held = shop.set(text("held", 9.0).wrap(90.0)).unwrap();
    let asked = Arc::downgrade(&shop.set(text("asked", 9.0)).unwrap());
    let dropped = Arc::downgrade(&shop.set(text("dropped", 9.0).font("wide.otf")).unwrap());
    for _ in 0..3 {
        shop.set(text("asked", 30.0));
        shop.typesetter.sweep();
    }
    assert!(Arc::ptr_eq(&held, &shop.set(label("held", 2.0).wrap(20.0)).unwrap()));
    assert_eq!([asked.strong_count(), dropped.strong_count()], [1, 0]);
    assert_eq!(shop.typesetter.cases.len(), 1);
}

#[test]
fn a_card_is_white_with_its_capitals_in_the_middle_and_is_made_once() {
    let mut shop = Shop::new(true);
    let paragraph = shop.set(label("H", 1.0)).unwrap();
    let card = shop.typesetter.card(&paragraph);
    assert!(Arc::ptr_eq(&card, &shop.typesetter.card(&paragraph)));
    let whole = &card.texture.levels[0];
    let [width, height] = whole.size.map(|side| side as usize);
    assert_eq!(card.size * 64.0, vec2(width as f32, height as f32));
    assert!(whole.pixels.iter().all(|pixel| pixel[..3] == [255; 3]));

    let inked = (0..width * height).filter(|at| whole.pixels[*at][3] > 127);
    let inked = Vec::from_iter(inked.map(|at| vec2((at % width) as f32, (at / width) as f32)));
    let low = inked.iter().copied().reduce(Vec2::min).unwrap();
    let high = inked.iter().copied().reduce(Vec2::max).unwrap() + 1.0;
    assert!((high.y - low.y - 64.0 * 2048.0 / 2816.0).abs() <= 1.0, "{low} {high}");
    assert!(low.midpoint(high).abs_diff_eq(card.size * 32.0, 1.0), "{low} {high}");
}

#[test]
fn a_long_card_has_fewer_pixels_to_the_em() {
    let mut shop = Shop::new(true);
    let paragraph = shop.set(label("0".repeat(400), 1.0)).unwrap();
    let card = shop.typesetter.card(&paragraph);
    assert_eq!(card.texture.levels[0].size[0], 2048);
    assert!((card.size.x - paragraph.size.x - 0.5).abs() < 0.01);
}
