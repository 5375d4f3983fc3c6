//! Buttons and sliders. Each is a group of flat shapes that is one target, and keeps no state.

pub mod button;
pub mod slider;

use glam::Vec2;

use crate::check::{COLOR, FAR, Fault};
use crate::source::targets::Role;
use crate::tree::Node;
use crate::{Anchor, Color, Group, Name, Part, Shape, group};

const BLUE: Color = Color::hex(0x2f6fe0);

const BAD_SIZE: Fault = Fault { attribute: "size", need: "1 to 1e9 pixels each way" };
const BAD_PAINT: Fault = Fault { attribute: "paint", need: COLOR.need };

/// What every widget has.
struct Plate<Msg> {
    group: Group<Msg>,
    size: Option<Vec2>,
    paint: Color,
}

impl<Msg> Plate<Msg> {
    fn new(name: Name) -> Plate<Msg> {
        Plate { group: group(name).at([0.0, 0.0]), size: None, paint: BLUE }
    }

    /// Its centre, from its origin, if it has this size.
    fn centre(&self, size: Vec2) -> Vec2 {
        (0.5 - self.group.node.head.anchor.unwrap_or(Anchor::Centre).share()) * size
    }

    /// Adds it to a node. One with a fault, which may be its `own`, has no shapes.
    fn add_to(
        mut self,
        node: &mut Node,
        role: Role,
        own: Option<&'static Fault>,
        shapes: impl IntoIterator<Item = Shape>,
    ) {
        let sides = self.size.iter().flat_map(Vec2::to_array);
        let fault = own
            .or(sides.into_iter().any(|side| !(1.0..=FAR).contains(&side)).then_some(&BAD_SIZE))
            .or((!(COLOR.holds)(&self.paint)).then_some(&BAD_PAINT));
        let kind = &mut self.group.answers.get_or_insert_default().kind;
        (kind.role, kind.fault) = (role, fault);
        // With names they fade as other shapes do.
        let named = |(n, shape): (usize, Shape)| shape.named(("part", n));
        let shapes = shapes.into_iter().filter(|_| fault.is_none()).enumerate().map(named);
        shapes.fold(self.group, Group::with).add_to(node);
    }
}

/// The methods that widgets share, for a builder that keeps a [`Plate`] at `plate`.
macro_rules! plating {
    ($size:literal) => {
        /// Puts it here, in pixels from its anchor. The default is zero.
        pub fn at(mut self, position: impl Into<glam::Vec2>) -> Self {
            self.plate.group = self.plate.group.at(position.into());
            self
        }

        /// Measures its place from this point of the window, and puts the same point of its box
        /// there. The default is its group's anchor, or the top left, with its box centred.
        pub fn anchor(mut self, anchor: $crate::Anchor) -> Self {
            self.plate.group = self.plate.group.anchor(anchor);
            self
        }

        /// The size of its box in pixels, whose height sets that of its label.
        #[doc = $size]
        pub fn size(mut self, width: f32, height: f32) -> Self {
            self.plate.size = Some(glam::vec2(width, height));
            self
        }

        /// Colours it. The default is blue, `#2f6fe0`.
        pub fn paint(mut self, color: $crate::Color) -> Self {
            self.plate.paint = color;
            self
        }
    };
}

use plating;
