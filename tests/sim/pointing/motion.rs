//! What frames and inputs say of the pointer.

use super::*;

fn locked<Msg>() -> Scene<Msg> {
    scene().window(window().cursor(Cursor::Locked))
}

fn next_frame(sim: &mut Diary<Frame>) -> Frame {
    news(sim)[0]
}

#[test]
fn a_frame_sums_motion_and_wheel_with_no_jump_when_the_pointer_turns_up() {
    let mut sim = show(|_| plan().with(on_frame(|frame| frame)));
    [[100.0, 100.0], [110.0, 95.0], [130.0, 90.0]].into_iter().for_each(|at| sim.point(at));
    [1.0, 2.0].into_iter().for_each(|notches| sim.wheel(notches));
    sim.input(Event::PointerDown(Button::Right));
    let [first, second, ..] = news(&mut sim)[..] else { panic!() };
    assert_eq!((first.look, first.wheel, first.locked), (vec2(30.0, -10.0), vec2(0.0, 3.0), false));
    assert_eq!((second.look, second.wheel), (Vec2::ZERO, Vec2::ZERO));
    assert!(second.buttons.contains(Button::Right) && !second.buttons.contains(Button::Left));
    assert_at(first.ray.from, [-2.7, 2.1, 10.0]);

    sim.leave();
    [[700.0, 500.0], [701.0, 502.0]].into_iter().for_each(|at| sim.point(at));
    sim.look([50.0, 50.0]);
    assert_eq!(next_frame(&mut sim).look, vec2(1.0, 2.0));
}

#[test]
fn motion_from_before_frames_were_wanted_is_in_no_frame() {
    let mut sim = show(|seen| scene().with((!seen.is_empty()).then(|| on_frame(|frame| frame))));
    sim.wheel(5.0);
    sim.run(0.1);
    sim.send(Frame::default());
    assert_eq!(news(&mut sim)[1].wheel, Vec2::ZERO);
}

#[test]
fn a_locked_pointer_is_in_the_middle_and_looks() {
    let mut sim = show(|_| locked().with(on_frame(|frame| frame)));
    [[5.0, 5.0], [9.0, 9.0]].into_iter().for_each(|at| sim.point(at));
    [[3.0, 1.0], [f32::NAN, 0.0], [4.0, -3.0]].into_iter().for_each(|by| sim.look(by));
    let frame = next_frame(&mut sim);
    assert_eq!(
        (frame.look, frame.pointer, frame.locked),
        (vec2(7.0, -2.0), vec2(400.0, 300.0), true)
    );
    assert_eq!(frame.ray.along, Vec3::NEG_Z);
}

#[test]
fn a_flood_of_looks_is_one_message_a_frame() {
    let mut sim = show(|_| locked().with(on_input(|input| input.event)));
    sim.run(0.001);
    for _ in 0..100 {
        sim.look([1.0, 0.5]);
        sim.run(0.0001);
    }
    sim.run(0.1);
    assert_eq!(sim.state()[1..], [Event::Look(vec2(100.0, 50.0))]);
}

#[test]
fn a_locked_pointer_clicks_what_is_in_the_middle() {
    let mut sim = show(|_| locked().with(sphere(1.0).at([0.0, 0.0, -5.0]).on_click(|hit| hit)));
    assert_at(clicked(&mut sim, [1.0, 1.0]).unwrap().point, [0.0, 0.0, -4.0]);
}

#[test]
fn with_a_canvas_every_place_is_in_its_pixels() {
    // It is drawn at three times its size, from 100 to 700 across the window.
    let mut sim = show(|_| {
        (plan().canvas(200.0, 200.0).with(on_pointer_move(|to| to)))
            .with(on_pointer_down(|click| click.at))
            .with(on_key(Key::A, |input| input.pointer))
    });
    sim.input(Event::PointerMove(vec2(130.0, 60.0)));
    assert_eq!(news(&mut sim), [vec2(10.0, 20.0)]);
    sim.click([150.0, 50.0]);
    sim.press(Key::A);
    assert_eq!(news(&mut sim), [vec2(150.0, 50.0); 3]);

    let mut sim = show(|_| plan().canvas(200.0, 200.0).with(on_frame(|frame| frame)));
    sim.point([150.0, 50.0]);
    let frame = next_frame(&mut sim);
    assert_eq!(frame.pointer, vec2(150.0, 50.0));
    assert_at(frame.ray.from, [1.5, 1.5, 10.0]);
}

#[test]
fn a_leave_follows_the_last_motion_and_a_dropped_file_is_external() {
    let mut sim = show(|_| scene().with(on_input(|input| input.event)));
    sim.run(0.001);
    sim.point([1.0, 2.0]);
    (0..2).for_each(|_| sim.leave());
    sim.drop_file("/songs/a.ogg");
    let drop = Event::Drop(Asset::external("/songs/a.ogg"));
    assert_eq!(news(&mut sim), [Event::PointerMove(vec2(1.0, 2.0)), Event::PointerLeave, drop]);
}

#[test]
fn a_click_at_scale_2_is_in_logical_pixels_and_hits_a_centred_shape() {
    for shape in [sphere(0.05).at([0.0, 0.0, -5.0]), rect(4.0, 4.0).anchor(Anchor::Centre)] {
        let mut sim = show(move |_| {
            scene()
                .with(shape.clone().on_click(|hit| hit.pointer))
                .with(on_pointer_down(|it| it.at))
        });
        sim.resize_scaled(800, 600, 2.0);
        sim.click(vec2(800.0, 600.0) / 2.0);
        assert_eq!(news(&mut sim), [vec2(400.0, 300.0); 2]);
    }
}
