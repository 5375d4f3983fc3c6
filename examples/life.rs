//! Conway's Life, in which a task computes each generation on a worker thread. The more cells a
//! generation has, the higher its note.
//!
//! Space starts again.

#![allow(missing_docs)]

use std::collections::BTreeSet;
use std::sync::Arc;

use sonorama::prelude::*;

/// The board wraps round at its edges.
const WIDTH: i32 = 40;
const DEPTH: i32 = 26;
const R_PENTOMINO: [(i32, i32); 5] = [(26, 13), (27, 13), (25, 14), (26, 14), (26, 15)];
/// It starts again after this many.
const GENERATIONS: u32 = 240;

type Cells = BTreeSet<(i32, i32)>;

/// A cell and its eight neighbours.
fn block((x, z): (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    (0..9).map(move |n| ((x + n % 3 - 1).rem_euclid(WIDTH), (z + n / 3 - 1).rem_euclid(DEPTH)))
}

fn next(cells: &Cells) -> Cells {
    let lives = |cell: &(i32, i32)| match block(*cell).filter(|c| cells.contains(c)).count() {
        3 => true,
        4 => cells.contains(cell),
        _ => false,
    };
    cells.iter().copied().flat_map(block).filter(lives).collect()
}

pub struct Life {
    pub cells: Arc<Cells>,
    before: Arc<Cells>,
    generation: u32,
    /// Whether the next generation has been asked for.
    due: bool,
}

pub enum Msg {
    Due,
    Computed(Result<Cells, TaskError>),
    Restart,
}

fn seed() -> Life {
    Life { cells: Arc::new(R_PENTOMINO.into()), before: Arc::default(), generation: 0, due: false }
}

fn update(life: &mut Life, msg: Msg) {
    match msg {
        Msg::Due => life.due = true,
        // A result can come in the same round as a restart, before `view` has dropped its task.
        Msg::Computed(_) if !life.due => {}
        Msg::Computed(Ok(cells)) if life.generation < GENERATIONS => {
            life.before = std::mem::replace(&mut life.cells, Arc::new(cells));
            life.generation += 1;
            life.due = false;
        }
        Msg::Computed(_) | Msg::Restart => *life = seed(),
    }
}

fn view(life: &Life) -> Scene<Msg> {
    let cell = |&(x, z): &(i32, i32)| {
        let paint = if life.before.contains(&(x, z)) { 0x3fc7a8 } else { 0xf6f2a8 };
        let place = [(x - WIDTH / 2) as f32 + 0.5, 0.35, (z - DEPTH / 2) as f32 + 0.5];
        cuboid(0.85, 0.7, 0.85).at(place).paint(Color::hex(paint))
    };
    let cells = life.cells.clone();
    let work = task(("generation", life.generation + 1), move || next(&cells), Msg::Computed);
    // Each half as many cells again is two steps up a pentatonic scale.
    let step = (5.0 * (life.cells.len() as f32 / 5.0).max(1.0).ln()) as usize;
    let pitch = note(45 + 12 * (step / 5) + [0, 3, 5, 7, 10][step % 5]);
    let pluck = 0.25 * triangle(pitch) * decay(0.25).attack(0.008);
    scene()
        .eye([0.0, 23.0, 15.0])
        .look_at([0.0, 0.0, 2.0])
        .background(Color::hex(0x0b1620))
        .with(ground(WIDTH as f32, DEPTH as f32).paint(Color::hex(0x18323f)))
        .with_all(life.cells.iter().map(cell))
        .with(metro("pace", 0.125, |_| Msg::Due))
        .with(life.due.then_some(work))
        .with(
            (life.generation > 0)
                .then(|| sound(("note", life.generation), pluck).struck().range(30.0)),
        )
        .with(on_key(Key::Space, |_| Msg::Restart))
}

pub fn program() -> Program<Life, Msg> {
    Program::new(seed(), update, view).title("Life")
}

fn main() {
    program().main()
}
