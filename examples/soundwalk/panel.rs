//! The panel at the foot of the window: which output is on, and a meter of the whole mix.

use sonorama::prelude::*;

use super::Msg;

const UNLIT: Color = Color::hex(0x474d5c);

pub fn panel(headphones: bool, level: f32) -> Group<Msg> {
    // A lamp for each 3 dB, from −48 dB.
    let lamp = |n: u8| {
        let n = f32::from(n);
        let lit = Color::oklch(0.85, 0.2, 2.6 - 0.15 * n);
        let paint = if level > 3.0 * n - 48.0 { lit } else { UNLIT };
        rect(10.0, 26.0).round(2.0).at([15.0 * n - 30.0, 0.0]).paint(paint)
    };
    let output = if headphones { "H: headphones" } else { "H: speakers" };
    group("panel")
        .anchor(Anchor::Bottom)
        .at([0.0, -46.0])
        .with(rect(400.0, 52.0).round(12.0).paint(Color::hex(0x20242e)).opacity(0.9))
        .with(text(output, 18.0).pivot(Anchor::Left).at([-184.0, 0.0]))
        .with_all((0..15).map(lamp))
}
