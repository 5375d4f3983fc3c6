//! A group's own clock, which can be paused and counts beats, and deadlines on it.
//!
//! A position is kept as an exact number and rounded to a sample only to be fired, so a chain of
//! waits never drifts.

use super::interval::{Interval, Unit};
use super::tempo::Tempo;
use crate::{Tick, Time};

const RATE: f64 = Time::RATE as f64;
/// Samples in a minute.
const MINUTE: f64 = 60.0 * RATE;
/// A sample on which one of these parts of a beat falls is taken to be exactly there. So what
/// starts on another timer's tick stays locked to that timer.
const PARTS: f64 = 960.0;

/// Maps the run's time to a group's. *Local* samples leave out the time that it was paused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    paused: bool,
    /// When it last paused or resumed, and the local sample then.
    since: Time,
    local: u64,
    /// The local sample at which the tempo last changed, and the beat and the pace then.
    origin: f64,
    beat: f64,
    bpm: f64,
    tempo: Tempo,
    /// A bar's number, and the beat at which it began.
    downbeat: (f64, f64),
}

impl Clock {
    /// That of a scene that has never been paused or given a tempo.
    pub const DEFAULT: Clock = Clock {
        paused: false,
        since: Time::ZERO,
        local: 0,
        origin: 0.0,
        beat: 0.0,
        bpm: Tempo::DEFAULT.bpm,
        tempo: Tempo::DEFAULT,
        downbeat: (0.0, 0.0),
    };

    /// The same clock, with its first beat `now`.
    pub fn counting_from(self, now: Time, tempo: Tempo) -> Clock {
        let origin = self.local(now).samples() as f64;
        Clock { origin, beat: 0.0, bpm: tempo.bpm, tempo, downbeat: (0.0, 0.0), ..self }
    }

    /// Takes new values, with no jump in time, beat or bar.
    #[inline]
    pub fn set(&mut self, now: Time, paused: bool, tempo: Tempo) {
        if paused != self.paused {
            (self.local, self.since, self.paused) = (self.local(now).samples(), now, paused);
        }
        let local = self.local(now).samples() as f64;
        if tempo.bar != self.tempo.bar {
            let beat = self.snapped_beat(local);
            let bar = self.bar_of(beat).floor();
            // A bar that is already longer than that ends with its present beat.
            let began = self.beat_of(bar).max(beat.ceil() - f64::from(tempo.bar));
            (self.downbeat, self.tempo.bar) = ((bar, began), tempo.bar);
        }
        if tempo.bpm != self.tempo.bpm {
            let done = ((local - self.origin) / (self.tempo.glide * RATE)).min(1.0);
            let bpm = self.bpm + (self.tempo.bpm - self.bpm) * done;
            *self = Clock { origin: local, beat: self.beat_at(local), bpm, tempo, ..*self };
        }
    }

    /// Whether it is standing still.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The tempo that it has, or is gliding to.
    pub fn tempo(&self) -> Tempo {
        self.tempo
    }

    /// Its own time at `now`.
    #[inline]
    pub fn local(&self, now: Time) -> Time {
        let since =
            if self.paused { 0 } else { now.samples().saturating_sub(self.since.samples()) };
        Time::from_samples(self.local + since)
    }

    /// When its own time is `local`, unless it is paused.
    pub fn when(&self, local: Time) -> Option<Time> {
        let ahead = local.samples().saturating_sub(self.local);
        (!self.paused).then(|| Time::from_samples(self.since.samples().saturating_add(ahead)))
    }

    /// The minutes that the glide takes, and the beats in it.
    fn glide(&self) -> (f64, f64) {
        let minutes = self.tempo.glide / 60.0;
        (minutes, 0.5 * (self.bpm + self.tempo.bpm) * minutes)
    }

    fn beat_at(&self, local: f64) -> f64 {
        let (minutes, (glide, beats)) = ((local - self.origin) / MINUTE, self.glide());
        self.beat
            + match (0.0..glide).contains(&minutes) {
                true => (self.bpm + 0.5 * (self.tempo.bpm - self.bpm) * minutes / glide) * minutes,
                false => beats + self.tempo.bpm * (minutes - glide),
            }
    }

    fn local_at(&self, beat: f64) -> f64 {
        let (ahead, (glide, beats)) = (beat - self.beat, self.glide());
        let minutes = if (0.0..beats).contains(&ahead) {
            // The root of the quadratic, in the form that is also right for no acceleration.
            let gain = 2.0 * (self.tempo.bpm - self.bpm) / glide * ahead;
            2.0 * ahead / (self.bpm + (self.bpm * self.bpm + gain).sqrt())
        } else if ahead < 0.0 {
            ahead / self.bpm
        } else {
            glide + (ahead - beats) / self.tempo.bpm
        };
        self.origin + minutes * MINUTE
    }

