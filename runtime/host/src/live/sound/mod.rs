//! Keeping an audio device open for as long as there is one.

mod device;
mod edge;

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

pub(super) use self::device::open_default;
pub(super) use self::edge::Edge;
use super::Log;
use super::player::Player;

/// How often a stream is checked for life.
const POLL: Duration = Duration::from_millis(100);
/// Polls with no callback after which a stream is lost: at first, and once it has played.
/// They are counted, and not timed, so that a suspended machine does not lose its device.
const SILENT_POLLS: [u32; 2] = [30, 5];
const REOPEN: Duration = Duration::from_millis(500);

/// Opens a device and has it call an [`Edge`] until the returned stream is dropped.
pub(super) type Opener = Box<dyn FnMut(Plug) -> Result<Box<dyn Any>, String> + Send>;

/// What a stream is connected to.
#[derive(Clone)]
pub(super) struct Plug {
    player: Arc<Player>,
    health: Arc<Health>,
}

#[derive(Default)]
struct Health {
    callbacks: AtomicU64,
    /// The system has said that the device is gone. Most errors do not mean that.
    gone: AtomicBool,
    /// The device takes sound as fast as it is made, so it is no clock.
    unpaced: AtomicBool,
}

/// The thread that opens and watches the device. Dropping this closes the device.
pub(super) struct Keeper {
    stop: Sender<()>,
    stopped: Receiver<()>,
}

impl Keeper {
    pub fn start(open: Opener, player: &Arc<Player>, log: Log) -> Keeper {
        let ((stop, stopping), (done, stopped)) = (mpsc::channel(), mpsc::channel());
        let player = player.clone();
        std::thread::spawn(move || {
            keep(open, &player, &stopping, &log);
            drop(done);
        });
        Keeper { stop, stopped }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Not a join: a sound server that hangs must not keep the program from ending.
        let _ = self.stop.send(());
        let _ = self.stopped.recv_timeout(Duration::from_secs(1));
    }
}

fn keep(mut open: Opener, player: &Arc<Player>, stopping: &Receiver<()>, log: &Log) {
    let sleep = |time| stopping.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    let mut warned = false;
    loop {
        let health = Arc::new(Health::default());
        let trouble = match open(Plug { player: player.clone(), health: health.clone() }) {
            Err(cause) => format!("no audio device can be opened ({cause})"),
            Ok(_stream) if !watch(&health, sleep) => return,
            Ok(_) if health.unpaced.load(Relaxed) => {
                player.give_up();
                return log("the audio device keeps no time, so the program runs silently");
            }
            Ok(_) => {
                warned &= health.callbacks.load(Relaxed) == 0;
                "the audio device was lost".to_owned()
            }
        };
        player.give_up();
        if !std::mem::replace(&mut warned, true) {
            log(&format!("{trouble}, so the program runs silently until there is one"));
        }
        if !sleep(REOPEN) {
            return;
        }
    }
}

/// Returns true when the stream is of no more use, or false as soon as `sleep` does.
fn watch(health: &Health, sleep: impl Fn(Duration) -> bool) -> bool {
    let (mut seen, mut silent) = (0, 0);
    while sleep(POLL) {
        let callbacks = health.callbacks.load(Relaxed);
        silent = if std::mem::replace(&mut seen, callbacks) == callbacks { silent + 1 } else { 0 };
        let dead = silent >= SILENT_POLLS[usize::from(callbacks > 0)];
        if dead || health.gone.load(Relaxed) || health.unpaced.load(Relaxed) {
            return true;
        }
    }
    false
}
