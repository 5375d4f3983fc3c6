use sonorama_dsl::*;

use super::{Row, *};

/// All that a picture at `time` would draw.
pub(super) fn pieces(stage: &Stage, time: Time) -> Vec<Piece> {
    let rows @ Rows { kinds, shelf, .. } = stage.rows();
    let opaque = kinds.iter().flat_map(|(kind, _)| {
        shelf.rows(kind).iter().chain(rows.loose(kind)).map(move |&row| Piece { kind, row })
    });
    opaque.chain(rows.fading(time)).collect()
}

const CUBOID: KindId = Mesh::Cuboid as KindId;

fn row(shape: Shape) -> Row {
    pieces(&Run::from(scene().with(shape)).stage, Time::ZERO)[0].row
}

#[derive(Default)]
struct Run {
    stage: Stage,
    problems: Problems,
}

impl Run {
    fn from(first: Scene<()>) -> Run {
        let mut run = Run::default();
        run.show(0.0, first);
        run
    }

    fn show(&mut self, seconds: f64, scene: Scene<()>) -> bool {
        let when = Time::from_seconds(seconds).into();
        self.stage.update((&scene.into_tree()).into(), when, &mut self.problems)
    }

    /// The X and the opacity of each shape, from left to right.
    fn seen(&self, seconds: f64) -> Vec<(f32, u8)> {
        let pieces = pieces(&self.stage, Time::from_seconds(seconds));
        let mut seen = Vec::from_iter(pieces.iter().map(|it| (it.row.origin.x, it.row.paint[3])));
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        seen
    }

    /// How many shelved cuboids the last update left to be uploaded.
    fn written(&self) -> usize {
        self.stage.rows().shelf.changes(CUBOID, self.stage.round() - 1).map(|run| run.len()).sum()
    }
}

fn ball(x: f32) -> Shape {
    sphere(1.0).named("ball").at([x, 0.0, 0.0])
}

fn cubes(count: usize) -> Group<()> {
    group("cubes").with_all((0..count).map(|n| cuboid(1.0, 1.0, 1.0).named(("cube", n)))).freeze()
}

#[test]
fn the_first_scene_is_there_at_once_and_a_later_name_takes_a_tenth_of_a_second() {
    let mut run = Run::from(scene().with(ball(1.0)));
    assert!(run.seen(0.0) == [(1.0, 255)] && !run.stage.is_changing(Time::ZERO));

    run.show(1.0, scene().with(ball(1.0)).with(ball(2.0).named("other")));
    assert_eq!(run.seen(1.0), [(1.0, 255)]);
    assert_eq!(run.seen(1.02), [(1.0, 255), (2.0, 51)]);
    assert_eq!(run.seen(1.1), [(1.0, 255), (2.0, 255)]);
    assert!(run.stage.is_changing(Time::from_seconds(1.099)));
    assert!(!run.stage.is_changing(Time::from_seconds(1.1)));
}

#[test]
fn a_shape_takes_its_own_fade_or_else_its_groups_and_with_no_name_has_none() {
    let mut run = Run::from(scene());
    let slow = group("slow").fade(5.0).with(ball(1.0)).with(ball(2.0).named("own").fade(2.5));
    run.show(1.0, scene().with(slow.with(sphere(1.0).fade(9.0))));
    assert_eq!(run.seen(2.0), [(0.0, 255), (1.0, 51), (2.0, 102)]);
    run.show(10.0, scene());
    assert_eq!(run.seen(11.0), [(1.0, 204), (2.0, 153)]);
}

#[test]
fn a_name_that_goes_early_fades_from_where_it_is_and_comes_back_afresh() {
    let mut run = Run::from(scene());
    run.show(1.0, scene().with(ball(1.0).fade(1.0)));
    run.show(1.4, scene());
    assert_eq!(run.seen(1.4), [(1.0, 102)]);
    run.show(1.7, scene().with(ball(2.0).fade(1.0)));
    assert_eq!(run.seen(1.9), [(1.0, 51), (2.0, 51)]);
    assert_eq!(run.seen(2.7), [(2.0, 255)]);
}

#[test]
fn a_leaving_shape_rides_with_its_group_until_that_goes_too() {
    let cart = |x| group("cart").fade(5.0).at([x, 0.0, 0.0]);
    let mut run = Run::from(scene().with(cart(10.0).with(ball(1.0))));
    run.show(1.0, scene().with(cart(20.0)));
    run.show(2.0, scene().with(cart(30.0)));
    assert_eq!(run.seen(2.0), [(31.0, 204)]);
    run.show(3.0, scene());
    run.show(4.0, scene().with(cart(50.0)));
    assert_eq!(run.seen(4.0), [(31.0, 102)]);
}

