//! Idle timers, and signals as clocks and as voices.

use sonorama::prelude::*;

use crate::{best_of, row};

pub fn run() {
    let plain = |count| instant(count, |n| after(("idle", n), 1e6, |_| 0));
    let capturing = |count| instant(count, |n| after(("idle", n), 1e6, move |_| n));
    let bare = plain(0);
    for count in [1000, 10_000, 100_000] {
        row(&format!("{count} idle timers add"), (plain(count) - bare) * 1e3, "ms to an instant");
        row("  with closures that capture", (capturing(count) - bare) * 1e3, "ms to an instant");
    }

    for count in [500, 2000, 8000] {
        let spark = move |n: u32| {
            sphere(1.0).named(("spark", n)).lasting(2.0 * f64::from(n) / f64::from(count))
        };
        let view = move |(): &()| scene::<()>().with_all((0..count).map(spark));
        let seconds = best_of(|| Program::new((), |(), ()| {}, view).sim().run(2.5));
        row(
            &format!("{count} lasting shapes that end one by one"),
            seconds / 2.5 * 100.0,
            "% of a core",
        );
    }

    type OfTime = fn(f32) -> Signal;
    let clocks: [(&str, OfTime); 3] = [
        ("a steady impulse as a clock", |_| impulse(4.0)),
        ("a breathing impulse", |_| impulse(4.0 + 3.0 * sine(0.2))),
        ("one whose rate `update` changes at every frame", |time| {
            impulse(4.0 + f64::from(time.sin()))
        }),
    ];
    let empty = share_of_a_core(|_| scene());
    for (what, signal) in clocks {
        let share = share_of_a_core(move |time| {
            scene().with(on_cycle("clock", signal(time), move |_| time))
        });
        row(what, (share - empty) * 100.0, "% of a core");
    }
    let pad = |n: u32| {
        let wave = saw(note(40 + n)).lowpass(900.0, 1.0);
        sound(("pad", n), 0.01 * wave * adsr(0.1, 0.2, 0.5, 0.3))
    };
    let share = share_of_a_core(move |_| scene().with_all((0..32).map(pad)));
    row(
        "a filtered saw with an envelope, as one of 32 voices",
        (share - empty) * 100.0 / 32.0,
        "% of a core",
    );
}

/// The seconds that an instant takes, with so many timers built by `view` and reconciled.
fn instant<P: Part<u32>>(count: u32, timer: impl Fn(u32) -> P + Send + 'static) -> f64 {
    let view =
        move |(): &()| scene().with_all((0..count).map(&timer)).with(metro("beat", 0.001, |_| 0));
    let mut sim = Program::new((), |(), _| {}, view).sim();
    best_of(|| sim.run(0.01)) / 10.0
}

/// The seconds that a second takes, with 60 frames in it.
fn share_of_a_core(view: impl Fn(f32) -> Scene<f32> + Send + 'static) -> f64 {
    let view = move |time: &f32| view(*time).with(on_frame(|frame| frame.time.seconds() as f32));
    let mut sim = Program::new(0.0, |time, now| *time = now, view).sim();
    let seconds = best_of(|| sim.run(1.0));
    assert!(sim.problems().is_empty());
    seconds
}
