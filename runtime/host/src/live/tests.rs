//! The real threads of a live run, against a pretended audio device.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use assert_no_alloc::{AllocDisabler, assert_no_alloc, violation_count};

use super::sound::{Edge, Opened, Plug};
use super::{Outcome, Surroundings, run_windowless};
use crate::prelude::*;

#[global_allocator]
static ALLOCATOR: AllocDisabler = AllocDisabler;

/// Between these seconds of the wall clock, there is a device with this rate.
type Presence = (std::ops::Range<f64>, u32);

const ALWAYS: [Presence; 1] = [(0.0..f64::MAX, 48_000)];

#[derive(Default)]
struct Record {
    /// What each opened stream was given.
    streams: Vec<Vec<[f32; 2]>>,
    /// How often a callback allocated or freed.
    allocations: u32,
    log: Vec<String>,
}

struct Run<State> {
    state: State,
    record: Record,
    outcome: Outcome,
}

fn opened(stream: impl std::any::Any) -> Opened {
    Opened { _stream: Box::new(stream), caveats: Vec::new(), is_superseded: Box::new(|| false) }
}

/// Calls back every 10 ms until `gone`, or until the stream is dropped.
fn stream(plug: Plug, rate: u32, gone: Instant, record: Arc<Mutex<Record>>) -> Opened {
    let (stream, dropped) = mpsc::channel::<()>();
    let mut edge = Edge::new(plug, rate, 2).unwrap();
    record.lock().unwrap().streams.push(Vec::new());
    std::thread::spawn(move || {
        let (mut buffer, mut next) = (vec![[0.0_f32; 2]; rate as usize / 100], Instant::now());
        let wait = |until: Instant| dropped.recv_timeout(until.duration_since(Instant::now()));
        while next < gone && wait(next) == Err(RecvTimeoutError::Timeout) {
            assert_no_alloc(|| edge.fill(buffer.as_flattened_mut(), 0.02));
            let mut record = record.lock().unwrap();
            record.allocations = violation_count();
            record.streams.last_mut().into_iter().for_each(|stream| stream.extend(&buffer));
            next += Duration::from_millis(10);
        }
    });
    opened(stream)
}

/// These tests keep real time, so they take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

fn surroundings(presences: &[Presence], record: &Arc<Mutex<Record>>) -> Surroundings {
    let (began, presences) = (Instant::now(), presences.to_vec());
    let (played, logged) = (record.clone(), record.clone());
    let device = move |plug, _: &_| {
        let now = began.elapsed().as_secs_f64();
        let (span, rate) =
            presences.iter().find(|(span, _)| span.contains(&now)).ok_or("absent")?;
        let gone = began + Duration::from_secs_f64(span.end.min(1e6));
        Ok(stream(plug, *rate, gone, played.clone()))
    };
    let log = move |line: &str| logged.lock().unwrap().log.push(line.to_owned());
    Surroundings { device: Box::new(device), log: Arc::new(log) }
}

fn live<State: Send, Msg: 'static>(
    mut program: Program<State, Msg>,
    presences: &[Presence],
    drawing: Duration,
) -> Run<State> {
    let (_turn, record) = (turn(), Arc::default());
    let (around, draw) =
        (surroundings(presences, &record), |_: &mut _| std::thread::sleep(drawing));
    let outcome = run_windowless(&mut program.app, program.setup, around, draw).unwrap();
    let record = std::mem::take(&mut *record.lock().unwrap());
    Run { state: program.app.state, record, outcome }
}

#[derive(Default)]
struct Beats {
    ticks: Vec<(Tick, Instant)>,
    frames: Vec<Frame>,
}

enum Msg {
    Tick(Tick),
    Frame(Frame),
}

/// A program that quits after `count` ticks of a metro, and shows what `more` makes of the last.
fn beats(
    period: f64,
    count: usize,
    more: impl Fn(u64) -> Group<Msg> + Send + 'static,
) -> Program<Beats, Msg> {
    let update = |beats: &mut Beats, msg| match msg {
        Msg::Tick(tick) => beats.ticks.push((tick, Instant::now())),
        Msg::Frame(frame) => beats.frames.push(frame),
    };
    Program::new(Beats::default(), update, move |beats: &Beats| {
        scene()
            .with(more(beats.ticks.last().map_or(0, |(tick, _)| tick.index)))
            .with(sphere(1.0).at([beats.frames.len() as f32, 0.0, -5.0]))
            .with(metro("beat", period, Msg::Tick))
            .with(on_frame(Msg::Frame))
            .with((beats.ticks.len() == count).then(quit))
    })
}

fn horn() -> Group<Msg> {
    group("car").with(sound("horn", Voice::Music).track("horn.wav"))
}

/// The longest wait on the wall clock from one tick to the next.
fn longest_wait(beats: &Beats) -> Duration {
    beats.ticks.array_windows().map(|[(_, a), (_, b)]| *b - *a).max().unwrap()
}

