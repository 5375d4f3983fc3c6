//! A knob on a track, for a number in a range.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};

use super::{Plate, plating};
use crate::check::Fault;
use crate::source::targets::{Role, Target};
use crate::tree::Node;
use crate::{Anchor, Color, Drag, Name, Part, circle, rect, text};

const WIDTH: f32 = 220.0;
/// The heights of its track's row and of its label's, at its usual size.
const ROW: f32 = 32.0;
const HEADING: f32 = 20.0;
/// The steps of a slider that has none of its own. They are far finer than pixels, and keep a value
/// such as 0.3 free of the pointer's rounding.
const FINEST: f64 = 10_000.0;

/// It brings its own background, so that it reads over any other.
const BACK: Color = Color::hex(0x20242c);
const GROOVE: Color = Color::hex(0x555c69);
const KNOB: Color = Color::hex(0xe4e7ec);

const BAD_VALUE: Fault = Fault { attribute: "value", need: "a number, not NaN" };
const BAD_RANGE: Fault =
    Fault { attribute: "range", need: "two finite numbers, the smaller first" };
const BAD_STEP: Fault = Fault { attribute: "step", need: "a finite number above 0" };

/// A slider on the window. Make one with [`slider`].
#[must_use]
pub struct Slider<Msg> {
    plate: Plate<Msg>,
    scale: Scale,
    value: f32,
    label: Option<String>,
    message: Box<dyn Fn(f32) -> Msg + Send + Sync>,
}

#[derive(Clone, Copy)]
struct Scale {
    low: f32,
    high: f32,
    step: Option<f32>,
}

/// A slider on the window, which shows `value` and sends each other value that it is pressed or
/// dragged to. A value outside its range is shown at the nearer end.
///
/// ```
/// # use sonorama_dsl::*;
/// # enum Msg { Volume(f32) }
/// let volume = slider("volume", 0.8, 0.0..=1.0, Msg::Volume).label("Volume").at([130.0, 40.0]);
/// ```
pub fn slider<Msg>(
    name: impl Into<Name>,
    value: f32,
    range: RangeInclusive<f32>,
    message: impl Fn(f32) -> Msg + Send + Sync + 'static,
) -> Slider<Msg> {
    let scale = Scale { low: *range.start(), high: *range.end(), step: None };
    Slider { plate: Plate::new(name.into()), scale, value, label: None, message: Box::new(message) }
}

impl<Msg> Slider<Msg> {
    plating!("The default is 220 by 32, or by 52 with a label.");

    /// Makes it send only the start of its range plus multiples of this, and the end.
    pub fn step(mut self, step: f32) -> Self {
        self.scale.step = Some(step);
        self
    }

    /// Writes this above its track. To show the value, put that in the text.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }
}

impl Scale {
    fn fault(&self) -> Option<&'static Fault> {
        let Scale { low, high, step } = *self;
        let is_range = low.is_finite() && high.is_finite() && low < high;
        let is_step = step.is_none_or(|step| step.is_finite() && step > 0.0);
        (!is_range).then_some(&BAD_RANGE).or((!is_step).then_some(&BAD_STEP))
    }

    /// In 64 bits, where no range is too long.
    fn length(&self) -> f64 {
        f64::from(self.high) - f64::from(self.low)
    }

    fn share(&self, value: f32) -> f32 {
        ((f64::from(value) - f64::from(self.low)) / self.length()).clamp(0.0, 1.0) as f32
    }

    fn value(&self, share: f32) -> f32 {
        let wanted = f64::from(share.clamp(0.0, 1.0)) * self.length();
        let step = self.step.map_or(self.length() / FINEST, f64::from);
        let stepped = (wanted / step).round() * step;
        let is_end = self.length() - wanted <= (stepped - wanted).abs();
        if is_end { self.high } else { (f64::from(self.low) + stepped) as f32 }
    }
}

impl<Msg: 'static> Part<Msg> for Slider<Msg> {
    fn add_to(self, node: &mut Node) {
        let Slider { mut plate, scale, value, label, message } = self;
        let usual = ROW + if label.is_some() { HEADING } else { 0.0 };
        let size = plate.size.unwrap_or(vec2(WIDTH, usual));
        let (centre, unit) = (plate.centre(size), size.y / usual);
        let margin = (ROW / 2.0 * unit).min(size.x / 4.0);
        let (length, y) = (size.x - 2.0 * margin, (size.y - ROW * unit) / 2.0);
        let from = centre + vec2(-length / 2.0, y);
        let along = |share: f32| from + Vec2::X * share * length;
        let (share, thick) = (scale.share(value), 6.0 * unit);
        let bar = |share: f32| {
            rect(share * length + thick, thick).round(thick / 2.0).at(along(share / 2.0))
        };
        let back = rect(size.x, size.y).at(centre).round(8.0 * unit);
        let heading = label.map(|label| {
            let at = vec2(from.x - thick / 2.0, centre.y - size.y / 2.0 + 16.0 * unit);
            text(label, 14.0 * unit).pivot(Anchor::Left).at(at)
        });
        let shapes = [
            back.clone().paint(BACK).opacity(0.92),
            back.paint(Color::WHITE).outline(1.0).opacity(0.14),
            bar(1.0).paint(GROOVE),
            bar(share).paint(plate.paint).lively(),
            circle(9.0 * unit).at(along(share)).paint(KNOB).lively(),
        ];
        plate.group = plate.group.answer(Target::DRAG, move |drag: Drag| {
            let new = scale.value((drag.local.x - from.x) / length);
            (new != value && !new.is_nan()).then(|| message(new))
        });
        let fault = scale.fault().or(value.is_nan().then_some(&BAD_VALUE));
        plate.add_to(
            node,
            Role::Slider([from, along(1.0)]),
            fault,
            shapes.into_iter().chain(heading),
        );
    }
}
