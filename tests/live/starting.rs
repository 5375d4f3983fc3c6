//! How a program starts and ends on a machine that lacks something.

use std::process::Command;

use crate::desktop::Desktop;
use crate::running::{Running, program, program_at};

pub fn assets_are_found_however_the_program_is_started() {
    let problems = |command: &mut Command| Running::complete(command).stdout();
    let bare =
        |command: &mut Command| problems(command.env_remove("CARGO_MANIFEST_DIR").current_dir("/"));
    let (project, shipped) = (env!("CARGO_MANIFEST_DIR"), tempfile::tempdir().unwrap());
    let built = std::env::current_exe().unwrap();
    let copy = shipped.path().join("game");
    std::fs::copy(&built, &copy).unwrap();

    // As `cargo run` starts it, wherever the target folder is.
    assert_eq!(problems(program_at(&copy, "assets").env("CARGO_MANIFEST_DIR", project)), "");
    // By its executable: in the project, or else with a problem that says where it looked.
    assert_eq!(bare(&mut program("assets")).is_empty(), built.starts_with(project));
    let wanted = shipped.path().join("assets/horn.wav");
    assert!(bare(&mut program_at(&copy, "assets")).contains(wanted.to_str().unwrap()));
    std::fs::create_dir(shipped.path().join("assets")).unwrap();
    std::fs::copy(format!("{project}/assets/horn.wav"), wanted).unwrap();
    assert_eq!(bare(&mut program_at(&copy, "assets")), "");
}

pub fn no_display_or_no_gpu_is_an_error_that_says_what_to_do() {
    let error = |command: &mut Command| {
        let mut running = Running::start(command);
        assert_eq!(running.wait().code(), Some(1));
        running.stderr()
    };
    let no_display = error(&mut program("echo"));
    assert!(no_display.contains("cannot open a window") && no_display.contains("sound_only"));
    assert!(!no_display.contains(".rs"), "{no_display}");
    let desktop = Desktop::start();
    let no_gpu = error(desktop.host(program("echo").env("WGPU_BACKEND", "metal")));
    assert!(no_gpu.contains("mesa-vulkan-drivers"), "{no_gpu}");
}

pub fn with_no_sound_card_there_is_one_warning_and_ten_messages() {
    let run = Running::complete(&mut program("ticks"));
    let expected: String = (0..10).map(|tenth| format!("0.{tenth}0000\n")).collect();
    assert_eq!(run.stdout(), expected);
    assert_eq!(run.stderr().lines().count(), 1, "{}", run.stderr());
    assert!(run.stderr().starts_with("sonorama: no audio device"));
}

pub fn a_panic_ends_the_process_with_its_message() {
    let desktop = Desktop::start();
    let mut running = Running::start(desktop.host(&mut program("panics")));
    assert_eq!(running.wait().code(), Some(101));
    assert_eq!(running.stderr().matches("the update broke").count(), 1);
}
