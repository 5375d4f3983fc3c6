//! Holds the stage against a model that flattens each scene and remembers names in a map.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sonorama_dsl::{Color, Group, cuboid, group, scene, sphere};

use super::tests::pieces;
use super::*;

/// Times and fades are in whole ticks, and places in whole metres along X, so all sums are exact.
const TICK: f64 = 0.025;
const USUAL_FADE: u32 = 4;

#[derive(Clone, Copy, Debug)]
struct Thing {
    x: i32,
    is_round: bool,
    red: u8,
    fade: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct Body {
    named: BTreeMap<u8, Thing>,
    unnamed: Vec<Thing>,
    groups: BTreeMap<u8, Child>,
}

#[derive(Clone, Debug)]
struct Child {
    x: i32,
    fade: Option<u32>,
    inside: Inside,
}

#[derive(Clone, Debug)]
enum Inside {
    Own(Body),
    /// One of the bodies that are frozen once, and shared by all the scenes.
    Frozen(usize),
}

fn fade() -> impl Strategy<Value = Option<u32>> {
    prop_oneof![2 => Just(None), 1 => Just(Some(0)), 1 => Just(Some(8))]
}

fn thing() -> impl Strategy<Value = Thing> {
    (0..9, any::<bool>(), any::<u8>(), fade()).prop_map(|(x, is_round, red, fade)| Thing {
        x,
        is_round,
        red,
        fade,
    })
}

/// A body whose groups nest `depth` deep, and may use the first `frozen` frozen bodies.
fn body(depth: u32, frozen: usize) -> BoxedStrategy<Body> {
    let groups = match depth {
        0 => Just(BTreeMap::new()).boxed(),
        _ => {
            let inside = (0..=2 * frozen, body(depth - 1, frozen)).prop_map(move |(pick, own)| {
                if pick < frozen { Inside::Frozen(pick) } else { Inside::Own(own) }
            });
            let child = (prop_oneof![3 => Just(0), 1 => Just(100)], fade(), inside);
            let child = child.prop_map(|(x, fade, inside)| Child { x, fade, inside });
            btree_map(0..3_u8, child, 0..=3).boxed()
        }
    };
    (btree_map(0..4_u8, thing(), 0..=3), vec(thing(), 0..14), groups)
        .prop_map(|(named, unnamed, groups)| Body { named, unnamed, groups })
        .boxed()
}

/// A step on from the last scene.
#[derive(Clone, Debug)]
struct Step {
    ticks: u32,
    /// Each group takes its new values or keeps its old, by one bit of this.
    keep: u8,
    body: Body,
    is_drawn: bool,
}

fn step() -> impl Strategy<Value = Step> {
    (0..6_u32, 0..8_u8, body(2, 2), any::<bool>()).prop_map(|(ticks, keep, body, is_drawn)| Step {
        ticks,
        keep,
        body,
        is_drawn,
    })
}

/// A real stage, and the copy of its shelf that a renderer would keep.
#[derive(Default)]
struct Real {
    stage: Stage,
    frozen: Vec<Group<()>>,
    shuffle: usize,
    copy: PerMesh<Vec<Option<Row>>>,
    copied: u64,
}

impl Real {
    fn new(frozen: &[Body], shuffle: usize) -> Real {
        let mut real = Real { shuffle, ..Real::default() };
        for body in frozen {
            let (shapes, groups) = real.parts(body);
            real.frozen.push(group("frozen").with_all(shapes).with_all(groups).freeze());
        }
        real
    }

