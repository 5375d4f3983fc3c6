//! A ball and its sound circle the listener.

use sonorama::prelude::*;

fn update(angle: &mut f32, frame: Frame) {
    *angle += 0.8 * frame.dt;
}

fn view(angle: &f32) -> Scene<Frame> {
    let ball = group("ball")
        .at([3.0 * angle.sin(), 0.5, -3.0 * angle.cos()])
        .with(sphere(0.5))
        .with(sound("hum", Voice::Engine));
    scene()
        .eye([0.0, 3.0, 6.5])
        .look_at([0.0, 1.0, 0.0])
        .ears([0.0, 0.5, 0.0], 0.0)
        .fog(200.0)
        .with(ground(400.0, 400.0).paint(Color::hex(0x6f9e55)))
        // The listener: a head with a nose.
        .with(sphere(0.4).at([0.0, 0.5, 0.0]).paint(Color::WHITE))
        .with(line([0.0, 0.6, 0.0], [0.0, 0.6, -0.8], 0.15).paint(Color::WHITE))
        .with(ball)
        .with(on_frame(|frame| frame))
}

/// The program, for `main` and for tests.
pub fn program() -> Program<f32, Frame> {
    Program::new(0.0, update, view).title("Hello")
}

fn main() {
    program().main()
}