    fn snapped_beat(&self, local: f64) -> f64 {
        let beat = self.beat_at(local);
        let part = (beat * PARTS).round() / PARTS;
        if nearest(self.local_at(part)) == nearest(local) { part } else { beat }
    }

    fn bar_of(&self, beat: f64) -> f64 {
        self.downbeat.0 + (beat - self.downbeat.1) / f64::from(self.tempo.bar)
    }

    fn beat_of(&self, bar: f64) -> f64 {
        self.downbeat.1 + (bar - self.downbeat.0) * f64::from(self.tempo.bar)
    }
}

/// The nearest sample. Two sums for one beat can fall either side of a half, so that leans up.
fn nearest(local: f64) -> Time {
    Time::from_samples((local + 0.500_01) as u64)
}

/// The present, as one source sees it.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// The run's time.
    pub time: Time,
    /// Its group's clock.
    pub clock: Clock,
    /// How many frames it has been given.
    pub frames: u64,
}

/// An exact position in each [`Unit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark([f64; 4]);

/// An exact position in one [`Unit`], to wait for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deadline(Interval);

impl Mark {
    /// The position that is an interval later.
    pub fn after(&self, Interval { unit, amount }: Interval) -> Deadline {
        Deadline(Interval { unit, amount: self.0[unit as usize] + amount })
    }

    /// How many of `length` have passed from `earlier` to this.
    pub fn since(&self, earlier: &Mark, length: Interval) -> f64 {
        (self.0[length.unit as usize] - earlier.0[length.unit as usize]) / length.amount
    }
}

impl Deadline {
    /// Whether it can only be reached by a frame.
    pub fn counts_frames(&self) -> bool {
        self.0.unit == Unit::Frames
    }
}

impl Moment {
    /// Its group's own time.
    pub fn local(&self) -> Time {
        self.clock.local(self.time)
    }

    /// The present position.
    pub fn mark(&self) -> Mark {
        let local = self.local().samples() as f64;
        self.mark_at(local, self.clock.snapped_beat(local))
    }

    /// The position of a deadline that is being fired: exactly its own, unless that is past.
    pub fn reach(&self, deadline: Deadline) -> Mark {
        let Some(local) = self.local_at(deadline).filter(|at| nearest(*at) == self.local()) else {
            return self.mark();
        };
        let beat = match deadline.0 {
            Interval { unit: Unit::Beats, amount } => amount,
            Interval { unit: Unit::Bars, amount } => self.clock.beat_of(amount),
            _ => self.clock.snapped_beat(local),
        };
        self.mark_at(local, beat)
    }

    /// When a deadline falls, which may be past. It is not known while the clock is paused, nor for
    /// a frame that has not come.
    pub fn due(&self, deadline: Deadline) -> Option<Time> {
        match self.local_at(deadline) {
            Some(local) => self.clock.when(nearest(local)),
            None if self.frames as f64 >= deadline.0.amount.round() => {
                self.clock.when(self.local())
            }
            None => None,
        }
    }

    /// The first multiple of `grid` that falls on a later sample, or on this one if `now_too`.
    pub fn next_multiple(&self, grid: Interval, now_too: bool) -> Deadline {
        let count = (self.mark().0[grid.unit as usize] / grid.amount).round();
        let first = if now_too { self.local() } else { self.local().next() };
        let is_past = match self.local_at(Deadline(grid * count)) {
            Some(local) => nearest(local) < first,
            None => count * grid.amount < (self.frames + u64::from(!now_too)) as f64,
        };
        Deadline(grid * (count + f64::from(is_past)))
    }

    /// Whether a deadline is now or past.
    pub fn has_reached(&self, deadline: Deadline) -> bool {
        self.due(deadline).is_some_and(|due| due <= self.time)
    }

    /// A tick at `mark`, which is now.
    pub fn tick(&self, index: u64, Mark([_, beat, bar, _]): Mark) -> Tick {
        Tick { index, time: self.time, beat, bar }
    }

    fn mark_at(&self, local: f64, beat: f64) -> Mark {
        Mark([local / RATE, beat, self.clock.bar_of(beat), self.frames as f64])
    }

    fn local_at(&self, Deadline(Interval { unit, amount }): Deadline) -> Option<f64> {
        match unit {
            Unit::Seconds => Some(amount * RATE),
            Unit::Beats => Some(self.clock.local_at(amount)),
            Unit::Bars => Some(self.clock.local_at(self.clock.beat_of(amount))),
            Unit::Frames => None,
        }
    }
}
