//! Tasks, actions and files.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use sonorama::prelude::*;

use crate::support::*;

/// Work that gives how often it has been done.
fn tally() -> (Arc<AtomicU32>, impl Fn() -> u32 + Clone + Send + Sync) {
    let count = Arc::new(AtomicU32::new(0));
    (count.clone(), move || count.fetch_add(1, Ordering::Relaxed) + 1)
}

#[test]
fn a_task_runs_once_and_its_result_comes_at_a_defined_time_through_the_newest_closure() {
    let (runs, work) = tally();
    let view =
        move |step| scene().with(task("work", work.clone(), move |done| 10 * step + done.unwrap()));
    let mut sim = steps(view).task_time(0.2);
    step(&mut sim, 3, 0.1);
    step(&mut sim, 4, 1.0);
    // The first scene is made before `task_time` is set, and still takes that long.
    assert_eq!((*sim.state(), fired(&sim, "work")), (41, vec![9600]));
    assert_eq!(runs.load(Ordering::Relaxed), 1);
}

#[test]
fn one_task_can_start_the_next() {
    let mut sim =
        steps(|n| scene().with((n < 3).then(|| task(("next", n), move || n + 1, Result::unwrap))));
    sim.run(1.0);
    assert_eq!(fired(&sim, "next"), [480, 960, 1440]);
}

#[test]
fn a_result_whose_name_has_gone_is_dropped_but_an_action_is_still_done() {
    let ((computed, compute), (acted, act)) = (tally(), tally());
    let mut sim = steps(move |step| {
        let act = act.clone();
        let both = group("both").with(task("task", compute.clone(), |_| 9)).with(action(
            "action",
            move || Ok::<_, String>(act()),
            |_| 9,
        ));
        scene().with((step != 1).then_some(both))
    });
    step(&mut sim, 0, 0.005);
    step(&mut sim, 1, 0.002);
    step(&mut sim, 2, 1.0);
    assert_eq!([fired(&sim, "task"), fired(&sim, "action")], [[816]; 2]);
    assert_eq!([computed, acted].map(|count| count.load(Ordering::Relaxed)), [1, 2]);
}

#[test]
fn a_panic_an_error_and_a_deadline_come_back_as_errors() {
    let mut sim = diary(|seen: &[Result<u8, TaskError>]| {
        let slow =
            task("c", || 1, |result| result).deadline(if seen.is_empty() { 9.0 } else { 0.005 });
        scene()
            .with(task("a", || panic!("no {}", "luck"), |result| result))
            .with(action("b", || Err("refused"), |result| result))
            .with(slow)
    });
    sim.send(Ok(0));
    sim.run(1.0);
    let errors = [
        TaskError::TimedOut,
        TaskError::Panicked("no luck".into()),
        TaskError::Failed("refused".into()),
    ];
    assert_eq!(sim.state()[1..], errors.map(Err));
    assert_eq!(fired(&sim, "c"), [240]);
}

#[test]
fn a_file_is_written_and_read_in_order_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saves/slot.txt");
    let mut sim = diary(move |_| {
        scene()
            .with(read_text("a", &file, |read| read.unwrap_err().to_string()))
            .with(write_file("b", &file, "höi", |written| format!("{written:?}")))
            .with(read_text("c", &file, Result::unwrap))
            .with(read_file("d", &file, |read| format!("{read:?}")))
    });
    sim.run(0.1);
    assert!(sim.state()[0].starts_with("cannot read ") && sim.state()[0].contains("slot.txt"));
    assert_eq!(sim.state()[1..], ["Ok(())", "höi", "Ok([104, 195, 182, 105])"]);
}

#[test]
fn a_replay_computes_again_takes_actions_from_the_tape_and_runs_none() {
    let tape =
        Tape::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sim/tapes/version-1-tasks.tape"));
    let ((computed, compute), (acted, act)) = (tally(), tally());
    let view = move |_: &Vec<String>| {
        let ask = |name| {
            let act = act.clone();
            action(name, move || Ok::<_, String>(vec![act()]), |result| format!("{result:?}"))
        };
        let inner =
            group(("g", -3)).with(task("sum", compute.clone(), |result| format!("{result:?}")));
        scene().with(inner).with_all(["ask", "refused", "unfinished"].map(ask))
    };
    let mut sim = Program::new(Vec::new(), Vec::push, view).replay(&tape.unwrap()).sim();
    sim.run(2.0);
    assert_eq!(*sim.state(), ["Ok([7, 8])", "Err(Failed(\"no\"))", "Ok(1)", "Err(Interrupted)"]);
    assert_eq!(in_samples(sim.trace().kind(Happened::Fired).times()), [100, 200, 30_000, 48_000]);
    assert_eq!([computed, acted].map(|count| count.load(Ordering::Relaxed)), [1, 0]);
}
