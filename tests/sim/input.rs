//! Keys, text, pointer, wheel, focus and size.

use sonorama::prelude::*;

use crate::support::*;

fn listener() -> Sim<Vec<Input>, Input> {
    diary(|_| scene().with(on_input(|input| input)))
}

fn events(sim: &mut Sim<Vec<Input>, Input>) -> Vec<String> {
    sim.run(0.1);
    sim.state().iter().map(|input| input.event.to_string()).collect()
}

#[test]
fn key_repeat_and_stray_releases_are_ignored() {
    let mut sim = listener();
    sim.release(Key::B);
    for _ in 0..3 {
        sim.press(Key::A);
        sim.run(0.03);
    }
    sim.release(Key::A);
    assert_eq!(events(&mut sim), ["A down", "A up"]);
}

#[test]
fn losing_focus_releases_what_is_held() {
    let mut sim = listener();
    sim.press(Key::W);
    sim.input(Event::PointerDown(Button::Right));
    sim.focus(false);
    sim.release(Key::W);
    sim.focus(true);
    let expected =
        ["W down", "Right button down", "W up", "Right button up", "focus lost", "focus gained"];
    assert_eq!(events(&mut sim), expected);
}

#[test]
fn view_sees_both_edges_of_a_key_that_is_tapped_within_one_instant() {
    let mut sim = steps(|held| {
        scene()
            .with((held == 1).then(|| click("note")))
            .with(on_key_down(|_| 1))
            .with(on_key_up(|_| 0))
    });
    sim.tap(Key::A);
    sim.tap(Key::A);
    sim.run(0.1);
    assert_eq!(in_samples(sim.trace().kind(Happened::Struck).times()), [0, 0]);
    assert_eq!(*sim.state(), 0);
}

#[test]
fn a_flood_of_taps_loses_none() {
    let mut sim = listener();
    (0..100).for_each(|_| sim.tap(Key::A));
    assert_eq!(events(&mut sim), ["A down", "A up"].repeat(100));
}

#[test]
fn pointer_motion_comes_once_a_frame_or_just_before_a_button() {
    let mut sim = listener();
    sim.run(0.001);
    for x in 1..=100 {
        sim.point([x as f32, 5.0]);
        sim.run(0.0001);
    }
    sim.run(0.01);
    sim.click([7.0, 8.0]);
    assert_eq!(
        events(&mut sim),
        ["pointer 100,5", "pointer 7,8", "Left button down", "Left button up"]
    );
    assert_eq!(in_samples(sim.state().iter().map(|input| input.time)), [800, 1008, 1008, 1008]);
}

#[test]
fn an_input_has_its_modifiers_and_the_time_that_was_heard() {
    let mut sim = diary(|_| scene().with(on_key(Key::S, |input| input))).latency(0.05);
    sim.run(1.0);
    sim.press(Key::ControlRight);
    sim.tap(Key::S);
    sim.run(0.1);
    let [input] = &sim.state()[..] else { panic!("{:?}", sim.state()) };
    assert_eq!(input.modifiers, Modifiers { control: true, ..Modifiers::default() });
    assert_eq!(in_samples([input.time, input.heard]), [48_000, 45_600]);
}

#[test]
fn each_input_gets_only_its_own_kind() {
    let mut sim = diary(|_| {
        scene()
            .with(on_key_down(|key| format!("down {key:?}")))
            .with(on_key_up(|key| format!("up {key:?}")))
            .with(on_text(|text| text))
            .with(on_pointer_move(|to| format!("move {to}")))
            .with(on_pointer_down(|click| format!("press {}", click.at)))
            .with(on_pointer_up(|click| format!("lift {:?}", click.button)))
            .with(on_wheel(|notches| format!("wheel {}", notches.y)))
            .with(on_focus(|focused| format!("focus {focused}")))
    });
    sim.tap(Key::Q);
    sim.type_text("é\u{8}");
    sim.click([3.0, 4.0]);
    sim.wheel(-2.0);
    sim.focus(false);
    sim.run(0.1);
    let expected = [
        "down Q",
        "up Q",
        "é",
        "move [3, 4]",
        "press [3, 4]",
        "lift Left",
        "wheel -2",
        "focus false",
    ];
    assert_eq!(*sim.state(), expected);
}

#[test]
fn the_size_comes_once_on_arrival_and_then_at_each_real_change() {
    let view = |_: &Vec<Vec2>| scene().with(on_resize(|viewport| viewport.size));
    let mut sim = Program::new(Vec::new(), Vec::push, view).size(800, 600).sim();
    for (width, height) in [(800, 600), (0, 0), (800, 600), (640, 480)] {
        sim.run(0.1);
        sim.resize(width, height);
    }
    sim.run(0.1);
    assert_eq!(*sim.state(), [vec2(800.0, 600.0), vec2(640.0, 480.0)]);

    let mut late = steps(|step| scene().with((step > 0).then(|| on_resize(|to| to.size.x as u32))));
    late.run(1.0);
    step(&mut late, 1, 0.001);
    assert_eq!(*late.state(), 1280);
}

#[test]
fn input_that_is_not_a_number_is_dropped() {
    let mut sim = listener();
    sim.point([f32::NAN, 0.0]);
    sim.wheel(f32::INFINITY);
    assert_eq!(events(&mut sim), [""; 0]);
}
