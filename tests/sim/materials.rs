//! Materials in the user's own WGSL.

use sonorama::prelude::*;

use crate::files::{front, quarters};
use crate::support::*;

/// A shader whose paint is this expression.
fn painted(declarations: &str, paint: &str) -> String {
    format!(
        "{declarations}
        fn surface(spot: Spot, usual: Surface) -> Surface {{
            var own = usual;
            own.paint = {paint};
            return own;
        }}"
    )
}

fn wall(material: Material) -> Shape {
    cuboid(2.0, 2.0, 0.1).unlit().material(material).named("wall")
}

#[test]
fn parameters_are_typed_by_the_shader_and_follow_the_state() {
    let declared = "struct Parameters { pick: u32, levels: array<f32, 2>, tints: array<vec3f, 2> }";
    let source = painted(
        declared,
        "parameters.tints[parameters.pick] * parameters.levels[u32(spot.local.x > 0.0)]",
    );
    let mut sim = front(&ASSETS, move |step| {
        let tints = [Color::hex(0xff8000), Color::hex(0x0040ff)];
        let material = material(wgsl(source.clone())).set("tints", tints).set("levels", [0.0, 1.0]);
        group("it").with(wall(material.set("pick", step).set("unused", 1.0)))
    });
    assert_eq!(quarters(&mut sim)[..2], [[0, 0, 0, 255], [255, 128, 0, 255]]);
    sim.send(1);
    assert_eq!(quarters(&mut sim)[1], [0, 64, 255, 255]);
    assert_eq!(sim.problems(), []);
}

#[test]
fn a_material_reads_each_instances_own_rows_as_they_are_written() {
    let declared = "struct Instance { heat: f32, kind: u32, offset: vec2i }";
    let source = painted(
        declared,
        "vec3f(instance.heat, f32(instance.kind == 4000000000u), f32(instance.offset.y < 0))",
    );
    for opacity in [1.0, 0.999] {
        // The four that are seen are the last, and so past the first row of the texture that holds them.
        let mut places = vec![Vec3::splat(99.0); 5000];
        places.extend(
            [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(|[x, y]| vec3(x, y, 0.0)),
        );
        let (places, source) = (Column::from(places), source.clone());
        let kinds: Column<u32> =
            (0..5004).map(|n| if n == 5001 { 4_000_000_000 } else { n }).collect();
        let offsets: Column<[i32; 2]> =
            (0..5004).map(|n| [-1, if n == 5002 { -1 } else { 1 }]).collect();
        let view = move |heats: &Column<f32>| {
            let tiles = instances(cuboid(1.0, 1.0, 0.1).unlit().opacity(opacity), &places);
            let tiles =
                tiles.column("heat", heats).column("kind", &kinds).column("offset", &offsets);
            night()
                .eye([0.0, 0.0, 5.0])
                .orthographic(2.0)
                .with(tiles.material(material(wgsl(source.clone()))))
        };
        let mut sim =
            Program::new(vec![0.0; 5004].into(), |heats, n: usize| heats[n] = 1.0, view).sim();
        for (hot, last) in [(5000, [0, 0, 0, 255]), (5003, [255, 0, 0, 255])] {
            sim.send(hot);
            sim.run(0.02);
            let picture = sim.picture(32, 32).unwrap();
            let seen = [(8, 8), (24, 8), (8, 24), (24, 24)].map(|(x, y)| picture.pixel(x, y));
            assert_eq!(seen, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], last]);
        }
        assert_eq!(sim.problems(), []);
    }
}

#[test]
fn opacity_cuts_a_surface_away_or_if_it_is_transparent_blends_it() {
    let source = painted("", "vec3f(1.0); own.opacity = select(0.25, 0.75, spot.uv.x > 0.5)");
    let mut sim = front(&ASSETS, move |step| {
        let material = material(wgsl(source.clone()));
        group("it").with(wall(if step == 0 { material } else { material.transparent() }))
    });
    assert_eq!(quarters(&mut sim).map(|pixel| pixel[0]), [0, 255, 0, 255]);
    sim.send(1);
    assert_eq!(quarters(&mut sim).map(|pixel| pixel[0]), [64, 191, 64, 191]);
}

#[test]
fn a_shader_that_stops_compiling_is_a_problem_with_its_line_while_the_last_good_one_runs() {
    let folder = tempfile::tempdir().unwrap();
    let write = |paint| {
        std::fs::write(
            folder.path().join("a.wgsl"),
            painted("fn light() -> f32 { return 1.0; }", paint),
        )
        .unwrap()
    };
    write("vec3f(light(), 0.0, 0.0)");
    let mut sim = front(folder.path(), |_| group("it").with(wall(material("a.wgsl"))));
    assert_eq!(quarters(&mut sim)[0], [255, 0, 0, 255]);
    write("nonsense");
    assert_eq!(quarters(&mut sim)[0], [255, 0, 0, 255]);
    let found = problems(&sim);
    assert!(
        found[0].starts_with("it/wall: \"a.wgsl\"") && found[0].contains("line 4"),
        "{found:?}"
    );
    write("vec3f(0.0, light(), 0.0) * 1.0");
    assert_eq!(quarters(&mut sim)[0], [0, 255, 0, 255]);
}

#[test]
fn a_wrong_length_or_a_missing_column_is_a_problem_and_reads_as_zero() {
    let declared = "struct Parameters { tint: vec3f } struct Instance { heat: f32 }";
    let source = painted(declared, "vec3f(0.0, 1.0, instance.heat) + parameters.tint");
    let mut sim = front(&ASSETS, move |_| {
        group("it").with(wall(material(wgsl(source.clone())).set("tint", [1.0, 1.0])))
    });
    assert_eq!(quarters(&mut sim)[0], [0, 255, 0, 255]);
    let found = problems(&sim);
    assert!(
        found.len() == 2 && found[0].contains("tint") && found[1].contains("heat"),
        "{found:?}"
    );
}
