//! A function from −1 to 1, as points with straight lines between.

use super::unit::Number;
use super::{ROW, tame};

/// It holds its own copy of the points, so that taking new ones frees nothing.
#[derive(Clone)]
pub(super) struct Table {
    /// At each point, the value that it is gliding from and the one that it is gliding to.
    points: Vec<[f32; 2]>,
    /// The share of that glide that is done.
    share: Number,
}

impl Table {
    /// There must be two points or more.
    pub fn new(points: &[f32]) -> Table {
        Table { points: points.iter().map(|y| [*y; 2]).collect(), share: Number::at(1.0) }
    }

    pub fn aim(&mut self, targets: &[f32], samples: u64) {
        if self.points.iter().map(|[_, to]| to).ne(targets) {
            let share = std::mem::replace(&mut self.share, Number::at(0.0)).value();
            self.share.aim(1.0, samples);
            for (point, target) in self.points.iter_mut().zip(targets) {
                *point = [blend(point.map(f64::from), share) as f32, *target];
            }
        }
    }

    pub fn run(&mut self, out: &mut [f64]) {
        let (mut shares, last) = ([0.0; ROW], self.points.len() - 1);
        self.share.run(&mut shares[..out.len()]);
        for (x, share) in out.iter_mut().zip(shares) {
            let place = (0.5 + 0.5 * tame(*x).clamp(-1.0, 1.0)) * last as f64;
            let below = (place as usize).min(last - 1);
            let ends = [below, below + 1].map(|at| blend(self.points[at].map(f64::from), share));
            *x = blend(ends, place - below as f64);
        }
    }
}

fn blend([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}
