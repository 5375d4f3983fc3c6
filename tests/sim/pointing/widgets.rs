//! Buttons and sliders.

use super::*;
use crate::support::problems;

/// A program that shows the last value that it was sent.
fn sliding(make: impl Fn(f32) -> Slider<f32> + Send + 'static) -> Diary<f32> {
    show(move |seen| scene().with(make(seen.last().copied().unwrap_or(0.0))))
}

#[test]
fn a_buttons_own_corner_goes_to_its_anchor() {
    let mut sim = show(|_| {
        let quit = button("quit", "Quit", |_| ()).size(100.0, 40.0);
        scene().with(quit.anchor(Anchor::BottomRight).at([-10.0, -10.0]))
    });
    let places = [[692.0, 570.0], [740.0, 588.0], [688.0, 570.0], [740.0, 592.0], [740.0, 548.0]];
    assert_eq!(places.map(|at| clicked(&mut sim, at).is_some()), [true, true, false, false, false]);
    sim.resize(400, 300);
    sim.click_on("quit");
    assert_eq!(news(&mut sim), [()]);
    assert!(sim.scene().to_string().contains("\n  button quit\n"));
    assert_eq!(problems(&sim), [""; 0]);
}

#[test]
fn a_button_is_wide_enough_for_its_label() {
    for words in ["OK", "Start a new game", "WWWWWWWWWW", "QUIT TO DESKTOP", "Начать заново"]
    {
        // A text is hit within its box, so past the face's edge only the label could be.
        let mut sim = show(move |_| {
            let face = button("b", words, |_| true).at([400.0, 100.0]);
            scene().with(face).with(text(words, 17.0).at([400.0, 300.0]).on_click(|_| true))
        });
        let mut reach =
            |y| (0..400).step_by(4).find(|x| clicked(&mut sim, [400.0 + *x as f32, y]).is_none());
        let (face, label) = (reach(100.0).unwrap(), reach(300.0).unwrap());
        assert!(face >= label + 8, "{words}: {face} and {label}");
    }
}

#[test]
fn a_slider_sends_each_new_value_and_stops_at_its_ends() {
    // Its track runs from 300 to 500.
    let mut sim =
        sliding(|it| slider("s", it, -10.0..=10.0, |it| it).size(232.0, 32.0).at([400.0, 50.0]));
    sim.run(0.001);
    sim.drag([350.0, 50.0], [900.0, 400.0]);
    assert_eq!(news(&mut sim), [-5.0, 10.0]);
    sim.drag([500.0, 50.0], [0.0, 0.0]);
    assert_eq!(news(&mut sim), [-10.0]);
    [0.65, 0.65].into_iter().for_each(|share| sim.slide("s", share));
    assert_eq!(news(&mut sim), [3.0]);
}

#[test]
fn a_slider_with_a_step_sends_its_multiples_and_its_end() {
    let mut sim = sliding(|it| {
        slider("s", it, 1.0..=11.0, |it| it).step(3.0).label("Size").anchor(Anchor::Right)
    });
    [0.1, 0.2, 0.4, 0.5, 0.9, 1.0].into_iter().for_each(|share| sim.slide("s", share));
    assert_eq!(news(&mut sim), [1.0, 4.0, 7.0, 10.0, 11.0]);
}

#[test]
fn a_widget_with_a_bad_value_is_one_problem_and_takes_no_click() {
    let good = |value, range| slider("s", value, range, |it| it).at([400.0, 300.0]);
    let cases: [(fn(_) -> _, _); 5] = [
        (|it: Slider<f32>| it.step(0.0), "step. It must be a finite number above 0."),
        (|it| it.size(f32::NAN, 9.0), "size. It must be 1 to 1e9 pixels each way."),
        (
            |it| it.paint(Color::rgb(2.0, 0.0, 0.0)),
            "paint. It must be a colour with channels 0 to 1.",
        ),
        (|_| slider("s", f32::NAN, 0.0..=1.0, |it| it), "value. It must be a number, not NaN."),
        (
            |_| slider("s", 0.0, 1.0..=1.0, |it| it),
            "range. It must be two finite numbers, the smaller first.",
        ),
    ];
    for (spoil, problem) in cases {
        let mut sim = sliding(move |value| spoil(good(value, 0.0..=1.0)).at([400.0, 300.0]));
        assert_eq!(clicked(&mut sim, [400.0, 300.0]), None);
        assert_eq!(problems(&sim), [format!("s: this slider has a bad {problem}")]);
    }
}
