//! 100,000 instances stream along a knot. Drag to go round it.

use std::f32::consts::TAU;

use sonorama::prelude::*;

const COUNT: usize = 100_000;

/// The state.
pub struct Swarm {
    /// Where each is now.
    pub places: Column<Vec3>,
    turns: Column<Quat>,
    paints: Column<Color>,
    /// How far round the knot each starts, and where it flies beside the knot's line.
    seats: Vec<(f32, Vec3)>,
    spread: f32,
    orbit: Orbit,
}

/// What can happen.
pub enum Msg {
    /// Time has passed.
    Frame(Frame),
    /// The slider has moved.
    Spread(f32),
}

/// A trefoil.
fn knot(angle: f32) -> Vec3 {
    let ((up, out), (z, x)) = ((3.0 * angle).sin_cos(), (2.0 * angle).sin_cos());
    vec3(x, 0.0, z) * (10.0 + 4.5 * out) + 4.5 * up * Vec3::Y
}

impl Swarm {
    fn fly(&mut self, seconds: f32) {
        let each = self.places.iter_mut().zip(&mut self.turns).zip(&self.seats);
        for ((place, turn), (start, seat)) in each {
            // Those in the middle of the stream are the fastest.
            let angle = start + seconds * 0.16 / (1.0 + seat.length());
            let (here, ahead) = (knot(angle), knot(angle + 0.01));
            *turn = Quat::from_rotation_arc(Vec3::Z, (ahead - here).normalize());
            *place = here + *seat * self.spread;
        }
    }
}

fn update(swarm: &mut Swarm, msg: Msg) {
    match msg {
        Msg::Spread(metres) => swarm.spread = metres,
        Msg::Frame(frame) => {
            swarm.orbit.update(&frame);
            swarm.fly(frame.time.seconds() as f32);
        }
    }
}

fn view(swarm: &Swarm) -> Scene<Msg> {
    let darts = instances(cuboid(0.035, 0.035, 0.3), &swarm.places).turns(&swarm.turns);
    let spread = slider("spread", swarm.spread, 0.5..=8.0, Msg::Spread).label("Spread");
    scene()
        .camera(swarm.orbit)
        .background(Color::hex(0x070914))
        .sun(sun([0.3, 1.0, 0.5]).strength(1.3).shadows(false))
        .with(darts.paints(&swarm.paints))
        .with(spread.anchor(Anchor::BottomLeft).at([24.0, -20.0]))
        .with(on_frame(Msg::Frame))
}

/// The program, for `main` and for tests.
pub fn program() -> Program<Swarm, Msg> {
    let mut rng = Rng::new(1);
    let mut seat = |_| {
        let way = Vec3::from([(); 3].map(|()| rng.range(-1.0..1.0))).normalize_or_zero();
        (rng.range(0.0..TAU), way * (0.15 + rng.unit().powi(3)))
    };
    let seats = Vec::from_iter((0..COUNT).map(&mut seat));
    let paint =
        |(start, seat): &(f32, Vec3)| Color::oklch(0.88 - 0.3 * seat.length(), 0.16, *start);
    let mut swarm = Swarm {
        places: vec![Vec3::ZERO; COUNT].into(),
        turns: vec![Quat::IDENTITY; COUNT].into(),
        paints: seats.iter().map(paint).collect(),
        seats,
        spread: 3.0,
        orbit: Orbit { pitch: -0.95, ..Orbit::new([0.0, -3.5, 0.0], 36.0) },
    };
    swarm.fly(0.0);
    Program::new(swarm, update, view).title("Swarm")
}

fn main() {
    program().main()
}
