//! Instances, points, paths and meshes.

use std::f32::consts::PI;

use sonorama_dsl::*;
use sonorama_render::Stage;

use crate::studio::*;

/// The square metres of an [`elevation`] or a [`plan`] that are not black.
fn area(view: Scene<()>) -> f32 {
    let picture = Picture::of(view.background(Color::BLACK));
    picture.points().map(|(.., [red, ..])| f32::from(red) / 255.0).sum::<f32>() / (METRE * METRE)
}

#[test]
fn instances_look_as_the_same_shapes_do_one_by_one() {
    let mut rng = Rng::new(3);
    let mut vectors = |low, high| {
        Vec::from_iter((0..40).map(|_| Vec3::from([(); 3].map(|()| rng.range(low..high)))))
    };
    let (places, scales) = (vectors(-1.5, 1.5), vectors(0.5, 1.5));
    let turns =
        Vec::from_iter(vectors(-2.0, 2.0).into_iter().map(|it| Quat::from_scaled_axis(it) * 3.0));
    let paints =
        Vec::from_iter(vectors(0.0, 1.0).into_iter().map(|it| Color::rgb(it.x, it.y, it.z)));
    for shape in
        [cone(0.2, 0.1, 0.4), torus(0.15, 0.05).metal(0.5), cuboid(0.3, 0.3, 0.3).opacity(0.6)]
    {
        let shape = shape.at([0.1, 0.0, 0.0]).turn(0.5);
        let view = || plan().with(ground(9.0, 9.0).at([0.0, -2.0, 0.0]));
        let one = |n: usize| {
            group(("one", n))
                .at(places[n])
                .turn(turns[n])
                .scale(scales[n])
                .with(shape.clone().paint(paints[n]))
        };
        let singly = Picture::of(view().with(group("all").turn(1.0).with_all((0..40).map(one))));
        let all =
            instances(shape.clone(), &*places).turns(&*turns).scales(&*scales).paints(&*paints);
        let together = Picture::of(view().with(all.turn(1.0)));
        let apart = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 3;
        assert!(singly.bytes.iter().zip(&together.bytes).filter(apart).count() < 30, "{shape:?}");
    }
}

#[test]
fn only_the_rows_that_were_written_are_sent_and_the_picture_follows_them() {
    let cell = |n: usize| vec3((n % 96) as f32 - 47.5, (n / 96) as f32 - 47.5, 0.0) / METRE;
    let places: Column<Vec3> = (0..96 * 96).map(cell).collect();
    let mut paints = Column::from(vec![RED; places.len()]);
    let (mut offscreen, mut stage, mut rng) = (open(), Stage::default(), Rng::new(1));
    let mut show = |paints: &Column<Color>| {
        let pixels =
            instances(cuboid(1.0, 1.0, 0.0).scale(1.0 / METRE), &places).paints(paints).unlit();
        update(&mut stage, 0.0, elevation().antialias(false).with(pixels));
        let sent = offscreen.draw(&stage, Time::ZERO, SIDE, SIDE).unwrap().uploaded;
        let picture = Picture::by(&mut offscreen, &stage, 0.0);
        assert!(
            (0..96 * 96).all(|n| picture.pixel(n % 96, 95 - n / 96) == paints[n as usize].bytes())
        );
        sent
    };
    assert_eq!([show(&paints), show(&paints)], [2 * 12 * 96 * 96, 0]);
    paints.rows_mut(100..110).fill(GREEN);
    paints[5000] = BLUE;
    assert_eq!(show(&paints), 11 * 12);
    for paint in [GREEN, BLUE] {
        (0..50).for_each(|_| paints[rng.below(96 * 96)] = paint);
        assert!(show(&paints) < 96 * 96);
    }
}

