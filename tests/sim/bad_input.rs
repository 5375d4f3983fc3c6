//! A mistake in a scene is a problem, and harms nothing else.

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn of_two_equal_names_the_first_wins_and_the_second_is_one_problem() {
    let mut sim = film(|_| scene().with(group("car").with(tone(100)).with(tone(1000))));
    assert_near(sim.listen(0.5).pitch().unwrap(), 100.0, 0.5);
    let expected = "car/tone: this sound has a duplicate name, and is left out. \
                    Add a number to the name, or put each in a group of its own.";
    assert_eq!(problems(&sim), [expected]);
}

#[test]
fn duplicates_are_found_in_every_family() {
    let mut sim = steps(|_| {
        let twice = || [(); 2].into_iter();
        (scene().with_all(twice().map(|()| group("g"))))
            .with_all(twice().map(|()| after("t", 1.0, |_| 0)))
            .with_all(twice().map(|()| sphere(1.0).named("s")))
    });
    sim.run(0.1);
    let mut paths: Vec<String> = sim.problems().iter().map(|p| p.path().to_string()).collect();
    paths.sort();
    assert_eq!(paths, ["g", "s", "t"]);
}

#[test]
fn a_bad_value_keeps_the_last_good_one_while_the_others_still_change() {
    let mut sim = steps(|step| {
        let (pitch, x) = [(2.0, -2.0), (f32::NAN, 2.0)][step as usize];
        scene().with(tone(100).pitch(pitch).at([x, 0.0, 0.0]))
    });
    sim.run(0.3);
    let heard = step(&mut sim, 1, 0.5).span(0.2..);
    assert_eq!((heard.pitch().unwrap().round(), heard.balance().round()), (200.0, 1.0));
    let expected = "tone: this sound has a bad pitch. It must be a multiple, 0 to 16.";
    assert_eq!(problems(&sim), [expected]);
}

#[test]
fn a_node_that_never_had_a_good_value_is_left_out_until_it_has() {
    let alone = steps(|_| scene().with(tone(100))).listen(0.3);
    let mut sim = steps(|step| {
        let bad = [f32::INFINITY, 1.0][step as usize];
        scene()
            .with(tone(100))
            .with(sound("loud", Voice::Wind).volume(bad))
            .with(group("lost").at([bad, 0.0, 0.0]).with(sound("wind", Voice::Wind)))
            .with(cuboid(bad, 1.0, 1.0))
            .with(metro("fast", [0.0002, 1.0][step as usize], move |_| step))
    });
    assert!(sim.listen(0.3) == alone);
    assert_eq!((sim.trace().len(), sim.problems().len()), (1, 4));
    assert!(
        problems(&sim)
            .iter()
            .any(|text| text.starts_with("scene: an unnamed cuboid has a bad size"))
    );
    assert!(problems(&sim).iter().any(|text| text.ends_with("It must be 0.00025 to 1e9 seconds.")));
    step(&mut sim, 1, 0.1);
    assert_eq!(sim.trace().kind(Happened::Started).len(), 4);
}

#[test]
fn a_bad_camera_keeps_its_last_place_for_eyes_and_ears() {
    let mut sim = steps(|step| {
        let ball = group("ball").at([0.0, 0.0, -3.0]).with(tone(100)).with(sphere(1.0));
        scene()
            .eye([[2.0, f32::NAN][step as usize], 0.0, 0.0])
            .lens([2.0, 60.0][step as usize])
            .with(ball)
    });
    let (heard, seen) = (sim.listen(0.3), sim.picture(64, 48).unwrap());
    assert_near(step(&mut sim, 1, 0.3).balance(), heard.balance(), 0.01);
    assert_eq!(sim.picture(64, 48).unwrap(), seen);
    assert!(problems(&sim)[0].starts_with("scene: the scene has a bad eye"));
}

