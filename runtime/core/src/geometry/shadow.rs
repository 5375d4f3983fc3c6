//! How much sound the detours bring, given which walls are in the way of each.
//!
//! For each level of sound, the detours that pass at least that much make openings. An opening is
//! worth less the further out it is, and the narrower it is for that distance, so a seam is worth
//! nothing and a gap that closes fades. Each level takes its own best direction, and clearness is
//! the sum over levels. Walls are told apart only by what they pass, so it hardly matters how a
//! wall is cut into pieces.

use glam::Vec4;

use super::spans::{Round, Span};

/// The offset at which a wall that the line only grazes is taken to end. It is never 0, which
/// keeps ratios of offsets finite.
const LEAST: Vec4 = Vec4::splat(1e-8);

/// The walls in the way of one shape of detour.
pub(super) struct Shadow {
    /// What the straight line passes.
    deep: f32,
    /// The offset below which nothing passes more than `deep`.
    edge: Round,
    /// The offset below which nothing passes more than `dim`.
    rim: Round,
    dim: Round,
    /// Each wall, with the share of sound that it passes.
    walls: Vec<(Span, f32)>,
}

impl Shadow {
    /// That of the walls that the straight line crosses.
    pub fn new(crossed: impl Iterator<Item = (Option<Span>, f32)>) -> Shadow {
        let (zero, one, walls) = ([Vec4::ZERO; 2], [Vec4::ONE; 2], Vec::with_capacity(12));
        let mut it = Shadow { deep: 1.0, edge: one, rim: zero, dim: one, walls };
        for (span, passes) in crossed {
            let end = span.map_or(zero, |span| span.end);
            for (half, end) in end.into_iter().enumerate() {
                let is_last = end.cmpgt(it.rim[half]);
                it.dim[half] = Vec4::select(is_last, Vec4::splat(passes), it.dim[half]);
                it.rim[half] = it.rim[half].max(end);
                it.edge[half] = it.edge[half].min(end.max(LEAST));
            }
            it.deep *= passes;
            it.walls.push((Span { start: zero, end }, passes));
        }
        it
    }

    /// Adds a wall that only detours meet.
    pub fn add(&mut self, span: Span, passes: f32) {
        for half in 0..2 {
            let extend = |offset: &mut Vec4, most: Vec4| {
                let covers = span.start[half].cmple(*offset) & most.cmpge(Vec4::splat(passes));
                *offset = Vec4::select(covers, offset.max(span.end[half]), *offset);
            };
            extend(&mut self.edge[half], Vec4::splat(self.deep));
            extend(&mut self.rim[half], self.dim[half]);
        }
        self.walls.push((span, passes));
    }

    /// 1 for each direction that may yet have an opening, and 0 for the rest. It is `None` if the
    /// clearness cannot be more than `best`, whatever else is added.
    pub fn hopes(&self, best: f32) -> Option<Round> {
        let Shadow { deep, edge, rim, dim, .. } = self;
        let nearest = worth(edge[0].min(edge[1])).max_element();
        let bright = worth(rim[0].max(edge[0]).min(rim[1].max(edge[1]))).max_element();
        let dim = dim[0].max(dim[1]).max_element();
        let is_open = |edge: Vec4| Vec4::select(edge.cmplt(Vec4::ONE), Vec4::ONE, Vec4::ZERO);
        let most = deep + (dim - deep) * nearest + (1.0 - dim) * bright;
        (most > best).then(|| [is_open(edge[0]), is_open(edge[1])])
    }

    /// The clearness that these detours give.
    pub fn clearness(&self) -> f32 {
        let mut stretches = Vec::with_capacity(16);
        self.sweep(0, &mut stretches);
        let parted = stretches.len();
        self.sweep(1, &mut stretches);

        // Each turn adds the levels from `level` to the next that any detour passes.
        let (mut level, mut clearness) = (self.deep, self.deep);
        loop {
            let (mut best, mut next) = (Vec4::ZERO, Vec4::MAX);
            for half in [&stretches[..parted], &stretches[parted..]] {
                let (mut found, mut left) = (Vec4::ZERO, Vec4::ONE);
                for it in half {
                    let is_open = it.passes.cmpgt(Vec4::splat(level));
                    found += Vec4::select(is_open, left * it.worth, Vec4::ZERO);
                    left *= Vec4::select(is_open, it.leaves, Vec4::ONE);
                    next = next.min(Vec4::select(is_open, it.passes, Vec4::MAX));
                }
                best = best.max(found);
            }
            let next = next.min_element();
            if next > 1.0 {
                return clearness;
            }
            clearness += (next - level) * best.max_element();
            level = next;
        }
    }

    /// Cuts the offsets in four of the directions wherever a wall starts or ends.
    fn sweep(&self, half: usize, stretches: &mut Vec<Stretch>) {
        let mut offset = self.edge[half];
        while offset.cmplt(Vec4::ONE).any() {
            let mut passes = Vec4::select(offset.cmplt(Vec4::ONE), Vec4::ONE, Vec4::ZERO);
            let mut next = Vec4::ONE;
            for &(Span { start, end }, share) in &self.walls {
                let (start, end) = (start[half], end[half]);
                let (is_ahead, lasts) = (start.cmpgt(offset), end.cmpgt(offset));
                passes *= Vec4::select(lasts & !is_ahead, Vec4::splat(share), Vec4::ONE);
                next = next.min(Vec4::select(is_ahead, start, Vec4::select(lasts, end, Vec4::ONE)));
            }
            // In this form, two openings side by side are worth just what they would be as one.
            let leaves = offset / next;
            stretches.push(Stretch { passes, leaves, worth: worth(offset) - leaves * worth(next) });
            offset = next;
        }
    }
}

/// In each of four directions, a range of offsets over which detours meet the same walls.
struct Stretch {
    passes: Vec4,
    /// What it is worth if it is the first opening.
    worth: Vec4,
    /// The share of their worth that it leaves to openings further out.
    leaves: Vec4,
}

/// What an opening that starts at an offset and never ends is worth: 1 at 0, easing to 0 at 1.
fn worth(offset: Vec4) -> Vec4 {
    1.0 - offset * offset * (3.0 - 2.0 * offset)
}
