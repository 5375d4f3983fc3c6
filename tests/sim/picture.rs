//! What `Sim::picture` shows.

use sonorama::prelude::*;

use crate::support::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];

#[test]
fn the_same_picture_twice_has_the_same_bytes_and_changes_nothing_that_follows() {
    let view = |t: f32| scene().with(ball(t).named(("ball", (10.0 * t) as u32))).with(tone(100));
    let (mut looked_at, mut left_alone) = (film(view), film(view));
    for sim in [&mut looked_at, &mut left_alone] {
        sim.run(0.25);
    }
    let first = looked_at.picture(96, 64).unwrap();
    looked_at.picture(20, 30).unwrap();
    assert_eq!(looked_at.picture(96, 64).unwrap(), first);
    assert!(looked_at.listen(0.2) == left_alone.listen(0.2));
    assert_eq!(looked_at.picture(96, 64).unwrap(), left_alone.picture(96, 64).unwrap());
    assert_ne!(looked_at.picture(96, 64).unwrap(), first);
}

#[test]
fn what_is_drawn_on_the_left_is_heard_on_the_left() {
    let mut sim = steps(|_| {
        let singer = group("singer").at([0.0, 0.0, 3.0]).with(sphere(1.0)).with(tone(100));
        night().eye([6.0, 0.0, 0.0]).aim(std::f32::consts::FRAC_PI_2, 0.0).with(singer)
    });
    assert!(sim.listen(0.2).balance() < -0.3);
    let picture = sim.picture(96, 48).unwrap();
    assert!(picture.pixel(27, 24) != BLACK && picture.pixel(69, 24) == BLACK);
}

#[test]
fn a_picture_shows_the_last_frame_and_before_any_the_first_scene() {
    let mut sim = steps(|step| night().with((step == 0).then(|| ball(0.0)))).frame_rate(10.0);
    assert!(brightness(&mut sim) > 5.0);
    sim.run(0.05);
    step(&mut sim, 1, 0.04);
    assert!(brightness(&mut sim) > 5.0);
    sim.run(0.02);
    assert_eq!(brightness(&mut sim), 0.0);
}

#[test]
fn a_named_shape_fades_with_no_further_message_except_in_the_first_scene() {
    let mut sim =
        steps(|step| night().with((step != 1).then(|| ball(0.0).named("ball")))).frame_rate(100.0);
    let full = brightness(&mut sim);
    for (next, end) in [(1, 0.0), (2, full)] {
        sim.run(1.0 - sim.now().seconds().fract());
        step(&mut sim, next, 0.055);
        let half_way = brightness(&mut sim);
        assert!(0.2 * full < half_way && half_way < 0.9 * full, "{half_way} of {full}");
        sim.run(0.06);
        assert_eq!(brightness(&mut sim), end);
    }
}

#[test]
fn a_picture_of_no_size_is_an_error_and_a_saved_one_loads_the_same() {
    let mut sim = steps(|_| scene().with(ball(0.0)));
    assert!(sim.picture(0, 10).is_err());
    let (picture, folder) = (sim.picture(33, 17).unwrap(), tempfile::tempdir().unwrap());
    let file = folder.path().join("new folder/ball.png");
    picture.save(&file).unwrap();
    assert_eq!(Image::load(file).unwrap(), picture);
}
