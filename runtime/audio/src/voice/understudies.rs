//! The crossfade from one of a voice's sources to the next.

use std::ops::Range;

use super::Source;
use crate::block::{BLOCK, Block};
use crate::fade::{Fade, JOIN};
use crate::lanes::Bank;
use crate::recording::PLANES;

/// The sources that a voice is leaving and is to take. Each stays until there is a way to send it back.
/// Times are on the voice's own clock.
pub struct Understudies {
    former: Source,
    /// The level of that.
    share: Fade,
    next: Source,
    /// If that is waiting for the crossfade to end, the time at which it is in its right place.
    cued: Option<u64>,
}

impl Understudies {
    pub const NONE: Understudies = Understudies {
        former: Source::Silence,
        share: Fade::OVER,
        next: Source::Silence,
        cued: None,
    };

    pub fn have_lanes(&self) -> bool {
        self.former.has_lanes() || self.next.has_lanes()
    }

    /// Makes `new` the next source, and leaves there what is to be freed. If it `continues`, it goes on
    /// from where the newest before it is.
    pub fn cue(
        &mut self,
        now: u64,
        pitch: f32,
        current: &Source,
        new: &mut Source,
        continues: bool,
    ) {
        let newest = match self.cued.replace(now) {
            Some(since) => {
                self.next.skip(now - since, pitch);
                &self.next
            }
            None => current,
        };
        if let (Source::Recording(new), Source::Recording(old), true) =
            (&mut *new, newest, continues)
        {
            new.take_over(old);
        }
        std::mem::swap(&mut self.next, new);
    }

    /// Puts the next source in the place of the current one, if it is waiting and may. Says whether it
    /// did. A voice that `is_heard` crossfades.
    pub fn advance(
        &mut self,
        now: u64,
        pitch: f32,
        current: &mut Source,
        is_heard: bool,
        banks: &mut [Bank],
    ) -> bool {
        if !is_heard {
            self.share = Fade::OVER;
        }
        if !self.share.is_over(now) {
            return false;
        }
        self.former.leave(banks);
        let Some(since) = self.cued.take() else { return false };
        self.next.skip(now - since, pitch);
        std::mem::swap(&mut self.former, current);
        std::mem::swap(&mut self.next, current);
        if is_heard {
            self.share = Fade::fall_from(1.0, now, JOIN);
        } else {
            self.former.leave(banks);
        }
        true
    }

    pub fn are_idle(&self, now: u64) -> bool {
        self.share.is_over(now) && self.cued.is_none()
    }

    /// Mixes in what is left of the former source, which `read` writes. It is `own` at sample `now`.
    pub fn blend(
        &mut self,
        own: u64,
        now: u64,
        span: Range<usize>,
        sound: &mut [Block],
        read: impl FnOnce(&mut Source, &mut [Block]),
    ) {
        if self.share.is_over(own) {
            return;
        }
        let (old, mut shares) = (&mut [[0.0; BLOCK]; PLANES][..sound.len()], [1.0; BLOCK]);
        read(&mut self.former, old);
        self.share.apply(own, now, &mut shares);
        for (new, old) in sound.iter_mut().zip(old) {
            span.clone().for_each(|i| new[i] += (old[i] - new[i]) * shares[i]);
        }
    }
}
