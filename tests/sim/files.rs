//! Shapes that are made from files: images and models, missing, spoilt and changed.

use std::path::Path;

use sonorama::prelude::*;

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// An image of four quarters, from the top left.
fn save(file: &Path, quarters: [[u8; 4]; 4]) {
    let pixels = (0..16 * 16).flat_map(|n| quarters[n % 16 / 8 + 2 * (n / 16 / 8)]);
    Image::new(16, 16, pixels.collect()).save(file).unwrap();
}

/// Sees two metres each way about the origin, which is also the whole canvas.
pub fn front(folder: &Path, parts: impl Fn(u32) -> Group<u32> + Send + 'static) -> Sim<u32, u32> {
    let view = move |step: &u32| {
        night().eye([0.0, 0.0, 5.0]).orthographic(2.0).canvas(2.0, 2.0).with(parts(*step))
    };
    Program::new(0, |state, step| *state = step, view).assets(folder).sim()
}

/// The middle of each quarter of the picture.
pub fn quarters(sim: &mut Sim<u32, u32>) -> [[u8; 4]; 4] {
    sim.run(0.02);
    let picture = sim.picture(32, 32).unwrap();
    [(8, 8), (24, 8), (8, 24), (24, 24)].map(|(x, y)| picture.pixel(x, y))
}

#[test]
fn an_image_is_upright_and_keeps_its_colours_and_holes_on_every_kind_of_shape() {
    let folder = tempfile::tempdir().unwrap();
    save(&folder.path().join("a.png"), [RED, GREEN, BLUE, CLEAR]);
    let corners = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];
    let square = mesh(
        corners.map(|it| vec3(2.0 * it.x - 1.0, 1.0 - 2.0 * it.y, 0.0)),
        [[0, 1, 2], [0, 2, 3]],
    );
    let textured = [
        cuboid(2.0, 2.0, 2.0),
        cuboid(2.0, 2.0, 2.0).turn(std::f32::consts::FRAC_PI_2),
        ground(2.0, 2.0).turn(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)),
        sphere(1.0),
        cylinder(1.0, 2.0),
        capsule(1.0, 2.1),
        square.uvs(corners),
    ];
    let own = [sprite("a.png", 2.0, 2.0).turn(1.0), image("a.png", 2.0, 2.0).at([1.0, 1.0])];
    for shape in textured.map(|it| it.texture("a.png").unlit()).into_iter().chain(own) {
        let text = format!("{:?}", shape.form);
        let mut sim = front(folder.path(), move |_| group("it").with(shape.clone()));
        assert_eq!(quarters(&mut sim), [RED, GREEN, BLUE, BLACK], "{text}");
        assert_eq!(sim.problems(), []);
    }
}

