//! A polyphonic synthesiser. A held key is a named sound, so its envelopes open when the key goes
//! down and release when it comes up.
//!
//! A S D F G H J K are the white keys from middle C, and W E T Y U the black ones.

#![allow(missing_docs)]

use sonorama::prelude::*;

/// Each semitone's key, and how many white keys it is from the first.
const KEYBOARD: [(Key, f32); 13] = [
    (Key::A, 0.0),
    (Key::W, 0.5),
    (Key::S, 1.0),
    (Key::E, 1.5),
    (Key::D, 2.0),
    (Key::F, 3.0),
    (Key::T, 3.5),
    (Key::G, 4.0),
    (Key::Y, 4.5),
    (Key::H, 5.0),
    (Key::U, 5.5),
    (Key::J, 6.0),
    (Key::K, 7.0),
];

pub enum Msg {
    Down(Key),
    Up(Key),
}

fn update(held: &mut Keys, msg: Msg) {
    match msg {
        Msg::Down(key) => held.set(key, true),
        Msg::Up(key) => held.set(key, false),
    }
}

/// Two saws a little apart, through a filter that closes as the note settles.
fn voice(hertz: f64) -> Signal {
    let saws = saw(hertz) + 0.5 * saw(1.004 * hertz);
    let cutoff = hertz * (1.5 + 7.0 * adsr(0.01, 0.8, 0.3, 0.4));
    0.16 * saws.lowpass(cutoff, 1.2) * adsr(0.008, 0.4, 0.7, 0.4)
}

fn piano_key(semitone: usize, held: Keys) -> Group<Msg> {
    let (key, along) = KEYBOARD[semitone];
    let down = held.contains(key);
    let (shape, y, z, paint) = match along.fract() {
        0.0 => (cuboid(0.93, 0.5, 4.0), 0.25, 0.0, Color::hex(0xf4efe4)),
        _ => (cuboid(0.55, 0.6, 2.4), 0.6, -0.8, Color::hex(0x23212b)),
    };
    let lit = Color::oklch(0.75, 0.16, 0.48 * semitone as f32);
    let (y, paint) = if down { (y - 0.25, lit) } else { (y, paint) };
    group(("key", semitone))
        .at([along - 3.5, 0.0, 0.0])
        .with(shape.at([0.0, y, z]).paint(paint).named("key").glide(if down { 0.05 } else { 0.3 }))
        .with(down.then(|| sound("note", voice(note(60 + semitone)))))
}

fn view(held: &Keys) -> Scene<Msg> {
    scene()
        .eye([0.0, 5.0, 4.6])
        .look_at([0.0, 0.0, 0.1])
        .with(ground(100.0, 100.0).paint(Color::hex(0x2b2d42)))
        .with(cuboid(8.6, 1.1, 0.7).at([0.0, 0.55, -2.36]).paint(Color::hex(0x9c3848)))
        .with_all((0..KEYBOARD.len()).map(|semitone| piano_key(semitone, *held)))
        .with(on_key_down(Msg::Down))
        .with(on_key_up(Msg::Up))
}

pub fn program() -> Program<Keys, Msg> {
    Program::new(Keys::default(), update, view).title("Keys")
}

fn main() {
    program().main()
}
