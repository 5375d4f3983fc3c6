//! How walls muffle sound. Most stand across Z, with the source at negative Z.

use super::*;
use crate::geometry::Walls;

fn block(low: [f32; 3], high: [f32; 3]) -> Solid {
    let (low, high) = (Vec3::from(low), Vec3::from(high));
    placed(Form::Cuboid { size: high - low }, low.midpoint(high))
}

/// A tall piece of wall between two values of X, 20 cm thick about `z`.
fn piece(left: f32, right: f32, z: f32) -> Solid {
    block([left, -20.0, z - 0.1], [right, 20.0, z + 0.1])
}

fn ground() -> Solid {
    placed(Form::Ground { width: 100.0, depth: 100.0 }, Vec3::ZERO)
}

fn walls(share: f32, solids: impl IntoIterator<Item = Solid>) -> Walls {
    Walls::new(solids.into_iter().map(|solid| (solid, share)))
}

/// Two rooms, 2.6 m high. The doorway between them is from X = 0 to 1.
fn house() -> Vec<Solid> {
    vec![
        block([-4.0, 0.0, -0.1], [0.0, 2.6, 0.1]),
        block([0.0, 2.1, -0.1], [1.0, 2.6, 0.1]),
        block([1.0, 0.0, -0.1], [4.0, 2.6, 0.1]),
        block([-4.2, 0.0, -5.0], [-4.0, 2.6, 5.0]),
        block([4.0, 0.0, -5.0], [4.2, 2.6, 5.0]),
        block([-4.2, 0.0, -5.2], [4.2, 2.6, -5.0]),
        block([-4.2, 0.0, 5.0], [4.2, 2.6, 5.2]),
        block([-4.2, 2.6, -5.2], [4.2, 2.8, 5.2]),
        ground(),
    ]
}

/// The clearness along a line square to the walls.
fn across(walls: &Walls, x: f32, y: f32) -> f32 {
    walls.clearness(vec3(x, y, 5.0), vec3(x, y, -5.0))
}

/// What a listener hears at each centimetre of a walk.
fn walk(walls: &Walls, source: Vec3, from: Vec3, to: Vec3) -> Vec<f32> {
    let steps = (from.distance(to) * 100.0) as usize;
    let heard = |step| walls.clearness(from.lerp(to, step as f32 / steps as f32), source);
    (0..=steps).map(heard).collect()
}