#[test]
fn a_frozen_group_that_has_faded_in_is_shelved_without_a_visit() {
    let (mut run, still) = (Run::from(scene()), scene().with(cubes(3)));
    run.show(1.0, still.clone());
    run.show(1.1, still);
    assert_eq!(run.stage.rows().shelf.rows(CUBOID).len(), 3);
    assert_eq!(run.stage.rows().fading(Time::from_seconds(1.1)).count(), 0);
}

#[test]
fn still_scenery_is_not_written_again_while_frozen_cars_move_among_it() {
    let (scenery, car) = (cubes(320), cubes(8));
    let race = |x: f32| {
        let pair = |n| {
            [car.clone().named(("car", n)).at([x, 0.0, 0.0]), scenery.clone().named(("scenery", n))]
        };
        scene().with_all((0..4).flat_map(pair))
    };
    let mut run = Run::from(race(0.0));
    assert_eq!(run.written(), 4 * 328);
    run.show(1.0, race(1.0));
    run.show(2.0, race(2.0));
    assert_eq!(run.written(), 4 * 8);
    run.show(3.0, race(2.0));
    assert_eq!((run.written(), run.seen(3.0).len()), (0, 4 * 328));
}

#[test]
fn a_bad_value_or_a_duplicate_is_a_problem_and_spares_the_rest() {
    let mut run = Run::from(scene().with(ball(1.0)));
    let unnamed = sphere(-1.0);
    run.show(1.0, scene().with(ball(f32::NAN)).with(ball(2.0)).with(unnamed).with(sphere(1.0)));
    assert_eq!(run.seen(1.0), [(0.0, 255), (1.0, 255)]);
    assert_eq!(run.problems.list().len(), 3);
}

#[test]
fn a_line_runs_between_its_ends_and_one_with_no_length_has_no_size() {
    let place = |shape| row(shape).place();
    let (from, to) = (vec3(1.0, 2.0, 3.0), vec3(-4.0, 2.5, 0.0));
    let rod = place(line(from, to, 0.2).at(Vec3::X));
    assert!(rod.transform_point3(Vec3::Y * -0.5).abs_diff_eq(from + Vec3::X, 1e-5));
    assert!(rod.transform_point3(Vec3::Y * 0.5).abs_diff_eq(to + Vec3::X, 1e-5));
    assert!((rod.matrix3.determinant().abs() - 0.04 * from.distance(to)).abs() < 1e-5);
    assert_eq!(place(line(from, from, 0.2)).matrix3, glam::Mat3A::ZERO);
}

#[test]
fn a_cone_tapers_towards_its_narrower_end() {
    let taper = |bottom, top| f32::from(row(cone(bottom, top, 1.0)).taper_and_glow[0]) / Row::ONE;
    assert_eq!([taper(2.0, 0.0), taper(1.0, 4.0), taper(0.0, 0.0)], [1.0, -0.75, 0.0]);
}

#[test]
fn a_scene_that_is_built_again_the_same_is_no_change_and_any_difference_is_one() {
    let still = cubes(3);
    let view = |odd: u32| {
        let bit = |n| f32::from(odd == n);
        let places = vec![vec3(bit(1), 0.0, 0.0); 5];
        let [under, over] =
            [bit(2), 1.0 - bit(2)].map(|n| group(("card", n as u32)).with(circle(9.0)));
        (scene().eye([bit(3), 0.0, 0.0]).volume(odd as f32).with(ball(bit(4))))
            .with(still.clone().at([bit(5), 0.0, 0.0]))
            .with(torus(1.0, 0.2).metal(bit(6)))
            .with(instances(sphere(1.0), places))
            .with(path([Vec3::ZERO, Vec3::X + bit(7)], 0.1))
            .with(text(format!("{}", bit(8)), 20.0))
            .with(label(format!("{}", bit(9)), 1.0))
            .with(point_light(1.0 + bit(10)))
            .with((odd != 11).then(|| sphere(2.0)))
            .with_all([under, over])
    };
    let mut run = Run::from(view(0));
    assert!(!run.show(1.0, view(0)) && !run.show(1.0, view(99)));
    for odd in 1..=11 {
        let changes = [odd, odd, 0, 0].map(|odd| run.show(1.0, view(odd)));
        assert_eq!(changes, [true, false, true, false], "{odd}");
    }
    run.show(2.0, scene());
    run.show(3.0, scene());
    assert_eq!(
        (run.stage.rows().kinds.iter().count(), run.problems.list()),
        (Mesh::ALL.len(), &[][..])
    );
}
