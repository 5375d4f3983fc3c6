//! Names, groups, `map` and frozen subtrees.

use std::rc::Rc;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn names_are_scoped_by_group_and_by_family_and_renaming_a_group_restarts_it() {
    let part = || {
        [group("a"), group("b")]
            .map(|g| g.with(sound("x", Voice::Wind)).with(after("x", 9.0, |_| 0)))
    };
    let mut sim = steps(move |step| scene().with(group(("run", step)).with_all(part())));
    step(&mut sim, 0, 0.5);
    step(&mut sim, 1, 0.5);
    let expected = "\
0.00000 started   run:0/a/x after
0.00000 started   run:0/a/x Wind
0.50000 faded     run:0/a/x Wind
0.50000 cancelled run:0/a/x after
0.50000 started   run:1/a/x after
0.50000 started   run:1/a/x Wind
";
    assert_eq!(sim.trace().only("a").to_string(), expected);
    assert_eq!(sim.trace().only("b").len(), 6);
    assert_eq!(problems(&sim), [""; 0]);
}

#[test]
fn a_node_calls_the_closure_of_the_newest_scene() {
    let mut sim = steps(|step| scene().with(metro("beat", 0.1, move |_| 2 * step + 1)));
    sim.run(0.35);
    assert_eq!(*sim.state(), 15);
}

#[test]
fn maps_apply_from_the_inside_out_and_only_to_what_came_before() {
    let mut sim = diary(|_| {
        let inner = group("inner").with(after("a", 0.0, |_| 1)).map(|n: i32| n + 1);
        let outer = group("outer").with(inner).with(after("b", 0.0, |_| 3)).map(|n| n * 10);
        let outer = outer.with(after("c", 0.0, |_| 4)).map(|n| -n).map(|n| n.to_string());
        scene().with(outer).map(|text| format!("<{text}>"))
    });
    sim.run(0.1);
    assert_eq!(*sim.state(), ["<-30>", "<-4>", "<-20>"]);
}

#[test]
fn a_frozen_group_keeps_its_timers_and_takes_the_newest_map() {
    let frozen =
        group("clock").with(group("inner").with(metro("beat", 0.1, |tick| tick.index))).freeze();
    let mut sim = diary(move |seen| {
        let so_far = seen.len();
        scene().with(frozen.clone().map(move |index| (index, so_far)))
    });
    sim.run(0.25);
    assert_eq!(*sim.state(), [(0, 0), (1, 1), (2, 2)]);
}

#[test]
fn a_frozen_group_carries_its_sounds_when_it_or_its_parent_moves() {
    let frozen = group("radio").with(tone(1000).doppler(0.0).at([0.0, 0.0, -2.0])).freeze();
    let mut sim = steps(move |step| {
        let radio = frozen.clone().turn(if step == 1 { 1.5 } else { 0.0 });
        scene().with(group("cart").at([if step == 2 { 9.0 } else { 0.0 }, 0.0, 0.0]).with(radio))
    });
    let sides = [0, 1, 2].map(|n| step(&mut sim, n, 0.3).span(0.2..).balance().round());
    assert_eq!(sides, [0.0, -1.0, 1.0]);
    assert_eq!(sim.trace().len(), 1);
}

#[test]
fn adding_to_a_clone_of_a_frozen_group_leaves_the_original_alone() {
    let frozen: Group<()> = group("a").with(sphere(1.0)).freeze();
    let grown = frozen.clone().named("b").with(sphere(2.0));
    let expected = "scene\n  group a\n    sphere radius=1\n  group b\n    sphere radius=1\n    sphere radius=2\n";
    assert_eq!(scene().with(grown).with(frozen).to_string(), expected);
}

#[test]
fn a_name_that_comes_back_starts_afresh_while_the_old_holder_fades() {
    let mut sim = steps(|step| {
        let voice =
            [tone(100).at([-1.0, 0.0, 0.0]).fade(1.0).fade_in(0.0), tone(100).at([1.0, 0.0, 0.0])];
        scene().with(voice.into_iter().nth([0, 9, 1][step as usize]))
    });
    step(&mut sim, 0, 0.2);
    step(&mut sim, 1, 0.05);
    let both = step(&mut sim, 2, 1.2);
    assert!(both.span(0.05..0.1).balance().abs() < 0.6);
    assert!(both.span(1.0..).balance() > 0.9);
}

#[test]
fn a_changed_track_or_voice_starts_afresh() {
    let sounds = [tone(100), tone(1000), sound("tone", Voice::Wind)];
    let mut sim = steps(move |step| scene().with(sounds[step as usize].clone()));
    let pitches = [0, 1].map(|n| step(&mut sim, n, 0.5).span(0.2..).pitch().unwrap().round());
    assert_eq!(pitches, [100.0, 1000.0]);
    step(&mut sim, 2, 0.1);
    let kinds: Vec<Happened> = sim.trace().iter().map(|entry| entry.kind).collect();
    assert_eq!(kinds, [Happened::Started, Happened::Faded].repeat(3)[..5]);
}

#[test]
fn several_unnamed_inputs_of_one_kind_all_work() {
    let mut sim = diary(|_| scene().with_all((0..3).map(|n| on_key_down(move |_| n))));
    sim.press(Key::A);
    sim.run(0.1);
    assert_eq!((sim.state(), problems(&sim)), (&vec![0, 1, 2], vec![]));
}

#[test]
fn cues_make_one_strike_of_each_push_even_within_one_instant() {
    let view = |cues: &Cues| {
        let twice = ["a", "b"].map(|name| metro(name, 0.25, |tick| tick.time));
        scene().with_all(cues.iter().map(|cue| click(cue.name()).volume(0.5))).with_all(twice)
    };
    let update = |cues: &mut Cues, now| cues.push(now, ());
    let mut sim = Program::new(Cues::new("bang", 0.3), update, view).assets(&*ASSETS).sim();
    let heard = sim.listen(1.0);
    assert_eq!(sim.trace().kind(Happened::Struck).len(), 8);
    assert_eq!(in_samples(heard.onsets()), [0, 12_000, 24_000, 36_000]);
    assert_near(heard.channel(0)[12_000], 0.5, 1e-3);
    assert_eq!(sim.state().iter().len(), 4);
}

#[test]
fn state_and_messages_need_not_be_send_in_a_sim() {
    let view = |_: &Rc<u8>| scene().with(after("gift", 0.0, |_| Rc::new(7)));
    let mut sim = Program::new(Rc::new(0), |state, gift| *state = gift, view).sim();
    sim.run(0.1);
    assert_eq!(**sim.state(), 7);
}
