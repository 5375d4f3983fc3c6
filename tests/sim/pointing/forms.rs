//! Each form is hit where it is drawn, and nowhere else.

use std::f32::consts::FRAC_PI_2;

use super::*;

fn alone(shape: Shape) -> Diary<Hit> {
    show(move |_| plan().with(shape.clone().on_click(|hit| hit)))
}

/// A shape is hit at the first point, to within the facets of a mesh, and missed over the second.
#[track_caller]
fn assert_hit(sim: &mut Diary<Hit>, [x, y, z]: [f32; 3], [off_x, off_y]: [f32; 2]) {
    let hit = clicked(sim, over(x, y)).unwrap_or_else(|| panic!("missed {}", sim.scene()));
    assert!(hit.point.abs_diff_eq(vec3(x, y, z), 0.02), "{hit:?} in {}", sim.scene());
    assert!((hit.distance - (10.0 - z)).abs() < 0.02);
    assert_eq!(clicked(sim, over(off_x, off_y)), None, "{}", sim.scene());
}

#[test]
fn each_form_in_the_world_is_hit_on_its_surface() {
    let (facing, corners) = (Quat::from_rotation_x(FRAC_PI_2), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    for (shape, on, off) in [
        (cuboid(2.0, 1.0, 3.0), [0.95, 0.45, 1.5], [1.05, 0.0]),
        (sphere(1.0), [0.6, 0.0, 0.8], [0.75, 0.75]),
        (cylinder(1.0, 4.0), [0.6, 1.9, 0.8], [0.0, 2.1]),
        (cone(1.0, 0.0, 2.0), [0.0, 0.0, 0.5], [0.6, 0.0]),
        (roof(2.0, 2.0, 2.0), [0.4, 0.0, 1.0], [0.6, 0.0]),
        (ground(2.0, 4.0).turn(facing), [0.9, 1.9, 0.0], [1.1, 0.0]),
        (line([1.0, 1.0, 0.0], [3.0, 1.0, 0.0], 0.4), [2.9, 1.0, 0.2], [0.0, 0.0]),
        (capsule(1.0, 4.0), [0.0, 1.6, 0.8], [0.9, 1.9]),
        (torus(1.0, 0.25).turn(facing), [1.0, 0.0, 0.25], [0.0, 0.0]),
        (path([Vec3::ZERO, Vec3::X * 2.0, vec3(2.0, 2.0, 0.0)], 0.2), [2.0, 1.0, 0.1], [1.0, 1.0]),
        (mesh(corners, [[0, 2, 1]]).scale(2.0), [0.9, 0.9, 0.0], [1.1, 1.1]),
        (model("missing.glb").at([1.0, 0.0, 0.0]), [1.45, 0.45, 0.5], [1.55, 0.0]),
        (sprite("a.png", 2.0, 1.0).turn(1.5).scale([1.5, 1.0, 1.0]), [1.4, 0.4, 0.0], [0.0, 0.6]),
        (sprite("a.png", 2.0, 1.0).pivot(Anchor::BottomLeft), [1.9, 0.9, 0.0], [1.0, -0.1]),
        (sprite("a.png", 2.0, 1.0).fixed().turn(0.6_f32.acos()), [0.3, 0.0, -0.4], [0.7, 0.0]),
        (label("Wide words", 0.5), [1.0, 0.2, 0.0], [0.0, 0.5]),
        (points([Vec3::X], 1.0), [1.45, 0.0, 0.0], [1.4, 0.4]),
        (sphere(1.0).hidden(), [0.0, 0.0, 1.0], [1.1, 0.0]),
    ] {
        assert_hit(&mut alone(shape), on, off);
    }
}

#[test]
fn a_model_is_hit_on_its_triangles_where_its_nodes_put_them() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    std::fs::write(folder.path().join("sail.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [2, 0, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [1, 1, 0],
        }],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "sail.bin", "byteLength": 36}],
    });
    std::fs::write(folder.path().join("sail.gltf"), gltf.to_string()).unwrap();
    let view = |_: &[Hit]| plan().with(model("sail.gltf").on_click(|hit| hit));
    assert_hit(&mut program(view).assets(folder.path()).sim(), [2.4, 0.4, 1.0], [2.6, 0.6]);
}

