//! Holds the reconciler against a naive model, over seeded random sequences of scenes.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sonorama_core::{Action, Command, VoiceId};
use sonorama_dsl::tree::{Message, Tree};
use sonorama_dsl::{Group, Rng, Time, Vec3, Voice, after, group, scene, sound};
use sonorama_engine::{App, Engine, Happened};

/// The contents of a group. Names and values come from small sets, so that they often recur.
#[derive(Clone, Debug, Default, PartialEq)]
struct Plan {
    sounds: BTreeMap<u8, Noise>,
    timers: BTreeMap<u8, ()>,
    /// With an `x` offset, and whether it is frozen.
    groups: BTreeMap<u8, (u8, bool, Plan)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Noise {
    voice: Voice,
    x: u8,
    pitch: u8,
    cut: bool,
}

fn plans() -> impl Strategy<Value = Plan> {
    use prop::collection::btree_map;
    let voices =
        prop::sample::select(vec![Voice::Engine, Voice::Engine, Voice::Wind, Voice::Chime]);
    let noise = (voices, 0..2_u8, 1..3_u8, any::<bool>());
    let noise = noise.prop_map(|(voice, x, pitch, cut)| Noise { voice, x, pitch, cut });
    let leaf = (btree_map(0..4_u8, noise, 0..4), btree_map(0..3_u8, Just(()), 0..3));
    let leaf = leaf.prop_map(|(sounds, timers)| Plan { sounds, timers, groups: BTreeMap::new() });
    leaf.clone().prop_recursive(3, 12, 3, move |inner| {
        (leaf.clone(), btree_map(0..3_u8, (0..2_u8, any::<bool>(), inner), 0..3))
            .prop_map(|(leaf, groups)| Plan { groups, ..leaf })
    })
}

/// Sequences in which a scene often keeps the groups of the one before, perhaps moved, so that
/// frozen ones recur.
fn sequences() -> impl Strategy<Value = Vec<Plan>> {
    prop::collection::vec((plans(), 0..3_u8), 1..8).prop_map(|steps| {
        let mut sequence: Vec<Plan> = Vec::new();
        for (mut plan, change) in steps {
            if let Some(last) = sequence.last().filter(|_| change < 2) {
                plan.groups = last.groups.clone();
                plan.groups.values_mut().for_each(|(x, ..)| *x ^= change);
            }
            sequence.push(plan);
        }
        sequence
    })
}

/// Builds scenes in a shuffled order. Equal frozen plans share one identity.
struct Author {
    order: Rng,
    frozen: Vec<(Plan, Group<()>)>,
}

impl Author {
    fn shuffled<T>(&mut self, items: impl Iterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.collect();
        items.sort_by_cached_key(|_| self.order.bits());
        items
    }

    fn build(&mut self, plan: &Plan) -> Group<()> {
        let sounds = self.shuffled(plan.sounds.iter().map(|(name, noise)| {
            let made = sound(("n", name), noise.voice).at(Vec3::X * f32::from(noise.x));
            if noise.cut { made.cut() } else { made }.pitch(f32::from(noise.pitch))
        }));
        let timers = self.shuffled(plan.timers.keys().map(|name| after(("n", name), 9.0, |_| ())));
        let groups =
            self.shuffled(plan.groups.iter()).into_iter().map(|(name, (x, frozen, plan))| {
                let inner = if *frozen { self.freeze(plan) } else { self.build(plan) };
                inner.named(("g", name)).at(Vec3::X * 10.0 * f32::from(*x))
            });
        group("top").with_all(groups).with_all(sounds).with_all(timers)
    }

    fn freeze(&mut self, plan: &Plan) -> Group<()> {
        if let Some((_, known)) = self.frozen.iter().find(|(known, _)| known == plan) {
            return known.clone();
        }
        let made = self.build(plan).freeze();
        self.frozen.push((plan.clone(), made.clone()));
        made
    }
}

/// Shows whichever scene it was last sent.
struct Slides(Tree);

impl App for Slides {
    fn update(&mut self, message: Message) {
        self.0 = *message.downcast().unwrap();
    }

    fn view(&self) -> Tree {
        self.0.clone()
    }
}

struct Run {
    slides: Slides,
    engine: Engine,
    author: Author,
}

impl Run {
    fn new(order: u64) -> Run {
        let slides = Slides(scene::<()>().into_tree());
        let author = Author { order: Rng::new(order), frozen: Vec::new() };
        Run { engine: Engine::new(&slides, Default::default()), slides, author }
    }

