//! What keeps a press from a target, and what a target keeps from the rest.

use sonorama::prelude::*;

#[test]
fn what_is_not_drawn_or_is_seen_through_blocks_no_click_and_a_flipped_sprite_is_hit_where_it_is() {
    let clear =
        material(wgsl("fn surface(spot: Spot, usual: Surface) -> Surface { return usual; }"))
            .transparent();
    let view = move |_: &u32| {
        let flipped = sprite("badge.png", 1.0, 1.0)
            .pivot(Anchor::Left)
            .scale([-1.0, 1.0, 1.0])
            .at([0.0, 0.0, -5.0]);
        (scene().with(capsule(0.3, 1.8)).with(flipped.on_click(|_| ())))
            .with(cuboid(9.0, 9.0, 0.1).at([0.0, 0.0, -2.0]).material(clear.clone()))
    };
    let mut sim = Program::new(0, |clicks, ()| *clicks += 1, view).sim();
    for (x, clicks) in [(700.0, 0), (580.0, 1)] {
        sim.click([x, 360.0]);
        sim.run(0.1);
        assert_eq!(*sim.state(), clicks);
    }
}

#[test]
fn a_press_on_a_widget_is_taken_and_does_not_turn_the_camera() {
    let view = |_: &(Orbit, Vec<bool>)| {
        (scene().with(slider("level", 0.0, 0.0..=1.0, |_| None).at([200.0, 100.0])))
            .with(on_frame(|frame| Some(Ok(frame))))
            .with(on_pointer_down(|click| Some(Err(click.taken))))
    };
    let update =
        |(orbit, presses): &mut (Orbit, Vec<bool>), msg: Option<Result<Frame, bool>>| match msg {
            Some(Ok(frame)) => orbit.update(&frame),
            other => presses.extend(other.and_then(Result::err)),
        };
    let mut sim = Program::new((Orbit::new([0.0; 3], 5.0), Vec::new()), update, view).sim();
    let yaws = [100.0, 400.0].map(|y| {
        for event in [
            Event::PointerMove(vec2(200.0, y)),
            Event::PointerDown(Button::Left),
            Event::PointerMove(vec2(300.0, y)),
            Event::PointerUp(Button::Left),
        ] {
            sim.input(event);
            sim.run(0.05);
        }
        sim.state().0.yaw
    });
    assert_eq!((yaws, &sim.state().1[..]), ([0.0, -0.5], &[true, false][..]));
}
