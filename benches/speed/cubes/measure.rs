//! Counts the cost of a frame as the peers' harness does, from `/proc`.

use std::collections::BTreeMap;
use std::fs;
use std::time::Instant;

use serde_json::json;

use super::wall::Step;

/// Mesa leaves some of its threads with the name of the thread that opened the device.
const DRIVER: &str = "gpu-driver";

/// Prints a line of JSON, with the peers' names for its fields.
pub fn measure(mut step: Step) {
    let (comm, name) = ("/proc/thread-self/comm", read("/proc/thread-self/comm"));
    fs::write(comm, DRIVER).unwrap();
    step(false);
    fs::write(comm, name.trim_end()).unwrap();
    (0..10).for_each(|_| drop(step(false)));

    let seconds = std::env::var("BENCH_SECONDS").map_or(3.0, |seconds| seconds.parse().unwrap());
    let (before, began, mut frames) = (engine_threads(), Instant::now(), Vec::new());
    while frames.len() < 10 || began.elapsed().as_secs_f64() < seconds {
        let start = Instant::now();
        step(false);
        frames.push(start.elapsed().as_secs_f64() * 1e3);
    }
    let spent = |(id, seconds): (String, f64)| seconds - before.get(&id).unwrap_or(&0.0);
    let cpu = engine_threads().into_iter().map(spent).sum::<f64>() * 1e3 / frames.len() as f64;
    let peak = first_number(read("/proc/self/status").split_once("VmHWM:").unwrap().1) / 1024.0;
    frames.sort_by(f64::total_cmp);

    let picture = step(true).unwrap();
    let lit = picture.pixels().iter().filter(|pixel| pixel[..3].iter().any(|channel| *channel > 8));
    let coverage = lit.count() as f64 / picture.pixels().len() as f64;
    let wall = frames[frames.len() / 2];
    println!(
        "{}",
        json!({ "engine_cpu_ms": cpu, "wall_ms": wall, "peak_rss_mib": peak, "coverage": coverage })
    );
}

/// The seconds for which each thread has run, but for those of the software rasteriser.
fn engine_threads() -> BTreeMap<String, f64> {
    let threads =
        fs::read_dir("/proc/self/task").unwrap().map(|it| it.unwrap().path().display().to_string());
    let is_ours = |thread: &String| {
        let name = read(&format!("{thread}/comm"));
        !(name.trim_end() == DRIVER || name.starts_with("llvmpipe-") || name.contains('$'))
    };
    threads.filter(is_ours).map(|it| (it.clone(), cpu_seconds(&it))).collect()
}

/// How long the thread that has this folder has run.
pub fn cpu_seconds(thread: &str) -> f64 {
    first_number(&read(&format!("{thread}/schedstat"))) / 1e9
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn first_number(text: &str) -> f64 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}