#[test]
fn a_metro_strikes_every_6000_samples_while_a_frame_takes_100_ms() {
    let folder = tempfile::tempdir().unwrap();
    Audio::new([[0.5; 2], [-0.25; 2]]).save(folder.path().join("click.wav")).unwrap();
    let kit = |n| group("kit").with(sound(("hit", n), Voice::Impact).track("click.wav"));
    let drum = || beats(0.125, 17, kit).assets(folder.path());
    // The machine itself can hold a thread up. A driver that waited for frames would be late in
    // every run.
    let runs = std::iter::repeat_with(|| live(drum(), &ALWAYS, Duration::from_millis(100)));
    let run = runs.take(3).find(|run| run.outcome.late == 0).expect("commands were always late");
    assert!((5..=21).contains(&run.state.frames.len()), "{}", run.state.frames.len());

    let onsets = Audio::new(run.record.streams[0].clone()).onsets();
    let gaps: Vec<u64> = onsets.array_windows().map(|[a, b]| b.samples() - a.samples()).collect();
    assert_eq!(gaps[..15], [6000; 15]);
}

#[test]
fn the_callback_neither_allocates_nor_frees_while_voices_start_and_stop() {
    let churn = |n: u64| {
        let made = Voice::ALL.map(|voice| sound((format!("{voice:?}"), n), voice).cut());
        let crowd = (0..n % 5 * 20).map(|car| sound(("car", car), Voice::Engine).volume(0.1));
        let wave =
            (0..n % 3).fold(saw(99.0 + n as f64), |wave, _| wave.lowpass(900.0, 1.0).delay(0.01));
        let signals = [
            sound("held", 0.1 * wave).volume(adsr(0.1, 0.1, 0.5, 0.1)),
            sound(("note", n), noise() * decay(0.01)),
        ];
        group("all")
            .paused(n % 7 == 5)
            .with_all(signals)
            .with_all(made)
            .with_all(crowd)
            .with(horn().named(("car", n)))
    };
    for rate in [48_000, 44_100] {
        let run = live(beats(0.04, 25, churn), &[(0.0..f64::MAX, rate)], Duration::ZERO);
        assert!(Audio::new(run.record.streams[0].clone()).level() > -30.0);
        assert_eq!(run.record.allocations, 0);
    }
    assert_no_alloc(|| drop(std::hint::black_box(Box::new(0))));
    assert_eq!(violation_count(), 2);
}

#[test]
fn with_no_device_there_is_one_warning_and_timers_go_on() {
    let run = live(beats(0.1, 10, |_| horn()), &[], Duration::ZERO);
    let [warning] = &run.record.log[..] else { panic!("{:?}", run.record.log) };
    assert!(warning.starts_with("no audio device can be opened (absent)"));
    let [(_, first), .., (last, ended)] = run.state.ticks[..] else { panic!() };
    assert_eq!((last.index, last.time), (9, Time::from_seconds(0.9)));
    assert!(ended - first > Duration::from_millis(800));
}

#[test]
fn a_device_that_goes_and_returns_at_another_rate_resumes_at_the_same_pitch() {
    let presences = [(0.0..1.0, 48_000), (2.0..f64::MAX, 44_100)];
    let run = live(beats(0.1, 40, |_| horn()), &presences, Duration::ZERO);
    assert!(longest_wait(&run.state) < Duration::from_millis(700));
    let [before, after] = &run.record.streams[..] else { panic!("{}", run.record.streams.len()) };
    let pitch = |stream: &[[f32; 2]], rate: f32| {
        let audio = Audio::new(stream.iter().copied());
        assert_eq!(audio.clicks(), []);
        // The horn's two reeds are equally strong, so find the lower by a filter.
        let low = stream.windows(92).map(|run| run.iter().map(|[left, _]| left / 92.0).sum());
        Audio::new(low.map(|x: f32| [x; 2])).pitch().unwrap() * rate / 48_000.0
    };
    assert_eq!([pitch(before, 48e3), pitch(after, 44.1e3)].map(f32::round), [416.0; 2]);
    assert_eq!(run.record.log.len(), 1, "{:?}", run.record.log);
}

#[test]
fn after_a_fast_forward_a_loop_is_where_it_would_have_been() {
    let program = || beats(10.0, 99, |_| horn().with(sound(("bell", 0), Voice::Chime)));
    let (mut skipped, from) = (program(), Time::from_seconds(20.123));
    (skipped.setup.session.from, skipped.setup.session.until) = (from, Some(from + 0.4));
    let played = live(skipped, &ALWAYS, Duration::ZERO).record.streams.remove(0);
    // Its first sample is the foot of a fade, and so is zero.
    let lead = played.iter().position(|frame| *frame != [0.0; 2]).unwrap() - 1;
    let played = Audio::new(played[lead..].iter().copied());
    let whole = program().sim().listen(20.5).span(from.seconds()..);
    assert_eq!(played.span(0.1..0.3).difference(&whole.span(0.1..0.3)), None);
}