fn largest_step(heard: &[f32]) -> f32 {
    heard.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

#[test]
fn a_free_line_is_wholly_clear_however_near_it_passes() {
    let house = walls(1.0, house());
    for (x, y) in [(1e-4, 1.0), (0.9999, 2.0999), (0.5, 1e-4), (0.5, 0.0)] {
        assert_eq!(house.clearness(vec3(x, y, 4.0), vec3(x, y, -4.0)), 1.0);
    }
    assert!(Walls::default().is_empty() && walls(0.0, [ground()]).is_empty() && !house.is_empty());
    assert_eq!(across(&Walls::default(), 0.0, 0.0), 1.0);
}

#[test]
fn deep_shadow_is_the_product_of_what_each_wall_passes() {
    let sheet = block([-9.0, -9.0, 2.0], [9.0, 9.0, 2.0]);
    let ball = placed(Form::Sphere { radius: 1.6 }, vec3(0.0, 0.0, -2.0));
    let walls = Walls::new([(piece(-9.0, 9.0, 0.0), 0.5), (sheet, 0.75), (ball, 0.5)]);
    assert_eq!(across(&walls, 0.0, 0.0), 0.0625);
}

#[test]
fn a_shadow_eases_to_its_depth_within_a_metre_and_a_half() {
    for share in [0.2, 1.0] {
        let wall = walls(share, [piece(0.0, 9.0, 0.0)]);
        let heard = Vec::from_iter((0..=140).map(|cm| across(&wall, cm as f32 / 100.0, 0.0)));
        assert!(heard.is_sorted_by(|a, b| a >= b) && largest_step(&heard) < 0.011 * share);
        assert_near(heard[0], 1.0, 1e-4);
        assert_near(heard[69], 1.0 - share / 2.0, 0.01);
        assert_eq!(heard[140], 1.0 - share);
    }
}

#[test]
fn every_form_casts_a_shadow_with_a_soft_edge() {
    let rng = &mut Rng::new(4);
    for _ in 0..6 {
        for form in forms(rng) {
            let squash = Affine3A::from_scale(vec3(1.0, 1.0, *rng.pick(&[0.0, 1.0]).unwrap()));
            let walls = walls(1.0, Solid::new(&form, squash * turn(rng)));
            let heard =
                walk(&walls, vec3(0.0, 0.0, -6.0), vec3(-7.0, 0.3, 6.0), vec3(7.0, 0.3, 6.0));
            assert!(largest_step(&heard) < 0.03, "{form:?}: {}", largest_step(&heard));
        }
    }
}

#[test]
fn a_thin_post_hardly_muffles() {
    let post = placed(Form::Cylinder { radius: 0.05, height: 9.0 }, Vec3::ZERO);
    assert!((0.99..1.0).contains(&across(&walls(1.0, [post]), 0.0, 0.0)));
}

#[test]
fn a_walk_past_a_doorway_or_through_it_has_no_jump() {
    let house = walls(0.8, house());
    // In the open, to one side, on the floor, and on the back wall.
    for source in [[0.5, 1.5, -3.0], [-2.0, 1.0, -2.0], [2.0, 0.0, -3.0], [-1.0, 2.0, -5.0]] {
        for (from, to) in [
            (vec3(-3.7, 1.6, 0.5), vec3(3.7, 1.6, 0.5)),
            (vec3(-3.7, 1.6, 3.0), vec3(3.7, 1.6, 3.0)),
            (vec3(0.5, 1.6, -1.0), vec3(0.5, 1.6, 4.7)),
        ] {
            let heard = walk(&house, source.into(), from, to);
            assert!(heard.iter().any(|&it| it > 0.95), "{source:?} {from}");
            assert!(largest_step(&heard) < 0.04, "{source:?} {from}: {}", largest_step(&heard));
        }
    }
}

#[test]
fn a_walk_round_a_corner_has_no_jump() {
    let corner = walls(0.8, [piece(-9.0, 0.0, 0.0), block([-0.2, -9.0, 0.1], [0.0, 9.0, 9.0])]);
    let heard = walk(&corner, vec3(-3.0, 0.0, -1.0), vec3(0.5, 0.0, -1.0), vec3(0.5, 0.0, 7.0));
    assert!(heard[0] == 1.0 && heard[800] < 0.05 && largest_step(&heard) < 0.02);
}

#[test]
fn a_wall_of_pieces_sounds_like_one_wall() {
    let rng = &mut Rng::new(5);
    for overlap in [0.0, 0.1] {
        let world = Affine3A::from_translation(point(rng, 50.0)) * turn(rng);
        let pieces = (-9..9).map(|x| {
            let form = Form::Cuboid { size: vec3(1.0 + overlap, 20.0, 0.2) };
            Solid::new(&form, world * Affine3A::from_translation(vec3(x as f32 + 0.5, 0.0, 0.0)))
        });
        let wall = walls(0.5, pieces.flatten());
        let at = |x, z| world.transform_point3(vec3(x, 0.0, z));
        // The first goes straight along a seam.
        let mut heard = vec![wall.clearness(at(0.0, 2.0), at(0.0, -2.0))];
        heard.extend(walk(&wall, at(0.0, -2.0), at(-3.0, 2.0), at(3.0, 2.0)));
        heard.iter().for_each(|it| assert!((0.47..0.5001).contains(it), "{it}"));
        assert!(largest_step(&heard[1..]) < 0.005);
    }
}

#[test]
fn a_closed_house_leaks_at_no_corner() {
    let (rng, house) = (&mut Rng::new(6), walls(1.0, house()));
    for _ in 0..2000 {
        let inside = point(rng, 1.5).clamp(Vec3::NEG_ONE, Vec3::ONE) * vec3(3.97, 1.27, 4.97);
        let outside = inside + point(rng, 3.0);
        if outside.abs().cmpgt(vec3(4.23, 1.53, 5.23)).any() {
            assert!(house.clearness(outside + 1.3 * Vec3::Y, inside + 1.3 * Vec3::Y) < 1e-3);
        }
    }
}

#[test]
fn the_edge_of_a_second_wall_is_soft_behind_a_first() {
    let two = walls(0.5, [piece(-20.0, 20.0, -1.0), piece(0.0, 20.0, 1.0)]);
    let heard = walk(&two, vec3(0.0, 0.0, -3.0), vec3(-1.0, 0.0, 3.0), vec3(4.0, 0.0, 3.0));
    assert_eq!([heard[0], heard[500]], [0.5, 0.25]);
    assert!(largest_step(&heard) < 0.005);
}

#[test]
fn an_edge_is_soft_when_the_way_round_another_wall_is_on_its_far_side() {
    let two = walls(0.5, [piece(-20.0, 0.7, -1.0), piece(0.0, 0.1, 1.0)]);
    assert_near(across(&two, -1e-3, 0.0), across(&two, 1e-3, 0.0), 0.005);
}

#[test]
fn a_floor_or_a_ceiling_closes_the_way_round_even_if_it_stops_less() {
    let wall = (block([-9.0, 4.0, -0.1], [9.0, 6.5, 0.1]), 0.75);
    let floor = (placed(Form::Ground { width: 100.0, depth: 100.0 }, 4.0 * Vec3::Y), 0.1);
    let ceiling = (block([-9.0, 6.5, -9.0], [9.0, 6.7, 9.0]), 0.1);
    let (open, closed) = (Walls::new([wall.clone()]), Walls::new([wall, ceiling, floor]));
    for y in [4.0, 4.2, 6.3, 6.5] {
        assert!(across(&open, 0.0, y) > 0.9);
        assert_near(across(&closed, 0.0, y), 0.25, 1e-3);
    }
}

#[test]
fn an_end_on_a_surface_is_on_its_near_side() {
    let wall = walls(0.5, [piece(-9.0, 0.0, 0.0), piece(0.0, 9.0, 0.0)]);
    let floor = walls(1.0, [ground()]);
    for depth in [-0.019, 0.0, 0.019] {
        for (x, far) in [(0.0, 0.0), (0.0, 5.0), (0.01, -5.0), (3.0, 8.0)] {
            let on = vec3(x, 0.0, 0.1 - depth);
            for other in [vec3(far, 1.0, 3.0), vec3(far, 1.0, 0.15), vec3(far, 1.0, on.z)] {
                assert_eq!([wall.clearness(on, other), wall.clearness(other, on)], [1.0; 2]);
            }
            assert_near(wall.clearness(vec3(far, 1.0, -3.0), on), 0.5, 0.03);
        }
        for y in [-1.6, 0.0, 1.6] {
            assert_eq!(floor.clearness(vec3(40.0, y, 0.0), vec3(0.0, depth, 0.0)), 1.0);
        }
    }
    assert_eq!(floor.clearness(Vec3::Y, vec3(0.0, -0.03, 0.0)), 0.0);
}

#[test]
fn an_end_inside_a_solid_is_muffled_unless_the_other_is_too() {
    for form in [Form::Cuboid { size: Vec3::ONE }, Form::Sphere { radius: 0.5 }] {
        let solid = walls(0.75, [placed(form, Vec3::ZERO)]);
        for inside in [Vec3::ZERO, 0.47 * Vec3::X] {
            assert_eq!(solid.clearness(3.0 * Vec3::X, inside), 0.25);
            assert_eq!(solid.clearness(inside, 3.0 * Vec3::Z), 0.25);
            for other in [inside, 0.3 * Vec3::Y, 0.5 * Vec3::Y] {
                assert_eq!(solid.clearness(inside, other), 1.0);
            }
        }
    }
}

#[test]
fn the_order_of_the_walls_changes_no_bit() {
    let rng = &mut Rng::new(7);
    // Some are in the same place as others, or are the same but for their shares.
    let heap = forms(rng).map(|form| placed(form, vec3(-2.0, 1.0, 3.0)));
    let solids = [house(), house(), heap.into()].concat();
    let mut given = Vec::from_iter(solids.into_iter().map(|it| (it, rng.range(0.1..0.6))));
    let first = Walls::new(given.clone());
    for _ in 0..10 {
        (1..given.len()).for_each(|last| given.swap(last, rng.below(last + 1)));
        let shuffled = Walls::new(given.clone());
        for _ in 0..100 {
            let (a, b) = (point(rng, 6.0), point(rng, 5.0).round());
            assert_eq!(first.clearness(a, b).to_bits(), shuffled.clearness(a, b).to_bits());
        }
    }
}

#[test]
fn no_sound_passes_under_a_wall_that_stands_on_a_ground_that_is_not_there() {
    let wall = walls(0.95, [block([-20.0, 0.0, -5.15], [20.0, 6.0, -4.85])]);
    for (ears, source) in [(1.6, 1.6), (1.6, 0.6), (1.6, 0.1), (0.5, 0.5), (0.1, 1.6)] {
        let clearness = wall.clearness(vec3(0.0, ears, 0.0), vec3(0.0, source, -8.0));
        assert!((clearness - 0.05).abs() < 1e-4, "{clearness} from {source} m to {ears} m");
    }
}

#[test]
fn the_lower_edge_of_a_hanging_wall_is_soft_over_a_ground() {
    let sign = block([-9.0, 2.0, -0.1], [9.0, 9.0, 0.1]);
    let walls = walls(1.0, [sign, block([30.0, 0.0, 0.0], [31.0, 1.0, 1.0])]);
    let heard = walk(&walls, vec3(0.0, 2.0, -4.0), vec3(0.0, 1.0, 4.0), vec3(0.0, 6.0, 4.0));
    assert!(heard[0] == 1.0 && heard[500] < 0.05 && largest_step(&heard) < 0.02);
}
