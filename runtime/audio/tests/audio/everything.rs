//! Every kind of command at random, against what an audio thread needs.

use std::io::Cursor;

use sonorama_audio::{Bytes, Channels, Stretch};
use sonorama_core::{Action, BusId, BusState, Notice, Probe, RoomState, Target, VoiceId};
use sonorama_dsl::tree::Hearing;
use sonorama_dsl::{Asset, Output, Path, Rng, Sound, Voice, bus, decay, room, sine, sound, vec3};

use crate::rig::{Rig, SECOND, allocations, time, wav};

const OUTPUTS: [Output; 5] =
    [Output::Stereo, Output::Headphones, Output::Headphones, Output::Mono, Output::Surround51];
const FILES: [&str; 5] = ["tiny", "stereo", "six", "long", "missing"];
const MIXED_RATES: [u32; 4] = [48_000, 44_100, 22_050, 8000];

/// A run that is told of its files and its news only every 256 samples, as an offline one is.
struct Run {
    rig: Rig,
    files: Vec<Vec<u8>>,
    out: Vec<[f32; 6]>,
    ends: Vec<Notice>,
}

impl Run {
    /// Says whether there was any work.
    fn serve(&mut self, now: usize) -> bool {
        let mut any = false;
        let open = |file: &Asset| {
            let bytes = self.files.get(FILES.iter().position(|it| *it == file.path()).unwrap());
            Ok(Box::new(Cursor::new(bytes.cloned().unwrap_or_default())) as Box<dyn Bytes>)
        };
        while let Some(request) = self.rig.builder.next_request() {
            self.rig.builder.loaded(request.run(&open), time(now), &mut self.rig.problems);
            any = true;
        }
        any
    }

    /// In calls of as many frames as `cut` says.
    fn run_to(&mut self, end: usize, cut: &mut impl FnMut() -> usize) {
        while self.out.len() < end {
            let done = self.out.len();
            if done.is_multiple_of(256) {
                self.rig.builder.tend(time(done), &mut self.rig.problems);
                if self.serve(done) {
                    continue;
                }
                self.ends.extend(self.rig.builder.notices());
            }
            assert_eq!(self.rig.builder.flush(), None);
            self.out.resize(end.min(done + cut()).min((done + 1).next_multiple_of(256)), [0.0; 6]);
            let (length, mut frames) = (self.out.len() - done, self.out[done..].iter_mut());
            let sink = &mut |stretch: Stretch| {
                for (n, frame) in (0..stretch.frames()).zip(&mut frames) {
                    *frame = std::array::from_fn(|channel| stretch.channel(channel)[n]);
                }
            };
            assert_eq!(allocations(|| self.rig.mixer.render(length, sink)), 0, "at {done}");
            self.rig.builder.collect(|id| self.rig.finished.push(id));
        }
    }
}

fn any_sound(rng: &mut Rng) -> Sound {
    let name = ("any", rng.below(4));
    let sound = match rng.below(8) {
        0 => sound(name, sine(300.0) * decay(0.05)).struck(),
        1 => sound(name, 0.2 * sine(200.0)).volume(0.5 + 0.5 * sine(9.0)),
        _ => sound(name, *rng.pick(&Voice::ALL).unwrap()).volume(0.2 * rng.unit()),
    };
    let sound = sound.at(vec3(rng.range(-9.0..9.0), rng.unit(), rng.range(-9.0..9.0)));
    let sound =
        sound.pitch(rng.range(0.3..3.0)).air(rng.below(2) as f32).priority(rng.below(2) as i16);
    let kinds =
        [Sound::placed, Sound::placed, Sound::placeless, Sound::relative, |it: Sound| it.size(9.0)];
    let sound = rng.pick(&kinds).unwrap()(sound);
    if rng.chance(0.5) { recorded(sound, rng) } else { sound }
}

fn recorded(sound: Sound, rng: &mut Rng) -> Sound {
    let files: Vec<&str> =
        (0..*rng.pick(&[0, 1, 1, 1, 3, 10]).unwrap()).map(|_| *rng.pick(&FILES).unwrap()).collect();
    let ways =
        [|it| it, Sound::once, |it: Sound| it.looping(..), |it: Sound| it.looping(0.001..0.02)];
    rng.pick(&ways).unwrap()(sound.queue(files).from(rng.below(2) as f64 * 0.01))
}

