//! Solids that muffle sound.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::detours::{Detours, REACH};
use super::ends;
use super::hierarchy::Hierarchy;
use super::hull::Face;
use super::shadow::Shadow;
use super::solid::Solid;
use super::spans::Limits;

/// How often the ends may step clear of a surface: enough for each to leave a corner of a room.
const MOST_STEPS: usize = 8;

/// The solids that muffle sound, each with the share of it that it stops. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Walls {
    walls: Vec<Wall>,
    hierarchy: Hierarchy,
    /// Whether any stands on Y = 0. The ground there is seldom said to block, but surely does.
    is_on_the_ground: bool,
}

#[derive(Clone, Debug)]
struct Wall {
    solid: Solid,
    /// The share of sound that gets through.
    passes: f32,
}

/// A wall near one line.
struct Near {
    index: usize,
    /// Its hull, in [`Survey::faces`].
    faces: Range<usize>,
    passes: f32,
}

/// What is known of one line.
struct Survey {
    /// The listener and the source, clear of any surface that they lay on.
    ends: [Vec3; 2],
    crossed: Vec<Near>,
    faces: Vec<Face>,
}

impl Walls {
    /// Walls, each with the share of sound that it stops, from 0 to 1. One that stops none is left
    /// out. The cost is a little more than linear in their number.
    pub fn new(walls: impl IntoIterator<Item = (Solid, f32)>) -> Walls {
        let given = walls.into_iter();
        let mut walls = Vec::with_capacity(given.size_hint().0);
        let wall = |(solid, share): (Solid, f32)| Wall {
            solid: solid.sealed(),
            passes: 1.0 - share.min(1.0),
        };
        walls.extend(given.filter(|(_, share)| *share > 0.0).map(wall));
        let boxes = Vec::from_iter(walls.iter().map(|wall| wall.solid.bounds()));
        let hierarchy = Hierarchy::new(&boxes, |a, b| {
            let (a, b) = (&walls[a], &walls[b]);
            a.solid.order(&b.solid).then(a.passes.total_cmp(&b.passes))
        });
        let is_on_the_ground = boxes.iter().any(|it| it.low.y.abs() <= ends::SKIN);
        Walls { walls, hierarchy, is_on_the_ground }
    }

    /// Whether nothing stops any sound.
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// How much sound gets from `source` to `listener`, from 0 for none to 1 for all.
    ///
    /// It is exactly 1 if the straight line is free. Deep in shadow it is the product of what the
    /// walls on that line pass. It eases from the one to the other as the nearest way round goes
    /// from the line to about 1.4 m from it. The order of the walls makes no difference.
    /// If any wall stands on Y = 0, no way round goes under that.
    ///
    /// An end within 2 cm of a wall's surface is on its near side. One that is further in is
    /// muffled by that wall, with no way round, unless the other end is in it too.
    ///
    /// It allocates only if the line meets a wall.
    pub fn clearness(&self, listener: Vec3, source: Vec3) -> f32 {
        if self.is_empty() || !(source - listener).is_finite() {
            return 1.0;
        }
        let mut survey = Survey { ends: [listener, source], crossed: vec![], faces: vec![] };
        self.find_crossed(&mut survey);
        let mut last = [Vec3::ZERO; 2];
        for _ in 0..MOST_STEPS {
            let mut hulls = survey.crossed.iter().map(|wall| &survey.faces[wall.faces.clone()]);
            let Some((end, step)) = hulls.find_map(|it| ends::step_clear(it, last)) else { break };
            last[end] = step;
            survey.ends[end] += step;
            self.find_crossed(&mut survey);
        }
        if survey.crossed.is_empty() { 1.0 } else { self.in_shadow(survey) }
    }

    fn find_crossed(&self, Survey { ends, crossed, faces }: &mut Survey) {
        crossed.clear();
        faces.clear();
        let [from, to] = ends.map(|end| end.as_dvec3());
        self.hierarchy.near(*ends, 0.0, |index| {
            let Wall { ref solid, passes } = self.walls[index];
            if solid.cross(from, to - from).is_some_and(|it| it[0] <= 1.0 && it[1] >= 0.0) {
                // Room for a houseful at once is quicker than growing to it.
                faces.reserve(96_usize.saturating_sub(faces.len()));
                let start = faces.len();
                solid.hull([from, to], faces);
                if !ends::are_both_inside(&faces[start..]) {
                    crossed.push(Near { index, faces: start..faces.len(), passes });
                }
            }
        });
    }

    /// The walls that detours may meet and the straight line does not.
    fn find_beside(&self, Survey { ends, crossed, faces }: &mut Survey) -> Vec<Near> {
        let mut beside = Vec::with_capacity(16);
        let past = (ends[1] - ends[0]).normalize_or_zero() * Detours::BEHIND;
        self.hierarchy.near([ends[0] - past, ends[1] + past], REACH, |index| {
            if crossed.iter().all(|wall| wall.index != index) {
                let (wall, start) = (&self.walls[index], faces.len());
                wall.solid.hull(ends.map(|end| end.as_dvec3()), faces);
                if !ends::are_both_inside(&faces[start..]) {
                    let passes = wall.passes * (1.0 - ends::overhang(&faces[start..]));
                    beside.push(Near { index, faces: start..faces.len(), passes });
                }
            }
        });
        // Floors and ceilings come first, since they end the search in the most directions.
        beside.sort_by(|a, b| a.passes.total_cmp(&b.passes));
        beside
    }

    fn in_shadow(&self, mut survey: Survey) -> f32 {
        let mut best: f32 = survey.crossed.iter().map(|wall| wall.passes).product();
        let (mut limits, mut beside) = (Limits::default(), None);
        let ground = self.is_on_the_ground.then(|| ground_under(survey.ends));
        'shapes: for detours in Detours::between(survey.ends) {
            let mut span_of = |hull: &[Face], wanted| detours.span(hull, wanted, &mut limits);
            let crossed =
                |it: &Near| (span_of(&survey.faces[it.faces.clone()], [Vec4::ONE; 2]), it.passes);
            let mut shadow = Shadow::new(survey.crossed.iter().map(crossed));
            if let Some(span) = ground.and_then(|it| span_of(&[it], [Vec4::ONE; 2])) {
                shadow.add(span, 0.0);
            }
            let Some(mut hopes) = shadow.hopes(best) else { continue };
            for wall in &*beside.get_or_insert_with(|| self.find_beside(&mut survey)) {
                if let Some(span) = span_of(&survey.faces[wall.faces.clone()], hopes) {
                    shadow.add(span, wall.passes);
                    let Some(left) = shadow.hopes(best) else { continue 'shapes };
                    hopes = left;
                }
            }
            best = best.max(shadow.clearness());
        }
        best.min(1.0)
    }
}

/// The plane Y = 0. It sinks away under an end that goes below it, so that nothing jumps.
fn ground_under([from, to]: [Vec3; 2]) -> Face {
    let lowest = from.y.min(to.y);
    let level = (lowest.min(2.0 * lowest) - ends::CLEAR).min(ends::SKIN);
    Face { normal: Vec3::Y, heights: [from.y - level, to.y - level] }
}
