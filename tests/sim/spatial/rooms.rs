//! Echoes and reverb.

use sonorama::prelude::*;

use super::{Folder, error, still};
use crate::support::{assert_near, assert_smooth, click, film, problems, step, steps, tone};

fn hall() -> Room {
    room("hall", [12.0, 6.0, 20.0]).decay(1.5)
}

fn clap(at: [f32; 3]) -> Sound {
    click("clap").placed().at(at)
}

/// What follows a clap, once the clap itself is over.
fn tail(scene: Scene<u32>) -> Audio {
    still(scene).listen(0.5).span(0.1..)
}

#[test]
fn a_reverb_falls_by_60_db_in_its_decay_on_every_output() {
    for (decay, output) in [
        (0.5, Output::Stereo),
        (2.0, Output::Headphones),
        (1.0, Output::Surround51),
        (1.0, Output::Ambix(1)),
        (1.0, Output::Mono),
    ] {
        let room = hall().decay(decay).damping(0.0);
        let audio =
            still(scene().output(output).with(room).with(clap([0.0, 0.0, -2.0]))).listen(decay);
        let level = |share: f64| audio.span(share * decay..(share + 0.2) * decay).level();
        assert_near(level(0.25) - level(0.75), 30.0, 3.0);
    }
}

#[test]
fn the_nearest_wall_gives_the_first_echo_from_its_own_side() {
    let big = room("hangar", 200.0).decay(5.0).at([100.0 - 5.145, 0.0, 0.0]);
    let audio = still(scene().with(big).with(clap([0.0, 0.0, -1.0]))).listen(0.06);
    let echo = 100 + audio.channel(0)[100..].iter().position(|x| x.abs() > 1e-3).unwrap();
    assert!(echo.abs_diff(1440) <= 4, "{echo}");
    assert!(audio.span(0.028..0.034).balance() < -0.95);
}

#[test]
fn a_reverb_surrounds_one_who_is_inside_and_comes_from_the_room_to_one_who_is_not() {
    let from = |x: f32| tail(scene().eye([x, 0.0, 0.0]).with(hall()).with(clap([2.0, 0.0, 0.0])));
    let inside = from(0.0);
    let shared: f32 = inside.frames().map(|[left, right]| left * right).sum();
    let power: f32 = inside.frames().map(|[left, _]| left * left).sum();
    assert!(inside.balance().abs() < 0.15 && (shared / power).abs() < 0.2);
    assert!(from(-40.0).balance() > 0.8 && from(-40.0).level() < inside.level() - 12.0);
}

#[test]
fn only_what_is_in_a_room_or_heard_in_it_rings() {
    let outside = [30.0, 0.0, 0.0];
    assert!(tail(scene().eye([28.0, 0.0, 0.0]).with(hall()).with(clap(outside))).is_silent());
    assert!(tail(scene().with(hall()).with(click("narrator"))).is_silent());
    assert!(tail(scene().with(hall().wet(0.0)).with(clap([0.0; 3]))).is_silent());
    assert!(!tail(scene().with(hall()).with(clap(outside))).is_silent());
    assert!(!tail(scene().with(hall()).with(click("step").relative())).is_silent());
}

#[test]
fn a_reverb_blends_away_across_the_edge() {
    let level = |x: f32| {
        tail(scene().eye([x, 0.0, 0.0]).with(hall().edge(4.0)).with(clap([x, 0.0, -1.0]))).level()
    };
    let levels = [6.0, 7.0, 8.0, 9.0, 10.0].map(level);
    assert!(
        levels.array_windows().all(|[a, b]| a > b) && levels[4] == f32::NEG_INFINITY,
        "{levels:?}"
    );
    assert_near(levels[0] - levels[2], 12.0, 2.0);
}

#[test]
fn walking_through_many_rooms_does_not_click_and_each_rings() {
    let rooms = || {
        (0..9).map(|n| room(("room", n), 4.0).at([5.0 * n as f32, 0.0, 0.0]).decay(0.3).wet(0.5))
    };
    let walk = move |time: f32| {
        scene()
            .eye([10.0 * time, 0.0, 0.0])
            .with_all(rooms())
            .with(tone(100).relative().volume(0.5))
    };
    assert_smooth(&film(walk).listen(4.0));
    let last = scene().eye([40.0, 0.0, 0.0]).with_all(rooms()).with(clap([40.0, 0.0, 0.0]));
    assert!(!tail(last).is_silent());
}

#[test]
fn a_room_that_goes_rings_out_and_takes_no_more() {
    let mut sim = steps(|n| {
        scene().with((n == 0).then(|| hall().decay(0.5))).with(click(("clap", n / 2)).relative())
    });
    sim.run(0.1);
    let ringing = step(&mut sim, 1, 2.5);
    assert!(!ringing.span(0.2..0.3).is_silent() && ringing.span(2.0..).is_silent());
    assert!(step(&mut sim, 2, 0.3).span(0.01..).is_silent());
}

#[test]
fn a_bus_turns_down_what_its_sounds_send_to_a_room() {
    let level = |volume| {
        tail(scene().with(hall()).with(bus("fx").volume(volume)).with(clap([0.0; 3]).bus("fx")))
            .level()
    };
    assert_near(level(1.0) - level(0.5), 6.02, 0.01);
}

#[test]
fn a_recorded_response_is_heard_at_its_own_times_whatever_its_rate() {
    for rate in [48_000, 96_000] {
        let folder = Folder::new();
        let spikes = (0..rate).map(|n| {
            if n == rate / 10 {
                0.8
            } else if n == rate / 2 {
                -0.6
            } else {
                0.0
            }
        });
        folder.write("hall.wav", rate, spikes).write("click.wav", 48_000, [0.5]);
        let mut sim =
            folder.steps(|_| scene().with(hall().response("hall.wav")).with(clap([0.0; 3])));
        let audio = sim.listen(1.1);
        assert!(
            [0.01..0.09, 0.11..0.49, 0.51..1.1]
                .into_iter()
                .all(|gap| audio.span(gap).peak() < -100.0)
        );
        let gain = 0.5 * 0.5 * std::f32::consts::FRAC_1_SQRT_2;
        assert!(
            error(&[4800, 24_000].map(|n| audio.channel(0)[n]), [0.8 * gain, -0.6 * gain]) < -40.0
        );
        assert_eq!(sim.problems(), []);
    }
}

#[test]
fn a_response_that_cannot_be_used_is_a_problem_and_the_room_rings_by_itself() {
    let folder = Folder::new();
    folder.write("long.wav", 8000, (0..8000 * 21).map(|_| 0.1)).write("click.wav", 48_000, [0.5]);
    for (file, cause) in
        [("long.wav", "is too long for a room's response"), ("none.wav", "was not found")]
    {
        let mut sim =
            folder.steps(move |_| scene().with(hall().response(file)).with(clap([0.0; 3])));
        assert!(!sim.listen(0.5).span(0.1..).is_silent());
        assert!(
            problems(&sim)[0].starts_with(&format!("hall: \"{file}\" {cause}")),
            "{:?}",
            problems(&sim)
        );
    }
}

#[test]
fn a_quit_silences_a_long_reverb() {
    let mut sim =
        steps(|n| scene().with(hall().decay(20.0)).with(clap([0.0; 3])).with((n == 1).then(quit)));
    sim.run(0.5);
    let ending = step(&mut sim, 1, 0.2);
    assert!(!ending.span(..0.04).is_silent() && ending.span(0.05..).is_silent());
}
