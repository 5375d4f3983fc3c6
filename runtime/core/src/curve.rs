//! The line through the points of a path, a stroke or a polygon.

use glam::Vec3;
use sonorama_dsl::Color;
use sonorama_dsl::tree::Knots;

/// The radians that a curve may turn between two stations.
const BEND: f32 = 0.1;
/// How often the curve between two knots may be halved.
const HALVINGS: u32 = 7;
/// A curve through very many knots is halved less often, so as to stay within this many stations.
const MOST_STATIONS: usize = 1 << 18;

/// A place on a line, which runs straight from each to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// Metres, or pixels as (x, y, 0).
    pub at: Vec3,
    /// A multiple of the line's width.
    pub scale: f32,
    /// White, unless the knots have paints.
    pub paint: Color,
}

/// The stations of the line through good knots: the knots themselves, and if they are `smooth` as
/// many more as a centripetal Catmull-Rom spline needs to look round.
///
/// No station is at the same place as the one before it, and the last of a closed line is not at
/// that of its first.
pub fn trace(knots: &Knots, closed: bool) -> Vec<Station> {
    let flat = knots.pixels.iter().map(|pixel| pixel.extend(0.0));
    let places = knots.positions.iter().copied().chain(flat);
    let stations = places.enumerate().map(|(index, at)| Station {
        at,
        scale: knots.scales.as_ref().map_or(1.0, |scales| scales[index]),
        paint: knots.paints.as_ref().map_or(Color::WHITE, |paints| paints[index]),
    });
    let stations = without_repeats(stations.collect(), closed);
    if knots.smooth && stations.len() > 2 {
        without_repeats(spline(&stations, closed), closed)
    } else {
        stations
    }
}

fn without_repeats(mut stations: Vec<Station>, closed: bool) -> Vec<Station> {
    // Any closer, and the step between them could not be made of unit length.
    let is_repeat = |a: &Station, b: &Station| a.at.distance_squared(b.at) < 1e-30;
    stations.dedup_by(|a, b| is_repeat(a, b));
    while closed && matches!(&stations[..], [first, .., last] if is_repeat(first, last)) {
        stations.pop();
    }
    stations
}

fn spline(knots: &[Station], closed: bool) -> Vec<Station> {
    let count = knots.len();
    let spans = if closed { count } else { count - 1 };
    // A span lasts for the root of its length, which is what keeps loops and cusps out of it.
    let pace = |span: usize| {
        let step = knots[(span + 1) % count].at - knots[span].at;
        let time = step.length().sqrt();
        (step / time, time)
    };
    let velocity = |knot: usize| {
        let before = if closed { (knot + count - 1) % count } else { knot.saturating_sub(1) };
        let [(a, a_time), (b, b_time)] = [before, knot.min(spans - 1)].map(pace);
        (a * b_time + b * a_time) / (a_time + b_time)
    };
    let halvings = (MOST_STATIONS / count).max(1).ilog2().min(HALVINGS);
    let mut stations = Vec::with_capacity(count);
    for span in 0..spans {
        let next = (span + 1) % count;
        let (from, to, third) = (knots[span], knots[next], pace(span).1 / 3.0);
        let step = to.at - from.at;
        let hull = [Vec3::ZERO, velocity(span) * third, step - velocity(next) * third, step];
        divide(hull, [0.0, 1.0], halvings, &mut |offset, share| {
            let is_even = from.paint == to.paint;
            stations.push(Station {
                at: from.at + offset,
                scale: from.scale + (to.scale - from.scale) * share,
                paint: if is_even { from.paint } else { from.paint.mix(to.paint, share) },
            });
        });
    }
    stations.extend(knots.last().filter(|_| !closed));
    stations
}

/// Halves a cubic Bézier curve until each piece is nearly straight, and visits the start of each
/// with its share of the way.
fn divide(hull: [Vec3; 4], [start, end]: [f32; 2], left: u32, visit: &mut impl FnMut(Vec3, f32)) {
    let [a, b, c, d] = hull;
    // For small angles, the distance between two directions is the angle between them.
    let [first, middle, last] = [b - a, c - b, d - c].map(|leg| leg.normalize_or(Vec3::NAN));
    let turns = [first.distance(middle), middle.distance(last)];
    if left == 0 || turns.into_iter().filter(|it| !it.is_nan()).sum::<f32>() <= BEND {
        return visit(a, start);
    }
    let [ab, bc, cd] = [a.midpoint(b), b.midpoint(c), c.midpoint(d)];
    let [abc, bcd] = [ab.midpoint(bc), bc.midpoint(cd)];
    let (centre, half) = (abc.midpoint(bcd), start.midpoint(end));
    divide([a, ab, abc, centre], [start, half], left - 1, visit);
    divide([centre, bcd, cd, d], [half, end], left - 1, visit);
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec3};

    use super::*;

    fn knots<const N: usize>(pixels: [[f32; 2]; N], smooth: bool) -> Knots {
        Knots { pixels: pixels.map(Vec2::from).into(), smooth, ..Knots::default() }
    }

    fn places(knots: &Knots, closed: bool) -> Vec<Vec3> {
        trace(knots, closed).iter().map(|it| it.at).collect()
    }

    #[test]
    fn repeated_points_are_dropped_and_a_closed_line_does_not_repeat_its_start() {
        let line = knots([[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]], false);
        assert_eq!(places(&line, false), [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ZERO]);
        assert_eq!(places(&line, true), [Vec3::ZERO, Vec3::X, Vec3::Y]);
        assert_eq!(places(&knots([[1.0, 0.0]; 3], true), true), [Vec3::X]);
        assert_eq!(places(&knots([], true), true), []);
    }

    #[test]
    fn a_spline_is_divided_only_where_it_bends() {
        let straight = knots([[0.0, 0.0], [1.0, 0.0], [5.0, 0.0], [5.5, 0.0]], true);
        assert_eq!(trace(&straight, false).len(), 4);
        let there_and_back = knots([[0.0, 0.0], [1.0, 0.0], [0.0, 0.0]], true);
        assert!(places(&there_and_back, false).iter().all(|at| (0.0..=1.0).contains(&at.x)));
    }

    #[test]
    fn a_closed_spline_passes_through_its_knots_with_no_corner() {
        let mut square = knots([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]], true);
        square.scales = Some([1.0, 3.0, 1.0, 1.0].into());
        square.paints = Some([Color::BLACK, Color::WHITE, Color::WHITE, Color::WHITE].into());
        let line = trace(&square, true);
        let find = |at| line.iter().find(|it| it.at.abs_diff_eq(at, 1e-6)).unwrap();
        assert!(square.pixels.iter().all(|knot| find(knot.extend(0.0)).scale >= 1.0));
        // Half way along a span, the weights of four evenly spaced knots are -1, 9, 9, -1 in 16.
        let middle = find(vec3(0.0, 1.25, 0.0));
        assert_eq!((middle.scale, middle.paint), (2.0, Color::BLACK.mix(Color::WHITE, 0.5)));
        let step = |n: usize| line[(n + 1) % line.len()].at - line[n % line.len()].at;
        assert!((0..line.len()).all(|n| step(n).angle_between(step(n + 1)) < BEND * 1.1));
    }
}
