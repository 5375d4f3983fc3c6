//! Bent paths from a listener to a source, and which of them a wall is in the way of.
//!
//! A detour leaves the straight line, runs beside it at some offset, and comes back. As the offset
//! grows in one direction, a convex wall is in the way over a single range of offsets. That range
//! is solved for, not sampled, so it moves smoothly and neither a seam nor a thin post is missed.

use glam::{Vec3, Vec4, Vec4Swizzles, vec4};

use super::hull::Face;
use super::spans::{Limits, Met, Round, Span};

/// The largest offset, in metres. Elsewhere offsets are shares of this.
pub(super) const REACH: f32 = 1.5;

// The directions are 22.5° off level and off upright. One that ran along the edge of a door or a
// window would go from missing the opening to crossing all of it in one step.
const COS: f32 = 0.923_879_5;
const SIN: f32 = 0.382_683_43;
const SIDEWAYS: Vec4 = vec4(COS, COS, SIN, SIN);
const UPWARDS: Vec4 = vec4(SIN, -SIN, COS, -COS);

/// A detour has three parts. The first two are the legs, which are numbered as their ends are.
const MIDDLE: usize = 2;

/// The detours of one shape, at every offset and in every direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detours {
    ahead: Vec3,
    /// By axis, an offset of 1 in each of the first four directions.
    round: [Vec4; 3],
    length: f32,
    /// How many metres along the line each bend is from its end, at an offset of 0.
    lead: f32,
    /// How many metres it has come back from there, at an offset of 1.
    lean: f32,
}

impl Detours {
    /// How many metres past either end a detour can go.
    pub const BEHIND: f32 = 1.5;

    /// Two shapes, each for what the other misses. The first swings wide and back, so it finds a
    /// door that an end has just walked past. The second has one bend, half way, so it leaves at
    /// a narrow angle from an end that is in a corner or a corridor.
    pub fn between([from, to]: [Vec3; 2]) -> [Detours; 2] {
        let (ahead, length) = (to - from).normalize_and_length();
        let side = ahead.cross(Vec3::Y).normalize_or(Vec3::X) * REACH;
        let up = side.cross(ahead);
        let round = [0, 1, 2].map(|axis| SIDEWAYS * side[axis] + UPWARDS * up[axis]);
        let narrow = Detours { ahead, round, length, lead: length / 2.0, lean: 0.0 };
        let lead = narrow.lead.min(0.5);
        [Detours { lead, lean: lead + Detours::BEHIND, ..narrow }, narrow]
    }

    /// Which of them meet a hull. It is only right in the directions where `wanted` is 1, not 0.
    pub fn span(&self, hull: &[Face], wanted: Round, limits: &mut Limits) -> Option<Span> {
        let &Detours { lead, lean, length, .. } = self;
        // A face that a part is always in front of rules that part out, and one that it is never
        // in front of cannot matter. `ever` has four bits for each face.
        let (mut always, mut ever) = (if lean == 0.0 { 1 << MIDDLE } else { 0 }, 0);
        for (index, face) in hull.iter().enumerate() {
            let [low, high] = self.heights(face, wanted);
            always |= low.cmpgt(Vec4::ZERO).bitmask();
            ever |= u64::from(high.cmpgt(Vec4::ZERO).bitmask()) << (4 * index);
        }
        let mut parts = !always & 0b111;
        if parts == 0 {
            return None;
        }
        let mut met = Met::NEVER;
        while parts != 0 {
            let part = parts.trailing_zeros() as usize;
            parts &= parts - 1;
            limits.clear();
            if part == MIDDLE {
                // A point of the middle is `q` metres along the line.
                limits.add(-1.0, lead, [Vec4::splat(-lean); 2]);
                limits.add(1.0, lead - length, [Vec4::splat(-lean); 2]);
            } else {
                // A point of a leg is `1 / q` of the way from its end to its bend.
                limits.add(-1.0, 1.0, [Vec4::ZERO; 2]);
            }
            let mut faces = ever >> part & 0x1111_1111_1111_1111;
            while faces != 0 {
                let face = &hull[faces.trailing_zeros() as usize / 4];
                faces &= faces - 1;
                let (ahead, round) = self.rises(face);
                if part == MIDDLE {
                    limits.add(ahead, face.heights[0], [round, -round]);
                } else {
                    let ahead = [ahead, -ahead][part];
                    let back = lean * ahead;
                    limits.add(face.heights[part], lead * ahead, [round - back, -round - back]);
                }
            }
            met.include(limits.solve());
        }
        met.span()
    }

    /// How much further in front of a face a point is for a metre along the line, and for an
    /// offset of 1 in each of the first four directions. The other four are their opposites.
    #[inline]
    fn rises(&self, face: &Face) -> (f32, Vec4) {
        let [x, y, z] = face.normal.to_array();
        (face.normal.dot(self.ahead), x * self.round[0] + y * self.round[1] + z * self.round[2])
    }

    /// By part, the least and the most metres that it can be in front of a face.
    #[inline]
    fn heights(&self, face: &Face, wanted: Round) -> [Vec4; 2] {
        let (ahead, round) = self.rises(face);
        let lift = (round * wanted[0]).max(-round * wanted[1]).max_element();
        let dip = (-round * wanted[0]).max(round * wanted[1]).max_element();
        // The lanes are the two ends and then their bends. Each part joins two of those.
        let (bends, inwards) = (vec4(0.0, 0.0, 1.0, 1.0), vec4(0.0, 0.0, 1.0, -1.0) * ahead);
        let [from, to] = face.heights;
        let near = vec4(from, to, from, to) + inwards * self.lead;
        let far = near - inwards * self.lean;
        let (low, high) = (near.min(far - bends * dip), near.max(far + bends * lift));
        [low.xyzz().min(low.zwww()), high.xyzz().max(high.zwww())]
    }
}
