//! What holds for any picture: its edges, its cost and its sameness.

use sonorama_dsl::*;
use sonorama_render::Stage;

use crate::studio::*;

fn forms() -> [Shape; 7] {
    [
        cuboid(0.3, 0.4, 0.5),
        sphere(0.2),
        cylinder(0.2, 0.4),
        cone(0.3, 0.0, 0.5),
        roof(0.4, 0.3, 0.4),
        ground(0.5, 0.5),
        line([0.0; 3], [0.3; 3], 0.1),
    ]
}

/// A named row of every form, at one of many places in a [`plan`].
fn row(n: u32) -> Group<()> {
    let place =
        |(at, shape): (usize, Shape)| shape.named(("form", at)).at([at as f32 / 2.0, 0.0, 0.0]);
    let shapes = forms().into_iter().enumerate().map(place);
    group(("row", n)).with_all(shapes).at([-1.5, 0.0, n as f32 * 0.6 - 1.5])
}

#[test]
fn a_slanting_edge_has_three_shades_between_in_and_out() {
    let slab = cuboid(9.0, 4.0, 0.0).at([0.0, -2.0, 0.0]).turn(Quat::from_rotation_z(0.05));
    let picture = Picture::of(elevation().with(slab.paint(RED)));
    let shades = picture.points().filter(|(_, y, _)| y.abs() < 1.0);
    let mut shades =
        Vec::from_iter(shades.map(|(.., [red, ..])| (f32::from(red) / 63.75).round() as u8));
    shades.sort();
    shades.dedup();
    assert_eq!(shades, [0, 1, 2, 3, 4]);
}

#[test]
fn draw_calls_follow_the_kinds_of_shape_and_not_the_shapes_or_groups() {
    let calls = |view| work(&staged([view])).draw_calls;
    let cubes = |count| (0..count).map(|n| cuboid(0.1, 0.1, 0.1).at([n as f32 / 1000.0, 0.0, 0.0]));
    assert_eq!(calls(elevation()), 0);
    assert_eq!(calls(elevation().with_all(cubes(2000))), 1);
    assert_eq!(calls(elevation().with(row(0))), 5);
    // Each of five meshes goes into three shadow maps and the picture. The last is the sky.
    assert_eq!(calls(scene().eye([0.0, 1.0, 3.0]).with(row(0))), 5 * 4 + 1);

    let frozen = group("frozen").with_all(cubes(2)).freeze();
    let crowd = |y: f32| {
        let one =
            |n: u32| frozen.clone().named(("frozen", n)).at([0.0, (n % 2) as f32 * y / 2.0, 0.0]);
        elevation().with_all((0..1000).map(one)).with_all(cubes(1))
    };
    // One is for all that is frozen, which stays on the GPU, and one for the rest.
    assert_eq!(work(&staged([1.0, 2.0, 3.0].map(crowd))).draw_calls, 2);
}

#[test]
fn order_does_not_matter_even_for_shapes_in_one_plane() {
    let paints = [RED, GREEN, BLUE, Color::hex(0x808080)].into_iter().enumerate();
    let tiles = Vec::from_iter(paints.map(|(n, paint)| {
        ground(2.0, 2.0).at([n as f32 * 0.4 - 0.6, 0.0, 0.0]).paint(paint).named(("tile", n))
    }));
    let forwards = plan().with_all(tiles.clone()).with_all((0..4).map(row));
    let backwards = plan().with_all(tiles.into_iter().rev()).with_all((0..4).rev().map(row));
    let [forwards, backwards] = [forwards, backwards].map(|view| staged([plan(), view]));
    for seconds in [0.04, 0.1] {
        assert_eq!(Picture::at(&forwards, seconds).gap(&Picture::at(&backwards, seconds)), 0);
    }
}

#[test]
fn a_picture_owes_nothing_to_those_before_it() {
    let rows = Vec::from_iter((0..6).map(|n| row(n).freeze()));
    let (mut busy, mut stage) = (open(), Stage::default());
    for frame in 0..24_usize {
        // Frozen rows come, go, move and stop, among a changing number of plain ones.
        let shown = rows.iter().enumerate().filter(|(n, _)| (frame / 3 + n) % 4 != 0);
        let shown = shown.map(|(n, row)| row.clone().turn((frame / (n + 1)) as f32 * 0.1));
        let plain = (0..frame as u32 % 3).map(|n| row(n).named(("plain", n)).turn(1.0));
        let seconds = frame as f64 * 0.06;
        update(&mut stage, seconds, plan().with_all(shown).with_all(plain));
        if frame % 5 == 3 {
            continue;
        }
        busy.picture(&stage, Time::from_seconds(seconds + 0.05), 33 + frame as u32, 7).unwrap();
        let picture = Picture::by(&mut busy, &stage, seconds);
        assert_eq!(picture.gap(&Picture::by(&mut busy, &stage, seconds)), 0);
        // A picture of another stage makes the shared renderer upload this one afresh.
        assert!(picture.gap(&Picture::of(plan())) > 0);
        assert_eq!(picture.gap(&Picture::at(&stage, seconds)), 0, "in frame {frame}");
    }
}

#[test]
fn several_threads_can_each_open_a_gpu_and_get_the_same_bytes() {
    let take = || Picture::by(&mut open(), &staged([plan().with(row(2))]), 0.0);
    let threads = [(); 4].map(|()| std::thread::spawn(take));
    let mine = take();
    for thread in threads {
        assert_eq!(thread.join().unwrap().gap(&mine), 0);
    }
}

#[test]
fn a_bad_size_is_an_error_that_says_what_is_allowed_and_does_no_harm() {
    let (mut offscreen, stage) = (open(), Stage::default());
    for (width, height) in
        [(0, 0), (0, 9), (9, 0), (1 << 20, 1), (8000, 8000), (u32::MAX, u32::MAX)]
    {
        let error = offscreen.picture(&stage, Time::ZERO, width, height).unwrap_err().to_string();
        assert!(error.contains(&format!("{width} by {height}. Make each side 1 to")), "{error}");
    }
    assert_eq!(offscreen.picture(&stage, Time::ZERO, 1, 1).unwrap().len(), 4);
}

#[test]
fn the_largest_and_smallest_values_spoil_nothing_else() {
    let vast = group("vast").scale(1e9).at([0.0, -1e9, 1e9]);
    let vast = vast.with_all(forms().map(|shape| shape.scale(1e8).at([1e9, -1e9, 1e9])));
    let tiny = forms().map(|shape| shape.scale(1e-30).at([0.0, 1.0, 0.0]));
    let view = || plan().with(ground(9.0, 9.0)).with(row(2));
    assert_eq!(Picture::of(view().with(vast).with_all(tiny)).gap(&Picture::of(view())), 0);
}