#[test]
fn a_sprite_shows_one_clean_frame_or_repeats_and_can_be_flipped_and_spun() {
    let folder = tempfile::tempdir().unwrap();
    save(&folder.path().join("a.png"), [RED, GREEN, BLUE, [255, 255, 255, 128]]);
    let mut sim = front(folder.path(), |step| {
        let whole = sprite("a.png", 2.0, 2.0).pixelated();
        group("it").with(match step {
            0 => whole.crop([0.5, 0.0], [0.5, 0.5]),
            1 => whole.crop([0.25, 0.0], [2.0, 0.4]),
            2 => whole.scale([-1.0, 1.0, 1.0]),
            3 => whole.scale([1.0, -1.0, 1.0]),
            4 => whole.turn(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
            _ => sprite("a.png", 2.0, 2.0).crop([0.5, 0.0], [0.5, 0.5]),
        })
    });
    assert_eq!(quarters(&mut sim), [GREEN; 4]);
    sim.send(1);
    assert_eq!(quarters(&mut sim), [GREEN; 4]);
    sim.send(2);
    assert_eq!(quarters(&mut sim), [GREEN, RED, GREY, BLUE]);
    sim.send(3);
    assert_eq!(quarters(&mut sim), [BLUE, GREY, RED, GREEN]);
    sim.send(4);
    assert_eq!(quarters(&mut sim), [GREEN, GREY, RED, BLUE]);
    sim.send(5);
    sim.run(0.02);
    assert_eq!(sim.picture(32, 32).unwrap().pixels(), [GREEN; 32 * 32]);
}

#[test]
fn a_missing_file_is_a_magenta_stand_in_and_a_problem_and_is_shown_once_it_is_there() {
    let folder = tempfile::tempdir().unwrap();
    for shape in [model("car.glb").scale(2.0).unlit(), sprite("a.png", 2.0, 2.0)] {
        let frozen = group("lot").with(shape.paint(Color::hex(0x00ff00)).named("it")).freeze();
        let mut sim = front(folder.path(), move |_| frozen.clone());
        sim.run(0.1);
        assert_eq!(sim.picture(32, 32).unwrap().pixel(4, 4), [255, 0, 255, 255]);
        let [problem] = &problems(&sim)[..] else { panic!("{:?}", problems(&sim)) };
        assert!(
            problem.starts_with("lot/it: \"") && problem.contains("was not found at"),
            "{problem}"
        );
        if problem.contains("a.png") {
            save(&folder.path().join("a.png"), [GREEN; 4]);
            assert_eq!(quarters(&mut sim), [GREEN; 4]);
        }
    }
}

#[test]
fn a_changed_image_or_model_is_loaded_again_and_a_spoilt_one_keeps_its_last_good_version() {
    let folder = tempfile::tempdir().unwrap();
    let (png, gltf) = (folder.path().join("a.png"), folder.path().join("mill.gltf"));
    let mill = include_str!("../../assets/windmill.gltf");
    save(&png, [RED; 4]);
    std::fs::write(&gltf, mill).unwrap();
    let mut sim = front(folder.path(), |_| {
        let mill = model("mill.gltf").at([0.28, -0.65, 0.0]).scale([1.0, 0.5, 1.0]).unlit();
        group("it").with(sprite("a.png", 1.0, 1.0).at([-0.5, 0.5, 0.0])).with(mill).freeze()
    });
    let plaster = [231, 218, 188, 255];
    assert_eq!(quarters(&mut sim), [RED, BLACK, BLACK, plaster]);

    save(&png, [BLUE, BLUE, BLUE, [0, 0, 255, 254]]);
    std::fs::write(&gltf, mill.replace("[0.8, 0.7, 0.5, 1]", "[0, 1, 0, 1]")).unwrap();
    assert_eq!(quarters(&mut sim)[1..], [BLACK, BLACK, GREEN]);
    assert!(quarters(&mut sim)[0][2] > 250 && sim.problems().is_empty());

    std::fs::write(&png, "half written").unwrap();
    std::fs::write(&gltf, &mill[..99]).unwrap();
    assert!(quarters(&mut sim)[0][2] > 250 && quarters(&mut sim)[3] == GREEN);
    assert_eq!(problems(&sim).len(), 2);
}

#[test]
fn on_load_tells_of_images_and_models_as_of_recordings() {
    let view = |_: &Vec<Loading>| {
        scene().with(on_load(["badge.png", "windmill.gltf", "no.GLB", "horn.wav"], |it| it))
    };
    let mut sim = Program::new(Vec::new(), Vec::push, view).sim();
    sim.run(0.1);
    let news = Vec::from_iter(
        sim.state().iter().map(|it| (it.file.path(), it.result.is_ok(), it.progress)),
    );
    let wanted = [
        ("badge.png", true, 0.25),
        ("windmill.gltf", true, 0.5),
        ("no.GLB", false, 0.75),
        ("horn.wav", true, 1.0),
    ];
    assert_eq!((news, sim.problems().len()), (wanted.into(), 1));
}

#[test]
fn a_file_that_loads_leaves_frozen_scenery_culled_and_on_the_gpu() {
    let mut rng = Rng::new(1);
    let trees = (0..9000).map(|_| {
        cuboid(0.01, 0.01, 0.01).at([rng.range(-20.0..20.0), rng.range(-20.0..20.0), 0.0])
    });
    let wood = group("wood").with_all(trees).with(path([Vec3::X, Vec3::Y], 0.1)).freeze();
    let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets"));
    let mut sim = front(folder, move |step| {
        group("all").with(wood.clone()).with((step == 2).then(|| image("badge.png", 1.0, 1.0)))
    });
    let [_, before, after] = [0, 1, 2].map(|step| {
        sim.send(step);
        sim.run(0.1);
        sim.draw(32, 32).unwrap()
    });
    assert_eq!((after.instances, after.uploaded), (before.instances, 0));
}

#[test]
fn a_pose_is_a_value_and_an_unknown_clip_is_a_problem_that_lists_the_others() {
    let posed = |pose: Option<Animation>| {
        let mill = model("windmill.gltf").at([0.0, -1.2, 0.0]);
        let mill = pose.into_iter().fold(mill, Shape::pose);
        let mut sim = front(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")), move |_| {
            group("it").with(mill.clone())
        });
        (sim.picture(48, 48).unwrap(), problems(&sim))
    };
    let (still, turned) = (posed(None), posed(Some(clip("Turn", 0.5))));
    assert!(still.0 != turned.0 && turned == posed(Some(clip(0, 4.5))));
    assert!(turned == posed(Some(clip("Turn", 0.0).mix(clip("Turn", 1.0), 0.5))));
    let (picture, problems) = posed(Some(clip("Walk", 0.5)));
    assert!(picture == still.0 && problems[0].contains("Turn"), "{problems:?}");
}
