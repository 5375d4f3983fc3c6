//! From a direction or a channel to the gains of the output.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use sonorama_dsl::Output;

use crate::block::Row;
use crate::effects::LATE;
use crate::harmonics::harmonics;
use crate::hrtf::Hrtf;
use crate::sums::SPEAKERS;

const H: f32 = FRAC_1_SQRT_2;

/// The gains into left and right of each channel of 7.1.
pub const DOWNMIX: [[f32; 2]; 8] =
    [[1.0, 0.0], [0.0, 1.0], [H, H], [0.0, 0.0], [H, 0.0], [0.0, H], [H, 0.0], [0.0, H]];

/// The speakers on the right of the listener, from the front: the channel of each and of its twin on
/// the left, and the way to it as `[right, ahead]`. They stand at 0°, 30° and 110°.
const FIVE: &[([usize; 2], Vec2)] = &[
    ([2, 2], Vec2::Y),
    ([1, 0], vec2(0.5, 0.866)),
    ([5, 4], vec2(0.940, -0.342)),
    ([4, 5], vec2(-0.940, -0.342)),
];
/// At 0°, 30°, 90° and 150°.
const SEVEN: &[([usize; 2], Vec2)] = &[
    ([2, 2], Vec2::Y),
    ([1, 0], vec2(0.5, 0.866)),
    ([7, 6], Vec2::X),
    ([5, 4], vec2(0.5, -0.866)),
    ([4, 5], vec2(-0.5, -0.866)),
];

/// Gains into the rows of a bus, in the lanes that [`Sums`](crate::sums::Sums) gives a meaning to.
#[derive(Clone, Copy, Default)]
pub struct Gains {
    pub near: Row,
    pub sphere: Option<Row>,
}

impl Gains {
    #[inline]
    fn speakers(&mut self) -> &mut [f32] {
        &mut self.near.0[SPEAKERS]
    }

    /// Multiplies them. What is too faint to hear is zero, which keeps its products out of the
    /// denormal numbers.
    #[inline]
    pub fn scaled(mut self, gain: f32) -> Gains {
        for row in [&mut self.near].into_iter().chain(&mut self.sphere) {
            row.0 = row.0.map(|x| if (x * gain).abs() < 1e-10 { 0.0 } else { x * gain });
        }
        self
    }
}

/// What a scene asks for, and what there is to play it on.
#[derive(Default)]
pub struct Speakers {
    output: Output,
    /// The channels that the mixer fills. It is never `Headphones`.
    pub layout: Output,
    /// The nearest to `output` that fits in those.
    rendering: Output,
    pub hrtf: Option<Arc<Hrtf>>,
}

impl Speakers {
    /// Until there is an `hrtf`, headphones are speakers.
    pub fn set(&mut self, output: Output, layout: Output) {
        use Output::*;
        let rendering = match (output, layout) {
            (_, Ambix(_) | Mono) | (Surround71, Surround71) => layout,
            (Mono, _) => Mono,
            (Headphones, _) if self.hrtf.is_some() => Headphones,
            (Surround51 | Surround71, Surround51 | Surround71) => Surround51,
            _ => Stereo,
        };
        (self.output, self.layout, self.rendering) = (output, layout, rendering);
    }

    pub fn is_headphones(&self) -> bool {
        self.rendering == Output::Headphones
    }

    /// For a sound whose [mean direction](super::Bearing) from the head is `toward`.
    #[inline]
    pub fn pan(&self, toward: Vec3) -> Gains {
        let sphere =
            |gain| Gains { sphere: Some(Row(harmonics(toward))), ..Gains::default() }.scaled(gain);
        match (self.rendering, &self.hrtf) {
            (Output::Headphones, Some(hrtf)) => {
                // A wide sound lacks the higher orders, and the loudness that they carry.
                let shares = hrtf.order_shares().into_iter().rev();
                sphere(
                    shares
                        .fold(0.0, |sum, share| sum * toward.length_squared() + share)
                        .sqrt()
                        .recip(),
                )
            }
            (Output::Ambix(_), _) => sphere(1.0),
            _ => self.pan_on_speakers(toward),
        }
    }

    #[inline]
    fn pan_on_speakers(&self, toward: Vec3) -> Gains {
        match self.rendering {
            Output::Mono if self.layout == Output::Mono => self.pair(1.0, 1.0),
            Output::Mono => self.pair(H, H),
            Output::Surround51 => surround(FIVE, toward),
            Output::Surround71 => surround(SEVEN, toward),
            _ => self.balance(toward.x),
        }
    }