    fn parts(&self, body: &Body) -> (Vec<Shape>, Vec<Group<()>>) {
        let shape = |thing: &Thing| {
            let shape = if thing.is_round { sphere(1.0) } else { cuboid(1.0, 1.0, 1.0) };
            let paint = Color::hex(u32::from(thing.red) << 16);
            let shape = shape.at([thing.x as f32, 0.0, 0.0]).paint(paint);
            thing.fade.into_iter().fold(shape, |shape, ticks| shape.fade(f64::from(ticks) * TICK))
        };
        let child = |(name, child): (&u8, &Child)| {
            let made = match &child.inside {
                Inside::Frozen(which) => self.frozen[*which].clone(),
                Inside::Own(body) => {
                    let (shapes, groups) = self.parts(body);
                    group("own").with_all(shapes).with_all(groups)
                }
            };
            let made = made.named(("group", name)).at([child.x as f32, 0.0, 0.0]);
            child.fade.into_iter().fold(made, |made, ticks| made.fade(f64::from(ticks) * TICK))
        };
        let named = body.named.iter().map(|(name, thing)| shape(thing).named(("shape", name)));
        let shapes = named.chain(body.unnamed.iter().map(shape));
        (self.shuffled(shapes.collect()), self.shuffled(body.groups.iter().map(child).collect()))
    }

    fn shuffled<T>(&self, mut list: Vec<T>) -> Vec<T> {
        for at in 1..list.len() {
            list.swap(at, self.shuffle * (self.stage.round() as usize + at) % (at + 1));
        }
        list
    }

    fn update(&mut self, body: &Body, now: u32) {
        let (shapes, groups) = self.parts(body);
        let (tree, mut problems) =
            (scene().with_all(shapes).with_all(groups).into_tree(), Problems::default());
        self.stage.update((&tree).into(), time(now).into(), &mut problems);
        assert_eq!(problems.list(), []);
    }

    fn assert_changes_bring_the_copy_up_to_date(&mut self) {
        let shelf = &self.stage.rows().shelf;
        for (mesh, copy) in self.copy.iter_mut().enumerate() {
            let rows = Vec::from_iter(shelf.rows(mesh).iter().copied().map(Some));
            copy.resize(rows.len(), None);
            shelf
                .changes(mesh, self.copied)
                .for_each(|at| copy[at.clone()].copy_from_slice(&rows[at]));
            assert_eq!(*copy, rows);
        }
        self.copied = self.stage.round();
    }

    fn seen(&self, now: u32) -> Vec<Seen> {
        let seen = |Piece { kind, row }| {
            (row.origin.x as i32, kind == Mesh::Sphere as KindId, row.paint[0], row.paint[3])
        };
        sorted(pieces(&self.stage, time(now)).into_iter().map(seen))
    }
}

fn time(ticks: u32) -> Time {
    Time::from_seconds(f64::from(ticks) * TICK)
}

/// Place, roundness, red and opacity.
type Seen = (i32, bool, u8, u8);

fn sorted(seen: impl Iterator<Item = Seen>) -> Vec<Seen> {
    let mut seen = Vec::from_iter(seen);
    seen.sort();
    seen
}

/// One scene, with each group's place in the world and its fade.
#[derive(Default)]
struct Flat {
    groups: BTreeMap<Vec<u8>, (i32, u32)>,
    named: BTreeMap<(Vec<u8>, u8), Thing>,
    unnamed: Vec<(i32, Thing)>,
}

impl Flat {
    fn add(&mut self, path: Vec<u8>, x: i32, fade: u32, body: &Body, frozen: &[Body]) {
        self.named.extend(body.named.iter().map(|(name, thing)| ((path.clone(), *name), *thing)));
        self.unnamed.extend(body.unnamed.iter().map(|thing| (x, *thing)));
        for (name, child) in &body.groups {
            let inside = match &child.inside {
                Inside::Own(body) => body,
                Inside::Frozen(which) => &frozen[*which],
            };
            let path = [&path[..], &[*name]].concat();
            self.add(path, x + child.x, child.fade.unwrap_or(fade), inside, frozen);
        }
        self.groups.insert(path, (x, fade));
    }
}

/// A start and a length.
#[derive(Clone, Copy)]
struct Ramp(u32, u32);

impl Ramp {
    fn at(self, now: u32) -> f32 {
        if now >= self.0 + self.1 { 1.0 } else { (now - self.0) as f32 / self.1 as f32 }
    }
}

struct Ghost {
    thing: Thing,
    /// Its group, until that goes.
    path: Option<Vec<u8>>,
    x: i32,
    from: f32,
    ramp: Ramp,
}

#[derive(Default)]
struct Model {
    last: Flat,
    arrivals: BTreeMap<(Vec<u8>, u8), Ramp>,
    ghosts: Vec<Ghost>,
}

impl Model {
    fn update(&mut self, body: &Body, frozen: &[Body], now: u32) {
        let mut next = Flat::default();
        next.add(Vec::new(), 0, USUAL_FADE, body, frozen);
        for (key @ (path, _), &thing) in &self.last.named {
            if !next.named.contains_key(key) {
                let (x, fade) = *next.groups.get(path).unwrap_or(&self.last.groups[path]);
                let from = self.arrivals.remove(key).unwrap().at(now);
                let ramp = Ramp(now, thing.fade.unwrap_or(fade));
                self.ghosts.push(Ghost { thing, path: Some(path.clone()), x, from, ramp });
            }
        }
        for ghost in &mut self.ghosts {
            ghost.path.take_if(|path| !next.groups.contains_key(path));
            ghost.x = ghost.path.as_ref().map_or(ghost.x, |path| next.groups[path].0);
        }
        for (key, thing) in &next.named {
            let fade = thing.fade.unwrap_or(next.groups[&key.0].1);
            let is_first = self.last.groups.is_empty();
            self.arrivals.entry(key.clone()).or_insert(Ramp(now, if is_first { 0 } else { fade }));
        }
        self.last = next;
    }

