//! What the tests of the examples share.

use sonorama::prelude::*;

/// When each sound that matches `pattern` was struck.
pub fn strikes<State, Msg: 'static>(sim: &Sim<State, Msg>, pattern: &str) -> Vec<Time> {
    sim.trace().only(pattern).kind(Happened::Struck).times()
}

/// When each source that matches `pattern` sent a message.
pub fn firings<State, Msg: 'static>(sim: &Sim<State, Msg>, pattern: &str) -> Vec<Time> {
    sim.trace().only(pattern).kind(Happened::Fired).times()
}

/// The nearest sample to each of these seconds.
pub fn times(seconds: impl IntoIterator<Item = f64>) -> Vec<Time> {
    seconds.into_iter().map(Time::from_seconds).collect()
}

/// Its strongest frequency is within a sixth of a semitone of `hertz`.
#[track_caller]
pub fn assert_pitch(audio: &Audio, hertz: f64) {
    let heard = f64::from(audio.pitch().unwrap());
    assert!((heard / hertz - 1.0).abs() < 0.01, "{heard} Hz is not {hertz} Hz");
}

/// It is easily heard, stays under the limiter and has no click.
#[track_caller]
pub fn assert_clean(audio: &Audio) {
    assert!((-30.0..-16.0).contains(&audio.level()), "level {}", audio.level());
    assert!(audio.peak() < -1.0, "peak {}", audio.peak());
    assert_eq!(audio.clicks(), []);
}
