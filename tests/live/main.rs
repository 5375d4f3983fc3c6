//! Whole programs, run as processes against a private X server and a private PulseAudio server.
//!
//! A window needs the main thread, so this binary is both the tests and the programs that they
//! start.

mod desktop;
mod programs;
mod running;
mod speakers;
mod starting;
mod windows;

use libtest_mimic::{Arguments, Trial};

macro_rules! trials {
    ($($module:ident::$test:ident,)*) => {
        vec![$(Trial::test(stringify!($test), || {
            $module::$test();
            Ok(())
        }),)*]
    };
}

fn main() -> Result<(), sonorama::Error> {
    if let Ok(name) = std::env::var(programs::VARIABLE) {
        return programs::run(&name);
    }
    let trials = trials![
        starting::assets_are_found_however_the_program_is_started,
        starting::no_display_or_no_gpu_is_an_error_that_says_what_to_do,
        starting::with_no_sound_card_there_is_one_warning_and_ten_messages,
        starting::a_panic_ends_the_process_with_its_message,
        windows::a_key_in_the_race_is_seen_and_heard,
        windows::input_reaches_the_program_in_logical_pixels,
        windows::a_window_that_shrinks_away_comes_back_the_same_with_unbroken_sound,
        windows::sound_resumes_when_its_server_comes_back,
    ];
    // They keep real time, so they take turns.
    libtest_mimic::run(&Arguments { test_threads: Some(1), ..Arguments::from_args() }, trials)
        .exit()
}
