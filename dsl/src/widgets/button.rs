//! A label on a face that takes clicks.

use glam::{vec2, vec3};

use super::{Plate, plating};
use crate::source::targets::Role;
use crate::tree::Node;
use crate::{Color, Hit, Name, Part, rect, text};

const HEIGHT: f32 = 40.0;
/// Its label's em, as a share of its height.
const EM: f32 = 0.425;
/// The luminance of a face above which a dark label reads better than a white one.
const PALE: f32 = 0.3;
const DARK: Color = Color::hex(0x14171c);

/// A button on the window. Make one with [`button`].
#[must_use]
pub struct PushButton<Msg> {
    plate: Plate<Msg>,
    label: String,
}

/// A button on the window, which sends a message when it is clicked. It lightens under the pointer.
///
/// ```
/// # use sonorama_dsl::*;
/// # enum Msg { Start }
/// let start = button("start", "Start", |_| Msg::Start).anchor(Anchor::Bottom).at([0.0, -24.0]);
/// ```
pub fn button<Msg: 'static>(
    name: impl Into<Name>,
    label: impl Into<String>,
    message: impl Fn(Hit) -> Msg + Send + Sync + 'static,
) -> PushButton<Msg> {
    let plate = Plate::new(name.into());
    PushButton {
        plate: Plate { group: plate.group.on_click(message), ..plate },
        label: label.into(),
    }
}

impl<Msg> PushButton<Msg> {
    plating!("By default it is 40 high, and wide enough for its label.");
}

/// About how many ems wide a line is. No font is at hand where scenes are made.
fn ems(line: &str) -> f32 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '!' | '\'' => 0.3,
        'm' | 'w' | 'M' | 'W' | '\u{2000}'.. => 1.0,
        _ if letter.is_uppercase() => 0.72,
        _ => 0.6,
    };
    line.chars().map(width).sum()
}

impl<Msg> Part<Msg> for PushButton<Msg> {
    fn add_to(self, node: &mut Node) {
        let PushButton { plate, label } = self;
        let widest = label.lines().map(ems).fold(0.0, f32::max);
        // An even width keeps the edges of a centred button on whole pixels.
        let fitting = 2.0 * ((widest * EM + 0.9).max(2.4) * HEIGHT / 2.0).ceil();
        let size = plate.size.unwrap_or(vec2(fitting, HEIGHT));
        let (centre, round) = (plate.centre(size), size.min_element() / 5.0);
        let is_pale = plate.paint.linear().dot(vec3(0.2126, 0.7152, 0.0722)) > PALE;
        let ink = if is_pale { DARK } else { Color::WHITE };
        let face = rect(size.x, size.y).at(centre).round(round);
        let shapes = [
            face.clone().paint(plate.paint).lively(),
            // It shows against a background of its own colour.
            face.paint(ink).outline(1.0).opacity(0.18),
            text(label, EM * size.y).at(centre).paint(ink),
        ];
        plate.add_to(node, Role::Button, None, shapes);
    }
}
