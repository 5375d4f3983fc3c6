//! Clicks, hovers and drags.

use DragPhase::{End, Move, Start};

use super::*;

const DOWN: Event = Event::PointerDown(Button::Left);
const UP: Event = Event::PointerUp(Button::Left);

fn tile(x: f32) -> Shape {
    rect(100.0, 100.0).at([x, 100.0])
}

#[test]
fn a_click_is_the_left_button_down_and_up_on_one_target() {
    let mut sim = show(|_| {
        scene().with_all([100, 300].map(|x| tile(x as f32).named(("tile", x)).on_click(move |_| x)))
    });
    sim.drag([100.0, 100.0], [300.0, 100.0]);
    sim.drag([500.0, 100.0], [300.0, 100.0]);
    sim.input(Event::PointerDown(Button::Right));
    sim.input(Event::PointerUp(Button::Right));
    sim.input(DOWN);
    sim.focus(false);
    assert!(news(&mut sim).is_empty());
    sim.drag([60.0, 100.0], [140.0, 100.0]);
    assert_eq!(news(&mut sim), [100]);
    assert_eq!(sim.trace().to_string(), "0.10000 fired     tile:100 click\n");
    assert_eq!(
        sim.scene().only("tile:100").to_string().lines().last(),
        Some("target tile:100 click")
    );
}

#[test]
fn a_hover_tells_of_entering_moving_and_leaving_at_most_once_a_frame() {
    let mut sim = show(|_| {
        let tile =
            |n: u8| tile(200.0 * f32::from(n)).on_hover(move |hit| (n, hit.map(|it| it.local.x)));
        scene().with_all([0, 1].map(tile))
    });
    // The pointer is nowhere until it has moved.
    assert_eq!(news(&mut sim), []);
    (1..=40).for_each(|x| sim.point([x as f32, 100.0]));
    assert_eq!(news(&mut sim), [(0, Some(40.0))]);
    sim.point([10.0, 100.0]);
    assert_eq!(news(&mut sim), [(0, Some(10.0))]);
    sim.point([190.0, 100.0]);
    assert_eq!(news(&mut sim), [(0, None), (1, Some(-10.0))]);
    sim.leave();
    assert_eq!(news(&mut sim), [(1, None)]);
    assert!(sim.trace().is_empty());
}

#[test]
fn a_hover_follows_a_scene_that_moves_under_a_still_pointer_until_its_target_goes() {
    // It is sent the tile's place, and hears of the pointer's.
    let mut sim = show(|seen: &[Result<f32, Option<f32>>]| {
        let x = seen.iter().rev().find_map(|it| it.ok()).unwrap_or(500.0);
        scene().with((x > 0.0).then(|| tile(x).on_hover(|hit| Err(hit.map(|it| it.local.x)))))
    });
    sim.point([100.0, 100.0]);
    for (x, heard) in [(120.0, Some(-20.0)), (300.0, None), (90.0, Some(10.0)), (0.0, None)] {
        sim.send(Ok(x));
        assert_eq!(news(&mut sim), [Ok(x), Err(heard)]);
    }
    sim.send(Ok(100.0));
    sim.resize(50, 50);
    assert_eq!(news(&mut sim), [Ok(100.0)]);
}

#[test]
fn a_target_that_shies_from_the_pointer_comes_to_rest() {
    for (vanishes, expected) in [(false, &[true][..]), (true, &[true, false])] {
        let mut sim = show(move |seen| {
            let shy = seen.last() == Some(&true);
            let tile = tile(if shy { 500.0 } else { 100.0 }).on_hover(|hit| hit.is_some());
            scene().with((!(shy && vanishes)).then_some(tile))
        });
        sim.point([100.0, 100.0]);
        sim.run(1.0);
        assert_eq!(sim.state(), expected);
    }
}

#[test]
fn a_drag_lasts_from_the_press_to_the_release_wherever_the_pointer_goes() {
    let mut sim = show(|seen: &[Drag]| {
        let x = 100.0 + seen.iter().map(|drag| drag.by.x).sum::<f32>();
        scene().with(tile(x).named("tile").on_drag(|drag| drag))
    });
    sim.point([110.0, 100.0]);
    sim.input(DOWN);
    sim.run(0.1);
    (0..=300).for_each(|x| sim.point([110.0 + x as f32, 100.0]));
    sim.run(0.1);
    sim.leave();
    sim.point([-40.0, 100.0]);
    sim.input(UP);
    sim.run(0.1);
    let steps = sim.state().iter().map(|it| (it.phase, it.point.x, it.local.x, it.by.x));
    let expected =
        [(Start, 110.0, 10.0, 0.0), (Move, 410.0, 310.0, 300.0), (End, -40.0, -140.0, -450.0)];
    assert_eq!(Vec::from_iter(steps), expected);
    assert_eq!(
        sim.trace().to_string(),
        "0.00000 fired     tile grab\n0.20000 fired     tile release\n"
    );
}

#[test]
fn a_drag_in_the_world_keeps_its_depth() {
    // At 4 m ahead the window is 8 m high.
    let mut sim = show(|_| {
        let ball = sphere(1.0).at([0.0, 0.0, -5.0]).on_drag(|drag| drag);
        scene().lens(std::f32::consts::FRAC_PI_2).with(ball)
    });
    sim.drag([400.0, 300.0], [700.0, 150.0]);
    let end = *news(&mut sim).last().unwrap();
    assert_at(end.point, [4.0, 2.0, -4.0]);
    assert_at(end.start.point, [0.0, 0.0, -4.0]);
}

#[test]
fn a_drag_that_strays_is_no_click_and_one_whose_target_goes_still_ends() {
    let mut sim = show(|seen| {
        let tile = tile(100.0).on_click(|_| None).on_drag(|drag| Some(drag.phase));
        scene().with((seen.len() < 6).then_some(tile))
    });
    // Between frames, so that no move comes before a release.
    sim.run(0.001);
    sim.drag([100.0, 100.0], [103.0, 100.0]);
    assert_eq!(news(&mut sim), [Some(Start), Some(End), None]);
    sim.drag([100.0, 100.0], [110.0, 100.0]);
    assert_eq!(news(&mut sim), [Some(Start), Some(End)]);
    sim.input(DOWN);
    assert_eq!(news(&mut sim), [Some(Start), Some(End)]);
}

#[test]
fn a_paused_target_sends_nothing_and_its_leave_waits() {
    for is_group in [false, true] {
        let mut sim = show(move |seen| {
            let hover = |hit: Option<Hit>| if hit.is_some() { "over" } else { "left" };
            let game = group("game").paused(seen.last() == Some(&"pause"));
            scene().with(match is_group {
                true => game.with(tile(100.0)).on_hover(hover).on_click(|_| "click"),
                false => game.with(tile(100.0).on_hover(hover).on_click(|_| "click")),
            })
        });
        sim.point([100.0, 100.0]);
        sim.run(0.1);
        sim.send("pause");
        sim.run(0.1);
        assert_eq!(clicked(&mut sim, [110.0, 100.0]), None);
        sim.point([500.0, 100.0]);
        sim.send("play");
        sim.run(0.1);
        assert_eq!(*sim.state(), ["over", "pause", "play", "left"]);
    }
}
