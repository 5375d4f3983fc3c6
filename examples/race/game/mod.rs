//! The state of the race, and how messages change it.

mod car;
mod hud;
mod scenery;
mod track;
mod view;

use sonorama::prelude::*;

use car::{Car, Controls};
use track::Track;
pub use view::view;

const PAINTS: [u32; 6] = [0xe0362c, 0x2563d9, 0xf5c518, 0xf2f2f2, 0x17a673, 0xf07c1e];
/// The tick of the countdown at which the cars go.
const GO: u64 = 3;

pub struct Race {
    track: Track,
    scenery: Group<Msg>,
    /// The track on the map.
    outline: Column<Vec2>,
    bodies: Vec<Group<Msg>>,
    /// How many times it has been restarted.
    run: u32,
    /// The first is the player's.
    pub cars: Vec<Car>,
    countdown: Option<u64>,
    autopilot: bool,
    horn: bool,
    /// The camera's yaw, which trails the player's.
    chase: f32,
    /// The car that was hit, and how hard, from 0 to 1.
    knocks: Cues<(usize, f32)>,
    leaving: bool,
}

pub enum Msg {
    Frame(Frame),
    Count(Tick),
    Key(Key),
}

pub fn program() -> Program<Race, Msg> {
    Program::new(Race::new(0), update, view).title("Race")
}

pub fn update(race: &mut Race, msg: Msg) {
    match msg {
        Msg::Frame(frame) => race.drive(frame),
        Msg::Count(tick) => race.countdown = Some(tick.index),
        Msg::Key(Key::R) => *race = Race::new(race.run + 1),
        Msg::Key(Key::Escape) => race.leaving = true,
        Msg::Key(_) => race.autopilot = false,
    }
}

impl Race {
    pub fn new(run: u32) -> Race {
        let track = Track::new();
        let mut rng = Rng::new(run.into());
        let cars: Vec<Car> = (0..PAINTS.len()).map(|n| Car::on_grid(&track, n, &mut rng)).collect();
        Race {
            scenery: scenery::scenery(&track).freeze(),
            outline: hud::outline(&track),
            bodies: PAINTS.map(|paint| view::body(Color::hex(paint)).freeze()).into(),
            chase: cars[0].yaw,
            track,
            run,
            cars,
            countdown: None,
            autopilot: true,
            horn: false,
            knocks: Cues::new("hit", 1.0),
            leaving: false,
        }
    }

    fn under_way(&self) -> bool {
        self.countdown >= Some(GO)
    }

    fn drive(&mut self, frame: Frame) {
        self.horn = frame.keys.contains(Key::Space);
        for n in 0..self.cars.len() {
            self.cars[n].controls = match n {
                0 if !self.autopilot => Controls::from_keys(frame.keys),
                _ => self.cars[n].autopilot(&self.track, &self.cars),
            };
        }
        // Short steps, so that a slow machine drives the same race as a fast one.
        let steps = (frame.dt / 0.02).ceil();
        for _ in 0..steps as u32 {
            self.step(frame.time, frame.dt / steps);
        }
        self.chase += (self.cars[0].yaw - self.chase) * (1.0 - (-4.0 * frame.dt).exp());
    }

    fn step(&mut self, now: Time, dt: f32) {
        let under_way = self.under_way();
        for n in 0..self.cars.len() {
            let (before, rest) = self.cars.split_at_mut(n);
            let car = &mut rest[0];
            car.step(&self.track, under_way, dt);
            let barrier = car.keep_within(&self.track);
            let hardest = before.iter_mut().map(|other| car.bump(other)).fold(barrier, f32::max);
            if hardest > 1.5 {
                self.knocks.push(now, (n, (hardest / 12.0).min(1.0)));
            }
        }
    }
}