    /// Equal power between the front pair, from −1 to 1.
    #[inline]
    pub fn balance(&self, side: f32) -> Gains {
        let share = |side: f32| (0.5 + 0.5 * side).clamp(0.0, 1.0).sqrt();
        self.pair(share(-side), share(side))
    }

    #[inline]
    fn pair(&self, left: f32, right: f32) -> Gains {
        let (mut gains, mid) = (Gains::default(), 0.5 * (left + right));
        match (self.rendering, self.layout) {
            (Output::Ambix(_), _) => {
                gains.sphere.insert(Row::default()).0[..2].copy_from_slice(&[mid, left - mid])
            }
            (_, Output::Mono) => gains.speakers()[0] = mid,
            (Output::Mono, _) => gains.speakers()[..2].fill(mid),
            _ => gains.speakers()[..2].copy_from_slice(&[left, right]),
        }
        gains
    }

    /// The speaker that plays a channel of 7.1, if that is not the front pair's to play.
    fn own_speaker(&self, channel: usize) -> Option<usize> {
        match (self.rendering, channel) {
            (Output::Surround51, 6..) => Some(channel - 2),
            (Output::Surround51 | Output::Surround71, 2..) => Some(channel),
            _ => None,
        }
    }

    /// For a [plane](crate::recording::PLANES) of a placeless sound.
    pub fn plane(&self, plane: usize) -> Gains {
        match (plane, self.own_speaker(plane)) {
            (0, _) => self.pair(1.0, 1.0),
            (1, _) => self.pair(1.0, -1.0),
            (_, Some(speaker)) => {
                // The first two planes have it mixed in.
                let mut gains = self.pair(-DOWNMIX[plane][0], -DOWNMIX[plane][1]);
                gains.speakers()[speaker] = 1.0;
                gains
            }
            (_, None) => Gains::default(),
        }
    }

    /// For a sound that goes straight to a channel of the scene's output.
    pub fn channel(&self, channel: usize) -> Gains {
        let mut gains = Gains::default();
        match (self.output, self.rendering) {
            _ if channel >= self.output.channels() => {}
            (Output::Ambix(_), Output::Ambix(_)) => {
                gains.sphere.insert(Row::default()).0[channel] = 1.0
            }
            (Output::Ambix(_) | Output::Mono, _) if channel == 0 => gains = self.plane(0),
            (Output::Ambix(_), _) => {}
            _ => match self.own_speaker(channel) {
                Some(speaker) => gains.speakers()[speaker] = 1.0,
                None => gains = self.pair(DOWNMIX[channel][0], DOWNMIX[channel][1]),
            },
        }
        gains
    }

    /// Where one of the tails of a reverb comes from, for them to surround the listener. Even ones are
    /// on the left.
    pub fn around(&self, tail: usize) -> Vec3 {
        let side = if tail.is_multiple_of(2) { -1.0 } else { 1.0 };
        if self.rendering == Output::Stereo {
            return Vec3::X * side;
        }
        let (sin, cos) = (((tail / 2) as f32 + 0.5) * (TAU / LATE as f32)).sin_cos();
        let lift = if (tail / 2 + tail).is_multiple_of(2) { 0.35 } else { -0.35 };
        vec3(side * sin, lift, -cos).normalize()
    }

    /// The gains for that, after a bus's sphere has been decoded.
    pub fn around_decoded(&self, tail: usize) -> Gains {
        let toward = self.around(tail);
        if self.is_headphones() { self.balance(toward.x.signum()) } else { self.pan(toward) }
    }
}

/// Between the two speakers on each side of it. As it rises or widens, its power spreads over all.
fn surround(speakers: &[([usize; 2], Vec2)], toward: Vec3) -> Gains {
    let (level, side) = (vec2(toward.x.abs(), -toward.z), usize::from(toward.x < 0.0));
    let (mut gains, focus) = (Gains::default(), level.length_squared().min(1.0));
    let powers = gains.speakers();
    let count = 2 * speakers.len() - 3;
    speakers
        .iter()
        .flat_map(|(twins, _)| twins)
        .for_each(|it| powers[*it] = (1.0 - focus) / count as f32);
    for [(first, from), (second, to)] in speakers.array_windows() {
        let shares = vec2(to.perp_dot(level), level.perp_dot(*from));
        if shares.min_element() >= 0.0 {
            let shares = shares.normalize_or_zero();
            powers[first[side]] += focus * shares.x * shares.x;
            powers[second[side]] += focus * shares.y * shares.y;
            break;
        }
    }
    powers.iter_mut().for_each(|power| *power = power.sqrt());
    gains
}
