//! A program whose window is worked by keys, and which prints all that it hears.

use sonorama::prelude::*;

pub struct Puppet {
    window: Window,
    sky: Color,
}

pub enum Msg {
    Input(Input),
    Frame(Frame),
    Tick(Tick),
}

pub fn program() -> Program<Puppet, Msg> {
    let first =
        Puppet { window: window().title("Puppet").size(160, 120), sky: Color::hex(0x0000ff) };
    Program::new(first, update, view).title("Plain\0one").size(500, 400)
}

fn update(puppet: &mut Puppet, msg: Msg) {
    match msg {
        Msg::Input(Input { event: Event::KeyDown(key), .. }) => {
            press(puppet, key);
            println!("pressed {key:?}");
        }
        Msg::Input(Input { event: Event::Drop(file), .. }) => {
            println!("dropped {file}, external: {}", file.is_external());
        }
        Msg::Input(input) => println!("{}", input.event),
        Msg::Frame(frame) => println!("frame {} {}", frame.look.x, frame.look.y),
        Msg::Tick(tick) => println!("tick {}", tick.index),
    }
}

fn press(puppet: &mut Puppet, key: Key) {
    let now = puppet.window.clone();
    puppet.window = match key {
        Key::T => now.title(format!("Two\0\nlines é{}", "!".repeat(1 << 20))),
        Key::S => now.size(320, 200),
        Key::F => now.fullscreen(true),
        Key::G => now.fullscreen(false),
        Key::L => now.cursor(Cursor::Locked),
        Key::X => now.cursor(Cursor::Cross),
        Key::H => now.cursor(Cursor::Hidden),
        Key::C => now.frame_rate(5.0),
        Key::V => now.frame_rate(0.01),
        Key::P => now.drawing(false),
        Key::R => window(),
        _ => now,
    };
    if key == Key::W {
        puppet.sky = Color::hex(0xff0000);
    }
}

fn view(puppet: &Puppet) -> Scene<Msg> {
    scene()
        .window(puppet.window.clone())
        .background(puppet.sky)
        .with(on_input(Msg::Input))
        .with(on_frame(Msg::Frame))
        .with(metro("beat", 0.1, Msg::Tick))
}
