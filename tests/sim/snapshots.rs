//! For each kind of snapshot, what it lets pass and what it catches.

use sonorama::prelude::*;

use crate::support::*;

/// The knobs of one small scene.
#[derive(Clone, Copy)]
struct Yard {
    reversed: bool,
    x: f32,
    volume: f32,
    pitch: f32,
    delay: f64,
    pebble: bool,
    wire: bool,
    paint: u32,
}

const YARD: Yard = Yard {
    reversed: false,
    x: -1.0,
    volume: 1.0,
    pitch: 1.0,
    delay: 0.1,
    pebble: true,
    wire: true,
    paint: 0xd23b2f,
};

fn yard(yard: Yard) -> Sim<u32, u32> {
    steps(move |rung| {
        let cart = group("cart")
            .at([yard.x, 0.5, -5.0])
            .with(cuboid(1.0, 1.0, 2.0).turn(0.5).paint(Color::hex(yard.paint)))
            .with(sound("motor", Voice::Engine).volume(yard.volume).pitch(yard.pitch));
        let bell = group("bell")
            .at([2.0, 0.5, -6.0])
            .with(cone(0.6, 0.2, 1.0))
            .with(after("clapper", yard.delay, |_| 1))
            .with((rung == 1).then(|| sound("ding", Voice::Chime).volume(0.3)));
        scene()
            .eye([0.0, 1.5, 0.0])
            .with_all(if yard.reversed { [bell, cart] } else { [cart, bell] })
            .with(ground(60.0, 60.0).paint(Color::hex(0x6f9e55)))
            .with(yard.pebble.then(|| sphere(0.06).at([0.5, 0.3, -5.0]).paint(Color::WHITE)))
            .with(
                yard.wire
                    .then(|| line([-3.0, 3.0, -6.0], [3.0, 3.2, -6.0], 0.02).paint(Color::BLACK)),
            )
    })
}

fn after_a_while(knobs: Yard) -> Sim<u32, u32> {
    let mut sim = yard(knobs);
    sim.run(0.3);
    sim
}

#[test]
fn each_kind_of_snapshot_is_one_line() -> Result<(), sonorama::Error> {
    let mut sim = yard(YARD);
    sim.listen(0.3).assert_snapshot("yard");
    sim.picture(240, 135)?.assert_snapshot("yard");
    insta::assert_snapshot!("yard_scene", sim.scene());
    insta::assert_snapshot!("yard_trace", sim.trace());
    Ok(())
}

#[test]
fn scene_text_passes_another_order_and_rounding_and_catches_a_move_or_a_colour() {
    let text = |knobs| after_a_while(knobs).scene().to_string();
    assert_eq!(text(Yard { reversed: true, x: -1.0001, ..YARD }), text(YARD));
    for changed in
        [Yard { x: -1.002, ..YARD }, Yard { paint: 0xd23b30, ..YARD }, Yard { wire: false, ..YARD }]
    {
        assert_ne!(text(changed), text(YARD));
    }
    let bell = |knobs| after_a_while(knobs).scene().only("bell").to_string();
    assert_eq!(bell(Yard { x: 3.0, ..YARD }), bell(YARD));
}

#[test]
fn a_trace_passes_another_order_frame_rate_and_volume_and_catches_one_sample() {
    let trace = after_a_while(YARD).trace().to_string();
    let mut other = yard(Yard { reversed: true, volume: 0.5, ..YARD }).frame_rate(17.0);
    other.run(0.3);
    assert_eq!(other.trace().to_string(), trace);
    assert_ne!(after_a_while(Yard { delay: 0.1 + 1.0 / 48e3, ..YARD }).trace().to_string(), trace);
}

#[test]
fn a_picture_passes_what_drivers_differ_in_and_catches_a_small_missing_shape() {
    let picture = |knobs| yard(knobs).picture(240, 135).unwrap();
    let reference = picture(YARD);
    let mut rng = Rng::new(1);
    let mut retouched = |change: &mut dyn FnMut(&mut Rng, u8) -> u8| {
        let bytes = reference.pixels().as_flattened().iter().map(|byte| change(&mut rng, *byte));
        Image::new(240, 135, bytes.collect())
    };
    let noisy = retouched(&mut |rng, byte| byte.saturating_add_signed(rng.below(15) as i8 - 7));
    let speckled = retouched(&mut |rng, byte| if rng.chance(0.0001) { !byte } else { byte });
    // A third of a pixel moves every edge of the cart, and those of its shadow.
    for alike in [noisy, speckled, picture(Yard { x: -1.015, ..YARD })] {
        assert_ne!(alike, reference);
        assert_eq!(alike.difference(&reference), None);
    }

    let darker = retouched(&mut |_, byte| byte.saturating_sub(5));
    let changes = [
        Yard { pebble: false, ..YARD },
        Yard { wire: false, ..YARD },
        Yard { x: -1.1, ..YARD },
        Yard { paint: 0xd2602f, ..YARD },
    ];
    for (n, unlike) in changes.map(picture).into_iter().chain([darker]).enumerate() {
        assert!(unlike.difference(&reference).is_some(), "change {n} was missed");
        assert!(reference.difference(&unlike).is_some(), "change {n} was missed in reverse");
    }
}

#[test]
fn a_sound_passes_rounding_and_catches_a_swap_a_decibel_a_semitone_and_five_milliseconds() {
    let heard = |knobs| yard(knobs).listen(0.5);
    let reference = heard(YARD);
    let mut rng = Rng::new(1);
    let rounded =
        Audio::new(reference.frames().map(|frame| frame.map(|x| x + rng.range(-2e-5..2e-5))));
    let off_by_an_ulp = heard(Yard { x: YARD.x.next_up(), pitch: 1.0_f32.next_up(), ..YARD });
    for alike in [rounded, off_by_an_ulp] {
        assert!(alike != reference);
        assert_eq!(alike.difference(&reference), None);
    }

    let swapped = Audio::new(reference.frames().map(|[left, right]| [right, left]));
    let changes = [
        Yard { volume: 10_f32.powf(1.0 / 20.0), ..YARD },
        Yard { volume: 10_f32.powf(-1.0 / 20.0), ..YARD },
        Yard { pitch: 2_f32.powf(1.0 / 12.0), ..YARD },
        Yard { delay: 0.105, ..YARD },
    ];
    for (n, unlike) in changes.map(heard).into_iter().chain([swapped]).enumerate() {
        assert!(unlike.difference(&reference).is_some(), "change {n} was missed");
    }
    let said = heard(changes[3]).difference(&reference).unwrap();
    assert!(said.starts_with("from 0.10 s to 0.50 s it has level"), "{said}");
}

#[test]
fn a_plot_shows_a_tone_at_its_height_and_only_while_it_lasts() {
    let half = joined(&[wave(1000.0, 0.5, 0.5), Audio::new([[0.0; 2]; 24_000])]).plot();
    // The spectrogram has 220 rows from 132 down, for 24 kHz to 30 Hz.
    let brightest = (132..352).max_by_key(|y| half.pixel(200, *y)[1]).unwrap();
    assert!(brightest.abs_diff(132 + 105) <= 2, "{brightest}");
    assert_eq!(half.pixel(800, brightest), [0, 0, 0, 255]);
}
