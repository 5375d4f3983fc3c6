//! A walk past a fountain and through a doorway into a hall, with traffic passing outside. It walks
//! by itself until you press a key.
//!
//! W, A, S and D walk, the arrow keys turn, and H switches between speakers and headphones.

#![allow(missing_docs)]

pub mod hall;
mod panel;
mod square;
pub mod street;
pub mod walker;

use sonorama::prelude::*;

use walker::Walker;

pub struct Walk {
    pub walker: Walker,
    pub seconds: f32,
    /// All that never moves.
    pub scenery: [Group<Msg>; 3],
    headphones: bool,
    /// The level of the whole mix, in dB.
    level: f32,
    /// The spectrum of the gramophone alone, from low to high.
    bands: Vec<f32>,
}

pub enum Msg {
    Frame(Frame),
    Key(Key),
    Mix(Meter),
    Record(Meter),
}

pub fn update(walk: &mut Walk, msg: Msg) {
    match msg {
        Msg::Frame(frame) => {
            walk.seconds += frame.dt;
            walk.walker.advance(frame);
        }
        Msg::Key(Key::H) => walk.headphones = !walk.headphones,
        Msg::Key(_) => walk.walker.leave_route(),
        Msg::Mix(meter) => walk.level = meter.level(),
        Msg::Record(meter) => walk.bands = meter.spectrum,
    }
}

fn view(walk: &Walk) -> Scene<Msg> {
    // The listener is the camera, so `eye` and `aim` place the ears too.
    scene()
        .eye(walk.walker.eye())
        .aim(walk.walker.yaw, 0.0)
        .output(if walk.headphones { Output::Headphones } else { Output::Stereo })
        .background(sky(Color::hex(0x4f8fd6), Color::hex(0xf3e6d2)))
        .fog(220.0)
        .sun(sun([0.8, 0.62, 0.5]).paint(Color::hex(0xfff0d8)))
        .with_all(walk.scenery.clone())
        .with(square::fountain(walk.seconds))
        .with(street::traffic(walk.seconds))
        .with(hall::gramophone(walk.seconds, &walk.bands))
        .with(walk.walker.footsteps())
        .with(panel::panel(walk.headphones, walk.level))
        .with(on_bus_meter("master", Msg::Mix))
        .with(on_frame(Msg::Frame))
        .with(on_key_down(Msg::Key))
}

pub fn start() -> Walk {
    Walk {
        walker: Walker::at_the_start(),
        seconds: 0.0,
        scenery: [square::square(), street::street(), hall::hall()].map(Group::freeze),
        headphones: false,
        level: f32::NEG_INFINITY,
        bands: Vec::new(),
    }
}

pub fn program() -> Program<Walk, Msg> {
    Program::new(start(), update, view).title("Soundwalk")
}

fn main() {
    program().main()
}