#[test]
fn a_mesh_is_seen_from_both_sides_and_is_sent_again_only_when_it_changes() {
    let corners = |top: f32| vec![vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(0.0, top, 0.0)];
    let [front, back] = [[0, 1, 2], [0, 2, 1]]
        .map(|order| Picture::of(elevation().with(mesh(corners(1.0), [order]))));
    assert_eq!(front.gap(&back), 0);
    assert_eq!(
        front.point(0.0, 0.0),
        Picture::of(elevation().with(cuboid(1.0, 1.0, 0.0))).point(0.0, 0.0)
    );

    let (mut offscreen, mut stage) = (open(), Stage::default());
    let sent = [(1.0, 0.0), (1.0, 0.5), (1.5, 0.5), (1.5, 0.0)].map(|(top, yaw)| {
        update(&mut stage, 0.0, elevation().with(mesh(corners(top), [[0, 1, 2]]).turn(yaw)));
        offscreen.draw(&stage, Time::ZERO, SIDE, SIDE).unwrap().uploaded > 0
    });
    assert_eq!(sent, [true, false, true, false]);
}

#[test]
fn capsules_tori_paths_and_points_cover_what_their_sizes_say() {
    let upright = Quat::from_rotation_x(PI / 2.0);
    let ends = [-Vec3::X, Vec3::X];
    let ring =
        Vec::from_iter((0..8).map(|n| Quat::from_rotation_z(n as f32 * PI / 4.0) * Vec3::X * 1.5));
    for (shape, wanted) in [
        (capsule(0.5, 3.0), 2.0 + PI / 4.0),
        (torus(1.2, 0.3).turn(upright), 2.0 * PI * 1.2 * 0.6),
        (path(ends, 0.5), 1.0 + PI / 16.0),
        (path(ends, 0.5).scales([1.0, 3.0]), 2.0 + PI * 5.0 / 16.0),
        (path(ring, 0.3).smooth().closed(), 2.0 * PI * 1.5 * 0.3),
        (points(ends, 0.6).turn(0.3).scales([1.0, 0.5]), PI * 0.09 * 1.25),
    ] {
        let found = area(elevation().with(shape.clone().paint(RED).unlit()));
        assert!((found / wanted - 1.0).abs() < 0.04, "{found} is not {wanted} for {shape:?}");
    }
    let blended = Picture::of(elevation().with(path(ends, 0.5).paints([RED, BLUE]).unlit()));
    assert!(blended.point(-1.1, 0.0)[0] > 240 && blended.point(1.1, 0.0)[2] > 240);
}

#[test]
fn a_label_faces_the_camera_unless_it_is_fixed_and_lies_by_its_pivot() {
    let word = || label("HH", 1.0);
    let [ahead, above] = [elevation(), plan()].map(|view| area(view.with(word())));
    assert!(ahead > 0.2 && (above / ahead - 1.0).abs() < 0.02);
    assert!((area(elevation().with(word().fixed().turn(PI / 3.0))) / ahead - 0.5).abs() < 0.03);
    let picture = Picture::of(elevation().with(word().pivot(Anchor::BottomLeft)));
    assert!(picture.points().all(|(x, y, [red, ..])| red == 0 || x > 0.0 && y > 0.0));
    assert!(picture.points().any(|(x, y, [red, ..])| red > 200 && x < 0.25 && y < 0.4));
}

#[test]
fn a_row_that_is_no_number_spoils_no_other() {
    let balls = |odd: Vec3, opacity| {
        let all = instances(sphere(0.5).opacity(opacity), [Vec3::X, odd, -Vec3::X]);
        Picture::of(plan().with(ground(9.0, 9.0)).with(all))
    };
    for opacity in [1.0, 0.5] {
        assert_eq!(balls(Vec3::NAN, opacity).gap(&balls(Vec3::splat(1e6), opacity)), 0);
    }
}

#[test]
fn points_that_are_smaller_than_a_pixel_are_as_bright_as_their_area() {
    let mut rng = Rng::new(2);
    let stars =
        Vec::from_iter((0..3000).map(|_| vec3(rng.range(-1.9..1.9), rng.range(-1.9..1.9), 0.0)));
    for pixels in [0.25, 0.5] {
        let found = area(elevation().with(points(&*stars, pixels / METRE).paint(RED)));
        assert!(
            (found * METRE * METRE / (3000.0 * PI / 4.0 * pixels * pixels) - 1.0).abs() < 0.15,
            "{found}"
        );
    }
}
