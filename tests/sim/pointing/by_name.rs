//! Pointing at a target by its name.

use super::*;

fn yard() -> Diary<String> {
    show(|_| {
        let named =
            |shape: Shape, name: &'static str| shape.named(name).on_click(move |_| name.into());
        let far = |x: f32, y: f32| sphere(0.5).at([x, y, 0.0]);
        let ring = torus(0.5, 0.02).turn(Quat::from_rotation_x(1.5)).at([-2.0, 2.0, 0.0]);
        let hook = [vec2(10.0, 500.0), vec2(200.0, 590.0), vec2(10.0, 590.0)];
        let cars = [1, 2].map(|n| {
            group(("car", n)).with(far(n as f32, -2.0)).on_click(move |_| format!("car {n}"))
        });
        plan()
            .with_all([named(ring, "ring"), named(stroke(hook, 1.0), "hook")])
            .with(named(instances(far(0.0, 0.0), [Vec3::X * 50.0, vec3(3.0, 2.0, 0.0)]), "flock"))
            .with_all([named(far(0.0, 0.0), "peeping"), named(far(-2.0, 0.0), "buried")])
            .with(cuboid(4.0, 1.2, 1.0).at([-1.7, 0.0, 2.0]))
            .with_all([named(far(4.3, 0.0), "edge"), named(far(4.6, -1.0), "gone")])
            .with(group("frozen").paused(true).with(named(far(2.0, 0.0), "statue")))
            .with_all(cars)
    })
}

#[test]
fn a_target_is_found_wherever_some_of_it_shows() {
    let mut sim = yard();
    ["ring", "hook", "flock", "peeping", "edge", "car:2"]
        .into_iter()
        .for_each(|it| sim.click_on(it));
    assert_eq!(news(&mut sim), ["ring", "hook", "flock", "peeping", "edge", "car 2"]);
}

#[test]
fn a_floor_that_runs_behind_the_camera_is_found() {
    let mut sim = show(|_| {
        let floor = ground(100.0, 100.0).named("floor").on_hover(|hit| hit.unwrap().point.y);
        scene().eye([0.0, 2.0, -5.0]).with(floor)
    });
    sim.point_at("floor");
    assert!(matches!(news(&mut sim)[..], [y] if y.abs() < 1e-4));
}

#[test]
fn a_target_that_cannot_be_clicked_is_a_panic_that_says_why() {
    for (name, message) in [
        ("bus", "`bus` matches no target: "),
        ("car", "`car` matches several targets: car:1, car:2"),
        ("buried", "`buried` is covered by another shape"),
        ("gone", "`gone` is out of view"),
        ("statue", "`statue` is paused"),
    ] {
        let panic = std::panic::catch_unwind(|| yard().click_on(name)).unwrap_err();
        let said = panic.downcast_ref::<String>().unwrap();
        assert!(said.starts_with(message), "{said}");
    }
}

#[test]
#[should_panic(expected = "`ring` is not a slider")]
fn only_a_slider_slides() {
    yard().slide("ring", 0.5);
}
