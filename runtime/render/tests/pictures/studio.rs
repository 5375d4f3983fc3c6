//! Takes pictures and reads them.

use std::sync::{LazyLock, Mutex};

use sonorama_core::Problems;
use sonorama_dsl::{Color, Scene, Time, scene, sun};
use sonorama_render::{Offscreen, Stage, Work};

/// Pixels along each side of a picture.
pub const SIDE: u32 = 96;
/// Pixels in a metre, in an [`elevation`] or a [`plan`].
pub const METRE: f32 = 24.0;

pub const RED: Color = Color::hex(0xff0000);
pub const GREEN: Color = Color::hex(0x00ff00);
pub const BLUE: Color = Color::hex(0x0000ff);

pub fn open() -> Offscreen {
    pollster::block_on(Offscreen::new()).unwrap_or_else(|error| panic!("{error}"))
}

/// Sees four metres each way about the origin, from +Z and so far off that there is next to no
/// perspective. The background is black, and the sun is behind the camera and casts no shadows.
pub fn elevation() -> Scene<()> {
    let lens = 2.0 * (2.0_f32 / 500.0).atan();
    let light = sun([0.0, 0.0, 1.0]).shadows(false);
    scene().eye([0.0, 0.0, 500.0]).lens(lens).background(Color::BLACK).sun(light)
}

/// Sees four metres each way of the plane Y = 0, from four metres above. −Z is up.
pub fn plan() -> Scene<()> {
    scene().eye([0.0, 4.0, 0.0]).look_at([0.0; 3]).lens(2.0 * 0.5_f32.atan())
}

pub fn update(stage: &mut Stage, seconds: f64, scene: Scene<()>) {
    let mut problems = Problems::default();
    stage.update((&scene.into_tree()).into(), Time::from_seconds(seconds).into(), &mut problems);
    assert_eq!(problems.list(), []);
}

/// A stage that has been shown these scenes, all at time zero.
pub fn staged(scenes: impl IntoIterator<Item = Scene<()>>) -> Stage {
    let mut stage = Stage::default();
    scenes.into_iter().for_each(|scene| update(&mut stage, 0.0, scene));
    stage
}

static SHARED: LazyLock<Mutex<Offscreen>> = LazyLock::new(|| Mutex::new(open()));

/// What it takes to draw a stage.
pub fn work(stage: &Stage) -> Work {
    SHARED.lock().unwrap().draw(stage, Time::ZERO, SIDE, SIDE).unwrap()
}

pub struct Picture {
    pub bytes: Vec<u8>,
}

impl Picture {
    pub fn of(scene: Scene<()>) -> Picture {
        Picture::at(&staged([scene]), 0.0)
    }

    pub fn at(stage: &Stage, seconds: f64) -> Picture {
        Picture::by(&mut SHARED.lock().unwrap(), stage, seconds)
    }

    pub fn by(offscreen: &mut Offscreen, stage: &Stage, seconds: f64) -> Picture {
        let bytes = offscreen.picture(stage, Time::from_seconds(seconds), SIDE, SIDE).unwrap();
        assert!(bytes.chunks(4).all(|pixel| pixel[3] == 255));
        Picture { bytes }
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.bytes[4 * (y * SIDE + x) as usize..][..3].try_into().unwrap()
    }

    /// The pixel that is this many metres right of and above the middle.
    pub fn point(&self, right: f32, up: f32) -> [u8; 3] {
        let middle = SIDE as f32 / 2.0;
        self.pixel((middle + right * METRE) as u32, (middle - up * METRE) as u32)
    }

    /// Each pixel, after the metres by which its centre is right of and above the middle.
    pub fn points(&self) -> impl Iterator<Item = (f32, f32, [u8; 3])> {
        let metres = |at: u32| (at as f32 + 0.5 - SIDE as f32 / 2.0) / METRE;
        (0..SIDE * SIDE)
            .map(|at| (at % SIDE, at / SIDE))
            .map(move |(x, y)| (metres(x), -metres(y), self.pixel(x, y)))
    }

    /// The most that any byte differs by.
    pub fn gap(&self, other: &Picture) -> u8 {
        gap(&self.bytes, &other.bytes)
    }
}

fn gap(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[track_caller]
pub fn assert_near(seen: [u8; 3], wanted: [u8; 3], within: u8) {
    assert!(gap(&seen, &wanted) <= within, "{seen:?} is not within {within} of {wanted:?}");
}

/// The red of a pixel, in linear light.
pub fn light([red, ..]: [u8; 3]) -> f32 {
    Color::hex(u32::from(red) << 16).linear().x
}
