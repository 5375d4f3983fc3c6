//! Every shape, look and light. Drag to go round, click a thing to go to it, and try the night.

mod exhibits;

use sonorama::prelude::*;

/// Exhibits in a row, and the metres between them.
const ROW: usize = 7;
const PITCH: Vec2 = vec2(2.8, 3.9);

/// The state.
pub struct Gallery {
    /// The camera.
    pub orbit: Orbit,
    seconds: f64,
    is_night: bool,
    exposure: f32,
    /// The exhibit that the pointer is on.
    pointed: Option<usize>,
}

/// What can happen.
pub enum Msg {
    /// Time has passed.
    Frame(Frame),
    /// The pointer is on this exhibit, or on none.
    Point(Option<usize>),
    /// The camera is to go to this place.
    Visit(Vec3),
    /// Day becomes night, or night day.
    Dusk,
    /// The slider has moved.
    Expose(f32),
}

fn update(gallery: &mut Gallery, msg: Msg) {
    match msg {
        Msg::Frame(frame) => {
            gallery.orbit.update(&frame);
            gallery.seconds = frame.time.seconds();
        }
        Msg::Point(exhibit) => gallery.pointed = exhibit,
        Msg::Visit(place) => (gallery.orbit.target, gallery.orbit.distance) = (place, 6.0),
        Msg::Dusk => gallery.is_night = !gallery.is_night,
        Msg::Expose(exposure) => gallery.exposure = exposure,
    }
}

fn view(gallery: &Gallery) -> Scene<Msg> {
    let exhibit = |(n, (title, shape)): (usize, (&'static str, Shape))| {
        let at =
            (vec2((n % ROW) as f32, (n / ROW) as f32) - vec2(3.0, 1.5)) * PITCH * vec2(1.0, -1.0);
        let (place, is_pointed) = (vec3(at.x, 0.0, at.y), gallery.pointed == Some(n));
        let plinth = Color::hex(if is_pointed { 0xffd98a } else { 0xe4e1da });
        (group(title).at(place))
            .with(cylinder(0.9, 0.3).at([0.0, 0.15, 0.0]).paint(plinth))
            .with(group("stand").at([0.0, 0.95, 0.0]).turn(0.5).with(shape))
            .with(label(title, 0.36).at([0.0, 0.2, 1.25]))
            .on_hover(move |hit| Msg::Point(hit.map(|_| n)))
            .on_click(move |_| Msg::Visit(place + Vec3::Y))
    };
    let dusk = button("dusk", if gallery.is_night { "Day" } else { "Night" }, |_| Msg::Dusk);
    let exposure = slider("exposure", gallery.exposure, 0.25..=3.0, Msg::Expose).label("Exposure");
    let day = scene()
        .camera(gallery.orbit)
        .lens(0.55)
        .exposure(gallery.exposure)
        .fog(260.0)
        .with(ground(600.0, 600.0).finish(Finish::Grass))
        .with(ground(21.0, 17.0).at([0.0, 0.02, 0.0]).finish(Finish::Asphalt))
        .with(cuboid(21.0, 2.0, 0.4).at([0.0, 1.0, -8.6]).finish(Finish::Brick))
        .with_all(exhibits::all(gallery.seconds).into_iter().enumerate().map(exhibit))
        .with(dusk.anchor(Anchor::TopRight).at([-20.0, 20.0]))
        .with(exposure.anchor(Anchor::TopLeft).at([24.0, 16.0]))
        .with(on_frame(Msg::Frame));
    if gallery.is_night { night(day, gallery.seconds as f32) } else { day }
}

/// Two lamps that wander among the rows, and a spot light from above.
fn night(day: Scene<Msg>, seconds: f32) -> Scene<Msg> {
    let lamp = |(side, paint): (f32, u32)| {
        let paint = Color::hex(paint);
        (group(("lamp", side as i32)).at([side * (5.0 + 2.0 * seconds.sin()), 2.2, side * 3.6]))
            .with(sphere(0.12).paint(paint).glow(12.0))
            .with(point_light(14.0).paint(paint).named("light"))
    };
    let spot = spot_light(150.0, 0.7).at([0.0, 9.0, 5.0]).along([0.0, -9.0, -5.0]).named("spot");
    day.background(sky(Color::hex(0x03040c), Color::hex(0x121a36)))
        .sun(sun([0.4, 0.8, 0.3]).paint(Color::hex(0x9fb4ff)).strength(0.06))
        .ambient(0.1)
        .tone_map(ToneMap::Filmic)
        .with_all([(-1.0, 0xffa24d), (1.0, 0x58b6ff)].map(lamp))
        .with(spot)
}

/// The program, for `main` and for tests.
pub fn program() -> Program<Gallery, Msg> {
    let orbit = Orbit { pitch: -0.72, ..Orbit::new([0.0, 0.2, 0.2], 25.5) };
    let gallery = Gallery { orbit, seconds: 0.0, is_night: false, exposure: 1.0, pointed: None };
    Program::new(gallery, update, view).title("Gallery")
}

fn main() {
    program().main()
}
