//! Whole programs, run as processes against a private X server and a private PulseAudio server.
//!
//! A window needs the main thread, so this binary is both the tests and the programs that they
//! start.

mod command_line;
mod desktop;
mod listening;
mod neighbour;
mod programs;
mod puppet;
mod running;
mod speakers;
mod starting;
mod window_values;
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
        command_line::a_recorded_race_replays_to_the_same_trace_and_state,
        command_line::a_kill_loses_under_a_second_and_resume_goes_on_from_there,
        command_line::a_panic_is_on_the_tape_and_mended_code_resumes_past_it,
        command_line::a_resumed_race_sounds_at_once_and_does_not_quit_again,
        command_line::tasks_run_on_workers_and_a_replay_repeats_no_action,
        command_line::the_event_that_aborts_a_program_is_on_its_tape,
        command_line::the_race_renders_to_a_video_that_plays,
        command_line::a_trace_with_seconds_needs_no_window,
        command_line::each_failure_has_its_status_and_harms_no_file,
        listening::surround_reaches_each_speaker_of_a_six_channel_device,
        listening::devices_are_listed_and_chosen_and_an_absent_one_is_one_warning,
        listening::a_long_ogg_arrives_mid_run_and_is_reloaded_while_timers_and_frames_go_on,
        listening::sixteen_oscillators_do_not_drop_out_in_a_users_debug_build,
        starting::assets_are_found_however_the_program_is_started,
        starting::no_display_or_no_gpu_is_an_error_that_says_what_to_do,
        starting::with_no_sound_card_there_is_one_warning_and_ten_messages,
        starting::a_panic_ends_the_process_with_its_message,
        window_values::the_title_and_the_size_follow_the_state,
        window_values::a_size_on_the_command_line_overrides_only_the_first_scenes,
        window_values::full_screen_fills_the_monitor_and_a_new_size_waits_for_its_end,
        window_values::the_cursor_has_the_look_that_the_scene_gives_it,
        window_values::a_pointer_outside_the_window_is_followed_only_in_a_drag,
        window_values::a_locked_pointer_looks_past_the_edge_and_is_let_go_with_the_focus,
        window_values::a_lock_that_is_refused_is_tried_again,
        window_values::a_cap_makes_frames_fewer_and_is_lifted_at_once,
        window_values::paused_drawing_keeps_the_last_picture_while_time_goes_on,
        window_values::dropped_files_arrive_as_assets,
        windows::a_click_at_scale_2_is_in_logical_pixels_and_hits_a_centred_shape,
        windows::a_key_in_the_race_is_seen_and_heard,
        windows::input_reaches_the_program_in_logical_pixels,
        windows::a_window_that_shrinks_away_comes_back_the_same_with_unbroken_sound,
        windows::sound_resumes_when_its_server_comes_back,
    ];
    // They keep real time, so they take turns.
    libtest_mimic::run(&Arguments { test_threads: Some(1), ..Arguments::from_args() }, trials)
        .exit()
}
