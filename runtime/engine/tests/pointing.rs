//! What a driver sees of picking: the frames that it is asked for, its shots and its tapes.

use std::sync::{Arc, Mutex};

use sonorama_core::{Files, Library, Unusable};
use sonorama_dsl::tree::{Message, Tree};
use sonorama_dsl::*;
use sonorama_engine::{App, Engine, Line, Outside, Tape};

struct Diary(Vec<String>, fn(&[String]) -> Scene<String>);

impl App for Diary {
    fn update(&mut self, message: Message) {
        self.0.push(*message.downcast().unwrap());
    }

    fn view(&self) -> Tree {
        self.1(&self.0).into_tree()
    }
}

type Work = Box<dyn FnOnce() + Send>;

/// Has no files, and finds that out only when its work is done by hand.
#[derive(Clone, Default)]
struct Slow(Arc<Mutex<Vec<Work>>>);

impl Files for Slow {
    fn read(&self, _: &Asset) -> Result<Vec<u8>, Unusable> {
        Err(Unusable::new("was not found", "Add it"))
    }

    fn run(&self, work: Work) {
        self.0.lock().unwrap().push(work);
    }
}

struct Rig(Engine, Diary);

const DOWN: Event = Event::PointerDown(Button::Left);
const UP: Event = Event::PointerUp(Button::Left);
const MIDDLE: Event = Event::PointerMove(vec2(640.0, 360.0));

impl Rig {
    fn new(files: &Slow, view: fn(&[String]) -> Scene<String>) -> Rig {
        let app = Diary(Vec::new(), view);
        Rig(Engine::new(&app, Library::new(files.clone())), app)
    }

    /// Gives it events, and then frames for as long as it wants them, up to ten. Returns how many.
    fn give(&mut self, events: impl IntoIterator<Item = Event>) -> usize {
        let Rig(engine, app) = self;
        events.into_iter().for_each(|event| engine.push(Outside::Input(event), engine.now()));
        let wants_frame = |_: &usize| {
            engine.run_until(engine.now() + 0.01, app);
            let wanted = engine.wants_frames();
            wanted.then(|| engine.push(Outside::Frame, engine.now())).is_some()
        };
        (0..10).take_while(wants_frame).count()
    }

    /// The messages of a replay of what it has recorded, in which files are as slow.
    fn replay(&mut self) -> Vec<String> {
        let lines = self.0.recorded().into_iter().map(|line| format!("{line}\n"));
        let tape =
            Tape::parse(format!("{}\n{}", Line::header(), String::from_iter(lines)).as_bytes());
        let Rig(mut engine, mut app) = Rig::new(&Slow::default(), self.1.1);
        engine.play(tape.unwrap());
        engine.run_until(engine.tape_end(), &mut app);
        app.0
    }
}

#[test]
fn a_hover_that_changes_the_scene_asks_for_one_frame() {
    let mut rig = Rig::new(&Slow::default(), |seen| {
        let ball = sphere(1.0 + seen.len() as f32).at([0.0, 0.0, -90.0]);
        scene().with(ball.on_hover(|_| "hover".into())).with(on_key_down(|_| "key".into()))
    });
    assert_eq!(rig.give([Event::KeyDown(Key::A)]), 0);
    assert_eq!(rig.give([MIDDLE]), 1);
    assert_eq!(rig.give([Event::KeyDown(Key::B)]), 1);
    assert_eq!(rig.1.0, ["key", "hover", "key", "hover"]);
}

#[test]
fn a_scene_with_no_targets_asks_for_no_frame_when_it_changes_under_the_pointer() {
    let mut rig = Rig::new(&Slow::default(), |_| scene().with(on_key_down(|_| "key".into())));
    rig.give([MIDDLE]);
    assert_eq!(rig.give([Event::KeyDown(Key::A)]), 0);
}

#[test]
fn a_shot_says_what_is_pointed_at_and_is_new_when_that_changes() {
    let mut rig = Rig::new(&Slow::default(), |_| {
        let at = |x| rect(100.0, 100.0).at([x, 360.0]);
        let menu = group("menu").with(button("ok", "", |_| "".into()).at([640.0, 360.0]));
        let knob = group("panel").with(at(100.0).on_drag(|_| "".into()));
        scene().with_all([menu, knob]).with(at(300.0).on_hover(|_| "".into()))
    });
    let to = |x| Event::PointerMove(vec2(x, 360.0));
    for (event, expected) in [
        (MIDDLE, Some(("menu/ok", false))),
        (DOWN, Some(("menu/ok", true))),
        (to(300.0), None),
        (to(100.0), Some(("panel", false))),
        (UP, Some(("panel", false))),
        (DOWN, Some(("panel", true))),
        (MIDDLE, Some(("panel", true))),
        (UP, Some(("menu/ok", false))),
        (Event::PointerLeave, None),
    ] {
        let before = rig.0.shot();
        rig.give([event]);
        let shot = rig.0.shot();
        let pointed = shot.pointed.as_ref().map(|(path, pressed)| (path.to_string(), *pressed));
        assert_eq!(pointed, expected.map(|(path, pressed)| (path.to_owned(), pressed)));
        assert!(shot.pointed == before.pointed || shot.serial > before.serial);
    }
}

#[test]
fn a_replay_misses_a_model_for_just_as_long_as_it_was_loading() {
    let files = Slow::default();
    let mut rig = Rig::new(&files, |_| {
        let car = model("car.glb").at([0.0, 0.0, -5.0]);
        scene().with(car.on_click(|hit| format!("{} m at {}", hit.distance, hit.time)))
    });
    rig.0.record();
    assert_eq!(rig.give([MIDDLE, DOWN, UP]), 10);
    std::mem::take(&mut *files.0.lock().unwrap()).into_iter().for_each(|work| work());
    assert_eq!(rig.give([DOWN, UP]), 1);
    assert_eq!(rig.1.0, ["4.5 m at 0.10000"]);
    assert_eq!(rig.replay(), rig.1.0);
}

#[test]
fn a_tape_holds_looks_leaves_and_drops() {
    let mut rig = Rig::new(&Slow::default(), |seen| {
        let cursor = if seen.len() < 3 { Cursor::Usual } else { Cursor::Locked };
        scene().window(window().cursor(cursor)).with(on_input(|input| input.event.to_string()))
    });
    rig.0.record();
    rig.give([MIDDLE, Event::PointerLeave, Event::Drop(Asset::external("/a.png"))]);
    rig.give([Event::Look(vec2(1.0, 2.0)), Event::Look(vec2(3.0, 4.0))]);
    assert_eq!(rig.1.0, ["pointer 640,360", "pointer left", "drop \"/a.png\"", "look 4,6"]);
    assert_eq!(rig.replay(), rig.1.0);
}