    fn seen(&self, now: u32) -> Vec<Seen> {
        let Flat { groups, named, unnamed } = &self.last;
        let named =
            named.iter().map(|(key, it)| (groups[&key.0].0, *it, self.arrivals[key].at(now)));
        let unnamed = unnamed.iter().map(|&(x, thing)| (x, thing, 1.0));
        let ghosts =
            self.ghosts.iter().map(|it| (it.x, it.thing, it.from * (1.0 - it.ramp.at(now))));
        let seen = named.chain(unnamed).chain(ghosts).map(|(x, thing, opacity)| {
            (x + thing.x, thing.is_round, thing.red, (opacity * 255.0).round() as u8)
        });
        sorted(seen.filter(|seen| seen.3 > 0))
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_scenes_in_any_order_show_what_the_model_does_and_leave_nothing(
        frozen in (body(1, 0), body(1, 1)),
        steps in vec(step(), 1..12),
        shuffle in 1..1000_usize,
    ) {
        let frozen = <[Body; 2]>::from(frozen);
        let mut reals = [0, shuffle].map(|shuffle| Real::new(&frozen, shuffle));
        let (mut model, mut last, mut now) = (Model::default(), Body::default(), 0);
        let empty = |ticks| Step { ticks, keep: 0, body: Body::default(), is_drawn: true };

        for Step { ticks, keep, mut body, is_drawn } in steps.into_iter().chain([1, 8].map(empty)) {
            body.groups.extend(last.groups.into_iter().filter(|(name, _)| keep >> name & 1 == 1));
            now += ticks;
            model.update(&body, &frozen, now);
            for real in &mut reals {
                real.update(&body, now);
                if is_drawn {
                    real.assert_changes_bring_the_copy_up_to_date();
                }
                for then in [now, now + 1, now + 5, now + 8] {
                    prop_assert_eq!(real.seen(then), model.seen(then));
                    let differs = (then..=now + 8).any(|at| model.seen(at) != model.seen(then));
                    prop_assert!(real.stage.is_changing(time(then)) || !differs);
                }
                prop_assert!(!real.stage.is_changing(time(now + 8)));
            }
            last = body;
        }

        for Real { stage, .. } in &reals {
            let rows @ Rows { shelf, fades, .. } = stage.rows();
            prop_assert!(shelf.is_empty() && fades.is_empty() && rows.kinds.iter().all(|(id, _)| rows.loose(id).is_empty()));
            prop_assert!(stage.cast.shapes.0.is_empty() && stage.scopes.is_empty());
        }
    }
}
