//! The live driver.
//!
//! | thread | job |
//! |---|---|
//! | the caller's | a *front*: paces frames and, with a window, draws and takes input |
//! | logic | the engine and the builder, a little ahead of the audio device |
//! | the device's | the mixer |
//! | keeper | opens the device, and again when it is lost |
//! | workers | decode and watch files, and run tasks |

mod clock;
mod feeder;
mod front;
mod logic;
mod player;
mod pool;
mod recorder;
#[cfg(feature = "sound")]
mod sound;
#[cfg(all(test, feature = "sound"))]
mod tests;
mod watched;
#[cfg(feature = "window")]
mod window;
mod wish;
mod workers;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use sonorama_engine::App;

use self::front::{Front, Note};
use self::logic::Logic;
pub(crate) use self::logic::Outcome;
use self::player::Player;
#[cfg(feature = "sound")]
pub use self::sound::{Device, devices};
use self::watched::Watched;
pub(crate) use self::wish::Wish;
use crate::Error;
use crate::program::Setup;

/// How long the logic thread has to end, once the front has. It may wait for actions in that time.
const STUCK: Duration = Duration::from_secs(15);

/// Where warnings and problems are written.
type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// What a run plays through and writes to.
struct Surroundings {
    #[cfg(feature = "sound")]
    device: sound::Opener,
    log: Log,
}

/// Runs a program with the machine's own window and audio device.
pub(crate) fn run(app: &mut (dyn App + Send), setup: Setup) -> Result<Outcome, Error> {
    let surroundings = Surroundings {
        #[cfg(feature = "sound")]
        device: Box::new(sound::open),
        log: Arc::new(|line| crate::say(line)),
    };
    #[cfg(feature = "window")]
    if setup.window {
        let (desktop, notify) = window::connect(&setup)?;
        return drive(app, setup, surroundings, notify, |front| desktop.run(front));
    }
    run_windowless(app, setup, surroundings, |_| {})
}

/// Runs a program with `draw` in place of a window.
fn run_windowless(
    app: &mut (dyn App + Send),
    setup: Setup,
    surroundings: Surroundings,
    draw: impl FnMut(&mut Front),
) -> Result<Outcome, Error> {
    let (sender, notes) = mpsc::channel();
    let (notify, viewport) = (move |note| drop(sender.send(note)), setup.viewport);
    drive(app, setup, surroundings, notify, |front| {
        front.run_windowless(&notes, viewport, draw);
        Ok(())
    })
}

/// Starts the other threads, runs a front on this one, and ends them all.
fn drive(
    app: &mut (dyn App + Send),
    setup: Setup,
    surroundings: Surroundings,
    notify: impl Fn(Note) + Send,
    run_front: impl FnOnce(Front) -> Result<(), Error>,
) -> Result<Outcome, Error> {
    let Setup { assets, frame_rate, session, device, .. } = setup;
    let (builder, mixer) = sonorama_audio::channel(session.from);
    let (player, beats) = Player::new(mixer);
    let (sender, inbox) = mpsc::channel();
    #[cfg(feature = "sound")]
    let keeper = sound::Keeper::start(surroundings.device, &player, surroundings.log.clone());
    #[cfg(feature = "sound")]
    let wishes = keeper.wishes.clone();
    #[cfg(not(feature = "sound"))]
    let wishes = {
        player.give_up();
        mpsc::channel().0
    };

    let workers = workers::Workers::new(assets, sender.clone());
    let library = workers.library.clone();
    let sound = feeder::Feeder::new(builder, wishes, device);
    let parts = logic::Parts { sound, player, beats, workers, inbox, log: surroundings.log };
    std::thread::scope(|scope| {
        let logic = std::thread::Builder::new()
            .name("sonorama".into())
            // As much as `update` and `view` would have on a main thread.
            .stack_size(8 << 20)
            .spawn_scoped(scope, move || {
                Logic::run(&mut Watched::new(app, &notify), parts, session, &notify)
            })
            .map_err(|cause| Error::new(format_args!("cannot start a thread: {cause}")))?;
        let shown = run_front(Front::new(sender, library, frame_rate));
        let closed = Instant::now();
        while !logic.is_finished() {
            if closed.elapsed() > STUCK {
                // A thread cannot be stopped, and this one has the caller's state.
                crate::say("`update` or `view` has not returned since the window closed");
                std::process::exit(1);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let outcome = logic.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        shown.and(outcome)
    })
}