fn any_setting(rng: &mut Rng, newest_bus: &mut u64) -> Action {
    let path = |name: &'static str, n: usize| Path::default().join(&(name, n).into());
    match rng.below(5) {
        0 => {
            let (output, budget) =
                (*rng.pick(&OUTPUTS).unwrap(), *rng.pick(&[3, 12, 70, 3000]).unwrap());
            Action::Hear(Box::new(Hearing {
                output,
                budget,
                cache: 0,
                volume: rng.unit(),
                ..Hearing::DEFAULT
            }))
        }
        1 => {
            *newest_bus += rng.below(2) as u64;
            let ids = [0, *newest_bus - 1, *newest_bus].map(BusId);
            Action::Buses(Vec::from(ids.map(|id| {
                let all = [
                    bus("b").volume(0.0),
                    bus("b").lowpass(900.0).compress(-30.0, 4.0),
                    bus("b").reverb(0.05, 0.5).duck("c", 0.3),
                ];
                let echo = bus("b").delay(if rng.chance(0.1) { 2.0 } else { 0.01 }, 0.2, 0.5);
                let effects = all
                    .get(rng.below(4) + usize::from(id == BusId::MASTER))
                    .unwrap_or(&echo)
                    .effects;
                BusState { id, effects, ducked_by: Some(ids[2]) }
            })))
        }
        2 => Action::Rooms(Vec::from_iter((0..rng.below(7)).map(|n| RoomState {
            path: path("room", n),
            chamber: room("r", rng.range(1.0..20.0)).decay(0.1).wet(0.2).chamber,
            response: rng.chance(0.3).then(|| "stereo".into()),
        }))),
        3 => {
            let targets =
                [Target::Sound(path("any", rng.below(4))), Target::Bus(BusId(*newest_bus))];
            Action::Probe(Vec::from(targets.map(|target| Probe {
                source: Path::default(),
                target,
                bands: 0,
            })))
        }
        _ => Action::Preload(vec![(Path::default(), (*rng.pick(&FILES).unwrap()).into())]),
    }
}

fn play(seed: u64, rates: [u32; 4], mut cut: impl FnMut() -> usize) -> Run {
    let rng = &mut Rng::new(seed);
    let mut noise = |length| Vec::from_iter((0..length).map(|_| rng.range(-0.3..0.3)));
    let files = rates.into_iter().zip([(1, 7), (2, 3000), (6, 6000), (1, 600_000)]);
    let files =
        files.map(|(rate, (channels, length))| wav(rate, channels, &noise(length))).collect();
    let mut run = Run { rig: Rig::new(), files, out: Vec::new(), ends: Vec::new() };
    run.rig.mixer.fill(Channels::Of(Output::Surround51));
    let (mut playing, mut now, mut newest_bus) = (Vec::<(VoiceId, Sound)>::new(), 0, 2);
    while now < SECOND {
        run.run_to(now, &mut cut);
        let (rig, index) = (&mut run.rig, rng.below(playing.len()));
        match (rng.below(14), playing.get(index).cloned()) {
            (0, _) => rig.listen(now, vec3(rng.unit(), 0.0, 0.0), rng.unit()),
            (1, _) => rig.apply(now, any_setting(rng, &mut newest_bus)),
            (2, Some(_)) => {
                rig.stop(now, playing.swap_remove(index).0, *rng.pick(&[0.0, 0.001, 0.05]).unwrap())
            }
            (3, Some((id, _))) => rig.bend(now, id, any_sound(rng)),
            (4, Some((id, _))) => rig.apply(now, Action::Muffle(id, rng.unit())),
            (5, Some((id, _))) => rig.apply(now, Action::Pause(id, rng.chance(0.3))),
            (6, Some((id, _))) => {
                rig.apply(now, Action::Route(id, BusId(newest_bus - rng.below(3) as u64)))
            }
            (7..10, Some((id, sound))) if !sound.is_struck() && sound.playlist().is_some() => {
                let playlist = recorded(sound, rng).playlist().unwrap();
                rig.apply(now, Action::Cue(id, playlist, rng.chance(0.5).then_some(0.3)));
            }
            (10, _) if rng.chance(0.1) => rig.builder.reload(&(*rng.pick(&FILES).unwrap()).into()),
            (11.., _) => {
                let sound = any_sound(rng);
                playing.push((rig.start(now, sound.clone()), sound));
            }
            _ => {}
        }
        run.serve(now);
        now += rng.below(2) * rng.below(150);
    }
    playing.into_iter().for_each(|(id, _)| run.rig.stop(now, id, 0.01));
    run.rig.apply(now, Action::Preload(Vec::new()));
    run.run_to(SECOND * 12 / 10, &mut cut);
    run
}

#[test]
fn whatever_happens_the_mixer_does_not_allocate_and_every_voice_and_recording_is_let_go() {
    for seed in 0..6 {
        let Run { mut rig, out, ends, .. } = play(seed, MIXED_RATES, || SECOND);
        assert!(out.as_flattened().iter().all(|x| x.abs() <= 1.0));
        assert!(out.as_flattened().iter().any(|x| x.abs() > 0.05) && ends.len() > 10);
        rig.finished.sort();
        assert!(rig.finished.iter().copied().eq((0..rig.next).map(VoiceId)), "seed {seed}");
        assert_eq!(
            (rig.builder.memory(), rig.builder.has_streams(), rig.mixer.late()),
            (0, false, 0)
        );
    }
}

#[test]
fn whatever_happens_the_output_and_the_news_are_the_same_however_it_is_divided() {
    // Where a queue goes on to a file of another rate, the position is rounded.
    let cases = [([8000; 4], 0.0), (MIXED_RATES, 1e-5)];
    for (seed, (rates, most)) in (6..12).zip(cases.into_iter().cycle()) {
        let (whole, mut rng) = (play(seed, rates, || SECOND), Rng::new(seed));
        let cut = play(seed, rates, || 1 + rng.below(90));
        let differ =
            |(a, b): (&[f32; 6], _)| a.iter().zip(b).any(|(a, b): (_, &f32)| (a - b).abs() > most);
        let first = whole.out.iter().zip(&cut.out).position(differ);
        assert_eq!(first.map(|at| (at, whole.out[at], cut.out[at])), None, "seed {seed}");
        assert!(whole.ends == cut.ends, "seed {seed}");
    }
}
