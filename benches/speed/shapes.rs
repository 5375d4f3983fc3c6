//! Each kind of shape, few and many, all moving and rebuilt by `view`. Linux only.

use sonorama::prelude::*;

use crate::cubes::cpu_seconds;

/// The part of a scene for one shape, by its number and the time.
type Make = fn(u32, f32) -> Shape;

const TINT: &str = "struct Parameters { glow: f32 }
fn surface(spot: Spot, usual: Surface) -> Surface {
    var own = usual;
    own.emission = vec3f(parameters.glow);
    return own;
}";

const KINDS: [(&str, Make); 11] = [
    ("cuboids, with shadows", |n, t| cube(n, t)),
    ("metal", |n, t| cube(n, t).metal(1.0)),
    ("seen through", |n, t| cube(n, t).opacity(0.5)),
    ("with a material", |n, t| cube(n, t).material(material(wgsl(TINT)).set("glow", t.fract()))),
    ("sprites", |n, t| sprite("badge.png", 0.2, 0.2).at(place(n, t))),
    ("labels of 100 texts", |n, t| label(format!("No. {}", n % 100), 0.1).at(place(n, t))),
    ("models of 10 parts, each in its own pose", |n, t| {
        model("windmill.gltf")
            .pose(clip(0, f64::from(t + n as f32 / 1e4)))
            .scale(0.1)
            .at(place(n, t))
    }),
    ("paths of 4 points that change", |n, t| {
        path([0, 1, 2, 3].map(|k| place(n, t + k as f32)), 0.02)
    }),
    ("rects", |n, t| rect(8.0, 8.0).at(pixel(n, t))),
    ("texts that change", |n, t| text(format!("{:.2}", t + n as f32), 12.0).at(pixel(n, t))),
    ("strokes of 4 points that change", |n, t| {
        stroke([0, 1, 2, 3].map(|k| pixel(n, t + k as f32)), 2.0)
    }),
];

fn place(n: u32, time: f32) -> Vec3 {
    let (x, y) = ((n as f32 * 0.754_877_7).fract(), (n as f32 * 0.569_840_3).fract());
    vec3(16.0 * x - 8.0 + 0.2 * time.cos(), 9.0 * y - 4.5 + 0.2 * time.sin(), -10.0 - y)
}

fn pixel(n: u32, time: f32) -> Vec2 {
    75.0 * place(n, time).truncate() + vec2(640.0, 360.0)
}

fn cube(n: u32, time: f32) -> Shape {
    cuboid(0.1, 0.1, 0.1).at(place(n, time))
}

pub fn run() {
    println!("{:<46}{:>10}{:>10}{:>10}", "CPU ms a frame", 100, 1000, 10_000);
    for (what, make) in KINDS {
        row(what, move |count, t| {
            scene().with_all((0..count).map(|n| make(n, t).named(("it", n))))
        });
    }
    row("cuboids that are targets, under the pointer", |count, t| {
        scene().with_all((0..count).map(|n| cube(n, t).named(("it", n)).on_hover(move |_| t)))
    });
}

fn row(what: &str, view: impl Fn(u32, f32) -> Scene<f32> + Copy + Send + 'static) {
    let [few, some, many] = [100, 1000, 10_000].map(|count| {
        let view =
            move |time: &f32| view(count, *time).with(on_frame(|it| it.time.seconds() as f32));
        let mut sim = Program::new(0.0, |time, now| *time = now, view).sim();
        sim.point([640.0, 360.0]);
        let mut frames = |count: u32| {
            let before = cpu_seconds("/proc/thread-self");
            for _ in 0..count {
                sim.run(1.0 / 60.0);
                sim.draw(320, 180).unwrap();
            }
            (cpu_seconds("/proc/thread-self") - before) * 1e3 / f64::from(count)
        };
        frames(3);
        let figure = frames(10);
        assert_eq!(sim.problems(), []);
        figure
    });
    println!("{what:<46}{few:>10.2}{some:>10.2}{many:>10.2}");
}
