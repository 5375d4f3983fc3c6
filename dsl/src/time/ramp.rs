//! A value on its way from one place to another.

use glam::{Quat, Vec2, Vec3};

use crate::text::Line;
use crate::{Color, Time};

/// A value that has others between it and the next.
pub trait Blend: Copy {
    /// The value a share `t` of the way to `other`.
    fn blend(self, other: Self, t: f32) -> Self;
}

macro_rules! blends {
    ($($value:ty: $blend:expr;)*) => {$(
        impl Blend for $value {
            fn blend(self, other: Self, t: f32) -> Self {
                if t == 1.0 { other } else { $blend(self, other, t) }
            }
        }
    )*};
}

blends! {
    f32: |a: f32, b: f32, t: f32| a + (b - a) * t;
    Vec2: Vec2::lerp;
    Vec3: Vec3::lerp;
    Quat: |a: Quat, b: Quat, t| a.normalize().slerp(b.normalize(), t);
    Color: Color::mix;
}

impl<A: Blend, B: Blend> Blend for (A, B) {
    fn blend(self, other: Self, t: f32) -> Self {
        (self.0.blend(other.0, t), self.1.blend(other.1, t))
    }
}

/// How a change is paced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ease {
    /// At a steady speed.
    #[default]
    Linear,
    /// Gathering speed from rest, as a cube.
    In,
    /// Slowing to rest, as a cube.
    Out,
    /// Both.
    InOut,
    /// Running a tenth past the end, and coming back to rest.
    Overshoot,
}

impl Ease {
    /// How far along it is when a share `t` of the time has passed. `t` is held between 0 and 1.
    pub fn at(self, t: f32) -> f32 {
        let (t, left) = (t.clamp(0.0, 1.0), 1.0 - t.clamp(0.0, 1.0));
        match self {
            Ease::Linear => t,
            Ease::In => t.powi(3),
            Ease::Out => 1.0 - left.powi(3),
            Ease::InOut if t < 0.5 => 4.0 * t.powi(3),
            Ease::InOut => 1.0 - 4.0 * left.powi(3),
            Ease::Overshoot => 1.0 - left * left * (left - 1.7 * t),
        }
    }
}

/// A value that goes from one place to another over time. Make one with [`ramp`].
///
/// It is a pure function of time. [`on_ramp`](crate::on_ramp) also delivers one at each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ramp<T = f32> {
    pub(crate) ends: (T, T),
    pub(crate) course: Course,
    start: Time,
}

/// The timing of a [`Ramp`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    /// For one way.
    pub seconds: f64,
    ease: Ease,
    repeat: Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Repeat {
    Never,
    Looping,
    ToAndFro,
}

/// Goes once from one number, vector, turn or colour to another, at a steady speed.
///
/// ```
/// # use sonorama_dsl::*;
/// let swing = ramp(0.0, 10.0, 2.0).to_and_fro().starting(Time::from_seconds(1.0));
/// assert_eq!([0.0, 2.0, 3.0, 4.5].map(|s| swing.at(Time::from_seconds(s))), [0.0, 5.0, 10.0, 2.5]);
/// ```
pub fn ramp<T: Blend>(from: T, to: T, seconds: f64) -> Ramp<T> {
    let course = Course { seconds, ease: Ease::Linear, repeat: Repeat::Never };
    Ramp { ends: (from, to), course, start: Time::ZERO }
}

impl<T: Blend> Ramp<T> {
    /// Paces each way.
    pub fn ease(mut self, ease: Ease) -> Self {
        self.course.ease = ease;
        self
    }

    /// Jumps back to the start each time that it reaches the end.
    pub fn looping(mut self) -> Self {
        self.course.repeat = Repeat::Looping;
        self
    }

    /// Turns round each time that it reaches either end.
    pub fn to_and_fro(mut self) -> Self {
        self.course.repeat = Repeat::ToAndFro;
        self
    }

    /// When it sets off, for [`at`](Self::at). The default is time zero.
    pub fn starting(self, start: Time) -> Self {
        Ramp { start, ..self }
    }

    /// Its value at a time. Before it sets off, that is its first.
    pub fn at(&self, time: Time) -> T {
        let share = match time.since(self.start) {
            ..0.0 => 0.0,
            seconds => self.course.share(seconds / self.course.seconds),
        };
        self.ends.0.blend(self.ends.1, share)
    }
}

impl Course {
    /// Whether it stops at the end of its first way.
    pub fn ends(&self) -> bool {
        self.repeat == Repeat::Never
    }

    /// How far it is from start to end after so many ways. One of no length is at its end.
    pub fn share(&self, ways: f64) -> f32 {
        self.ease.at(match self.repeat {
            _ if !ways.is_finite() => 1.0,
            Repeat::Never => ways,
            Repeat::Looping => ways.fract(),
            Repeat::ToAndFro => 1.0 - (ways % 2.0 - 1.0).abs(),
        } as f32)
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        line.add("seconds", self.seconds);
        line.flag(&format!("{:?}", self.ease), self.ease != Ease::Linear);
        line.flag("looping", self.repeat == Repeat::Looping);
        line.flag("to_and_fro", self.repeat == Repeat::ToAndFro);
    }
}
