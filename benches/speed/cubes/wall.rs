//! A wall of lit cubes that fills the picture, as the peers draw it: no shadows, antialiasing or tone
//! mapping.

use sonorama::prelude::*;

/// The peers' eight materials, in sRGB.
const PAINTS: [u32; 8] =
    [0xe75959, 0xe7aa59, 0xe7e759, 0x59e759, 0x59e7e7, 0x597ce7, 0xcb59e7, 0xe7e7e7];
/// Under churn a cube lives this many frames.
const LIFETIME: u32 = 10;

#[derive(Clone, Copy)]
pub struct Wall {
    count: u32,
    columns: u32,
    pitch: f32,
}

/// What moves a wall on by one frame, and draws it.
pub type Step = Box<dyn FnMut(bool) -> Option<Image>>;

impl Wall {
    pub fn new(count: u32) -> Wall {
        let columns = (count as f32 * 16.0 / 9.0).sqrt().ceil() as u32;
        Wall { count, columns, pitch: 16.0 / columns as f32 }
    }

    pub fn program(self, workload: &str) -> Step {
        let (slots, paints) = (0..self.count, PAINTS.map(Color::hex));
        let cube = move |slot: u32, frame: u32, generation: u32| {
            let ((at, turn), side) = (self.pose(slot, frame), self.pitch / 2.0);
            let paint = paints[(slot + generation) as usize % paints.len()];
            cuboid(side, side, side).at(at).turn(turn).paint(paint).fade(0.0)
        };
        let count = |frames: &mut u32, _| *frames += 1;
        match workload {
            "cubes" => stepped(0, count, move |&frame| {
                stage()
                    .with_all(slots.clone().map(|slot| cube(slot, frame, 0).named(("cube", slot))))
            }),
            "churn" => stepped(0, count, move |&frame| {
                stage().with_all(slots.clone().map(|slot| {
                    let generation = (frame + LIFETIME - slot % LIFETIME) / LIFETIME;
                    cube(slot, frame, generation).named(("cube", slot, generation))
                }))
            }),
            "still" => {
                let cubes = slots.map(|slot| cube(slot, 0, 0).named(("cube", slot)));
                let frozen = group("wall").with_all(cubes).freeze();
                stepped(0, count, move |_| stage().with(frozen.clone()))
            }
            _ => self.columns(
                workload.to_owned(),
                slots.map(|slot| paints[slot as usize % 8]).collect(),
            ),
        }
    }

    /// Instances of which all are written at each frame, or a hundredth: in one `run`, or `scattered`.
    fn columns(self, workload: String, paints: Column<Color>) -> Step {
        let (places, turns): (Vec<_>, Vec<_>) =
            (0..self.count).map(|slot| self.pose(slot, 0)).unzip();
        let mut rng = Rng::new(1);
        let update = move |(places, turns): &mut (Column<Vec3>, Column<Quat>), frame: Frame| {
            let (frame, few) = (frame.index as u32, self.count as usize / 100);
            let rows = match &*workload {
                "instances" => {
                    places.replace((0..self.count).map(|slot| self.pose(slot, frame).0));
                    return turns.replace((0..self.count).map(|slot| self.pose(slot, frame).1));
                }
                "run" => frame as usize % 100 * few..(frame as usize % 100 + 1) * few,
                _ => {
                    for slot in (0..few).map(|_| rng.below(self.count as usize)) {
                        (places[slot], turns[slot]) = self.pose(slot as u32, frame);
                    }
                    return;
                }
            };
            let each = places.rows_mut(rows.clone()).iter_mut().zip(turns.rows_mut(rows.clone()));
            for ((place, turn), slot) in each.zip(rows) {
                (*place, *turn) = self.pose(slot as u32, frame);
            }
        };
        stepped((places.into(), turns.into()), update, move |(places, turns)| {
            let side = self.pitch / 2.0;
            stage().with(instances(cuboid(side, side, side), places).turns(turns).paints(&paints))
        })
    }

    /// Each bobs and spins.
    #[inline]
    fn pose(&self, slot: u32, frame: u32) -> (Vec3, Quat) {
        let phase = frame as f32 / 30.0 + (slot % 1000) as f32 * 0.1;
        let x = ((slot % self.columns) as f32 + 0.5) * self.pitch - 8.0;
        let y = ((slot / self.columns) as f32 + 0.5 + 0.2 * phase.sin()) * self.pitch - 4.5;
        let (sin, cos) = (phase * 0.5).sin_cos();
        (vec3(x, y, 0.0), Quat::from_xyzw(0.6 * sin, 0.8 * sin, 0.0, cos))
    }
}

fn stage() -> Scene<Frame> {
    (scene().eye([0.0, 0.0, 12.5]).lens(std::f32::consts::FRAC_PI_4).background(Color::BLACK))
        .sun(sun([0.4, 0.6, 1.0]).shadows(false))
        .antialias(false)
        .tone_map(ToneMap::Clip)
        .with(on_frame(|frame| frame))
}

fn stepped<State: 'static>(
    state: State,
    update: impl FnMut(&mut State, Frame) + Send + 'static,
    view: impl Fn(&State) -> Scene<Frame> + Send + 'static,
) -> Step {
    let mut sim = Program::new(state, update, view).sim();
    Box::new(move |is_read| {
        sim.run(1.0 / 60.0);
        assert_eq!(sim.problems(), []);
        if is_read {
            return Some(sim.picture(1280, 720).unwrap());
        }
        sim.draw(1280, 720).unwrap();
        None
    })
}