#[test]
fn each_flat_form_is_hit_within_its_outline() {
    let bend = [vec2(0.0, 0.0), vec2(100.0, 0.0), vec2(100.0, 100.0)];
    for (shape, on, off) in [
        (rect(40.0, 20.0), [19.0, 9.0], [21.0, 0.0]),
        (rect(40.0, 20.0).round(10.0), [19.0, 0.0], [19.0, 9.0]),
        (rect(40.0, 20.0).turn(FRAC_PI_2).pivot(Anchor::Left), [0.0, -39.0], [0.0, 5.0]),
        (circle(10.0).scale([2.0, 1.0]), [19.0, 0.0], [15.0, 8.0]),
        (image("a.png", 40.0, 20.0), [-19.0, -9.0], [0.0, 11.0]),
        (polygon(bend), [90.0, 80.0], [80.0, 90.0]),
        (stroke(bend, 10.0), [104.0, 50.0], [90.0, 50.0]),
        (text("Wide words", 20.0), [40.0, 8.0], [0.0, 20.0]),
        (inset(camera(), 40.0, 20.0), [19.0, 9.0], [21.0, 0.0]),
        (rect(40.0, 20.0).hidden(), [19.0, 9.0], [21.0, 0.0]),
    ] {
        let (at, mut sim) = (vec2(200.0, 100.0), alone(shape.at([200.0, 100.0])));
        let point = clicked(&mut sim, at + Vec2::from(on)).map(|hit| hit.point);
        assert_eq!(point, Some((at + Vec2::from(on)).extend(0.0)), "{}", sim.scene());
        assert_eq!(clicked(&mut sim, at + Vec2::from(off)), None, "{}", sim.scene());
    }
}

#[test]
fn a_hit_has_the_point_in_the_shapes_own_space_its_time_and_the_modifiers() {
    let mut sim = show(|_| {
        let block = cuboid(2.0, 2.0, 2.0).turn(FRAC_PI_2).scale(0.5).on_click(|hit| hit);
        plan().with(group("shelf").at([2.0, 0.0, 0.0]).scale(2.0).with(block))
    });
    sim.run(1.0);
    sim.press(Key::ShiftLeft);
    let hit = clicked(&mut sim, over(2.5, 0.25)).unwrap();
    assert_at(hit.local, [-1.0, 0.25, 0.5]);
    assert_eq!((hit.time.seconds(), hit.modifiers.shift), (1.0, true));
}

#[test]
fn a_flat_shape_follows_its_anchor_and_the_canvas() {
    let mut sim = show(|_| {
        let corner = rect(20.0, 10.0).anchor(Anchor::BottomRight).on_click(|hit| hit);
        scene().canvas(200.0, 200.0).with(corner)
    });
    // The window's corner is at 233⅓ by 200.
    assert_at(clicked(&mut sim, [230.0, 195.0]).unwrap().local, [-10.0 / 3.0, -5.0, 0.0]);
    assert_eq!(clicked(&mut sim, [195.0, 195.0]), None);
}

#[test]
fn the_nearest_instance_is_hit_with_its_own_place_scale_and_index() {
    let places = [vec3(1.0, 0.0, -3.0), Vec3::NAN, vec3(1.0, -1.0, 0.0), vec3(-2.0, 0.0, 0.0)];
    let balls = instances(sphere(0.25).at([0.0, 0.5, 0.0]), places).scales([1.0, 1.0, 2.0, 1.0]);
    let mut sim = alone(balls.at([1.0, 0.0, 0.0]));
    let hit = clicked(&mut sim, over(2.0, 0.3)).unwrap();
    assert_eq!(hit.index, 2);
    assert_at(hit.point, [2.0, 0.3, 0.4]);
    assert_at(hit.local, [0.0, 0.15, 0.2]);
    assert_eq!(clicked(&mut sim, over(2.0, 0.6)).map(|hit| hit.index), Some(0));
    sim.drag(over(2.0, 0.6), over(-1.0, 0.5));
    assert_eq!(news(&mut sim), []);
}

#[test]
fn a_shape_with_a_fault_or_round_the_camera_or_behind_it_is_not_hit() {
    let nan = Color::rgb(f32::NAN, 0.0, 0.0);
    for shape in [
        sphere(1.0).paint(nan),
        rect(4000.0, 4000.0).paint(nan),
        rect(4000.0, 4000.0).scale(0.0),
        sphere(f32::NAN),
        mesh([Vec3::ZERO], [[0, 1, 2]]),
        sphere(20.0),
        sphere(1.0).at([0.0, 0.0, 12.0]),
    ] {
        assert_eq!(clicked(&mut alone(shape), over(0.0, 0.0)), None);
    }
}
