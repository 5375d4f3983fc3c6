//! The live driver.
//!
//! | thread | job |
//! |---|---|
//! | the caller's | a *front*: paces frames and, with a window, draws and takes input |
//! | logic | the engine and the builder, a little ahead of the audio device |
//! | the device's | the mixer |
//! | keeper | opens the device, and again when it is lost |
//! | loaders | read and decode files |

mod clock;
mod front;
mod loader;
mod logic;
mod player;
#[cfg(feature = "sound")]
mod sound;
#[cfg(all(test, feature = "sound"))]
mod tests;
#[cfg(feature = "window")]
mod window;

use std::sync::{Arc, mpsc};

use sonorama_engine::App;

use self::front::{Front, Note};
use self::logic::{Logic, Outcome};
use self::player::Player;
use crate::Error;
use crate::program::Setup;

/// Where warnings and problems are written.
type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// What a run plays through and writes to.
struct Surroundings {
    #[cfg(feature = "sound")]
    device: sound::Opener,
    log: Log,
}

/// Runs a program with the machine's own window and audio device.
pub(crate) fn run(app: &mut (dyn App + Send), setup: &Setup) -> Result<Outcome, Error> {
    let surroundings = Surroundings {
        #[cfg(feature = "sound")]
        device: Box::new(sound::open_default),
        log: Arc::new(|line| crate::say(format_args!("sonorama: {line}"))),
    };
    #[cfg(feature = "window")]
    if setup.window {
        let (window, notify) = window::connect()?;
        return drive(app, setup, surroundings, notify, |front| window.run(front, setup));
    }
    run_windowless(app, setup, surroundings, |_| {})
}

/// Runs a program with `draw` in place of a window.
fn run_windowless(
    app: &mut (dyn App + Send),
    setup: &Setup,
    surroundings: Surroundings,
    draw: impl FnMut(&mut Front),
) -> Result<Outcome, Error> {
    let (sender, notes) = mpsc::channel();
    let notify = move |note| drop(sender.send(note));
    drive(app, setup, surroundings, notify, |front| {
        front.run_windowless(&notes, setup.viewport, draw);
        Ok(())
    })
}

/// Starts the other threads, runs a front on this one, and ends them all.
fn drive(
    app: &mut (dyn App + Send),
    setup: &Setup,
    surroundings: Surroundings,
    notify: impl Fn(Note) + Send,
    run_front: impl FnOnce(Front) -> Result<(), Error>,
) -> Result<Outcome, Error> {
    let (builder, mixer) = sonorama_audio::channel();
    let (player, beats) = Player::new(mixer);
    let (sender, inbox) = mpsc::channel();
    #[cfg(feature = "sound")]
    let _keeper = sound::Keeper::start(surroundings.device, &player, surroundings.log.clone());
    #[cfg(not(feature = "sound"))]
    player.give_up();

    let loader = loader::Loader::start(&setup.assets, &sender);
    let parts = logic::Parts { builder, player, beats, loader, inbox, log: surroundings.log };
    std::thread::scope(|scope| {
        let logic = std::thread::Builder::new()
            .name("sonorama".into())
            // As much as `update` and `view` would have on a main thread.
            .stack_size(8 << 20)
            .spawn_scoped(scope, move || Logic::run(app, parts, &notify))
            .map_err(|cause| Error::new(format_args!("cannot start a thread: {cause}")))?;
        let shown = run_front(Front::new(sender));
        let outcome = logic.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        shown.map(|()| outcome)
    })
}
