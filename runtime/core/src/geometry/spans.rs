//! Ranges of offset, solved from linear limits for eight directions at once.

use glam::Vec4;

use super::hull::MOST_FACES;

/// A number for each of eight directions round the line.
pub(super) type Round = [Vec4; 2];

/// The offsets at which a wall is in the way. Where it never is, `start` is 1 or more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: Round,
    pub end: Round,
}

/// A [`Span`] as the reciprocals of its offsets, so that solving takes no branch by direction.
#[derive(Clone, Copy)]
pub(super) struct Met {
    start: Round,
    end: Round,
}

impl Met {
    pub const NEVER: Met = Met { start: [Vec4::ONE; 2], end: [Vec4::MAX; 2] };
    const ALWAYS: Met = Met { start: [Vec4::MAX; 2], end: [Vec4::ONE; 2] };

    pub fn include(&mut self, other: Met) {
        for half in 0..2 {
            let (start, end) = (&mut self.start[half], &mut self.end[half]);
            let is_met = other.start[half].cmpgt(other.end[half]);
            *start = Vec4::select(is_met, start.max(other.start[half]), *start);
            *end = Vec4::select(is_met, end.min(other.end[half]), *end);
        }
    }

    pub fn span(self) -> Option<Span> {
        // The reciprocal of the largest number is subnormal, and those are slow.
        let offsets = |round: Round| round.map(|it| it.min(Vec4::splat(1e9)).recip());
        let is_met = self.start[0].max(self.start[1]).cmpgt(Vec4::ONE).any();
        is_met.then(|| Span { start: offsets(self.start), end: offsets(self.end) })
    }
}

/// The condition that `slope * q + base + rise * offset` is 0 or less.
#[derive(Clone, Copy, Default)]
struct Limit {
    slope: f32,
    base: f32,
    rise: Round,
}

/// Conditions on a place `q` along a detour, and on the detour's offset.
#[derive(Default)]
pub(super) struct Limits {
    /// Those that limit `q` from above, and those that limit it from below.
    sides: [[Limit; MOST_FACES + 1]; 2],
    counts: [usize; 2],
}

impl Limits {
    pub fn clear(&mut self) {
        self.counts = [0; 2];
    }

    pub fn add(&mut self, slope: f32, base: f32, rise: Round) {
        let side = usize::from(slope < 0.0);
        self.sides[side][self.counts[side]] = Limit { slope, base, rise };
        self.counts[side] += 1;
    }

    /// The offsets at which some `q` meets every condition: those at which each upper limit is
    /// above each lower one (Fourier-Motzkin elimination).
    pub fn solve(&self) -> Met {
        let mut met = Met::ALWAYS;
        for upper in &self.sides[0][..self.counts[0]] {
            for lower in &self.sides[1][..self.counts[1]] {
                // The pair asks that `rise * offset` be at most `room`.
                let room = lower.slope * upper.base - upper.slope * lower.base;
                let scale = 1.0 / (room.abs() + 1e-12);
                let (a, b) = (upper.slope * scale, lower.slope * scale);
                for half in 0..2 {
                    let rise = a * lower.rise[half] - b * upper.rise[half];
                    if room >= 0.0 {
                        met.end[half] = met.end[half].max(rise);
                    } else {
                        met.start[half] = met.start[half].min(-rise);
                    }
                }
            }
        }
        met
    }
}