#[test]
fn a_missing_or_undecodable_file_falls_back_to_the_made_voice() {
    let made = steps(|_| scene().with(sound("motor", Voice::Engine))).listen(0.5);
    for file in ["missing.ogg", "garbage.ogg"] {
        let mut sim = steps(move |_| scene().with(sound("motor", Voice::Engine).track(file)));
        assert_near(sim.listen(0.5).level(), made.level(), 0.1);
        let [problem] = &problems(&sim)[..] else { panic!("{:?}", sim.problems()) };
        assert!(problem.starts_with("motor: ") && problem.contains(file), "{problem}");
    }
    let sim = steps(|_| scene().with(preload("missing.ogg")));
    assert!(problems(&sim)[0].contains(ASSETS.join("missing.ogg").to_str().unwrap()));
}

#[test]
fn a_path_that_leaves_the_assets_is_refused_unless_it_is_external() {
    let refusals =
        |file: Asset| problems(&steps(move |_| scene().with(tone(100).track(file.clone()))));
    let absolute = ASSETS.join("100.wav");
    for path in ["../assets/100.wav", absolute.to_str().unwrap()] {
        assert!(refusals(path.to_owned().into())[0].contains("is outside the assets folder"));
    }
    assert_eq!(refusals("./100.wav".into()), [""; 0]);
    assert_eq!(refusals(Asset::external(absolute)), [""; 0]);
}

#[test]
fn nesting_or_scaling_without_end_is_a_problem_and_no_crash() {
    let mut sim = steps(|_| {
        let deep = (0..100_000).fold(group("g"), |inner, _| group("g").with(inner));
        let vast = group("inner").scale(1e8).with(sound("far", Voice::Wind).at([1e9, 0.0, 0.0]));
        scene().with(deep).with(group("outer").scale(1e8).with(vast)).with(tone(100))
    });
    assert_near(sim.listen(0.3).pitch().unwrap(), 100.0, 0.5);
    let causes: Vec<&str> = sim.problems().iter().map(|problem| problem.cause()).collect();
    assert!(
        causes[0].contains("nest over 128 deep") && causes[1].contains("passes ±1e9"),
        "{causes:?}"
    );
}

#[test]
fn random_scenes_of_hostile_numbers_give_finite_sound_within_full_scale() {
    const NUMBERS: [f32; 10] =
        [0.0, 1.0, -1.0, 0.5, 16.0, 100.0, 1e9, 1e-30, f32::NAN, f32::INFINITY];
    let mut sim = steps(|step| {
        let mut rng = Rng::new(step.into());
        let mut x = move || if rng.chance(0.6) { 1.0 } else { *rng.pick(&NUMBERS).unwrap() };
        let scene = scene().eye([x(), x(), x()]).look_at([x(), x(), x()]).fog(x());
        scene.with_all(Voice::ALL.into_iter().enumerate().map(|(n, voice)| {
            let noise = sound(("it", step / 4), voice).pitch(x()).volume(x()).range(x()).pan(x());
            let noise = if n % 2 == 0 { noise } else { noise.track("1000.wav") };
            (group(("g", n)).at([x(), x(), x()]).scale(x()).turn(x()))
                .with(noise.at([x(), x(), x()]).doppler(x()).fade(x().into()))
                .with(cone(x(), x(), x()).named("cone").scale(x()))
        }))
    });
    for n in 0..200 {
        let heard = step(&mut sim, n, 0.02);
        assert!(heard.frames().flatten().all(|sample| sample.abs() <= 1.0), "at step {n}");
    }
    assert!(!sim.listen(0.1).is_silent());
    sim.picture(32, 32).unwrap();
}

#[test]
fn a_failed_save_names_the_file_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let taken = folder.path().join("taken.wav");
    std::fs::create_dir(&taken).unwrap();
    let error = wave(100.0, 0.5, 0.1).save(&taken).unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot write {}", taken.display())));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_kept_closure_whose_group_now_has_other_messages_is_no_panic() {
    let mut sim = steps(|step| {
        let old = group("screen").with(after("t", 0.5, |_| 1_u8)).map(|_| 7);
        let new = group("screen").with(metro("t", 0.0, |_| "x")).map(|_| 8);
        scene().with(if step == 0 { old } else { new })
    });
    step(&mut sim, 1, 1.0);
    assert_eq!((*sim.state(), sim.problems().len()), (1, 1));
}
