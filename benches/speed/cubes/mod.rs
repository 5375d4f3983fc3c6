//! A wall of cubes, beside Bevy and kiss3d if `SONORAMA_GRAPHICS_PEERS` names their folder. Each case
//! is a process of its own, so that its memory is its own. Linux only.

mod measure;
mod wall;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub use self::measure::cpu_seconds;

/// Ours, then the peer, its workload and its modes.
const CASES: [(&str, &str, &str, &[&str]); 4] = [
    ("cubes", "bevy", "cubes", &["default", "gpu", "cpu"]),
    ("churn", "bevy", "churn", &["default", "gpu", "cpu"]),
    ("instances", "kiss3d", "cubes", &["instanced"]),
    ("still", "kiss3d", "still", &["instanced"]),
];
const FIELDS: [&str; 3] = ["engine_cpu_ms", "wall_ms", "peak_rss_mib"];
const CASE: &str = "SONORAMA_CUBES_CASE";
const PASSES: usize = 3;

pub fn be_a_wall_if_asked() {
    if let Ok(case) = std::env::var(CASE) {
        let (workload, count) = case.split_once(' ').expect("a workload and a count");
        measure::measure(wall::Wall::new(count.parse().unwrap()).program(workload));
        std::process::exit(0);
    }
}

pub fn run() {
    let peers = std::env::var_os("SONORAMA_GRAPHICS_PEERS").map(PathBuf::from);
    println!("{:<32}{:>12}{:>12}{:>12}", "", "CPU ms", "wall ms", "peak MiB");
    let only = std::env::var("BENCH_WORKLOAD").ok();
    let is_wanted = |workload: &str| only.as_ref().is_none_or(|only| only == workload);
    for (workload, peer, theirs, modes) in CASES.into_iter().filter(|case| is_wanted(case.0)) {
        for count in [1000, 10_000, 100_000] {
            let mut commands = vec![ours(workload, count)];
            for (folder, mode) in
                peers.iter().flat_map(|it| modes.iter().map(move |mode| (it, mode)))
            {
                commands
                    .push(Command::new(folder.join(format!("{peer}/target/release/peer-{peer}"))));
                commands.last_mut().unwrap().args([mode, theirs, &*count.to_string()]);
            }
            let figures = medians(&mut commands, PASSES);
            print(&format!("{workload}, {count}"), figures[0]);
            let best =
                figures[1..].iter().copied().reduce(|a, b| [0, 1, 2].map(|at| a[at].min(b[at])));
            if let Some(best) = best {
                print(&format!("  {peer}, at its best"), best);
                print("  times ours", [0, 1, 2].map(|at| best[at] / figures[0][at]));
            }
        }
    }
    for workload in ["run", "scattered"].into_iter().filter(|it| is_wanted(it)) {
        print(&format!("1000000, 1% {workload}"), medians(&mut [ours(workload, 1_000_000)], 1)[0]);
    }
}

fn ours(workload: &str, count: u32) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(CASE, format!("{workload} {count}"));
    command
}

/// Runs some commands in turn, several times over, and gives the median of each field for each.
fn medians(commands: &mut [Command], passes: usize) -> Vec<[f64; 3]> {
    let measured = |command: &mut Command| {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let line: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)));
        let coverage = line["coverage"].as_f64().unwrap();
        assert!((0.27..0.34).contains(&coverage), "{command:?} lit {coverage} of the picture");
        FIELDS.map(|field| line[field].as_f64().unwrap())
    };
    let all =
        Vec::from_iter((0..passes).map(|_| Vec::from_iter(commands.iter_mut().map(measured))));
    let median = |command: usize, field: usize| {
        let mut figures = Vec::from_iter(all.iter().map(|pass| pass[command][field]));
        figures.sort_by(f64::total_cmp);
        figures[passes / 2]
    };
    (0..commands.len()).map(|command| [0, 1, 2].map(|field| median(command, field))).collect()
}

fn print(what: &str, [cpu, wall, memory]: [f64; 3]) {
    println!("{what:<32}{cpu:>12.3}{wall:>12.1}{memory:>12.1}");
}
