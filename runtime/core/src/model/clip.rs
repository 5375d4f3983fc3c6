//! A model's clips, and the values that they give its nodes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use sonorama_dsl::tree::ClipMoment;
use sonorama_dsl::{Animation, Clip};

use super::skeleton::{Skeleton, lerp, slerp};
use crate::Unusable;

/// The most clips that a message lists.
const LISTED: usize = 40;

pub struct Clips(pub Vec<Recording>);

/// One clip.
pub struct Recording {
    pub name: Option<String>,
    /// Seconds from 0 to its last key.
    pub length: f32,
    pub channels: Vec<Channel>,
}

/// One property of one node, through time.
pub struct Channel {
    /// Which of a pose's values it sets.
    pub target: Range<usize>,
    pub between: Between,
    /// At least one, and in order.
    pub times: Arc<[f32]>,
    /// For each time, a value. That of a spline is between its slopes in and out.
    pub keys: Arc<[f32]>,
}

/// What a channel does between two keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Between {
    Step,
    Line,
    Arc,
    Spline,
}

/// An [`Animation`] in its simplest terms, so that those which look alike are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pose {
    first: Cue,
    /// With the bits of its share.
    second: Option<(Cue, u32)>,
}

/// Some clips, and the bits of a time within them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Cue(Range<usize>, u32);

impl Clips {
    pub fn pose(&self, animation: &Animation) -> Result<Pose, Unusable> {
        let first = self.cue(&animation.first)?;
        let Some((second, share)) = &animation.second else {
            return Ok(Pose { first, second: None });
        };
        let second = self.cue(second)?;
        Ok(match share {
            1.0.. => Pose { first: second, second: None },
            _ if *share > 0.0 => Pose { first, second: Some((second, share.to_bits())) },
            _ => Pose { first, second: None },
        })
    }

    pub fn values(&self, pose: &Pose, skeleton: &Skeleton) -> Vec<f32> {
        let play = |Cue(clips, seconds): &Cue| {
            let mut values = skeleton.rest.clone();
            for channel in self.0[clips.clone()].iter().flat_map(|clip| &clip.channels) {
                channel.sample(f32::from_bits(*seconds), &mut values[channel.target.clone()]);
            }
            values
        };
        let first = play(&pose.first);
        match &pose.second {
            Some((second, share)) => skeleton.blend(&first, &play(second), f32::from_bits(*share)),
            None => first,
        }
    }

    fn cue(&self, moment: &ClipMoment) -> Result<Cue, Unusable> {
        let clips = match &moment.clip {
            Clip::All => 0..self.0.len(),
            &Clip::Numbered(n) if n < self.0.len() => n..n + 1,
            // The number is not quoted, since it may count up from frame to frame.
            Clip::Numbered(_) => return Err(self.lacks("of that number")),
            Clip::Named(name) => {
                let is_plain = name.numbers().next().is_none();
                let text = if is_plain { Cow::from(name.text()) } else { name.to_string().into() };
                let n = self.0.iter().position(|clip| clip.name.as_deref() == Some(&text));
                n.map(|n| n..n + 1).ok_or_else(|| self.lacks(&format!("named {text:?}")))?
            }
        };
        let length = self.0[clips.clone()].iter().fold(0.0, |most, clip| clip.length.max(most));
        let seconds = match moment.once {
            true => moment.seconds.min(length.into()),
            false => moment.seconds.rem_euclid(length.into()),
        };
        // This also clears the NaN of a loop of no length.
        Ok(Cue(clips, (seconds as f32).max(0.0).to_bits()))
    }

    fn lacks(&self, which: &str) -> Unusable {
        if self.0.is_empty() {
            let remedy = "Leave out `pose`, or export it again with its animations";
            return Unusable::new("has no clips", remedy);
        }
        let label = |(n, clip): (usize, &Recording)| match &clip.name {
            Some(name) => format!("{name:?} ({n})"),
            None => n.to_string(),
        };
        let list = Vec::from_iter(self.0.iter().enumerate().take(LISTED).map(label)).join(", ");
        let more = match self.0.len().saturating_sub(LISTED) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        Unusable::new(format!("has no clip {which}"), format!("Use one of its clips: {list}{more}"))
    }
}

impl Channel {
    fn sample(&self, seconds: f32, out: &mut [f32]) {
        let (Channel { between, times, keys, .. }, width) = (self, out.len());
        let row = |n: usize| &keys[n * width..][..width];
        let value = |key: usize| row(if *between == Between::Spline { 3 * key + 1 } else { key });
        let next = times.partition_point(|&time| time <= seconds);
        let last = next.saturating_sub(1);
        if next == 0 || next == times.len() {
            return out.copy_from_slice(value(last));
        }
        let (from, to, span) = (value(last), value(next), times[next] - times[last]);
        let t = (seconds - times[last]) / span;
        match between {
            Between::Step => out.copy_from_slice(from),
            Between::Line => lerp(from, to, t, out),
            Between::Arc => slerp(from, to, t, out),
            Between::Spline => {
                lerp(from, to, t * t * (3.0 - 2.0 * t), out);
                let slopes = row(3 * last + 2).iter().zip(row(3 * next));
                for (out, (leaving, arriving)) in out.iter_mut().zip(slopes) {
                    *out += span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                }
            }
        }
    }
}
