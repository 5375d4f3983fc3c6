//! What makes a value good, and how a node with a bad one is mended.

use glam::{Quat, Vec3, Vec3A};

use crate::Color;

/// The largest position, size or scale. Products of two still square without overflow.
pub const FAR: f32 = 1e9;

/// A bad value in a node. It never quotes the value, so a fault that lasts is one problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The attribute, as the user wrote it.
    pub attribute: &'static str,
    /// What it has to be, to follow "must be".
    pub need: &'static str,
}

/// A value whose attributes can be bad.
pub trait Checked: Clone {
    /// The first bad attribute.
    fn fault(&self) -> Option<Fault>;

    /// This value with each bad attribute taken from `last`, which has none.
    fn mended(&self, last: &Self) -> Self;
}

/// A condition on one attribute.
pub(crate) struct Rule<T> {
    pub holds: fn(&T) -> bool,
    pub need: &'static str,
}

impl<T> Rule<T> {
    /// The fault of an attribute that has this value, if it breaks the rule.
    #[inline]
    pub fn fault(&self, attribute: &'static str, value: &T) -> Option<Fault> {
        (!(self.holds)(value)).then_some(Fault { attribute, need: self.need })
    }
}

/// Implements [`Checked`] from a list of `field as "attribute": RULE`. After those can come
/// `fields: function`, for a fault that depends on more or has words of its own.
macro_rules! checks {
    ($node:ty { $($($field:ident).+ as $attribute:literal: $rule:expr,)* } $($($other:ident),+: $fault:expr)?) => {
        impl $crate::check::Checked for $node {
            #[inline(always)]
            fn fault(&self) -> Option<$crate::check::Fault> {
                $(if let Some(fault) = $rule.fault($attribute, &self.$($field).+) {
                    return Some(fault);
                })*
                $(if let Some(fault) = $fault(self) {
                    return Some(fault);
                })?
                None
            }

            fn mended(&self, last: &Self) -> Self {
                let mut mended = self.clone();
                $(if !($rule.holds)(&self.$($field).+) {
                    mended.$($field).+.clone_from(&last.$($field).+);
                })*
                $(if $fault(self).is_some() {
                    $(mended.$other.clone_from(&last.$other);)+
                })?
                mended
            }
        }
    };
}

pub(crate) use checks;

/// Whether each component is a number within [`FAR`].
#[inline]
pub fn near(vector: &Vec3) -> bool {
    Vec3A::from(*vector).abs().cmple(Vec3A::splat(FAR)).all()
}

#[inline]
pub(crate) fn shows(color: &Color) -> bool {
    up_to(color.channels(), 1.0)
}

#[inline]
fn up_to(vector: Vec3, most: f32) -> bool {
    let vector = Vec3A::from(vector);
    (vector.cmpge(Vec3A::ZERO) & vector.cmple(Vec3A::splat(most))).all()
}

pub(crate) fn lasts(seconds: &f64) -> bool {
    (0.0..=f64::from(FAR)).contains(seconds)
}

pub(crate) const VECTOR: Rule<Vec3> = Rule { holds: near, need: "numbers within ±1e9, not NaN" };

pub(crate) const SIZE: Rule<Vec3> =
    Rule { holds: |size| up_to(*size, FAR), need: "0 to 1e9 metres, not NaN" };

pub(crate) const METRES: Rule<f32> =
    Rule { holds: |x| (1e-3..=FAR).contains(x), need: "0.001 to 1e9 metres" };

pub(crate) const MULTIPLE: Rule<f32> =
    Rule { holds: |x| (0.0..=100.0).contains(x), need: "a multiple, 0 to 100" };

pub(crate) const SHARE: Rule<f32> = Rule { holds: |x| (0.0..=1.0).contains(x), need: "0 to 1" };

pub(crate) const TURN: Rule<Quat> = Rule {
    holds: |turn| (1e-12..=1e12).contains(&turn.length_squared()),
    need: "a rotation, not zero or NaN",
};

pub(crate) const COLOR: Rule<Color> = Rule { holds: shows, need: "a colour with channels 0 to 1" };

pub(crate) const FADE: Rule<Option<f64>> =
    Rule { holds: |fade| fade.as_ref().is_none_or(lasts), need: "0 to 1e9 seconds" };