#[test]
fn after_a_stall_in_view_sound_waits_and_no_backlog_fires() {
    let once = std::sync::Once::new();
    let stall = move |n| {
        if n == 4 {
            once.call_once(|| std::thread::sleep(Duration::from_millis(1500)));
        }
        horn()
    };
    let run = live(beats(0.1, 16, stall), &ALWAYS, Duration::ZERO);
    let after = |n: usize| run.state.ticks[n].1 - run.state.ticks[5].1;
    assert!(after(15) > Duration::from_millis(600), "{:?}", after(15));
    let played = Audio::new(run.record.streams[0].clone());
    assert!(played.span(1.2..1.6).is_silent() && played.span(2.2..2.4).level() > -20.0);
    assert_eq!(played.clicks(), []);
}

#[test]
fn timers_that_cannot_be_kept_up_with_slow_time_and_starve_no_frames() {
    let slow = |_| {
        std::thread::sleep(Duration::from_millis(12));
        group("none")
    };
    let run = live(beats(0.005, 120, slow), &[], Duration::ZERO);
    assert!(run.state.frames.len() > 20, "{}", run.state.frames.len());
    assert_eq!(run.record.log.iter().filter(|line| line.contains("cannot keep up")).count(), 1);
}

#[test]
fn heard_trails_the_time_of_a_frame_by_the_latency_and_the_look_ahead() {
    let run = live(beats(0.1, 6, |_| horn()), &ALWAYS, Duration::ZERO);
    let frame = run.state.frames.last().unwrap();
    assert!((0.03..0.2).contains(&frame.time.since(frame.heard)), "{frame:?}");
}

#[test]
fn a_problem_is_logged_once_whichever_thread_finds_it() {
    let mistakes = |_| group("g").with_all([group("twin"), group("twin")]).with(sphere(f32::NAN));
    let run = live(beats(0.05, 8, mistakes), &ALWAYS, Duration::ZERO);
    let [twin, sphere] = &run.record.log[..] else { panic!("{:?}", run.record.log) };
    assert!(twin.starts_with("g/twin: ") && sphere.starts_with("g: an unnamed sphere"));
}

#[test]
fn a_still_scene_is_not_drawn_again_but_a_fade_is() {
    let view = |step: &u32| {
        (scene().with((*step == 1).then(|| sphere(1.0).named("ball").fade(0.2))))
            .with(after(("next", *step), 0.6, |_| ()))
            .with((*step == 2).then(quit))
    };
    // Each frame builds the same scene again.
    let view = move |step: &u32| view(step).map(|()| 1).with(on_frame(|_| 0));
    let mut program = Program::new(0, |step, more| *step += more, view);
    let (_turn, mut drawn) = (turn(), Vec::new());
    let draw = |front: &mut super::Front| drawn.push(front.easel.time.seconds());
    let around = surroundings(&ALWAYS, &Arc::default());
    run_windowless(&mut program.app, program.setup, around, draw).unwrap();
    let between = |from, to| drawn.iter().filter(|time| (from..to).contains(*time)).count();
    assert_eq!((between(0.1, 0.6), between(1.0, 1.2)), (0, 0), "{drawn:?}");
    assert!(between(0.6, 0.8) >= 2, "{drawn:?}");
}

#[test]
fn a_panic_in_view_silences_the_device_and_reaches_the_caller() {
    let mut program = beats(0.1, 99, |n| if n < 4 { horn() } else { panic!("the view broke") });
    let (_turn, record) = (turn(), Arc::default());
    let around = surroundings(&ALWAYS, &record);
    let run = move || run_windowless(&mut program.app, program.setup, around, |_| {}).map(drop);
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the view broke"));
    let played = Audio::new(record.lock().unwrap().streams[0].clone());
    assert!(played.level() > -25.0 && played.span(played.seconds() - 0.01..).is_silent());
    assert_eq!(played.clicks(), []);
}

#[test]
fn a_device_that_keeps_no_time_is_not_followed() {
    let mut program = beats(0.1, 12, |_| horn());
    let (_turn, record) = (turn(), Arc::default());
    let greedy = |plug, _: &_| {
        let (mut edge, (stream, dropped)) = (Edge::new(plug, 48_000, 1)?, mpsc::channel::<()>());
        std::thread::spawn(move || {
            while dropped.try_recv() == Err(mpsc::TryRecvError::Empty) {
                edge.fill(&mut [0_i16; 16], 0.0);
            }
        });
        Ok(opened(stream))
    };
    let around = Surroundings { device: Box::new(greedy), ..surroundings(&[], &record) };
    run_windowless(&mut program.app, program.setup, around, |_| {}).unwrap();
    let ticks = &program.app.state.ticks;
    assert!(ticks[11].1 - ticks[0].1 > Duration::from_millis(500));
    assert!(record.lock().unwrap().log[0].contains("keeps no time"));
}