    fn show(&mut self, plan: Option<&Plan>) -> Vec<Command> {
        let top = plan.map(|plan| self.author.build(plan));
        self.engine.send(Box::new(scene().with(top).into_tree()));
        self.engine.run_until(self.engine.now() + 0.01, &mut self.slides);
        self.engine.commands().0.collect()
    }
}

/// A scene as flat lists of full names.
#[derive(Default)]
struct Flat {
    /// Each group's `x` in the world.
    groups: BTreeMap<String, f32>,
    sounds: BTreeMap<String, (String, Noise)>,
    timers: Vec<String>,
}

impl Flat {
    fn add(&mut self, path: String, x: f32, plan: &Plan) {
        for (name, noise) in &plan.sounds {
            self.sounds.insert(format!("{path}/n:{name}"), (path.clone(), *noise));
        }
        self.timers.extend(plan.timers.keys().map(|name| format!("{path}/n:{name}")));
        for (name, (offset, _, inner)) in &plan.groups {
            self.add(format!("{path}/g:{name}"), x + 10.0 * f32::from(*offset), inner);
        }
        self.groups.insert(path, x);
    }
}

/// What the mixer should know, or does know, of a voice.
#[derive(Clone, Debug, PartialEq)]
struct Heard {
    path: String,
    started: Time,
    x: f32,
    pitch: f32,
    stopped: Option<Time>,
}

struct Modelled {
    heard: Heard,
    noise: Noise,
    named: bool,
    /// Until its group goes.
    group: Option<String>,
}

/// The table in the design, applied to flat lists.
#[derive(Default)]
struct Model {
    voices: Vec<Modelled>,
    timers: Vec<String>,
    timer_changes: Vec<(Time, Happened, String)>,
}

impl Model {
    fn show(&mut self, plan: Option<&Plan>, now: Time) {
        let mut flat = Flat::default();
        plan.inspect(|plan| flat.add("top".into(), 0.0, plan));
        for voice in self.voices.iter_mut().filter(|voice| voice.named) {
            let same = flat.sounds.get(&voice.heard.path).map(|(_, noise)| *noise);
            match same.filter(|noise| noise.voice == voice.noise.voice) {
                Some(noise) if noise.voice.is_struck() => voice.noise.cut = noise.cut,
                Some(noise) => voice.noise = noise,
                None => voice.named = false,
            }
            if voice.named {
                flat.sounds.remove(&voice.heard.path);
            } else if voice.noise.cut || !voice.noise.voice.is_struck() {
                voice.heard.stopped = Some(now);
            }
        }
        self.voices.extend(flat.sounds.into_iter().map(|(path, (group, noise))| {
            let heard = Heard { path, started: now, x: 0.0, pitch: 0.0, stopped: None };
            Modelled { heard, noise, named: true, group: Some(group) }
        }));
        for voice in &mut self.voices {
            voice.group.take_if(|group| !flat.groups.contains_key(group));
            if let Some(group) = &voice.group {
                voice.heard.x = flat.groups[group] + f32::from(voice.noise.x);
                voice.heard.pitch = voice.noise.pitch.into();
            }
        }

        let gone = self.timers.iter().filter(|path| !flat.timers.contains(path));
        let new = flat.timers.iter().filter(|path| !self.timers.contains(path));
        let mut changes: Vec<_> = (gone.map(|path| (now, Happened::Cancelled, path.clone())))
            .chain(new.map(|path| (now, Happened::Started, path.clone())))
            .collect();
        changes.sort_by(|a, b| a.2.cmp(&b.2));
        self.timer_changes.extend(changes);
        self.timers = flat.timers;
    }
}

/// Follows commands as a mixer would, and refuses any that changes nothing.
fn obey(voices: &mut BTreeMap<VoiceId, Heard>, commands: Vec<Command>) {
    for Command { time, action } in commands {
        match action {
            Action::Start(id, start) => {
                let (path, x, pitch) = (start.path.to_string(), start.tone.at.x, start.tone.pitch);
                let heard = Heard { path, started: time, x, pitch, stopped: None };
                assert_eq!(voices.insert(id, heard), None);
            }
            Action::Bend(id, tone) => {
                let voice = voices.get_mut(&id).unwrap();
                assert_ne!((voice.x, voice.pitch), (tone.at.x, tone.pitch));
                (voice.x, voice.pitch) = (tone.at.x, tone.pitch);
            }
            Action::Stop(id, _) => {
                assert_eq!(voices.get_mut(&id).unwrap().stopped.replace(time), None);
            }
            other => panic!("no scene asked for {other:?}"),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(400)
    })]

    #[test]
    fn the_reconciler_agrees_with_the_model_and_leaves_nothing(sequence in sequences()) {
        let (mut run, mut model, mut voices) = (Run::new(0), Model::default(), BTreeMap::new());
        for plan in sequence.iter().map(Some).chain([None]) {
            model.show(plan, run.engine.now());
            obey(&mut voices, run.show(plan));
            let expected: Vec<&Heard> = model.voices.iter().map(|voice| &voice.heard).collect();
            prop_assert_eq!(voices.values().collect::<Vec<_>>(), expected);
        }
        let timers = run.engine.trace().iter().filter(|entry| entry.to_string().ends_with("after"));
        let timers = timers.map(|entry| (entry.time, entry.kind, entry.path.to_string()));
        prop_assert_eq!(timers.collect::<Vec<_>>(), model.timer_changes);
        prop_assert_eq!(run.engine.problems(), []);

        prop_assert_eq!(run.engine.is_empty(), voices.is_empty());
        voices.into_keys().for_each(|voice| run.engine.forget(voice));
        prop_assert!(run.engine.is_empty());
    }

    #[test]
    fn the_order_of_a_scene_does_not_matter(sequence in sequences()) {
        let (mut one, mut other) = (Run::new(1), Run::new(2));
        for plan in &sequence {
            prop_assert_eq!(one.show(Some(plan)), other.show(Some(plan)));
        }
        prop_assert_eq!(one.engine.trace(), other.engine.trace());
    }

    #[test]
    fn an_unchanged_scene_yields_no_change(sequence in sequences()) {
        let mut run = Run::new(3);
        for plan in &sequence {
            run.show(Some(plan));
            let entries = run.engine.trace().len();
            prop_assert_eq!(run.show(Some(plan)), []);
            prop_assert_eq!(run.engine.trace().len(), entries);
        }
    }
}
