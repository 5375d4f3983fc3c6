//! A grid that rises under the pointer. Drag to go round it.

use sonorama::prelude::*;

/// Points along a side, and metres.
const POINTS: u32 = 97;
const SIDE: f32 = 24.0;

/// Draws a line at each whole metre.
const GRID: &str = "
fn surface(spot: Spot, usual: Surface) -> Surface {
    let pixels = abs(fract(spot.local.xz + 0.5) - 0.5) / fwidth(spot.local.xz);
    var lined = usual;
    lined.emission = (usual.paint + 0.15) * saturate(1.2 - min(pixels.x, pixels.y));
    return lined;
}";

/// The state.
pub struct Hill {
    /// The grid's points, row by row.
    pub places: Column<Vec3>,
    paints: Column<Color>,
    triangles: Column<[u32; 3]>,
    /// Under the point of the grid that the pointer was last on.
    peak: Vec3,
    /// The camera.
    pub orbit: Orbit,
}

/// What can happen.
pub enum Msg {
    /// Time has passed.
    Frame(Frame),
    /// The pointer is on the grid, or has left it.
    Hover(Option<Hit>),
}

fn update(hill: &mut Hill, msg: Msg) {
    match msg {
        Msg::Hover(hit) => hill.peak = hit.map_or(hill.peak, |hit| hit.point.with_y(0.0)),
        Msg::Frame(frame) => {
            hill.orbit.update(&frame);
            let shades: [Color; 64] = std::array::from_fn(|n| {
                Color::oklch(0.36 + 0.007 * n as f32, 0.13, 4.6 + 0.047 * n as f32)
            });
            for (place, paint) in hill.places.iter_mut().zip(&mut hill.paints) {
                let wanted = 4.0 * (-place.with_y(0.0).distance_squared(hill.peak) / 7.0).exp();
                // It rises quickly and sinks slowly, which leaves a ridge behind the pointer.
                let rate = if wanted > place.y { 9.0 } else { 0.9 };
                place.y += (wanted - place.y) * (1.0 - (-rate * frame.dt).exp());
                *paint = shades[(place.y * 15.9) as usize];
            }
        }
    }
}

fn view(hill: &Hill) -> Scene<Msg> {
    let grid = mesh(&hill.places, &hill.triangles).paints(&hill.paints).smooth();
    scene()
        .camera(hill.orbit)
        .background(sky(Color::hex(0x060818), Color::hex(0x10142e)))
        .with(grid.rough(0.55).material(material(wgsl(GRID))).on_hover(Msg::Hover))
        .with(
            text("Point to raise a hill. Drag to turn.", 18.0)
                .anchor(Anchor::TopLeft)
                .at([20.0, 16.0]),
        )
        .with(on_frame(Msg::Frame))
}

/// The program, for `main` and for tests.
pub fn program() -> Program<Hill, Msg> {
    let metres = |steps: u32| SIDE * (steps as f32 / (POINTS - 1) as f32 - 0.5);
    let places: Column<Vec3> =
        (0..POINTS * POINTS).map(|n| vec3(metres(n % POINTS), 0.0, metres(n / POINTS))).collect();
    let corners = (0..POINTS * (POINTS - 1)).filter(|n| n % POINTS < POINTS - 1);
    let triangles =
        corners.flat_map(|n| [[n, n + POINTS, n + 1], [n + 1, n + POINTS, n + POINTS + 1]]);
    let hill = Hill {
        paints: vec![Color::BLACK; places.len()].into(),
        places,
        triangles: triangles.collect(),
        peak: Vec3::ZERO,
        orbit: Orbit { yaw: 0.5, pitch: -0.6, ..Orbit::new([0.0, -3.0, 0.0], 28.0) },
    };
    Program::new(hill, update, view).title("Hill")
}

fn main() {
    program().main()
}
