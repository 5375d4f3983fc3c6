//! Programs in a real window, with real sound.

use std::f64::consts::TAU;

use sonorama::{Audio, Image};

use crate::desktop::Desktop;
use crate::running::{Running, program, wait_for};
use crate::speakers::{self, Speakers};

/// The amplitude of the weaker of the horn's two reeds. Each is 0.16 in the file.
fn horn(audio: &Audio) -> f64 {
    // In short pieces, so that a dropout of the server's does not cancel it.
    let amplitude = |hertz: f64| {
        let piece = |samples: &[f32; 4800]| {
            let sum = |wave: fn(f64) -> f64| -> f64 {
                let at = |n: usize| wave(TAU * hertz * n as f64 / 48e3);
                samples.iter().enumerate().map(|(n, x)| f64::from(*x) * at(n)).sum()
            };
            sum(f64::cos).hypot(sum(f64::sin)) / 2400.0
        };
        let pieces = audio.channel(0).as_chunks().0;
        pieces.iter().map(piece).sum::<f64>() / pieces.len() as f64
    };
    amplitude(416.0).min(amplitude(524.0))
}

/// How many pixels have the magenta of the autopilot's sign, near the middle of the picture.
fn sign(picture: &Image) -> usize {
    let middle = (200..280).flat_map(|x| (100..200).map(move |y| picture.pixel(x, y)));
    middle.filter(|[r, g, b, _]| *r > 100 && *b > 100 && *g < r.min(b) / 2).count()
}

pub fn a_key_in_the_race_is_seen_and_heard() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let speakers = Speakers::<2>::start(folder.path());
    let mut race =
        Running::start(speakers::connect(desktop.host(&mut program("race")), folder.path()));
    let window = desktop.focus("Race");
    wait_for("the autopilot's sign", || (sign(&desktop.screenshot(&window)) > 20).then_some(()));
    speakers.wait_for_sound();
    let before = speakers.listen(1.0);

    desktop.act("keydown space");
    wait_for("the sign to go", || (sign(&desktop.screenshot(&window)) == 0).then_some(()));
    let after = speakers.listen(1.0);
    assert!(horn(&before) < 0.02 && horn(&after) > 0.04, "{} {}", horn(&before), horn(&after));

    desktop.act("keyup space key Escape");
    assert!(race.wait().success());
    assert_eq!(race.stderr(), "");
}

pub fn input_reaches_the_program_in_logical_pixels() {
    let desktop = Desktop::start();
    let mut echo = Running::start(desktop.host(program("echo").env("WINIT_X11_SCALE_FACTOR", "2")));
    let window = desktop.focus("Echo");
    let expect = |words: &str, lines: &str| {
        desktop.act(words);
        wait_for(lines, || echo.stdout().ends_with(lines).then_some(()));
    };
    expect(&format!("mousemove --window {window} 200 100"), "pointer 100,50\n");
    expect("click 3", "Right button down\nRight button up\n");
    expect("click 4", "wheel 0,1\n");
    expect(
        "keydown shift key 38",
        "ShiftLeft down +shift\nA down +shift\n\"A\" +shift\nA up +shift\n",
    );
    expect("keyup shift", "ShiftLeft up\n");
    expect(&format!("windowsize {window} 600 200"), "size 300,100\n");

    // Held for long enough to repeat, and still held when the focus goes.
    let root = desktop.act("search --maxdepth 0 --name ^$");
    let words = format!("keydown Left sleep 1 windowfocus {}", root.trim());
    expect(&words, "size 300,100\nLeft down\nLeft up\nfocus lost\n");
    desktop.act(&format!("keyup Left windowfocus --sync {window} key Escape"));
    assert!(echo.wait().success());
}

pub fn a_click_at_scale_2_is_in_logical_pixels_and_hits_a_centred_shape() {
    let desktop = Desktop::start();
    let target = Running::start(desktop.host(program("target").env("WINIT_X11_SCALE_FACTOR", "2")));
    let (window, neighbour) = (desktop.focus("Target"), desktop.neighbour());
    let said = |text: &str| wait_for(text, || target.stdout().contains(text).then_some(()));
    said("[800, 600] at 2\n");
    // This is where the shape would be, were physical pixels taken for logical ones.
    desktop.act(&format!("mousemove --window {window} 400 300 click 1"));
    said("click 200,150\n");
    let plain = neighbour.cursor();

    desktop.act(&format!("mousemove --window {window} 800 600"));
    let hand = wait_for("a hand", || Some(neighbour.cursor()).filter(|cursor| *cursor != plain));
    assert!(!target.stdout().contains("hit"));
    desktop.act("click 1");
    said("click 400,300\n");
    said("hit\n");
    desktop.act(&format!("mousemove --window {window} 400 300"));
    wait_for("an arrow", || (neighbour.cursor() != hand).then_some(()));
}

pub fn a_window_that_shrinks_away_comes_back_the_same_with_unbroken_sound() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let speakers = Speakers::<2>::start(folder.path());
    let mut echo =
        Running::start(speakers::connect(desktop.host(&mut program("echo")), folder.path()));
    let window = desktop.focus("Echo");
    desktop.act(&format!("windowsize --sync {window} 800 600"));
    let drawn = |picture: &Image| picture.width() == 800 && picture.pixel(790, 590)[2] > 100;
    let before = wait_for("a picture", || Some(desktop.screenshot(&window)).filter(drawn));
    speakers.wait_for_sound();
    let from = speakers.recording().seconds();

    // X has no window of 0 by 0: the nearest is one pixel, and not mapped.
    desktop.act(&format!(
        "windowsize --sync {window} 1 1 sleep 0.3 windowunmap --sync {window} sleep 0.5"
    ));
    desktop.act(&format!("windowmap --sync {window} windowsize --sync {window} 800 600"));
    wait_for("the same picture", || (desktop.screenshot(&window) == before).then_some(()));
    let heard = speakers.recording().span(from..);
    for tenth in 0..(heard.seconds() * 10.0) as u32 {
        let piece = heard.span(f64::from(tenth) / 10.0..f64::from(tenth + 1) / 10.0);
        assert!(piece.level() > -18.0, "{} dB at {tenth} tenths", piece.level());
    }
    desktop.act(&format!("windowfocus --sync {window} key Escape"));
    assert!(echo.wait().success());
    assert_eq!(echo.stderr(), "");
}

pub fn sound_resumes_when_its_server_comes_back() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let first = Speakers::<2>::start(folder.path());
    let echo = Running::start(speakers::connect(desktop.host(&mut program("echo")), folder.path()));
    first.wait_for_sound();
    drop(first);
    wait_for("a warning", || echo.stderr().contains("the audio device was lost").then_some(()));
    let second = Speakers::<2>::start(folder.path());
    second.wait_for_sound();
    assert!(horn(&second.listen(1.0)) > 0.1);
    assert_eq!(echo.stderr().lines().count(), 1, "{}", echo.stderr());
}
